about: forbids type casts, other than `as const`
fix: Give the value its real type, or narrow it with a check.
typescript: {kind: as_expression, not: {regex: '\bas\s+const$'}}
python: {kind: call, has: {field: function, regex: '^(typing\.|t\.)?cast$'}}
bad: [{path: a.ts, text: "const a = b as User"}, {path: a.py, text: "a = cast(int, b)"}]
good: [{path: a.ts, text: "import * as b from 'b'\nconst a = [1] as const"}, {path: a.py, text: "column.cast(int)"}]
