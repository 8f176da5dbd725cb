"""Keep a note in step with the project's rule file that it follows.

Judgement rules follow at once. Whatever would change a check is held as it was, and waits in a batch.
"""

import os
from difflib import SequenceMatcher
from typing import Any, NamedTuple, cast

from palace import files, project
from palace.checks import engine
from palace.checks.kinds.base import Check
from palace.checks.schema import JUDGEMENT
from palace.errors import PalaceError, Unreadable
from palace.git import Git, merge_lines
from palace.journal import slots
from palace.journal.records import BatchItem
from palace.rule_files.importing import note_body
from palace.rule_files.reading import Reader, ReadOptions
from palace.standards import batches, changes, rewriting, trials
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import RETAINED_HEADING, Rule, Standard
from palace.standards.rewriting import EditableNote
from palace.standards.rulebook import Scope
from palace.standards.rules import read_rules
from palace.vault import write
from palace.vault.note import Note
from palace.vault.properties import as_text, set_properties

_REWORDED = 0.5
_OWN_TEXT = ReadOptions(inline_rule_files=False)


class Known(NamedTuple):
    """A rule as it binds now."""

    rule: Rule
    blocks: list[str]  # As written; empty if its checks are inferred.

    @property
    def is_checked(self) -> bool:
        return bool(self.rule.checks or self.rule.fault)

    def pinned(self) -> list[str]:
        """Blocks that keep its checks as they are, wherever the rule now stands."""
        return self.blocks or list(map(rewriting.source_of, _in_force(self.rule) or [{"check": JUDGEMENT}]))

    def pinned_for(self, new: Rule) -> list[str]:
        """A new "should" above the rule would make its blocks only warn."""
        softened = new.soft and not self.rule.soft and self.is_checked
        return [
            f"{block.rstrip()}\noutcome: block\n" if softened and "outcome:" not in block else block
            for block in self.pinned()
        ]


class Followed(NamedTuple):
    body: str
    items: list[BatchItem]


def digest_of(text: str) -> str:
    return files.fingerprint(*text.split())


def _in_force(rule: Rule) -> list[dict[str, Any]]:
    return [{"outcome": "warn", **check} if rule.soft else dict(check) for check in rule.checks]


def _rules_in(body: str) -> dict[str, Rule]:
    return {rule.id: rule for rule in read_rules(Note("", "\n" + body).lines).rules}


def has_rules(text: str) -> bool:
    return bool(_rules_in(text))


def known_rules(text: str) -> dict[str, Known]:
    blocks = EditableNote(text).blocks()
    return {rule.id: Known(rule, blocks.get(rule.id, [])) for rule in read_rules(Note("", text).lines).rules}


def _reading(rule: Rule) -> str:
    return "; ".join(map(engine.describe, rule.checks))


def _offer(rule: Rule, old: Rule | None = None) -> BatchItem:
    """What the rule file itself says; or for a reworded rule, the check that was written for it."""
    carries_over = old is not None and not rule.explicit and (old.explicit or not rule.checks)
    source = old if old and carries_over else rule
    checks = [dict(check) for check in source.checks]
    return BatchItem(
        rule_id=rule.id,
        text=rule.text,
        blocks=checks if carries_over or rule.explicit else [],
        checks=checks,
        removes=False,
        was=f"“{old.text[:200]}”: {_reading(old)}" if old else "",
        reading=_reading(source) or "left to judgement",
        trial=None,
    )


def _removal(rule: Rule) -> BatchItem:
    return _offer(rule) | {"removes": True, "was": _reading(rule), "reading": "none: the rule is gone from the file"}


def _earlier_wording(rule: Rule, gone: list[Rule]) -> Rule | None:
    scored = [(SequenceMatcher(None, rule.text[:300].lower(), old.text[:300].lower()).ratio(), old) for old in gone]
    likeness, nearest = max(scored, key=lambda pair: pair[0], default=(0, None))
    return nearest if likeness >= _REWORDED else None


def _reconcile(prose: str, own: dict[str, Known], siblings: dict[str, Known], elsewhere: set[str]) -> Followed:
    """`siblings` are the rules of the project's other following notes; `elsewhere`, those that their files now hold."""
    new, known = _rules_in(prose), siblings | own
    gone = {name: old for name, old in own.items() if old.is_checked and name not in new and name not in elsewhere}
    reworded = [old.rule for old in gone.values()]
    pins, items = {}, []
    for rule in new.values():
        if old := known.get(rule.id):
            differs = _in_force(rule) != _in_force(old.rule)
            if old.blocks or differs:
                pins[rule.id] = old.pinned_for(rule)
            if differs and (rule.explicit or not old.blocks):
                items.append(_offer(rule) | {"was": _reading(old.rule)})
        elif (earlier := _earlier_wording(rule, reworded)) or rule.checks:
            pins[rule.id] = [f"check: {JUDGEMENT}\n"] if rule.checks else []
            items.append(_offer(rule, earlier))
    body = EditableNote("\n" + prose).with_blocks(pins).strip("\n") + "\n"
    if gone:
        retained = "".join(f"- {old.rule.text}\n" for old in gone.values())
        body += f"\n{RETAINED_HEADING}\n" + EditableNote("\n" + retained).with_blocks(
            {name: old.pinned() for name, old in gone.items()}
        )
    return Followed(body, items + [_removal(old.rule) for old in gone.values()])


def source_text(library: Library, scope: Scope, standard: Standard) -> str | None:
    """None if it cannot be read. A team's note follows the default branch, so no unmerged edit binds the others."""
    assert scope.project
    root = scope.project.root
    file = os.path.realpath(os.path.join(root, standard.follows))
    if not project.relative(root, file):
        return None
    if not library.vault(standard.vault).config.sync:
        return _body_of(os.path.join(root, standard.follows), Reader(root, _OWN_TEXT))
    git, named = Git(root, 2), project.default_branch(root)
    trunks = [f"origin/{named}"] if named else ["origin/main", "origin/master", "main", "master"]
    if not (trunk := next((name for name in trunks if git.maybe("rev-parse", "--verify", name)), None)):
        return None

    def read_at_trunk(path: str) -> str:
        if (text := git.maybe("show", f"{trunk}:{project.relative(root, os.path.realpath(path))}")) is None:
            raise Unreadable(f"it is not on {trunk}")
        return files.normalise(text)

    return _body_of(os.path.join(root, standard.follows), Reader(root, _OWN_TEXT, read_at_trunk))


def _body_of(file: str, reader: Reader) -> str | None:
    found = reader.read(file)
    return None if reader.problems and not found else "".join(note_body(source.text) for source in found[:1])


def _with_hand_edits(library: Library, standard: Standard, note: Note, source: str) -> str:
    body = EditableNote(note.text).without_blocks()[note.body_start :]
    prose = body.partition(f"\n{RETAINED_HEADING}\n")[0].strip("\n")
    base = slots.FOLLOWED_TEXT.get(library.journal, standard.key)
    unedited = as_text(note.get("prose_digest")) == digest_of(prose)
    if unedited or (base is not None and digest_of(EditableNote("\n" + base).without_blocks()) == digest_of(prose)):
        return source
    if base is None or (merged := merge_lines(*(f"{text}\n".encode() for text in (prose, base, source)))) is None:
        raise PalaceError(
            "you edited the same lines in the note. Bring the changes over by hand, or run `palace enforce`"
        )
    return merged.decode()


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

    def follow(self, standard: Standard) -> str:
        """Returns a line for the user."""
        library, (text, version), source = self._library, self._notes[standard.key], self._sources[standard.key] or ""
        note, own = Note(standard.path, text), known_rules(text)
        prose = _with_hand_edits(library, standard, note, source)
        moved = {name for key, other in self._sources.items() if key != standard.key for name in _rules_in(other or "")}
        body, items = _reconcile(prose, own, self.known_elsewhere(standard.key), moved)
        new_text = set_properties(text[: note.body_start] + body, digests_for(source), standard.path)
        after = known_rules(new_text)
        if any(
            old.rule.checks and name not in moved and not (name in after and after[name].rule.checks)
            for name, old in own.items()
        ):
            raise PalaceError(
                "that would switch a check off. Close the code block or comment that the file leaves open"
            )
        changes.apply(
            library, NoteChange(standard.vault, standard.path, version, new_text, f"it follows {standard.follows}")
        )
        slots.FOLLOWED_TEXT.put(library.journal, standard.key, source)
        if waiting := self._queue(standard, items, after, set(_rules_in(prose))):
            return f"Palace: {standard.follows} changed. {waiting} checked rules wait in `palace review`."
        return f"Palace: {standard.follows} changed, and {standard.key} follows it."

    def _queue(self, standard: Standard, items: list[BatchItem], in_note: dict[str, Known], in_source: set[str]) -> int:
        journal = self._library.journal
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
    for standard in filter(follower.is_behind, follower.standards):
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
