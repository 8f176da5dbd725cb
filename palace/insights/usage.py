"""What the hook records for the insights: turns, their kind of task, and the tools in use."""

import time
from typing import TYPE_CHECKING

from palace.languages import language_of
from palace.standards.conversation import Conversation, leave_notice
from palace.words import listed, tokens

if TYPE_CHECKING:
    from palace.checks.shell.commands import Command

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


def begin_turn(talk: Conversation, prompt: str) -> None:
    talk.marks.put("turn", {talk.session: {"at": time.time(), "category": category_of(prompt)}})


def begin_run(talk: Conversation) -> None:
    talk.marks.put("subagent began", {talk.key: time.time()})


def end_run(talk: Conversation, gates: list[tuple[str, str, str, str]]) -> None:
    """`gates` are (name, state, standard, rule id)."""
    began = talk.marks.take("subagent began", talk.key) or talk.marks.get("turn", talk.session, {}).get("at")
    passed = sum(state == "passed" for _, state, _, _ in gates)
    talk.record("run", seconds=began and round(time.time() - began, 1), gates=len(gates), passed=passed)
    if gates:
        talk.record(
            "gate", *({"name": name, "state": state, "standard": key, "rule": rule} for name, state, key, rule in gates)
        )


def note_start_up(talk: Conversation, seconds: float, failed: bool) -> None:
    talk.record("start", seconds=round(seconds, 2), failed=failed)


def note_tools(talk: Conversation, changed: list[str], commands: list["Command"]) -> None:
    """Each language and tool counts once a conversation."""
    names = {language_of(path) for path in changed} | {each.family for each in commands if each.family in _TOOLS}
    if new := [{"name": name} for name in names if name and talk.marks.add(f"used {talk.session}", name)]:
        talk.record("used", *new)


def note_habit(talk: Conversation, command: str) -> None:
    """The agent verified its edits with this command. The fifth time, the user is offered a gate for it."""
    talk.record("habit", command=command)
    count = talk.marks.get(f"habits {talk.scope.name}", command, 0) + 1
    talk.marks.put(f"habits {talk.scope.name}", {command: count})
    gated = any("ran" in each.triggers and command in each.content for each in talk.scope.standards)
    if count >= HABITUAL and not gated and talk.journal.decisions.add("offered", f"{talk.scope.name} {command}"):
        leave_notice(
            talk.journal, f"Palace: agents keep running `{command}` after edits. `palace review` can make that a gate."
        )
