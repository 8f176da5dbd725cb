"""Decide about a tool call before it runs."""

from palace.enforcement import guard
from palace.enforcement.action import Action
from palace.enforcement.gate import ROOM, Gate, size
from palace.enforcement.waivers import Waivers
from palace.standards.conversation import Conversation
from palace.standards.validation import Violation, validate


def acknowledge(talk: Conversation, tokens: list[str]) -> None:
    if refused := Gate(talk).acknowledge(tokens):
        talk.reply.context.append(
            f"Palace: {refused[0][:40]!r} is not a token of this conversation, so it acknowledges nothing. "
            "Use the one that came with the standards, or call palace_standards."
        )


def decide(talk: Conversation, action: Action, waivers: Waivers, started_in: str) -> list[Violation]:
    """Fill in the reply. Returns the violations that were raised."""
    if tokens := [token for command in action.palace_commands("ack") for token in command.operands[1:]]:
        acknowledge(talk, tokens)
    subjects = action.subjects()
    scope = talk.scope.about(action.written_paths())
    outcome = validate(scope, subjects, locate=action.place.locate)
    objection = guard.against_commands(action) or guard.against_writes(action, scope.rulebook, started_in)
    found: list[Violation] = []
    if outcome.violations or outcome.problems or action.unreadable:
        from palace.enforcement import verdicts  # Most calls pass, and never need it.

        verdicts.report_unchecked(talk, outcome, action.unreadable)
        found = verdicts.unsilenced(talk, waivers, outcome.violations)
    errors = [each for each in found if each.blocks]
    reason = f"Palace blocked this: {objection}" if objection else ""
    if errors and not reason:
        reason = f"Palace blocked this: it breaks a required standard.\n\n{verdicts.explain(talk, errors, 1800)}"
    closed = "" if action.only_reads else Gate(talk).refusal(action.written_paths(), ROOM - size(reason) - 300)
    if reason or closed:
        if not waivers.use_allowance(action.identity):
            _refuse(talk, action, waivers, "\n\n".join(filter(None, [reason, closed])), errors, by_gate=not reason)
            return errors
        if errors:
            verdicts.silence(talk, errors)
    warnings = [each for each in found if not each.blocks]
    if warnings and (warnings := verdicts.unwarned(talk, warnings)):
        verdicts.record(talk, "warned", warnings)
        talk.reply.context.append(
            f"Palace: this goes against a recommended rule.\n\n{verdicts.explain(talk, warnings, 1200)}"
        )
    return warnings


def _refuse(
    talk: Conversation, action: Action, waivers: Waivers, reason: str, errors: list[Violation], by_gate: bool
) -> None:
    from palace.enforcement import verdicts
    from palace.redact import excerpt

    what = excerpt(action.what, 120)
    rules = list(dict.fromkeys((each.standard.key, each.rule.id) for each in errors))
    refusal_id = waivers.register_refusal(action.identity, what, rules)
    wider = f"`palace mute {errors[0].rule.id}` silences the rule" if errors else "`palace pause` stops Palace here"
    way_out = f"`palace allow {refusal_id}` lets it through once, and {wider}."
    talk.reply.refusal = f"{reason}\n\nRefusal {refusal_id}. If it is wrong, tell the user: {way_out}"
    if errors:
        verdicts.record(talk, "blocked", errors, refusal=refusal_id, what=what)
    else:
        talk.record("refused", refusal=refusal_id, what=what, by="gate" if by_gate else "guard")
    if not by_gate:
        talk.reply.notices.append(f"Palace blocked: {what}. {way_out}")
