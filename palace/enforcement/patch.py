"""Read Codex's patch format, and work out each file's text after the patch."""

import re
from collections.abc import Callable

_HEADER = re.compile(r"^[ \t]*\*\*\* (Add|Delete|Update) File: (.+?)[ \t]*$", re.M)


class Change:
    """`after` is None if the file is deleted, or if the new text cannot be worked out."""

    def __init__(self, path: str, action: str, before: str | None = None, after: str | None = None) -> None:
        self.path, self.action, self.before, self.after = path, action, before, after


def changes_in(patch: str, read: Callable[[str], str | None]) -> list[Change]:
    pieces = _HEADER.split(patch.replace("\r\n", "\n").partition("\n*** End Patch")[0])
    changes = []
    for verb, path, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        lines, before = body.strip("\n").split("\n"), read(path)
        if verb == "Delete":
            changes.append(Change(path, "delete", before))
        elif verb == "Add":
            changes.append(Change(path, "write", before, "".join(line[1:] + "\n" for line in lines if line[:1] == "+")))
        else:
            if lines[0].startswith("*** Move to: "):
                changes.append(Change(path, "delete"))
                path = lines.pop(0).removeprefix("*** Move to: ").strip()
            changes.append(Change(path, "write", before, None if before is None else _applied(before, lines)))
    return changes


def _hunks(lines: list[str]) -> list[tuple[str, list[str], list[str]]]:
    hunks: list[tuple[str, list[str], list[str]]] = [("", [], [])]
    for line in lines:
        if line.startswith("@@"):
            hunks.append((line[2:].strip(), [], []))
        elif not line.startswith("***"):
            hunks[-1][1].extend([line[1:]] * (line[:1] != "+"))
            hunks[-1][2].extend([line[1:]] * (line[:1] != "-"))
    return hunks


def _applied(text: str, lines: list[str]) -> str | None:
    result, position = text.removesuffix("\n").split("\n"), 0
    for anchor, old, new in _hunks(lines):
        stripped, wanted = [line.strip() for line in result], [line.strip() for line in old]
        if anchor in stripped[position:] and anchor:
            position = stripped.index(anchor, position)
        if not old:
            result += new  # With no context, lines go to the end.
            continue
        starts = (
            at
            for at in range(position, len(result))
            if stripped[at] == wanted[0] and stripped[at : at + len(old)] == wanted
        )
        if (start := next(starts, None)) is None:
            return None
        result[start : start + len(old)] = new
        position = start + len(new)
    return "\n".join(result) + "\n"
