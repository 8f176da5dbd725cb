"""What waits for the user, and what their answer does."""

from datetime import UTC, datetime
from typing import NotRequired, TypedDict

from palace.errors import PalaceError
from palace.files import fingerprint
from palace.journal import sightings, slots
from palace.journal.records import AwaitingApproval, BatchItem, Lesson, LessonStatus, TriedCheck
from palace.journal.sightings import Sighting, Signal
from palace.learning import lessons, notes, promotion
from palace.learning.wording import as_markdown, clean_rule, one_line
from palace.project import Project
from palace.standards import batches, changes
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.scope import Scope


class Seen(TypedDict):
    session_id: str
    quote: str
    at: str
    signal: Signal
    project: str


class ProposedLesson(TypedDict):
    id: str
    rule: str
    status: LessonStatus
    note: str | None
    sightings: list[Seen]
    check: TriedCheck | None


class Approval(TypedDict):
    id: str
    reason: str
    change: str
    at: str
    checks: NotRequired[list[BatchItem]]


def _iso(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")


def _notes_by_id(library: Library) -> dict[str, Standard]:
    """Lessons' notes, and any other note with `status: proposed`."""
    standards = library.rulebook.standards
    return {
        note.lesson or fingerprint(note.key)[:8]: note for note in standards if note.lesson or note.status == "proposed"
    }


def _seen(sighting: Sighting) -> Seen:
    at, _, signal, session, project, _, quote = sighting
    return Seen(session_id=session, quote=quote, at=_iso(at), signal=signal, project=project)


def _wording(note: Standard | None, decided: Lesson, seen: list[Sighting]) -> str:
    if note:
        return note.rules[0].text if len(note.rules) == 1 else note.title
    return decided.get("rule") or clean_rule(seen[0].rule)


def _status(library: Library, name: str, note: Standard | None, decided: Lesson, seen: list[Sighting]) -> LessonStatus:
    if note and not note.lesson:
        return "proposed"
    if note or decided:
        return promotion.status_of(library, name)
    return "proposed" if any(sighting.signal in lessons.FROM_THE_PAST for sighting in seen) else "seen"


def proposals(library: Library) -> list[ProposedLesson]:
    groups: dict[str, list[Sighting]] = {}
    for sighting in sightings.every(library.journal):
        groups.setdefault(sighting.lesson, []).append(sighting)
    known_notes, decisions = _notes_by_id(library), slots.LESSONS.all(library.journal)
    found = []
    for name in dict.fromkeys([*groups, *known_notes, *decisions]):
        seen, note, decided = groups.get(name, []), known_notes.get(name), decisions.get(name, {})
        stored_at_once = decided.get("captured") or (note and note.source == "captured" and note.status != "proposed")
        if seen or not stored_at_once:
            drawn = None if note else slots.DRAWN.get(library.journal, name)
            proposal = ProposedLesson(
                id=name,
                rule=drawn["rule"] if drawn else _wording(note, decided, seen),
                status=_status(library, name, note, decided, seen),
                note=note.key if note else None,
                sightings=list(map(_seen, seen)),
                check=drawn["tried"] if drawn else None,
            )
            found.append(proposal)
    return found


def approvals(library: Library) -> list[Approval]:
    found = [
        Approval(id=name, reason=waiting["reason"], change=waiting["shown"], at=_iso(waiting["at"]))
        for name, waiting in slots.AWAITING.all(library.journal).items()
    ]
    for name, batch in batches.waiting(library.journal).items():
        reason, shown = batches.REASONS[batch["origin"]], batches.describe(batch["standard"], batch["items"])
        found.append(Approval(id=name, reason=reason, change=shown, at=_iso(batch["at"]), checks=batch["items"]))
    return found


def _unknown(name: str) -> PalaceError:
    return PalaceError(f"Nothing with the id {name!r} waits for review. `palace review --json` lists the ids.")


def _approve(library: Library, name: str, waiting: AwaitingApproval) -> str:
    planned = [NoteChange(*fields) for fields in waiting["changes"]]
    for change in planned:
        changes.preview(library, change)
    for change in planned:
        changes.apply(library, change._replace(why=f"{change.why}, approved by the user"))
    slots.AWAITING.take(library.journal, name)
    return f"Approved: {', '.join(change.key for change in planned)}."


def _note_for(library: Library, name: str) -> Standard:
    """A lesson that was seen too rarely to have a note gets one now."""
    if name not in _notes_by_id(library):
        if not (seen := sightings.of_lesson(library.journal, name)):
            raise _unknown(name)
        slots.LESSONS.take(library.journal, name)
        promotion.promote(library, Project("", seen[-1].project) if seen[-1].project else None, name, accepted=True)
    return _notes_by_id(library)[name]


def _reworded(note: Standard, change: NoteChange, wording: str) -> NoteChange:
    if len(note.rules) != 1 or not change.text or f"- {note.rules[0].text}" not in change.text:
        raise PalaceError(f"{note.key} is more than one plain rule. Edit it in Obsidian, then accept it.")
    return change._replace(
        text=change.text.replace(f"- {note.rules[0].text}", f"- {as_markdown(one_line(wording))}", 1)
    )


def accept(library: Library, name: str, *, required: bool = False, wording: str | None = None) -> str:
    if waiting := slots.AWAITING.get(library.journal, name):
        if wording is not None:
            raise PalaceError("An agent's change cannot be reworded here. Reject it, or accept it and edit the note.")
        return _approve(library, name, waiting)
    note = _note_for(library, name)
    scope = Scope(library.rulebook, next((Project("", project) for project in note.values_of("project:")), None))
    opposed = promotion.contraries(scope, wording or note.summary) if note.lesson else []
    older = [old for old in opposed if old.key != note.key and promotion.is_untouched(library, old)]
    replaced = notes.replacement(library, older, note.vault, list(note.applies_to))
    values = {"status": "active", "ai_binding": "required"} if required else {"status": "active"}
    change = changes.with_properties(library, note, values | replaced.links, "accepted by the user")
    promotion.supersede(library, replaced.ended, change if wording is None else _reworded(note, change, wording))
    return f"{note.key} now binds as {values.get('ai_binding', note.binding)}."


def reject(library: Library, name: str) -> str:
    journal = library.journal
    if slots.AWAITING.take(journal, name):
        return "Rejected; nothing was written."
    note, seen = _notes_by_id(library).get(name), sightings.of_lesson(journal, name)
    if not note and not seen:
        raise _unknown(name)
    if note and note.source.startswith("imported"):
        slots.REJECTED_IMPORTS.put(journal, f"{note.source} {note.applies_to[0]}", True)
    else:
        lessons.decide(journal, name, {"rule": note.summary if note else seen[0].rule, "status": "rejected"})
    journal.insist()
    if not note:
        return "Rejected for good."
    version = changes.open_note(library.vault(note.vault), note.path)[1]
    moved = changes.apply(library, NoteChange(note.vault, note.path, version, None, "rejected by the user"))
    return f"Rejected for good. Its note is now {moved['moved_to']}."
