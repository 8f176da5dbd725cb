"""What Palace knows about programs' options. Values are words between spaces: that loads fastest."""

SHELLS = frozenset(["sh", "bash", "zsh", "dash", "ksh"])

_GH_REQUESTS = ("gh pr create", "gh pr new", "gh pr edit")
_GLAB_REQUESTS = ("glab mr create", "glab mr new", "glab mr update")

# Options that take a value, for a program or for one of its subcommands.
VALUED = {
    "git": "-C -c --git-dir --work-tree --namespace --config-env",
    "git commit": "-m --message -F --file -C --reuse-message -c --reedit-message --author --date --fixup "
    "--squash --trailer -t --template",
    "git commit-tree": "-m --message -p",
    "gt": "-m --message --cwd -r --reviewers",
    "jj": "-m --message -R --repository -r --revision -b --bookmark --branch --remote -c --change",
    "git apply": "-p --directory",
    "patch": "-p -i -d",
    "git restore": "-s --source",
    "git cherry-pick": "-m --mainline -X",
    "git revert": "-m --mainline -X",
    "git clone": "-b --branch --depth -o --origin -c --config --filter --reference",
    "git init": "-b --initial-branch --template",
    "git push": "-o --push-option --repo",
    "git tag": "-m --message -F",
    "git merge": "-m --message -s -X",
    "git stash": "-m --message",
    "git checkout": "-b -B --orphan",
    "git switch": "-c -C --create --force-create --orphan",
    "git worktree": "-b -B --reason",
    "git log": "-n -S -G --grep --author",
    "git grep": "-e",
    "git clean": "-e --exclude",
    "gh": "-R --repo -b --body -t --title -X --method",
    "gh api": "-f --raw-field -F --field -H --header -q --jq --input",
    **dict.fromkeys(
        _GH_REQUESTS,
        "-F --body-file -B --base -H --head -a --assignee -l --label -m --milestone -p --project -r --reviewer "
        "-T --template --add-label --remove-label --add-reviewer --add-assignee",
    ),
    "glab": "-R --repo",
    **dict.fromkeys(
        _GLAB_REQUESTS,
        "-t --title -d --description --description-file -b --target-branch -s --source-branch -H --head "
        "-a --assignee -l --label -m --milestone --reviewer -i --related-issue",
    ),
    "docker": "-H --host --context --config",
    "docker compose": "-f --file -p --project-name --profile --env-file",
    "docker run": "-e --env -v --volume -p --name -w -u --network",
    "docker-compose": "-f --file -p --project-name",
    "kubectl": "-n --namespace --context --kubeconfig --cluster -f --filename -o --output -l",
    "helm": "-n --namespace --kube-context --kubeconfig -f --values --set",
    "aws": "--profile --region --output --endpoint-url",
    "gcloud": "--project --account --configuration",
    "npm": "--prefix -w --workspace --registry",
    "pnpm": "-C --dir -F --filter",
    "yarn": "--cwd",
    "bun": "--cwd -F --filter",
    "uv": "--directory --project",
    "poetry": "-C --directory",
    "cargo": "--manifest-path -p --package",
    "go": "-C",
    "make": "-C -f --directory",
    "pytest": "-k -m -c -p",
    "gradle": "-x --exclude-task --tests -p",
    "curl": "-X --request -H --header -d --data -o --output -u -A",
    "sed": "-e --expression -f",
    "perl": "-e -E",
    **dict.fromkeys(("grep", "rg"), "-e --regexp -f -m -A -B -C -g --glob -t --type --include --exclude"),
    **dict.fromkeys(("head", "tail"), "-n -c"),
    "cp": "-t --target-directory",
    "mv": "-t --target-directory",
    "install": "-m -o -g -t",
    "truncate": "-s --size",
    "touch": "-d -t -r",
}

# Other spellings, as `other=usual`. One flag may stand for two.
FLAG_SPELLINGS = {
    "git push": "-f=--force -d=--delete -u=--set-upstream -n=--dry-run --branches=--all --mirror=--mirror,--force",
    "git commit": "-n=--no-verify -a=--all -m=--message -F=--file -s=--signoff",
    "git commit-tree": "-m=--message",
    "gt": "-m=--message -a=--all -u=--all --update=--all -f=--force -c=--commit",
    "jj": "-m=--message -b=--bookmark --branch=--bookmark",
    "git add": "-A=--all -f=--force -u=--update -p=--patch -n=--dry-run -i=--interactive",
    "git clean": "-f=--force -n=--dry-run",
    "git checkout": "-f=--force -t=--track -d=--detach -p=--patch",
    "git restore": "-S=--staged -W=--worktree -s=--source",
    "git stash": "-u=--include-untracked -a=--all",
    "git worktree": "-f=--force -d=--detach",
    "git rm": "-f=--force -n=--dry-run",
    "git config": "-l=--list",
    "git cherry-pick": "-n=--no-commit",
    "git revert": "-n=--no-commit",
    "git merge": "-m=--message",
    "git switch": "-c=--create -C=--force-create -f=--force --discard-changes=--force -t=--track -d=--detach",
    "git rebase": "-i=--interactive",
    "git pull": "-r=--rebase",
    "git branch": "-d=--delete -f=--force -m=--move -c=--copy -D=--delete,--force -M=--move,--force "
    "-C=--copy,--force -l=--list -a=--all -r=--remotes -v=--verbose -t=--track",
    "git tag": "-d=--delete -f=--force -l=--list -v=--verify -a=--annotate",
    "gh api": "-f=--raw-field -F=--field -X=--method",
    **dict.fromkeys(
        _GH_REQUESTS,
        "-t=--title -b=--body -F=--body-file -B=--base -d=--draft -f=--fill -l=--label -T=--template -e=--editor "
        "-w=--web -r=--reviewer -a=--assignee",
    ),
    **dict.fromkeys(
        _GLAB_REQUESTS,
        "-t=--title -d=--description -b=--target-branch -f=--fill -l=--label -w=--web -i=--related-issue",
    ),
    "rm": "-r=--recursive -R=--recursive -f=--force",
    "chmod": "-R=--recursive",
    "chown": "-R=--recursive",
    "cp": "-t=--target-directory",
    "mv": "-t=--target-directory",
    "sed": "-i=--in-place -e=--expression",
    "npm": "-g=--global -D=--save-dev -f=--force -E=--save-exact",
    "pnpm": "-g=--global -D=--save-dev -F=--filter -r=--recursive",
    "yarn": "-D=--dev",
    "bun": "-g=--global -d=--dev",
    "cargo": "-p=--package -r=--release",
    "terraform": "--auto-approve=-auto-approve",
    "pip": "-U=--upgrade -e=--editable -r=--requirement",
    "curl": "-k=--insecure -X=--request -o=--output",
    "kubectl": "-n=--namespace -A=--all-namespaces",
    "docker": "-f=--force -a=--all",
    "docker compose": "-v=--volumes",
    "docker-compose": "-v=--volumes",
    "gradle": "-x=--exclude-task",
    "jest": "-u=--updateSnapshot",
    "vitest": "-u=--update",
    "ansible-playbook": "-C=--check",
    "kill": "-KILL=-9 -SIGKILL=-9",
}
SUBCOMMAND_SPELLINGS = {
    "npm": "i=install add=install t=test run-script=run un=uninstall rm=uninstall remove=uninstall up=update",
    "pnpm": "i=install t=test up=update",
    "bun": "i=install",
    "helm": "delete=uninstall",
    "git": "stage=add",
    "gt": "c=create m=modify s=submit ab=absorb",
    "jj": "ci=commit desc=describe b=bookmark",
}
# A flag that another form of the command amounts to: (the form's option, the start of its value, the flag).
IMPLIED_BY_SETTING = {"git": ("-c", "core.hookspath=", "--no-verify")}
IMPLIED_BY_VARIABLE = {"git": dict.fromkeys(("HUSKY=0", "LEFTHOOK=0", "LEFTHOOK=false"), "--no-verify")}
# The options that say where a program works.
FOLDER_OPTIONS = {
    "git": "-C --work-tree",
    "gt": "--cwd",
    "jj": "-R --repository",
    "make": "-C --directory",
    "npm": "--prefix",
    "pnpm": "-C --dir",
    "yarn": "--cwd",
    "bun": "--cwd",
    "uv": "--directory",
    "poetry": "-C --directory",
    "go": "-C",
    "env": "-C --chdir",
    "terraform": "-chdir",
}

# A package manager's own subcommands. Any other word names a script, with or without `run`.
_MANAGING = "add install remove uninstall update upgrade exec dlx x init create link publish pack audit outdated why"
OWN_SUBCOMMANDS = {
    "npm": f"{_MANAGING} ci version config cache ls view info",
    "pnpm": f"{_MANAGING} config list ls store patch deploy prune rebuild",
    "yarn": f"{_MANAGING} config global workspace workspaces version info",
    "bun": f"{_MANAGING} test build pm",
    "nr": "",  # It runs a script with whichever manager the project has.
}

# Forms that only look: a flag, a further subcommand, or `-` for no argument at all.
READING_FORMS = {
    "git tag": "- --list -n --contains --no-contains --points-at --merged --no-merged --verify",
    "git branch": "- --list --show-current --contains --no-contains --merged --no-merged --points-at",
    "git stash": "list show",
    "git remote": "- show get-url",
    "git config": "--get --get-all --get-regexp --list get list",
    "git worktree": "list",
    "git submodule": "- status summary",
    "git notes": "- list show",
    "git reflog": "- show",
    "git apply": "--check --stat --numstat",
    "git rebase": "--show-current-patch",
    "npm version": "-",
    "npm config": "get list ls",
    "pip config": "get list",
    "kubectl config": "view current-context get-contexts",
    "terraform state": "list show",
    "terraform workspace": "list show",
    "crontab": "-l",
    "kill": "-l -0",
}
# Alone after a program, these ask about the program itself.
ASKING_WORDS = frozenset("-V -v -h -version version help".split())
RUNS_VERBOSELY = frozenset("pytest py.test tox nox ctest rake sudo shutdown unittest".split())  # They act all the same.

# `-name` is one option here, not four.
LONG_WITH_ONE_DASH = frozenset(["find", "terraform", "tofu", "go", "java", "mvn", "gradle", "gradlew", "kill", "gcc"])
# These take operands in any order, not a subcommand.
NO_SUBCOMMAND = frozenset("rm chmod chown make just gradle gradlew mvn mvnw rake redis-cli kill find cat".split())
# These only show the text that they are given.
TEXT_TOOLS = frozenset("echo printf grep egrep fgrep rg ag man".split())
READERS = TEXT_TOOLS | frozenset(
    "cat head tail less more ls tree pwd wc file stat du df which type whoami date diff cmp sort uniq cut tr "
    "nl jq basename dirname realpath readlink find fd sed awk true test [ cd pushd popd column bat sleep "
    "id uname printenv".split()
)
# These show what their operands hold. The second sort takes a pattern or a script first.
FILE_READERS = frozenset(
    "cat tac head tail less more bat nl strings xxd od hexdump base64 diff sort uniq cut source .".split()
)
FILTERING_READERS = frozenset("grep egrep fgrep rg ag sed awk jq yq".split())
# The options with which a reader writes after all.
WRITING_OPTIONS = {
    "sed": "--in-place",
    "sort": "-o",
    "tree": "-o",
    "rg": "--pre",
    "find": "-delete -fprint",
    "awk": "-i",
    "fd": "-x -X --exec",
}
# With these options, success shows nothing.
PROVES_NOTHING = {
    "make": "-n -i -t -q --ignore-errors --just-print",
    "just": "-n --show --list",
    "pytest": "--collect-only --co --fixtures --markers --setup-plan --setup-only",
    "tox": "--notest -l -a --listenvs list",
    "nox": "-l --list --install-only",
    "jest": "--listTests --showConfig --clearCache",
    "vitest": "list",
    "playwright": "--list",
    "go": "-list -c -n -run=^$ ^$",
    "cargo": "--no-run --list",
    "mvn": "-DskipTests -Dmaven.test.skip -Dmaven.test.failure.ignore --fail-never -fn",
    "gradle": "-m --task-graph",
    "dotnet": "--list-tests -t",
    "phpunit": "--list-tests --list-suites --list-groups",
    "ctest": "-N --show-only",
    "swift": "--list-tests list",
    "ruff": "--exit-zero --show-files --show-settings",
    "flake8": "--exit-zero",
    "pylint": "--exit-zero",
    "eslint": "--print-config",
    "tsc": "--showConfig --listFilesOnly --init",
    **dict.fromkeys(("npm", "pnpm", "yarn"), "--listTests --list"),
}
GIT_READERS = frozenset(
    "status diff log show blame grep ls-files ls-tree rev-parse rev-list describe shortlog cat-file "
    "merge-base show-ref".split()
)
# What these put in the work tree is somebody else's work.
GIT_BRINGERS = frozenset(
    "pull merge checkout switch stash rebase reset restore cherry-pick revert clone submodule am worktree".split()
)
