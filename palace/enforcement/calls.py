"""Tool calls that have begun and not yet ended.

Each is a small file: a journal write before every command would spend the hook's time budget.
"""

import os
import time
import zlib
from contextlib import suppress
from typing import Any

from palace import files, folders
from palace.enforcement.action import Action

_MAX_NAMED_FILES = 100
_KEPT_SECONDS = 86400

Call = dict[str, Any]


def line_hashes(text: str | None) -> list[int] | None:
    """All that is kept of a file's text. Indentation does not count."""
    return None if text is None else [zlib.crc32(line.strip().encode("utf-8", "replace")) for line in text.split("\n")]


def _folder(session: str) -> str:
    return folders.state("calls", files.fingerprint(session))


def begin(session: str, call_id: str, action: Action) -> None:
    named = [path for path, how in action.touched if how != "stage"] + action.scripted_files()
    before = {path: (files.stamp(path), line_hashes(files.text_or_none(path))) for path in named[:_MAX_NAMED_FILES]}
    # A moved or copied file brings its lines along; they are not new.
    copies = (each for each in action.commands if each.family in ("cp", "mv") or each.words[:2] == ["git", "mv"])
    sources = [
        action.place.absolute(os.path.join(each.source.folder, name))
        for each in copies
        for name in each.operands[:_MAX_NAMED_FILES]
    ]
    sources = [path for path in sources + [each.path for each in action.changes] if action.place.locate(path)]
    carried = line_hashes("\n".join(files.text_or_none(path) or "" for path in sources))
    call = {"at": time.time(), "line": action.line, "files": before, "sources": sources, "carried": carried}
    call["unchecked"] = any(each.action == "write" and each.after is None for each in action.changes)
    files.save_cached(os.path.join(_folder(session), files.fingerprint(call_id)), call)


def end(session: str, call_id: str) -> Call | None:
    return _take(os.path.join(_folder(session), files.fingerprint(call_id)))


def _take(path: str) -> Call | None:
    call: Call | None = files.load_cached(path)
    with suppress(OSError):
        os.unlink(path)
    return call


def abandoned(session: str) -> list[Call]:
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
