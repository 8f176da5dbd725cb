about: forbids catching every exception, unless it is raised again
fix: Catch only the exceptions that you expect.
python:
  kind: except_clause
  regex: '^except\s*(:|\(?(Base)?Exception\b)'
  not: {has: {kind: raise_statement, stopBy: end}}
bad: [{path: a.py, text: "try: f()\nexcept Exception: log()"}]
good: [{path: a.py, text: "try: f()\nexcept Exception as e: raise Failed() from e"}]
