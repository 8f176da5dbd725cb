"""A long standard's headings, for an agent that reads a section when it needs one."""

from palace.vault.markup import plain_heading
from palace.vault.note import Heading, Note

_OUTLINE_BYTES = 1400


def _listed(headings: list[Heading], deepest: int) -> str:
    """A line for each of the highest, which goes on with those below it."""
    highest = min(heading.level for heading in headings)
    lines: list[list[str]] = []
    for heading in headings:
        if heading.level == highest or not lines:
            lines.append([plain_heading(heading.text)])
        elif heading.level <= deepest:
            lines[-1].append(plain_heading(heading.text))
    return "\n".join(f"{first}: {'; '.join(below)}" if below else first for first, *below in lines)


def outline_of(text: str) -> str:
    """Down to the deepest level that fits. Empty if the text has no sections."""
    headings = Note("", f"\n{text}").headings
    if [heading.level for heading in headings].count(1) == 1 and headings[0].level == 1:
        del headings[0]  # The title.
    listed = ""
    for deepest in sorted({heading.level for heading in headings}, reverse=True):
        if len((listed := _listed(headings, deepest)).encode()) <= _OUTLINE_BYTES:
            return listed
    return listed and listed.encode()[:_OUTLINE_BYTES].decode(errors="ignore").rpartition("\n")[0] + "\n…"
