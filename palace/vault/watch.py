"""Hints that a vault may have changed. Events get lost, so a stat pass always decides."""

import logging
import os
import threading
from collections.abc import Callable

log = logging.getLogger(__name__)


def _identity(roots: list[str]) -> dict[str, int]:
    """A folder that was deleted and made again has a new inode, and needs a new watch."""
    found = {}
    for root in roots:
        try:
            found[root] = os.stat(root).st_ino
        except OSError:
            continue
    return found


def watch(roots: Callable[[], list[str]], hint: Callable[[], None], stop: threading.Event) -> None:
    """Call `hint` after changes, until `stop` is set. Starts again whenever the watcher dies."""
    import watchfiles

    while not stop.is_set():
        watched = _identity(roots())

        def matters(_: object, path: str, within: dict[str, int] = watched) -> bool:
            inner = [path[len(root) :].replace("\\", "/") for root in within if path.startswith(root)]
            return any("/.git/" not in name and "/.obsidian/workspace" not in name for name in inner)

        try:
            batches = watchfiles.watch(
                *watched,
                watch_filter=matters,
                step=50,
                debounce=200,
                stop_event=stop,
                rust_timeout=1000,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            for count, changes in enumerate(batches if watched else ()):
                if changes or not count:  # The first round covers what changed before the watch began.
                    hint()
                if _identity(roots()) != watched:
                    break
        except Exception as error:
            log.warning("The file watcher stopped (%s); starting it again.", error)
            hint()
        stop.wait(0.5)
