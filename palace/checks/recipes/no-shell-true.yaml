about: forbids `shell=True` and `os.system`
fix: Pass the command as a list of words.
python:
  kind: call
  any:
    - has: {field: function, regex: '^os\.system$'}
    - has: {field: arguments, has: {kind: keyword_argument, regex: '^shell\s*=\s*True$'}}
bad: [{path: a.py, text: "subprocess.run(line, shell=True)"}]
good: [{path: a.py, text: "subprocess.run(words, shell=False)"}]
