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
