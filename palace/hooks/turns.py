"""What happens when a turn begins with the user's prompt, and when the agent would end it."""

import time
from functools import partial

from palace.clients.event import HookEvent
from palace.conversation.reply import GO_ON, Reply
from palace.conversation.state import Conversation, take_notices
from palace.enforcement import listening
from palace.insights import usage
from palace.journal import slots
from palace.learning import noticing
from palace.learning.typed import typed_text
from palace.tracking.change_log import ChangeLog
from palace.tracking.tracker import Tracker


def prompt(event: HookEvent, conversation: Conversation) -> None:
    journal = conversation.journal
    usage.begin_turn(conversation, event.prompt)
    if slots.SENT_BACK.get(journal, conversation.session) and not event.is_a_send_back:
        slots.SENT_BACK.take(journal, conversation.session)
    if event.is_the_users_own:
        _forget_the_last_turns_gates(conversation)
    tracker = Tracker(conversation.tracked)
    tracker.catch_up(starts_turn=True)
    never_ran = tracker.hand_over(new_turn=True)
    if event.is_the_users_own:
        listening.note_declined_calls(conversation, never_ran)
        listening.listen(conversation, event.prompt, typed_text(event.prompt))
    if event.is_the_users_own and conversation.config.judges_anywhere:
        _begin_a_judged_turn(conversation, event.prompt)
    if conversation.config.learns:
        _notice_rewrites(conversation)
        if noticing.notice_prompt(conversation, event.prompt, never_ran):
            _export_again(conversation)
    conversation.tell_user(*take_notices(journal))


def _begin_a_judged_turn(conversation: Conversation, request: str) -> None:
    from palace.enforcement.findings import tell_of_the_waiting
    from palace.tracking.turn_notes import TurnNotes

    tell_of_the_waiting(conversation)
    if conversation.scope.is_judged:
        TurnNotes(conversation.session).begin(request)


def _forget_the_last_turns_gates(conversation: Conversation) -> None:
    """This cancels those that are still running."""
    journal = conversation.journal
    cancelled = slots.GATE_ROUND.take(journal, conversation.session)
    if cancelled and cancelled["is_awaited"]:
        conversation.tell_user(
            "Palace: the last turn's gates were cut off, and not checked. Unless you did that, run `palace doctor`."
        )
    slots.GATE_SEND_BACKS.take(journal, conversation.session)
    slots.FIRST_CHANGE.take(journal, conversation.session)


def stop(event: HookEvent, conversation: Conversation) -> Reply:
    from palace.hooks import slow_part  # A prompt need not wait for it.

    if event.gate_role == "follows":
        return slow_part.follow(event, conversation)
    reply = None
    try:
        if not _waits_for_its_own_work(event, conversation):
            reply = _end(event, conversation)
    finally:
        slow_part.release_the_follower(event, conversation, has_ended=reply == GO_ON)
    return reply or GO_ON


def _waits_for_its_own_work(event: HookEvent, conversation: Conversation) -> bool:
    """For a subagent, or a gate that runs in the background. The client wakes it then, and the turn ends later."""
    running = event.running_tasks or {}
    gates = slots.BACKGROUND_RUNS.of(conversation.session).keys(conversation.journal) if running else set()
    return "subagent" in running.values() or not gates.isdisjoint(running)


def _end(event: HookEvent, conversation: Conversation) -> Reply:
    from palace.enforcement.finishing import end_turn  # A prompt need not wait for these.
    from palace.hooks import slow_part
    from palace.learning import habits

    tracker = Tracker(conversation.tracked)
    tracker.catch_up()
    reply, gates = end_turn(
        conversation, event.again, event.last_message, partial(slow_part.start, event, conversation)
    )
    if not reply.send_back and event.gate_role == "runs":
        reply = slow_part.judge(event, conversation)
    if reply.send_back:
        return reply
    tracker.hand_over(new_turn=False)
    usage.end_run(conversation, gates)
    if conversation.config.learns:
        _notice_rewrites(conversation)
        habits.remind_at_end(conversation)
    conversation.tell_user(*take_notices(conversation.journal))
    return reply


def _notice_rewrites(conversation: Conversation) -> None:
    noticing.notice_rewrites(conversation, ChangeLog(conversation.tracked).rewritten_by_user(time.time()))


def _export_again(conversation: Conversation) -> None:
    if conversation.config.settings["auto_export"]:
        from palace.rule_files.auto_export import keep_current
        from palace.standards.library import Library

        conversation.tell_user(*keep_current(Library(conversation.journal), conversation.scope.project))
