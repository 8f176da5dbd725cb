about: forbids relative imports; in JavaScript and TypeScript, only those from a parent folder
fix: Import it by its full path from the package's root.
python: {kind: import_from_statement, has: {kind: relative_import}}
script: {kind: import_statement, has: {field: source, regex: '^.\.\./'}}
bad: [{path: a.py, text: "from .b import c"}, {path: a.ts, text: "import b from '../b'"}]
good: [{path: a.py, text: "from shop.b import c"}, {path: a.ts, text: "import b from './b'"}]
