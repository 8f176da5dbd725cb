"""Turn a lesson that was seen often enough into a note."""

from typing import Any

from palace.learning import notes, sightings
from palace.learning.sightings import Sighting
from palace.learning.wording import as_said, clean_rule
from palace.project import Project
from palace.standards import changes
from palace.standards.changes import Change
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.prose.infer import checks_of
from palace.standards.prose.sentences import Statement
from palace.standards.rulebook import Scope
from palace.vault import write


def best_wording(seen: list[Sighting]) -> str:
    """One that can be checked, if there is one; then one that opens as an order; then the shortest."""

    def merit(rule: str) -> tuple[bool, bool, int]:
        orders = rule.startswith(("Use ", "Never ", "Always ", "Do not ", "Don't ", "No ", "Prefer "))
        return not checks_of(Statement(rule)), not orders, len(rule)

    return min((clean_rule(each.rule) if each.signal == "explicit" else each.rule for each in seen), key=merit)


def note_of(library: Library, lesson: str) -> Standard | None:
    return next((each for each in library.rulebook.standards if each.lesson == lesson), None)


def status_of(library: Library, lesson: str) -> str:
    """The note has the last word: accepting it in Obsidian counts, and so does deleting it."""
    decided = sightings.decision(library.journal, lesson)
    if note := note_of(library, lesson):
        return "learned" if note.active else "proposed" if note.status in ("proposed", "draft") else "rejected"
    vault = library.vaults.get(decided.get("vault", ""))
    return "seen" if not decided else decided["status"] if vault and not vault.available else "rejected"


def contraries(library: Library, scope: Scope, rule: str) -> tuple[list[Standard], list[Standard]]:
    """The standards that say the opposite: lessons as Palace wrote them, and those that a person wrote or edited."""

    def is_untouched(standard: Standard) -> bool:
        written = sightings.decision(library.journal, standard.lesson).get("rule", standard.summary)
        words = [as_said(each.text) for each in standard.rules]
        return (
            standard.is_lesson
            and not standard.required
            and len(words) == 1
            and words[0][:150] == as_said(written)[:150]
        )

    found = {standard.key: standard for standard, _ in notes.related(scope, rule)[1]}.values()
    return [each for each in found if is_untouched(each)], [each for each in found if not is_untouched(each)]


def replacements(
    library: Library, older: list[Standard], vault: str, applies_to: list[str]
) -> tuple[dict[str, Any], list[Standard]]:
    """The new note's properties for replacing the older ones, and those of them that it ends."""
    properties: dict[str, Any] = {}
    ended = []
    for old in older:
        links, ends = notes.replacement(library, old, vault, applies_to)
        properties |= {key: [*properties.get(key, ()), *value] for key, value in links.items()}
        ended += [old] * ends
    return properties, ended


def supersede(library: Library, ended: list[Standard], change: Change) -> None:
    # The old rules go first: a crash in between must not leave both in force.
    for each in (*(notes.deprecation(library, old, change) for old in ended), change):
        changes.apply(library, each)
    for old in (each for each in ended if each.lesson):
        sightings.decide(library.journal, old.lesson, rule=old.summary, superseded=True, status="rejected")


def promote(library: Library, project: Project | None, lesson: str, *, accepted: bool = False) -> str:
    """Write the lesson's note, or widen the one that it has. Returns a line for the user, if anything changed."""
    journal = library.journal
    vault = library.vault(Scope(library.rulebook, project).lessons_vault)
    with write.locked(vault.root, wait=3):
        scope = Scope(library.refresh(), project)
        decided = sightings.decision(journal, lesson)
        if scope.name in decided.get("projects", ()):
            return ""
        if decided or note_of(library, lesson):
            return _widen(library, lesson, [*decided.get("projects", ()), scope.name])
        seen = [each for each in sightings.of_lesson(journal, lesson) if each.project == scope.name]
        rule, said = best_wording(seen), [each for each in seen if each.signal == "explicit"]
        if notes.related(scope, rule)[0] and not accepted:
            return ""
        older, by_a_person = contraries(library, scope, rule)
        conversations = len({each.session for each in said})
        binds = accepted or (conversations >= 3 and not vault.config.sync and not by_a_person)
        applies_to = notes.scope_value(scope.name)
        properties = {
            "ai_binding": "recommended",
            "status": "active" if binds else "proposed",
            "applies_to": applies_to,
            "kind": "correction" if said else "convention",
            "source": "learned",
            "confidence": round(min(0.95, 0.5 + 0.1 * conversations), 2),
            "lesson": lesson,
        }
        links, ended = replacements(library, older if binds else [], vault.alias, applies_to)
        quotes = [] if vault.config.sync else list(dict.fromkeys(each.quote for each in seen))[:5]
        change = notes.new_note(
            vault,
            rule,
            properties | links,
            f"seen in {len({each.session for each in seen})} conversations",
            evidence=quotes,
        )
        supersede(library, ended, change)
        status = "learned" if binds else "proposed"
        sightings.decide(journal, lesson, rule=rule, status=status, vault=vault.alias, projects=[scope.name])
    if not binds:
        clash = f" It goes against {by_a_person[0].key}." if by_a_person else ""
        return f"Palace proposes the rule “{rule}”{clash} Accept or reject it with `palace review`."
    replaced = f" It replaces “{older[0].summary}”" if older else ""
    return (
        f"Palace learned “{rule}” ({change.key}).{replaced} To undo it, delete that note or run `palace review "
        f"--reject {lesson}`."
    )


def _widen(library: Library, lesson: str, projects: list[str]) -> str:
    note = note_of(library, lesson)
    if not note or not note.active or not note.contexts or note.required or not library.vault(note.vault).writable:
        return ""
    wider = [value for value in note.applies_to if not value.lower().startswith("project:")] or ["all"]
    changes.apply(library, changes.with_properties(library, note, {"applies_to": wider}, "learned in a second project"))
    sightings.decide(
        library.journal,
        lesson,
        rule=sightings.decision(library.journal, lesson).get("rule", note.summary),
        status="learned",
        vault=note.vault,
        projects=projects,
    )
    return f"Palace now applies “{note.summary}” in every project. To undo it, edit `applies_to` in {note.key}."
