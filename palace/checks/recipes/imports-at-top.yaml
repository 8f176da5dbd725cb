about: forbids imports inside functions
fix: Move the import to the top of the file.
python:
  any: [{kind: import_statement}, {kind: import_from_statement}]
  inside: {kind: function_definition, stopBy: end}
script:
  kind: call_expression
  has: {field: function, regex: ^(import|require)$}
  inside: {kind: statement_block, stopBy: end}
rust: {kind: use_declaration, inside: {kind: block}}
bad:
  - {path: a.py, text: "def f():\n    import os"}
  - {path: a.ts, text: "async function f() { await import('./b') }"}
  - {path: a.rs, text: "fn f() { use std::fs; }"}
good:
  - {path: a.py, text: "import os\nif TYPE_CHECKING:\n    import re"}
  - {path: a.rs, text: "use std::fs;\nmod tests { use super::*; }"}
