"""What happens when a turn begins with the user's prompt, and when the agent would end it."""

import time

from palace.clients.event import HookEvent
from palace.conversation.reply import Reply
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
    tracker = Tracker(conversation.tracked)
    tracker.catch_up(starts_turn=True)
    never_ran = tracker.hand_over(new_turn=True)
    if event.is_the_users_own:
        listening.note_declined_calls(conversation, never_ran)
        listening.listen(conversation, event.prompt, typed_text(event.prompt))
    if conversation.config.learns:
        _notice_rewrites(conversation)
        if noticing.notice_prompt(conversation, event.prompt, never_ran):
            _export_again(conversation)
    conversation.tell_user(*take_notices(journal))


def stop(event: HookEvent, conversation: Conversation) -> Reply:
    from palace.enforcement.finishing import end_turn  # A prompt need not wait for these.
    from palace.learning import habits

    tracker = Tracker(conversation.tracked)
    tracker.catch_up()
    reply, gates = end_turn(conversation, event.again)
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
        from palace.rule_files.exporting import keep_current
        from palace.standards.library import Library

        conversation.tell_user(*keep_current(Library(conversation.journal), conversation.scope.project))
