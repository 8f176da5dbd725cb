"""`note`: a note in a vault."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace.checks.kinds.base import Check, Kind, Names, Regexes, Texts, phrases
from palace.checks.kinds.text import describe_patterns, find_patterns
from palace.checks.subjects import Finding, VaultNote

if TYPE_CHECKING:
    from palace.checks.examples import Example


class NoteCheck(Check, total=False):
    properties: Names
    sections: Texts
    tags: Names
    has: Names
    require: Regexes
    forbid: Regexes


def _wanted(check: NoteCheck) -> dict[str, list[str]]:
    return {
        "property": check.get("properties", []),
        "tag": check.get("tags", []),
        "section": check.get("sections", []),
        "property, tag or section": check.get("has", []),
    }


def _plain(name: str) -> str:
    return name.casefold().strip("#: ")


class NoteKind(Kind[NoteCheck, VaultNote]):
    keys = NoteCheck
    needs = ("properties", "sections", "tags", "has", "require", "forbid")
    tried_on = ()
    looks_at = "note"

    def find(self, check: NoteCheck, note: VaultNote) -> list[Finding]:
        tags = [tag.rsplit("/", depth)[0] for tag in note.tags for depth in range(tag.count("/") + 1)]
        present = {
            "property": note.properties,
            "tag": tags,
            "section": note.sections,
            "property, tag or section": [*note.properties, *tags, *note.sections],
        }
        found = find_patterns(note.text, check.get("forbid", []), check.get("require", []))
        for part, names in _wanted(check).items():
            own = set(map(_plain, present[part]))
            found += [Finding(f"the note has no {part} {name!r}") for name in names if _plain(name) not in own]
        return found

    def describe(self, check: NoteCheck) -> str:
        parts = phrases({f"requires the {part}": names for part, names in _wanted(check).items()}, "and")
        return "in a note, " + " and ".join(parts + describe_patterns(check.get("forbid"), check.get("require")))

    def advice(self, check: NoteCheck, finding: Finding) -> str:
        return f"Take out `{finding.actual[:80]}`." if finding.line else "Add what is missing to the note."

    def examples(self, check: NoteCheck, example: "Example", default_languages: Sequence[str]) -> list[VaultNote]:
        properties = re.findall(r"(?m)^([\w-]+):", example.text)
        tags = re.findall(r"(?<!\S)#([\w/-]+)", example.text)
        return [VaultNote("", properties, tags, re.findall(r"(?m)^#+ +(.*)", example.text), example.text)]


KIND = NoteKind()
