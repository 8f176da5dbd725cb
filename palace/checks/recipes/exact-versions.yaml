about: forbids version ranges in `package.json`
fix: Give the exact version, with no `^` or `~`.
paths: [package.json]
checks:
  - {check: data, key: [dependencies.*, devDependencies.*], forbid: ['^(?:[\^~><*]|latest$)']}
bad: [{path: package.json, text: '{"dependencies": {"zod": "^3.1.0"}}'}]
good: [{path: package.json, text: '{"dependencies": {"zod": "3.1.0", "own": "workspace:*"}}'}]
