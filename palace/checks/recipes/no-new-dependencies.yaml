about: asks the user before a dependency is added
fix: Use what the project has, or ask the user.
checks:
  - check: command
    outcome: ask
    forbid: ["npm install ?*", pnpm add, "pnpm install ?*", yarn add, bun add, "bun install ?*", uv add, poetry add, pdm add, cargo add, go get, bundle add, composer require, dotnet add package]
    allow: [npm install --global, pnpm add --global, bun add --global, go get -u]
  - check: data
    outcome: ask
    paths: [package.json, composer.json, Cargo.toml, pyproject.toml]
    key: [dependencies, devDependencies, require, require-dev, dev-dependencies, workspace.dependencies, tool.poetry.dependencies]
    forbid: ["."]
  - check: text
    outcome: ask
    paths: [pyproject.toml]
    forbid: ['(?<=^(?:dependencies|dev|test|docs) *= *\[(?:\s*"[^"\n]*",|\s*#.*)*\s*")[\w.-]+']
  - {check: text, outcome: ask, paths: ["requirements*.txt"], forbid: ['^\w[\w.-]*']}
  - {check: text, outcome: ask, paths: [go.mod], forbid: ['[\w.-]+\.\w+/\S+(?= v\d\S*$)']}
  - {check: text, outcome: ask, paths: [Gemfile], forbid: ['(?<=^\s*gem ["\x27])[\w-]+']}
bad:
  - npm i left-pad
  - {path: package.json, before: '{"dependencies": {"a": "1"}}', text: '{"dependencies": {"a": "1", "b": "1"}}'}
  - {path: pyproject.toml, before: 'dependencies = ["a"]', text: 'dependencies = ["a", "b>=2"]'}
good:
  - npm install
  - {path: package.json, before: '{"dependencies": {"a": "1"}}', text: '{"dependencies": {"a": "2"}}'}
  - {path: pyproject.toml, before: 'dependencies = ["a>=1"]', text: 'dependencies = ["a>=2"]'}
  - {path: requirements.txt, before: "a==1", text: "a==2"}
