about: forbids editing lock files by hand
fix: Change the manifest, and let the package manager write the lock file.
checks:
  - check: path
    actions: [create, modify]
    by_hand: true
    forbid: ["{package-lock.json,pnpm-lock.yaml,go.sum}", "{uv,poetry,Pipfile,pdm,yarn,bun,Cargo,Gemfile,composer,flake}.lock"]
bad: [{path: web/yarn.lock}, {path: go.sum}]
good: [{path: go.mod}, {path: lock.py}]
