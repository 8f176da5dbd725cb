about: requires `from` on an exception that is raised while handling another
fix: Add `from error`, or `from None`.
python:
  kind: raise_statement
  has: {kind: call}
  not: {has: {field: cause, regex: .}}
  inside: {kind: except_clause, stopBy: {kind: function_definition}}
bad: [{path: a.py, text: "try: f()\nexcept OSError: raise Failed()"}]
good: [{path: a.py, text: "try: f()\nexcept OSError as e: raise Failed() from e\nraise Other()"}]
