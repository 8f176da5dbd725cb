about: requires the language's usual case in the names of functions and classes
fix: Use PascalCase for a class. For a function, use snake_case in Python and Rust, and no underscores elsewhere.
python:
  any:
    - kind: function_definition
      has: {field: name, regex: "[A-Z]", not: {regex: "^(setUp|tearDown|asyncSetUp|asyncTearDown|visit_|do_|test_)"}}
      not: {inside: {kind: class_definition, stopBy: end, has: {field: superclasses, regex: .}}}
    - {kind: class_definition, has: {field: name, regex: "^_*[a-z]|[a-z]_[A-Za-z]"}}
script:
  any:
    - {kind: function_declaration, has: {field: name, regex: "[a-z]_[a-z]", not: {regex: ^(unstable|experimental)_}}}
    - {kind: class_declaration, has: {field: name, regex: "^[a-z]"}}
go:
  any: [{kind: function_declaration}, {kind: method_declaration}, {kind: type_spec}]
  has: {field: name, regex: "[A-Za-z]_[A-Za-z]", not: {regex: ^(Test|Benchmark|Example|Fuzz)}}
rust:
  any:
    - {kind: function_item, has: {field: name, regex: "[A-Z]"}, not: {regex: ^(pub )?(unsafe )?extern}}
    - {kind: struct_item, has: {field: name, regex: "^[a-z]"}}
bad:
  - {path: a.py, text: "def loadUser(): pass"}
  - {path: a.py, text: "class user_store: pass"}
  - {path: a.ts, text: "function load_user() {}"}
  - {path: a.go, text: "package a\nfunc load_user() {}"}
  - {path: a.rs, text: "fn loadUser() {}"}
good:
  - {path: a.py, text: "class _Store(Handler):\n    def doRollover(self): pass"}
  - {path: a_test.go, text: "package a\nfunc TestLoad_Empty() {}"}
