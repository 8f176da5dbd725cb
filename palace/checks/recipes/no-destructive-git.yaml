about: forbids git commands that throw work away
fix: "Keep the work: commit it or stash it, or ask the user."
checks:
  - check: command
    forbid: [git reset --hard, git clean -f, git checkout ., git checkout -f, git restore ., git push --force, git branch -D, git stash clear, git stash drop]
bad: [git reset --hard HEAD~1, git clean -fd, git push -f]
good: [git reset HEAD~1, git clean -n, git restore --staged ., git push --force-with-lease]
