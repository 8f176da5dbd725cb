"""Have the trusted gates run at a turn's end: by this hook, or by a second one for which the user does not wait.

The two start together. The first decides what is due, and leaves that in the journal; the second waits for it.
"""

import time

from palace.clients.event import HookEvent
from palace.completion.trust import RUNNING_SECONDS
from palace.conversation.reply import GO_ON, Reply
from palace.conversation.state import Conversation
from palace.hooks import deadline
from palace.journal import slots
from palace.journal.records import GateRound, GateToRun

_POLL_SECONDS = 0.05
_START_UP_SECONDS = 3  # How much later than the first hook the second may start.


def _run(conversation: Conversation, planned: GateRound) -> Reply:
    from palace.enforcement.trusted_gates import Round  # Most turns end with nothing to run.

    deadline.extend_by(RUNNING_SECONDS + deadline.SECONDS)
    return Round(conversation, planned).run()


def start(event: HookEvent, conversation: Conversation, gates: list[GateToRun]) -> Reply:
    planned = GateRound(at=time.time(), gates=gates, is_awaited=event.gate_role == "runs")
    slots.GATE_ROUND.put(conversation.journal, conversation.session, planned)
    return _run(conversation, planned) if planned["is_awaited"] else GO_ON


def release_the_follower(event: HookEvent, conversation: Conversation) -> None:
    """Tell the second hook what this one has planned, if anything."""
    journal = conversation.journal
    if event.gate_role != "leaves" or not slots.TRUSTED.keys(journal):
        return
    planned = slots.GATE_ROUND.get(journal, conversation.session)
    if not planned or planned["at"] < event.began:
        planned = GateRound(at=time.time(), gates=[], is_awaited=False)
    slots.TURN_DECIDED.put(journal, conversation.session, planned)


def follow(event: HookEvent, conversation: Conversation) -> Reply:
    """As the second hook."""
    journal = conversation.journal
    if not slots.TRUSTED.keys(journal):
        return GO_ON
    deadline.extend_by(deadline.SECONDS)
    while time.time() < event.began + deadline.SECONDS:
        decided = slots.TURN_DECIDED.take(journal, conversation.session)
        if decided and decided["at"] > event.began - _START_UP_SECONDS:
            return _run(conversation, decided) if decided["gates"] else GO_ON
        time.sleep(_POLL_SECONDS)
    return GO_ON
