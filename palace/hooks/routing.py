"""Send each event to its handler. Each is imported only for its event, since a one-shot hook pays for every import."""

from typing import TYPE_CHECKING

from palace.clients.event import HookEvent
from palace.conversation.reply import GO_ON, Reply
from palace.conversation.state import Conversation
from palace.decision.waivers import PAUSED_HERE, Waivers, is_on

if TYPE_CHECKING:
    from palace.standards.library import Library

_SHOWN_TO_THE_USER = ("start", "prompt", "before", "stop")


def route(event: HookEvent, conversation: Conversation, library: "Library | None") -> Reply:
    if event.kind in _SHOWN_TO_THE_USER and event.gate_role != "follows":
        _tell_of_sleeping_checks(conversation)
    if event.kind == "before":  # Even from a place where Palace is off, a call may reach into another project.
        from palace.hooks.before_call import before_call

        return before_call(event, conversation)
    if not conversation.scope.enabled:
        return GO_ON
    if Waivers(conversation.journal, conversation.scope).paused:
        _while_paused(event, conversation)
        return GO_ON
    if event.kind == "stop":
        from palace.hooks.turns import stop

        return stop(event, conversation)
    _take_note(event, conversation, library)
    return GO_ON


def _tell_of_sleeping_checks(conversation: Conversation) -> None:
    checkout = conversation.scope.checkout
    if checkout and checkout.sleepers and is_on(conversation.journal, conversation.scope):
        from palace.rule_files.telling import news_of_sleepers

        conversation.tell_user(*news_of_sleepers(conversation.journal, conversation.scope))


def _take_note(event: HookEvent, conversation: Conversation, library: "Library | None") -> None:
    """Handle an event at which the agent cannot be stopped."""
    for task in event.ended_tasks:
        from palace.enforcement.gate_runs import record_the_end

        record_the_end(conversation, *task)
    if event.kind == "after" and not event.ended_tasks:
        from palace.hooks.after_call import after_call

        after_call(event, conversation)
    elif event.kind == "prompt":
        from palace.hooks.turns import prompt

        prompt(event, conversation)
    elif event.kind == "start":
        from palace.hooks.starting import start

        start(event, conversation, library)
    elif event.kind != "after":
        from palace.hooks import contexts

        contexts.HANDLERS[event.kind](event, conversation)


def _while_paused(event: HookEvent, conversation: Conversation) -> None:
    if event.kind in ("start", "compact") and not event.resumes:
        from palace.hooks.contexts import forget_briefing

        forget_briefing(event, conversation)
    if event.kind == "start":
        conversation.tell_user(PAUSED_HERE)
