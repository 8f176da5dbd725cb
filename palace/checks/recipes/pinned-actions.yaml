about: requires each GitHub Action to be pinned to a commit
fix: Write `owner/action@` and the full commit hash, with the version in a comment.
paths: [.github/]
checks:
  - {check: data, key: [jobs.*.steps.*.uses, jobs.*.uses, runs.steps.*.uses], match: ['@[0-9a-f]{40}$', '^\./', '^docker://']}
bad: [{path: .github/workflows/a.yml, text: "jobs: {a: {steps: [{uses: acme/build@v4}]}}"}]
good: [{path: .github/workflows/a.yml, text: "jobs: {a: {steps: [{uses: ./build}, {run: make}]}}"}]
