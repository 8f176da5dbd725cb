"""Which gates are due when a turn ends, and whether the agent or Palace is to meet each."""

from typing import NamedTuple

from palace import files
from palace.completion import quality, runs
from palace.completion.failures import GateHistory, first_change_of
from palace.completion.quality import QualityGate
from palace.completion.trust import Trust
from palace.conversation.state import Conversation
from palace.decision.waivers import Waivers
from palace.enforcement.users_word import UsersSay
from palace.english.reports import Claim, admits_a_failure, claims_in
from palace.journal import slots
from palace.journal.records import GateToRun
from palace.tracking.work import ChangeTimes


class DueGates(NamedTuple):
    due: list[QualityGate]  # Also those that are met.
    unmet: list[QualityGate]  # The agent is sent back for the required ones, and the user is told of the rest.
    to_run: list[GateToRun]


class Ending(NamedTuple):
    """How a turn ends."""

    began: float  # In logical time.
    last_message: str | None  # None if the client does not give it.

    def may_make_a_gate_due(self, conversation: Conversation) -> bool:
        """Even though the turn has changed nothing."""
        return bool(self.last_message and claims_in(self.last_message)) and bool(conversation.root)


def _is_about(claim: Claim, gate: QualityGate) -> bool:
    sorts = (gate.name, quality.name_for(gate.commands[:1]))
    return claim.sort in sorts and claim.only in " ".join(gate.commands[:1])


def _has_run_some_tests(there: Conversation, since: float) -> bool:
    later = (run for run in runs.recorded(there.journal, there.session, there.root) if run.at >= since)
    return any(run.status != "failed" and quality.name_for([run.line]) == "tests" for run in later)


def _claimed(gates: list[QualityGate], message: str, has_run_some_tests: bool) -> list[QualityGate]:
    """For each claim that no run bears out, the gate that it is about."""
    claimed = []
    for claim in sorted(claim for claim in claims_in(message) if not (claim.is_counted and has_run_some_tests)):
        meant = [gate for gate in gates if gate.commands and _is_about(claim, gate)]
        if not any(gate.state == "passed" or gate.standing.is_unconfirmed for gate in meant):
            claimed += meant[:1]
    return claimed


def _due_by_the_message(gates: list[QualityGate], ending: Ending, has_run_some_tests: bool) -> dict[int, str]:
    """By the gate's place in the list: why the last message makes it due."""
    message = ending.last_message
    if message is None:
        return {}
    failed = [gate for gate in gates if gate.standing.last_failure > ending.began and not admits_a_failure(message)]
    failed = [gate for gate in failed if not (gate.name == "tests" and has_run_some_tests)]
    # One command may meet several gates.
    by_run = {gate.standing.last_failure: gate for gate in reversed(failed)}
    reasons = {gates.index(gate): "Its last run failed, and you did not say so." for gate in by_run.values()}
    claimed = _claimed(gates, message, has_run_some_tests)
    return reasons | {gates.index(gate): "You said that it passes." for gate in claimed}


def due_gates(there: Conversation, changed: ChangeTimes, ending: Ending) -> DueGates:
    """`changed` is all that the session has changed in the project."""
    this_turn = {path: at for path, at in changed.items() if at > ending.began}
    waivers = Waivers(there.journal, there.scope)
    gates = [
        gate
        for gate in quality.evaluate(there.journal, there.scope, changed, there.session, there.places.budget)
        if not waivers.is_muted_for(gate.rule, (this_turn.keys() or changed.keys()) & (gate.relevant or changed.keys()))
    ]
    concerned = [gate for gate in gates if gate.concerns(changed)]
    reasons = _due_by_the_message(concerned, ending, _has_run_some_tests(there, max(changed.values())))
    found = DueGates([gate for gate in gates if this_turn and "finish" in gate.before], [], [])
    trust = Trust(there.journal, there.root)
    say = UsersSay(there)
    for at, gate in enumerate(concerned):
        if gate.state == "passed":
            continue
        is_touched = bool(this_turn) and gate.concerns(this_turn)
        is_due = is_touched and "finish" in gate.before
        if gate.check and say.declines(gate.check):
            found.unmet.extend([gate._replace(required=False)] if is_due else [])
        elif gate.commands and trust.covers(gate.commands[0], gate.folder):
            _leave_to_palace(there, gate, found, is_wanted=is_touched or at in reasons)
        elif is_due or (at in reasons and _is_news(there, gate, changed)):
            found.unmet.append(_for_the_agent(there, gate, "" if is_due else reasons[at]))
        if is_touched:
            _tell_of_a_changed_command(there, gate, trust)
    return found


def _is_news(there: Conversation, gate: QualityGate, changed: ChangeTimes) -> bool:
    """The same claim about the same files is raised once."""
    is_going_on = slots.SENT_BACK.get(there.journal, there.session)
    what = f"due {files.fingerprint(gate.rule, gate.commands, max(changed.values()))}"
    return there.first_time(what) or bool(is_going_on)


def _for_the_agent(there: Conversation, gate: QualityGate, reason: str) -> QualityGate:
    standing = gate.standing
    first_change = first_change_of(there.journal, there.session)
    histories = (GateHistory(there.journal, there.root, command) for command in gate.commands)
    if gate.state == "failed" and any(history.has_only_old_failures(first_change) for history in histories):
        return gate._replace(required=False, standing=standing._replace(fix="It failed so before this turn's changes."))
    standing = standing._replace(fix=f"{reason} {standing.fix}".strip())
    return gate._replace(standing=standing, required=gate.required and not standing.is_unconfirmed)


def _leave_to_palace(there: Conversation, gate: QualityGate, found: DueGates, is_wanted: bool) -> None:
    """Palace does not run a gate twice on the same files."""
    if gate.standing.was_run_by_palace:
        if slots.GATE_SEND_BACKS.get(there.journal, there.session):
            found.unmet.append(gate._replace(required=False))
    elif is_wanted:
        found.to_run.append(
            GateToRun(
                root=there.root,
                folder=gate.folder,
                command=gate.commands[0],
                name=gate.name,
                rule_id=gate.rule,
                required=gate.required,
            )
        )


def _tell_of_a_changed_command(there: Conversation, gate: QualityGate, trust: Trust) -> None:
    if not gate.commands or trust.covers(gate.commands[0], gate.folder):
        return
    was_trusted = any(trusted["rule_id"] == gate.rule for trusted in trust.listed())
    if was_trusted and there.first_time(f"untrusted {files.fingerprint(gate.commands[0], gate.folder)}"):
        there.tell_user(
            f"Palace did not run `{gate.commands[0]}`, which is not the command that you trusted. "
            f"`palace trust {gate.rule}` lets it."
        )
