"""Every change to a note, with the user's approval where it adds or weakens a required rule."""

import difflib
import time
from typing import Any, NamedTuple, TypedDict

from palace import files, saving
from palace.errors import PalaceError
from palace.journal import slots
from palace.redact import redact
from palace.standards import frontmatter, history
from palace.standards.compile import compile_standard
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.overrides import target_of
from palace.vault import write
from palace.vault.folder import Vault
from palace.vault.note import Note, fold, has_conflict_markers
from palace.vault.properties import set_properties


class NoteChange(NamedTuple):
    vault: str
    path: str
    version: str | None  # Of the note that it replaces; None for a new note.
    text: str | None  # None moves the note to the trash.
    why: str

    @property
    def key(self) -> str:
        return f"{self.vault}:{self.path}"


class Applied(TypedDict, total=False):
    version: str
    backup: str | None
    moved_to: str


class _Read(NamedTuple):
    standard: Standard | None
    faults: set[str]


def open_note(vault: Vault, path: str) -> tuple[str, str]:
    """A note's text and its version."""
    data = files.read_bytes(vault.file(path))
    return files.decode(data), write.version_of(data)


def with_properties(library: Library, standard: Standard, values: dict[str, Any], why: str) -> NoteChange:
    text, version = open_note(library.vault(standard.vault), standard.path)
    return NoteChange(standard.vault, standard.path, version, set_properties(text, values, standard.path), why)


def _read(vault: Vault, path: str, text: str | None) -> _Read:
    if text is None or vault.ignores(note := Note(path, text)):
        return _Read(None, set())
    if not (binding := frontmatter.binding_of(note)):
        return _Read(None, {fault.message for fault in (*frontmatter.why_not_a_standard(note), note.fault) if fault})
    compiled = compile_standard(vault, note, binding)
    return _Read(compiled.standard, {problem.message for problem in compiled.problems})


def _before_and_after(
    library: Library, change: NoteChange, as_it_is: bool = False
) -> tuple[Standard | None, Standard | None]:
    vault = library.vault(change.vault)
    write.require_writable(vault)
    old = write.current_bytes(vault, change.path, change.version)
    if change.text is not None and (has_conflict_markers(change.text) or "\0" in change.text):
        raise PalaceError(f"{change.path} would hold conflict markers or binary data, so nothing was written.")
    if vault.hides(change.path):
        raise PalaceError(f"{change.path} is ignored in vault {vault.alias!r}. Mend `ignore` in its .palace.yaml.")
    before = _read(vault, change.path, None if old is None else files.decode(old))
    after = _read(vault, change.path, change.text)
    if (new_faults := after.faults - before.faults) and not (as_it_is and after.standard):
        raise PalaceError(f"That would break {change.path}, so nothing was written. {' '.join(sorted(new_faults))}")
    return before.standard, after.standard


def preview(library: Library, change: NoteChange, *, as_it_is: bool = False) -> Standard | None:
    """What the note would be. Raises if the change cannot be made, or would break the note.

    `as_it_is` admits the faults of a text that the user wrote elsewhere; they are then reported like any note's.
    """
    return _before_and_after(library, change, as_it_is)[1]


def _force(standard: Standard | None) -> tuple[object, ...]:
    """All that decides what a standard binds an agent to."""
    if not standard:
        return ()
    reach = (standard.applies_to, standard.paths, standard.overrides, standard.overridable)
    return standard.binding, standard.active, standard.digest, *reach


def needs_approval(library: Library, change: NoteChange) -> str:
    """Why the user must agree; empty if they need not."""
    rulebook = library.rulebook
    required = rulebook.required_keys()
    before, after = _before_and_after(library, change)
    differs = _force(before) != _force(after)
    if change.key in required and (differs or not before):
        return "removes a required standard" if change.text is None else "changes a required standard"
    if embedders := required & {*rulebook.embedded.get(change.key, ())}:
        return f"changes text that the required {min(embedders)} embeds"
    if change.version is None and (embedders := required & _waiting_to_embed(library, change)):
        return f"adds text that the required {min(embedders)} embeds"
    if not (after and after.active and differs):
        return ""
    if after.required:
        return "adds a required standard"
    weakened = required & {target_of(after, link, library.vaults) for link in after.overrides}
    return f"overrides the required {min(weakened)}" if weakened else ""


def _waiting_to_embed(library: Library, new: NoteChange) -> set[str]:
    """The standards with an embed that a new note of this name could answer."""

    def name_in(path: str) -> str:
        return fold(path).removesuffix(".md").rpartition("/")[2]

    return {
        f"{new.vault}:{path}"
        for path, entry in library.catalogs[new.vault].entries.items()
        if any(name_in(link) == name_in(new.path) for link, _ in entry.links)
    }


def apply(library: Library, change: NoteChange, *, as_it_is: bool = False) -> Applied:
    vault = library.vault(change.vault)
    with write.locked(vault.root):
        preview(library, change, as_it_is=as_it_is)
        history.explain_next_change(library.journal, change.key, change.why)
        if change.text is None:
            applied = Applied(moved_to=write.trash_note(vault, change.path, change.version))
        else:
            applied = _write_and_verify(vault, change.path, change.text, change.version)
    library.refresh()
    return applied


def _write_and_verify(vault: Vault, path: str, text: str, old_version: str | None) -> Applied:
    """If the note then reads otherwise than planned, the old one is put back."""
    version, backup = write.write_note(vault, path, text, old_version)
    stored, stored_version = open_note(vault, path)
    if stored_version == version and stored != files.normalise(text):
        if backup:
            saving.replace(vault.file(path), write.current_bytes(vault, path, version), files.read_bytes(backup))
        else:
            write.trash_note(vault, path, version)
        raise PalaceError(f"{path} did not read back as it was written, so it was rolled back. Save it as UTF-8.")
    return Applied(version=version, backup=backup)


def describe(library: Library, changes: list[NoteChange]) -> str:
    """The changes, in the words that the user is asked about."""
    lines = []
    for change in changes:
        old = files.text_or_none(library.vault(change.vault).file(change.path)) if change.version else ""
        difference = difflib.unified_diff((old or "").splitlines(), (change.text or "").splitlines(), lineterm="", n=0)
        changed = [
            f"{line[0]} {redact(line[1:])}".rstrip() for line in list(difference)[2:] if not line.startswith("@@")
        ]
        lines += [f"{change.key}: {change.why}", *changed]
    return "\n".join(lines)


def await_approval(library: Library, changes: list[NoteChange], reason: str) -> str:
    """Keep the changes for `palace review`, and return their id."""
    approval_id = files.fingerprint(*(part for change in changes for part in change))[:8]
    shown = describe(library, changes)
    slots.AWAITING.put(
        library.journal, approval_id, {"changes": list(changes), "reason": reason, "shown": shown, "at": time.time()}
    )
    library.journal.insist()
    return approval_id
