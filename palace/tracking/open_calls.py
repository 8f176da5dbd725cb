"""Tool calls that have begun and not yet ended.

Each is a small file: a journal write before every command would slow them all.
"""

import os
import time
from contextlib import suppress
from typing import TypedDict

from palace import cache, files, folders
from palace.actions.action import Action

MAX_NAMED_FILES = 100  # git finds the rest.
BACKGROUND_SECONDS = 3600
_FOREGROUND_SECONDS = 600
_CLOCK_TICK = 0.01  # By which a file's time may lag.

FileState = tuple[files.Stamp, list[int] | None]  # Its stamp, and the hashes of its lines.


class OpenCall(TypedDict):
    at: float  # In logical time.
    began: float  # By the clock.
    line: str
    cwd: str
    files: dict[str, FileState]  # Each file that it names, as it was.
    expected: dict[str, list[int] | None]  # The lines that each edit leaves; None if that could not be worked out.
    sources: list[str]  # The files that it moves, copies or edits.
    carried: list[int] | None  # Their lines, which are not new wherever they end up.
    copied: list[int] | None  # The lines of what it copies, also from outside the project.
    in_background: bool


def _folder(session: str) -> str:
    return folders.state("calls", files.fingerprint(session))


def _file(session: str, call_id: str) -> str:
    return os.path.join(_folder(session), files.fingerprint(call_id))


def _copied_files(action: Action) -> list[str]:
    return [
        action.folder.absolute(command.locate(name))
        for command in action.commands
        if command.family in ("cp", "mv", "cat") or command.words[:2] == ["git", "mv"]
        for name in command.operands[:MAX_NAMED_FILES]
    ]


def _lines_in(paths: list[str]) -> list[int] | None:
    return files.line_hashes("\n".join(files.utf8_or_none(path) or "" for path in paths))


def states_of(paths: list[str]) -> dict[str, FileState]:
    return {path: (files.stamp(path), files.line_hashes(files.utf8_or_none(path))) for path in paths}


def begin(session: str, call_id: str, action: Action, at: float) -> None:
    """Note how the files stand that an action names, before it runs."""
    named = [touch.path for touch in action.touched if touch.how != "stage"] + action.scripted_files()
    copied = _copied_files(action) if named else []
    edited = [edit.path for edit in action.edits]
    sources = list(filter(action.folder.locate, copied + edited))
    call = OpenCall(
        at=at,
        began=time.time(),
        line=action.line,
        cwd=action.folder.cwd,
        files=states_of(named[:MAX_NAMED_FILES]),
        expected={edit.path: files.line_hashes(edit.after) for edit in action.edits if edit.how == "write"},
        sources=sources,
        carried=_lines_in(sources),
        copied=_lines_in(copied),
        in_background=False,
    )
    cache.save(_file(session, call_id), (call_id, call))


def keep_open(session: str, call_id: str, call: OpenCall) -> None:
    """Go on from how the call's files stand now."""
    cache.save(_file(session, call_id), (call_id, call | {"files": states_of(list(call["files"]))}))


def end(session: str, call_id: str) -> OpenCall | None:
    kept: tuple[str, OpenCall] | None = cache.load(_file(session, call_id))
    with suppress(OSError):
        os.unlink(_file(session, call_id))
    return kept[1] if kept else None


def still_open(session: str) -> dict[str, OpenCall]:
    """Calls that run in the background, or of whose end the client said nothing. Oldest first."""
    calls: dict[str, OpenCall] = dict(cache.load_all(_folder(session)))
    return dict(sorted(calls.items(), key=lambda pair: pair[1]["at"]))


def was_one_open_at(moment: float) -> bool:
    """Whether a call of any session had begun by then, and has not ended. One that is very old was abandoned."""
    sessions = (
        [entry.path for entry in os.scandir(folders.state("calls"))] if os.path.isdir(folders.state("calls")) else []
    )
    calls: list[OpenCall] = [
        call for folder in sessions if os.path.basename(folder).isalnum() for _, call in cache.load_all(folder)
    ]
    return any(
        -_CLOCK_TICK <= moment - call["began"] <= (BACKGROUND_SECONDS if call["in_background"] else _FOREGROUND_SECONDS)
        for call in calls
    )
