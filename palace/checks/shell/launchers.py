"""Programs that run another command, and where that command starts among their arguments."""

from functools import cache
from typing import NamedTuple

from palace.checks.shell import tools


class Launcher(NamedTuple):
    valued: str = ""  # Its options that take a value.
    operands: int = 0  # How many of its own stand before the command.
    after: str = ""  # The words, one of which stands before the command.
    again: bool = False  # Whether what follows is for the same program, as in `yarn workspace api test`.


_PLAIN, _DASHES = Launcher(), Launcher(after="--")
_UV_TOOL = Launcher("--from --with -p --python")
_NPX = Launcher("-p --package -w --workspace")
_CONDA = Launcher("-n -p --name --prefix --cwd")

LAUNCHERS = {
    # The system's
    "sudo": Launcher("-u -g -h -p -C -D -R -T -U --user --group --chdir"),
    "doas": Launcher("-u"),
    "env": Launcher("-u -C --unset --chdir"),
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "caffeinate", "unbuffer", "busybox"), _PLAIN),
    **dict.fromkeys(("noglob", "nocorrect", "winpty"), _PLAIN),
    "arch": Launcher("-arch -e -d"),
    "xcrun": Launcher("--sdk --toolchain"),
    "exec": Launcher("-a"),
    "time": Launcher("-f -o"),
    "nice": Launcher("-n"),
    "ionice": Launcher("-c -n"),
    "stdbuf": Launcher("-i -o -e"),
    **dict.fromkeys(("timeout", "gtimeout"), Launcher("-k -s --signal --kill-after", 1)),
    "flock": Launcher("-w -E --timeout", 1),
    "taskset": Launcher(operands=1),
    "watch": Launcher("-n --interval"),
    "xargs": Launcher("-I -n -P -L -d -a -E -s"),
    "xvfb-run": Launcher("-s -n --server-args"),
    # Environments and secrets
    "direnv exec": Launcher(operands=1),
    **dict.fromkeys(("dotenv", "dotenv run"), Launcher("-e -f -v -c --file")),
    "env-cmd": Launcher("-f -e --file --environments"),
    "cross-env": _PLAIN,
    **dict.fromkeys(("aws-vault exec", "op run", "doppler run", "infisical run", "chamber exec"), _DASHES),
    **dict.fromkeys(("dotenvx run", "bws run", "teller run", "fnox exec", "saml2aws exec", "lerna exec"), _DASHES),
    **dict.fromkeys(("nix develop", "nix shell"), Launcher(after="-c --command")),
    **dict.fromkeys(("devbox run", "devenv shell", "railway run"), _PLAIN),
    "flox activate": _DASHES,
    # Versions
    **dict.fromkeys(("mise exec", "mise x"), _DASHES),
    **dict.fromkeys(("asdf exec", "pyenv exec", "rbenv exec", "nodenv exec", "goenv exec", "corepack"), _PLAIN),
    **dict.fromkeys(("nvm exec", "rustup run"), Launcher(operands=1)),
    "fnm exec": Launcher("--using"),
    "volta run": Launcher("--node --npm --pnpm --yarn"),
    # Packages and workspaces
    "uv run": Launcher("--with -p --python --group --extra --package --env-file --with-requirements --only-group"),
    **dict.fromkeys(("uvx", "uv tool run"), _UV_TOOL),
    "pipx run": Launcher("--spec"),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "rye run"), _PLAIN),
    "pixi run": Launcher("-e --environment --manifest-path"),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    "coverage run": Launcher("--source --rcfile"),
    **dict.fromkeys(("npx", "pnpx", "bunx", "bun x", "npm exec", "npm x", "pnpm dlx", "yarn dlx"), _NPX),
    **dict.fromkeys(("pnpm exec", "yarn exec", "bundle exec", "composer exec", "go tool"), _PLAIN),
    "yarn workspace": Launcher(operands=1, again=True),
    "yarn workspaces foreach": Launcher("--from --include --exclude -j", again=True),
    "nx exec": _DASHES,
    # Output
    **dict.fromkeys(("rtk", "rtk proxy", "rtk err", "rtk summary", "chronic", "palace run"), _PLAIN),
}
_PROGRAMS = frozenset(name.partition(" ")[0] for name in LAUNCHERS)
_IN_DOCKER = "-e --env --env-file -w --workdir -u --user -v --volume -p --publish --name --network --entrypoint"
_SERVICE = Launcher(_IN_DOCKER, operands=1)
# What runs in one of these is beyond the reach of a ban, but meets a gate.
_CONTAINERS = {
    **{f"{engine} {verb}": _SERVICE for engine in ("docker", "podman") for verb in ("exec", "run")},
    **{f"{engine} compose {verb}": _SERVICE for engine in ("docker", "podman") for verb in ("exec", "run")},
    "devcontainer exec": Launcher("--workspace-folder --config --container-id --remote-env"),
    "ddev exec": Launcher("-s --service -d --dir"),
    **dict.fromkeys(("lando", "sail"), _PLAIN),
}
# pnpm, yarn and bun run these without `exec`.
_NODE_PROGRAMS = frozenset(
    "prisma jest vitest eslint prettier biome tsc tsx playwright cypress next vite drizzle-kit wrangler turbo nx "
    "changeset cdk vercel knex typeorm".split()
)


def _past_options(words: list[str], at: int, valued: list[str]) -> int:
    while at < len(words) and words[at] != "--" and (words[at].startswith("-") or "=" in words[at]):
        at += 2 if words[at] in valued else 1
    return at


def _after_launcher(launcher: Launcher, words: list[str], valued: list[str]) -> list[str]:
    if launcher.after:
        return next((words[at + 1 :] for at, word in enumerate(words) if word in launcher.after.split()), [])
    valued, at = valued + launcher.valued.split(), 0
    for _ in range(launcher.operands):
        at = _past_options(words, at, valued) + 1
    rest = words[_past_options(words, at, valued) :]
    return rest[1:] if rest[:1] == ["--"] else rest


@cache
def _openings() -> frozenset[str]:
    """The first words of each name in the tables."""
    names = (name.split() for name in (*LAUNCHERS, *_CONTAINERS))
    return frozenset(" ".join(words[:length]) for words in names for length in range(1, len(words)))


def _by_table(table: dict[str, Launcher], family: str, words: list[str]) -> list[str]:
    """The longest name in the table counts. The program's own options may stand between its words."""
    name = family
    at = 1
    found: list[str] = []
    while True:
        valued = f"{tools.VALUED.get(family, '')} {tools.VALUED.get(name, '')}".split()
        if launcher := table.get(name):
            rest = _after_launcher(launcher, words[at:], valued)
            found = [words[0], *rest] if launcher.again and rest else rest
        at = _past_options(words, at, valued + (launcher.valued.split() if launcher else []))
        if name not in _openings() or at >= len(words):
            return found
        name = f"{name} {words[at]}"
        at += 1


def in_container(family: str, words: list[str]) -> list[str]:
    """The command that a program runs in a container; empty if it runs none."""
    return _by_table(_CONTAINERS, family, words)


def _python_module(words: list[str]) -> list[str]:
    at = 1
    while at < len(words) and words[at].startswith("-") and words[at] != "-c":
        if words[at].startswith("-m"):
            return list(filter(None, [words[at][2:]])) + words[at + 1 :]
        at += 2 if words[at] in ("-W", "-X") else 1
    return []


def _run_by_find(words: list[str]) -> list[list[str]]:
    starts = [at + 1 for at, word in enumerate(words) if word in ("-exec", "-execdir", "-ok")][:20]
    ends = [at for at, word in enumerate(words) if word in (";", "+")] + [len(words)]
    return [words[start : min(end for end in ends if end >= start)] for start in starts]


def launched(family: str, words: list[str], operands: list[str]) -> list[list[str]]:
    """The commands that a program runs from its own arguments."""
    if family in ("python", "py"):
        return [_python_module(words)]
    if family == "find":
        return _run_by_find(words)
    if family == "env" and words[1:2] == ["-S"]:
        return [" ".join(words[2:]).split()]
    if family == "command" and words[1:2] in (["-v"], ["-V"], ["-pv"], ["-pV"]):
        return []
    named = next((operand for operand in operands[:2] if operand != "run"), "")
    if family in ("pnpm", "yarn", "bun") and named in _NODE_PROGRAMS:
        return [words[words.index(named) :]]
    return [_by_table(LAUNCHERS, family, words)] if family in _PROGRAMS else []
