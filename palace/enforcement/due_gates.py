"""Which gates are due when a turn ends, and whether the agent or Palace is to meet each."""

from typing import NamedTuple

from palace import files
from palace.completion import quality, runs
from palace.completion.failures import GateHistory, first_change_of
from palace.completion.last_message import Ending, due_by_the_message
from palace.completion.quality import QualityGate
from palace.completion.trust import Trust
from palace.conversation.state import Conversation
from palace.decision.waivers import Waivers
from palace.enforcement.declined_gates import DeclinedGates
from palace.journal import slots
from palace.journal.records import GateToRun
from palace.tracking.work import ChangeTimes


class DueGates(NamedTuple):
    due: list[QualityGate]  # Also those that are met.
    unmet: list[QualityGate]  # The agent is sent back for the required ones, and the user is told of the rest.
    to_run: list[GateToRun]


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
    recorded = runs.recorded(there.journal, there.session, there.root)
    reasons = due_by_the_message(concerned, ending, [run for run in recorded if run.at >= max(changed.values())])
    found = DueGates([gate for gate in gates if this_turn and "finish" in gate.before], [], [])
    trust = Trust(there.journal, there.root)
    declined = DeclinedGates(there)
    for at, gate in enumerate(concerned):
        if gate.state == "passed":
            continue
        is_touched = bool(this_turn) and gate.concerns(this_turn)
        is_due = is_touched and "finish" in gate.before
        if gate.check and declined.include(gate.check):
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
