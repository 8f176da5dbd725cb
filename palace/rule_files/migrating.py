"""Turn a note that holds a copy of its rule file into one that holds only the checks.

Palace 1.1 made such notes, and `palace import` does. What the user added by hand goes into a note of its own.
"""

import posixpath
import re
import time
from difflib import SequenceMatcher
from typing import NamedTuple, get_args

from palace.checks.schema import JUDGEMENT
from palace.errors import PalaceError
from palace.journal import slots
from palace.journal.records import BatchOrigin
from palace.rule_formats.names import folder_of
from palace.rule_formats.reading import ReadOptions, RuleFile, RuleFileReader, as_note_text
from palace.standards import batches, changes, check_notes, history, old_copies
from palace.standards.changes import NoteChange
from palace.standards.editing import EditableNote, source_of
from palace.standards.in_place.nearness import from_the_root
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.standards.outline import Outline
from palace.standards.rules import read_rules
from palace.standards.scope import Scope
from palace.vault import write
from palace.vault.note import Note
from palace.vault.properties import as_text, compose_note, set_properties

_WHY = "it now holds only its rule file's checks"
_SECONDS_AT_A_START = 2


class Migration(NamedTuple):
    old_text: str
    checks: NoteChange
    additions: NoteChange | None


def _bullets(rules: list[Rule], blocks: dict[str, list[str]]) -> str:
    """Each with its blocks as they were written, or else with what Palace infers for it now."""
    distinct = {rule.id: rule for rule in rules}.values()
    return "".join(check_notes.bullet(rule.id, rule.text, _sources(rule, blocks)) for rule in distinct)


def _sources(rule: Rule, blocks: dict[str, list[str]]) -> list[str]:
    keeps_its_strictness = check_notes.as_strict_as(rule, rule.checks) == rule.checks
    if rule.id in blocks and (keeps_its_strictness or rule.fault):
        return blocks[rule.id]
    return list(map(source_of, check_notes.as_strict_as(rule, rule.checks)))


def _heading_above(lines: list[str], at: int) -> list[str]:
    """The one that a line stands under, unless it is one itself."""
    nearest = next((number for number in range(at, -1, -1) if re.match(r"#{2,6} ", lines[number])), at)
    return [lines[nearest], ""] if nearest < at else []


def _added_lines(prose: str, base: str, left_out: list[Rule]) -> str:
    """What was added to the base, under its headings, but for the lines that are those rules."""
    lines = prose.split("\n")
    matcher = SequenceMatcher(None, [line.strip() for line in base.split("\n")], list(map(str.strip, lines)), False)
    runs = [range(start, end) for change, _, _, start, end in matcher.get_opcodes() if change in ("insert", "replace")]

    def is_left_out(line: str) -> bool:
        words = " ".join(line.lstrip(" \t>*+-").split())
        return bool(words) and (line.strip() in old_copies.HEADINGS or any(words in rule.text for rule in left_out))

    texts = []
    for run in runs:
        kept = [at for at in run if not is_left_out(lines[at])]
        if first := [at for at in kept if lines[at].strip()][:1]:
            heading = [line for line in _heading_above(lines, first[0]) if line not in old_copies.HEADINGS]
            texts.append("\n".join([*heading, *(lines[at] for at in kept if at >= first[0])]).strip("\n"))
    return "\n\n".join(texts)


def _own_body(prose: str, base: str, added: list[Rule], gone: list[Rule], blocks: dict[str, list[str]]) -> str:
    """The user's additions as they wrote them, each rule with its checks. `gone` are the file's own old rules."""
    as_written = EditableNote(f"\n{_added_lines(prose, base, gone)}\n")
    # Away from its lead-in, such as "Never:", a line would say something else.
    reworded = [rule for rule in added if not as_written.has(rule.id)]
    text = _added_lines(prose, base, gone + reworded)
    if not (text or added):
        return ""
    sources = {rule.id: _sources(rule, blocks) for rule in added}
    return check_notes.with_blocks(f"\n{text}\n", sources, {rule.id: rule.text for rule in added}).lstrip("\n")


def _additions(library: Library, note: Standard, source: RuleFile, body: str) -> NoteChange:
    vault = library.vault(note.vault)
    title = f"{posixpath.basename(note.path).removesuffix('.md')} additions"
    path = write.free_path(vault, posixpath.dirname(note.path), title)
    properties = {"type": "standard", "ai_binding": note.binding, "status": note.status}
    reach = {"applies_to": list(note.applies_to), "paths": list(note.paths or source.paths)}
    text = compose_note(properties | {key: value for key, value in reach.items() if value}, body)
    return NoteChange(note.vault, path, None, text, f"it was added by hand to {note.path}")


def _was_narrowed_by_hand(note: Standard, source: RuleFile) -> bool:
    """The copy's `paths` had a folder's name as it is, and not as a glob that fits just that name."""
    as_copied = [re.sub(r"\[([*?[{},])\]", r"\1", glob).removeprefix("/") for glob in source.paths]
    return list(note.paths) not in (source.paths, as_copied)


def plan(library: Library, note: Standard, source: RuleFile, copied: str | None) -> Migration:
    """`copied` is the text that the note was made from, if that is known. Otherwise the file's present one counts."""
    text, version = changes.open_note(library.vault(note.vault), note.path)
    body_start = Note(note.path, text).body_start
    editable = EditableNote(text)
    base = as_note_text(source.text) if copied is None else copied
    base_lines = Note("", f"\n{base}").lines
    in_base = set(Outline(base_lines, True, {rule.id for rule in note.rules}).ids)
    from_the_file = [rule for rule in note.rules if rule.id in in_base or not old_copies.may_be_an_addition(note, rule)]
    added = [rule for rule in note.rules if rule not in from_the_file]
    blocks = editable.blocks()
    agreed = [
        rule if rule.explicit else from_the_root(folder_of(source.origin), rule)
        for rule in from_the_file
        if rule.explicit or (rule.checks and note.old_copy)
    ]
    kept = {rule.id for rule in note.rules}
    struck = [rule for rule in read_rules(base_lines).rules if rule.checks and rule.id not in kept] if copied else []
    blocks |= {rule.id: [f"check: {JUDGEMENT}\n"] for rule in struck}
    body = (
        check_notes.opening(source.origin)
        + "\n"
        + _bullets(agreed + [rule._replace(checks=[]) for rule in struck], blocks)
    )
    obsolete = ["source_digest", "prose_digest", *([] if _was_narrowed_by_hand(note, source) else ["paths"])]
    new_text = set_properties(text[:body_start] + body, dict.fromkeys(obsolete) | {"follows": source.origin}, note.path)
    prose = "" if note.old_copy == "untouched" else editable.without_blocks()[body_start:]
    own_body = _own_body(prose, base, added, [rule for rule in from_the_file if rule.id not in in_base], blocks)
    return Migration(
        text,
        NoteChange(note.vault, note.path, version, new_text, _WHY),
        _additions(library, note, source, own_body) if own_body else None,
    )


def copied_by_1_1(library: Library, note: Standard) -> str | None:
    """The file's text as the note last followed it, if this machine has that."""
    text = slots.FOLLOWED_TEXT.get(library.journal, note.key)
    digest = as_text(library.vault(note.vault).read(note.path).get("source_digest"))
    return text if text is not None and old_copies.digest_of(text) == digest else None


def apply(library: Library, migration: Migration) -> None:
    """Write the notes, the old one to the backups, and bring the waiting batches along."""
    written = list(filter(None, [migration.additions, migration.checks]))
    for change in written:
        history.explain_next_change(library.journal, change.key, change.why)
        write.write_note(library.vault(change.vault), change.path, change.text or "", change.version)
    for origin in get_args(BatchOrigin):
        waiting = batches.still_fitting(
            migration.old_text, batches.items_of(library.journal, migration.checks.key, origin)
        )
        for change in written:
            note = EditableNote(change.text or "")
            own = [item for item in waiting if change is migration.checks or note.has(item["rule_id"])]
            batches.keep(library.journal, change.key, origin, batches.made_for(note.text, own))
            waiting = [item for item in waiting if item not in own]
    slots.FOLLOWED_TEXT.take(library.journal, migration.checks.key)


def migrate_own_notes(library: Library, scope: Scope) -> list[str]:
    """Migrate the project's notes in the user's own vaults, as far as time allows. Returns lines for the user."""
    deadline = time.monotonic() + _SECONDS_AT_A_START
    told = []
    for note in library.rulebook.standards:
        vault = library.vault(note.vault)
        is_the_users_own = vault.writable and not library.config.is_a_teams(note.vault)
        if not (note.old_copy and is_the_users_own) or scope.is_foreign(note) or time.monotonic() > deadline:
            continue
        sources = RuleFileReader(scope.root, ReadOptions(in_place=True)).read(posixpath.join(scope.root, note.follows))
        if not sources:
            continue
        try:
            with write.locked(vault.root, wait=0):
                if old_copies.is_one(vault.read(note.path)):  # Another conversation may have been quicker.
                    told.append(_migrated(library, note, sources[0]))
        except write.Locked:
            break
        except PalaceError as error:
            told.append(f"Palace: {note.key} keeps its copy of {note.follows} for now: {error}")
    return told


def _migrated(library: Library, note: Standard, source: RuleFile) -> str:
    migration = plan(library, note, source, copied_by_1_1(library, note))
    apply(library, migration)
    moved = f" What you had added is in {migration.additions.key}." if migration.additions else ""
    return f"Palace now reads {note.follows} where it is. {note.key} keeps its checks, and has a backup.{moved}"
