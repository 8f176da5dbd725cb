"""Decide about a tool call before it runs."""

from typing import TYPE_CHECKING

from palace.checks.shell.commands import trigger_for_runs_of
from palace.conversation.state import Conversation
from palace.enforcement.action import Action
from palace.enforcement.waivers import Waivers
from palace.journal import slots
from palace.standards.rulebook import Scope

if TYPE_CHECKING:
    from palace.standards.validation import Violation

_HIDDEN_STATUS = "hidden status"
_WAY_OUT_BYTES = 300
_SOME_OBJECTION_BYTES = 2200


def acknowledge(conversation: Conversation, tokens: list[str]) -> None:
    from palace.enforcement.briefing import Briefing

    if refused := Briefing(conversation).acknowledge(tokens):
        conversation.reply.context.append(
            f"Palace: {refused[0][:40]!r} is not a token of this conversation, so it acknowledges nothing. "
            "Use the one that came with the standards, or call palace_standards."
        )


def _has_unacknowledged(conversation: Conversation, scope: Scope) -> bool:
    covered = slots.ACKNOWLEDGED.of(conversation.key).keys(conversation.journal)
    return any(standard.required and standard.digest not in covered for standard in scope.standards)


def decide(conversation: Conversation, action: Action, waivers: Waivers, guarded: str) -> list["Violation"]:
    """Fill in the reply for one project, and return what was raised. `guarded` is the guard's objection."""
    scope = conversation.scope.about(action.written_paths())
    subjects, assessment = action.subjects(scope.wants), None
    if action.edits or scope.may_object_to(subjects):
        from palace.standards.validation import validate  # Most commands concern no check.

        assessment = validate(scope, subjects, locate=action.folder.locate)
    unread = ""
    if not action.only_reads and _has_unacknowledged(conversation, scope):
        from palace.enforcement.briefing import ROOM, Briefing, size

        objection_bytes = _SOME_OBJECTION_BYTES if assessment and assessment.violations else size(guarded)
        unread = Briefing(conversation).refusal(action.written_paths(), ROOM - objection_bytes - _WAY_OUT_BYTES)
    if (not assessment or assessment.is_clean) and not (guarded or unread or action.unreadable):
        return []
    from palace.enforcement.ruling import Ruling

    return Ruling(conversation, action, waivers, assessment).give(guarded, unread)


def warn_of_hidden_status(conversation: Conversation, action: Action, client_tells_status: bool) -> None:
    """Say beforehand, once, that a run such as `make test | tail` cannot meet a gate."""
    told = (command for command in action.commands if not any(outer.is_palace("run") for outer in command.chain()))
    hidden = [command for command in told if not (command.decisive and client_tells_status)]
    names = {trigger_for_runs_of(command) for command in hidden}
    gating = [standard for standard in conversation.scope.standards if not standard.triggers.isdisjoint(names)]
    if not gating or conversation.has_said(_HIDDEN_STATUS):
        return
    from palace.checks.kinds.ran import gates_met_by

    checks = (check for standard in gating for _, check in standard.checks_triggered_by(names))
    if (wanted := next(gates_met_by(hidden, checks), None)) and conversation.first_time(_HIDDEN_STATUS):
        plainly = f"`{wanted}` by itself, put `set -o pipefail;` before a pipe, or use " if client_tells_status else ""
        conversation.reply.context.append(
            f"Palace: the exit status of `{wanted}` is hidden here, so this call cannot meet its gate. "
            f"For that, run {plainly}`palace run -- {wanted}`, whose output may be piped."
        )
