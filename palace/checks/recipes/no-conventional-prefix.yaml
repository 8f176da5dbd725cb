about: forbids a Conventional Commits prefix such as `feat:`
fix: Write the subject as a plain sentence, with no prefix.
checks:
  - {check: commit, forbid: ['\A(?:feat|fix|chore|refactor|perf|ci|docs|test|build|style)(?:\([^)]*\))?!?:']}
bad: ["feat(cart): add totals"]
good: ["cart: add totals"]
