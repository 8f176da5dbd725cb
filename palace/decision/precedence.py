"""Where a project's rule asks for what a general one refuses, the project's wins, unless a team requires the other."""

from collections.abc import Iterator
from typing import Any, cast

from palace.checks.gather import WorkingFolder
from palace.checks.kinds.base import Check
from palace.checks.shell.commands import Command
from palace.checks.subjects import File
from palace.decision.checking import is_about_command
from palace.decision.verdict import Violation
from palace.standards.conflicts import Deadlock, stands_against, wins_over
from palace.standards.model import Standard


def settle(general: list[Violation], folder: WorkingFolder) -> tuple[list[Violation], list[str]]:
    """Of the violations of general rules: those that a project's rule lifts, and the other clashes in words."""
    lifted: list[Violation] = []
    clashes: list[str] = []
    known: dict[tuple[str, str, tuple[str, ...]], list[Deadlock]] = {}  # A diff breaks one check many times.
    for violation in general:
        config = violation.scope.stored.config
        check = _as_far_as_it_fired(violation)
        rivals = [standard for standard in violation.scope.standards if _has_a_say(standard, violation, folder)]
        key = violation.rule.id, str(check), tuple(standard.key for standard in rivals)
        if key not in known:
            known[key] = list(_conflicts_behind(violation, check, rivals))
        if any(wins_over(config, conflict.wanting, violation.standard) for conflict in known[key]):
            lifted.append(violation)
        elif violation.blocks:
            clashes += [conflict.in_words(config) for conflict in known[key]]
    return lifted, clashes


def _has_a_say(standard: Standard, violation: Violation, folder: WorkingFolder) -> bool:
    """Whether it is a project's required standard, and about the place of the violation."""
    if not (standard.required and violation.scope.stored.config.is_a_projects(standard.vault, standard.contexts)):
        return False
    if isinstance(violation.subject, Command):
        return is_about_command(standard, violation.subject, folder)
    return (
        violation.scope.covers(standard, violation.subject.path)
        if isinstance(violation.subject, File)
        else not standard.paths
    )


def _conflicts_behind(violation: Violation, check: Check, rivals: list[Standard]) -> Iterator[Deadlock]:
    refuser = next((rule for rule in violation.standard.rules if rule.id == violation.rule.id), violation.rule)
    for standard in rivals:
        for rule in standard.rules:
            if rule.id != refuser.id and stands_against(rule, refuser, [check]):
                yield Deadlock(standard, rule, violation.standard, refuser)


def _as_far_as_it_fired(violation: Violation) -> Check:
    """A rule that wants `git commit --no-verify` lifts no ban on `git push --no-verify`."""
    check = cast(dict[str, Any], violation.check)
    if isinstance(violation.subject, Command) and "forbid" in check:
        return cast(Check, check | {"forbid": list(filter(violation.subject.fits, check["forbid"]))})
    return violation.check
