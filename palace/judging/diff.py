"""A file's change, as the judge is shown it."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from palace.checks.subjects import File
from palace.redact import redact

_CONTEXT_LINES = 12
_LINE_CHARACTERS = 1000
_LINES_OF_A_DELETED_FILE = 100
_ACTIONS = {"create": "new", "delete": "deleted"}


class DiffLine(NamedTuple):
    sign: Literal["+", "-", " "]
    number: int  # In the file as it is now. A removed line has that of the line that now stands there.
    text: str


class FileDiff(NamedTuple):
    file: File
    hunks: list[list[DiffLine]]

    @property
    def changed_lines(self) -> list[DiffLine]:
        return [line for hunk in self.hunks for line in hunk if line.sign != " "]

    @property
    def text(self) -> str:
        shown = [f"## {title_of(self.file)}"]
        for hunk in self.hunks:
            shown += [f"@@ line {hunk[0].number}", *(line.sign + line.text for line in hunk)]
        return redact("\n".join(shown))


def title_of(file: File) -> str:
    return f"{' '.join(file.path.split())} ({_ACTIONS.get(file.action or '', 'changed')})"


def _lines_of(text: str | None) -> list[str]:
    return [line[:_LINE_CHARACTERS] for line in text.removesuffix("\n").split("\n")] if text else []


def _hunks_of(file: File) -> Iterator[list[DiffLine]]:
    old = _lines_of(file.before)
    new = _lines_of(file.text)
    if file.action == "delete":
        del old[_LINES_OF_A_DELETED_FILE:]
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        hunk = []
        for kind, old_start, old_end, start, end in group:
            if kind != "equal":
                hunk += [DiffLine("-", start + 1, text) for text in old[old_start:old_end]]
            hunk += [DiffLine(" " if kind == "equal" else "+", at + 1, new[at]) for at in range(start, end)]
        yield hunk


def diffs_of(file: File, most_characters: int) -> list[FileDiff]:
    """One, unless it is longer than that. None if no line has changed."""
    pieces: list[FileDiff] = []
    room = 0
    for hunk in _hunks_of(file):
        for at, line in enumerate(hunk):
            if room <= 0:
                pieces.append(FileDiff(file, [[]]))
                room = most_characters
            elif at == 0:
                pieces[-1].hunks.append([])
            pieces[-1].hunks[-1].append(line)
            room -= len(line.text) + len("+\n")
    return pieces
