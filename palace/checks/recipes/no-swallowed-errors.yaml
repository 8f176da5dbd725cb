about: forbids an error handler that is empty and does not say why
fix: Handle the error, pass it on, or say in a comment why it does not matter.
python: {kind: except_clause, regex: '^except[^#]*:\s*(pass|\.\.\.)$', not: {has: {kind: block, has: {nthChild: 2}}}}
script: {kind: catch_clause, regex: catch, has: {field: body, regex: '^\{\s*\}$'}}
go: {kind: if_statement, regex: '\berr != nil \{\s*\}$'}
bad:
  - {path: a.py, text: "try: f()\nexcept OSError: pass"}
  - {path: a.js, text: "try { f() } catch {}"}
  - {path: a.go, text: "package a\nfunc f() { if err != nil {} }"}
good:
  - {path: a.py, text: "try: f()\nexcept OSError:\n    pass  # It is gone already."}
  - {path: a.js, text: "try { f() } catch { /* It is optional. */ }"}
