about: forbids the `os.path` functions that `pathlib` has too
fix: Use `pathlib.Path`.
python:
  any:
    - {kind: attribute, regex: '^os\.path\.(join|exists|isfile|isdir|dirname|basename|splitext|abspath|realpath|expanduser|getsize)$'}
    - {kind: import_from_statement, regex: '^from os(\.path import| import path\b)'}
bad: [{path: a.py, text: "os.path.join(a, b)"}]
good: [{path: a.py, text: "Path(a) / os.path.expandvars(b)"}]
