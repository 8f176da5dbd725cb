"""Tool calls that have begun and not yet ended.

Each is a small file: a journal write before every command would spend the hook's time budget.
"""

import os
import time
from contextlib import suppress
from typing import TypedDict

from palace import cache, files, folders
from palace.enforcement.action import Action

MAX_NAMED_FILES = 100  # git finds the rest.
_KEPT_SECONDS = 86400


class PendingCall(TypedDict):
    at: float  # By the journal's counter.
    began: float  # By the clock.
    line: str
    cwd: str
    files: dict[str, tuple[files.Stamp, list[int] | None]]  # Each file that it names, as it was: its stamp and lines.
    expected: dict[str, list[int] | None]  # The lines that each edit leaves; None if that could not be worked out.
    sources: list[str]  # The files that it moves, copies or edits.
    carried: list[int] | None  # Their lines, which are not new wherever they end up.
    copied: list[int] | None  # The lines of what it copies, also from outside the project.
    in_background: bool


def _file(session: str, call_id: str = "") -> str:
    return folders.state("calls", files.fingerprint(session), call_id and files.fingerprint(call_id))


def _copied(action: Action) -> list[str]:
    return [
        action.folder.absolute(command.locate(name))
        for command in action.commands
        if command.family in ("cp", "mv", "cat") or command.words[:2] == ["git", "mv"]
        for name in command.operands[:MAX_NAMED_FILES]
    ]


def _lines_in(paths: list[str]) -> list[int] | None:
    return files.line_hashes("\n".join(files.utf8_or_none(path) or "" for path in paths))


def states_of(paths: list[str]) -> dict[str, tuple[files.Stamp, list[int] | None]]:
    return {path: (files.stamp(path), files.line_hashes(files.utf8_or_none(path))) for path in paths}


def begin(session: str, call_id: str, action: Action, at: float) -> None:
    named = [path for path, how in action.touched if how != "stage"] + action.scripted_files()
    copied = _copied(action) if named else []
    sources = list(filter(action.folder.locate, copied + [edit.path for edit in action.edits]))
    call = PendingCall(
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
    keep(session, call_id, call)


def keep(session: str, call_id: str, call: PendingCall) -> None:
    cache.save(_file(session, call_id), (call_id, call))


def _load(path: str) -> tuple[str, PendingCall] | None:
    kept = cache.load(path)
    return kept if isinstance(kept, tuple) else None  # An earlier release kept another shape.


def end(session: str, call_id: str) -> PendingCall | None:
    kept = _load(_file(session, call_id))
    with suppress(OSError):
        os.unlink(_file(session, call_id))
    return kept[1] if kept else None


def still_open(session: str) -> dict[str, PendingCall]:
    """Calls that run in the background, or of whose end the client said nothing. Oldest first."""
    folder = _file(session)
    kept = [_load(os.path.join(folder, name)) for name in os.listdir(folder)] if os.path.isdir(folder) else []
    return dict(sorted(filter(None, kept), key=lambda pair: pair[1]["at"]))


def has_baseline(session: str, root: str) -> bool:
    return os.path.exists(baseline_file(session, root))


def drop_baselines(session: str, but: str) -> None:
    with suppress(OSError):
        for entry in os.scandir(baseline_file(session)):
            if entry.path != baseline_file(session, but):
                os.unlink(entry.path)


def baseline_file(session: str, root: str = "") -> str:
    return folders.state("calls", f"{files.fingerprint(session)}-trees", root and files.fingerprint(root))


def sweep() -> None:
    import shutil

    with suppress(OSError):
        for entry in os.scandir(folders.state("calls")):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(entry.path)
