about: requires a file ending on relative imports
fix: Add the ending, as in `./util.js`.
script:
  kind: string
  regex: '^.\.\.?(/|.$)'
  not: {regex: '\.([cm]?[jt]sx?|json|s?css|vue|svelte|svg|png|md|html|wasm|txt|ya?ml)(\?\w+)?.$'}
  inside: {field: source, any: [{kind: import_statement}, {kind: export_statement}]}
bad: [{path: a.ts, text: "import b from './b'"}]
good: [{path: a.ts, text: "import b from './b.js'\nimport c from 'c'"}]
