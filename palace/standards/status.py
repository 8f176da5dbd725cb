"""A note's status, as standards and decision records give it."""

import re

from palace.standards.model import INERT_STATUSES
from palace.vault.markup import find_links
from palace.vault.note import Note
from palace.vault.properties import as_list

IN_FORCE = ("active", "accepted", "approved")
_OF_A_DECISION = ("accepted", "superseded", "rejected", "deprecated")
_SECTION = re.compile(r"(?im)^(?:#{2,3} +status *\n\s*|[-*] +\**status\W+)(.+)")


def _as_given(note: Note) -> str:
    """The property; or else a decision record's own section or bullet."""
    if given := " ".join(as_list(note.get("status"))):
        return given
    section = _SECTION.search(note.prose)
    return section[1] if section and _first_word(section[1]) in _OF_A_DECISION else ""


def _first_word(text: str) -> str:
    word = re.search(r"[^\W\d_]+", text.lower())
    return word[0] if word else ""


def status_of(note: Note) -> str:
    """ "Superseded by ADR 7" is `superseded`. Empty if the note has none."""
    given = _as_given(note)
    return word if (word := _first_word(given)) in (*IN_FORCE, *INERT_STATUSES) else given.lower()


def successor_of(note: Note) -> str:
    """What a note that is out of force names in its place, as a link's target."""
    if status_of(note) not in INERT_STATUSES:
        return ""
    named = " ".join(as_list(note.get("superseded_by") or note.get("superseded-by")))
    named = named or _as_given(note).partition(" by ")[2]
    return links[0].target if (links := find_links(named)) else named.strip(" .")
