"""What the hook records for the insights: turns, their kind of task, and the tools in use."""

import time
from typing import TYPE_CHECKING

from palace.checks.subjects import Work
from palace.conversation.state import Conversation, leave_notice
from palace.english.words import listed, tokens
from palace.journal import slots
from palace.languages import language_of
from palace.standards.model import Standard

if TYPE_CHECKING:
    from palace.checks.shell.commands import Command
    from palace.completion.quality import QualityGate

HABITUAL = 5
# The first word of the prompt that is listed here decides.
CATEGORIES = {
    "fix": listed("fix bug broken crash crashes fails failing error debug regression"),
    "test": listed("test tests coverage spec specs"),
    "refactor": listed("refactor rename extract simplify tidy clean split"),
    "docs": listed("document docs readme documentation docstring docstrings changelog"),
    "review": listed("review audit"),
    "feature": listed("add implement build create support write make"),
    "question": listed("why what how where which explain"),
    "other": listed(""),
}
_TOOLS = listed(
    "docker podman kubectl helm terraform tofu npm pnpm yarn bun uv pip poetry cargo gradle mvn psql aws gcloud"
)


def category_of(prompt: str) -> str:
    words = tokens(prompt[:300])
    found = [name for word in words for name, cues in CATEGORIES.items() if word in cues]
    # "Add tests" and "write docs" are about what is added.
    return next((name for name in found[:2] if name != "feature"), "feature") if found else "other"


def begin_turn(conversation: Conversation, prompt: str) -> None:
    slots.TURN.put(conversation.journal, conversation.session, {"at": time.time(), "category": category_of(prompt)})


def begin_run(conversation: Conversation) -> None:
    slots.SUBAGENT_BEGAN.put(conversation.journal, conversation.key, time.time())


def _seconds_of_run(conversation: Conversation) -> float | None:
    turn = slots.TURN.get(conversation.journal, conversation.session)
    began = slots.SUBAGENT_BEGAN.take(conversation.journal, conversation.key) or (turn["at"] if turn else None)
    return round(time.time() - began, 1) if began else None


def end_run(conversation: Conversation, gates: list["QualityGate"]) -> None:
    passed = sum(gate.state == "passed" for gate in gates)
    conversation.record("run", {"seconds": _seconds_of_run(conversation), "gates": len(gates), "passed": passed})
    for gate in gates:
        conversation.record(
            "gate", {"name": gate.name, "state": gate.state, "standard": gate.standard, "rule": gate.rule}
        )


def note_start_up(conversation: Conversation, seconds: float, failed: bool) -> None:
    conversation.record("start", {"seconds": round(seconds, 2), "failed": failed})


def note_tools(conversation: Conversation, changed: list[str], commands: list["Command"]) -> None:
    """Each language and tool counts once a conversation."""
    tools = _TOOLS.intersection(command.family for command in commands)
    for name in tools.union(filter(None, map(language_of, changed))):
        if slots.TOOLS_USED.of(conversation.session).add(conversation.journal, name, True):
            conversation.record("used", {"name": name})


def _has_gate(standard: Standard) -> bool:
    return any(name.startswith(Work.TRIGGER) for name in standard.triggers)


def note_habit(conversation: Conversation, command: str) -> None:
    """The agent verified its edits with this command. The fifth time, the user is offered a gate for it."""
    journal, scope = conversation.journal, conversation.scope
    conversation.record("habit", {"command": command})
    times = (slots.VERIFICATIONS.of(scope.name).get(journal, command) or 0) + 1
    slots.VERIFICATIONS.of(scope.name).put(journal, command, times)
    gated = any(command in standard.content for standard in scope.standards if _has_gate(standard))
    if times >= HABITUAL and not gated and slots.GATES_OFFERED.add(journal, f"{scope.name} {command}", True):
        leave_notice(
            journal, f"Palace: agents keep running `{command}` after edits. `palace review` can make that a gate."
        )
