"""Make each rule file a note, and keep that note in step without undoing the user's edits."""

import os
from typing import Any

from palace import files, folders
from palace.errors import PalaceError, Problem
from palace.git import merge_lines
from palace.project import find_project
from palace.redact import redact, secret_line
from palace.sharing.rule_files import Reader, RuleFile
from palace.standards import changes, history, lint
from palace.standards.library import Library
from palace.standards.rulebook import Scope
from palace.vault import write
from palace.vault.folder import Vault
from palace.vault.note import Note
from palace.vault.properties import as_list, as_text, compose_note, set_properties


def _merged(base: str, edited: str, source: str) -> str | None:
    """The user's edits and the source's changes together; None if they touch the same lines."""
    if edited in (base, source) or source == base:
        return edited if source == base else source
    merged = merge_lines(f"{edited}\n".encode(), f"{base}\n".encode(), f"{source}\n".encode())
    return None if merged is None else merged.decode().removesuffix("\n")


class _Importer:
    def __init__(self, library: Library, vault: Vault, project: str, activate: bool) -> None:
        self._journal, self._vault, self._project, self._activate = library.journal, vault, project, activate
        self._library = library
        self.problems: list[Problem] = []
        self._taken = {path.casefold() for path in vault.notes}
        self._known: dict[str, str] = {}
        for standard in (
            each
            for each in library.rulebook.standards
            if each.vault == vault.alias and each.source.startswith("imported")
        ):
            if name := as_text(vault.read(standard.path).get("import_id")):
                self._known[name] = standard.path

    def _free_path(self, source: RuleFile, project: str) -> str:
        folder = f"{self._vault.standards_folder}/Imported/{write.safe_name(project.rpartition('/')[2] or 'User')}"
        if self._vault.hides(folder + "/"):
            folder += " rules"
        stem, number = f"{folder}/{write.safe_name(source.title)}", 1
        while (path := f"{stem}{f' {number}' * (number > 1)}.md").casefold() in self._taken or os.path.lexists(
            self._vault.file(path)
        ):
            number += 1
        self._taken.add(path.casefold())
        return path

    def take(self, source: RuleFile) -> tuple[str, str]:
        """The note's path, and whether it was created, updated, unchanged or kept."""
        project = "" if source.for_user and source.origin.startswith("~/.") else self._project
        scope_value = f"project:{project}" if project else "all"
        name = files.fingerprint(project, source.origin, source.part)
        # In other tools' files these are plain text; here they would hide or embed something.
        body = redact(source.text.rstrip(), only_sure=True)
        if body != source.text.rstrip():
            self.problems.append(
                Problem("", source.file, secret_line(source.text), "This looks like a secret; the note has it masked.")
            )
        if Note("", "\n" + body).body != body.strip("\n") or "![[" in body:
            body = body.replace("%%", r"\%\%").replace("![[", r"!\[\[")
        base_file = folders.state("imports", f"{files.fingerprint(self._vault.root)}-{name}")
        base, path = files.load_cached(base_file), self._known.get(name)
        if path:
            outcome = self._update(path, source, body, base)
        elif self._journal.decisions.get("rejected import", f"imported from {source.origin} {scope_value}"):
            return "", "rejected earlier"
        else:
            path, outcome = self._free_path(source, project), "created"
            values = {
                "type": "standard",
                "ai_binding": "recommended" if source.always else "optional",
                "status": "active" if self._activate else "proposed",
                "applies_to": [scope_value],
                "paths": source.paths,
                "priority": source.priority / 1000,
                "source": f"imported from {source.origin}",
                "import_id": name,
            }
            history.explain_next_change(self._journal, f"{self._vault.alias}:{path}", f"imported from {source.origin}")
            write.write_note(self._vault, path, compose_note(values, body), None)
        if outcome != "kept" and base != (body, source.paths):
            files.save_cached(base_file, (body, source.paths))
        return path, outcome

    def _update(self, path: str, source: RuleFile, body: str, base: tuple[str, list[str]] | None) -> str:
        text, version = changes.open_note(self._vault, path)
        note = Note(path, text)
        edited, paths = text[note.body_start :].rstrip(), as_list(note.get("paths"))
        merged = _merged(base[0], edited, body) if base else edited if edited == body else None
        if merged is None:
            message = (
                f"Both this note and {source.origin} have changed. Your note is kept; bring the changes over by hand."
            )
            self.problems.append(Problem(self._vault.alias, path, None, message))
        values: dict[str, Any] = (
            {"status": "active"} if self._activate and as_text(note.get("status")) == "proposed" else {}
        )
        values |= {"paths": source.paths or None} if base and paths == base[1] != source.paths else {}
        new = text if merged in (None, edited) else f"{text[: note.body_start]}{merged}\n"
        new = set_properties(new, values, path) if values else new
        change = changes.Change(self._vault.alias, path, version, new, f"imported again from {source.origin}")
        binds = as_text(note.get("ai_binding")).lower() == "required"
        if new != text and binds and not self._activate and (reason := changes.needs_approval(self._library, change)):
            changes.await_approval(self._library, [change], reason)
            self.problems.append(
                Problem(self._vault.alias, path, None, f"This {reason}, so it waits in `palace review`.")
            )
            return "kept"
        if new != text:
            history.explain_next_change(self._journal, change.key, change.why)
            write.write_note(self._vault, path, new, version)
        return "kept" if merged is None else "updated" if new != text else "unchanged"


def import_rules(
    library: Library,
    given: str,
    *,
    activate: bool = False,
    alias: str | None = None,
    follow: bool = False,
    exported: bool = False,
) -> dict[str, Any]:
    path = os.path.abspath(os.path.expanduser(given))
    if not os.path.exists(path):
        raise PalaceError(f"{given} does not exist. Give a project's folder, or a rule file.")
    path = (
        os.path.realpath(path)
        if os.path.isdir(path)
        else os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    )
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    at_user_level = os.path.relpath(folder, os.path.realpath(os.path.expanduser("~"))).startswith(
        (".claude", ".codex", ".gemini")
    )
    project = None if at_user_level else find_project(folder)
    vault = library.vault(alias or Scope(library.rulebook, project).lessons_vault)
    write.require_writable(vault)
    reader, rows = Reader(project.root if project else None, follow=follow, exported=exported), []
    with write.locked(vault.root):
        library.refresh()
        importer = _Importer(library, library.vault(vault.alias), project.name if project else "", activate)
        for source in (each for file in reader.find(path) for each in reader.read(file)):
            try:
                rows.append(
                    {"source": source.origin, **dict(zip(("path", "outcome"), importer.take(source), strict=True))}
                )
            except PalaceError as error:
                importer.problems.append(Problem("", source.file, None, str(error)))
    standards = {each.path: each for each in library.refresh().standards if each.vault == vault.alias}
    for row in rows:
        rules = standards[row["path"]].rules if row["path"] in standards else []
        row |= {"rules": len(rules), "checks": sum(bool(rule.checks) for rule in rules)}  # type: ignore[dict-item]
    imported = {f"{vault.alias}:{row['path']}" for row in rows}
    scope = Scope(library.rulebook, project)
    compared = [
        each
        for each in library.rulebook.standards
        if each.key in imported or (each.active and not scope.is_foreign(each))
    ]
    contradictions, duplicates = (
        [
            {"note": first.key, "rule": rule.text, "other_note": second.key, "other_rule": other.text}
            for first, rule, second, other in pairs
            if {first.key, second.key} & imported
        ]
        for pairs in lint.clashes(compared)
    )
    problems = [each._asdict() for each in reader.problems + importer.problems]
    return {
        "vault": vault.alias,
        "notes": rows,
        "duplicates": duplicates,
        "contradictions": contradictions,
        "problems": problems,
    }
