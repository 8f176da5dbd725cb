"""Tell where the user has already spoken for what a rule would stop, so that they are asked about it instead."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

from palace.checks.kinds.base import Check
from palace.checks.rule_objects import longest_word
from palace.checks.shell.commands import Command, commands_in, parse_pattern
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import Branch, Commit, File, Work
from palace.completion import quality, runs
from palace.conversation.state import Conversation
from palace.decision.verdict import Violation
from palace.enforcement.listening import hashed
from palace.english.requests import stems_in
from palace.english.stems import keywords
from palace.journal import slots
from palace.journal.records import UsersWord
from palace.standards.likeness import stance
from palace.tracking import open_calls

_SAYS_NOTHING = stems_in("git run npm pnpm yarn bun uv make just mise go cargo exec python m file")
_COMMON_FLAGS = stems_in("force all hard global delete recursive yes interactive")
_ANY_GATE = stems_in("checks gates verification")
_OTHER_NAMES = {"fmt": "format", "prettier": "format", "lint": "linter", "pytest": "test", "tsc": "typecheck"}


def _names_of_command(pattern: str) -> Iterator[set[str]]:
    wanted = parse_pattern(pattern.rpartition(" | ")[2])
    flags = stems_in(" ".join(wanted.options))
    act = stems_in(" ".join(wanted.operands)) or stems_in(wanted.program)
    yield flags if flags and not flags <= _COMMON_FLAGS else act | flags
    yield stems_in(pattern)


def _names_of(violation: Violation) -> Iterator[set[str]]:
    """The sets of words, any one of which names the banned action."""
    subject = violation.subject
    yield stance(violation.rule.text.partition(". ")[0]).opposes - _SAYS_NOTHING
    if isinstance(subject, Command):
        for pattern in filter(subject.fits, cast(dict[str, Any], violation.check).get("forbid", ())):
            yield from _names_of_command(pattern)
        yield stems_in(" ".join(subject.words)) if subject.options or "forbid" in violation.check else set()
    elif isinstance(subject, Branch):
        yield stems_in(subject.name if subject.action == "create" else f"{subject.action} {subject.name}")
    elif isinstance(subject, Commit):
        yield stems_in(subject.message or "") | stems_in("message")
    elif isinstance(subject, File) and violation.check["check"] in ("path", "filename"):
        verb = {"stage": "commit", "delete": "delete"}.get(subject.action or "", "")
        yield stems_in(f"{verb} {posixpath.basename(subject.path.rstrip('/'))}")
    elif isinstance(subject, File) and violation.finding.line:
        banned = violation.finding.evidence.partition("(")[0]
        # An everyday word, such as "any" or "print", is in many a request by chance.
        is_distinct = len(stems_in(banned)) > 1 or longest_word(banned) != longest_word(banned).lower()
        yield stems_in(banned) if is_distinct else set()


def _names_of_gate(check: Check) -> set[str]:
    keys = cast(dict[str, Any], check)
    demands = [*keys.get("command", ()), *keys.get("require", ())]
    said = " ".join([*demands, keys.get("gate", ""), quality.name_for(demands)]).lower()
    others = " ".join(other for name, other in _OTHER_NAMES.items() if name in said)
    return (stems_in(f"{said} {others}") & keywords(f"{said} {others}")) - _SAYS_NOTHING | _ANY_GATE


class UsersSay:
    """What the user has said in this turn of a conversation, and which calls they have turned down."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        word = slots.USERS_WORD.get(conversation.journal, conversation.session)
        self._word = word or UsersWord(answered=[], asked=[], declined=[])

    def speaks_for(self, violation: Violation) -> bool:
        if violation.rule.id in self._word["answered"]:
            return True
        if isinstance(violation.subject, Work):
            return self.declines(violation.check)
        names = [hashed(stems) for stems in _names_of(violation) if stems]
        return any(name <= set(wish) for name in names for wish in self._word["asked"])

    def declines(self, gate: Check) -> bool:
        is_named = not hashed(_names_of_gate(gate)).isdisjoint(self._word["declined"])
        return is_named or (gate["check"] == "ran" and self._has_turned_a_gate_down)

    @cached_property
    def _has_turned_a_gate_down(self) -> bool:
        """Whether the last that the agent tried of any gate's command was declined in the client."""
        journal, session = self._conversation.journal, self._conversation.session
        declined = slots.DECLINED_CALLS.get(journal, session) or {}
        unended = open_calls.still_open(session).values()
        declined |= {call["line"]: call["at"] for call in unended if call["line"] and not call["in_background"]}
        times = [at for line, at in declined.items() if self._runs_a_gate(line)]
        if not times:
            return False
        later = (run for run in runs.recorded(journal, session, self._conversation.root) if run.at > max(times))
        return not any(self._runs_a_gate(run.line) for run in later)

    def _runs_a_gate(self, line: str) -> bool:
        with suppress(Unparsable):
            return bool(quality.gates_run_by(self._conversation.scope, commands_in(line)))
        return False
