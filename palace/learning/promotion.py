"""Turn a lesson that was seen often enough into a note."""

from palace.inference.infer import checks_of
from palace.inference.statement import Statement
from palace.journal import sightings, slots
from palace.journal.records import LessonStatus
from palace.journal.sightings import Sighting
from palace.learning import lessons, notes
from palace.learning.wording import as_said, clean_rule, stands_alone
from palace.project import Project
from palace.standards import changes, likeness
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.scope import Scope
from palace.vault import write
from palace.vault.folder import Vault

_OPENS_AN_ORDER = ("Use ", "Never ", "Always ", "Do not ", "Don't ", "No ", "Prefer ")


def best_wording(seen: list[Sighting]) -> str:
    """One that stands alone; then one that can be checked; then one that opens as an order; then the shortest."""
    wordings = (clean_rule(sighting.rule) if sighting.signal == "explicit" else sighting.rule for sighting in seen)
    return min(
        wordings,
        key=lambda rule: (
            not stands_alone(rule),
            not checks_of(Statement(rule)),
            not rule.startswith(_OPENS_AN_ORDER),
            len(rule),
        ),
    )


def note_of(library: Library, lesson: str) -> Standard | None:
    return next((standard for standard in library.rulebook.standards if standard.lesson == lesson), None)


def status_of(library: Library, lesson: str) -> LessonStatus:
    """The note has the last word: accepting it in Obsidian counts, and so does deleting it."""
    if note := note_of(library, lesson):
        if note.active:
            return "learned"
        return "proposed" if note.status in ("proposed", "draft") else "rejected"
    if not (decided := lessons.decision(library.journal, lesson)):
        return "seen"
    vault = library.vaults.get(decided.get("vault", ""))
    return decided["status"] if vault and not vault.available else "rejected"


def contraries(scope: Scope, rule: str) -> list[Standard]:
    return [
        standard for standard in scope.standards if any(likeness.opposite(rule, own.text) for own in standard.rules)
    ]


def is_untouched(library: Library, standard: Standard) -> bool:
    """Whether it is a lesson as Palace wrote it, and not what a person wrote or edited."""
    if not standard.is_lesson or standard.required or len(standard.rules) != 1:
        return False
    written = lessons.decision(library.journal, standard.lesson).get("rule", standard.summary)
    return as_said(standard.rules[0].text)[:150] == as_said(written)[:150]


def supersede(library: Library, ended: list[Standard], new: NoteChange) -> None:
    for change in notes.with_deprecations(library, ended, new):
        changes.apply(library, change)
    for old in ended:
        if old.lesson:
            lessons.decide(library.journal, old.lesson, {"rule": old.summary, "superseded": True, "status": "rejected"})


def promote(library: Library, project: Project | None, lesson: str, *, accepted: bool = False) -> str:
    """Write the lesson's note, or widen the one that it has. Returns a line for the user, if anything changed."""
    vault = library.vault(Scope(library.rulebook, project).lessons_vault)
    with write.locked(vault.root, wait=3):
        scope = Scope(library.refresh(), project)
        decided = lessons.decision(library.journal, lesson)
        if scope.name in decided.get("projects", ()):
            return ""
        if decided or note_of(library, lesson):
            return _widen(library, lesson, [*decided.get("projects", ()), scope.name])
        return _write(library, scope, vault, lesson, accepted)


def _write(library: Library, scope: Scope, vault: Vault, lesson: str, accepted: bool) -> str:
    seen = [sighting for sighting in sightings.of_lesson(library.journal, lesson) if sighting.project == scope.name]
    drawn = slots.DRAWN.get(library.journal, lesson) if accepted else None
    rule = drawn["rule"] if drawn else best_wording(seen)
    if not accepted and lessons.rule_that_says(scope, rule):
        return ""
    opposed = contraries(scope, rule)
    older = [standard for standard in opposed if is_untouched(library, standard)]
    by_a_person = [standard for standard in opposed if standard not in older]
    times_said = len({sighting.session for sighting in seen if sighting.signal == "explicit"})
    said_plainly = {
        sighting.session for sighting in seen if sighting.signal == "explicit" and stands_alone(sighting.rule)
    }
    binds = accepted or (len(said_plainly) >= 3 and not vault.config.sync and not by_a_person)
    applies_to = notes.scope_value(scope.name)
    replaced = notes.replacement(library, older if binds else [], vault.alias, applies_to)
    properties = {
        "ai_binding": "recommended",
        "status": "active" if binds else "proposed",
        "applies_to": applies_to,
        "kind": "correction" if times_said else "convention",
        "source": "learned",
        "confidence": round(min(0.95, 0.5 + 0.1 * times_said), 2),
        "lesson": lesson,
        **replaced.links,
    }
    quotes = [] if vault.config.sync else list(dict.fromkeys(sighting.quote for sighting in seen))[:5]
    why = "seen again and again"
    change = notes.new_note(vault, rule, properties, why, check=drawn["check"] if drawn else None, evidence=quotes)
    supersede(library, replaced.ended, change)
    status: LessonStatus = "learned" if binds else "proposed"
    lessons.decide(
        library.journal, lesson, {"rule": rule, "status": status, "vault": vault.alias, "projects": [scope.name]}
    )
    return _learned(rule, change, lesson, older) if binds else _proposed(rule, by_a_person)


def _learned(rule: str, change: NoteChange, lesson: str, older: list[Standard]) -> str:
    replaced = f" It replaces “{older[0].summary}”" if older else ""
    undo = f"To undo it, delete that note or run `palace review --reject {lesson}`."
    return f"Palace learned “{rule}” ({change.key}).{replaced} {undo}"


def _proposed(rule: str, opposed: list[Standard]) -> str:
    clash = f" It goes against {opposed[0].key}." if opposed else ""
    return f"Palace proposes the rule “{rule}”{clash} Accept or reject it with `palace review`."


def _widen(library: Library, lesson: str, projects: list[str]) -> str:
    note = note_of(library, lesson)
    if not note or not note.active or not note.contexts or note.required or not library.vault(note.vault).writable:
        return ""
    wider = [value for value in note.applies_to if not value.lower().startswith("project:")] or ["all"]
    changes.apply(library, changes.with_properties(library, note, {"applies_to": wider}, "learned in a second project"))
    rule = lessons.decision(library.journal, lesson).get("rule", note.summary)
    lessons.decide(
        library.journal, lesson, {"rule": rule, "status": "learned", "vault": note.vault, "projects": projects}
    )
    return f"Palace now applies “{note.summary}” in every project. To undo it, edit `applies_to` in {note.key}."
