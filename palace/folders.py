"""Where Palace keeps things. Paths are plain strings: pathlib costs the hook too much to import."""

import os

# Each variable, and the name of the client's folder below the one that the variable names.
_MOVED_BY = {
    ".claude": ("CLAUDE_CONFIG_DIR", ""),
    ".codex": ("CODEX_HOME", ""),
    ".copilot": ("COPILOT_HOME", ""),
    ".gemini": ("GEMINI_CLI_HOME", ".gemini"),
}


def _base(variable: str, fallback: str) -> str:
    base = os.environ.get(variable, "")
    return os.path.join(
        base if os.path.isabs(base) else os.path.expanduser(os.path.normpath(f"~/{fallback}")), "palace"
    )


def config_file() -> str:
    if named := os.environ.get("PALACE_CONFIG_PATH"):
        return os.path.abspath(os.path.expanduser(named))
    return os.path.join(_base("XDG_CONFIG_HOME", ".config"), "config.yaml")


def state(*parts: str) -> str:
    return os.path.join(_base("XDG_STATE_HOME", ".local/state"), *parts)


def cache(*parts: str) -> str:
    return os.path.join(_base("XDG_CACHE_HOME", ".cache"), *parts)


def data(*parts: str) -> str:
    return os.path.join(_base("XDG_DATA_HOME", ".local/share"), *parts)


def shipped(name: str) -> str:
    """A folder that lies inside the package in a wheel, and beside it in a checkout."""
    package = os.path.dirname(__file__)
    inside = os.path.join(package, name)
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(package), name)


def client_home(name: str) -> str:
    """A client's own folder, such as `.claude`, where its variable may have moved it."""
    variable, below = _MOVED_BY.get(name, ("", ""))
    moved = os.environ.get(variable)
    return os.path.abspath(os.path.join(moved, below)) if moved else os.path.join(os.path.expanduser("~"), name)


def in_home(path: str) -> str:
    """A path from the home folder, such as `.claude/CLAUDE.md`."""
    first, *rest = path.split("/")
    return os.path.join(client_home(first), *rest)
