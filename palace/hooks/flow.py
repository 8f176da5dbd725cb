"""Route each event. Only the path to a pass is imported here; the rest waits until it is needed."""

import os

from palace.enforcement.waivers import Waivers
from palace.errors import PalaceError
from palace.hooks import tools
from palace.hooks.event import Event
from palace.journal import Journal
from palace.project import Project, find_project, find_repository
from palace.standards.conversation import Conversation, Reply
from palace.standards.gather import Place
from palace.standards.rulebook import Rulebook, Scope

_CLIENT_LIMIT = 9900
_JOURNAL_WAIT = 1.5


def _rulebook(journal: Journal, thorough: bool, faults: list[str]) -> Rulebook | None:
    cached = Rulebook.cached()
    if cached and not thorough and cached.is_current():
        return cached
    from palace.standards.library import Library

    try:
        return Library(journal).rulebook
    except PalaceError as error:
        faults.append(f"{error} {'The last good rules still apply.' if cached else 'Nothing is checked.'}")
        return cached


def _project(event: Event) -> Project | None:
    """An edit belongs to its file's repository, wherever the agent's shell has wandered."""
    named = (
        os.path.dirname(os.path.join(event.cwd, tools.target_of(event).replace("\0", "")))
        if event.tool == "file"
        else ""
    )
    found = (named and find_repository(named)) or find_repository(event.cwd)
    return found or find_project(os.environ.get("CLAUDE_PROJECT_DIR") or event.cwd)


def handle(event: Event, reply: Reply) -> list[str]:
    """Fill in the reply, and return the hook's own faults."""
    if event.kind in ("before", "after") and event.tool == "other":
        return []
    event.cwd = event.cwd or os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
    journal, faults = Journal(_JOURNAL_WAIT), list[str]()
    try:
        if rulebook := _rulebook(journal, event.kind == "start", faults):
            # A turn ends where its work was done, wherever the agent's shell has wandered since.
            worked_in = journal.marks.get("worked in", event.session) if event.kind == "stop" else None
            scope = Scope(rulebook, find_project(worked_in) if worked_in else _project(event))
            talk = Conversation(journal, scope, event.client, event.session, event.agent_id, event.agent_type)
            talk.reply = reply
            if os.environ.get("PALACE_PROBE"):  # `palace doctor` must leave no trace in the history.
                reply.refusal = f"palace-hook is working, with {len(scope.standards)} standards here."
            elif scope.enabled:
                faults += [str(each) for each in rulebook.problems if not each.path]
                _route(event, talk, Waivers(journal, scope))
    except PalaceError as error:
        faults.append(str(error))
    except Exception as error:  # What has been decided so far still stands.
        faults.append(f"the hook failed ({error!r:.200}), so this may not have been checked. Run `palace doctor`.")
    journal.close()
    return faults + [journal.problem] * bool(journal.problem)


def _route(event: Event, talk: Conversation, waivers: Waivers) -> None:
    if event.kind == "before":
        _before(event, talk, waivers)
        return
    from palace.hooks import moments

    if not waivers.paused:
        moments.HANDLERS[event.kind](event, talk, waivers)
    elif event.kind in ("start", "compact"):
        moments.while_paused(event, talk)


def _before(event: Event, talk: Conversation, waivers: Waivers) -> None:
    from palace.enforcement import before, calls, guard

    if event.tool == "palace":
        talk.marks.put("active", {talk.root: talk.session})  # Tells the server whose work is meant.
        if event.tool_name.endswith("palace_acknowledge"):
            before.acknowledge(talk, _tokens(event.input.get("tokens")))
        return
    action = tools.action_of(event, Place(talk.root or None, event.cwd))
    if waivers.paused:
        talk.reply.refusal = guard.against_commands(action)
        return
    started_in = os.environ.get("CLAUDE_PROJECT_DIR") or (action.touched and talk.marks.get("started", talk.session))
    raised = before.decide(talk, action, waivers, started_in or event.cwd)
    if not (talk.reply.refusal or action.only_reads or event.tool == "foreign"):
        calls.begin(talk.session, event.call_id + event.tool, action)
    if raised and talk.scope.rulebook.config.learns:
        from palace.learning.habits import notice_violations

        notice_violations(talk, raised)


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
