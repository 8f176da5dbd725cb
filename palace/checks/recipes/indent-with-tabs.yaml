about: forbids indenting code with spaces
fix: Indent with tabs.
paths: [$code]
checks:
  - {check: syntax, code: ['^ {2,}(?=\S)']}
bad: [{path: a.ts, text: "if (a) {\n  b()\n}"}]
good: [{path: a.ts, text: "/**\n   * Why.\n */\nif (a) {\n\tb()\n}"}]
