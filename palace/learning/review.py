"""What waits for the user, and what their answer does."""

from datetime import UTC, datetime
from typing import Any

from palace.errors import PalaceError
from palace.files import fingerprint
from palace.learning import promotion, sightings
from palace.learning.capture import one_line
from palace.learning.sightings import Sighting
from palace.learning.wording import as_markdown, clean_rule
from palace.project import Project
from palace.standards import changes
from palace.standards.changes import Change
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.rulebook import Scope


def _iso(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")


def _notes_by_id(library: Library) -> dict[str, Standard]:
    """Lessons' notes, and any other note with `status: proposed`."""
    standards = library.rulebook.standards
    return {
        each.lesson or fingerprint(each.key)[:8]: each for each in standards if each.lesson or each.status == "proposed"
    }


def proposals(library: Library) -> list[dict[str, Any]]:
    groups: dict[str, list[Sighting]] = {}
    for sighting in sightings.of_lesson(library.journal):
        groups.setdefault(sighting.lesson, []).append(sighting)
    notes, decided = _notes_by_id(library), library.journal.decisions.all("lesson")
    rows = []
    for name in dict.fromkeys([*groups, *notes, *decided]):
        seen, note = groups.get(name, []), notes.get(name)
        if not seen and (
            decided.get(name, {}).get("captured") or (note and note.source == "captured" and note.status != "proposed")
        ):
            continue  # It was stored at once, and never waited for anything.
        one_rule = note and len(note.rules) == 1 and note.rules[0].text
        rule = one_rule or (note and note.title) or decided.get(name, {}).get("rule") or clean_rule(seen[0].rule)
        rows.append(
            {
                "id": name,
                "rule": rule,
                "status": "proposed"
                if note and not note.lesson
                else promotion.status_of(library, name)
                if note or name in decided
                else "seen",
                "note": note and note.key,
                "sightings": [
                    {
                        "session_id": each.session,
                        "quote": each.quote,
                        "at": _iso(each.at),
                        "signal": each.signal,
                        "project": each.project,
                    }
                    for each in seen
                ],
            }
        )
    return rows


def approvals(library: Library) -> list[dict[str, Any]]:
    waiting = library.journal.decisions.all("awaiting")
    return [
        {"id": name, "reason": each["reason"], "change": each["shown"], "at": _iso(each["at"])}
        for name, each in waiting.items()
    ]


def _unknown(name: str) -> PalaceError:
    return PalaceError(f"Nothing with the id {name!r} waits for review. `palace review --json` lists the ids.")


def accept(library: Library, name: str, *, required: bool = False, wording: str | None = None) -> str:
    journal = library.journal
    if waiting := journal.decisions.get("awaiting", name):
        if wording is not None:
            raise PalaceError("An agent's change cannot be reworded here. Reject it, or accept it and edit the note.")
        planned = [Change(*each) for each in waiting["changes"]]
        for change in planned:
            changes.preview(library, change)
        for change in planned:
            changes.apply(library, change._replace(why=f"{change.why}, approved by the user"))
        journal.decisions.take("awaiting", name)
        journal.decisions.put("approved", {name: waiting["reason"]})
        return f"Approved: {', '.join(change.key for change in planned)}."
    if name not in _notes_by_id(library):
        if not (seen := sightings.of_lesson(journal, name)):
            raise _unknown(name)
        journal.decisions.take("lesson", name)
        promotion.promote(library, Project("", seen[-1].project) if seen[-1].project else None, name, accepted=True)
    note = _notes_by_id(library)[name]
    values = {"status": "active"} | ({"ai_binding": "required"} if required else {})
    project = next((Project("", each) for each in note.values_of("project:")), None)
    older = (
        promotion.contraries(library, Scope(library.rulebook, project), wording or note.summary)[0]
        if note.lesson
        else []
    )
    links, ended = promotion.replacements(
        library, [each for each in older if each.key != note.key], note.vault, list(note.applies_to)
    )
    change = changes.with_properties(library, note, values | links, "accepted by the user")
    if wording is not None and change.text:
        if len(note.rules) != 1 or f"- {note.rules[0].text}" not in change.text:
            raise PalaceError(f"{note.key} is more than one plain rule. Edit it in Obsidian, then accept it.")
        change = change._replace(
            text=change.text.replace(f"- {note.rules[0].text}", f"- {as_markdown(one_line(wording))}", 1)
        )
    promotion.supersede(library, ended, change)
    return f"{note.key} now binds as {'required' if required else note.binding}."


def reject(library: Library, name: str) -> str:
    journal = library.journal
    if journal.decisions.take("awaiting", name):
        return "Rejected; nothing was written."
    note, seen = _notes_by_id(library).get(name), sightings.of_lesson(journal, name)
    if not note and not seen:
        raise _unknown(name)
    if note and note.source.startswith("imported"):
        journal.decisions.put("rejected import", {f"{note.source} {note.applies_to[0]}": True})
    else:
        sightings.decide(journal, name, rule=note.summary if note else seen[0].rule, status="rejected")
    journal.insist()
    if not note:
        return "Rejected for good."
    version = changes.open_note(library.vault(note.vault), note.path)[1]
    moved = changes.apply(library, Change(note.vault, note.path, version, None, "rejected by the user"))
    return f"Rejected for good. Its note is now {moved['moved_to']}."
