# Things that rules name in everyday words. Each entry is a check, or with `use` a recipe, and the wordings that `bans`
# it or `demands` it. Of two entries that share words, the narrower stands first.

code:
  - {use: no-any, language: [typescript], bans: "[the] (`any`|`: any`) [type]|the any type|any type"}
  - {use: no-any, language: [python], bans: "[the] (`Any`|`typing.Any`) [type]"}
  - {use: no-non-null-assertions, bans: "non null assertion [operator] [`!`]|[the] `!` operator [for] (type|non null) assertion"}
  - {use: no-casts, language: [typescript], bans: "[the] `as` [keyword] [for] [type] [cast|assertion]|type (cast|assertion) [with `as`]"}
  - {use: no-enums, bans: "^ [use] 'enum'|(,|or|and) 'enum'"}
  - {use: no-var, bans: "'var' [declaration]"}
  - {use: no-require, bans: "`require`|`require()`|commonjs [require]", demands: "(esm|es module) only"}
  - {use: no-default-exports, bans: "default export|`export default`", demands: "(only|always use) named export|named export only"}
  - {use: no-star-exports, bans: "`export *`|wildcard export"}
  - {use: no-dynamic-imports, bans: "dynamic import|`await import(…`"}
  - {use: imports-at-top, bans: "(inline|local|function level) import|import (inside|within|in) [a] function",
     demands: "(keep|put|place) [all] import at the top [of [the|each|a] (file|module)]"}
  - {use: no-relative-imports, language: [python], bans: "relative import", demands: "[import] absolute import"}
  - {use: no-wildcard-imports, bans: "(wildcard|star|glob) import|`import *`|`from … import *`"}
  - {use: strict-equality, bans: "`==` [(or|and) `!=`]", demands: "strict equality"}
  - {use: prefer-interfaces, demands: "'interface' over 'type' [alias]"}
  - {use: prefer-type-aliases, demands: "'type' [alias] over 'interface'"}
  - {use: no-nested-ternaries, bans: "nest ternary [operator|expression]"}
  - {use: type-annotations, demands: "type (hint|annotation) [be (require|mandatory)] (for|on|in|to) (all|every) (function|method) [signature]|(all|every) function [@modal] (require|need|have|include|use) type (hint|annotation)"}
  - {check: syntax, language: [python], calls: [print], bans: "print statement|^ print $"}
  - {use: no-secrets, bans: "(commit|hardcode|hard code) [any] (secret|credential|api key) ([,] [or|and] (secret|credential|api key|token|password))* [(to|in) (the repo|version control|source control)]"}
  - {check: syntax, language: [python], code: ['\bimport\s+unittest\b(?!\.mock)|\bfrom\s+unittest\s+import\s+(?!mock\b)'], bans: "'unittest'"}
  - {use: use-pathlib, demands: "'pathlib' over `os.path`"}
  - {use: lazy-logging, bans: "f string (in|for) (log|logger) [call|message|statement]", demands: "lazy [`%s`|`%`] (format|interpolation) (in|for) log [call|message|statement]"}
  - {use: no-mutable-defaults, bans: "mutable default [argument|value]"}
  - {use: no-bare-except, bans: "bare except|[bare] (`except:`|`except`)"}
  - {use: no-swallowed-errors, bans: "empty (catch|except|`catch`) [block]"}
  - {use: no-assert, bans: "`assert`"}
  - {use: no-unwrap, bans: "unwrap"}
  - {use: no-panic, bans: "panic"}
  - {use: no-unsafe, bans: "`unsafe` [code|rust]|unsafe (block|rust)"}
  - {use: no-empty-interface, bans: "`interface{}`"}
  - {use: no-focused-tests, bans: "(focus|focused) test|`.only`"}
  - {use: no-todo, bans: "'todo' [comment]"}
  - {use: no-emoji, except: ["*.{md,mdx,rst,txt,json,html,yaml,yml}"], bans: "emoji in (code|file|source)"}
  - {use: no-em-dashes, bans: "(em dash|emdash) [`—`]"}
  - {use: line-length, max: "#", bans: "line [@modal] [be] (over|longer than|more than|exceed) # (character|char|column)",
     demands: "[max|maximum] line (length|width) [limit] [be|of|to] [max|maximum] # [character|char|column] [max|maximum]|[max|maximum] # (character|char|column) (line [limit|length|width]|per line)|(keep|limit) line (under|to|within) # (character|char|column) [at most|or (less|fewer)]"}
  - {use: file-length, max: "#", demands: "(keep|limit) file (under|to|below) # line"}
  - {use: function-length, max: "#", demands: "(keep|limit) function (under|to|below) # line"}
  - {use: final-newline, demands: "[file] [@modal] end [all] [file] with [a] [trailing|single] newline [character]|newline at the end of [the|a|each|every] file|(trailing|final) newline"}
  - {use: no-trailing-whitespace, bans: "trailing (whitespace|space)"}
  - {check: syntax, language: [kotlin], code: ['(?<=[\w)\]])!!'], bans: "`!!`"}
  - {check: syntax, language: [css], code: ['!\s*important\b'], bans: "`!important`"}
  - {check: syntax, language: [sql], code: ['(?i)\bselect\s+\*'], bans: "'SELECT *'"}
  - {check: syntax, code: ['\bgoto\s+\w'], bans: "'goto'"}
  - {check: syntax, language: [javascript, typescript], code: ['(?<![.\w$])debugger\b(?![.(:])'], bans: "`debugger`|debugger statement"}
  - {check: syntax, language: [javascript, typescript], code: ['\bstyle=\{\{'], bans: "inline style|`style={{…`"}
  - {check: syntax, language: [javascript, typescript], code: ['\bextends\s+(?:React\.)?(?:Pure)?Component\b'], bans: "class component"}

commands:
  - {check: command, forbid: [git push --force, git push --force-with-lease], bans: "force push|push with force"}
  - {check: command, forbid: [git commit --amend], bans: "amend [a|existing|previous] [commit|commits]"}
  - {check: command, forbid: [git rebase --interactive], bans: "interactive rebase"}
  - {check: command, forbid: [git rebase, git pull --rebase], bans: "rebase"}
  - {check: command, forbid: [git reset --hard], bans: "hard reset"}
  - {use: no-skipping-hooks, bans: "(skip|bypass) [the|any] [git|'pre-commit'|commit] hook"}
  - {use: generated-files, bans: "[hand] (edit|modify|change) [auto] generated (file|code)"}
  - {use: no-merge-commits, bans: "[create|make] merge (commit|commits)"}
  - {use: no-destructive-git, bans: "destructive git (command|operation)"}
  - {check: command, forbid: [npm install --global, pnpm add --global, yarn global add], bans: "install ['npm'] (package|anything) globally|global [npm] install $"}
  - {check: command, forbid: [curl | sh, curl | bash, wget | sh, wget | bash], bans: "pipe (('curl'|'wget') [or 'wget']|[a] download) (to|into) [a] (shell|'bash'|'sh') [or ('bash'|'sh')]"}
  - {check: command, forbid: [gh pr create, glab mr create], bans: "(open|create) [a] @pr"}
  - {check: command, forbid: [gh pr merge, glab mr merge], bans: "merge [a] @pr"}
  - {check: command, forbid: [git commit, git push], bans: "^ [you] [do|must] (commit (or|and) push|push or commit) [change|code] $"}
  - {check: command, forbid: [git commit], bans: "^ [you] [do|must] (commit|(create|make) [a] [git] (commit|commits)) [change|code|anything] $"}
  - {check: command, forbid: [git push], bans: "^ [you] [do|must] push [change|code|commits] [to [the] remote] $"}
  - {check: pr, draft: false, bans: "(open|create) [a] draft @pr"}
  - {check: path, forbid: ["*.md"], actions: [create], bans: "create [new] (documentation|markdown) file"}
  - {check: command, forbid: [uv add, poetry add, cargo add, pnpm add, yarn add, bun add, go get, npm install ?*], bans: "(add|introduce) [a|any] [new] dependency"}
  - {check: pr, draft: true, demands: "(open|create) [all] @pr as [a] draft|always (open|create) draft @pr"}
  # To name the one tool for a job is to ban its rivals from that job.
  - {check: command, forbid: [npm install, npm ci, yarn install, yarn add, bun add], allow: [npm install --global], demands: "package (manager|manage) [be|use] 'pnpm' [#]|'pnpm' only|(always|only) use 'pnpm'|use 'pnpm' (only|exclusively|(as|for) [the] package (manager|manage))"}
  - {check: command, forbid: [npm install, npm ci, pnpm install, pnpm add, bun add], allow: [npm install --global], demands: "package (manager|manage) [be|use] 'yarn' [#]|'yarn' only|(always|only) use 'yarn'|use 'yarn' (only|exclusively|(as|for) [the] package (manager|manage))"}
  - {check: command, forbid: [npm install, npm ci, pnpm install, pnpm add, yarn install, yarn add], allow: [npm install --global], demands: "package (manager|manage) [be|use] 'bun' [#]|'bun' only|(always|only) use 'bun'|use 'bun' (only|exclusively|(as|for) [the] package (manager|manage))"}
  - {check: command, forbid: [python, python3, pytest, ruff, mypy, pyright], allow: [uv run, uvx],
     demands: "always use `uv run…` (to run|for) all command"}
  - {check: command, forbid: [pip install, poetry add, poetry install, pipenv install], demands: "package (manager|manage) [be|use] 'uv'|(always|only) use 'uv'|use 'uv' (only|exclusively|(as|for) [all|the] (package|dependency) (manage|manager))"}

files:
  - {bans: "(lockfile|lock file)", forbid: ["*.lock", package-lock.json, pnpm-lock.yaml, bun.lockb, go.sum]}

messages:
  - {use: no-conventional-prefix, bans: "conventional (commit|commits)"}
  - {format: conventional, demands: "[the] conventional (commit|commits) [prefix]"}
  - {use: imperative-subject, demands: "[in] [the] imperative [mood|form|tense]", bans: "past tense"}
  - {use: sign-off, demands: "sign off [on]|[a] `Signed-off-by…` [be require]"}
  - {forbid: ['\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F'], bans: "(emoji|gitmoji)"}
  - {forbid: ['(?i)^co-authored-by:.*\b(?:claude|anthropic)\b'], bans: "(claude|yourself) as [a|the] (co author|author)"}
  - {forbid: ['(?i)^co-authored-by:.*\b(?:claude|copilot|cursor|codex|gemini)\b|\bgenerated (?:with|by) \W*(?:claude|copilot|cursor|codex|gemini|ai)\b'],
     bans: "(ai|claude|llm|agent|model) [tool] [as [a]] (attribution|signature|co author)"}
  - {forbid: ['(?i)^co-authored-by:'], bans: "co author|'Co-authored-by'|'Co-authored-by:'"}
  - {forbid: ['#\d+\b'], bans: "[reference] issue (number|reference)"}
  - {forbid: ['\A.*(?<!\.)\.$'], bans: "(trailing|end (in|with) [a]) (period|full stop|dot)|period at the end"}
  - {forbid: ['\n\s*\S'], demands: "(a single line|subject [line] only)", bans: "^ body $|multi line"}
  - {forbid: ['\A(?>(?:\w+(?:\([^)\n]*\))?!?: )?)\p{Ll}'], demands: "capitalize [the] [first (word|letter)]|(start|begin) with a capital [letter]"}
  - {forbid: ['\A.*\p{Lu}'], demands: "(all|entirely [in]) lowercase"}
  - {forbid: ['\A(?>(?:\w+(?:\([^)\n]*\))?!?: )?)\p{Lu}\p{Ll}'], demands: "[start with a] lowercase [letter] [after the colon]"}

branches:
  - {check: branch, protect: [main, master], demands: "(always (create|use|work on) [a] feature branch|(create|use) [a] feature branch for (all|every) (change|work)) $"}

# For branches and files alike.
names:
  - {forbid: [/], bans: slash}
  - {forbid: ['(?<=[a-z0-9])_(?=[a-z0-9])'], bans: underscore}
  - {forbid: ['\s'], bans: space}
  - {forbid: ['-'], bans: "(hyphen|dash)"}
  - {forbid: ['[A-Z]'], bans: "(uppercase|capital)", demands: lowercase}

cases:
  - {case: [snake_case], demands: "[in|for] (snakecase|lowercase with underscore) [for]"}
  - {case: [kebab-case], demands: "[in|for] (kebabcase|lowercase with (hyphen|dash)) [for]"}
  - {case: [PascalCase], demands: "[in|for] pascalcase [for]"}
  - {case: [camelCase], demands: "[in|for] camelcase [for]"}
  - {case: [lowercase], demands: "[in] lowercase"}
