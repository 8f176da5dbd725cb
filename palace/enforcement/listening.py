"""Hear the user's word in the chat: a `palace allow`, an answer to a refusal, and what the request asks or declines."""

import re

from palace import files
from palace.conversation.state import Conversation
from palace.english.requests import wishes_in
from palace.journal import clock, slots
from palace.journal.records import UsersWord

_ALLOW = re.compile(r"(?i)[\s`]*palace +allow(?: +([0-9a-f]{6}))?[\s`.!]*")
_MOST_DECLINED_CALLS = 20


def hashed(stems: set[str]) -> set[str]:
    """The journal keeps none of the user's words."""
    return set(map(files.fingerprint, stems))


def note_refusal(conversation: Conversation, refusal_id: str, rule_ids: list[str]) -> None:
    """Keep it until the user's next message, which is then the answer to it."""
    unanswered = slots.UNANSWERED.get(conversation.journal, conversation.session) or []
    slots.UNANSWERED.put(conversation.journal, conversation.session, list(dict.fromkeys([*unanswered, *rule_ids])))
    slots.LATEST_REFUSAL.put(conversation.journal, conversation.session, refusal_id)


def note_declined_calls(conversation: Conversation, lines: list[str]) -> None:
    """These never ran, so the user said no to them in the client."""
    if lines:
        known = slots.DECLINED_CALLS.get(conversation.journal, conversation.session) or {}
        latest = known | dict.fromkeys(lines, clock.peek(conversation.journal))
        slots.DECLINED_CALLS.put(
            conversation.journal, conversation.session, dict(list(latest.items())[-_MOST_DECLINED_CALLS:])
        )


def listen(conversation: Conversation, message: str, typed: str) -> None:
    """Begin the user's turn. `typed` is the part of the message that is no paste."""
    journal, session = conversation.journal, conversation.session
    answered = slots.UNANSWERED.get(journal, session) and slots.UNANSWERED.take(journal, session)
    if allowing := _ALLOW.fullmatch(message):
        slots.USERS_WORD.take(journal, session)
        _allow(conversation, (allowing[1] or "").lower())
        return
    wishes = wishes_in(typed)
    word = UsersWord(
        answered=answered or [],
        asked=[sorted(hashed(stems)) for stems in wishes.asked],
        declined=sorted(hashed(wishes.declined)),
    )
    slots.USERS_WORD.put(journal, session, word)


def _allow(conversation: Conversation, named: str) -> None:
    from palace.decision.allowances import Allowances  # An ordinary prompt need not wait for it.

    journal, session = conversation.journal, conversation.session
    refusal_id = named or slots.LATEST_REFUSAL.take(journal, session)
    if not (refusal_id and slots.REFUSALS.get(journal, refusal_id)):
        conversation.tell_user("Palace: no such refusal waits in this conversation, so nothing was allowed.")
        conversation.tell_agent("Palace: no refusal waits, so this message allows nothing. Do not run it as a command.")
        return
    what = Allowances(journal, conversation.scope).allow(refusal_id, session)
    conversation.tell_user(f"Palace: allowed once: {what}")
    conversation.tell_agent(
        f"Palace: the user has allowed this once: {what}\nMake that call again. Do not run `palace allow`."
    )
