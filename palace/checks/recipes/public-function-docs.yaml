about: requires a doc comment on each public function
fix: Say what it is for, in a docstring or a doc comment.
except: [$tests]
python:
  kind: function_definition
  has: {field: name, regex: "^[^_]"}
  not:
    any:
      - has: {field: body, has: {kind: expression_statement, nthChild: 1, has: {kind: string}}}
      - inside: {kind: function_definition, stopBy: end}
      - inside: {kind: class_definition, stopBy: end, has: {field: name, regex: ^_}}
      - follows: {kind: decorator, regex: 'overload|override|\.setter|\.deleter', stopBy: end}
go:
  kind: function_declaration
  has: {field: name, regex: "^[A-Z]"}
  not: {follows: {kind: comment}}
bad: [{path: a.py, text: "def load(): pass"}, {path: a.go, text: "package a\nfunc Load() {}"}]
good: [{path: a.py, text: "class Cart: pass\ndef load():\n    'Load it.'"}, {path: a.go, text: "package a\ntype Cart int"}]
