"""Tell which gates the user has declined, in words or by turning down the agent's call."""

from contextlib import suppress
from functools import cached_property
from typing import Any, cast

from palace.checks.kinds.base import Check
from palace.checks.shell.commands import commands_in
from palace.checks.shell.simple import Unparsable
from palace.completion import quality, runs
from palace.conversation.state import Conversation
from palace.enforcement.listening import hashed
from palace.enforcement.users_word import SAYS_NOTHING, word_of
from palace.english.requests import stems_in
from palace.english.stems import keywords
from palace.journal import slots
from palace.tracking import open_calls

_ANY_GATE = stems_in("checks gates verification")
_OTHER_NAMES = {"fmt": "format", "prettier": "format", "lint": "linter", "pytest": "test", "tsc": "typecheck"}


def _names_of_gate(check: Check) -> set[str]:
    keys = cast(dict[str, Any], check)
    demands = [*keys.get("command", ()), *keys.get("require", ())]
    said = " ".join([*demands, keys.get("gate", ""), quality.name_for(demands)]).lower()
    others = " ".join(other for name, other in _OTHER_NAMES.items() if name in said)
    return (stems_in(f"{said} {others}") & keywords(f"{said} {others}")) - SAYS_NOTHING | _ANY_GATE


class DeclinedGates:
    """Those of this turn of a conversation."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._word = word_of(conversation)

    def include(self, gate: Check) -> bool:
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
