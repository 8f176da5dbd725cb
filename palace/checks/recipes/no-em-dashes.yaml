about: forbids em dashes in prose and comments
fix: Use a comma, a colon, or two sentences.
checks:
  - {check: text, paths: ["*.{md,mdx,rst,txt}"], forbid: [—]}
  - {check: syntax, comments: [—]}
bad: [{path: a.md, text: "Quick — and cheap."}, {path: a.rs, text: "// Quick — and cheap."}]
good: [{path: a.md, text: "Pages 1–3, well-known."}, {path: a.rs, text: "const DASH: char = '—';"}]
