about: forbids functions of more than $max lines
fix: Split the function into parts of at most $max lines.
parameters: {max: 50}
except: [$tests]
python: {kind: function_definition, regex: &long '\A(?:.*\n){$max}'}
script: {any: [{kind: function_declaration}, {kind: method_definition}, {kind: arrow_function, inside: {kind: variable_declarator}}], regex: *long}
go: {any: [{kind: function_declaration}, {kind: method_declaration}], regex: *long}
rust: {kind: function_item, regex: *long}
tried with: {max: 2}
bad: [{path: a.py, text: "def f():\n    a()\n    b()"}, {path: a.rs, text: "fn f() {\n    é();\n}"}]
good: [{path: a.py, text: "def f():\n    a()\n\ndef g():\n    b()\n"}]
