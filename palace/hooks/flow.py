"""Route each event. Only the path to a pass is imported here; the rest waits until it is needed."""

import os
from typing import TYPE_CHECKING

from palace.checks.subjects import Work
from palace.clients.event import HookEvent
from palace.conversation.state import Conversation, Reply
from palace.enforcement.action import Action
from palace.enforcement.waivers import Waivers
from palace.errors import PalaceError
from palace.hooks import actions
from palace.journal import slots
from palace.journal.database import Journal
from palace.project import Project, client_folder, find_project, find_repository
from palace.standards.rulebook import Rulebook, Scope

if TYPE_CHECKING:
    from palace.standards.library import Library

_CLIENT_LIMIT = 9900
_JOURNAL_WAIT = 1.5
_COMPILING_SECONDS = 5


def _rulebook(journal: Journal, thorough: bool, faults: list[str]) -> tuple[Rulebook | None, "Library | None"]:
    cached = Rulebook.cached()
    if cached and not thorough and cached.is_current():
        return cached, None
    from palace.standards.library import Library

    try:
        library = Library(journal, seconds=_COMPILING_SECONDS)
        return library.rulebook, library
    except PalaceError as error:
        faults.append(f"{error} {'The last good rules still apply.' if cached else 'Nothing is checked.'}")
        return cached, None


def _project(event: HookEvent, journal: Journal) -> Project | None:
    """An edit belongs to its file's repository, and a turn ends where its work was done."""
    if event.kind == "stop" and (worked_in := slots.WORKED_IN.get(journal, event.session)):
        return find_project(worked_in)
    if event.tool in ("file", "delete", "read"):
        file = os.path.join(event.cwd, actions.target_of(event).replace("\0", ""))
        if repository := find_repository(os.path.dirname(file)):
            return repository
    return find_repository(event.cwd) or find_project(client_folder() or event.cwd)


def handle(event: HookEvent, reply: Reply) -> list[str]:
    """Fill in the reply, and return the hook's own faults."""
    if event.tool == "lookup" or (event.kind == "after" and not actions.may_write(event)):
        return []
    event.cwd = event.cwd or client_folder() or os.getcwd()
    journal, faults = Journal(_JOURNAL_WAIT), list[str]()
    try:
        rulebook, library = _rulebook(journal, event.kind == "start", faults)
        if event.kind == "start":
            from palace.sync.project_file import what_waits

            waiting = what_waits(_project(event, journal), rulebook.config if rulebook else None)
            reply.notices += [f"Palace: {waiting}"] if waiting else []
        if rulebook:
            scope = Scope(rulebook, _project(event, journal))
            conversation = Conversation(journal, scope, event.client, event.session, event.agent_id, event.agent_type)
            conversation.reply, conversation.library = reply, library
            if os.environ.get("PALACE_PROBE"):  # `palace doctor` must leave no trace in the history.
                reply.refusal = f"palace-hook is working, with {len(scope.standards)} standards here."
            elif scope.enabled or event.kind == "before":
                faults += [str(problem) for problem in rulebook.problems if scope.enabled and not problem.path]
                _route(event, conversation, Waivers(journal, scope))
    except PalaceError as error:
        faults.append(str(error))
    except Exception as error:  # What has been decided so far still stands.
        reply.notices.append(
            f"Palace: the hook failed ({error!r:.200}), so this may not have been checked. Run `palace doctor`."
        )
    journal.close()
    return [*faults, *map(str, journal.problems())]


def _route(event: HookEvent, conversation: Conversation, waivers: Waivers) -> None:
    if event.kind == "before":
        _before(event, conversation, waivers)
        return
    from palace.hooks import handlers

    if not waivers.paused:
        handlers.HANDLERS[event.kind](event, conversation, waivers)
    elif event.kind in ("start", "compact"):
        handlers.while_paused(event, conversation)


def _before(event: HookEvent, conversation: Conversation, waivers: Waivers) -> None:
    from palace.enforcement import before

    if event.tool == "palace":
        conversation.claim_project()
        if event.tool_name.endswith("palace_acknowledge"):
            before.acknowledge(conversation, _tokens(event.input.get("tokens")))
        return  # No rule can cut the agent off from the rules.
    action, reply = actions.action_of(event, conversation), conversation.reply
    if tokens := [token for command in action.commands if command.is_palace("ack") for token in command.operands[1:]]:
        before.acknowledge(conversation, tokens)
    parts = _under_rules(conversation, waivers, action)
    if not parts:
        reply.refusal = _guard(event, conversation, action, paused=True) if conversation.scope.enabled else ""
        return
    guarded = _guard(event, conversation, action, paused=False)
    for number, (there, their_waivers) in enumerate(parts):
        _judge(event, there, their_waivers, action.seen_from(there.root, number == 0), "" if number else guarded)
        if reply.refusal:
            return
    if not action.only_reads and (action.line or action.touched):
        from palace.enforcement.tracking import Tracker

        Tracker(conversation).before_call(event.call_id + event.tool, action)


def _under_rules(conversation: Conversation, waivers: Waivers, action: Action) -> list[tuple[Conversation, Waivers]]:
    """The projects that the action touches, where Palace is neither off nor paused."""
    found = []
    for project in action.projects():
        there = conversation.elsewhere(project)
        their_waivers = waivers if there is conversation else Waivers(there.journal, there.scope)
        # Outside any project, the user's say about the agent's own project holds.
        deciding, their_say = (there, their_waivers) if project else (conversation, waivers)
        if deciding.scope.enabled and not their_say.paused:
            found.append((there, their_say))
    return found


def _guard(event: HookEvent, conversation: Conversation, action: Action, paused: bool) -> str:
    if not (
        action.touched or action.scripted_files() or any(command.program == "palace" for command in action.commands)
    ):
        return ""
    from palace.enforcement import guard

    if (objection := guard.against_commands(action)) or paused:
        return objection
    started_in = client_folder() or slots.STARTED_IN.get(conversation.journal, conversation.session)
    return guard.against_writes(action, conversation.scope.rulebook, started_in or event.cwd)


def _judge(event: HookEvent, conversation: Conversation, waivers: Waivers, action: Action, guarded: str) -> None:
    from palace.enforcement import before

    for moment in actions.milestones_of(action):
        if conversation.root and conversation.scope.wants(Work.trigger_before(moment)):
            from palace.completion.milestones import work_before
            from palace.enforcement.tracking import Tracker

            Tracker(conversation).catch_up()
            action.other_subjects += work_before(conversation, action.folder, action.commands, moment)
    raised = before.decide(conversation, action, waivers, guarded)
    if not conversation.reply.refusal:
        before.warn_of_hidden_status(conversation, action, event.tells_status)
    if raised and conversation.config.learns:
        from palace.learning.habits import notice_violations

        notice_violations(conversation, raised)


def _tokens(given: object) -> list[str]:
    """Models also send the list as one string."""
    return "".join(char if char.isalnum() else " " for char in str(given or "")[:5000]).split()


def fit(reply: Reply) -> None:
    """Keep the context under the clients' limit. What comes first stays whole."""
    room, kept = _CLIENT_LIMIT, []
    for part in reply.context:
        if (needed := len(part.encode("utf-8", "replace")) + 2) <= room:
            room -= needed
            kept.append(part)
    reply.context = kept
