"""Hints that a vault may have changed. Events get lost, so a stat pass always decides."""

import logging
import os
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any

log = logging.getLogger(__name__)

_LOOK_SECONDS = 0.4
_MARK_SECONDS = 0.1


def _identity(roots: list[str]) -> dict[str, int]:
    """A folder that was deleted and made again has a new inode, and needs a new watch."""
    found = {}
    for root in roots:
        try:
            found[root] = os.stat(root).st_ino
        except OSError:
            continue
    return found


def _matters(path: str, roots: dict[str, int]) -> bool:
    inner = [path[len(root) :].replace("\\", "/") for root in roots if path.startswith(root)]
    return any("/.git/" not in name and "/.obsidian/workspace" not in name for name in inner)


class Watcher:
    def __init__(self, roots: Callable[[], list[str]], hint: Callable[[], None]) -> None:
        self._roots = roots
        self._hint = hint
        self._lock = threading.Lock()
        self._watched: dict[str, int] = {}
        self._batches: Generator[set[tuple[Any, str]], None, None] | None = None
        self._marks = ""  # A folder of its own, watched together with the vaults.

    def run(self, stop: threading.Event) -> None:
        """Call `hint` after changes, until `stop` is set. Starts again whenever the watch dies."""
        with tempfile.TemporaryDirectory(prefix="palace-watch-", ignore_cleanup_errors=True) as marks:
            self._marks = os.path.realpath(marks)
            while not stop.is_set():
                os.makedirs(marks, 0o700, exist_ok=True)  # A cleaner of temporary files may have taken it.
                with self._lock, self._surviving():
                    if not self._is_watching():
                        self._begin()
                    self._changes()
                stop.wait(_LOOK_SECONDS if self._batches else 1)
            with self._lock:
                self._end()

    def is_caught_up(self) -> bool:
        """Whether every change made before this call has been hinted.

        Events come in order, so once a file that is written now has been reported, all earlier changes have.
        """
        with self._lock, self._surviving():
            if not self._is_watching():
                return False
            with tempfile.NamedTemporaryFile(dir=self._marks) as mark:
                deadline = time.monotonic() + _MARK_SECONDS
                while time.monotonic() < deadline:
                    if mark.name in self._changes():
                        return True
        return False

    def _is_watching(self) -> bool:
        return self._batches is not None and _identity(self._roots()) == self._watched

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.warning("The file watcher stopped (%s); starting it again.", error)
            self._end()

    def _begin(self) -> None:
        import watchfiles

        self._end()
        self._watched = _identity(self._roots())
        # It is only ever asked for what has come so far, so it need not wait for more.
        timing: dict[str, Any] = {"step": 0, "debounce": 0, "rust_timeout": 1, "yield_on_timeout": True}
        self._batches = watchfiles.watch(
            self._marks, *self._watched, watch_filter=None, ignore_permission_denied=True, **timing
        )
        self._changes()
        self._hint()  # For what changed before the watch began.

    def _end(self) -> None:
        if self._batches:
            self._batches.close()
        self._batches = None

    def _changes(self) -> list[str]:
        paths = [path for _, path in next(self._batches)] if self._batches else []
        if any(_matters(path, self._watched) for path in paths):
            self._hint()
        return paths
