"""Keep a server's rulebook current."""

import logging
import threading
from collections.abc import Callable

from palace.config import Config
from palace.config_file import load_config
from palace.errors import PalaceError
from palace.journal.database import Journal
from palace.standards.library import Library
from palace.standards.loading import STILL_READING, Loaded
from palace.standards.rulebook import Rulebook
from palace.vault.watch import Watcher

log = logging.getLogger(__name__)

_RESCAN_SECONDS = 30
_UNWATCHED_SECONDS = 5


def _config_in_place_of_a_broken_one() -> Config | None:
    """The server answers hooks, so a slip in the config must not keep it from starting."""
    try:
        load_config()
    except PalaceError:
        if cached := Rulebook.cached():
            return cached.config
        raise
    return None


class Keeper:
    """Inferring checks takes seconds when the cache is cold, so until that is done, text is served from a sketch."""

    def __init__(self, journal: Journal) -> None:
        last_good = _config_in_place_of_a_broken_one()
        self.sketch: Library | None = Library(journal, infers=False, last_good=last_good)
        self.library = Library(journal, at_once=False, last_good=last_good)  # It is empty while there is a sketch.
        self._hinted = threading.Event()
        self._watcher = Watcher(lambda: [vault.path for vault in self.library.config.vaults.values()], self.hint)

    def ready_library(self) -> Library:
        """The library, once it has read every note."""
        if self.sketch:
            self.library.refresh()
            self.sketch = None
        return self.library

    def thorough(self) -> Rulebook:
        """The rulebook with every edit so far. `Library.current` may be late for a note that became a standard."""
        library = self.ready_library()
        return library.current() if self._watcher.is_caught_up() else library.refresh()

    def texts(self) -> Rulebook:
        """As thorough, for a call that runs no check."""
        sketch = self.sketch
        rulebook = sketch.refresh() if sketch else None
        return rulebook if rulebook and not rulebook.scope_rests_on_checks() else self.thorough()

    def for_a_hook(self, journal: Journal, seconds: float, is_thorough: bool) -> Loaded:
        """The rulebook, or else as much of it as has been read in that time."""
        if is_thorough and not self._watcher.is_caught_up():
            self.library.hinted = True
        try:
            return Loaded(self.library.current(seconds))
        except TimeoutError:
            so_far = self.library.rulebook if self.library.vaults else Rulebook.cached()
            return Loaded(so_far, fault=STILL_READING)

    def hint(self) -> None:
        """Say that a vault may have changed."""
        self.library.hinted = True
        self._hinted.set()

    def watch(self, stopping: threading.Event) -> None:
        if self.library.config.settings["watch_enabled"]:
            self._watcher.run(stopping)

    def keep(self, stopping: threading.Event, on_scan: Callable[[], None]) -> None:
        """Scan after each hint, and now and then without one, until `stopping` is set and a hint is given."""
        while not stopping.is_set():
            self._hinted.clear()
            try:
                self.library.refresh()
                self.sketch = None
                on_scan()
            except Exception:
                log.exception("Reading the vaults failed; it will be tried again.")
            is_watching = self.library.config.settings["watch_enabled"]
            self._hinted.wait(_RESCAN_SECONDS if is_watching else _UNWATCHED_SECONDS)
