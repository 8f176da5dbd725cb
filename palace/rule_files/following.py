"""Keep a note in step with the project's rule file that it follows.

Judgement rules follow at once. Whatever would change a check is held as it was, and waits in a batch.
"""

import os
from typing import cast

from palace import files, project
from palace.checks.kinds.base import Check
from palace.decision import trials
from palace.errors import PalaceError, Unreadable
from palace.git import Git
from palace.journal import slots
from palace.journal.records import BatchItem
from palace.line_merge import merge_lines
from palace.rule_files.importing import note_body
from palace.rule_files.reading import ReadOptions, RuleFileReader
from palace.rule_files.reconciling import Known, known_rules, prose_of, reconcile, rules_in
from palace.standards import batches, changes
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.rewriting import EditableNote
from palace.standards.scope import Scope
from palace.vault import write
from palace.vault.note import Note
from palace.vault.properties import as_text, set_properties

_OWN_TEXT = ReadOptions(inline_rule_files=False)


def digest_of(text: str) -> str:
    return files.fingerprint(*text.split())


def source_text(library: Library, scope: Scope, standard: Standard) -> str | None:
    """None if it cannot be read. A team's note follows the default branch, so no unmerged edit binds the others."""
    assert scope.project
    root = scope.project.root
    file = os.path.realpath(os.path.join(root, standard.follows))
    if not project.relative(root, file):
        return None
    if not library.vault(standard.vault).config.sync:
        return _body_of(os.path.join(root, standard.follows), RuleFileReader(root, _OWN_TEXT))
    git = Git(root, 2)
    if not (trunk := project.find_trunk(git)):
        return None

    def read_at_trunk(path: str) -> str:
        if (text := git.maybe("show", f"{trunk}:{project.relative(root, os.path.realpath(path))}")) is None:
            raise Unreadable(f"it is not on {trunk}")
        return files.normalise(text)

    return _body_of(os.path.join(root, standard.follows), RuleFileReader(root, _OWN_TEXT, read_at_trunk))


def _body_of(file: str, reader: RuleFileReader) -> str | None:
    found = reader.read(file)
    return None if reader.problems and not found else "".join(note_body(source.text) for source in found[:1])


def with_hand_edits(library: Library, standard: Standard, note: Note, source: str) -> str | None:
    """The rule file's words, with what the user changed in the note. None if both changed the same lines."""
    prose, base = prose_of(note), slots.FOLLOWED_TEXT.get(library.journal, standard.key)
    unedited = as_text(note.get("prose_digest")) == digest_of(prose)
    if unedited or (base is not None and digest_of(EditableNote("\n" + base).without_blocks()) == digest_of(prose)):
        return source
    merged = None if base is None else merge_lines(*(f"{text}\n".encode() for text in (prose, base, source)))
    return None if merged is None else merged.decode()


def digests_for(source: str) -> dict[str, str]:
    """They tell whether the file, and whether the note's words, have changed since."""
    return {"source_digest": digest_of(source), "prose_digest": digest_of(EditableNote("\n" + source).without_blocks())}


class Follower:
    def __init__(self, library: Library, scope: Scope) -> None:
        self._library, self._scope = library, scope
        following = [standard for standard in scope.visible if standard.follows and standard.contexts and scope.project]
        self.standards = [standard for standard in following if library.vault(standard.vault).writable]
        self._sources = {standard.key: source_text(library, scope, standard) for standard in self.standards}
        self._notes = {
            standard.key: changes.open_note(library.vault(standard.vault), standard.path) for standard in self.standards
        }

    def is_behind(self, standard: Standard) -> bool:
        source, note = self._sources[standard.key], Note(standard.path, self._notes[standard.key][0])
        return source is not None and digest_of(source) != as_text(note.get("source_digest"))

    def has_lost_its_file(self, standard: Standard) -> bool:
        return self._sources[standard.key] is None and not self._library.vault(standard.vault).config.sync

    def known_elsewhere(self, key: str = "") -> dict[str, Known]:
        others = (text for other, (text, _) in self._notes.items() if other != key)
        return {name: known for text in others for name, known in known_rules(text).items()}

    def in_order(self) -> list[Standard]:
        """Those that are behind. One that loses a checked rule comes last, so that another can take the rule first."""

        def loses_a_check(standard: Standard) -> bool:
            own, new = known_rules(self._notes[standard.key][0]), rules_in(self._sources[standard.key] or "")
            return any(known.is_checked and name not in new for name, known in own.items())

        return sorted(filter(self.is_behind, self.standards), key=loses_a_check)

    def _moved(self, key: str, own: dict[str, Known]) -> set[str]:
        """The rules that another file holds, and whose check binds in that file's note."""
        moved = set()
        for other in self._notes.keys() - {key}:
            theirs, in_their_file = known_rules(self._notes[other][0]), rules_in(self._sources[other] or "")
            shared = own.keys() & theirs.keys() & in_their_file.keys()
            moved |= {name for name in shared if theirs[name].binds_like(own[name])}
        return moved

    def follow(self, standard: Standard) -> str:
        """Returns a line for the user."""
        library, (text, version), source = self._library, self._notes[standard.key], self._sources[standard.key] or ""
        note, own = Note(standard.path, text), known_rules(text)
        if (prose := with_hand_edits(library, standard, note, source)) is None:
            raise PalaceError(
                "you edited the same lines in the note. Bring the changes over by hand, or run `palace enforce`"
            )
        moved = self._moved(standard.key, own)
        body, items = reconcile(prose, own, self.known_elsewhere(standard.key), moved)
        new_text = set_properties(text[: note.body_start] + body, digests_for(source), standard.path)
        changes.apply(
            library, NoteChange(standard.vault, standard.path, version, new_text, f"it follows {standard.follows}")
        )
        slots.FOLLOWED_TEXT.put(library.journal, standard.key, source)
        if waiting := self.queue(standard, items):
            return f"Palace: {standard.follows} changed. {waiting} checked rules wait in `palace review`."
        return f"Palace: {standard.follows} changed, and {standard.key} follows it."

    def queue(self, standard: Standard, items: list[BatchItem]) -> int:
        """For a note that was just written. Returns how many rules now wait."""
        journal, vault = self._library.journal, self._library.vault(standard.vault)
        text, _ = self._notes[standard.key] = changes.open_note(vault, standard.path)
        in_note, in_source = known_rules(text), rules_in(prose_of(Note(standard.path, text)))
        items = batches.made_for(text, items)
        earlier = [
            item
            for item in batches.items_of(journal, standard.key, "source")
            if item["rule_id"] in in_note and item["removes"] != (item["rule_id"] in in_source)
        ]
        to_try = [item for item in items if item["checks"] and not item["removes"]]
        candidates = [trials.Candidate(standard, cast(list[Check], item["checks"])) for item in to_try]
        for item, trial in zip(
            to_try, trials.try_checks(journal, self._scope, candidates, commits=20, max_files=200), strict=True
        ):
            item["trial"] = trial
        batches.keep(journal, standard.key, "source", earlier + items)
        return len(batches.items_of(journal, standard.key, "source"))


def follow_sources(library: Library, scope: Scope) -> list[str]:
    """Returns lines for the user."""
    follower = Follower(library, scope)
    told = [
        f"Palace: {standard.follows} cannot be read here, so {standard.key} binds as it is."
        for standard in filter(follower.has_lost_its_file, follower.standards)
    ]
    for standard in follower.in_order():
        try:
            with write.locked(library.vault(standard.vault).root, wait=2):
                told.append(follower.follow(standard))
        except write.Locked:
            continue  # Another conversation is doing this very work.
        except PalaceError as error:
            told.append(
                f"Palace: {standard.follows} changed, but {standard.key} does not follow: {str(error).rstrip('.')}."
            )
    return told
