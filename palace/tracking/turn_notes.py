"""What the judge needs of the turn under way: the request, the commands, and how the files stood before.

They are files that only the user can read, never rows of the journal, and they go when the turn ends.
"""

import os
import shutil
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypedDict

from palace import cache, files, folders
from palace.redact import both_ends, excerpt, is_sensitive

if TYPE_CHECKING:
    from palace.git import Git

COMMAND_CHARACTERS = 600
_MOST_TEXTS = 500
_MOST_REQUESTS = 3


class TurnStart(TypedDict):
    """A project, just before the turn first changed it."""

    root: str
    at: float  # In logical time.
    head: str
    texts: dict[str, str | None]  # Of the files that are not as in that commit; None if there was no such file.
    unread: list[str]  # Those of them whose text is not kept.


class TurnNotes:
    def __init__(self, session: str) -> None:
        self._folder = folders.state("calls", f"{files.fingerprint(session)}-turn")

    def _place(self, *names: str) -> str:
        return os.path.join(self._folder, *names)

    def begin(self, request: str) -> None:
        """A turn that changed files and was cut short goes on in this one."""
        earlier = self.requests() if self.starts() else []
        if not earlier:
            self.drop()
        cache.save(self._place("requests"), [*earlier, both_ends(request)][-_MOST_REQUESTS:])

    def note_start(self, git: "Git", at: float, named: Iterable[str]) -> None:
        """`named` are the paths that a call is about to change. They count where there is no commit to go by."""
        place = self._place("starts", files.fingerprint(git.folder))
        start: TurnStart | None = cache.load(place)
        if start and start["head"]:
            return
        uncommitted = []
        if not start:
            start = TurnStart(root=git.folder, at=at, head="", texts={}, unread=[])
            with git.optional():
                start["head"], listed = git.status()
                uncommitted = [file.path for file in listed]
        for path in [*named, *uncommitted]:
            _keep_text(start, path)
        cache.save(place, start)

    def note_command(self, line: str, status: str) -> None:
        now = time.time_ns()
        cache.save(self._place("commands", str(now)), (now, excerpt(line, COMMAND_CHARACTERS), status))

    def requests(self) -> list[str]:
        return cache.load(self._place("requests")) or []

    def starts(self) -> list[TurnStart]:
        return sorted(cache.load_all(self._place("starts")), key=lambda start: start["at"])

    def commands(self) -> list[tuple[str, str]]:
        return [(line, status) for _, line, status in sorted(cache.load_all(self._place("commands")))]

    def drop(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _keep_text(start: TurnStart, path: str) -> None:
    file = os.path.join(start["root"], path)
    if path in start["texts"] or path in start["unread"]:
        return
    if not os.path.lexists(file):
        start["texts"][path] = None
    elif (
        len(start["texts"]) < _MOST_TEXTS and not is_sensitive(path) and (text := files.utf8_or_none(file)) is not None
    ):
        start["texts"][path] = text
    else:
        start["unread"].append(path)
