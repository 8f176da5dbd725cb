"""Tell the user when the server, which is to answer a client's hooks, does not.

The client then runs every call unchecked. Only the hooks that are still commands can notice: at a start, and at a stop.
"""

from typing import Literal

from palace.clients import sender_of
from palace.clients.event import HookEvent
from palace.conversation.state import Conversation
from palace.decision.waivers import Waivers
from palace.journal import slots
from palace.project import client_folder

# Who answers: the server; a command that leaves prompts and calls to the server; or a command that has every event.
Attendance = Literal["server", "beside server", "alone"]

_WAY_OUT = "Turn it on in /mcp, or run `palace doctor`. `palace install claude-code --command-hooks` does without it."
_SWITCHED_OFF = f"Palace: its server is switched off here, so nothing is checked. {_WAY_OUT}"
_SILENT = f"Palace: its server did not answer, so nothing was checked in this turn. {_WAY_OUT}"


def take_attendance(event: HookEvent, conversation: Conversation, attendance: Attendance) -> None:
    journal = conversation.journal
    if attendance == "server" and not slots.SERVER_ANSWERED.get(journal, event.session):
        slots.SERVER_ANSWERED.put(journal, event.session, True)
    if attendance != "beside server" or event.client != "claude-code":
        return
    if event.kind == "start" and sender_of({}, event.client).has_server_switched_off(client_folder() or event.cwd):
        _tell(conversation, _SWITCHED_OFF)
    if event.kind == "stop":
        has_answered = slots.SERVER_ANSWERED.take(journal, event.session)
        if not (has_answered or event.again) and journal.usable:
            _tell(conversation, _SILENT)


def _tell(conversation: Conversation, notice: str) -> None:
    if conversation.scope.enabled and not Waivers(conversation.journal, conversation.scope).paused:
        conversation.tell_user(notice)
