"""Tool calls that have begun and not yet ended.

Each is a small file: a journal write before every command would spend the hook's time budget.
"""

import os
import time
from contextlib import suppress
from typing import TypedDict

from palace import files, folders
from palace.enforcement.action import Action

_MAX_NAMED_FILES = 100
_KEPT_SECONDS = 86400


class PendingCall(TypedDict):
    at: float
    line: str
    files: dict[str, tuple[files.Stamp, list[int] | None]]  # Each file that it names, as it was: its stamp and lines.
    sources: list[str]  # The files that it moves, copies or edits.
    carried: list[int] | None  # Their lines, which are not new wherever they end up.
    unchecked: bool  # Whether an edit's result could not be worked out beforehand.


def _folder(session: str) -> str:
    return folders.state("calls", files.fingerprint(session))


def _sources(action: Action) -> list[str]:
    copied = [
        action.folder.absolute(os.path.join(command.source.folder, name))
        for command in action.commands
        if command.family in ("cp", "mv") or command.words[:2] == ["git", "mv"]
        for name in command.operands[:_MAX_NAMED_FILES]
    ]
    return list(filter(action.folder.locate, copied + [edit.path for edit in action.edits]))


def begin(session: str, call_id: str, action: Action) -> None:
    named = [path for path, how in action.touched if how != "stage"] + action.scripted_files()
    sources = _sources(action)
    call = PendingCall(
        at=time.time(),
        line=action.line,
        files={
            path: (files.stamp(path), files.line_hashes(files.utf8_or_none(path))) for path in named[:_MAX_NAMED_FILES]
        },
        sources=sources,
        carried=files.line_hashes("\n".join(files.utf8_or_none(path) or "" for path in sources)),
        unchecked=any(edit.how == "write" and edit.after is None for edit in action.edits),
    )
    files.save_cached(os.path.join(_folder(session), files.fingerprint(call_id)), call)


def end(session: str, call_id: str) -> PendingCall | None:
    return _take(os.path.join(_folder(session), files.fingerprint(call_id)))


def _take(path: str) -> PendingCall | None:
    call: PendingCall | None = files.load_cached(path)
    with suppress(OSError):
        os.unlink(path)
    return call


def abandoned(session: str) -> list[PendingCall]:
    """Calls that never ended, as when the user refused them. Oldest first."""
    folder = _folder(session)
    calls = [_take(os.path.join(folder, name)) for name in os.listdir(folder)] if os.path.isdir(folder) else []
    return sorted(filter(None, calls), key=lambda call: call["at"])


def sweep() -> None:
    import shutil

    with suppress(OSError):
        for entry in os.scandir(folders.state("calls")):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(entry.path)
