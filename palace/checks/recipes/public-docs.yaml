about: requires a doc comment on each public function and type
fix: Say what it is for, in a docstring or a doc comment.
except: [$tests]
python:
  any: [{kind: function_definition}, {kind: class_definition}]
  all:
    - has: {field: name, regex: "^[^_]"}
    - not: {has: {field: body, has: {kind: expression_statement, nthChild: 1, has: {kind: string}}}}
    - not: {inside: {kind: function_definition, stopBy: end}}
    - not: {inside: {kind: class_definition, stopBy: end, has: {field: name, regex: ^_}}}
    - not: {follows: {kind: decorator, regex: 'overload|override|\.setter|\.deleter', stopBy: end}}
script:
  kind: export_statement
  has:
    field: declaration
    any: [{kind: function_declaration}, {kind: class_declaration}, {kind: lexical_declaration}]
  not:
    follows:
      any:
        - {kind: comment, regex: '^/\*\*'}
        - {kind: export_statement, has: {regex: '^(async )?function', not: {has: {field: body, regex: .}}}} # An overload.
      stopBy: {not: {kind: comment}}
go:
  any:
    - {kind: function_declaration, has: {field: name, regex: "^[A-Z]"}}
    - {kind: method_declaration, regex: '^func \((\w+ )?\*?[A-Z][^)]*\) [A-Z]'}
    - {kind: type_declaration, regex: "^type [A-Z]", inside: {kind: source_file}}
  not: {follows: {kind: comment}}
rust:
  any: [{kind: function_item}, {kind: struct_item}, {kind: enum_item}, {kind: trait_item}]
  has: {kind: visibility_modifier, regex: ^pub$}
  not:
    follows:
      regex: '^(///|/\*\*|#\[doc)'
      stopBy: {not: {any: [{kind: attribute_item}, {kind: line_comment}]}}
bad:
  - {path: a.py, text: "def load(): pass"}
  - {path: a.ts, text: "export function load() {}"}
  - {path: a.go, text: "package a\nfunc Load() {}"}
  - {path: a.rs, text: "pub fn load() {}"}
good:
  - {path: a.py, text: "def load():\n    # Why.\n    'Load it.'\n    def inner(): pass\ndef _own(): pass"}
  - {path: a.ts, text: "/** Load it. */\nexport function load() {}\nfunction own() {}"}
  - {path: a.ts, text: "/** Load it. */\nexport function load(a: {b: 1}): void\nexport function load(a: unknown) {}"}
  - {path: a.go, text: "package a\n// Load loads it.\nfunc Load() {}\nfunc own() {}"}
  - {path: a.rs, text: "/// Load it.\n#[inline]\npub fn load() {}\npub(crate) fn own() {}"}
