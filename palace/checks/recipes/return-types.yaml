about: requires a return type on each function
fix: Annotate what the function returns.
python:
  kind: function_definition
  not:
    any:
      - has: {field: return_type, kind: type}
      - has: {field: name, regex: ^__init__$}
typescript:
  any: [{kind: function_declaration}, {kind: method_definition, inside: {kind: class_body}}]
  not:
    any:
      - has: {field: return_type, regex: .}
      - has: {field: name, regex: ^constructor$}
      - has: {regex: ^set$, not: {kind: property_identifier}}
bad: [{path: a.py, text: "def f(): pass"}, {path: a.ts, text: "function f() {}"}]
good: [{path: a.py, text: "def f() -> None: pass"}, {path: a.ts, text: "class A { constructor() {} set x(v: number) {} f(): void {} }"}]
