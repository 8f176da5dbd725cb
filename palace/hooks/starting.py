"""What happens when a conversation starts."""

import time

from palace import cache, folders
from palace.authoring import coverage
from palace.clients.event import HookEvent
from palace.conversation.state import Conversation, take_notices
from palace.dashboard import notes as dashboard
from palace.hooks import daily_learning
from palace.hooks.contexts import brief
from palace.insights import usage
from palace.journal import slots, upkeep
from palace.project import remember_names
from palace.rule_files.auto_export import keep_current
from palace.rule_files.migrating import migrate_own_notes
from palace.rule_files.telling import news_of_unconfirmed
from palace.standards.library import Library
from palace.standards.rulebook import sweep_caches
from palace.standards.scope import Scope
from palace.sync.status import stalled
from palace.tracking.tracker import Tracker

_MAX_NEWS = 5
_TASK_CHARACTERS = 350
_DAYS_OF_CALLS = 1


def start(event: HookEvent, conversation: Conversation, library: Library | None) -> None:
    """`library` is missing if the vaults could not be read, and the last good rules hold."""
    journal = conversation.journal
    if conversation.scope.checkout:
        conversation = _with_rule_files_settled(conversation, library)
    conversation.tell_user(*coverage.news(journal, conversation.scope.standards)[:_MAX_NEWS])
    brief(event, conversation)
    slots.STARTED_IN.add(journal, conversation.session, event.cwd)
    slots.HOOK_RAN.put(journal, event.client, event.began)
    conversation.claim_project()
    _remind_of_the_task(conversation)
    _tell_of_problems(conversation)
    Tracker(conversation.tracked).catch_up(starts_turn=True)
    conversation.tell_user(*take_notices(journal))
    if library:
        dashboard.keep_current(library)
        conversation.tell_user(*keep_current(library, conversation.scope.project))
    if conversation.scope.learn_setting:
        daily_learning.start_if_due(conversation)
    has_a_faulty_vault = any(not problem.path for problem in conversation.scope.problems())
    usage.note_start_up(conversation, time.time() - event.began, failed=has_a_faulty_vault)
    upkeep.prune(journal, conversation.config.settings["history_days"])
    cache.sweep(folders.state("calls"), _DAYS_OF_CALLS)
    sweep_caches()


def _with_rule_files_settled(conversation: Conversation, library: Library | None) -> Conversation:
    scope = conversation.scope
    assert scope.project
    enforced = [standard for standard in scope.standards if standard.follows]
    if enforced:
        short_name = scope.name.rpartition("/")[2]
        is_so_named = any(f"project:{short_name.lower()}" in standard.contexts for standard in enforced)
        remember_names(scope.project, [short_name] if is_so_named else [])
    if library and any(standard.old_copy for standard in enforced):
        conversation.tell_user(*migrate_own_notes(library, scope)[:_MAX_NEWS])
        conversation = conversation.under(Scope(library.refresh(), scope.project))
    conversation.tell_user(*news_of_unconfirmed(conversation.journal, conversation.scope))
    return conversation


def _remind_of_the_task(conversation: Conversation) -> None:
    task = slots.TASK.get(conversation.journal, conversation.root)
    if task and task["open"] and slots.TURN.get(conversation.journal, conversation.session):
        still_open = "; ".join(task["open"])[:_TASK_CHARACTERS]
        conversation.tell_agent(f"Palace: the registered task still needs: {still_open}")


def _tell_of_problems(conversation: Conversation) -> None:
    scope = conversation.scope
    told_anyway = scope.gaps()
    if in_notes := [problem for problem in scope.problems() if problem.path and problem not in told_anyway]:
        first, *others = in_notes
        more = f" And {len(others)} more; see `palace doctor`." if others else ""
        conversation.tell_user(f"Palace: {first}{more}")
    for alias in scope.vaults:
        if cause := stalled(conversation.journal, conversation.config.vaults[alias]):
            conversation.tell_user(f"Palace: {cause}")
