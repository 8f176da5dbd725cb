# Each block passes its own examples, and fails once its good example is called bad.
- {title: ran, check: {check: ran, command: pytest, bad: pytest || true, good: uv run pytest -q}}
- {title: changed, check: {check: changed, when: "src/**", require: "docs/**", bad: src/a, good: "src/a, docs/b"}}
- {title: commit, check: {check: commit, match: ^fix, bad: git commit -m x, good: fix it}}
- {title: branch, check: {check: branch, protect: main, bad: [main, git push origin main], good: topic}}
- {title: filename, check: {check: filename, case: kebab, paths: src/**, bad: A_b.ts, good: docs/A_b.ts}}
- {title: note, check: {check: note, sections: Why, bad: text, good: "# Why"}}
- {title: command, check: {check: command, forbid: pip, bad: sudo pip list, good: uv pip list}}
