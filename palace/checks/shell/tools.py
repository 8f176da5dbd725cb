"""What Palace knows about programs' options. Values are words between spaces: that loads fastest."""

# Programs that run the rest of their arguments: (options that take a value, operands before the command).
WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group", 0),
    "doas": ("-u", 0),
    "env": ("-u -C --unset --chdir", 0),
    "command": ("", 0),
    "builtin": ("", 0),
    "exec": ("-a", 0),
    "time": ("-f -o", 0),
    "nohup": ("", 0),
    "setsid": ("", 0),
    "nice": ("-n", 0),
    "ionice": ("-c -n", 0),
    "stdbuf": ("-i -o -e", 0),
    "timeout": ("-k -s --signal --kill-after", 1),
    "watch": ("-n --interval", 0),
    "xargs": ("-I -n -P -L -d -a -E -s", 0),
    "npx": ("-p --package", 0),
    "bunx": ("-p --package", 0),
    "uvx": ("--from --with -p --python", 0),
    "uv run": ("--with -p --python --project --directory --group --extra --package --env-file", 0),
    "uv tool run": ("--from --with -p --python", 0),
    "pipx run": ("--spec", 0),
    "poetry run": ("", 0),
    "pipenv run": ("", 0),
    "pdm run": ("", 0),
    "hatch run": ("", 0),
    "conda run": ("-n -p --name", 0),
    "bundle exec": ("", 0),
    "npm exec": ("-p --package -w", 0),
    "pnpm exec": ("", 0),
    "pnpm dlx": ("", 0),
    "yarn dlx": ("", 0),
    "coverage run": ("--source --rcfile", 0),
    "palace run": ("", 0),
}
# pnpm and yarn run these without `exec`.
NODE_PROGRAMS = frozenset(
    "prisma jest vitest eslint prettier tsc playwright cypress next vite drizzle-kit wrangler".split()
)
SHELLS = frozenset(["sh", "bash", "zsh", "dash", "ksh"])

_GH_REQUESTS = ("gh pr create", "gh pr new", "gh pr edit")
_GLAB_REQUESTS = ("glab mr create", "glab mr new", "glab mr update")

# Options that take a value, for a program or for one of its subcommands.
VALUED = {
    "git": "-C -c --git-dir --work-tree --namespace",
    "git commit": "-m --message -F --file -C --reuse-message -c --reedit-message --author --date --fixup "
    "--squash --trailer -t --template",
    "git push": "-o --push-option --repo",
    "git tag": "-m --message -F",
    "git merge": "-m --message -s -X",
    "git stash": "-m --message",
    "git checkout": "-b -B --orphan",
    "git switch": "-c -C --create --force-create --orphan",
    "git worktree": "-b -B",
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
    "uv": "--directory --project",
    "poetry": "-C --directory",
    "cargo": "--manifest-path -p --package",
    "go": "-C",
    "make": "-C -f --directory",
    "pytest": "-k -m -c -p",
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

# Other spellings, as `other=usual`.
FLAG_SPELLINGS = {
    "git push": "-f=--force -d=--delete -u=--set-upstream -n=--dry-run",
    "git commit": "-n=--no-verify -a=--all -m=--message -F=--file -s=--signoff",
    "git add": "-A=--all -f=--force -u=--update -p=--patch -n=--dry-run -i=--interactive",
    "git clean": "-f=--force -n=--dry-run",
    "git checkout": "-f=--force",
    "git switch": "-c=--create -C=--force-create",
    "git rebase": "-i=--interactive",
    "git pull": "-r=--rebase",
    "git branch": "-d=--delete -f=--force -m=--move -c=--copy",
    "git tag": "-d=--delete -f=--force",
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
    "pnpm": "-g=--global -D=--save-dev",
    "pip": "-U=--upgrade -e=--editable -r=--requirement",
    "curl": "-k=--insecure -X=--request -o=--output",
    "kubectl": "-n=--namespace -A=--all-namespaces",
    "docker": "-f=--force -a=--all",
    "docker compose": "-v=--volumes",
    "docker-compose": "-v=--volumes",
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
}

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
    "make": "-n -i -t --ignore-errors --just-print",
    "pytest": "--collect-only --co",
    "jest": "--listTests",
    "cargo": "--no-run",
    "ruff": "--exit-zero",
}
GIT_READERS = frozenset(
    "status diff log show blame grep ls-files ls-tree rev-parse rev-list describe shortlog cat-file "
    "merge-base show-ref".split()
)
# What these put in the work tree is somebody else's work.
GIT_BRINGERS = frozenset(
    "pull merge checkout switch stash rebase reset restore cherry-pick revert clone submodule am worktree".split()
)
