about: forbids skipping git's hooks
fix: Mend what the hook reports, and commit again.
checks:
  - {check: command, forbid: [git commit --no-verify, git push --no-verify, git merge --no-verify]}
bad: [git commit -nm Fix]
good: [git commit -m Fix, git push -n]
