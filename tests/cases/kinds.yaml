# Each check catches `bad` and passes `good`. Both are arguments of palace_standards_validate.
- title: a command ban yields to what it allows
  check: {check: command, forbid: git push, allow: git push origin}
  bad: {command: git push up}
  good: {command: git push origin a}
- title: a path ban follows cd, and has exceptions
  check: {check: path, forbid: dist/, except: "*.md"}
  bad: {command: cd dist; rm a.js}
  good: {file: dist/a.md, content: ""}
- title: deleting a folder deletes its files
  check: {check: path, forbid: gen/**}
  bad: {command: rm -r gen}
  good: {command: rm -r general}
- title: a file name's case
  check: {check: filename, case: snake, paths: "*.py"}
  bad: {file: a/Bad.py, content: ""}
  good: {file: a/__init__.py, content: ""}
- title: a file name's patterns
  check: {check: filename, match: ^test_, forbid: tmp}
  bad: {command: touch test_tmp}
  good: {command: touch test_a}
- title: forbidden text
  check: {check: text, forbid: "(?i)hack"}
  bad: {file: a.txt, content: "a\nHACK"}
  good: {file: a.txt, content: fine}
- title: required text
  check: {check: text, require: "^# SPDX"}
  bad: {file: a.py, content: x}
  good: {file: a.py, content: "# SPDX"}
- title: a merge needs no conventional subject
  check: {check: commit, format: conventional}
  bad: {command: git commit -m wip}
  good: {commit_message: Merge branch 'a'}
- title: only the subject's length counts
  check: {check: commit, max_subject: 5}
  bad: {commit_message: too long}
  good: {commit_message: "short\n\nand a body"}
- title: a branch's name
  check: {check: branch, match: ^feat/}
  bad: {branch: x}
  good: {command: git switch -c feat/x}
- title: a protected branch can be left in the same line
  check: {check: branch, protect: main}
  bad: {command: git commit -m x}
  good: {command: git switch -c x && git commit -m x}
- title: a rule object
  check: {check: syntax, language: python, rule: {kind: function_definition, not: {has: {field: return_type, kind: type}}}}
  bad: {file: a.py, content: "def f(): pass"}
  good: {file: a.py, content: "def f() -> None: pass"}
- title: a rule object with no language holds wherever its nodes exist
  check: {check: syntax, rule: {kind: jsx_element, has: {kind: jsx_text, regex: TODO}}}
  bad: {file: a.tsx, content: "const a = <b>TODO</b>"}
  good: {file: a.py, content: "TODO"}
- title: an exception for tests reaches into a Rust file
  check: {check: syntax, rule: {pattern: $A.unwrap()}, language: rust, except: tests/**}
  bad: {file: a.rs, content: "#[cfg(test)]\nmod tests {}\nfn f() { a.unwrap(); }"}
  good: {file: a.rs, content: "#[cfg(test)]\nmod tests { fn f() { a.unwrap(); } }"}
- title: a required flag, in any spelling
  check: {check: command, when: git commit, require: --signoff}
  bad: {command: git commit -m '--signoff'}
  good: {command: git commit -sm x && git commit --help}
- title: a required flag with a value
  check: {check: command, when: gradlew, require: --console=plain}
  bad: {command: ./gradlew test --console=rich}
  good: {command: ./gradlew --console plain test}
- title: a required argument
  check: {check: command, when: pytest, require: [tests/*, -q]}
  bad: {command: uv run pytest -q}
  good: {command: uv run pytest -xq tests/unit}
- title: a ban that holds for some arguments
  check: {check: command, forbid: sleep, args: '^\d{3,}$'}
  bad: {command: make && sleep 300}
  good: {command: sleep 30; echo 300}
- title: reading a path
  check: {check: path, forbid: .env, actions: read}
  bad: {command: cd api && grep KEY ../.env}
  good: {command: grep .env .gitignore; ls .env; echo A=1 >> .env}
- title: reading a path through a redirect
  check: {check: path, forbid: secrets/, actions: read}
  bad: {command: tr a b < secrets/key}
  good: {command: head -n 3 README.md}
- title: a pull request's title, by a short flag
  check: {check: pr, format: conventional}
  bad: {command: "gh pr create -t 'Add a cart' -b 'feat: x'"}
  good: {command: "gh pr new -dt 'feat: add a cart' -b x; gh pr edit 3 -b y; gh pr view -t x"}
- title: a pull request's body, from a file that the line writes
  check: {check: pr, field: body, forbid: '(?i)test plan'}
  bad: {command: "cat > b.md <<'EOF'\n## Test plan\nEOF\ngh pr create -t x -F b.md"}
  good: {command: gh pr create -t 'Test plan' -b Why}
- title: a body that is required and left out
  check: {check: pr, field: body, match: Why}
  bad: {command: glab mr create -t x}
  good: {command: glab mr create -t x -d Why}
- title: in glab, -b is the base
  check: {check: pr, field: base, match: ^develop$}
  bad: {command: glab mr create -t x -b main}
  good: {command: gh pr create -t x -b main -B develop}
- title: a draft
  check: {check: pr, draft: true}
  bad: {command: gh api repos/a/b/pulls -f title=x -f base=main}
  good: {command: "gh pr create -d -f; glab mr create -t 'Draft: x'; gh pr edit 3 -t y"}
- title: JSON values, with comments
  check: {check: data, key: dependencies.*, forbid: '^\^'}
  bad: {file: a.json, content: "{// Why.\n\"dependencies\": {\"a\": \"^1\",}}"}
  good: {file: a.json, content: '{"dependencies": {"a": "1"}, "peer": {"a": "^1"}}'}
- title: a TOML key that is required
  check: {check: data, key: 'tool."a.b".strict', match: ^true$, required: true}
  bad: {file: a.toml, content: "[tool]\nother = 1"}
  good: {file: a.toml, content: "[tool.'a.b']\nstrict = true"}
- title: YAML lists, in every document
  check: {check: data, key: "on.push.branches", forbid: ^master$}
  bad: {file: a.yml, content: "a: 1\n---\non: {push: {branches: [main, master]}}"}
  good: {file: a.yml, content: "on: {push: {branches: [main]}}"}
- title: a table stands for its keys
  check: {check: data, key: dependencies, forbid: ^lodash$}
  bad: {file: package.json, content: '{"dependencies": {"lodash": "1"}}'}
  good: {file: package.json, content: '{"name": "lodash"}'}
- title: a recipe with a parameter
  check: {check: recipe, use: line-length, max: 10}
  bad: {file: a.py, content: "total = 1 + 2"}
  good: {file: a.py, content: "total = 12"}
- title: a recipe in one language
  check: {check: recipe, use: no-any, language: ts}
  bad: {file: a.tsx, content: "let a: any"}
  good: {file: a.py, content: "a: Any"}
