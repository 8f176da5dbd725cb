"""Every change to a note, with the user's approval where it adds or weakens a required rule."""

import time
from typing import Any, NamedTuple

from palace import files
from palace.errors import PalaceError
from palace.standards import frontmatter, history
from palace.standards.compile import compile_standard
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.overrides import target_of
from palace.vault import write
from palace.vault.folder import Vault
from palace.vault.note import Note, fold, has_conflict_markers
from palace.vault.properties import set_properties

_BINDING_FIELDS = ("binding", "active", "digest", "applies_to", "paths", "overrides", "overridable")


class Change(NamedTuple):
    vault: str
    path: str
    version: str | None  # Of the note that it replaces; None for a new note.
    text: str | None  # None moves the note to the trash.
    why: str

    @property
    def key(self) -> str:
        return f"{self.vault}:{self.path}"


def open_note(vault: Vault, path: str) -> tuple[str, str]:
    """A note's text and its version."""
    data = files.read_bytes(vault.file(path))
    return files.decode(data), write.version_of(data)


def with_properties(library: Library, standard: Standard, values: dict[str, Any], why: str) -> Change:
    text, version = open_note(library.vault(standard.vault), standard.path)
    return Change(standard.vault, standard.path, version, set_properties(text, values, standard.path), why)


def _compiled(vault: Vault, path: str, text: str | None) -> tuple[Standard | None, set[str]]:
    """The standard that the text would be, and its faults."""
    if text is None:
        return None, set()
    note = Note(path, text)
    if vault.ignores(note):
        return None, set()
    if not (binding := frontmatter.binding_of(note)):
        return None, {fault[1] for fault in (*frontmatter.why_not_a_standard(note), note.fault) if fault}
    compiled = compile_standard(vault, note, binding)
    return compiled.standard, {problem.message for problem in compiled.problems}


def preview(library: Library, change: Change) -> Standard | None:
    """What the note would be. Raises if the change cannot be made, or would break the note."""
    vault = library.vault(change.vault)
    write.require_writable(vault)
    old = write.current_bytes(vault, change.path, change.version)
    if change.text is not None and (has_conflict_markers(change.text) or "\0" in change.text):
        raise PalaceError(f"{change.path} would hold conflict markers or binary data, so nothing was written.")
    if vault.hides(change.path):
        raise PalaceError(f"{change.path} is ignored in vault {vault.alias!r}. Mend `ignore` in its .palace.yaml.")
    after, faults = _compiled(vault, change.path, change.text)
    if new_faults := faults - _compiled(vault, change.path, None if old is None else files.decode(old))[1]:
        raise PalaceError(f"That would break {change.path}, so nothing was written. {' '.join(sorted(new_faults))}")
    return after


def needs_approval(library: Library, change: Change) -> str:
    """Why the user must agree; empty if they need not."""
    rulebook, vault = library.rulebook, library.vault(change.vault)
    required = {each.key for each in rulebook.standards if each.required and each.active}
    after = preview(library, change)
    old = write.current_bytes(vault, change.path, change.version)
    before = _compiled(vault, change.path, None if old is None else files.decode(old))[0]
    differs = [getattr(before, name, None) for name in _BINDING_FIELDS] != [
        getattr(after, name, None) for name in _BINDING_FIELDS
    ]
    if change.key in required and (differs or not before):
        return "changes a required standard" if change.text is not None else "removes a required standard"
    if embedders := required & {*rulebook.embedded.get(change.key, ())}:
        return f"changes text that the required {min(embedders)} embeds"
    name = fold(change.path.rpartition("/")[2][:-3])
    for path, entry in library.catalogs[vault.alias].entries.items() if old is None else ():
        if f"{vault.alias}:{path}" in required and any(
            fold(link).removesuffix(".md").rpartition("/")[2] == name for link, _ in entry.links
        ):
            return f"adds text that the required {vault.alias}:{path} embeds"
    if after and after.active and differs:
        if after.required:
            return "adds a required standard"
        if weakened := required & {target_of(after, link, library.vaults) for link in after.overrides}:
            return f"overrides the required {min(weakened)}"
    return ""


def apply(library: Library, change: Change) -> dict[str, Any]:
    """Back up, write, and read back; if the note then reads otherwise than planned, put the old one back."""
    vault = library.vault(change.vault)
    with write.locked(vault.root):
        preview(library, change)
        history.explain_next_change(library.journal, change.key, change.why)
        if change.text is None:
            result: dict[str, Any] = {"moved_to": write.trash_note(vault, change.path, change.version)}
        else:
            version, backup = write.write_note(vault, change.path, change.text, change.version)
            stored, stored_version = open_note(vault, change.path)
            if stored_version == version and stored != files.normalise(change.text):
                if backup:
                    files.write_atomically(vault.file(change.path), files.read_bytes(backup))
                else:
                    write.trash_note(vault, change.path, version)
                raise PalaceError(f"{change.path} did not read back as it was written, so it was rolled back.")
            result = {"version": version, "backup": backup}
    library.refresh()
    return result


def describe(library: Library, changes: list[Change]) -> str:
    """The changes, in the words that the user is asked about."""
    lines = []
    for change in changes:
        old = files.text_or_none(library.vault(change.vault).file(change.path)) if change.version else ""
        difference = history.line_changes(old or "", change.text or "", limit=40)
        lines += [f"{change.key}: {change.why}", *(f"- {line}" for line in difference["removed"])]
        lines += [f"+ {line}" for line in difference["added"]]
    return "\n".join(lines)


def await_approval(library: Library, changes: list[Change], reason: str) -> str:
    """Keep the changes for `palace review`, and return their id."""
    approval_id = files.fingerprint(*(part for change in changes for part in change))[:8]
    waiting = {"changes": changes, "reason": reason, "shown": describe(library, changes), "at": time.time()}
    library.journal.decisions.put("awaiting", {approval_id: waiting})
    library.journal.insist()
    return approval_id
