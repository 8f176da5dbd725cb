"""Decide about a tool call before it runs."""

from palace.conversation.state import Conversation
from palace.enforcement import guard
from palace.enforcement.action import Action
from palace.enforcement.briefing import ROOM, Briefing, size
from palace.enforcement.waivers import Waivers
from palace.standards.rulebook import Scope
from palace.standards.validation import Violation, validate

_WAY_OUT_BYTES = 300


def acknowledge(conversation: Conversation, tokens: list[str]) -> None:
    if refused := Briefing(conversation).acknowledge(tokens):
        conversation.reply.context.append(
            f"Palace: {refused[0][:40]!r} is not a token of this conversation, so it acknowledges nothing. "
            "Use the one that came with the standards, or call palace_standards."
        )


def decide(conversation: Conversation, action: Action, waivers: Waivers, started_in: str) -> list[Violation]:
    """Fill in the reply. Returns the violations that were raised."""
    if tokens := [token for command in action.commands if command.is_palace("ack") for token in command.operands[1:]]:
        acknowledge(conversation, tokens)
    scope = conversation.scope.about(action.written_paths())
    found = _violations(conversation, scope, action, waivers)
    errors = [violation for violation in found if violation.blocks]
    objection = _objection(conversation, scope, action, errors, started_in)
    unread = ""
    if not action.only_reads:
        unread = Briefing(conversation).refusal(action.written_paths(), ROOM - size(objection) - _WAY_OUT_BYTES)
    if objection or unread:
        from palace.enforcement import verdicts  # Most calls pass, and never need it.

        if not waivers.use_allowance(action.identity):
            verdicts.refuse(conversation, action, waivers, errors, objection, unread)
            return errors
        verdicts.silence(conversation, errors)
    if warnings := [violation for violation in found if not violation.blocks]:
        from palace.enforcement import verdicts

        return verdicts.warn(conversation, warnings)
    return []


def _violations(conversation: Conversation, scope: Scope, action: Action, waivers: Waivers) -> list[Violation]:
    assessment = validate(scope, action.subjects(), locate=action.folder.locate)
    if not (assessment.violations or assessment.problems or action.unreadable):
        return []
    from palace.enforcement import verdicts

    verdicts.report_unchecked(conversation, assessment, action.unreadable)
    return verdicts.unsilenced(conversation, waivers, assessment.violations)


def _objection(
    conversation: Conversation, scope: Scope, action: Action, errors: list[Violation], started_in: str
) -> str:
    if cause := guard.against_commands(action) or guard.against_writes(action, scope.rulebook, started_in):
        return f"Palace blocked this: {cause}"
    if not errors:
        return ""
    from palace.enforcement import verdicts

    return f"Palace blocked this: it breaks a required standard.\n\n{verdicts.explain(conversation, errors, 1800)}"
