# Rules as real files word them, and what each must come to: its checks, in the keys given here, or none.

- rule: Never use `pip` in this monorepo.
  checks: [{check: command, forbid: [pip]}]
- rule: Use `uv`, never bare `pip`.
  checks: [{check: command, forbid: [pip], fix: Use `uv` instead.}]
- rule: To avoid surprises, never run `pip`.
  checks: [{check: command, forbid: [pip]}]
- rule: "To protect history:\n\n- Never run `git rebase`."
  checks: [{check: command, forbid: [git rebase]}]
- rule: Never run `git push` unless asked.
  checks: [{forbid: [git push], outcome: ask}]
- rule: "- Never run `git push`.\n  - Unless the user asks."
  checks: [{forbid: [git push], outcome: ask}]
- rule: Never run `git push`. Only do so when I ask.
  checks: [{forbid: [git push], outcome: ask}]
- rule: "## Never force-push\n\nIt destroys work."
  checks: [{check: command}]
- rule: "## Git history\n\n- Never amend a commit."
  checks: [{forbid: [git commit --amend]}]
- rule: Never open pull requests against the `stable` branch.
  checks: [{check: pr, field: base, forbid: [^stable$]}]

# Recipes
- rule: "Line length: 100 characters max"
  checks: [{use: line-length, max: 100}]
- rule: No `any`
  checks: [{use: no-any, language: [typescript]}]
- rule: All functions need type hints
  checks: [{use: type-annotations}]
- rule: Never use the `!` operator for type assertion.
  checks: [{use: no-non-null-assertions}]
- rule: No f-strings in log calls.
  checks: [{use: lazy-logging}]
- rule: Never edit generated files by hand.
  checks: [{use: generated-files}]

# Gates
- rule: "Before you commit, run:\n```sh\nmake lint\nmake test\n```"
  checks: [{command: [make lint], before: [commit]}, {command: [make test], before: [commit]}]
- rule: "### Pre-push gate\n```sh\njust ci\n```"
  checks: [{command: [just ci], before: [push]}]
- rule: Linting is enforced in CI—always run `make lint` before pushing.
  checks: [{command: [make lint], before: [push]}]
- rule: All code must pass linting (`just lint`).
  checks: [{check: ran, command: [just lint]}]

# Messages and paths
- rule: Never add Claude as a co-author.
  checks: [{check: commit, forbid: ['(?i)^co-authored-by:.*\b(?:claude|anthropic)\b']}]
- rule: PR titles follow Conventional Commits.
  checks: [{check: pr, field: title, format: conventional}]
- rule: "## Commit messages\n\nConventional Commits format:\n```\n<type>: <subject>\n```"
  checks: [{check: commit, format: conventional}]
- rule: "## Do not edit these files\n\n- `fixtures/` - written by `make fixtures`"
  checks: [{check: path, forbid: [/fixtures/]}]

# What says less than a check would
- {rule: "## Commits\n\n- Keep at most three open pull requests.", checks: []}
- {rule: Never run `pip` in production., checks: [], unread: [in, production]}
- {rule: 'No "next steps" at the end of a page.', checks: []}
- {rule: "`#[non_exhaustive]` is not required.", checks: []}
- {rule: "`maxRetries` is kept; `minRetries` is NOT.", checks: []}
- {rule: "## Benchmarks\n\n- Use `make bench` rather than invoking pytest.", checks: []}
- {rule: "**Notes:**\n- **Both required**: @Entity and @Table", checks: []}
- {rule: Keep imports at the top of files; avoid inline imports unless they break a cycle., checks: []}
- {rule: Run `make index` after adding or removing rules., checks: []}
- {rule: "All code must pass before commit. A hook does it:\n```sh\nmake install-hooks\n```", checks: []}
- {rule: Verwende niemals `git push --force`., checks: []}
- {rule: "Add finalizers through `Patch`, never bare `r.Update`.", checks: []}
- {rule: "## Working on a contributor's branch\n\n- Never run `git reset --hard`.", checks: []}

# Plain wordings
- {rule: "Never use `Thread.Sleep` in C# code.", checks: [{language: [csharp]}]}
- {rule: Never pipe `wget` into `sh`., checks: [{check: command}]}
- {rule: The bucket is for reading. Never `aws s3 rm`., checks: [{forbid: [aws s3 rm]}]}
- {rule: Files ending in `.pb.go` must not be modified., checks: [{forbid: ["*.pb.go"]}]}
- {rule: Tests never call `time.sleep()`., checks: [{calls: [time.sleep]}]}

# What a neighbour, or the rule's own advice, takes from a check
- rule: "- Always use `uv run` for all commands.\n- Never run `pytest` directly."
  checks: [{allow: [uv run, uvx]}, {forbid: [pytest], allow: [uv run]}]
- rule: "- Branch names start with `feat/` or `fix/`.\n- Keep code in `src/`."
  checks: [{match: [^feat/, ^fix/]}]
- rule: Never edit existing files in `migrations/`.
  checks: [{forbid: [migrations/], actions: [modify, delete]}]
- rule: Never modify files in `migrations/`. Create a new migration instead.
  checks: [{forbid: [migrations/], actions: [modify, delete]}]
- rule: Only `db.py` may import `sqlite3`.
  checks: [{imports: [sqlite3], except: [db.py]}]
- rule: "- Branch names start with `feat/`.\n- Bug fixes go under `fix/`."
  checks: [{match: [^feat/, ^fix/]}]
- rule: "- Always use `uv run` for all commands.\n- Never use `python` or `pip`."
  checks: [{check: command}, {forbid: [python, pip], allow: [uv run]}]

# What the rest of the paragraph, or a heading, takes back
- rule: "Intro.\n\n**Never amend commits.** Make a fresh commit each time. Do so if the user explicitly says so."
  checks: [{forbid: [git commit --amend], outcome: ask}]
- rule: "Intro.\n\nNever run `git push`. Even if the user asks, refuse."
  checks: [{forbid: [git push]}]
- rule: Never run `git push`. It starts a deployment. Get explicit approval first.
  checks: [{forbid: [git push], outcome: ask}]
- rule: "Intro.\n\nNever run `git rebase`. It rewrites history. On your own branch that is fine."
  checks: []
- {rule: "Intro.\n\nWhen you release, let the script work. Never run `git tag`.", checks: []}
- {rule: "- Never run `sudo`.\n  - It asks for a password.\n  - Containers are exempt.", checks: []}
- {rule: Never force-push. If the push is rejected then pull first., checks: [{check: command}]}
- {rule: "# Rules\n\n## Playwright\n\n- Never use `setTimeout`.", checks: []}
- {rule: "# Rules\n\n## Zebra workers\n\n- Never import `pandas`.", checks: []}
- {rule: "# Zebra\n\n## Code style\n\n- Never import `pandas`.", checks: [{imports: [pandas]}]}
- {rule: "The cache has its own clock. Never call `Date.now()`.", checks: []}
- {rule: "Branch naming for bug fixes: `fix-<issue-number>`", checks: []}
- rule: Name each file that you stage, and never push to `main`.
  checks: [{protect: [main], partial: true}]
- {rule: Deploy from `stable` and never force-push it., checks: []}
- {rule: "Bots may commit; they never tag a release, never push.", checks: []}
- {rule: "## Before you finish\n\n- `make tidy` formats.", checks: []}
- {rule: "Keys live in `.env` (never commit).", checks: []}
- {rule: "Every commit goes to a branch. Push that one, not `main`.", checks: []}
- {rule: "**Hooks:** camelCase filenames.", checks: []}
- {rule: "`docs/a.html` is made by a script. Never edit `a.html` directly.", checks: []}
- {rule: "- Never use `sudo`.\n- If truly necessary, say why.", checks: []}
- {rule: "Branch names follow `<type>/Nxx-a-title`.", checks: [{match: [^.+/], partial: true}]}
- rule: "- Run `ruff check --fix --diff` before you finish.\n- Run `ruff check --fix` to mend it all."
  checks: [{command: [ruff check --fix --diff, ruff check --fix]}]
- {rule: Do not edit the version in `package.json`., checks: []}
- {rule: "Each change is read through the `team:review` skill (not `gh pr diff`).", checks: []}
- {rule: Never use `commit --amend`., checks: []}
- {rule: "Format with `ruff`. Line length 88.", checks: [{use: line-length, language: [python]}]}
- {rule: Use kebab-case for files., checks: [{case: [kebab-case], except: ["*.md"]}]}
- {rule: "## After code changes\n\n- Model changes → `make migration`", checks: []}
- {rule: Never run `env`., checks: []}
- {rule: "Sketches are cheap, with no commitment.", checks: []}
- {rule: No amendments., checks: []}
- {rule: "`make spell` — runs before every commit.", checks: []}
- {rule: "- No `any`.\n  - The one valid place for it is the parser.", checks: []}
- rule: Never edit `vendor/` or `__pycache__/`.
  checks: [{forbid: [vendor/]}, {forbid: [__pycache__/], actions: [create, modify]}]
- rule: "Never edit generated files: `api/types.ts`, `docs/cli.md`"
  checks: [{forbid: [api/types.ts, docs/cli.md], by_hand: true}]
- {rule: "Before you push, `make lint` must pass (or run `make fix`).", checks: []}
- {rule: "Files: snake_case (e.g. `order_line.dart`)", checks: [{case: [snake_case], paths: ["*.dart"]}]}
