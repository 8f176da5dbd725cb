"""Decide whether an action keeps to the rules. Every entrance asks here, and only words the answer its own way."""

import os
from typing import NamedTuple

from palace.actions.action import Action
from palace.checks.shell.commands import Command
from palace.checks.subjects import ELSEWHERE, EditAfterReading, File, Subject, Work
from palace.decision import guard
from palace.decision.checking import run_checks
from palace.decision.verdict import Miss, Part, Verdict, Violation
from palace.decision.waivers import Waivers
from palace.errors import Problem
from palace.journal import slots
from palace.journal.database import Journal
from palace.standards.scope import Scope
from palace.tracking.session import Session
from palace.tracking.tracker import Tracker

# Once an action is refused anyway, git can only add to the reasons.
_GIT_SECONDS_AFTER_A_REFUSAL = 1
_EXCUSING = "palace-allow"
_NO_RUNS_KNOWN = "the gates before this are not checked, since no conversation's runs are recorded here."


class Actor(NamedTuple):
    """Who acts, as far as that bears on a verdict."""

    journal: Journal  # It has the user's mutes and pauses, and the session's work.
    session: str  # Empty outside a conversation.
    started_in: str  # The folder that the agent was started in.


class _Share(NamedTuple):
    """An action, as one project that it touches sees it."""

    action: Action
    scope: Scope
    waivers: Waivers | None


def decide(action: Action, scope: Scope, actor: Actor | None = None) -> Verdict:
    """The verdict of each project that an action touches. `scope` is that of the place where it starts.

    With no actor the checks alone speak, as in a trial. What needs no git is decided first, so that a slow git never
    lets a ban through.
    """
    shares = _shares(action, scope, actor)
    verdict = Verdict(objection=_objection(action, scope, actor, is_under_rules=bool(shares)))
    for share in shares:
        verdict = _with_checks(verdict, share, share.action.subjects() + _edits_after_reading(share, actor))
    verdict = _with_files_outside(verdict, action, scope, actor)
    budget = action.folder.places.budget
    for share in shares:
        with budget.cut_to(_GIT_SECONDS_AFTER_A_REFUSAL if verdict.refuses else budget.seconds_left):
            from_git = share.action.git_subjects(share.scope.wants) + _work_for_gates(share, actor)
        if from_git:
            verdict = _with_checks(verdict, share, from_git)
    return verdict._replace(misses=[*verdict.misses, *_general_misses(action, shares)])


def _with_files_outside(verdict: Verdict, action: Action, scope: Scope, actor: Actor | None) -> Verdict:
    """The rules of the place where an action starts may protect files anywhere on the machine."""
    if not ((action.commands or action.touched or action.reads) and scope.wants(ELSEWHERE)):
        return verdict
    waivers = Waivers(actor.journal, scope) if actor else None
    subjects = action.files_by_full_path(scope.root)
    if not subjects or (waivers and waivers.paused):
        return verdict
    return _with_checks(verdict, _Share(action, scope, waivers), subjects)


def _shares(action: Action, scope: Scope, actor: Actor | None) -> list[_Share]:
    """One for each project that the action touches, where Palace is neither off nor paused."""
    shares: list[_Share] = []
    for project in action.projects():
        there = scope.elsewhere(project)
        # Outside any project, the user's say about the agent's own project holds.
        governing = there if project else scope
        waivers = Waivers(actor.journal, governing) if actor else None
        if not governing.enabled or (waivers and waivers.paused):
            continue
        seen = action.within(project)
        if shares:
            seen = seen._replace(given=())  # What belongs to no project in particular is judged in the first.
        shares.append(_Share(seen, there.about(seen.written_paths()), waivers))
    return shares


def _objection(action: Action, scope: Scope, actor: Actor | None, is_under_rules: bool) -> str:
    """Why only the user may do this. A pause lets an agent edit the notes, but not waive their rules."""
    if not actor or not (is_under_rules or scope.enabled):
        return ""
    objection = guard.against_commands(action) or guard.against_the_users_notes(action, scope.stored.config)
    if objection or not is_under_rules:
        return objection
    return guard.against_writes(action, scope.rulebook, actor.started_in)


def _with_checks(verdict: Verdict, share: _Share, subjects: list[Subject]) -> Verdict:
    found, misses = run_checks(share.scope, share.action.folder, subjects)
    found = _unexcused(found) + _for_the_user_to_decide(share, [*subjects, *_scripted(share.action, subjects)])
    if share.waivers:
        found = [violation for violation in found if not share.waivers.silences(violation, share.action.folder)]
    found, clashes = _with_the_projects_rules_winning(share, found)
    return verdict._replace(
        parts=[*verdict.parts, Part(share.scope, subjects)],
        found=[*verdict.found, *found],
        misses=[*verdict.misses, *misses],
        clashes=[*verdict.clashes, *clashes],
    )


def _scripted(action: Action, subjects: list[Subject]) -> list[File]:
    """The project's files that an inline script among these subjects may write."""
    if not any(isinstance(subject, Command) for subject in subjects):
        return []
    return [File(path, "modify") for path in map(action.folder.locate, action.scripted_files()) if path]


# Each of the next three imports its module only where that has work to do, since a one-shot hook pays for each.


def _unexcused(found: list[Violation]) -> list[Violation]:
    if not any(
        isinstance(violation.subject, File) and _EXCUSING in (violation.subject.text or "") for violation in found
    ):
        return found
    from palace.decision.exceptions import is_excused

    return [violation for violation in found if not is_excused(violation)]


def _for_the_user_to_decide(share: _Share, subjects: list[Subject]) -> list[Violation]:
    """The changes that would weaken a check: an exception to it, or the removal of its rule."""
    action, scope, waivers = share
    found: list[Violation] = []
    if not waivers or not any(isinstance(subject, File) and subject.action != "stage" for subject in subjects):
        return found
    if scope.checkout:
        from palace.decision.rule_edits import checks_put_to_sleep

        found += checks_put_to_sleep(scope, action, subjects)
    if _EXCUSING in action.line or any(_EXCUSING in (edit.after or "") for edit in action.edits):
        from palace.decision.exceptions import new_excuses

        found += new_excuses(scope, action)
    return found


def _with_the_projects_rules_winning(share: _Share, found: list[Violation]) -> tuple[list[Violation], list[str]]:
    """The violations that stand, and in words each clash with a project's rule that they still come from."""
    scope = share.scope
    config = scope.stored.config
    general = [
        violation
        for violation in found
        if not config.is_a_projects(violation.standard.vault, violation.standard.contexts)
    ]
    if not (general and any(config.is_a_projects(standard.vault, standard.contexts) for standard in scope.standards)):
        return found, []
    from palace.decision.precedence import settle

    lifted, clashes = settle(general, share.action.folder)
    return [violation for violation in found if violation not in lifted], clashes


def _edits_after_reading(share: _Share, actor: Actor | None) -> list[Subject]:
    """Only a conversation has read anything. A file that is not there cannot hold anybody up."""
    action, scope, _ = share
    if not (action.touched and actor and actor.session and scope.wants(EditAfterReading.TRIGGER)):
        return []
    read = slots.FILES_READ.of(actor.session).keys(actor.journal)

    def is_unread(path: str) -> bool:
        file = os.path.realpath(os.path.join(scope.root, path))
        return actor.journal.usable and file not in read and os.path.isfile(file)

    written = (action.folder.locate(touch.path) for touch in action.touched if touch.how == "write")
    return [EditAfterReading(path, is_unread) for path in written if path]


def _work_for_gates(share: _Share, actor: Actor | None) -> list[Subject]:
    """The work that each commit, push or pull request of the action would carry, where a gate comes before it."""
    action, scope, _ = share
    moments = [moment for moment in action.milestones() if scope.wants(Work.trigger_before(moment))]
    if not (moments and scope.project and actor):
        return []
    if not (actor.session and actor.journal.usable):
        action.folder.places.budget.leave_unchecked(_NO_RUNS_KNOWN)
        return []
    from palace.completion.milestones import work_before  # It is slow to import, and few calls reach a gate.

    session = Session(actor.session, actor.journal, action.folder.places)
    Tracker(session).catch_up()
    return [work for moment in moments for work in work_before(session, scope.root, action, moment)]


def _general_misses(action: Action, shares: list[_Share]) -> list[Miss]:
    """What went unchecked for a cause that lies in no one rule."""
    if not shares:
        return []
    standards = (standard for share in shares for standard in share.scope.standards)
    has_required_checks = any(standard.required and standard.triggers for standard in standards)
    causes = filter(None, [*action.folder.places.budget.unchecked, action.unreadable])
    return [Miss(Problem.general(cause), has_required_checks and cause != _NO_RUNS_KNOWN) for cause in causes]
