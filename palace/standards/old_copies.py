"""Read a note that Palace 1.1 made of a rule file. It holds a copy of the file's whole text, until it is migrated."""

from palace import files
from palace.standards.model import OldCopy, Rule, Standard
from palace.vault.note import Note
from palace.vault.properties import as_text

RETAINED_HEADING = "## No longer in the rule file"
ADDED_HEADING = "## Checks for later rules"  # For what is approved while the note is not migrated.
HEADINGS = (RETAINED_HEADING, ADDED_HEADING)


def digest_of(text: str) -> str:
    return files.fingerprint(*text.split())


def is_one(note: Note) -> bool:
    return bool(note.get("follows") and note.get("source_digest"))


def state_of(note: Note, content: str) -> OldCopy:
    """`content` is its text without the blocks."""
    if not is_one(note):
        return ""
    for heading in HEADINGS:
        content = content.partition(heading)[0]
    return "untouched" if digest_of(content) == as_text(note.get("prose_digest")) else "edited"


def may_be_an_addition(note: Standard, rule: Rule) -> bool:
    """Whether a rule that a note has, and its file has not, may be one that the user added. Such a rule binds."""
    is_below_the_copy = any(heading.removeprefix("## ") in rule.context for heading in HEADINGS)
    holds_only_checks = bool(note.follows) and not note.old_copy
    if holds_only_checks or is_below_the_copy:
        return not rule.explicit
    return note.old_copy != "untouched"
