about: forbids files of code with more than $max lines
fix: Split the file into modules of at most $max lines.
parameters: {max: 500}
paths: [$code]
except: [$tests]
checks:
  - {check: text, forbid: ['\A(?:.*+\n){$max}\K(?=[\s\S])']}
tried with: {max: 2}
bad: [{path: a.py, text: "a = 1\nb = 2\nc = 3\n"}]
good: [{path: a.py, text: "a = 1\nb = 2\n"}]
