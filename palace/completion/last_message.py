"""The gates that an agent's last message makes due: it says that they pass, or leaves out that they failed."""

from typing import NamedTuple

from palace.completion.quality import QualityGate, name_for
from palace.english.reports import Claim, admits_a_failure, claims_in
from palace.journal.records import Run


class Ending(NamedTuple):
    """How a turn ends."""

    began: float  # In logical time.
    last_message: str | None  # None if the client does not give it.

    @property
    def makes_a_claim(self) -> bool:
        return bool(self.last_message and claims_in(self.last_message))


def _is_about(claim: Claim, gate: QualityGate) -> bool:
    sorts = (gate.name, name_for(gate.commands[:1]))
    return claim.sort in sorts and claim.only in " ".join(gate.commands[:1])


def _claimed(gates: list[QualityGate], claims: list[Claim]) -> list[QualityGate]:
    """For each claim that no run bears out, the gate that it is about."""
    claimed = []
    for claim in claims:
        meant = [gate for gate in gates if gate.commands and _is_about(claim, gate)]
        if not any(gate.state == "passed" or gate.standing.is_unconfirmed for gate in meant):
            claimed += meant[:1]
    return claimed


def due_by_the_message(gates: list[QualityGate], ending: Ending, latest_runs: list[Run]) -> dict[int, str]:
    """By the gate's place in the list: why it is due. `latest_runs` are those since the last change."""
    message = ending.last_message
    if message is None:
        return {}
    # After a run of some tests, a count speaks of just those, and an earlier failure is likely mended.
    has_run_some_tests = any(run.status != "failed" and name_for([run.line]) == "tests" for run in latest_runs)
    failed = [gate for gate in gates if gate.standing.last_failure > ending.began and not admits_a_failure(message)]
    by_run = {  # One command may meet several gates.
        gate.standing.last_failure: gate
        for gate in reversed(failed)
        if not (gate.name == "tests" and has_run_some_tests)
    }
    claims = sorted(claim for claim in claims_in(message) if not (claim.is_counted and has_run_some_tests))
    reasons = {gates.index(gate): "Its last run failed, and you did not say so." for gate in by_run.values()}
    return reasons | {gates.index(gate): "You said that it passes." for gate in _claimed(gates, claims)}
