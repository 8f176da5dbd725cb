"""Read what the user said in a project's past conversations, from the files that the clients keep."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from palace import folders
from palace.project import Project, find_project

MAX_LINE_BYTES = 4_000_000
TranscriptRecord = dict[str, Any]


class Said(NamedTuple):
    session: str
    text: str


class _Told(NamedTuple):
    """What one record tells. A field is empty if the record does not tell it."""

    folder: str = ""
    session: str = ""
    text: str = ""
    by_a_program: bool = False


def _text_in(content: str | list[TranscriptRecord]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part["type"] == "text")


def _from_claude_code(record: TranscriptRecord) -> _Told:
    added = any(record.get(flag) for flag in ("isMeta", "isSidechain", "isCompactSummary"))
    if record["type"] != "user" or added:
        return _Told()
    return _Told(record["cwd"], record["sessionId"], _text_in(record["message"]["content"]))


def _from_codex(record: TranscriptRecord) -> _Told:
    """Its events hold the user's words alone, while its `user` messages also hold AGENTS.md and hooks' text."""
    payload = record.get("payload", {})
    if record["type"] == "session_meta":
        is_subagent = isinstance(payload.get("source"), dict)
        return _Told(payload["cwd"], payload["id"], by_a_program=is_subagent)
    if record["type"] == "event_msg" and payload["type"] == "user_message":
        return _Told(text=payload["message"])
    if record["type"] == "event_msg" and payload.get("item", {}).get("type") == "UserMessage":
        return _Told(text=_text_in(payload["item"]["content"]))
    return _Told()


class Transcripts:
    def __init__(self, project: Project, since: float) -> None:
        self._project, self._since = project, since
        self._is_here = cache(self._belongs)
        self.sessions: set[str] = set()
        self.skipped: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Said]:
        # Claude Code names a folder after the working folder, which may be below the root or a worktree beside it.
        own_name = re.sub(r"[^A-Za-z0-9]", "-", self._project.root)[:200]
        for path in sorted(Path(folders.client_home(".claude"), "projects").glob("*/*.jsonl")):
            yield from self._read(path, _from_claude_code, may_move=path.parent.name.startswith(own_name))
        for folder in ("sessions", "archived_sessions"):
            for path in sorted(Path(folders.client_home(".codex"), folder).rglob("*.jsonl")):
                yield from self._read(path, _from_codex, may_move=False)

    def _belongs(self, folder: str) -> bool:
        if Path(folder).is_relative_to(self._project.root):
            return True
        other = find_project(folder)
        return other is not None and other.name == self._project.name

    def _lines(self, path: Path) -> Iterator[bytes]:
        with path.open("rb") as file:
            while line := file.readline(MAX_LINE_BYTES):
                if len(line) < MAX_LINE_BYTES or line.endswith(b"\n"):
                    yield line
                    continue
                self.skipped[f"line over {MAX_LINE_BYTES // 1_000_000} MB"] += 1
                while line and not line.endswith(b"\n"):
                    line = file.readline(MAX_LINE_BYTES)

    def _entries(self, path: Path, entry_of: Callable[[TranscriptRecord], _Told]) -> Iterator[_Told]:
        for line in filter(bytes.strip, self._lines(path)):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                self.skipped["torn line"] += 1
                continue
            try:
                entry = entry_of(record)
                if not all(isinstance(field, str) for field in entry[:3]):
                    raise TypeError
                too_old = (
                    entry.text and self._since and datetime.fromisoformat(record["timestamp"]).timestamp() < self._since
                )
            except (KeyError, TypeError, AttributeError, ValueError):
                self.skipped["unknown record"] += 1
                continue
            yield entry._replace(text="") if too_old else entry

    def _read(self, path: Path, entry_of: Callable[[TranscriptRecord], _Told], may_move: bool) -> Iterator[Said]:
        """Another project's file is left at the first record that names its folder."""
        folder = session = ""
        try:
            for entry in self._entries(path, entry_of) if path.stat().st_mtime >= self._since else ():
                folder, session = entry.folder or folder, session or entry.session
                is_here = bool(folder) and self._is_here(folder)
                if entry.by_a_program or (folder and not is_here and not may_move):
                    return
                if entry.text and is_here:
                    self.sessions.add(session)
                    yield Said(session, entry.text)
        except OSError:
            self.skipped["unreadable file"] += 1
