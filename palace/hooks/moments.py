"""What happens at each moment of a conversation, other than before a tool call."""

import time
from collections.abc import Callable

from palace.enforcement import calls
from palace.enforcement.tracking import Tracker
from palace.enforcement.waivers import Waivers
from palace.hooks import tools
from palace.hooks.event import Event
from palace.insights import usage
from palace.standards.conversation import Conversation, take_notices
from palace.standards.gather import Place
from palace.standards.rulebook import sweep_caches


def _start(event: Event, talk: Conversation, waivers: Waivers) -> None:
    from palace.enforcement.gate import Gate

    if text := Gate(talk).open_conversation(forgets=not event.resumes):
        talk.reply.context.append(text)
    if event.kind == "subagent":
        usage.begin_run(talk)
        return
    talk.marks.add("started", talk.session, event.cwd)
    talk.marks.put("hook ran", {event.client: event.began})
    talk.marks.put("active", {talk.root: talk.session})
    if (task := talk.marks.get("task", talk.root)) and task["open"] and talk.marks.get("turn", talk.session):
        talk.reply.context.append(f"Palace: the registered task still needs: {'; '.join(task['open'])[:350]}")
    if problems := [each for each in talk.scope.problems() if each.path]:
        more = f" And {len(problems) - 1} more; see `palace doctor`." * (len(problems) > 1)
        talk.reply.notices.append(f"Palace: {problems[0]}{more}")
    Tracker(talk).snapshot()
    talk.reply.notices += take_notices(talk.journal)
    _keep_files_current(talk)
    usage.note_start_up(talk, time.time() - event.began, failed=any(not each.path for each in talk.scope.problems()))
    talk.journal.prune(talk.scope.rulebook.config.settings["history_days"])
    calls.sweep()
    sweep_caches()


def while_paused(event: Event, talk: Conversation) -> None:
    from palace.enforcement.gate import Gate

    if not event.resumes:
        Gate(talk).void()
    talk.reply.notices += ["Palace is paused in this project. `palace resume` turns it on."] * (event.kind == "start")


def _compact(event: Event, talk: Conversation, waivers: Waivers) -> None:
    """Not every client starts the conversation again after compacting it."""
    from palace.enforcement.gate import Gate

    Gate(talk).void()


def _keep_files_current(talk: Conversation) -> None:
    if talk.scope.rulebook.config.settings["auto_export"]:
        from palace.sharing.exporting import keep_current
        from palace.standards.library import Library

        talk.reply.notices += keep_current(Library(talk.journal), talk.scope.project)


def _prompt(event: Event, talk: Conversation, waivers: Waivers) -> None:
    usage.begin_turn(talk, event.prompt)
    if talk.marks.get("sent back", talk.session) and not event.prompt.startswith("Palace:"):
        talk.marks.take("sent back", talk.session)
    tracker = Tracker(talk)
    refused = [call["line"] for call in calls.abandoned(talk.session) if call["line"]]
    if talk.scope.rulebook.config.learns:
        from palace.learning import noticing

        noticing.notice_rewrites(talk, tracker.rewritten_by_user())
        interrupted = talk.marks.get("interrupted", talk.session) and talk.marks.take("interrupted", talk.session)
        if noticing.notice_prompt(talk, event.prompt, refused[-1] if refused else interrupted or ""):
            _keep_files_current(talk)
    tracker.snapshot()
    talk.reply.notices += take_notices(talk.journal)


def _after(event: Event, talk: Conversation, waivers: Waivers) -> None:
    from palace.enforcement import runs, verdicts
    from palace.redact import excerpt

    if event.tool not in ("shell", "file", "patch"):
        return
    action = tools.action_of(event, Place(talk.root or None, event.cwd))
    call = calls.end(talk.session, event.call_id + event.tool)
    changed = Tracker(talk).after_call(action, call) if call else []
    talk.marks.put("active", {talk.root: talk.session})
    if event.status == "refused":
        talk.marks.put("interrupted", {talk.session: excerpt(action.line)})
    status = "unknown" if event.status == "refused" else event.status
    ran = runs.outcomes(action, status, event.output[-100_000:]) if action.line else []
    if action.runs_in_project():
        runs.record(talk.journal, talk.session, ran, call["at"] if call else time.time())
    ran = [] if action.only_reads else ran
    written = {action.place.locate(path) for path in changed}
    programs = {each.family for each in action.commands}
    for key, entry in talk.marks.all(f"open {talk.session}").items():
        tried_again = (
            entry["file"] in written if entry["file"] else ran and status != "failed" and programs & {*entry["about"]}
        )
        if entry["kind"] == "blocked" and "when" not in entry and tried_again:
            verdicts.settle(talk, key)
    usage.note_tools(talk, changed, action.commands if ran else [])
    if talk.scope.rulebook.config.learns:
        from palace.learning import habits

        outcome = ran[-1][1] if ran else status
        for command in habits.notice_call(
            talk, action.commands if ran else [], event.tool_name, outcome, bool(changed)
        ):
            usage.note_habit(talk, command)


def _stop(event: Event, talk: Conversation, waivers: Waivers) -> None:
    from palace.enforcement.finishing import end_turn

    gates = end_turn(talk, waivers, event.again)
    if talk.reply.send_back:
        return
    usage.end_run(talk, [(gate.name, gate.state, gate.standard, gate.rule) for gate in gates])
    if talk.scope.rulebook.config.learns:
        from palace.learning import habits, noticing

        noticing.notice_rewrites(talk, Tracker(talk).rewritten_by_user())
        habits.remind_at_end(talk)
    talk.reply.notices += take_notices(talk.journal)


HANDLERS: dict[str, Callable[[Event, Conversation, Waivers], None]] = {
    "start": _start,
    "subagent": _start,
    "compact": _compact,
    "prompt": _prompt,
    "after": _after,
    "stop": _stop,
    "subagent_stop": lambda event, talk, waivers: usage.end_run(talk, []),
}
