about: forbids comments that switch the type checker off
fix: Mend the types in place of silencing the checker.
checks:
  - {check: syntax, language: [python], comments: ['#\s*type:\s*ignore', '#\s*(?:pyright|ty):\s*ignore']}
  - {check: syntax, language: [javascript, typescript], comments: ['(?://|/\*+)\s*@ts-(?:ignore|nocheck|expect-error)']}
bad: [{path: a.py, text: "a = b  # type: ignore"}, {path: a.ts, text: "// @ts-ignore\nf()"}]
good: [{path: a.py, text: "a = '# type: ignore'"}, {path: a.ts, text: "// We never use @ts-ignore."}]
