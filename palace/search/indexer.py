"""Keep the rulebook and the index current in the background of a server."""

import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from palace.errors import PalaceError, Problem
from palace.standards.library import Library
from palace.vault.watch import Watcher

if TYPE_CHECKING:
    from palace.search.finder import Finder
    from palace.search.index import Index
    from palace.search.meaning import Meaning
    from palace.standards.rulebook import Scope

log = logging.getLogger(__name__)

# More notes than this go to another process, which neither holds the server's GIL nor swells its memory.
_INDEXED_IN_PROCESS = 120
_RESCAN_SECONDS = 30
_UNWATCHED_SECONDS = 5


class Indexer:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.stopping = threading.Event()
        self.problem = ""
        self._hint = threading.Event()
        self._opened: tuple[Index, Meaning | None] | None = None
        self._opening = threading.Lock()
        self._builder: subprocess.Popen[bytes] | None = None
        self._threads: list[threading.Thread] = []
        self.watcher = Watcher(lambda: [vault.root for vault in library.vaults.values()], self.hint)

    def _open(self) -> tuple["Index", "Meaning | None"]:
        # Whoosh is imported late, so that the first standards need not wait for it.
        from palace.search.index import Index
        from palace.search.meaning import Meaning

        with self._opening:
            self._opened = self._opened or (Index(), Meaning.if_ready(self.library.config))
            return self._opened

    @property
    def meaning(self) -> "Meaning | None":
        return self._open()[1]

    def finder(self, scope: "Scope | None") -> "Finder":
        from palace.search.finder import Finder

        self.catch_up(wait=0.5)
        return Finder(*self._open(), self.library.access(), scope)

    def pending(self) -> list[str]:
        from palace.search.index import Damaged

        index, access = self._open()[0], self.library.access()
        try:
            return index.pending(access)
        except Damaged as error:
            log.warning("%s", error)
            self._hint.set()
            return list(access.signatures)

    def problems(self) -> list[Problem]:
        return [Problem("", "", None, self.problem)] if self.problem else []

    def catch_up(self, wait: float) -> None:
        """Index a few changes here and now; leave many to the background."""
        if len(pending := self.pending()) > _INDEXED_IN_PROCESS:
            self._hint.set()
        elif pending:
            try:
                self._open()[0].update(self.library.access(), wait)
                self.problem = ""
            except PalaceError as error:
                self.problem = str(error)

    def hint(self) -> None:
        self.library.hinted = True
        self._hint.set()

    def start(self) -> None:
        self._threads = [threading.Thread(target=self._keep, daemon=True)]
        self._threads[0].start()

    def stop(self) -> None:
        self.stopping.set()
        self._hint.set()
        if self._builder:
            self._builder.kill()
        if self._opened and self._opened[1]:
            self._opened[1].close()
        for thread in self._threads:
            thread.join(2)

    def _keep(self) -> None:
        watching = self.library.config.settings["watch_enabled"]
        if watching:
            self._threads.append(threading.Thread(target=self.watcher.run, args=(self.stopping,), daemon=True))
            self._threads[-1].start()
        while not self.stopping.is_set():
            self._hint.clear()
            behind = True
            try:
                behind = self._round()
            except Exception:
                log.exception("Indexing failed; it will be tried again.")
            rest = _RESCAN_SECONDS if watching and not self.problem else _UNWATCHED_SECONDS
            self._hint.wait(1 if behind and not self.problem else rest)

    def _round(self) -> bool:
        """One pass. Returns whether the index is still behind, as when another process holds its lock."""
        self.library.refresh()
        if len(self.pending()) <= _INDEXED_IN_PROCESS:
            self.catch_up(wait=2)
        elif not self._open()[0].is_locked():
            command = [sys.executable, "-P", "-m", __name__]
            self._builder = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            )
            with self._builder as builder:
                said = builder.stderr.read().decode(errors="replace").strip() if builder.stderr else ""
            self.problem = said.rpartition("\n")[2] if builder.returncode else ""
        if self.meaning:
            self.meaning.update(self.library.access(), interrupted=self._hint.is_set)
        return bool(self.pending())


def _exit_with_the_server() -> None:
    os.read(0, 1)
    os._exit(0)


def _build() -> None:
    from palace.search.index import Index

    threading.Thread(target=_exit_with_the_server, daemon=True).start()
    with suppress(AttributeError, OSError):
        os.nice(10)
    try:
        Index().update(Library().access())
    except PalaceError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _build()
