"""Make each rule file a note, and keep that note in step without undoing the user's edits."""

import os
from itertools import count
from typing import Literal, NamedTuple, TypedDict

from palace import cache, files, folders
from palace.errors import PalaceError, Problem
from palace.journal import slots
from palace.line_merge import merge_lines
from palace.project import Project, find_project
from palace.redact import redact, secret_line
from palace.rule_files.finding import find_rule_files
from palace.rule_formats.reading import ReadOptions, RuleFile, RuleFileReader, as_note_text
from palace.standards import changes, clashes, history
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.scope import Scope
from palace.vault import write
from palace.vault.folder import Vault
from palace.vault.note import Note
from palace.vault.properties import as_list, as_text, compose_note, set_properties

ImportOutcome = Literal["created", "updated", "unchanged", "kept", "rejected earlier"]


class NoteRow(TypedDict):
    source: str
    path: str
    outcome: ImportOutcome
    rules: int
    checks: int


class PairRow(TypedDict):
    note: str
    rule: str
    other_note: str
    other_rule: str


class Imported(NamedTuple):
    vault: str
    notes: list[NoteRow]
    duplicates: list[PairRow]
    contradictions: list[PairRow]
    problems: list[Problem]


class _Wording(NamedTuple):
    """What a rule file said, or what its note says."""

    body: str
    paths: list[str]


def _base_file(vault: Vault, import_id: str) -> str:
    return folders.state("imports", f"{files.fingerprint(vault.root)}-{import_id}")


def last_imported(vault: Vault, note: Standard) -> str | None:
    """The rule file's text when it was last imported into the note, if that was on this machine."""
    stored = cache.load(_base_file(vault, as_text(vault.read(note.path).get("import_id"))))
    return _Wording(*stored).body if stored else None


def _merged(base: _Wording | None, edited: str, source: str) -> str | None:
    """The user's edits and the source's changes together; None if they touch the same lines."""
    if edited == source or (base and source == base.body):
        return edited
    if not base:
        return None
    merged = merge_lines(f"{edited}\n".encode(), f"{base.body}\n".encode(), f"{source}\n".encode())
    return None if merged is None else merged.decode().removesuffix("\n")


class _Importer:
    def __init__(self, library: Library, vault: Vault, project: str, activate: bool) -> None:
        self._library, self._journal = library, library.journal
        self._vault, self._project, self._activate = vault, project, activate
        self.problems: list[Problem] = []
        self._taken = {path.casefold() for path in vault.notes}
        self._following = {standard.path for standard in library.rulebook.standards if standard.follows}
        self._known = {
            as_text(vault.read(standard.path).get("import_id")): standard.path
            for standard in library.rulebook.standards
            if standard.vault == vault.alias and standard.source.startswith("imported")
        }

    def _free_path(self, title: str, project: str) -> str:
        folder = f"{self._vault.standards_folder}/Imported/{write.safe_name(project.rpartition('/')[2] or 'User')}"
        if self._vault.hides(folder + "/"):
            folder += " rules"
        stem, numbers = f"{folder}/{write.safe_name(title)}", count(2)
        path = f"{stem}.md"
        while path.casefold() in self._taken or os.path.lexists(self._vault.file(path)):
            path = f"{stem} {next(numbers)}.md"
        self._taken.add(path.casefold())
        return path

    def _body(self, source: RuleFile) -> str:
        if redact(source.text, only_sure=True) != source.text:
            message = "This looks like a secret; the note has it masked."
            self.problems.append(Problem("", source.file, secret_line(source.text), message))
        return as_note_text(source.text)

    def take(self, source: RuleFile) -> tuple[str, ImportOutcome]:
        """The note's path, and what became of it."""
        project = "" if source.for_user and source.origin.startswith("~/.") else self._project
        applies_to = f"project:{project}" if project else "all"
        name = files.fingerprint(project, source.origin, source.part)
        new = _Wording(self._body(source), source.paths)
        base_file = _base_file(self._vault, name)
        base = _Wording(*stored) if (stored := cache.load(base_file)) else None
        if (path := self._known.get(name)) in self._following:
            return path or "", "unchanged"  # It is enforced, so the file itself binds.
        if path:
            outcome = self._update(path, source, new, base)
        elif slots.REJECTED_IMPORTS.get(self._journal, f"imported from {source.origin} {applies_to}"):
            return "", "rejected earlier"
        else:
            path, outcome = self._free_path(source.title, project), "created"
            self._create(path, source, new.body, {"applies_to": [applies_to], "import_id": name})
        if outcome != "kept" and base != new:
            cache.save(base_file, tuple(new))
        return path, outcome

    def _create(self, path: str, source: RuleFile, body: str, identity: dict[str, object]) -> None:
        values = {
            "type": "standard",
            "ai_binding": "recommended" if source.always else "optional",
            "status": "active" if self._activate else "proposed",
            "paths": source.paths,
            "priority": source.priority / 1000,
            "source": f"imported from {source.origin}",
            **identity,
        }
        history.explain_next_change(self._journal, f"{self._vault.alias}:{path}", f"imported from {source.origin}")
        write.write_note(self._vault, path, compose_note(values, body), None)

    def _new_properties(self, note: Note, new: _Wording, base: _Wording | None) -> dict[str, object]:
        values: dict[str, object] = {}
        if self._activate and as_text(note.get("status")) == "proposed":
            values["status"] = "active"
        if base and as_list(note.get("paths")) == base.paths != new.paths:
            values["paths"] = new.paths or None
        return values

    def _update(self, path: str, source: RuleFile, new: _Wording, base: _Wording | None) -> ImportOutcome:
        old_text, version = changes.open_note(self._vault, path)
        note, text = Note(path, old_text), old_text
        edited = old_text[note.body_start :].rstrip()
        if (merged := _merged(base, edited, new.body)) is None:
            message = (
                f"Both this note and {source.origin} have changed. Your note is kept; bring the changes over by hand."
            )
            self.problems.append(Problem(self._vault.alias, path, None, message))
        elif merged != edited:
            text = f"{old_text[: note.body_start]}{merged}\n"
        if values := self._new_properties(note, new, base):
            text = set_properties(text, values, path)
        change = NoteChange(self._vault.alias, path, version, text, f"imported again from {source.origin}")
        if text != old_text:
            if self._waits_for_approval(note, change):
                return "kept"
            history.explain_next_change(self._journal, change.key, change.why)
            write.write_note(self._vault, path, text, version)
        if merged is None:
            return "kept"
        return "unchanged" if text == old_text else "updated"

    def _waits_for_approval(self, note: Note, change: NoteChange) -> bool:
        if self._activate or as_text(note.get("ai_binding")).lower() != "required":
            return False
        if reason := changes.needs_approval(self._library, change):
            changes.await_approval(self._library, [change], reason)
            self.problems.append(
                Problem(change.vault, change.path, None, f"This {reason}, so it waits in `palace review`.")
            )
        return bool(reason)


def _located(given: str) -> tuple[str, Project | None]:
    """The real path, though a file keeps its own name; and its project, unless it is a user-level file."""
    path = os.path.abspath(os.path.expanduser(given))
    if not os.path.exists(path):
        raise PalaceError(f"{given} does not exist. Give a project's folder, or a rule file.")
    if os.path.isdir(path):
        path = folder = os.path.realpath(path)
    else:
        folder = os.path.realpath(os.path.dirname(path))
        path = os.path.join(folder, os.path.basename(path))
    homes = (os.path.realpath(folders.client_home(name)) for name in (".claude", ".codex", ".gemini"))
    return path, None if any(files.is_within(folder, home) for home in homes) else find_project(folder)


def _without_copies(sources: list[RuleFile]) -> list[RuleFile]:
    """Projects keep one text under two names, for two clients."""
    first = {(source.text, *source.paths, source.for_user): source for source in reversed(sources)}
    return [source for source in sources if source in first.values()]


def _orphans(scope: Scope, folder: str, taken: set[str]) -> list[Problem]:
    """The notes that were imported from this folder of the project, and whose source no longer has rules of its own."""
    root, found = scope.project.root if scope.project else "", []
    for standard in scope.visible if root else ():
        origin = standard.source.removeprefix("imported from ")
        is_from_here = (
            origin != standard.source and standard.contexts and files.is_within(os.path.join(root, origin), folder)
        )
        if is_from_here and origin[0] != "~" and standard.active and not standard.follows and origin not in taken:
            message = (
                f"Its source, {origin}, is gone or has no rules of its own. Delete this note, or keep it as yours."
            )
            found.append(Problem(standard.vault, standard.path, None, message))
    return found


def _row(library: Library, alias: str, source: str, path: str, outcome: ImportOutcome) -> NoteRow:
    rules = standard.rules if (standard := library.rulebook.find(f"{alias}:{path}")) else []
    return NoteRow(
        source=source, path=path, outcome=outcome, rules=len(rules), checks=sum(bool(rule.checks) for rule in rules)
    )


def _pairs_with(imported: set[str], pairs: list[clashes.Pair]) -> list[PairRow]:
    return [
        PairRow(note=first.key, rule=rule.text, other_note=second.key, other_rule=other.text)
        for (first, rule), (second, other) in pairs
        if {first.key, second.key} & imported
    ]


def import_rules(library: Library, given: str, options: ReadOptions, *, activate: bool, alias: str | None) -> Imported:
    path, project = _located(given)
    vault = library.vault(alias or Scope(library.rulebook, project).lessons_vault)
    write.require_writable(vault)
    reader, taken = RuleFileReader(project.root if project else None, options), []
    found = find_rule_files(reader, path, options.follow)
    with write.locked(vault.root):
        library.refresh()
        importer = _Importer(library, library.vault(vault.alias), project.name if project else "", activate)
        for source in _without_copies([source for file in found for source in reader.read(file)]):
            try:
                taken.append((source.origin, *importer.take(source)))
            except PalaceError as error:
                importer.problems.append(Problem("", source.file, None, str(error)))
    scope = Scope(library.refresh(), project)
    rows = [_row(library, vault.alias, *entry) for entry in taken]
    imported = {f"{vault.alias}:{row['path']}" for row in rows}
    compared = [
        standard
        for standard in scope.rulebook.standards
        if standard.key in imported or (standard.active and not scope.is_foreign(standard))
    ]
    duplicates = _pairs_with(imported, clashes.duplicates(compared))
    contradictions = _pairs_with(imported, clashes.contradictions(compared))
    return Imported(
        vault.alias,
        rows,
        duplicates,
        contradictions,
        reader.problems + importer.problems + _orphans(scope, path, {row["source"] for row in rows}),
    )
