"""What the hook notices of the agent: rules that it keeps breaking, and things that it keeps doing."""

import time
from typing import TYPE_CHECKING

from palace import files
from palace.checks.shell.commands import Command
from palace.conversation.state import Conversation
from palace.journal import slots
from palace.journal.records import Activity, Tally
from palace.learning.shapes import shapes_of_work

if TYPE_CHECKING:
    from palace.decision.verdict import Violation
    from palace.journal.sightings import Signal

# How often, and in how many conversations, before it counts.
_ENOUGH: dict["Signal", tuple[int, int]] = {"violations": (3, 1), "behaviour": (5, 2)}
_MAX_SIGHTINGS = 50
_BACKLOG = 5
_VERIFYING = ("test", "spec", "jest", "lint", "ruff", "mypy", "tsc", "clippy", "check")


def _tally(conversation: Conversation, signal: "Signal", rule: str, quote: str) -> str | None:
    """Count an occurrence. Once there are enough, each becomes a sighting, and the lesson is returned."""
    journal, project = conversation.journal, conversation.scope.name
    lesson = files.fingerprint(project, rule)[:8]
    earlier = slots.TALLIES.get(journal, lesson) or Tally(0, [])
    waiting = [*earlier.waiting[-20:], (conversation.session, quote, time.time())]
    times, conversations = _ENOUGH[signal]
    counted_before = earlier.times >= len(waiting)
    due = earlier.times + 1 >= times and (
        counted_before or len({session for session, _, _ in waiting}) >= conversations
    )
    slots.TALLIES.put(journal, lesson, Tally(earlier.times + 1, [] if due else waiting))
    if not due or earlier.times >= _MAX_SIGHTINGS:
        return None
    from palace.journal.sightings import Sighting  # Most calls get no further than counting.
    from palace.learning import lessons

    for session, said, at in waiting:
        lessons.add(journal, Sighting(at, lesson, signal, session, project, rule, said))
    return lesson


def notice_violations(conversation: Conversation, violations: list["Violation"]) -> None:
    for rule in {violation.rule.id: violation.rule for violation in violations}.values():
        _tally(conversation, "violations", rule.text, f"Rule {rule.id} was broken.")


def notice_call(conversation: Conversation, commands: list[Command], failed: bool, edited: bool) -> list[str]:
    """Returns the commands with which the agent verified an edit."""
    journal = conversation.journal
    steps = shapes_of_work(commands)
    if not (steps or edited):
        return []
    before = slots.ACTIVITY.get(journal, conversation.key) or Activity(failed=None, edited=False)
    if steps and before["failed"] and not (failed or before["edited"]):
        _notice_fix(conversation, before["failed"], steps[0])
    now = Activity(failed=steps[-1] if failed else None, edited=False) if steps else before | {"edited": True}
    slots.ACTIVITY.put(journal, conversation.key, now)
    return [step for step in steps if before["edited"] and any(word in step for word in _VERIFYING)]


def _notice_fix(conversation: Conversation, failure: str, fix: str) -> None:
    if fix == failure or fix.startswith("git "):
        return
    rule, quote = f"When `{failure}` fails, run `{fix}`.", f"`{failure}` failed, and then `{fix}` succeeded."
    if lesson := _tally(conversation, "behaviour", rule, quote):
        from palace.learning.ripening import promote_if_due

        promote_if_due(conversation, lesson, "behaviour")


def remind_at_end(conversation: Conversation) -> None:
    backlog = slots.BACKLOG.get(conversation.journal, conversation.scope.lessons_vault) or 0
    if backlog >= _BACKLOG and slots.TOLD_OF_BACKLOG.add(conversation.journal, conversation.session, True):
        conversation.tell_user(f"Palace: {backlog} observations are waiting. Ask the agent to call palace_reflect.")
