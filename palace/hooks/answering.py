"""Answer one event of a conversation. `palace-hook` and the server's handler both come here."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from palace import files, spelling
from palace.budget import Budget
from palace.clients import claude_plugin
from palace.clients.event import HookEvent
from palace.conversation.reply import GO_ON, Reply
from palace.conversation.state import Conversation
from palace.dashboard.ticked import has_a_tick
from palace.errors import PalaceError
from palace.hooks import faults, tool_calls
from palace.hooks.attendance import take_attendance
from palace.hooks.routing import route
from palace.journal import slots
from palace.journal.database import Journal
from palace.places import Places
from palace.project import Project, client_folder, find_project, find_repository
from palace.standards.loading import Loaded
from palace.standards.scope import Scope

_WORKING_SECONDS = 6.5  # Past this, git and the checks of content give up, and say so.
_LOADING_SECONDS = 5
_JOURNAL_WAIT = 1.5
_CLIENT_LIMIT = 9900  # Bytes of context.
_UNREADABLE = "in a form that Palace cannot read, so such calls are not checked. Upgrade Palace."

RulebookSource = Callable[[Journal, float], Loaded]  # It gets the seconds that it may take.


def reply_to(event: HookEvent, load: RulebookSource) -> Reply:
    """The whole reply, with what is remarked and with the hook's own faults. It raises nothing."""
    ends_a_look = event.kind == "after" and not (tool_calls.may_write(event) or event.ended_tasks)
    answers_palace = "PALACE_JOB" in os.environ  # A client that Palace started, by a command that left its hooks on.
    if event.tool == "lookup" or ends_a_look or answers_palace or claude_plugin.stands_aside():
        return GO_ON
    event.cwd = spelling.native(event.cwd or client_folder() or os.getcwd())
    journal = Journal(_JOURNAL_WAIT)
    budget = Budget(_WORKING_SECONDS)
    notices: list[str] = []
    reply = GO_ON
    own_faults: list[str] = []
    with faults.surviving(notices):
        loaded = load(journal, _LOADING_SECONDS)
        if loaded.rulebook and has_a_tick(loaded.rulebook.config):
            _honour_ticks(journal)
            loaded = load(journal, budget.seconds_left)
        own_faults += filter(None, [loaded.fault])
        project = _project(event, journal)
        if event.kind == "start":
            notices += _unjoined(project, loaded)
        if loaded.rulebook:
            scope = Scope(loaded.rulebook, project)
            own_faults += _faults_in(scope)
            if event.kind == "before" and scope.enabled and (unread := tool_calls.unread_part(event)):
                own_faults.append(f"{event.client} sent {unread} {_UNREADABLE}")
            reply = _converse(event, _conversation(event, journal, scope, budget), loaded)
    journal.close()
    own_faults += map(str, journal.problems())
    return with_faults(event, reply._replace(notices=[*notices, *reply.notices]), own_faults)


def _honour_ticks(journal: Journal) -> None:
    """Before a call begins, and before one is taken as ended, so that it is known whether one ran at the time."""
    from palace.dashboard.notes import keep_current
    from palace.standards.library import Library

    with suppress(PalaceError):
        keep_current(Library(journal, seconds=_LOADING_SECONDS))


def _conversation(event: HookEvent, journal: Journal, scope: Scope, budget: Budget) -> Conversation:
    return Conversation(
        journal,
        scope,
        Places(scope.project, budget),
        session=event.session,
        key=f"{event.session}/{event.agent_id}",
        agent=f"{event.client}/{event.agent_type or 'subagent'}" if event.agent_id else event.client,
        for_agent=[],
        for_user=[],
    )


def _converse(event: HookEvent, conversation: Conversation, loaded: Loaded) -> Reply:
    if os.environ.get("PALACE_PROBE"):  # `palace doctor` must leave no trace in the history.
        return Reply(refusal=f"palace-hook is working, with {len(conversation.scope.standards)} standards here.")
    reply = GO_ON
    with faults.surviving(conversation.for_user):
        take_attendance(event, conversation)
        reply = route(event, conversation, loaded.library)
    for what in conversation.places.budget.unchecked:
        if conversation.first_time_this_turn(f"unchecked {files.fingerprint(what)}"):
            conversation.tell_user(f"Palace: {what}")
    return reply._replace(context=_fitting(conversation.for_agent), notices=conversation.for_user)


def with_faults(event: HookEvent, reply: Reply, own_faults: list[str]) -> Reply:
    """The reply, with those of the hook's own faults that the user has not heard of in this conversation."""
    untold = [f"Palace: {fault}" for fault in faults.not_yet_told(event.session, own_faults)]
    return reply._replace(notices=[*reply.notices, *untold])


def giving_up(why: str) -> Reply:
    return Reply(notices=[f"{why}, so this was not checked. Run `palace doctor`."])


def _project(event: HookEvent, journal: Journal) -> Project | None:
    """The project that an event is about. An edit belongs to its file's, and a turn ends where its work was done."""
    if event.kind == "stop" and (worked_in := slots.WORKED_IN.get(journal, event.session)):
        return find_project(worked_in)
    if event.tool in ("file", "delete", "read"):
        file = os.path.join(event.cwd, spelling.native(tool_calls.target_of(event).replace("\0", "")))
        if repository := find_repository(os.path.dirname(file)):
            return repository
    return find_repository(event.cwd) or find_project(client_folder() or event.cwd)


def _unjoined(project: Project | None, loaded: Loaded) -> list[str]:
    from palace.sync.project_file import what_waits  # It reads YAML, which only a start can afford.

    waiting = what_waits(project, loaded.rulebook.config if loaded.rulebook else None)
    return [f"Palace: {waiting}"] if waiting else []


def _faults_in(scope: Scope) -> list[str]:
    if not scope.enabled:
        return []
    of_whole_vaults = [problem for problem in scope.rulebook.problems if not problem.path]
    return list(map(str, [*of_whole_vaults, *scope.gaps()]))


def _fitting(context: Sequence[str]) -> list[str]:
    """The parts that fit under the clients' limit. What comes first stays whole."""
    room = _CLIENT_LIMIT
    kept = []
    for part in context:
        needed = len(part.encode("utf-8", "replace")) + len("\n\n")
        if needed <= room:
            room -= needed
            kept.append(part)
    return kept
