"""Which notes an agent may search and read, and how much of each."""

from contextlib import suppress
from functools import cached_property

from palace import files
from palace.errors import PalaceError, Unreadable
from palace.standards.catalog import Catalog
from palace.standards.rulebook import Rulebook
from palace.standards.scope import Scope
from palace.vault.folder import OWN_FOLDER, Vault, is_conflict_copy
from palace.vault.note import Note, has_conflict_markers, join_lines
from palace.vault.properties import as_list

WHOLE = ("",)


class Access:
    """A snapshot of what the library exposes. Each note has the anchors of its exposed parts."""

    def __init__(self, rulebook: Rulebook, vaults: dict[str, Vault], catalogs: dict[str, Catalog]) -> None:
        self.rulebook, self.vaults = rulebook, vaults
        self.standards = {standard.key: standard for standard in self.rulebook.standards}
        self._limited = {
            alias: self._exposed_parts(vault, catalogs[alias])
            for alias, vault in vaults.items()
            if vault.config.expose == "standards" or vault.settings_fault
        }

    def _exposed_parts(self, vault: Vault, catalog: Catalog) -> dict[str, tuple[str, ...]]:
        """Standards and Palace's own notes whole, and of other notes the parts that standards embed."""
        parts: dict[str, tuple[str, ...]] = {}
        for entry in catalog.entries.values():
            for path, anchor in entry.embedded:
                parts[path] = tuple(sorted({*parts.get(path, ()), anchor}))
        for path in vault.notes:
            if path.startswith(OWN_FOLDER + "/") or f"{vault.alias}:{path}" in self.standards:
                parts[path] = WHOLE
        return parts

    @cached_property
    def signatures(self) -> dict[str, str]:
        """For each exposed note's key, a value that changes whenever what is exposed of it may have."""
        found = {}
        for alias, vault in self.vaults.items():
            settings = files.fingerprint(vault.root, vault.settings.ignore)[:6]
            for path, stamp in vault.notes.items():
                if anchors := self._anchors(vault, path):
                    found[f"{alias}:{path}"] = f"{settings}{hash(stamp):x}{'#'.join(anchors)}"
        return found

    def peek(self, key: str, scope: Scope | None = None, decode: files.Decoder = files.decode) -> Note | None:
        """Like `open`, but an unreadable note is just not there."""
        alias, _, path = key.partition(":")
        with suppress(PalaceError):
            return self.open(self.vaults[alias], path, scope, decode) if alias in self.vaults else None
        return None

    def _anchors(self, vault: Vault, path: str) -> tuple[str, ...] | None:
        if path not in vault.notes:
            return None
        return self._limited[vault.alias].get(path) if vault.alias in self._limited else WHOLE

    def shows(self, vault: Vault, path: str, scope: Scope | None) -> bool:
        """With no scope, other projects' standards are shown too."""
        if self._anchors(vault, path) is None:
            return False
        key = f"{vault.alias}:{path}"
        if not scope:
            return True
        if key in self.standards:
            return not scope.is_foreign(self.standards[key])
        embedders = self.rulebook.embedded.get(key, ()) if vault.alias in self._limited else ()
        return not embedders or not all(scope.is_foreign(self.standards[embedder]) for embedder in embedders)

    def open(
        self, vault: Vault, path: str, scope: Scope | None = None, decode: files.Decoder = files.decode
    ) -> Note | None:
        """The exposed part of a note; None if there is none. Raises `PalaceError` if it is unreadable."""
        anchors = self._anchors(vault, path)
        if anchors is None or not self.shows(vault, path, scope):
            return None
        try:
            note = vault.read(path, decode)
            if has_conflict_markers(note.text):
                raise Unreadable("it holds git conflict markers; resolve them")
        except Unreadable as error:
            raise PalaceError(f"{vault.alias}:{path} is not read: {error}.") from error
        if vault.ignores(note) or (scope and self._is_foreign_note(vault, note, scope)):
            return None
        if "" in anchors:
            return note
        return Note(path, "\n" + "\n\n".join(join_lines(note.part(anchor) or []) for anchor in anchors))

    @staticmethod
    def _is_foreign_note(vault: Vault, note: Note, scope: Scope) -> bool:
        """Observations and conflict copies are no standards, but belong to a project just the same."""
        if not (note.path.startswith(OWN_FOLDER + "/") or is_conflict_copy(note.path)):
            return False
        values = [value.lower() for value in as_list(note.get("applies_to"))]
        return not scope.admits([value for value in values if value.startswith(("project:", "client:"))])
