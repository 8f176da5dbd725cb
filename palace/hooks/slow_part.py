"""Have a turn's slow part done, its trusted gates and then the judge: by this hook, or by a second one for which the
user does not wait.

The two start together. The first decides what is due, and leaves that in the journal; the second waits for it.
"""

import time

from palace.clients.event import HookEvent
from palace.completion.trust import RUNNING_SECONDS
from palace.conversation.reply import GO_ON, Reply
from palace.conversation.state import Conversation
from palace.hooks import deadline
from palace.journal import slots
from palace.journal.records import GateRound, GateToRun, TurnDecided
from palace.places import Places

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


def judge(event: HookEvent, conversation: Conversation) -> Reply:
    """Within the time that the gates have left."""
    if not conversation.config.judges_anywhere:
        return GO_ON
    from palace.enforcement.judged_turns import judge_the_turn

    seconds_left = event.began + RUNNING_SECONDS - time.time()
    deadline.extend_by(min(conversation.config.settings["judge_seconds"], seconds_left) + deadline.SECONDS)
    unhurried = conversation._replace(places=Places(conversation.scope.project))
    return judge_the_turn(unhurried, event.client, event.last_message or "", seconds_left)


def _may_have_a_slow_part(conversation: Conversation) -> bool:
    return conversation.config.judges_anywhere or bool(slots.TRUSTED.keys(conversation.journal))


def release_the_follower(event: HookEvent, conversation: Conversation, has_ended: bool) -> None:
    """Tell the second hook what this one has planned, if anything."""
    journal = conversation.journal
    if event.gate_role != "leaves" or not _may_have_a_slow_part(conversation):
        return
    planned = slots.GATE_ROUND.get(journal, conversation.session)
    if not planned or planned["at"] < event.began:
        planned = GateRound(at=time.time(), gates=[], is_awaited=False)
    slots.TURN_DECIDED.put(journal, conversation.session, TurnDecided(round=planned, has_ended=has_ended))


def _wait_for_the_first_hook(event: HookEvent, conversation: Conversation) -> TurnDecided | None:
    deadline.extend_by(deadline.SECONDS)
    while time.time() < event.began + deadline.SECONDS:
        decided = slots.TURN_DECIDED.take(conversation.journal, conversation.session)
        if decided and decided["round"]["at"] > event.began - _START_UP_SECONDS:
            return decided
        time.sleep(_POLL_SECONDS)
    return None


def follow(event: HookEvent, conversation: Conversation) -> Reply:
    """As the second hook. If the user speaks before the judge begins, the turn is judged along with the next."""
    turn = slots.TURN.get(conversation.journal, conversation.session)
    decided = _wait_for_the_first_hook(event, conversation) if _may_have_a_slow_part(conversation) else None
    if not decided:
        return GO_ON
    reply = _run(conversation, decided["round"]) if decided["round"]["gates"] else GO_ON
    has_moved_on = slots.TURN.get(conversation.journal, conversation.session) != turn
    return reply if reply.send_back or has_moved_on or not decided["has_ended"] else judge(event, conversation)
