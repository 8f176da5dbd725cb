"""The vaults and their rulebook, kept current."""

import math
import threading
import time
from contextlib import nullcontext

from palace import cache, files, folders
from palace.config import Config
from palace.config_file import load_config, single_vault
from palace.errors import PalaceError, Problem
from palace.journal.database import Journal
from palace.standards.access import Access
from palace.standards.assembling import assemble
from palace.standards.catalog import Catalog
from palace.standards.emptied import notice_if_emptied
from palace.standards.loading import turn_to_compile
from palace.standards.rulebook import Rulebook, cache_path
from palace.vault.folder import Vault

# Below this many notes a full stat pass takes about a millisecond.
_ALWAYS_SCANNED = 200
# A long reading shares what it has this often, so that a hook in another process has the required standards in time.
_SECONDS_BETWEEN_SHARES = 2
# With no deadline of its own, a process waits this long for another that compiles, and then does so itself.
_PATIENCE_SECONDS = 20


class Library:
    def __init__(
        self,
        journal: Journal | None = None,
        only_vault: str | None = None,
        seconds: float = math.inf,
        *,
        infers: bool = True,
        at_once: bool = True,
        last_good: Config | None = None,
        instead: Config | None = None,
    ) -> None:
        """With `only_vault`, that folder is read alone: no config, no journal and no cache.

        Notes that are not read within `seconds` wait for the next refresh, in this process or another.
        One that does not infer may lack the checks that prose implies: it can only serve text, and saves no cache.
        Unless it reads `at_once`, it is empty until the first `refresh`.
        With `last_good`, that configuration holds for as long as the file cannot be read.
        With `instead`, that one holds in the file's place, and no cache is saved.
        """
        self.journal = journal or Journal(in_memory=bool(only_vault))
        self._infers = infers
        self._reads_cache = not only_vault
        self._writes_cache = infers and not (only_vault or instead)
        self._config_stamp = None if last_good else files.stamp(folders.config_file())
        self.config = instead or last_good or (single_vault(only_vault) if only_vault else load_config())
        self._config_problems: list[Problem] = []
        self.vaults: dict[str, Vault] = {}
        self.catalogs: dict[str, Catalog] = {}
        self._catalogs_stamp: files.Stamp = None  # Of the cache file, as this library last read or wrote it.
        self._access: Access | None = None
        self.hinted = False  # A watcher saw something that no scan has covered yet.
        self._lock = threading.RLock()
        self.rulebook = Rulebook(self.config, [], [], {}, {}, [])
        if at_once:
            self.refresh(seconds)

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

    def current(self, seconds: float = math.inf) -> Rulebook:
        """The rulebook, after a look at the known standards and at every folder. It scans only if one has changed.

        Raises `TimeoutError` if another thread reads notes for longer than `seconds`.
        """
        deadline = time.monotonic() + seconds
        # A scan that is under way has already taken the hint, so it must be waited for.
        if not self._lock.acquire(timeout=min(seconds, threading.TIMEOUT_MAX)):
            raise TimeoutError
        try:
            return self.refresh(deadline - time.monotonic()) if self._may_have_changed() else self.rulebook
        finally:
            self._lock.release()

    def _may_have_changed(self) -> bool:
        vaults = self.vaults.values()
        if self.hinted or sum(len(vault.notes) for vault in vaults) < _ALWAYS_SCANNED:
            return True
        if not self.rulebook.is_current():
            return True
        return any(files.stamp(folder) != stamp for vault in vaults for folder, stamp in vault.folders.items())

    def refresh(self, seconds: float = math.inf) -> Rulebook:
        """The rulebook, after a look at every note."""
        deadline = time.monotonic() + seconds
        with self._lock:
            self.journal.recover()
            self._catch_up(deadline)
            while any(catalog.unread for catalog in self.catalogs.values()) and time.monotonic() < deadline:
                self._catch_up(deadline)
            return self.rulebook

    def _catch_up(self, deadline: float) -> None:
        """Scan, and read the notes that neither this process nor another has read yet, for a limited time."""
        self.hinted = False
        has_news = self._reload_config() | self._take_cached_catalogs()
        vaults = self._scan()
        if not any(self.catalogs[alias].is_behind(vault) for alias, vault in vaults.items()):
            self._take_scan(vaults, has_news)
            return
        patience = min(deadline - time.monotonic(), _PATIENCE_SECONDS)
        with turn_to_compile(patience) if self._writes_cache else nullcontext():
            if self._take_cached_catalogs():
                vaults = self._scan()  # The other process may have read a later version than the first scan saw.
            self._read_notes(vaults, min(deadline, time.monotonic() + _SECONDS_BETWEEN_SHARES))
            self._take_scan(vaults, has_news=True)

    def _reload_config(self) -> bool:
        """Returns whether its file has changed."""
        stamp = files.stamp(folders.config_file())
        if stamp == self._config_stamp:
            return False
        self._config_stamp = stamp
        self._config_problems = []
        try:
            self.config = load_config()
        except PalaceError as error:
            self._config_problems = [Problem.general(f"{error} The last good configuration still holds.")]
        return True

    def _take_cached_catalogs(self) -> bool:
        """Take over what another process has compiled. Returns whether there was anything."""
        stamp = files.stamp(cache_path("catalogs")) if self._reads_cache else None
        if stamp == self._catalogs_stamp:
            return False
        self._catalogs_stamp = stamp
        cached = cache.load(cache_path("catalogs")) or {}
        self.catalogs = self.catalogs | {
            alias: Catalog(self.journal, self._infers, plain) for alias, plain in cached.items()
        }
        return bool(cached)

    def _scan(self) -> dict[str, Vault]:
        vaults = {alias: Vault(entry).scan(self.vaults.get(alias)) for alias, entry in self.config.vaults.items()}
        self.catalogs = {alias: self.catalogs.get(alias) or Catalog(self.journal, self._infers) for alias in vaults}
        for vault in vaults.values():
            notice_if_emptied(self.journal, vault)
        return vaults

    def _read_notes(self, vaults: dict[str, Vault], deadline: float) -> None:
        behind = {alias: vault for alias, vault in vaults.items() if self.catalogs[alias].is_behind(vault)}
        for alias, vault in behind.items():
            self.catalogs[alias].update(vault, deadline)
        if behind and self._writes_cache:
            cache.save(cache_path("catalogs"), {alias: catalog.plain() for alias, catalog in self.catalogs.items()})
            self._catalogs_stamp = files.stamp(cache_path("catalogs"))

    def _take_scan(self, vaults: dict[str, Vault], has_news: bool) -> None:
        """Make the scan the library's own, with a new rulebook if anything differs."""
        is_the_first = not self.vaults
        if not (has_news or is_the_first or _problems_of(vaults) != _problems_of(self.vaults)):
            for alias, vault in vaults.items():
                self.vaults[alias].folders = vault.folders
            return
        self.vaults = vaults
        self._access = None
        rulebook = assemble(self.config, self._config_stamp, self._config_problems, vaults, self.catalogs)
        plain = rulebook.plain()
        if plain != self.rulebook.plain():
            self.rulebook = rulebook
        if self._writes_cache and plain != cache.load(cache_path("rulebook")):
            cache.save(cache_path("rulebook"), plain)


def _problems_of(vaults: dict[str, Vault]) -> list[Problem]:
    return [problem for vault in vaults.values() for problem in vault.problems]
