about: forbids `except:` with no exception named
fix: Name the exceptions that you expect.
python: {kind: except_clause, regex: '^except\s*:'}
bad: [{path: a.py, text: "try: f()\nexcept: pass"}]
good: [{path: a.py, text: "try: f()\nexcept OSError: pass"}]
