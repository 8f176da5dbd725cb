"""Where Palace keeps things. Paths are plain strings: pathlib costs the hook too much to import."""

import os


def _base(variable: str, fallback: str) -> str:
    base = os.environ.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser(f"~/{fallback}"), "palace")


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
