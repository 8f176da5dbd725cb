about: requires `node:` before Node's own modules
fix: Import it as `node:fs`, `node:path` and so on.
script:
  kind: import_statement
  has: {field: source, regex: '^.(assert|child_process|crypto|fs|https?|net|os|path|readline|stream|url|util|zlib)(/\w+)?.$'}
bad: [{path: a.ts, text: "import fs from 'fs/promises'"}]
good: [{path: a.ts, text: "import fs from 'node:fs'\nimport p from 'pathe'"}]
