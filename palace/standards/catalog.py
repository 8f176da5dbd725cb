"""Keep one vault's standards compiled, reading only the notes that changed."""

import re
import time
from typing import Any, NamedTuple

from palace import files
from palace.errors import NoteFault, Problem, Unreadable
from palace.files import Stamp
from palace.journal import last_good
from palace.journal.database import Journal
from palace.journal.last_good import Remembered
from palace.standards import frontmatter, history
from palace.standards.compile import Compiled, compile_standard
from palace.standards.emptied import remember_device
from palace.standards.model import Standard
from palace.vault.folder import Vault, is_conflict_copy
from palace.vault.note import NOT_FOR_OBSIDIAN, Note, has_conflict_markers

NO_FILES_STAMP: Stamp = (0, 0, -1)  # No file has this stamp, so what is given it is read again.
_MAX_VANISHED = 200
_FEW = 100
_GLANCE_BYTES = 4096
_ERROR_CHARACTERS = 200
_REQUIRED = re.compile(rb"ai_binding\s*:\s*\W?required")
_HEAD_BYTES = 300_000  # Room for the longest frontmatter, in any encoding.


class CatalogEntry(NamedTuple):
    """What one note gave: a standard, faults, or both."""

    standard: Standard | None
    problems: list[Problem]
    links: dict[tuple[str, str], tuple[str | None, Stamp]] = {}  # Each embed, and the note that it opened.
    embedded: list[tuple[str, str]] = []
    hides_required_rules: bool = False  # It is required, and cannot be read whole.

    def plain(self) -> tuple[Any, ...]:
        standard = self.standard and tuple(self.standard)
        problems = [tuple(problem) for problem in self.problems]
        return standard, problems, self.links, self.embedded, self.hides_required_rules

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> "CatalogEntry":
        standard, problems, *rest = plain
        return cls(standard and Standard(*standard), [Problem(*problem) for problem in problems], *rest)


class Catalog:
    def __init__(self, journal: Journal, infers: bool, plain: tuple[Any, ...] = (None, {}, {}, [], set())) -> None:
        self._journal = journal
        self._infers = infers
        settings, stamps, entries, vanished, evicted = plain
        self._evicted: set[str] = evicted
        self.vanished: list[str] = vanished  # Standards that may come back, as in a checkout.
        self.unread = 0  # How many notes had to wait for the next pass.
        self.settings: object = settings
        self.stamps: dict[str, Stamp] = dict(stamps)
        self.entries = {path: CatalogEntry.from_plain(entry) for path, entry in entries.items()}

    def plain(self) -> tuple[Any, ...]:
        return (
            self.settings,
            self.stamps,
            {path: entry.plain() for path, entry in self.entries.items()},
            self.vanished,
            self._evicted,
        )

    def is_behind(self, vault: Vault) -> bool:
        """Whether a scan shows anything that the entries do not hold yet."""
        return _settings_of(vault) != self.settings or vault.notes != self.stamps or vault.evicted != self._evicted

    def update(self, vault: Vault, deadline: float) -> None:
        """Bring the entries in line with a scan, as far as time allows. A note that has to wait keeps its old entry."""
        known = self.stamps if _settings_of(vault) == self.settings else {}
        stale = [
            path for path, stamp in vault.notes.items() if known.get(path) != stamp or self._embeds_changed(vault, path)
        ]
        files.settle(max(filter(None, (vault.notes[path] for path in stale)), default=None))
        self.settings = _settings_of(vault)
        self._evicted = vault.evicted
        reader = _NoteReader(self._journal, vault, self._infers)
        once_there = dict.fromkeys([*self.vanished, *self.entries, *reader.remembered])
        self.vanished = [path for path in once_there if path not in vault.notes][-_MAX_VANISHED:]
        self.entries = {path: entry for path, entry in self.entries.items() if path in vault.notes}
        waiting = _most_binding_last(vault, stale) if len(stale) > _FEW and self._infers else stale
        while waiting and time.monotonic() < deadline:
            path = waiting.pop()
            self.entries.pop(path, None)
            if entry := reader.read(path):
                self.entries[path] = entry
        self.entries |= reader.out_of_reach()
        self.stamps = vault.notes | dict.fromkeys(reader.to_retry + waiting, NO_FILES_STAMP)
        self.unread = len(waiting)
        gone = sorted(reader.remembered.keys() - self.entries.keys() - {*waiting})
        history.remember(self._journal, vault, reader.remembered, reader.good, gone)
        remember_device(self._journal, vault, has_standards=any(entry.standard for entry in self.entries.values()))

    def _embeds_changed(self, vault: Vault, path: str) -> bool:
        links = self.entries[path].links if path in self.entries else {}
        return any(
            (now := vault.resolve(*link)) != target or vault.notes.get(now or "") != stamp
            for link, (target, stamp) in links.items()
        )


def _settings_of(vault: Vault) -> object:
    """All that changes how every one of a vault's notes is read."""
    return vault.root, vault.available, vault.watched


class _NoteReader:
    """One pass over the notes that changed. A required note that turns unreadable binds from its last good text."""

    def __init__(self, journal: Journal, vault: Vault, infers: bool) -> None:
        self._journal = journal
        self._vault = vault
        self._infers = infers
        self.remembered: dict[str, Remembered] = last_good.in_vault(journal, vault.root)
        self.good: dict[str, Compiled] = {}
        self.to_retry: list[str] = []

    def read(self, path: str) -> CatalogEntry | None:
        if self._vault.is_template(path):
            return None
        expected = self._may_be_a_standard(path)
        try:
            data = files.read_bytes(self._vault.file(path))
            # Most notes are no standards, and need not even be decoded.
            if not expected and b"bind" not in _plain_letters(data):
                return None
            text = files.decode(data)
        except Unreadable as error:
            if isinstance(error.__cause__, OSError):
                self.to_retry.append(path)
            if expected or b"ai_binding" in _glance_at(self._vault.file(path)):
                return self._damaged(path, [NoteFault(None, f"This note is not read: {error}.")])
            return None
        if not text.strip() and self._was_required(path):
            return self._damaged(path, [NoteFault(None, "This note is empty. Delete it, or restore its text.")])
        note = Note(path, text)
        entry = None if self._vault.ignores(note) else self._read_note(note)
        if entry and not files.is_utf8(data, text):
            entry.problems.append(Problem(self._vault.alias, path, None, NOT_FOR_OBSIDIAN))
        return entry

    def out_of_reach(self) -> dict[str, CatalogEntry]:
        """The standards that iCloud has evicted, and the required ones in a folder that cannot be listed."""
        unlisted = tuple(problem.path for problem in self._vault.problems if problem.path.endswith("/"))
        if not self._vault.available:
            unlisted = ("",)
        missing = [path for path in self.remembered.keys() - self._vault.notes.keys() if path.startswith(unlisted)]
        entries = {path: CatalogEntry(standard, []) for path in missing if (standard := self._last_good(path))}
        for path in filter(self._may_be_a_standard, self._vault.evicted):
            entries[path] = self._damaged(
                path, [NoteFault(None, "iCloud has taken this note off the disk. Download it.")]
            )
        return entries

    def _may_be_a_standard(self, path: str) -> bool:
        """Going by its past and its folder, for a note that cannot be read."""
        return path in self.remembered or path.lower().startswith(self._vault.standards_folder.lower() + "/")

    def _read_note(self, note: Note) -> CatalogEntry | None:
        path, binding = note.path, frontmatter.binding_of(note)
        if is_conflict_copy(path):
            fault = NoteFault(None, "This conflict copy does not bind. Merge it into the note, then delete it.")
            return self._faulty(path, [fault]) if binding else None
        if (binding or path in self.remembered) and has_conflict_markers(note.text):
            return self._damaged(path, [NoteFault(None, "This note holds git conflict markers. Resolve them.")])
        if not binding:
            return self._not_a_standard(note)
        try:
            compiled = compile_standard(self._vault, note, binding, self._infers)
        except Exception as error:  # Whatever is in one note, it must not hide the others.
            return self._damaged(
                path,
                [NoteFault(None, f"Palace failed on this note ({error!r:.{_ERROR_CHARACTERS}}). Please report that.")],
            )
        expansion = compiled.expansion
        if expansion.damaged and self._was_required(path):
            self.to_retry.append(path)
            return self._damaged(path, [NoteFault(problem.line, problem.message) for problem in expansion.problems])
        self.good[path] = compiled
        links = {link: (target, self._vault.notes.get(target or "")) for link, target in expansion.targets.items()}
        is_cut_short = expansion.damaged or bool(note.open_comment_line)
        hides_required_rules = binding == "required" and is_cut_short
        return CatalogEntry(compiled.standard, compiled.problems, links, expansion.embedded, hides_required_rules)

    def _not_a_standard(self, note: Note) -> CatalogEntry | None:
        faults = frontmatter.why_not_a_standard(note)
        if not faults and note.fault and note.path in self.remembered:
            faults = [note.fault]
        if not faults:
            return None
        if frontmatter.is_withdrawn(note) or not self._was_required(note.path):
            return self._faulty(note.path, faults)
        return self._damaged(note.path, faults)

    def _faulty(self, path: str, faults: list[NoteFault]) -> CatalogEntry:
        return CatalogEntry(None, [Problem(self._vault.alias, path, *fault) for fault in faults])

    def _damaged(self, path: str, faults: list[NoteFault]) -> CatalogEntry:
        """The entry of a note that cannot be read as it stands."""
        if not (standard := self._last_good(path)):
            is_required = self._was_required(path) or _looks_required(self._vault.file(path))
            return self._faulty(path, faults)._replace(hides_required_rules=is_required)
        line, cause = faults[0]
        problem = Problem(self._vault.alias, path, line, f"{cause} Its last good text still binds.")
        return CatalogEntry(standard, [problem], hides_required_rules=True)

    def _was_required(self, path: str) -> bool:
        return path in self.remembered and self.remembered[path].binding == "required"

    def _last_good(self, path: str) -> Standard | None:
        text = last_good.text_of(self._journal, self._vault.root, path) if self._was_required(path) else None
        try:
            return compile_standard(self._vault, Note(path, text), "required").standard if text else None
        except Exception:  # It was remembered before its checks were inferred, or by another release.
            return None


def _most_binding_last(vault: Vault, paths: list[str]) -> list[str]:
    return sorted(paths, key=lambda path: _looks_required(vault.file(path)))


def _plain_letters(data: bytes) -> bytes:
    """The start of a note, in which ASCII words can be found whatever its encoding."""
    return data[:_HEAD_BYTES].replace(b"\0", b"").lower()


def _glance_at(file: str) -> bytes:
    try:
        with open(file, "rb") as opened:
            return _plain_letters(opened.read(_GLANCE_BYTES))
    except OSError:
        return b""


def _looks_required(file: str) -> bool:
    return bool(_REQUIRED.search(_glance_at(file)))
