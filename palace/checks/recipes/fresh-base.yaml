about: forbids starting a branch from a base that is behind the remote's trunk, or was not fetched for a day
fix: Run `git fetch`, and start from the trunk of `origin`. To stack a branch on another, ask the user.
checks:
  - {check: branch, fresh: true}
bad: [git switch -c topic]
good: [git fetch && git switch -c topic origin/main, git pull && git checkout -b topic]
