"""Keep a server's search index current."""

import logging
import threading
from typing import TYPE_CHECKING

from palace.child_process import ChildProcess
from palace.errors import PalaceError, Problem
from palace.standards.library import Library
from palace.standards.scope import Scope

if TYPE_CHECKING:
    from palace.search.finder import Finder
    from palace.search.index import Index
    from palace.search.meaning import Meaning

log = logging.getLogger(__name__)

# Up to this many changed notes wait for the next search. More go to another process, so that no hook waits for them.
_INDEXED_BY_A_SEARCH = 40
_LOCK_WAIT = 0.5
_RETRY_SECONDS = 1
_RETRY_SECONDS_AFTER_A_FAULT = 5


class Indexer:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.problem = ""
        self._hint = threading.Event()
        self._opened: tuple[Index, Meaning | None] | None = None
        self._opening = threading.Lock()
        self._builder: ChildProcess[None] | None = None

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

    def finder(self, scope: Scope | None) -> "Finder":
        from palace.search.finder import Finder

        self.catch_up()
        return Finder(*self._open(), self.library.access(), scope)

    def pending(self) -> list[str]:
        from palace.search.index import Damaged

        index = self._index
        access = self.library.access()
        try:
            return index.pending(access)
        except Damaged as error:
            log.warning("%s", error)
            self._hint.set()
            return list(access.signatures)

    def problems(self) -> list[Problem]:
        return [Problem.general(self.problem)] if self.problem else []

    @property
    def _index(self) -> "Index":
        return self._open()[0]

    def catch_up(self) -> None:
        """Index a few changes here and now; leave many to the background."""
        pending = self.pending()
        if len(pending) > _INDEXED_BY_A_SEARCH:
            self.hint()
        elif pending:
            try:
                self._index.update(self.library.access(), _LOCK_WAIT)
                self.problem = ""
            except PalaceError as error:
                self.problem = str(error)

    def hint(self) -> None:
        """Say that the library has looked at the notes again."""
        self._hint.set()

    def keep(self, stopping: threading.Event) -> None:
        """Do the large work after each hint, until `stopping` is set and `stop` is called."""
        pause = None
        while True:
            self._hint.wait(pause)
            self._hint.clear()
            if stopping.is_set():
                return
            try:
                is_behind = self._build()
            except Exception:
                log.exception("Indexing failed; it will be tried again.")
                is_behind = True
            retry = _RETRY_SECONDS_AFTER_A_FAULT if self.problem else _RETRY_SECONDS
            pause = retry if is_behind else None

    def stop(self) -> None:
        self._hint.set()
        if self._builder:
            self._builder.kill()
        if self._opened and self._opened[1]:
            self._opened[1].close()

    def _build(self) -> bool:
        """Returns whether the index is still far behind, as when another process holds its lock."""
        if len(self.pending()) > _INDEXED_BY_A_SEARCH and not self._index.is_locked():
            self._builder = ChildProcess(_build_index)
            try:
                self._builder.result()
                self.problem = ""
            except PalaceError as error:
                self.problem = str(error)
        if self.meaning:
            self.meaning.update(self.library.access(), interrupted=self._hint.is_set)
        return len(self.pending()) > _INDEXED_BY_A_SEARCH


def _build_index() -> None:
    from palace.search.index import Index

    Index().update(Library().access())
