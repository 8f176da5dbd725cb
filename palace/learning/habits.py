"""What the hook notices of the agent: rules that it keeps breaking, and things that it keeps doing."""

import time
from typing import TYPE_CHECKING

from palace import files
from palace.checks.shell import tools
from palace.checks.shell.commands import Command
from palace.conversation.state import Conversation
from palace.journal import slots
from palace.journal.records import Activity, Tally
from palace.learning.shapes import shape

if TYPE_CHECKING:
    from palace.decision.verdict import Violation
    from palace.journal.sightings import Signal

# How often, and in how many conversations, before it counts.
_ENOUGH: dict["Signal", tuple[int, int]] = {"violations": (3, 1), "behaviour": (5, 2)}
_MAX_SIGHTINGS = 50
_SEQUENCE = 3
_BACKLOG = 5
_ROUTINE = frozenset("mkdir touch cp mv rm chmod export set source palace".split())
_VERIFYING = ("test", "spec", "jest", "lint", "ruff", "mypy", "tsc", "clippy", "check")


def _is_work(command: Command) -> bool:
    """As opposed to reading and housekeeping."""
    if command.family == "git":
        return command.subcommand not in (*tools.GIT_READERS, "add")
    return bool(command.program) and command.family not in tools.READERS and command.family not in _ROUTINE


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


def _steps(commands: list[Command]) -> list[str]:
    wrappers = [command.wrapper for command in commands]
    work = [
        command
        for command in filter(_is_work, commands)
        if command not in wrappers or command.program in ("uv", "poetry")
    ]
    return [step for step in map(shape, work[:10]) if not step.endswith(" run")]


def notice_call(
    conversation: Conversation, commands: list[Command], tool: str, failed: bool, edited: bool
) -> list[str]:
    """`tool` is empty for the shell. Returns the commands with which the agent verified an edit."""
    journal, steps = conversation.journal, _steps(commands)
    activity = slots.ACTIVITY.get(journal, conversation.key) or Activity(
        recent=[], failed=None, failures={}, edited=False
    )
    if failed and steps:
        activity["failed"] = steps[-1]
        if not any(word in steps[-1] for word in _VERIFYING):  # A test that fails is no puzzle to record.
            _notice_failure(conversation, activity, steps[-1])
    elif failed and tool:
        _notice_failure(conversation, activity, tool)
    elif steps and activity["failed"]:
        if not activity["edited"]:
            _notice_fix(conversation, activity["failed"], steps[0])
        activity["failed"] = None
    verified = [step for step in steps if activity["edited"] and any(word in step for word in _VERIFYING)]
    for step in steps:
        _notice_sequence(conversation, activity, step)
    activity["edited"] = not steps and (activity["edited"] or edited)
    if steps or failed or edited:
        slots.ACTIVITY.put(journal, conversation.key, activity)
    return verified


def _notice_failure(conversation: Conversation, activity: Activity, name: str) -> None:
    activity["failures"][name] = activity["failures"].get(name, 0) + 1
    if activity["failures"][name] > 1 and conversation.first_time(f"observe {name}"):
        conversation.tell_agent(
            f"Palace: `{name}` has failed more than once. When you know the cause and the fix, record "
            "them with palace_observe."
        )


def _notice_fix(conversation: Conversation, failure: str, fix: str) -> None:
    if fix == failure or fix.startswith("git "):
        return
    rule, quote = f"When `{failure}` fails, run `{fix}`.", f"`{failure}` failed, and then `{fix}` succeeded."
    if lesson := _tally(conversation, "behaviour", rule, quote):
        from palace.learning.ripening import promote_if_due

        promote_if_due(conversation, lesson, "behaviour")


def _notice_sequence(conversation: Conversation, activity: Activity, step: str) -> None:
    if step in activity["recent"][-1:]:
        return
    activity["recent"] = [*activity["recent"], step][-_SEQUENCE:]
    if len(set(activity["recent"])) == _SEQUENCE:
        steps = ", then ".join(f"`{recent}`" for recent in activity["recent"])
        _tally(conversation, "behaviour", f"Run {steps}.", f"The agent ran {steps}.")


def remind_at_end(conversation: Conversation) -> None:
    backlog = slots.BACKLOG.get(conversation.journal, conversation.scope.lessons_vault) or 0
    if backlog >= _BACKLOG and slots.TOLD_OF_BACKLOG.add(conversation.journal, conversation.session, True):
        conversation.tell_user(f"Palace: {backlog} observations are waiting. Ask the agent to call palace_reflect.")
