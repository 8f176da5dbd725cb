"""Find a project's transcripts, and read each as a stream of steps."""

import heapq
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from palace import folders
from palace.project import Project, find_project
from palace.transcripts.claude_code import ClaudeRecords
from palace.transcripts.codex import CodexRecords
from palace.transcripts.steps import Step, TranscriptRecord

MAX_LINE_BYTES = 4_000_000
_FOLDER_NAME_CHARACTERS = 200

RecordReader = Callable[[TranscriptRecord], Iterator[Step]]


class _Transcript(NamedTuple):
    paths: list[Path]  # The conversation's own file, then its subagents'.
    reader: Callable[[], RecordReader]
    may_move_here: bool  # Even though it begins in another project.


def _written_since(path: Path, since: float) -> bool:
    return path.is_file() and path.stat().st_mtime >= since


class Transcripts:
    """The conversations of a project, from Claude Code and Codex."""

    def __init__(self, project: Project, since: float = 0) -> None:
        self._project = project
        self._since = since
        self._is_here = cache(self._belongs)
        self.sessions: set[str] = set()
        self.skipped: Counter[str] = Counter()
        self._found = list(self._find())

    def __len__(self) -> int:
        """How many files there are to look into, of any project."""
        return len(self._found)

    def __iter__(self) -> Iterator[Iterator[Step]]:
        self.skipped.clear()
        return map(self._steps_of, self._found)

    def _find(self) -> Iterator[_Transcript]:
        # Claude Code names a folder after the working folder, which may be below the root or a worktree beside it.
        own_name = re.sub(r"[^A-Za-z0-9]", "-", self._project.root)[:_FOLDER_NAME_CHARACTERS]
        for path in sorted(Path(folders.client_home(".claude"), "projects").glob("*/*.jsonl")):
            if _written_since(path, self._since):
                subagents = sorted(path.with_suffix("").glob("subagents/*.jsonl"))
                yield _Transcript([path, *subagents], ClaudeRecords, path.parent.name.startswith(own_name))
        for folder in ("sessions", "archived_sessions"):
            for path in sorted(Path(folders.client_home(".codex"), folder).rglob("*.jsonl")):
                if _written_since(path, self._since):
                    yield _Transcript([path], CodexRecords, may_move_here=False)

    def _belongs(self, folder: str) -> bool:
        if Path(folder).is_relative_to(self._project.root):
            return True
        other = find_project(folder)
        return other is not None and other.name == self._project.name

    def _lines(self, path: Path) -> Iterator[bytes]:
        try:
            with path.open("rb") as file:
                while line := file.readline(MAX_LINE_BYTES):
                    if len(line) < MAX_LINE_BYTES or line.endswith(b"\n"):
                        yield line
                        continue
                    self.skipped[f"line over {MAX_LINE_BYTES // 1_000_000} MB"] += 1
                    while line and not line.endswith(b"\n"):
                        line = file.readline(MAX_LINE_BYTES)
        except OSError:
            self.skipped["unreadable file"] += 1

    def _steps_in(self, path: Path, read: RecordReader) -> Iterator[Step]:
        for line in filter(bytes.strip, self._lines(path)):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                self.skipped["torn line"] += 1
                continue
            try:
                steps = list(read(record))
                if not all(map(_holds_only_text, steps)):
                    raise TypeError
            except (LookupError, TypeError, AttributeError, ValueError):
                self.skipped["unknown record"] += 1
            else:
                yield from steps

    def _steps_of(self, transcript: _Transcript) -> Iterator[Step]:
        """Another project's file is left at the first record that names its folder. Each turn ends in one stop."""
        streams = [self._steps_in(path, transcript.reader()) for path in transcript.paths]
        session = ""
        last = Step("stop")
        for step in heapq.merge(*streams, key=lambda step: step.at):
            session = session or step.session
            is_here = bool(step.cwd) and self._is_here(step.cwd)
            if step.kind == "delegated" or (step.cwd and not is_here and not transcript.may_move_here and not last.cwd):
                return
            if not is_here or step.kind == "place" or 0 < step.at < self._since or step.kind == last.kind == "stop":
                continue
            if step.kind == "prompt" and last.kind == "reply":  # Some versions record no end of a turn.
                yield last._replace(kind="stop", text="")
            self.sessions.add(session)
            last = step._replace(session=session)
            yield last
        if last.kind == "reply":
            yield last._replace(kind="stop", text="")


def _holds_only_text(step: Step) -> bool:
    edited = [text or "" for edit in step.edits for text in (edit.path, edit.before, edit.after)]
    return all(
        isinstance(text, str)
        for text in (step.cwd, step.branch, step.session, step.text, step.line, step.reads, *edited)
    )
