"""What happens after a tool call: record what it changed, and how its commands ended."""

from palace.actions.action import Action
from palace.checks.shell import tools
from palace.clients.event import HookEvent
from palace.completion import runs
from palace.conversation.state import Conversation
from palace.enforcement import open_violations
from palace.enforcement.hidden_status import may_run_a_gate
from palace.hooks import tool_calls
from palace.hooks.attendance import tell_of_a_missed_call
from palace.insights import usage
from palace.journal import clock, slots
from palace.journal.records import Run
from palace.learning import habits
from palace.redact import excerpt
from palace.tracking import open_calls
from palace.tracking.tracker import Tracker

_OUTPUT_CHARACTERS = 100_000


def after_call(event: HookEvent, conversation: Conversation) -> None:
    action = tool_calls.action_of(event, conversation)
    changed: list[str] = []
    began = clock.peek(conversation.journal)
    began_by_the_clock = 0.0
    if call := open_calls.end(conversation.session, event.call_key):
        changed = Tracker(conversation.tracked).after_call(event.call_key, action, call, event.in_background)
        began = call["at"]
        began_by_the_clock = call["began"]
    else:
        tell_of_a_missed_call(event, conversation, action)
    conversation.claim_project()
    if changed:
        slots.FIRST_CHANGE.add(conversation.journal, conversation.session, began)
    ran = _record_runs(event, conversation, action, began, began_by_the_clock)
    clock.tick(conversation.journal, began)
    if action.line and conversation.scope.is_judged:
        from palace.tracking.turn_notes import TurnNotes

        TurnNotes(conversation.session).note_command(action.line, event.status)
    commands = action.commands if ran else []
    succeeded = [] if event.status == "failed" else commands
    open_violations.settle_retried(conversation, set(map(action.folder.locate, changed)), succeeded)
    usage.note_tools(conversation, changed, commands)
    if conversation.config.learns:
        status = ran[-1].status if ran else event.status
        for command in habits.notice_call(conversation, commands, status == "failed", bool(changed)):
            usage.note_habit(conversation, command)


def _record_runs(
    event: HookEvent, conversation: Conversation, action: Action, began: float, began_by_the_clock: float
) -> list[Run]:
    """Record how the call's commands ended. Returns none for a call that only reads."""
    if event.status == "refused":
        slots.INTERRUPTED.put(conversation.journal, conversation.session, excerpt(action.line))
    if not action.line:
        return []
    whole = Run(action.line, began, "unknown" if event.status == "refused" else event.status)
    output = event.output[-_OUTPUT_CHARACTERS:]
    working = [command for command in action.commands if command.family not in tools.READERS]
    projects = map(action.folder.project_of, working or action.commands)
    for project in {project.root: project for project in projects if project}.values():
        there = conversation.under(conversation.scope.elsewhere(project))
        run = whole._replace(folder=runs.folder_in(project.root, event.cwd))
        if event.status != "refused" and may_run_a_gate(there.scope, working):
            _record_a_gates_run(event, there, action, run, began_by_the_clock)
        else:
            runs.record(there.journal, there.session, project.root, runs.runs_in(run, action.commands, output))
    return [] if action.only_reads else runs.runs_in(whole, action.commands, output)


def _record_a_gates_run(event: HookEvent, there: Conversation, action: Action, run: Run, began: float) -> None:
    from palace.completion.quality import gates_run_by  # Few calls run a gate's program.
    from palace.enforcement import gate_runs

    if gates_run_by(there.scope, action.commands):
        run = gate_runs.with_its_files(there, run, action.commands, began)
        if event.task_id:
            gate_runs.await_the_end(there, event.task_id, run)
    output = "" if event.in_background else event.output[-_OUTPUT_CHARACTERS:]
    gate_runs.record(there, run, action.commands, output, event.tells_status and not event.in_background)
