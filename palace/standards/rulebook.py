"""Which standards apply where, and in what order. The hook loads this from the cache."""

import os
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import palace
from palace import cache, files, folders, globs
from palace.checks.subjects import Subject
from palace.config import Config
from palace.errors import Problem
from palace.files import Stamp
from palace.languages import language_of
from palace.project import Project, languages_in
from palace.standards.model import BROKEN_BLOCK, LEVELS, Standard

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
    import shutil

    with suppress(OSError):
        for entry in os.scandir(folders.cache()):
            if entry.stat().st_mtime < time.time() - 30 * 86400 and not cache_path("").startswith(entry.path):
                shutil.rmtree(entry.path)


class Rulebook:
    def __init__(
        self,
        config: Config,
        standards: list[Standard],
        problems: list[Problem],
        sources: dict[str, Stamp],
        embedded: dict[str, list[str]],
    ) -> None:
        self.config = config
        self.standards = standards
        self.problems = problems
        self.sources = sources  # The files that it was made from.
        self.embedded = embedded  # A note's key: the keys of the standards that embed it.

    def plain(self) -> tuple[Any, ...]:
        return (
            self.config.plain(),
            list(map(tuple, self.standards)),
            list(map(tuple, self.problems)),
            self.sources,
            self.embedded,
        )

    @classmethod
    def cached(cls) -> "Rulebook | None":
        if not (plain := cache.load(cache_path("rulebook"))):
            return None
        standards = [tuple.__new__(Standard, row) for row in plain[1]]
        return cls(Config.from_plain(plain[0]), standards, [Problem(*row) for row in plain[2]], *plain[3:])

    def is_current(self) -> bool:
        return all(files.stamp(path) == stamp for path, stamp in self.sources.items())

    def find(self, key: str) -> Standard | None:
        return next((standard for standard in self.standards if standard.key == key), None)

    def required_keys(self) -> set[str]:
        """The required standards that are active, in any project."""
        return {standard.key for standard in self.standards if standard.required and standard.active}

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


class Scope:
    """The rulebook as one project sees it."""

    def __init__(self, rulebook: Rulebook, project: Project | None, languages: Iterable[str | None] = ()) -> None:
        self.rulebook, self.project = rulebook, project
        config = rulebook.config
        entries = [entry for entry in config.projects if project and project.is_named(entry["match"])]
        project_vault = next((entry["vault"] for entry in entries if entry.get("vault")), None)
        self.vaults = config.binding_vaults(project_vault, project)
        entries = [entry for entry in entries if "given_by" not in entry or entry["given_by"] in self.vaults]
        self.lessons_vault: str = project_vault or config.default
        self.enabled = all(entry.get("enabled", True) for entry in entries)
        self.contexts = {value.lower().replace(" ", "") for entry in entries for value in entry["contexts"]}
        self._coming = set(filter(None, languages))
        self._admitted: dict[str, bool] = {}
        self._present: frozenset[str] | None = None
        self._standards: list[Standard] | None = None
        self._overriders: dict[str, list[Standard]] = {}

    @property
    def name(self) -> str:
        return self.project.name if self.project else ""

    def about(self, paths: Iterable[str], language: str | None = None) -> "Scope":
        """The scope once these files are written: their languages then count as the project's."""
        coming = set(filter(None, [language, *map(language_of, paths)]))
        return self if coming <= self._coming else Scope(self.rulebook, self.project, coming | self._coming)

    def is_foreign(self, standard: Standard) -> bool:
        """Whether it belongs to another project or client."""
        if standard.vault not in self.vaults and self.rulebook.config.vaults[standard.vault].only_joined:
            return True
        return bool(standard.contexts) and not self.admits(standard.contexts)

    @property
    def visible(self) -> list[Standard]:
        """Every standard but those of other projects and clients, whether it applies or not."""
        return [standard for standard in self.rulebook.standards if not self.is_foreign(standard)]

    def admits(self, contexts: Sequence[str]) -> bool:
        return not contexts or any(map(self._is_here, contexts))

    def _is_here(self, context: str) -> bool:
        if context not in self._admitted:
            names_it = self.project and context.startswith("project:") and self.project.is_named(context[8:])
            self._admitted[context] = bool(names_it) or context.replace(" ", "") in self.contexts
        return self._admitted[context]

    def languages(self) -> frozenset[str]:
        if self._present is None:
            self._present = (languages_in(self.project) if self.project else frozenset()) | self._coming
        return self._present

    def _excluded(self, standard: Standard) -> str | None:
        if not self.enabled:
            return "Palace is turned off for this project"
        if not standard.active:
            return f"its status is {standard.status}"
        if standard.vault not in self.vaults:
            return f"vault {standard.vault} does not bind here (see standards_source, and `palace join`)"
        if self.is_foreign(standard):
            return f"it is for {' or '.join(standard.contexts)}, and this is {self.name or 'no project'}"
        if standard.languages and self.languages().isdisjoint(standard.languages):
            return f"the project has no {' or '.join(standard.languages)}"
        return None

    @property
    def standards(self) -> list[Standard]:
        """What applies, by level, priority, the vault's strength, the narrower scope, and path."""
        if self._standards is None:
            fitting = [standard for standard in self.rulebook.standards if not self._excluded(standard)]
            for overrider in fitting:
                for key in overrider.overrides:
                    self._overriders.setdefault(key, []).append(overrider)
            if self._overriders:
                fitting = [standard for standard in fitting if not self._replaced_by(standard)]
            strength = {alias: rank for rank, alias in enumerate(self.vaults)}

            def rank(standard: Standard) -> tuple[int, float, int]:
                return LEVELS.index(standard.binding), -standard.priority, strength[standard.vault]

            # The rulebook is already in order of narrowness and path, and sorting is stable.
            self._standards = sorted(fitting, key=rank)
        return self._standards

    def wants(self, trigger: str) -> bool:
        """Whether a check here looks at such subjects."""
        return any(trigger in standard.triggers for standard in self.standards)

    def may_object_to(self, subjects: list[Subject]) -> bool:
        names = {BROKEN_BLOCK}.union(*(subject.triggers() for subject in subjects))
        return any(not standard.triggers.isdisjoint(names) for standard in self.standards)

    def _replaced_by(self, standard: Standard) -> Standard | None:
        """An overrider that is limited to some files replaces the standard only in those."""
        for overrider in self._overriders.get(standard.key, ()):
            same_files = not overrider.paths or overrider.paths == standard.paths
            other_languages = overrider.languages and {*(standard.languages or ["any"])} - {*overrider.languages}
            if same_files and not (other_languages and _has_file_checks(standard)):
                return overrider
        return None

    def why_not(self, standard: Standard) -> str | None:
        if standard in self.standards:
            return None
        overrider = self._replaced_by(standard)
        return self._excluded(standard) or f"{overrider.key if overrider else 'another standard'} overrides it"

    def covers(self, standard: Standard, path: str) -> bool:
        """Whether the standard is about this file of the project."""
        overriders = self._overriders.get(standard.key, ()) if self._overriders else ()
        return _reaches(standard, path) and not any(_reaches(overrider, path) for overrider in overriders)

    def problems(self) -> list[Problem]:
        """Faults of vaults, and of standards that are or might be in force here."""
        if not self.rulebook.problems:
            return []
        hidden = {
            standard.key for standard in self.rulebook.standards if self.is_foreign(standard) or not standard.active
        }
        return [
            problem
            for problem in self.rulebook.problems
            if f"{problem.vault}:{problem.path}" not in hidden
            and (problem.vault in self.vaults or not problem.path.lower().endswith(".md"))
        ]


def _has_file_checks(standard: Standard) -> bool:
    return any(name.startswith(("file", "content", "read")) for name in standard.triggers)


def _reaches(standard: Standard, path: str) -> bool:
    in_language = not standard.languages or language_of(path) in standard.languages
    return in_language and (not standard.paths or globs.matches(path, standard.paths))
