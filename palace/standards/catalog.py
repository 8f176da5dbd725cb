"""Keep one vault's standards compiled, reading only the notes that changed."""

from typing import Any, NamedTuple

from palace import files
from palace.errors import Problem, Unreadable
from palace.files import Stamp
from palace.journal import Journal
from palace.standards import frontmatter, history
from palace.standards.compile import compile_standard
from palace.standards.model import Standard
from palace.vault.folder import Vault, is_conflict_copy
from palace.vault.note import Note, has_conflict_markers

_RETRY: Stamp = (0, 0, -1)


class Entry(NamedTuple):
    """What one note gave: a standard, faults, or both."""

    standard: Standard | None
    problems: list[Problem]
    links: dict[tuple[str, str], tuple[str | None, Stamp]]  # Each embed, and the note that it opened.
    embedded: list[tuple[str, str]]


class Catalog:
    def __init__(self, journal: Journal, plain: Any = None) -> None:
        self._journal = journal
        settings, stamps, rows = plain or (None, dict[str, Stamp](), dict[str, Any]())
        self.settings: object = settings
        self.stamps: dict[str, Stamp] = stamps
        self.entries: dict[str, Entry] = {
            path: Entry(row[0] and Standard(*row[0]), [Problem(*each) for each in row[1]], *row[2:])
            for path, row in rows.items()
        }

    def plain(self) -> Any:
        rows = {
            path: (
                entry.standard and tuple(entry.standard),
                [tuple(each) for each in entry.problems],
                *entry[2:],
            )
            for path, entry in self.entries.items()
        }
        return self.settings, self.stamps, rows

    def update(self, vault: Vault) -> bool:
        """Bring the entries in line with a scan; return whether anything was read."""
        settings = (vault.root, vault.available, vault.watched)
        if settings == self.settings and vault.notes == self.stamps:
            return False
        known = self.stamps if settings == self.settings else {}
        stale = [
            path for path, stamp in vault.notes.items() if known.get(path) != stamp or self._embeds_changed(vault, path)
        ]
        files.settle(max(filter(None, (vault.notes[path] for path in stale)), default=None))
        self.settings, self.stamps = settings, dict(vault.notes)
        self.entries = {path: entry for path, entry in self.entries.items() if path in vault.notes}
        remembered = history.remembered(self._journal, vault.root)
        good: dict[str, tuple[Standard, str]] = {}
        for path in stale:
            self.entries.pop(path, None)
            if entry := self._read(vault, path, remembered.get(path), good):
                self.entries[path] = entry
        unlisted = tuple(problem.path for problem in vault.problems if problem.path[-1:] in ("", "/"))
        for path in remembered.keys() - vault.notes.keys():
            if path.startswith(unlisted) and (entry := self._last_good(vault, path, remembered[path], "")):
                self.entries[path] = entry
        gone = [path for path in remembered if path not in self.entries]
        history.remember(self._journal, vault, remembered, good, gone)
        return True

    def _embeds_changed(self, vault: Vault, path: str) -> bool:
        links = self.entries[path].links if path in self.entries else {}
        return any(
            (now := vault.resolve(*link)) != target or vault.notes.get(now or "") != stamp
            for link, (target, stamp) in links.items()
        )

    def _read(
        self, vault: Vault, path: str, last: history.Remembered | None, good: dict[str, tuple[Standard, str]]
    ) -> Entry | None:
        def faulty(faults: list[tuple[int | None, str]], unreadable: bool) -> Entry | None:
            if unreadable and last and (entry := self._last_good(vault, path, last, faults[0][1], faults[0][0])):
                return entry
            return Entry(None, [Problem(vault.alias, path, *fault) for fault in faults], {}, []) if faults else None

        if vault.is_template(path):
            return None
        try:
            text = files.read_text(vault.file(path))
        except Unreadable as error:
            if isinstance(error.__cause__, OSError):
                self.stamps[path] = _RETRY
            # It may be a standard that nobody has been able to read yet.
            suspected = (
                last or path.lower().startswith(vault.standards_folder.lower() + "/") or _head_binds(vault, path)
            )
            return faulty([(None, f"This note is not read: {error}.")] if suspected else [], True)
        if not text.strip() and last and last.binding == "required":
            return faulty([(None, "This note is empty. Delete it, or restore its text.")], True)
        if "bind" not in text[:70_000].lower() and not last:
            return None
        note = Note(path, text)
        binding = frontmatter.binding_of(note)
        if vault.ignores(note):
            return None
        if is_conflict_copy(path):
            return faulty(
                [(None, "This conflict copy does not bind. Merge it into the note, then delete it.")]
                if binding
                else [],
                False,
            )
        if (binding or last) and has_conflict_markers(text):
            return faulty([(None, "This note holds git conflict markers. Resolve them.")], True)
        if not binding:
            faults: list[tuple[int | None, str]] = list(frontmatter.why_not_a_standard(note))
            withdrawn = (
                str(note.get("ai_binding")).lower() in ("none", "false", "no", "off")
                and note.get("ai_binding") is not None
            )
            return faulty(
                faults or ([note.fault] if last and note.fault else []),
                not withdrawn and bool(faults or note.fault),
            )
        try:
            compiled = compile_standard(vault, note, binding)
        except Exception as error:  # Whatever is in one note, it must not hide the others.
            return faulty([(None, f"Palace failed on this note ({error!r:.200}). Please report that.")], True)
        expansion = compiled.expansion
        links = {link: (target, vault.notes.get(target or "")) for link, target in expansion.targets.items()}
        if expansion.damaged and last and last.binding == "required":
            self.stamps[path] = _RETRY
            return faulty([(problem.line, problem.message) for problem in expansion.problems], True)
        good[path] = (compiled.standard, compiled.self_contained)
        return Entry(compiled.standard, compiled.problems, links, expansion.embedded)

    def _last_good(
        self, vault: Vault, path: str, last: history.Remembered, cause: str, line: int | None = None
    ) -> Entry | None:
        if last.binding != "required" or not (text := history.last_good_text(self._journal, vault.root, path)):
            return None
        problem = Problem(vault.alias, path, line, f"{cause} Its last good text still binds.")
        return Entry(compile_standard(vault, Note(path, text), "required").standard, [problem] * bool(cause), {}, [])


def _head_binds(vault: Vault, path: str) -> bool:
    try:
        with open(vault.file(path), "rb") as file:
            return b"ai_binding" in file.read(4096).replace(b"\0", b"").lower()
    except OSError:
        return False
