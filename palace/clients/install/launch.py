"""The commands that a client is to run."""

import os
import shlex
import sys
import sysconfig

from palace import folders

PINNED = ("PALACE_DEFAULT_VAULT", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")


def shell_line(words: list[str]) -> str:
    """For sh, cmd and PowerShell alike.

    PowerShell takes a line that starts with a quote for a string, so the program's quote opens after its first slash.
    """
    if os.name == "nt":
        words = [word.replace("\\", "/") for word in words]
    root, slash, rest = words[0].partition("/")
    bare, first = (root + slash, rest) if slash else ("", root)
    return bare + " ".join(map(_quoted, [first, *words[1:]]))


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    return word if shlex.quote(word) == word else f'"{word}"'


class Launch:
    """For the user, absolute and pinned to one configuration. For a project, nothing that holds on one machine only."""

    def __init__(self, portable: bool) -> None:
        self.portable = portable
        self.variables: dict[str, str] = {}
        if not portable:
            self.variables = {
                "PALACE_CONFIG_PATH": folders.config_file(),
                "PALACE_VAULTS": os.environ.get("PALACE_VAULTS", ""),
            }
            self.variables |= {name: os.environ[name] for name in PINNED if os.environ.get(name)}

    def program(self, name: str) -> str:
        if self.portable:
            return name
        if os.name == "nt":
            name += ".exe"
        places = (
            os.path.dirname(os.path.abspath(sys.argv[0])),
            sysconfig.get_path("scripts"),
            os.path.dirname(sys.executable),
        )
        return next((path for place in places if os.path.isfile(path := os.path.join(place, name))), name)

    def server(self) -> dict[str, object]:
        entry: dict[str, object] = {"command": self.program("palace"), "args": ["serve"]}
        return entry | {"env": self.variables} if self.variables else entry

    def hook_words(self, client: str, *options: str) -> list[str]:
        pins = [word for name, value in self.variables.items() for word in ("--env", f"{name}={value}")]
        return [self.program("palace-hook"), client, *options, *pins]

    def hook(self, client: str, *options: str) -> str:
        return shell_line(self.hook_words(client, *options))
