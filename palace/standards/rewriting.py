"""Plan changes to single rules of a standard, and to their checks."""

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from palace.errors import PalaceError
from palace.standards import changes, check_notes
from palace.standards.changes import NoteChange
from palace.standards.editing import EditableNote, source_of
from palace.standards.in_place import privacy
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.standards.scope import Scope
from palace.vault.properties import compose_note
from palace.vault.write import free_path

Blocks = Sequence[Mapping[str, object]]


def text_of(library: Library, standard: Standard) -> tuple[str, str | None]:
    """A standard's note and its version. A rule file that has no note yet gets a blank one."""
    vault = library.vault(standard.vault)
    if standard.follows and not os.path.lexists(vault.file(standard.path)):
        return check_notes.blank_text(standard), None
    return changes.open_note(vault, standard.path)


def why_no_block(library: Library, standard: Standard, note: EditableNote, rule_ids: Collection[str]) -> dict[str, str]:
    """Those of the standard's rules whose checks its note cannot take, each with the cause and the next step."""
    missing = [rule_id for rule_id in rule_ids if not note.has(rule_id)]
    if not standard.follows:
        return dict.fromkeys(missing, "comes from a note that the standard embeds; give it a block in that note")
    personal = privacy.kept_from_the_vault(library.config, standard, missing)
    return dict.fromkeys(
        personal, "comes from a git-ignored file, and the vault is a team's; put it in a note of your own"
    )


def with_checks(library: Library, standard: Standard, checks: Mapping[str, Blocks], why: str) -> NoteChange:
    """`checks` are by rule id."""
    text, version = text_of(library, standard)
    for rule_id, cause in why_no_block(library, standard, EditableNote(text), checks).items():
        raise PalaceError(f"Rule {rule_id} {cause}.")
    sources = {rule_id: list(map(source_of, blocks)) for rule_id, blocks in checks.items()}
    new_text = check_notes.with_blocks(text, sources, {rule.id: rule.text for rule in standard.rules})
    return NoteChange(standard.vault, standard.path, version, new_text, why)


def without_rule(library: Library, standard: Standard, rule: Rule, why: str) -> NoteChange:
    if len(standard.rules) == 1:
        return changes.with_properties(library, standard, {"status": "deprecated"}, why)
    text, version = changes.open_note(library.vault(standard.vault), standard.path)
    return NoteChange(standard.vault, standard.path, version, EditableNote(text).without_rule(rule.id), why)


def new_standard(library: Library, scope: Scope, title: str, values: dict[str, Any], body: str) -> NoteChange:
    vault = library.vault(scope.lessons_vault)
    path = free_path(vault, vault.standards_folder, title)
    return NoteChange(vault.alias, path, None, compose_note({"type": "standard", **values}, body), "from a suggestion")
