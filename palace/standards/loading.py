"""Get the rulebook from the cache, and let only one process compile when that is out of date."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from palace.errors import PalaceError
from palace.journal.database import Journal
from palace.standards.rulebook import Rulebook, cache_path

if TYPE_CHECKING:
    from palace.standards.library import Library

STILL_READING = "Palace is still reading the notes, so the rules that have just changed may not be checked yet."
_POLL_SECONDS = 0.02


class Loaded:
    def __init__(self, rulebook: Rulebook | None, library: "Library | None" = None, fault: str = "") -> None:
        self.rulebook = rulebook
        self.library = library  # Only if the vaults were read for this.
        self.fault = fault


@contextmanager
def turn_to_compile(seconds: float, what: str = "notes") -> Iterator[bool]:
    """Wait for the lock that compiling takes. Yields False if another process has held it all that time."""
    from filelock import FileLock, Timeout  # Slow to import, and only needed after an edit.

    lock = FileLock(cache_path(f"{what}.lock"), is_singleton=True)
    try:
        os.makedirs(cache_path(""), exist_ok=True)
        lock.acquire(timeout=max(seconds, 0), poll_interval=_POLL_SECONDS)
    except OSError as error:
        yield not isinstance(error, Timeout)  # Where the cache cannot be written, each process compiles for itself.
        return
    try:
        yield True
    finally:
        lock.release()


def load_rulebook(journal: Journal, seconds: float, looks_at_every_note: bool = False) -> Loaded:
    """The rulebook for a process that lives for one event. Unless it `looks_at_every_note`, it sees no new standard."""
    deadline = time.monotonic() + seconds
    if looks_at_every_note:
        return _compiled(journal, seconds)
    if (cached := Rulebook.cached()) and cached.is_current():
        return Loaded(cached)
    with turn_to_compile(seconds) as has_the_turn:
        if (cached := Rulebook.cached()) and cached.is_current():
            return Loaded(cached)
        if has_the_turn:
            return _compiled(journal, deadline - time.monotonic())
    return Loaded(cached, fault=STILL_READING)


def _compiled(journal: Journal, seconds: float) -> Loaded:
    deadline = time.monotonic() + seconds
    from palace.standards.library import Library  # Importing it takes longer than a whole call that passes.

    try:
        library = Library(journal, seconds=deadline - time.monotonic())
    except PalaceError as error:
        cached = Rulebook.cached()
        consequence = "The last good rules still apply." if cached else "Nothing is checked."
        return Loaded(cached, fault=f"{error} {consequence}")
    return Loaded(library.rulebook, library)
