about: asks the user before a commit carries files that the agent did not change
fix: Leave other people's changes as they are.
checks:
  - {check: own, gate: own files, when: ["**"], before: [commit], outcome: ask}
bad:
  - steps: [{users: notes.md}, {write: a.py}, {run: git add -A && git commit -m x}]
good:
  - steps: [{users: notes.md}, {write: a.py}, {run: git add a.py && git commit -m x}]
