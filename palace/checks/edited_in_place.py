"""Tell an edit inside an old violation from a new one."""

import re
from difflib import SequenceMatcher

from palace.checks.subjects import Finding

_MAX_LINES_ALIGNED = 3000


def _name(finding: Finding) -> str:
    """What the violation starts with, such as the function that it calls."""
    return "".join(re.findall(r"[^\W\d]+", finding.evidence)[:1])


def _alignment(old: list[str], new: list[str]) -> list[range]:
    """For each line of the old text, the lines of the new one that stand in its place."""
    head = next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), 0)
    places = [range(at, at + 1) for at in range(head)]
    if len(old) - head > _MAX_LINES_ALIGNED:  # The two ends tell enough of one edit in a long file.
        growth = len(new) - len(old)
        return places + [range(at + min(growth, 0), at + max(growth, 0) + 1) for at in range(head, len(old))]
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old[head:], new[head:]).get_opcodes():
        for offset in range(end - start):
            first, last = (new_start + offset, new_start + offset + 1) if tag == "equal" else (new_start, new_end)
            places.append(range(head + first, head + last))
    return places


def not_edited_in_place(new: list[Finding], gone: list[Finding], before: str, after: str) -> list[Finding]:
    """Those of the new findings that do not stand where one of their sort has gone."""
    places, left = _alignment(before.split("\n"), after.split("\n")), list(new)
    for old in gone:
        place = places[old.line - 1] if old.line and old.line <= len(places) else range(0)
        if heir := next(
            (found for found in left if (found.line or 0) - 1 in place and _name(found) == _name(old)), None
        ):
            left.remove(heir)
    return left
