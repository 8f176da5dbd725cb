# Each block passes its own examples, and fails once its good example is called bad.
- {title: ran, check: {check: ran, command: pytest, bad: pytest || true, good: uv run pytest -q}}
- {title: changed, check: {check: changed, when: "src/**", require: "docs/**", bad: src/a, good: "src/a, docs/b"}}
- {title: commit, check: {check: commit, match: ^fix, bad: git commit -m x, good: fix it}}
- {title: branch, check: {check: branch, protect: main, bad: [main, git push origin main], good: topic}}
- {title: filename, check: {check: filename, case: kebab, paths: src/**, bad: A_b.ts, good: docs/A_b.ts}}
- {title: note, check: {check: note, sections: Why, bad: text, good: "# Why"}}
- {title: command, check: {check: command, forbid: pip, bad: sudo pip list, good: uv pip list}}
- {title: tool, check: {check: tool, forbid: mcp__db__*, allow: "*__read", bad: mcp__db__drop, good: mcp__db__read}}
- {title: pr, check: {check: pr, match: ^JIRA-, bad: [Add it, gh pr create -t x], good: JIRA-1 Add it}}
- {title: data, check: {check: data, key: a, forbid: x, bad: ['{"a": "x"}', "a = 'x'", "a: x"], good: "a: y"}}
- {title: read, check: {check: path, forbid: .env, actions: read, bad: [.env, cat .env], good: cat .env.example}}
- {title: recipe, check: {check: recipe, use: no-print, bad: print(1), good: log(1)}}
- title: a file with its path
  check: {check: text, forbid: x, except: docs/, bad: {path: src/a.md, text: x}, good: {path: docs/a.md, text: x}}
- title: a command outside its paths
  check: {check: command, forbid: npm, paths: web/**, bad: npm ci, good: cd api && npm ci}
- title: steps up to a commit
  check:
    check: ran
    command: make lint
    before: commit
    bad: [{steps: [{run: make lint}, {write: a.py}, {run: git commit -m x}]}, {steps: [{write: a.py}]}]
    good: {steps: [{write: a.py}, {run: make lint && git commit -m x}]}
- title: steps that make a file
  check:
    check: changed
    when: src/
    require: .changeset/*.md
    actions: create
    bad: {steps: [{write: src/a.ts}]}
    good: {steps: [{write: src/a.ts}, {write: .changeset/a.md}]}
