"""The note that holds a rule file's checks: a bullet for each rule that has one, with its blocks."""

import itertools
import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import Any

from palace import files, globs
from palace.checks.kinds.base import Check
from palace.inference.statement import Statement, is_soft
from palace.project import Project
from palace.standards import old_copies
from palace.standards.editing import EditableNote, fenced
from palace.standards.model import Rule, Standard, file_checks, pack
from palace.vault.note import Note
from palace.vault.properties import compose_note
from palace.vault.write import safe_name

FOLDER = "Projects"


def note_to_be(here: Project, origin: str, vault: str, folder: str, taken: set[str]) -> Standard:
    """The empty note that a rule file would get. `taken` are the paths that are in use, in folded case."""
    name = here.name.rpartition("/")[2]
    stem = f"{folder}/{safe_name(name + ' ' + posixpath.splitext(origin)[0].replace('/', ' '))}"
    paths = (f"{stem}.md" if number == 1 else f"{stem} {number}.md" for number in itertools.count(1))
    applies_to = f"project:{globs.escape(here.shared_name)}"
    return Standard(
        vault=vault,
        path=next(path for path in paths if path.casefold() not in taken),
        title=f"{name}: {origin}",
        binding="required",
        applies_to=(applies_to,),
        contexts=(applies_to.lower(),),
        source=f"imported from {origin}",
        follows=origin,
        packed=pack([""], []),
        filed=file_checks([], {}),
    )


def opening(origin: str) -> str:
    return f"The checks of `{origin}`. Each holds in a checkout whose file has its rule, and sleeps in any other.\n"


def _properties(note: Standard) -> dict[str, object]:
    properties: dict[str, object] = {
        "type": "standard",
        "applies_to": list(note.applies_to),
        "source": note.source,
        "import_id": files.fingerprint(note.applies_to[0].removeprefix("project:"), note.follows, ""),
        "title": note.title,
        "ai_binding": note.binding,
        "status": note.status,
        "follows": note.follows,
    }
    return properties | ({"alone": True} if note.stands_alone else {})


def blank_text(note: Standard) -> str:
    """The text of a note that is not there yet."""
    return compose_note(_properties(note), opening(note.follows))


def with_the_files_text(standard: Standard) -> Note:
    """A rule file's standard as a note, for an agent to read."""
    return Note(standard.path, compose_note(_properties(standard), standard.content))


def as_strict_as(rule: Rule, checks: Sequence[Check]) -> list[dict[str, Any]]:
    """The checks as blocks that need no lead-in, such as "You should:", to tell whether they only warn."""
    if rule.soft == is_soft(Statement(rule.text)):
        return [dict(check) for check in checks]
    return [{**check, "outcome": check.get("outcome", "warn" if rule.soft else "block")} for check in checks]


def bullet(rule_id: str, text: str, sources: Sequence[str]) -> str:
    """Where the words would not read back as the same rule, a block id keeps the rule's own."""
    blocks = "".join(fenced(source, "  ") for source in sources)
    plain = f"- {text}\n{blocks}"
    if "![[" not in text and EditableNote(f"\n{plain}").has(rule_id):
        return plain
    escaped = re.sub(r"([^\w\s,'\"()])", r"\\\1", text)
    return f"- {escaped} ^rule-{rule_id}\n{blocks}"


def with_blocks(text: str, sources: Mapping[str, Sequence[str]], wordings: Mapping[str, str]) -> str:
    """A note's text, with these blocks for these rules. A rule that it does not list yet gets a bullet at its end."""
    note = EditableNote(text)
    text = note.with_blocks({rule_id: blocks for rule_id, blocks in sources.items() if note.has(rule_id)})
    bullets = [bullet(rule_id, wordings[rule_id], sources[rule_id]) for rule_id in sources if not note.has(rule_id)]
    if bullets and old_copies.is_one(Note("", text)) and old_copies.ADDED_HEADING not in text:
        text += f"\n{old_copies.ADDED_HEADING}\n"
    is_in_a_list = text.endswith("```\n")
    return (text if is_in_a_list or not bullets else files.with_blank_line(text)) + "".join(bullets)
