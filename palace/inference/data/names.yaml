# The names of things that rules speak of.

# These mean a program even without backticks.
programs: >
  php-cs-fixer gh glab svn hg npm npx pnpm yarn bun bunx deno nvm corepack pip pip3 pipx pipenv poetry uv uvx conda mamba micromamba
  pdm virtualenv easy_install twine python2 python3 pytest tox nox black isort flake8 pylint ruff mypy pyright autopep8
  yapf alembic django-admin cargo rustup rustfmt rustc gofmt goimports golangci-lint mvn mvnw maven gradle gradlew sbt
  bazel bazelisk cmake ctest dotnet nuget msbuild composer phpunit bundler rspec rubocop xcodebuild fvm eslint prettier
  biome tsc tslint jest vitest mocha ts-node nodemon webpack lerna prisma docker docker-compose podman nerdctl kubectl
  helm kustomize minikube terraform tofu terragrunt pulumi cdk ansible-playbook gcloud gsutil aws az flyctl vercel
  netlify heroku wrangler firebase supabase sudo doas su rm rmdir chmod chown chgrp mkfs curl wget ssh scp rsync sftp
  telnet netcat nc pkill killall systemctl crontab apt apt-get yum dnf apk pacman brew vim vi nvim nano emacs grep egrep
  rg ripgrep fd sed awk jq psql mysql mongosh sqlite3 redis-cli dropdb protoc buf sqlc tmux nohup pre-commit ngrok
# These only in backticks, or before a subcommand.
programs with subcommands: git go make rails bundle gem pod
everyday programs: >
  just task find cat less more top kill ls cp mv cd echo mix rake flutter dart node python php java swift turbo nx next
  vite playwright cypress trash hatch stack cabal bash sh expo eas ng watch mise ruby tsx dd shutdown reboot printenv
subcommands: >
  add am amend apply audit branch build cache check checkout cherry-pick ci clean clone commit compose config create
  delete deploy destroy dev diff dlx down drop edit exec fetch filter-branch fix fmt format generate get import init
  install link lint login merge migrate mod mv new patch plan pr prune publish pull push rebase release remove reset
  restart restore revert rm run scale start stash state submodule switch sync system tag test tidy uninstall up update
  upgrade vet volume worktree
common flags: --force --all --yes --global --hard --watch --verbose --delete --body --message --output --quiet --release
wrapped as: {mvn: mvnw, gradle: gradlew}
installing: {npm: install ci, pnpm: install add, yarn: install add, bun: install add, pip: install, poetry: install add, pipenv: install, uv: add sync}
placeholder: '[<{…]|(?<!/)\.\.\.|\[|path/to|(?i:\b(?:foo|my|your|example|some|specific)(?:\b|_))|\b[A-Z_]{4,}\b(?!=)'
choice in a comment: '(?i)\b(?:or|optional\w*|alternativ\w+|if|when|only|specific|single|instead|individual\w*|e\.g)\b'

# A note's own title often names its project. It narrows the rules on code only if it names one of these.
frameworks: >
  airflow android angular ansible cypress django electron express fastapi flask flutter graphql ios jest laravel nestjs
  next nuxt playwright pytest pytorch rails react spark spring storybook svelte tailwind terraform unity vitest vue
  backend frontend benchmark benchmarks component components migration migrations plugin plugins service services
products: node.js next.js vue.js nuxt.js express.js three.js and/or ci/cd i/o e.g i.e
libraries: {
  requests: python, httpx: python, urllib: python, urllib3: python, pandas: python, numpy: python, pickle: python,
  marshal: python, shelve: python, unittest: python, sqlalchemy: python, boto3: python, pytz: python, lombok: java,
  lodash: &script javascript typescript, moment: *script, axios: *script, jquery: *script, enzyme: *script,
  styled-components: *script, redux: *script, node-fetch: *script, anyhow: rust, logrus: go}
# Functions that are known without brackets.
calls: eval exec println printf strcpy strcat sprintf malloc var_dump print_r byebug TODO FIXME
calls in backticks: print puts panic alert confirm breakpoint gets sleep fetch dd die getattr setattr hasattr
methods: {unwrap: rust, expect: rust, then: "", forEach: "", printStackTrace: ""}
macros: dbg todo unimplemented
debug output: print print() console.log console.log() System.out.println fmt.Println println!
literal code: >-
  using namespace \w+|async void|as any|as unknown as|except \w+|try!|as!|@\w[\w.]*|(?:Optional|Union|List|Dict)\[|#\[[\w():]+\]?|\.[A-Z]\w+(?:\(\)\.\w+\(\))?|Box<dyn|@?\w+ ?= ?(?:[Tt]rue|[Ff]alse)
comment marks: >-
  @ts-(?:ignore|nocheck|expect-error)|eslint-disable[\w-]*|type: ?ignore|noqa|nolint|nosec|pylint: ?disable|pragma: ?no cover|rubocop:disable|prettier-ignore|biome-ignore|TODO|FIXME|XXX|HACK

languages: {
  python: python, javascript: javascript, js: javascript typescript, typescript: typescript, ts: typescript, golang: go,
  rust: rust, java: java, kotlin: kotlin, swift: swift, c: c, c++: cpp, "c#": csharp, ruby: ruby, php: php, scala: scala,
  elixir: elixir, dart: dart, lua: lua, sql: sql, css: css, stylesheet: css}
tools: {ruff: python, black: python, pep: python, flake8: python, prettier: *script, biome: *script, rustfmt: rust}
files by kind: {
  "(react|vue|svelte) component|component > (file|filename)": "*.tsx *.jsx *.vue *.svelte", markdown: "*.md", yaml: "*.yaml *.yml"}
files: >
  node_modules third_party Makefile Dockerfile Gemfile Procfile Jenkinsfile LICENSE NOTICE CODEOWNERS CHANGELOG README
folders: src lib app docs infra packages
build folders: >
  node_modules dist build target out coverage venv __pycache__ .venv .next .nuxt .svelte-kit .turbo .cache .gradle .tox
  .pytest_cache .mypy_cache .ruff_cache
prose: "*.md *.mdx *.rst *.txt docs/"
endings: >
  py pyi ipynb js jsx mjs cjs ts tsx vue svelte go rs java kt swift c h cc cpp cxx hpp cs rb php ex exs dart lua sh bash
  sql html htm css scss sass less md mdx rst txt json yaml yml toml ini cfg conf xml lock sum mod snap env csv proto tf
  tfstate tfvars gradle properties plist pbxproj png jpg svg pem csproj sln meta bak orig graphql prisma
inner endings: d g test spec min pb gen generated stories module received verified

trunks: main master develop trunk dev production staging release
commit types: feat fix docs style refactor perf test build ci chore revert
