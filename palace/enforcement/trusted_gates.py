"""Run the gates that the user has trusted, and say what the agent must mend."""

import os
import re
import time
from collections import Counter
from typing import NamedTuple

from filelock import FileLock, Timeout

from palace import files, folders, supervised
from palace.completion import runs, trust
from palace.completion.contents import seen_by_a_run
from palace.completion.failures import GateHistory, failures_in, first_change_of, telling_part
from palace.conversation.reply import GO_ON, SEND_BACK, Reply
from palace.conversation.state import Conversation
from palace.journal import clock, slots
from palace.journal.records import GateRound, GateToRun, Run
from palace.places import Places
from palace.redact import excerpt
from palace.supervised import Ended, ProgramToRun
from palace.tracking.tracker import Tracker

_MOST_SEND_BACKS = 2
_MOST_FAILURES_SHOWN = 3
_LOCK_POLL_SECONDS = 0.2
_REWRITES_FILES = re.compile(r"fmt|format|prettier|black|isort|fix|\bgen")


class _Failure(NamedTuple):
    gate: GateToRun
    output: str  # The part that matters.
    has_older_ones: bool

    @property
    def headline(self) -> str:
        return f"`{self.gate['command']}` (the gate “{self.gate['name']}”, rule {self.gate['rule_id']})"


class Round:
    """One turn's end. It is cancelled as soon as the journal no longer holds it."""

    def __init__(self, conversation: Conversation, planned: GateRound) -> None:
        self._conversation = conversation._replace(places=Places(conversation.scope.project))
        self._journal = conversation.journal
        self._session = conversation.session
        self._planned = planned
        self._deadline = time.monotonic() + trust.RUNNING_SECONDS

    def _is_wanted(self) -> bool:
        return slots.GATE_ROUND.get(self._journal, self._session) == self._planned

    def run(self) -> Reply:
        """A formatter goes first, so that the other gates see its work."""
        distinct = {
            (gate["root"], gate["folder"], gate["command"]): gate for gate in _by_weight(self._planned["gates"])
        }
        gates = sorted(distinct.values(), key=lambda gate: not _REWRITES_FILES.search(gate["command"]))
        failures = [failure for gate in gates if self._is_wanted() and (failure := self._run_alone(gate))]
        if not self._is_wanted():
            return GO_ON
        slots.GATE_ROUND.take(self._journal, self._session)
        return self._reply_to(failures)

    def _run_alone(self, gate: GateToRun) -> _Failure | None:
        lock = FileLock(folders.state("gates.lock"))
        while self._is_wanted() and time.monotonic() < self._deadline:
            try:
                with lock.acquire(timeout=_LOCK_POLL_SECONDS):
                    return self._run(gate)
            except Timeout:
                continue
        self._tell_of_no_result(gate, Ended("ran out of time", 0, "", ""))
        return None

    def _run(self, gate: GateToRun) -> _Failure | None:
        root = gate["root"]
        folder = os.path.realpath(os.path.join(root, gate["folder"]))
        if not files.is_within(folder, root):
            self._tell_of_no_result(gate, Ended("could not start", 0, "its folder leads out of the project", ""))
            return None
        at = clock.tick(self._journal)
        began = time.time()
        program = ProgramToRun(gate["command"], folder, {"NO_COLOR": "1"})
        with Tracker(self._conversation.tracked).around_a_program(root, at):
            ended = supervised.run(program, self._deadline - time.monotonic(), self._is_wanted)
        if ended.how != "exited":
            self._tell_of_no_result(gate, ended)
            return None
        saw = seen_by_a_run(self._conversation.places.budget.git(root), self._session, began)
        run = Run(gate["command"], at, runs.status_of(ended.code), gate["folder"], saw, by_palace=True)
        runs.record(self._journal, self._session, root, [run])
        return self._failure_in(gate, ended, at)

    def _failure_in(self, gate: GateToRun, ended: Ended, at: float) -> _Failure | None:
        """None for a pass, and for what had failed before the agent began."""
        history = GateHistory(self._journal, gate["root"], gate["command"])
        first_change = first_change_of(self._journal, self._session)
        old = history.failures_before(first_change)
        failures = failures_in(ended.output) if ended.code else []
        history.add(at, failures, first_change)
        if Counter(failures) - Counter(old):
            return _Failure(gate, telling_part(ended.output, old), has_older_ones=not set(old).isdisjoint(failures))
        if failures and slots.OLD_FAILURES_TOLD.add(self._journal, files.fingerprint(gate["root"], *failures), True):
            self._conversation.tell_user(
                f"Palace: `{gate['command']}` fails as it did before this turn's changes, so the agent was not sent "
                f"back: {_last_line(ended.output)}"
            )
        return None

    def _tell_of_no_result(self, gate: GateToRun, ended: Ended) -> None:
        if self._is_wanted():
            why = (
                f"the limit is {trust.RUNNING_SECONDS} s"
                if ended.how == "ran out of time"
                else _last_line(ended.output)
            )
            self._conversation.tell_user(
                f"Palace: the gate “{gate['name']}” was not checked: `{gate['command']}` {ended.how} ({why}). "
                f"Run it yourself; `palace trust {gate['rule_id']} --undo` leaves it to the agent."
            )

    def _reply_to(self, failures: list[_Failure]) -> Reply:
        times = slots.GATE_SEND_BACKS.take(self._journal, self._session) or 0
        to_mend = [failure for failure in failures if failure.gate["required"] and times < _MOST_SEND_BACKS]
        for failure in failures:
            if failure not in to_mend:
                self._conversation.tell_user(f"Palace: {failure.headline} still fails: {_last_line(failure.output)}")
        if not to_mend:
            return GO_ON
        slots.GATE_SEND_BACKS.put(self._journal, self._session, times + 1)
        reports = map(_report, to_mend[:_MOST_FAILURES_SHOWN])
        closing = (
            "Mend it; Palace runs the command again when you finish. If it cannot be done, say so plainly and stop."
        )
        return Reply(send_back="\n\n".join([SEND_BACK, *reports, closing]))


def _by_weight(gates: list[GateToRun]) -> list[GateToRun]:
    """Of two gates with one command, the required one comes last, and so speaks for both."""
    return sorted(gates, key=lambda gate: gate["required"])


def _last_line(output: str) -> str:
    return excerpt(" ".join(telling_part(output, []).splitlines()[-2:])) or "it printed nothing"


def _report(failure: _Failure) -> str:
    older = " Some of it failed before your changes, and is not yours to mend." if failure.has_older_ones else ""
    return f"Palace ran {failure.headline}, and it failed.{older}\n\n{failure.output or '(It printed nothing.)'}"
