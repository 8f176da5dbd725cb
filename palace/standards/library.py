"""The vaults and their rulebook, kept current."""

import math
import threading
import time
from typing import Any

from palace import cache, files, folders
from palace.config import ProjectConfig
from palace.config_file import load_config, single_vault
from palace.errors import PalaceError, Problem
from palace.journal.database import Journal
from palace.standards.access import Access
from palace.standards.catalog import Catalog
from palace.standards.model import Standard
from palace.standards.overrides import resolve_overrides
from palace.standards.rulebook import Rulebook, cache_path
from palace.vault import icloud
from palace.vault.folder import Vault

# Below this many notes a full stat pass takes about a millisecond.
_ALWAYS_SCANNED = 200


def _narrowness(standard: Standard) -> tuple[int, str]:
    groups = (standard.contexts, standard.paths, standard.languages)
    return -sum(8 + weight for group, weight in zip(groups, (4, 2, 1), strict=True) if group), standard.path


class Library:
    def __init__(
        self,
        journal: Journal | None = None,
        only_vault: str | None = None,
        seconds: float = math.inf,
        *,
        infers: bool = True,
        at_once: bool = True,
        catalogs: dict[str, Any] | None = None,
    ) -> None:
        """With `only_vault`, that folder is read alone: no config, no journal and no cache.

        Notes that are not read within `seconds` wait for the next library, which goes on from there.
        One that does not infer may lack the checks that prose implies: it can only serve text, and saves no cache.
        Unless it reads `at_once`, it is empty until the first `refresh`.
        `catalogs` are what another library has read already, in place of the cache.
        """
        self._deadline = time.monotonic() + seconds
        self._infers = infers
        self.journal = journal or Journal(in_memory=bool(only_vault))
        self._saves = infers and not only_vault
        self._config_stamp = files.stamp(folders.config_file())
        self.config = single_vault(only_vault) if only_vault else load_config()
        self._config_problems: list[Problem] = []
        self.vaults: dict[str, Vault] = {}
        self._access: Access | None = None
        self.hinted = False  # A watcher saw something that no scan has covered yet.
        self._lock = threading.RLock()
        cached = catalogs or (not only_vault and cache.load(cache_path("catalogs"))) or {}
        self.catalogs = {alias: Catalog(self.journal, infers, plain) for alias, plain in cached.items()}
        self.rulebook = Rulebook(self.config, [], [], {}, {})
        if at_once:
            self.refresh()

    def plain_catalogs(self) -> dict[str, Any]:
        return {alias: catalog.plain() for alias, catalog in self.catalogs.items()}

    def vault(self, alias: str) -> Vault:
        return self.vaults[self.config.vault(alias).alias]

    def access(self) -> Access:
        with self._lock:
            self._access = self._access or Access(self.rulebook, self.vaults, self.catalogs)
            return self._access

    def vaults_for(self, name: str) -> tuple[list[Vault], str]:
        """For a note's name, which may begin with `alias:`: where to look, the default vault first, and the rest."""
        alias, colon, rest = name.partition(":")
        if colon and alias in self.vaults:
            return [self.vault(alias)], rest.strip("[] ")
        return sorted(self.vaults.values(), key=lambda vault: vault.alias != self.config.default), name.strip("[] ")

    def current(self) -> Rulebook:
        """Look at the known standards and at every folder, and scan only if one of them changed."""
        with self._lock:  # A scan that is under way has already taken the hint.
            vaults = self.vaults.values()
            if (
                self.hinted
                or sum(len(vault.notes) for vault in vaults) < _ALWAYS_SCANNED
                or not self.rulebook.is_current()
                or any(files.stamp(folder) != stamp for vault in vaults for folder, stamp in vault.folders.items())
            ):
                return self.refresh()
            return self.rulebook

    def refresh(self) -> Rulebook:
        """Look at every note."""
        with self._lock:
            self.hinted = False
            self.journal.recover()
            changed = self._reload_config() or not self.vaults
            vaults = {alias: Vault(entry).scan(self.vaults.get(alias)) for alias, entry in self.config.vaults.items()}
            self.catalogs = {alias: self.catalogs.get(alias) or Catalog(self.journal, self._infers) for alias in vaults}
            read = [alias for alias, vault in vaults.items() if self.catalogs[alias].update(vault, self._deadline)]
            self._deadline = math.inf
            if read and self._saves:
                cache.save(cache_path("catalogs"), self.plain_catalogs())
            changed = changed or any(vault.problems != self.vaults[alias].problems for alias, vault in vaults.items())
            if changed or read:
                self.vaults = vaults
                self._access = None
                self._assemble()
            else:
                for alias, vault in vaults.items():
                    self.vaults[alias].folders = vault.folders
            return self.rulebook

    def _reload_config(self) -> bool:
        stamp = files.stamp(folders.config_file())
        if stamp == self._config_stamp:
            return False
        self._config_stamp, self._config_problems = stamp, []
        try:
            self.config = load_config()
        except PalaceError as error:
            self._config_problems = [Problem("", "", None, f"{error} The last good configuration still holds.")]
        return True

    def _assemble(self) -> None:
        sources = {folders.config_file(): self._config_stamp}
        problems, standards, projects = list(self._config_problems), [], list(self.config.projects)
        if not self.vaults:
            problems.append(Problem("", "", None, "The configuration lists no vault. Run `palace init`."))
        embedded: dict[str, list[str]] = {}
        for alias, vault in self.vaults.items():
            catalog = self.catalogs[alias]
            sources |= vault.watched | ({} if vault.available else {vault.root: None})
            sources |= {vault.file(path): None for path in catalog.vanished}
            placeholders = [icloud.placeholder_for(vault.file(path)) for path in vault.evicted & catalog.entries.keys()]
            sources |= {placeholder: files.stamp(placeholder) for placeholder in placeholders}
            problems += vault.problems
            if catalog.unread:
                sources[vault.root] = (0, 0, -1)  # No folder has this stamp, so the next call reads on.
                message = f"{catalog.unread:,} notes are not read yet, so their rules are not checked. Palace reads on."
                problems.append(Problem(alias, "", None, message))
            projects += [
                ProjectConfig(match=entry.match, contexts=entry.contexts, given_by=alias)
                for entry in vault.settings.projects
            ]
            for path, entry in sorted(catalog.entries.items()):
                problems += entry.problems
                if entry.standard:
                    standards.append(entry.standard)
                for note in (path, *(note for note, _ in entry.embedded)):
                    sources[vault.file(note)] = vault.notes.get(note)
                    if note != path:
                        embedded.setdefault(f"{alias}:{note}", []).append(f"{alias}:{path}")
        standards, faults = resolve_overrides(sorted(standards, key=_narrowness), self.vaults)
        config = self.config._replace(projects=projects)
        rulebook = Rulebook(config, standards, problems + faults, sources, embedded)
        if (plain := rulebook.plain()) != self.rulebook.plain():
            self.rulebook = rulebook
            if self._saves and plain != cache.load(cache_path("rulebook")):
                cache.save(cache_path("rulebook"), plain)
