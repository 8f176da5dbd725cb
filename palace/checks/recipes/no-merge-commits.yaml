about: forbids merge commits
fix: Rebase, or merge with `--ff-only`.
checks:
  - check: command
    forbid: [git merge, git pull --no-rebase, git pull --no-ff, gh pr merge --merge]
    allow: [git merge --ff-only, git merge --squash, git merge --continue]
bad: [git merge main]
good: [git merge --ff-only topic, git merge --abort, git pull --rebase]
