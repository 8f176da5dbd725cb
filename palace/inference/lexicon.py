"""The tools, libraries and idioms that rules name. Data only."""

from palace.checks.subjects import Block
from palace.english.words import listed

# Names that mean a program even without backticks.
PROGRAMS = listed("""
git gh glab svn hg npm npx pnpm yarn bun bunx deno nvm corepack pip pip3 pipx pipenv poetry uv uvx conda mamba
micromamba pdm virtualenv easy_install twine python2 python3 pytest tox nox black isort flake8 pylint ruff mypy
pyright autopep8 yapf alembic django-admin cargo rustup rustfmt rustc gofmt goimports golangci-lint mvn mvnw
maven gradle gradlew sbt bazel bazelisk cmake ctest dotnet nuget msbuild composer phpunit bundler rspec rubocop
xcodebuild fvm eslint prettier biome tsc tslint jest vitest mocha ts-node tsx nodemon webpack lerna prisma
docker docker-compose podman nerdctl kubectl helm kustomize minikube terraform tofu terragrunt pulumi cdk
ansible-playbook gcloud gsutil aws az flyctl vercel netlify heroku wrangler firebase supabase sudo doas su rm
rmdir chmod chown chgrp dd mkfs curl wget ssh scp rsync sftp telnet netcat nc pkill killall systemctl crontab
shutdown reboot apt apt-get yum dnf apk pacman brew vim vi nvim nano emacs grep egrep rg ripgrep fd sed awk jq
psql mysql mongosh sqlite3 redis-cli dropdb protoc buf sqlc tmux nohup pre-commit ngrok
""")
# Programs only in backticks, before a known subcommand, or after "run".
EVERYDAY_PROGRAMS = listed("""
go make just task find cat less more top kill ls cp mv cd echo mix rails rake bundle gem pod flutter dart node
python php java swift turbo nx next vite playwright cypress trash hatch stack cabal bash sh expo eas ng watch
""")
SUBCOMMANDS = listed("""
add am amend apply audit branch build cache check checkout cherry-pick ci clean clone commit compose config
create delete deploy destroy dev diff dlx down drop edit exec fetch filter-branch fix fmt format generate get
import init install link lint login merge migrate mod mv new patch plan pr prune publish pull push rebase release
remove reset restart restore revert rm run scale start stash state submodule switch sync system tag test tidy
uninstall up update upgrade vet volume worktree
""")
PACKAGE_INSTALLS = {
    "npm": "install ci",
    "pnpm": "install add",
    "yarn": "install add",
    "bun": "install add",
    "pip": "install",
    "poetry": "install add",
    "pipenv": "install",
    "uv": "add sync",
}

_PYTHON = ["python"]
_JS = ["javascript", "typescript"]
LIBRARIES = {
    **dict.fromkeys(
        listed("requests httpx urllib urllib3 pandas numpy pickle unittest sqlalchemy boto3 pytz"), _PYTHON
    ),
    **dict.fromkeys(listed("lodash underscore moment axios jquery enzyme styled-components redux node-fetch"), _JS),
    "lombok": ["java"],
    "anyhow": ["rust"],
    "logrus": ["go"],
}
# Functions that are known without brackets.
FUNCTIONS = listed("""
eval exec print println printf puts panic unwrap expect alert confirm byebug breakpoint strcpy strcat sprintf gets
malloc sleep fetch var_dump print_r dd die dbg todo unimplemented
""")
METHODS = listed("unwrap expect then forEach printStackTrace")
MACROS = listed("println dbg todo unimplemented")
# Standard debugging output and the like: a ban on these does not depend on what replaces them.
SMELLS = listed("print print() console.log console.log() var any eval System.out.println fmt.Println println!") | {
    "async void"
}


def _code(pattern: str, *languages: str) -> Block:
    return {"check": "syntax", "code": [pattern]} | ({"language": list(languages)} if languages else {})


def _command(*patterns: str) -> Block:
    return {"check": "command", "forbid": list(patterns)}


_ANY = _code(r"(?<=(?:[:<|&,]|\bas|=>|\btype\s+\w+\s*=)\s*)any\b(?!\s*[(.:])", "typescript")
_STAR_IMPORT = _code(r"\bfrom\s+[\w.]+\s+import\s+\*|\bimport\s+(?:static\s+)?[\w.]+\.\*", "python", "java", "kotlin")
_BARE_EXCEPT = _code(r"\bexcept\s*:", "python")
_DEFAULT_EXPORT = _code(r"\bexport\s+default\b", *_JS)
_ENUM = _code(r"\benum\s+\w+\s*\{", "typescript")
_NON_NULL = {"check": "syntax", "forbid": ["$VALUE!"], "language": ["typescript"]}
_UNSAFE = _code(r"\bunsafe\s*(?:\{|fn\b|impl\b)", "rust")
_VAR = _code(r"(?<![.\w$]|\bdeclare\s+)var\s+[\w${\[]", *_JS)

# Keywords and operators, as a rule quotes them.
CONSTRUCTS: dict[str, Block] = {
    "any": _ANY,
    "var": _VAR,
    "enum": _ENUM,
    "unsafe": _UNSAFE,
    "goto": _code(r"\bgoto\s+\w"),
    "debugger": _code(r"(?<![.\w$])debugger\b(?![.(:])", *_JS, "ruby"),
    "global": _code(r"(?<=^\s*)global\s+[\w$]", "python", "php"),
    "assert": _code(r"(?<=^\s*)assert\b", "python"),
    "namespace": _code(r"\bnamespace\s+[\w.]+\s*\{", "typescript"),
    "require": _code(r"(?<![.\w$])require\s*\(", *_JS),
    "lateinit": _code(r"\blateinit\b", "kotlin"),
    "==": _code(r"(?<![=!<>])==(?!=)", *_JS, "php"),
    "!=": _code(r"!=(?!=)", *_JS, "php"),
    "!!": _code(r"(?<=[\w)\]])!!", "kotlin"),
    "!important": _code(r"!\s*important\b", "css"),
    "except": _BARE_EXCEPT,
    "except:": _BARE_EXCEPT,
    "import *": _STAR_IMPORT,
    "export default": _DEFAULT_EXPORT,
    "interface{}": _code(r"\binterface\s*\{\s*\}", "go"),
    ":latest": {"check": "text", "forbid": [r"(?i)^FROM\s+\S+:latest\b"], "paths": ["Dockerfile*", "*.dockerfile"]},
    "../": _code(r"\b(?:from|import|require)\s*\(?\s*['\"]\.\./", *_JS),
    "select *": _code(r"(?i)\bselect\s+\*", "sql"),
}
# Marks that live in comments.
DIRECTIVES = (
    r"@ts-(?:ignore|nocheck|expect-error)|eslint-disable[\w-]*|type: ?ignore|noqa|nolint|nosec|pylint: ?disable"
    r"|pragma: ?no cover|rubocop:disable|prettier-ignore|biome-ignore|TODO|FIXME|XXX|HACK"
)

LOCK_FILES = ["*.lock", "package-lock.json", "pnpm-lock.yaml", "bun.lockb", "go.sum"]
TEST_FILES = [
    "tests/",
    "test/",
    "__tests__/",
    "spec/",
    "e2e/",
    "test_*.*",
    "*_test.*",
    "*.test.*",
    "*.spec.*",
    "conftest.py",
]
FOLDERS = listed("node_modules third_party vendor")
BUILD_FOLDERS = listed("node_modules dist build target out coverage .next .venv")
FILE_NAMES = listed(
    "Makefile Dockerfile Gemfile Procfile Jenkinsfile LICENSE NOTICE CODEOWNERS CHANGELOG README VERSION"
)
EXTENSIONS = listed("""
py pyi ipynb js jsx mjs cjs ts tsx vue svelte go rs java kt swift c h cc cpp cxx hpp cs rb php ex exs dart lua sh
bash sql html htm css scss sass less md mdx rst txt json yaml yml toml ini cfg conf xml lock sum mod snap env csv
proto tf tfstate tfvars gradle properties plist pbxproj png jpg svg pem csproj sln meta bak orig graphql prisma
""")

# Things that rules ban by an everyday name.
IDIOMS: dict[str, Block] = {
    r"force[- ]?push(?:es|ing)?|push with force": _command("git push --force", "git push --force-with-lease"),
    r"amend(?:ing)?(?: (?:a |any |existing |previous )*commits?)?": _command("git commit --amend"),
    r"interactive rebas(?:es?|ing)": _command("git rebase --interactive"),
    r"rebas(?:e|ing)": _command("git rebase", "git pull --rebase"),
    r"hard[- ]resets?": _command("git reset --hard"),
    r"(?:skip|bypass)(?:p?ing)? (?:the |any )?(?:git |pre-commit |commit )*hooks?": _command("git --no-verify"),
    r"install(?:ing)? (?:npm |node )?(?:packages|anything) globally|global (?:npm )?installs": _command(
        "npm install --global", "pnpm add --global", "yarn global add"
    ),
    r"pip(?:e|ing) (?:§\d+|downloads?|a download)(?: or §\d+)? (?:in)?to (?:a |the )?(?:shell|bash|sh)": _command(
        "curl | sh", "curl | bash", "wget | sh", "wget | bash"
    ),
    r"(?:wildcard|star) imports?": _STAR_IMPORT,
    r"relative imports?": _code(r"(?<=^\s*)from\s+\.", "python"),
    r"bare excepts?(?: clauses?| blocks?)?": _BARE_EXCEPT,
    r"default exports?": _DEFAULT_EXPORT,
    r"non-null assertions?(?: operators?)?": _NON_NULL,
    r"(?<!const )(?<!numeric )enums": _ENUM,
    r"mutable default(?: arguments?| values?|s)": _code(r"(?<=\bdef\s+\w+\([^)]*)=\s*(?:\[\]|\{\})", "python"),
    r"(?:jupyter )notebooks": {"check": "path", "forbid": ["*.ipynb"]},
    r"(?<=the )any(?= type)": _ANY,
    r"unsafe(?= blocks?| code| rust)": _UNSAFE,
    r"var": _VAR,
    r"goto": CONSTRUCTS["goto"],
    r"debugger(?= statements?)": CONSTRUCTS["debugger"],
    r"inline styles": _code(r"\bstyle=\{\{", *_JS),
    r"class components": _code(r"\bextends\s+(?:React\.)?(?:Pure)?Component\b", *_JS),
    r"lock ?files?": {"check": "path", "forbid": LOCK_FILES},
}

# Ways to say "forbidden", and words that add nothing, with the plain form that the readers know.
PARAPHRASES = {
    r"off the table|out of (?:bounds|the question|scope for you)|a (?:review |merge )?blocker": "forbidden",
    r"a (?:hard |firm )?no(?:-no)?(?=[.,;!]|$)|unacceptable|illegal|taboo|retired|a non-?starter": "forbidden",
    r"not (?:up for (?:debate|discussion)|for you|yours to (?:run|use))": "forbidden",
    r"(?:will|would) (?:get \w+ \w+ rejected|fail (?:code )?review)|fails? (?:code )?review": "is forbidden",
    r"(?:is|are) (?:reserved for|left to|only run by|(?:only )?for) (?:the )?(?:human|maintainer)s?": "is forbidden",
    r"there is no (?:\w+ ){1,2}(?:in which|where|for you|to)(?: you should| to)?": "never",
    r"at no (?:point|time)|on no account|(?:do not have|have no) (?:permission|reason|business)(?: to)?": "never",
    r"only (?:humans|i|maintainers|people)(?: may| can| get to)?": "never",
    r"(?:strip(?: out)?|remove|get rid of|delete) (?:every|all|any)(?: stray| leftover| debug)?(?= §)": "no",
    r"zero(?= §)": "no",
    r"(?:be left|stays?|remains?) (?:exactly )?(?:as (?:it is|they are|is)|unchanged|intact)": "be untouched",
    r"exceptions?:": "except",
    r"no longer": "not",
    r"(?:do|does) not belong|(?:has|have) no (?:place|business)": "is not allowed",
    r"bring (it|them) back|reintroduce (it|them)": "use it",
    r"(§\d+) yes, (§\d+) no": r"use \1, not \2",
    r"we (?:have )?(?:replaced|swapped) (§\d+) (?:with|for) §\d+": r"we dropped \1",
    r"we (?:moved|migrated|switched) from (§\d+) to §\d+": r"we dropped \1",
    r"^(?:instead of|rather than) (§\d+), ([^.;]+)": r"\2, not \1",
    r",? meaning|,(?= (?:\w+ ){1,3}instead\b(?! of))": ";",
    r"(§\d+) ?[❌🚫⛔✗]": r"never \1;",
    r"just (?=do not[.!]|never[.!])": "",
    r"^(in|inside|under) (§\d+), (?=§)": r"\1 \2: ",
    r",? for any reason,?|,? under any circumstances,?|at all(?: times)?|,? no exceptions|no matter what": "",
    r"(?:on|in|from) (?:this|these|our|my) (?:box|machines?|sandbox|laptop|team|shop|crate|package|service|app)": "",
    r",? (?:not )?even (?:the|for|in|as|to|if|when) [^.;]*|when editing|of any kind": "",
    r"in (?:any|all its|every) forms?|,? or (?:similar|the like|equivalents?)": "",
    r"in (?:app|application|library|shipped|committed|production) code": "outside tests",
    r"^((?:directories and )?files?(?: nam(?:es|ing)(?: conventions?)?)?): (?:use )?(?=\w+ ?-?case)": r"\1 are named ",
    r"absolute imports only|only absolute imports": "no relative imports",
    r"named exports only|only named exports": "no default exports",
}
