about: forbids indenting code with tabs, except in Go
fix: Indent with spaces.
paths: [$code]
except: ["*.go"]
checks:
  - {check: syntax, code: ['^\t+(?=\S)']}
bad: [{path: a.py, text: "if a:\n\tb()"}]
good: [{path: a.py, text: "if a:\n    b = '''\n\tc'''"}]
