"""Group sightings into lessons, and keep what became of each."""

import time
from collections.abc import Callable

from palace import files
from palace.conversation.state import Conversation
from palace.journal import sightings, slots
from palace.journal.database import Journal
from palace.journal.records import Lesson
from palace.journal.sightings import Sighting, Signal
from palace.redact import excerpt
from palace.standards import likeness
from palace.standards.clashes import Owned
from palace.standards.scope import Scope

QUOTE_CHARACTERS = 200
FROM_THE_PAST = ("history", "drawn")
_COMPARED = 1000  # The latest wordings that a new one is compared with.
_SAME_MEANING = 0.7
# From how many conversations the sightings must come to make a note. Behaviour is counted beforehand.
_ENOUGH: dict[Signal, int] = {"explicit": 3, "implicit": 3, "behaviour": 2}

Similarities = Callable[[str, list[str]], list[float]]


def decision(journal: Journal, lesson: str) -> Lesson:
    return slots.LESSONS.get(journal, lesson) or {}


def decide(journal: Journal, lesson: str, values: Lesson) -> None:
    slots.LESSONS.put(journal, lesson, decision(journal, lesson) | values)


def wordings(journal: Journal) -> dict[str, list[str]]:
    """Each lesson's wordings. A decided lesson keeps one after its sightings are pruned."""
    found = sightings.latest_wordings(journal, _COMPARED)
    for lesson, decided in slots.LESSONS.all(journal).items():
        if decided.get("superseded"):
            found.pop(lesson, None)  # Should the user change their mind back, that is a new lesson.
        else:
            found.setdefault(lesson, []).append(decided["rule"])
    return found


def rule_that_says(scope: Scope, said: str) -> Owned | None:
    owned = (Owned(standard, rule) for standard in scope.standards for rule in standard.rules)
    return next((one for one in owned if likeness.covers(one.rule.text, said)), None)


def lesson_for(journal: Journal, rule: str) -> str:
    for lesson, known in wordings(journal).items():
        if any(likeness.same(rule, other) for other in known) and all(
            likeness.may_agree(rule, other) for other in known
        ):
            return lesson
    lesson = files.fingerprint(*likeness.stance(rule).words)[:8]
    while decision(journal, lesson).get("superseded"):
        lesson = files.fingerprint(lesson)[:8]
    return lesson


def add(journal: Journal, sighting: Sighting) -> None:
    """Secrets are masked, and the texts cut short."""
    sightings.add(
        journal, sighting._replace(rule=excerpt(sighting.rule, 300), quote=excerpt(sighting.quote, QUOTE_CHARACTERS))
    )


def sight(conversation: Conversation, lesson: str, signal: Signal, rule: str, quote: str) -> None:
    add(
        conversation.journal,
        Sighting(time.time(), lesson, signal, conversation.session, conversation.scope.name, rule, quote),
    )


def is_due(journal: Journal, lesson: str, signal: Signal, project: str) -> bool:
    """Whether it has been seen often enough in this project to become a note, or to widen the one that it has."""
    seen = sightings.of_lesson(journal, lesson)
    sessions = {sighting.session for sighting in seen if (sighting.signal, sighting.project) == (signal, project)}
    decided = decision(journal, lesson)
    if len(sessions) < _ENOUGH[signal] or project in decided.get("projects", ()):
        return False
    return not decided or (signal == "explicit" and decided["status"] != "rejected")


def regroup(journal: Journal, similarities: Similarities) -> None:
    """Merge undecided lessons that an embedding model finds alike. The hook, which has no model, cannot."""
    known, decided = wordings(journal), slots.LESSONS.keys(journal)
    lessons = sorted(known, key=lambda lesson: lesson not in decided)[:200]
    for at, lesson in enumerate(lessons):
        earlier = [other for other in lessons[:at] if other in known]
        if lesson in decided or not earlier:
            continue
        scores = similarities(known[lesson][0], [known[other][0] for other in earlier])
        score, nearest = max(zip(scores, earlier, strict=True))
        pairs = [(own, other) for own in known[lesson] for other in known[nearest]]
        agree = all(likeness.may_agree(*pair) for pair in pairs) and likeness.same_polarity(*pairs[0])
        if score >= _SAME_MEANING and agree:
            sightings.merge(journal, lesson, nearest)
            known[nearest] += known.pop(lesson)
