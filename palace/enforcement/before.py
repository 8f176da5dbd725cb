"""Decide about a tool call before it runs."""

from palace.conversation.state import Conversation
from palace.enforcement import guard
from palace.enforcement.action import Action
from palace.enforcement.briefing import ROOM, Briefing, size
from palace.enforcement.waivers import Waivers
from palace.standards.validation import Violation, validate

_WAY_OUT_BYTES = 300
_SOME_OBJECTION_BYTES = 2200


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
    assessment = validate(scope, action.subjects(), locate=action.folder.locate)
    guarded = guard.against_commands(action) or guard.against_writes(action, scope.rulebook, started_in)
    unread = ""
    if not action.only_reads:
        objection_bytes = _SOME_OBJECTION_BYTES if assessment.violations else size(guarded)
        unread = Briefing(conversation).refusal(action.written_paths(), ROOM - objection_bytes - _WAY_OUT_BYTES)
    if assessment.is_clean and not (guarded or unread or action.unreadable):
        return []
    from palace.enforcement.ruling import Ruling  # Most calls pass, and never need it.

    return Ruling(conversation, action, waivers, assessment).give(guarded, unread)
