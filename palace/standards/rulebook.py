"""Every standard of every vault, compiled. The hook loads this from the cache."""

import os
import sys
from typing import Any

import palace
from palace import cache, files, folders
from palace.config import Config
from palace.errors import Problem
from palace.files import Stamp
from palace.standards.model import ASLEEP, Standard

_CACHE_DAYS = 30
_CONFIG_VARIABLES = ("PALACE_VAULTS", "PALACE_DEFAULT_VAULT")


def cache_path(name: str) -> str:
    variables = [os.environ.get(name, "") for name in _CONFIG_VARIABLES]
    relative = variables[0] and not all(item.strip().startswith(("/", "~")) for item in variables[0].split(","))
    # An install from git can change the code and keep the version, so the install's own stamp counts too.
    install = files.stamp(palace.__file__)
    key = (folders.config_file(), *variables, relative and os.getcwd(), sys.version_info[:2], install and install[0])
    return folders.cache(f"{palace.__version__}-{files.fingerprint(*key)}", name)


def sweep_caches() -> None:
    """Remove the caches of other installs and configurations that nothing has written to for a month."""
    cache.sweep(folders.cache(), _CACHE_DAYS, keeping=cache_path(""))


class Rulebook:
    def __init__(
        self,
        config: Config,
        standards: list[Standard],
        problems: list[Problem],
        sources: dict[str, Stamp],
        embedded: dict[str, list[str]],
        unreadable: list[str],
    ) -> None:
        self.config = config
        self.standards = standards
        self.problems = problems
        self.sources = sources  # The files that it was made from.
        self.embedded = embedded  # A note's key: the keys of the standards that embed it.
        self.unreadable = unreadable  # The keys of the required notes that cannot be read whole.

    def plain(self) -> tuple[Any, ...]:
        return (
            self.config.plain(),
            list(map(tuple, self.standards)),
            list(map(tuple, self.problems)),
            self.sources,
            self.embedded,
            self.unreadable,
        )

    @classmethod
    def cached(cls) -> "Rulebook | None":
        plain = cache.load(cache_path("rulebook"))
        return cls.from_plain(plain) if plain else None

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> "Rulebook":
        standards = [tuple.__new__(Standard, row) for row in plain[1]]
        return cls(Config.from_plain(plain[0]), standards, [Problem(*row) for row in plain[2]], *plain[3:])

    def is_current(self) -> bool:
        return all(files.stamp(path) == stamp for path, stamp in self.sources.items())

    def find(self, key: str) -> Standard | None:
        return next((standard for standard in self.standards if standard.key == key), None)

    def required_keys(self) -> set[str]:
        """The required standards that are active, in any project."""
        in_force = (standard for standard in self.standards if standard.active or standard.status == ASLEEP)
        return {standard.key for standard in in_force if standard.required}

    def scope_rests_on_checks(self) -> bool:
        """An overrider for some languages replaces only a standard that checks no files."""
        return any(standard.overrides and standard.languages for standard in self.standards)

    def file_of(self, standard: Standard) -> str:
        return os.path.join(self.config.vaults[standard.vault].path, standard.path)

    def link_to(self, vault: str, path: str) -> str:
        name = os.path.basename(self.config.vaults[vault].path)
        return f"obsidian://open?vault={_quote(name)}&file={_quote(path.removesuffix('.md'))}"


def _quote(text: str) -> str:
    # urllib costs the hook too much to import.
    kept = b"-._~0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return "".join(chr(byte) if byte in kept else f"%{byte:02X}" for byte in text.encode("utf-8", "replace"))
