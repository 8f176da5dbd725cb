about: forbids `export *`, which makes barrel files
fix: Import from the module that defines it, or export each name.
script: {kind: export_statement, regex: '^export\s*\*\s*from'}
bad: [{path: index.ts, text: "export * from './a'"}]
good: [{path: index.ts, text: "export { a } from './a'"}]
