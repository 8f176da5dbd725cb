"""Read patches, in Codex's format and in git's, and work out each file's text after them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from palace.actions.file_edit import FileEdit
from palace.checks.shell.commands import Command
from palace.checks.shell.git_effects import text_of_file

_DIFF_HEADER = re.compile(r"^--- (\S[^\t\n]*).*\n\+\+\+ (\S[^\t\n]*).*\n(?=@@)", re.M)
_HEADER = re.compile(r"^[ \t]*\*\*\* (Add|Delete|Update) File: (.+?)[ \t]*$", re.M)
_MOVE = "*** Move to: "


class _Hunk(NamedTuple):
    anchor: str
    old: list[str]
    new: list[str]


def edits_in(patch: str, read: Callable[[str], str | None]) -> list[FileEdit]:
    pieces = _HEADER.split(patch.replace("\r\n", "\n").partition("\n*** End Patch")[0])
    edits = []
    for verb, path, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        lines, before = body.strip("\n").split("\n"), read(path)
        if verb == "Delete":
            edits.append(FileEdit(path, "delete", before))
        elif verb == "Add":
            edits.append(FileEdit(path, "write", before, "".join(line[1:] + "\n" for line in lines if line[:1] == "+")))
        else:
            if lines[0].startswith(_MOVE):
                edits.append(FileEdit(path, "delete"))
                path = lines.pop(0).removeprefix(_MOVE).strip()
            edits.append(FileEdit(path, "write", before, None if before is None else _applied(before, lines)))
    return edits


def edits_in_diff(diff: str, read: Callable[[str], str | None], strip: int) -> list[FileEdit]:
    """`strip` is how many leading folders of each name to drop."""
    pieces, edits = _DIFF_HEADER.split(diff), []
    for old, new, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        path = (old if new == "/dev/null" else new).split("/", strip)[-1]
        lines = [line[:2] if line[:2] == "@@" else line for line in body.split("\n") if line[:1] in tuple("@+- ")]
        if new == "/dev/null":
            edits.append(FileEdit(path, "delete", read(path)))
        elif old == "/dev/null":
            edits.append(FileEdit(path, "write", None, "".join(line[1:] + "\n" for line in lines if line[0] == "+")))
        else:
            before = read(path)
            edits.append(FileEdit(path, "write", before, None if before is None else _applied(before, lines)))
    return edits


def edits_by(command: Command, line: list[Command], read: Callable[[str], str | None]) -> list[FileEdit]:
    """Those of a patch that is sent through the shell, by their path from where the line starts."""

    def read_there(path: str) -> str | None:
        return read(command.locate(path))

    is_git = command.family == "git" and command.subcommand == "apply"
    if command.family in ("apply_patch", "applypatch"):
        edits = edits_in(command.source.input() or " ".join(command.words[1:]), read_there)
    elif (is_git or command.family == "patch") and not (command.only_asks("") or command.has_option("-R", "--cached")):
        named = command.source.inputs + (command.operands[1:] if is_git else command.options.get("-i", []))
        diffs = [text_of_file(path, command, line, read) or "" for path in named or ["-"]]
        strip = next((int(level) for level in command.options.get("-p", ()) if level.isdecimal()), 1)
        edits = [edit for diff in diffs for edit in edits_in_diff(diff, read_there, strip)]
    else:
        edits = []
    return [edit._replace(path=command.locate(edit.path)) for edit in edits]


def _hunks(lines: list[str]) -> list[_Hunk]:
    hunks = [_Hunk("", [], [])]
    for line in lines:
        if line.startswith("@@"):
            hunks.append(_Hunk(line[2:].strip(), [], []))
        elif not line.startswith("***"):
            if not line.startswith("+"):
                hunks[-1].old.append(line[1:])
            if not line.startswith("-"):
                hunks[-1].new.append(line[1:])
    return hunks


def _applied(text: str, lines: list[str]) -> str | None:
    result, position = text.removesuffix("\n").split("\n"), 0
    for anchor, old, new in _hunks(lines):
        stripped, wanted = [line.strip() for line in result], [line.strip() for line in old]
        if anchor and anchor in stripped[position:]:
            position = stripped.index(anchor, position)
        if not old:
            result += new  # With no context, lines go to the end.
            continue
        candidates = (at for at in range(position, len(result)) if stripped[at] == wanted[0])
        start = next((at for at in candidates if stripped[at : at + len(old)] == wanted), None)
        if start is None:
            return None
        result[start : start + len(old)] = new
        position = start + len(new)
    return "\n".join(result) + "\n"
