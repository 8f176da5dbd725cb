"""What happens on each event of a conversation, other than before a tool call."""

import time
from collections.abc import Callable
from functools import partial

from palace.checks.shell import tools
from palace.clients import sender_of
from palace.clients.event import HookEvent, HookKind
from palace.conversation.state import Conversation, take_notices
from palace.enforcement import pending
from palace.enforcement.action import Action
from palace.enforcement.tracking import Tracker
from palace.enforcement.waivers import PAUSED_HERE, Waivers
from palace.hooks import actions
from palace.insights import usage
from palace.journal import clock, slots
from palace.journal.records import Run
from palace.standards.rulebook import Scope, sweep_caches

_OUTPUT_CHARACTERS = 100_000
_MAX_NEWS = 5


def _loaded(event: HookEvent, conversation: Conversation) -> list[str]:
    return sender_of({}, event.client).loaded_texts(event, conversation.root)


def _brief(event: HookEvent, conversation: Conversation) -> None:
    from palace.enforcement.briefing import Briefing

    if text := Briefing(conversation).open_conversation(not event.resumes, _loaded(event, conversation)):
        conversation.reply.context.append(text)


def _forget_briefing(event: HookEvent, conversation: Conversation) -> None:
    from palace.enforcement.briefing import Briefing

    Briefing(conversation).void(_loaded(event, conversation))


def _catch_up_with_edits(conversation: Conversation) -> None:
    """Follow the rule files, and tell the user what else has gained or lost a check."""
    from palace.authoring import coverage, status_note
    from palace.rule_files.following import follow_sources

    journal, notices = conversation.journal, conversation.reply.notices
    if (library := conversation.library) and any(standard.follows for standard in conversation.scope.visible):
        notices += follow_sources(library, conversation.scope)
        conversation.scope = Scope(library.rulebook, conversation.scope.project)
    notices += coverage.news(journal, conversation.scope.standards)[:_MAX_NEWS]
    if library:
        status_note.keep_current(library)


def _tell_of_stalled_vaults(conversation: Conversation) -> None:
    from palace.sync.status import stalled

    vaults = (conversation.config.vaults[alias] for alias in conversation.scope.vaults)
    conversation.reply.notices += [
        f"Palace: {said}" for vault in vaults if (said := stalled(conversation.journal, vault))
    ]


def _start(event: HookEvent, conversation: Conversation, waivers: Waivers) -> None:
    from palace.journal import upkeep

    _catch_up_with_edits(conversation)
    journal, problems = conversation.journal, conversation.scope.problems()
    _brief(event, conversation)
    slots.STARTED_IN.add(journal, conversation.session, event.cwd)
    slots.HOOK_RAN.put(journal, event.client, event.began)
    conversation.claim_project()
    task = slots.TASK.get(journal, conversation.root)
    if task and task["open"] and slots.TURN.get(journal, conversation.session):
        conversation.reply.context.append(f"Palace: the registered task still needs: {'; '.join(task['open'])[:350]}")
    if in_notes := [problem for problem in problems if problem.path]:
        more = f" And {len(in_notes) - 1} more; see `palace doctor`." if in_notes[1:] else ""
        conversation.reply.notices.append(f"Palace: {in_notes[0]}{more}")
    _tell_of_stalled_vaults(conversation)
    Tracker(conversation).catch_up(starts_turn=True)
    conversation.reply.notices += take_notices(journal)
    _keep_files_current(conversation)
    usage.note_start_up(conversation, time.time() - event.began, failed=len(problems) > len(in_notes))
    upkeep.prune(journal, conversation.config.settings["history_days"])
    pending.sweep()
    sweep_caches()


def _subagent(event: HookEvent, conversation: Conversation, waivers: Waivers) -> None:
    _brief(event, conversation)
    usage.begin_run(conversation)


def while_paused(event: HookEvent, conversation: Conversation) -> None:
    if not event.resumes:
        _forget_briefing(event, conversation)
    if event.kind == "start":
        conversation.reply.notices.append(PAUSED_HERE)


def _compact(event: HookEvent, conversation: Conversation, waivers: Waivers) -> None:
    _forget_briefing(event, conversation)  # Not every client starts the conversation again after compacting it.


def _keep_files_current(conversation: Conversation) -> None:
    if conversation.config.settings["auto_export"]:
        from palace.rule_files.exporting import keep_current
        from palace.standards.library import Library

        conversation.reply.notices += keep_current(Library(conversation.journal), conversation.scope.project)


def _prompt(event: HookEvent, conversation: Conversation, waivers: Waivers) -> None:
    journal, session = conversation.journal, conversation.session
    usage.begin_turn(conversation, event.prompt)
    if slots.SENT_BACK.get(journal, session) and not event.is_a_send_back:
        slots.SENT_BACK.take(journal, session)
    tracker = Tracker(conversation)
    tracker.catch_up(starts_turn=True)
    refused = tracker.rest(new_turn=True)
    if conversation.config.learns:
        from palace.learning import noticing

        _notice_rewrites(conversation)
        if noticing.notice_prompt(conversation, event.prompt, refused):
            _keep_files_current(conversation)
    conversation.reply.notices += take_notices(journal)


def _notice_rewrites(conversation: Conversation) -> None:
    if slots.CHANGED_FILES.of(conversation.session).keys(conversation.journal):
        from palace.enforcement.ledger import Ledger
        from palace.learning import noticing

        noticing.notice_rewrites(conversation, Ledger(conversation).rewritten_by_user(time.time()))


def _runs(event: HookEvent, conversation: Conversation, action: Action, began: float) -> list[Run]:
    """Record how the call's commands ended. Returns none for a call that only reads."""
    from palace.completion import runs

    if event.status == "refused":
        from palace.redact import excerpt

        slots.INTERRUPTED.put(conversation.journal, conversation.session, excerpt(action.line))
    if not action.line:
        return []
    whole = Run(action.line, began, "unknown" if event.status == "refused" else event.status)
    ran = runs.runs_in(whole, action.commands, event.output[-_OUTPUT_CHARACTERS:])
    working = [command for command in action.commands if command.family not in tools.READERS] or action.commands
    for root in {found.root for found in map(action.folder.project_of, working) if found}:
        runs.record(conversation.journal, conversation.session, root, ran)
    return [] if action.only_reads else ran


def _after(event: HookEvent, conversation: Conversation, waivers: Waivers) -> None:
    action, call_id = actions.action_of(event, conversation), event.call_id + event.tool
    call = pending.end(conversation.session, call_id)
    changed = Tracker(conversation).after_call(call_id, action, call, event.in_background) if call else []
    conversation.claim_project()
    began = call["at"] if call else clock.peek(conversation.journal)
    ran = _runs(event, conversation, action, began)
    clock.tick(conversation.journal, began)
    commands = action.commands if ran else []
    if slots.OPEN_VIOLATIONS.of(conversation.session).keys(conversation.journal):
        from palace.enforcement import verdicts

        programs = set() if event.status == "failed" else {command.family for command in commands}
        verdicts.settle_retried(conversation, set(map(action.folder.locate, changed)), programs)
    usage.note_tools(conversation, changed, commands)
    if conversation.config.learns:
        from palace.learning import habits

        failed = (ran[-1].status if ran else event.status) == "failed"
        for command in habits.notice_call(conversation, commands, event.tool_name, failed, bool(changed)):
            usage.note_habit(conversation, command)


def _stop(event: HookEvent, conversation: Conversation, waivers: Waivers) -> None:
    from palace.completion import quality
    from palace.enforcement.finishing import end_turn

    journal, tracker = conversation.journal, Tracker(conversation)
    tracker.catch_up()
    gates = end_turn(conversation, partial(quality.evaluate, journal, session=conversation.session), event.again)
    if conversation.reply.send_back:
        return
    tracker.rest(new_turn=False)
    usage.end_run(conversation, gates)
    if conversation.config.learns:
        from palace.learning import habits

        _notice_rewrites(conversation)
        habits.remind_at_end(conversation)
    conversation.reply.notices += take_notices(journal)


def _subagent_stop(event: HookEvent, conversation: Conversation, waivers: Waivers) -> None:
    usage.end_run(conversation, [])


HANDLERS: dict[HookKind, Callable[[HookEvent, Conversation, Waivers], None]] = {
    "start": _start,
    "subagent": _subagent,
    "compact": _compact,
    "prompt": _prompt,
    "after": _after,
    "stop": _stop,
    "subagent_stop": _subagent_stop,
}
