"""`note`: a note in a vault."""

from palace.checks.kinds import text
from palace.checks.patterns import listed
from palace.checks.subjects import Check, Finding, VaultNote

_PARTS = {"properties": "property", "tags": "tag", "sections": "section", "has": "property, tag or section"}


def _plain(name: str) -> str:
    return name.casefold().strip("#: ")


def find(check: Check, note: VaultNote) -> list[Finding]:
    tags = [tag.rsplit("/", depth)[0] for tag in note.tags for depth in range(tag.count("/") + 1)]
    present = {"properties": note.properties, "tags": tags, "sections": note.sections}
    present["has"] = [*note.properties, *tags, *note.sections]
    return text.find(check, note) + [
        Finding(f"the note has no {part} {name!r}")
        for key, part in _PARTS.items()
        for name in check.get(key, ())
        if _plain(name) not in map(_plain, present[key])
    ]


def describe(check: Check) -> str:
    parts = [f"requires the {part} {listed(check[key], 'and')}" for key, part in _PARTS.items() if check.get(key)]
    return "in a note, " + " and ".join(filter(None, [*parts, text.describe(check)]))
