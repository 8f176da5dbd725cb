"""What the hook notices of the agent: rules that it keeps breaking, and things that it keeps doing."""

import time
from typing import TYPE_CHECKING

from palace import files
from palace.checks.shell import tools
from palace.checks.shell.commands import Command
from palace.standards.conversation import Conversation

if TYPE_CHECKING:
    from palace.standards.validation import Violation

_BROKEN_OFTEN = 3
_HABITUAL = 5
_SEQUENCE = 3
_SIGNIFICANT = 2
_BACKLOG = 5
_ROUTINE = frozenset("mkdir touch cp mv rm chmod export set source palace".split())


def shape(command: Command) -> str:
    """A command without its files and values, which also keeps secrets out of the journal."""
    words = [command.program]
    for operand in command.operands[:2]:
        if not operand.replace("-", "").replace(":", "").isalpha() or not operand.islower() or len(operand) > 20:
            break
        words.append(operand)
        if operand not in ("run", "compose", "pip", "mod", "pr", "exec"):
            break
    return " ".join(words if command.family not in ("python", "node", "rm", "cp", "mv") else words[:1])


def is_verification(command: str) -> bool:
    return any(word in command for word in ("test", "spec", "jest", "lint", "ruff", "mypy", "tsc", "clippy", "check"))


def significance(command: Command, failed: bool) -> int:
    """Reading and housekeeping score 0, other work 2; verifying and failing add to that."""
    if command.family in tools.READERS or command.family in _ROUTINE or not command.program:
        return 0
    if command.family == "git" and command.subcommand in (*tools.GIT_READERS, "add"):
        return 0
    return 2 + is_verification(shape(command)) + failed


def _tally(talk: Conversation, signal: str, rule: str, quote: str, enough: int, across: int) -> str | None:
    """Count an occurrence. Once there are enough, from enough conversations, each becomes a sighting."""
    lesson = files.fingerprint(talk.scope.name, rule)[:8]
    count, waiting = talk.marks.get("habit", lesson, (0, []))
    waiting = [*waiting[-20:], (talk.session, quote, time.time())]
    due = count + 1 >= enough and (count >= len(waiting) or len({each[0] for each in waiting}) >= across)
    talk.marks.put("habit", {lesson: (count + 1, [] if due else waiting)})
    if not due or count >= 50:
        return None
    from palace.learning import sightings

    for session, said, at in waiting:
        sightings.add(talk.journal, lesson, signal, session, talk.scope.name, rule, said, at)
    return lesson


def notice_violations(talk: Conversation, violations: list["Violation"]) -> None:
    for rule in {each.rule.id: each.rule for each in violations}.values():
        _tally(talk, "violations", rule.text, f"Rule {rule.id} was broken.", _BROKEN_OFTEN, 1)


def notice_call(talk: Conversation, commands: list[Command], tool: str, outcome: str, changed_files: bool) -> list[str]:
    """Returns the commands with which the agent verified an edit."""
    failed = outcome == "failed"
    scored = [each for each in commands if significance(each, failed) >= _SIGNIFICANT]
    shapes = [
        shape(each)
        for each in scored
        if not any(other.wrapper is each for other in commands) or each.program in ("uv", "poetry")
    ][:10]
    shapes = [each for each in shapes if not each.endswith(" run")]
    state = talk.marks.get("doing", talk.key, {"recent": [], "failed": None, "failures": {}, "edited": False})
    if failed:
        name = shapes[-1] if shapes else tool
        state["failures"][name] = state["failures"].get(name, 0) + 1
        state["failed"] = shapes[-1] if shapes else state["failed"]
        if state["failures"][name] > 1 and (shapes or not commands) and talk.first_time(f"observe {name}"):
            talk.reply.context.append(
                f"Palace: `{name}` has failed more than once. When you know the cause and the fix, record "
                "them with palace_observe."
            )
    elif shapes and state["failed"]:
        if shapes[0] != state["failed"] and not state["edited"] and not shapes[0].startswith("git "):
            _notice_fix(talk, state["failed"], shapes[0])
        state["failed"] = None
    verified = [each for each in shapes if state["edited"] and is_verification(each)]
    for each in shapes:
        if each not in state["recent"][-1:]:
            state["recent"] = [*state["recent"], each][-_SEQUENCE:]
            if len({*state["recent"]}) == _SEQUENCE:
                steps = ", then ".join(f"`{step}`" for step in state["recent"])
                _tally(talk, "behaviour", f"Run {steps}.", f"The agent ran {steps}.", _HABITUAL, 2)
    state["edited"] = (state["edited"] and not shapes) or (changed_files and not shapes)
    if shapes or failed or changed_files:
        talk.marks.put("doing", {talk.key: state})
    return verified


def _notice_fix(talk: Conversation, failure: str, fix: str) -> None:
    from palace.learning.noticing import promote_if_due

    rule = f"When `{failure}` fails, run `{fix}`."
    if lesson := _tally(talk, "behaviour", rule, f"`{failure}` failed, and then `{fix}` succeeded.", _HABITUAL, 2):
        promote_if_due(talk, lesson, "behaviour")


def remind_at_end(talk: Conversation) -> None:
    backlog = talk.marks.get("backlog", talk.scope.lessons_vault, 0)
    if backlog >= _BACKLOG and talk.marks.add("told of backlog", talk.session):
        talk.reply.notices.append(f"Palace: {backlog} observations are waiting. Ask the agent to call palace_reflect.")
