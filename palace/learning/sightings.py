"""Sightings, and the lessons that they are grouped into."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from palace import files
from palace.journal import Journal
from palace.redact import excerpt
from palace.standards import likeness

QUOTE_CHARACTERS = 200
_COMPARED = 1000  # The latest wordings that a new one is compared with.
_SAME_MEANING = 0.7


class Sighting(NamedTuple):
    at: float
    lesson: str
    signal: str  # explicit, implicit, violations or behaviour
    session: str
    project: str
    rule: str
    quote: str


def of_lesson(journal: Journal, lesson: str | None = None) -> list[Sighting]:
    query = f"SELECT {', '.join(Sighting._fields)} FROM sightings"
    rows = (
        journal.run(f"{query} WHERE lesson = ? ORDER BY id", lesson) if lesson else journal.run(f"{query} ORDER BY id")
    )
    return [Sighting(*row) for row in rows]


def decision(journal: Journal, lesson: str) -> dict[str, Any]:
    """What became of a lesson: its `rule`, its `status`, and the `projects` that it was learned in."""
    return dict(journal.decisions.get("lesson", lesson, {}))


def decide(journal: Journal, lesson: str, **values: Any) -> None:
    journal.decisions.put("lesson", {lesson: decision(journal, lesson) | values})


def wordings(journal: Journal) -> dict[str, list[str]]:
    """Each lesson's wordings. A decided lesson keeps one after its sightings are pruned."""
    found: dict[str, list[str]] = {}
    sql = "SELECT DISTINCT lesson, rule FROM sightings WHERE signal = 'explicit' ORDER BY id DESC LIMIT ?"
    for lesson, rule in journal.run(sql, _COMPARED):
        found.setdefault(lesson, []).append(rule)
    for lesson, decided in journal.decisions.all("lesson").items():
        if decided.get("superseded"):
            found.pop(lesson, None)  # Should the user change their mind back, that is a new lesson.
        else:
            found.setdefault(lesson, []).append(decided["rule"])
    return found


def lesson_for(journal: Journal, rule: str) -> str:
    for lesson, known in wordings(journal).items():
        if any(likeness.same(rule, each) for each in known) and all(likeness.may_agree(rule, each) for each in known):
            return lesson
    lesson = files.fingerprint(*likeness.stance(rule).words)[:8]
    while decision(journal, lesson).get("superseded"):
        lesson = files.fingerprint(lesson)[:8]
    return lesson


def add(
    journal: Journal, lesson: str, signal: str, session: str, project: str, rule: str, quote: str, at: float = 0
) -> None:
    row = Sighting(
        at or time.time(), lesson, signal, session, project, excerpt(rule, 300), excerpt(quote, QUOTE_CHARACTERS)
    )
    journal.run(f"INSERT INTO sightings ({', '.join(Sighting._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?)", *row)


def regroup(journal: Journal, similarities: Callable[[str, list[str]], list[float]]) -> None:
    """Merge undecided lessons that an embedding model finds alike. The hook, which has no model, cannot."""
    known, decided = wordings(journal), journal.decisions.all("lesson")
    lessons = sorted(known, key=lambda lesson: lesson not in decided)[:200]
    for at, lesson in enumerate(lessons):
        earlier = [each for each in lessons[:at] if each in known]
        if lesson in decided or not earlier:
            continue
        score, nearest = max(
            zip(similarities(known[lesson][0], [known[each][0] for each in earlier]), earlier, strict=True)
        )
        pairs = [(own, other) for own in known[lesson] for other in known[nearest]]
        if (
            score >= _SAME_MEANING
            and all(likeness.may_agree(*pair) for pair in pairs)
            and likeness.same_polarity(*pairs[0])
        ):
            journal.run("UPDATE sightings SET lesson = ? WHERE lesson = ?", nearest, lesson)
            known[nearest] += known.pop(lesson)


def erase(journal: Journal) -> int:
    count = journal.run("SELECT count(*) FROM sightings")
    journal.run("PRAGMA secure_delete = ON")
    journal.run("DELETE FROM sightings")
    journal.run("DELETE FROM marks WHERE scope IN ('habit', 'interrupted')")
    journal.run("PRAGMA wal_checkpoint(TRUNCATE)")
    journal.insist()
    return int(count[0][0])
