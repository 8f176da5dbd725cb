about: forbids staging everything at once
fix: Stage the files that you changed, by name.
checks:
  - {check: command, forbid: [git add -A, git add ., git commit -a]}
bad: [git add --all, git commit -am Fix]
good: [git add src/a.py]
