"""Give a new context its standards, and forget what a compacted one was given."""

from palace.clients import sender_of
from palace.clients.event import HookEvent
from palace.conversation.state import Conversation
from palace.enforcement.briefing import Briefing
from palace.insights import usage

_ONLY_READING = ("Explore", "Plan")  # Such a subagent gets the standards only if it tries to change something.


def _loaded_by_the_client(event: HookEvent, conversation: Conversation) -> list[str]:
    return sender_of({}, event.client).loaded_texts(event, conversation.root)


def brief(event: HookEvent, conversation: Conversation) -> None:
    loaded = _loaded_by_the_client(event, conversation)
    if text := Briefing(conversation).open_conversation(not event.resumes, loaded):
        conversation.tell_agent(text)


def forget_briefing(event: HookEvent, conversation: Conversation) -> None:
    """Not every client starts the conversation again after compacting it."""
    Briefing(conversation).void(_loaded_by_the_client(event, conversation))


def _start_subagent(event: HookEvent, conversation: Conversation) -> None:
    if event.agent_type not in _ONLY_READING:
        brief(event, conversation)
    usage.begin_run(conversation)


def _stop_subagent(event: HookEvent, conversation: Conversation) -> None:
    usage.end_run(conversation, [])


HANDLERS = {"subagent": _start_subagent, "subagent_stop": _stop_subagent, "compact": forget_briefing}
