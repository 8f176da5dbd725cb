"""The end of a turn: check what was really changed, and whether the quality gates are met."""

from collections.abc import Callable
from typing import NamedTuple

from palace.completion.last_message import Ending
from palace.completion.quality import QualityGate
from palace.conversation.reply import GO_ON, SEND_BACK, Reply
from palace.conversation.state import Conversation
from palace.decision.verdict import Violation
from palace.decision.waivers import Waivers
from palace.enforcement import open_violations
from palace.enforcement.changed_files import NewViolation, new_violations
from palace.enforcement.due_gates import DueGates, due_gates
from palace.enforcement.explaining import explain
from palace.enforcement.open_violations import identity
from palace.journal import clock, slots
from palace.journal.records import GateToRun
from palace.tracking.work import change_times, lasting_changes

_MAX_NOTICES = 5
_MAX_GATES_TOLD = 6
_GATE_CHARACTERS = 700
_RULE_CHARACTERS = 150
_VIOLATIONS_BYTES = 4000


GateRunner = Callable[[list[GateToRun]], Reply]


class TurnEnd(NamedTuple):
    reply: Reply
    gates: list[QualityGate]  # Those that were due.


def end_turn(conversation: Conversation, again: bool, last_message: str | None, run_gates: GateRunner) -> TurnEnd:
    """Send the agent back, or let the turn end. `again` if the client says that it has been sent back already."""
    session = conversation.tracked
    ending = Ending(slots.TURN_ENDED.get(session.journal, session.name) or 0, last_message)
    projects = _projects_changed(conversation, ending.began)
    is_mending = slots.GATE_SEND_BACKS.get(session.journal, session.name)
    if not (projects or is_mending or (conversation.root and ending.makes_a_claim)):
        return TurnEnd(GO_ON, [])
    found: list[NewViolation] = []
    gates = DueGates([], [], [])
    for there in projects or [conversation]:
        if Waivers(session.journal, there.scope).paused:
            continue
        records = lasting_changes(session, there.root)
        found += _not_among(found, new_violations(there, records))
        own = due_gates(there, change_times(records), ending) if change_times(records) else DueGates([], [], [])
        gates.due.extend(own.due)
        gates.unmet.extend(_naming(there, gate) if len(projects) > 1 else gate for gate in own.unmet)
        gates.to_run.extend(own.to_run)
    _settle_mended(conversation, found)
    errors = [violation for violation, author in found if author == "wrote" and violation.blocks]
    reply = GO_ON if again else _send_back(conversation, errors, gates.unmet)
    if gates.to_run and not reply.send_back:
        reply = run_gates(gates.to_run)
    elif not reply.send_back:
        slots.GATE_SEND_BACKS.take(session.journal, session.name)
    if not reply.send_back:
        _let_go(conversation, errors, gates.unmet)
    _warn(conversation, found)
    return TurnEnd(reply, gates.due)


def _projects_changed(conversation: Conversation, since: float) -> list[Conversation]:
    records = slots.CHANGED_FILES.of(conversation.session).all(conversation.journal)
    paths = (path for path, record in records.items() if record["noted"] > since)
    owners = {owner.root: owner for path in paths for owner in conversation.places.owners(path)}
    scopes = map(conversation.scope.elsewhere, owners.values())
    return [conversation.under(scope) for scope in scopes if scope.enabled]


def _not_among(known: list[NewViolation], others: list[NewViolation]) -> list[NewViolation]:
    """Drop what another project has found already: a submodule's file is seen from two."""
    seen = {(new.violation.rule.id, new.violation.actual) for new in known}
    return [new for new in others if (new.violation.rule.id, new.violation.actual) not in seen]


def _naming(there: Conversation, gate: QualityGate) -> QualityGate:
    """Where a turn has changed several projects, a fix says which."""
    return gate._replace(standing=gate.standing._replace(fix=f"In {there.root}: {gate.standing.fix}"))


def _settle_mended(conversation: Conversation, found: list[NewViolation]) -> None:
    present = {identity(new.violation) for new in found}
    for key, raised in open_violations.still_open(conversation).items():
        stood_in_a_file = raised["file"] and (raised["kind"] == "warned" or raised.get("when") == "end")
        if stood_in_a_file and key not in present:
            open_violations.settle(conversation, key)


def _send_back(conversation: Conversation, errors: list[Violation], unmet: list[QualityGate]) -> Reply:
    if slots.SENT_BACK.get(conversation.journal, conversation.session):
        return GO_ON
    errors = [error for error in errors if conversation.first_time(f"sent back {identity(error)}")]
    # A gate with no rule is the registered task, which is asked for once.
    gates = [gate for gate in unmet if gate.required and (gate.rule or conversation.first_time(gate.standing.evidence))]
    if not (errors or gates):
        return GO_ON
    slots.SENT_BACK.put(conversation.journal, conversation.session, True)
    open_violations.record(conversation, "blocked", errors, {"when": "end"})
    return Reply(send_back=_instructions(errors, gates))


def _instructions(errors: list[Violation], gates: list[QualityGate]) -> str:
    parts = [SEND_BACK]
    if errors:
        parts.append("Your changes break required standards. Mend your own lines only.")
        parts.append(explain(errors, _VIOLATIONS_BYTES))
    parts += [f"Gate {gate.told}"[:_GATE_CHARACTERS] for gate in gates[:_MAX_GATES_TOLD]]
    rules = [error.rule.id for error in errors] + [gate.rule for gate in gates if gate.rule]
    way_out = f" The user can silence a rule with `palace mute {rules[0]}`." if rules else ""
    parts.append(f"If it cannot be done, say so plainly and stop.{way_out}")
    return "\n\n".join(parts)


def _let_go(conversation: Conversation, errors: list[Violation], unmet: list[QualityGate]) -> None:
    """End the turn, and tell the user what is still wrong."""
    slots.TURN_ENDED.put(conversation.journal, conversation.session, clock.tick(conversation.journal))
    slots.SENT_BACK.take(conversation.journal, conversation.session)
    untold = [error for error in errors if conversation.first_time(f"remains {identity(error)}")]
    for error in untold[:_MAX_NOTICES]:
        conversation.tell_user(f"Palace: still broken: {_brief(error)}")
    for gate in unmet[:_MAX_NOTICES]:
        conversation.tell_user(f"Palace: the gate {gate.told}")


def _warn(conversation: Conversation, found: list[NewViolation]) -> None:
    mild = [violation for violation, author in found if author == "wrote" and not violation.blocks]
    generated = [violation for violation, author in found if author == "generated"]
    warnings = open_violations.unwarned(conversation, mild + generated)
    open_violations.record(conversation, "warned", warnings, {})
    for warning in warnings[:_MAX_NOTICES]:
        origin = " (a program wrote it, or you did)" if warning in generated else ""
        conversation.tell_user(f"Palace: warning{origin}: {_brief(warning)}")


def _brief(violation: Violation) -> str:
    return f"{violation.location}: {violation.rule.text[:_RULE_CHARACTERS]} (rule {violation.rule.id})"
