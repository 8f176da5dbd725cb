about: requires a `Signed-off-by` line in each commit
fix: Commit with `git commit -s`.
checks:
  - {check: commit, match: ['^Signed-off-by: \S']}
bad: [git commit -m Fix]
good: [git commit -sm Fix]
