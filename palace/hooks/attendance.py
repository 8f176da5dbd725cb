"""Tell the user when the server, which is to answer a client's hooks, does not.

The client then runs the call unchecked. The hooks that are still commands notice that at a start and at a stop, and a
server that has come back notices it at the call's end.
"""

import os

from palace.actions.action import Action
from palace.clients import sender_of
from palace.clients.event import HookEvent
from palace.conversation.state import Conversation
from palace.decision.waivers import is_on
from palace.journal import slots
from palace.journal.database import Journal
from palace.project import client_folder
from palace.redact import excerpt

_WAY_OUT = "Turn it on in /mcp, or run `palace doctor`. `palace install claude-code --command-hooks` does without it."
_SWITCHED_OFF = f"Palace: its server is switched off here, so nothing is checked. {_WAY_OUT}"
_SILENT = f"Palace: its server did not answer, so nothing was checked in this turn. {_WAY_OUT}"
_STOPPED = f"Palace: its server stopped in this turn, and nothing was checked after that. {_WAY_OUT}"


def take_attendance(event: HookEvent, conversation: Conversation) -> None:
    journal = conversation.journal
    if event.answerer == "server" and slots.SERVER_ANSWERED.get(journal, event.session) != os.getpid():
        slots.SERVER_ANSWERED.put(journal, event.session, os.getpid())
    # Cursor runs Claude Code's hooks too, and has no part in its server.
    if event.answerer != "beside server" or event.client != "claude-code":
        return
    notice = ""
    if event.kind == "start" and sender_of({}, event.client).has_server_switched_off(client_folder() or event.cwd):
        notice = _SWITCHED_OFF
    elif event.kind == "stop":
        notice = _word_of_the_turn(event, journal)
    if notice and is_on(journal, conversation.scope):
        conversation.tell_user(notice)


def _word_of_the_turn(event: HookEvent, journal: Journal) -> str:
    import psutil  # Only the end of a turn can afford it.

    if server := slots.SERVER_ANSWERED.take(journal, event.session):
        return "" if psutil.pid_exists(server) else _STOPPED
    return "" if event.again or not journal.usable else _SILENT


def tell_of_a_missed_call(event: HookEvent, conversation: Conversation, action: Action) -> None:
    """For a call that has ended, and whose beginning Palace never saw."""
    if event.answerer == "server" and not event.was_announced and action.may_write and conversation.journal.usable:
        conversation.tell_user(f"Palace: its server did not answer, so this was not checked: {excerpt(action.what)}")
