about: forbids `import()`, also in types
fix: Use an `import` statement at the top of the file.
script: {kind: call_expression, has: {field: function, kind: import, regex: import}}
bad: [{path: a.ts, text: "const b = await import('./b')"}, {path: a.ts, text: "type C = import('c').C"}]
good: [{path: a.ts, text: "import b from './b'\nconst here = import.meta.url"}]
