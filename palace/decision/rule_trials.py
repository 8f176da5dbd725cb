"""Try a rule's checks together and each by itself, and remember that for as long as the project stands still."""

import time
from collections.abc import Callable
from typing import NamedTuple

from palace import files
from palace.checks import engine
from palace.decision.trials import Candidate
from palace.git import Git
from palace.journal.records import Trial, TriedCheck
from palace.standards.model import Rule, Standard, outcome_of

_REMEMBERED_SECONDS = 900

TrialRunner = Callable[[list[Candidate]], list[Trial]]


class RuleTrial(NamedTuple):
    whole: Trial
    checks: list[TriedCheck]


class _RecentTrial(NamedTuple):
    trial: Trial
    at: float


_recent: dict[tuple[str, str, str, str], _RecentTrial] = {}


def _state_of(root: str) -> str:
    git = Git(root)
    uncommitted = [(file.path, files.stamp(f"{root}/{file.path}")) for file in git.uncommitted()]
    return files.fingerprint(git.maybe("rev-parse", "HEAD"), files.stamp(root), *uncommitted)


def _trials_of(root: str, candidates: list[Candidate], run: TrialRunner) -> list[Trial]:
    now = time.monotonic()
    state = _state_of(root)
    keys = [(root, state, f"{standard.key} {standard.paths}", repr(checks)) for standard, checks in candidates]
    known = {key: kept for key, kept in _recent.copy().items() if now - kept.at < _REMEMBERED_SECONDS}
    if new := {key: candidate for key, candidate in zip(keys, candidates, strict=True) if key not in known}:
        known |= {key: _RecentTrial(trial, now) for key, trial in zip(new, run(list(new.values())), strict=True)}
    _recent.clear()
    _recent.update(known)
    return [known[key].trial for key in keys]


def try_rules(root: str, rules: list[tuple[Standard, Rule]], run: TrialRunner) -> list[RuleTrial]:
    candidates = [
        Candidate(standard, checks)
        for standard, rule in rules
        for checks in (rule.checks, *([check] for check in rule.checks))
    ]
    trials = iter(_trials_of(root, candidates, run) if candidates else ())
    return [
        RuleTrial(next(trials), [TriedCheck(reading=text, trial=next(trials)) for text in _readings(standard, rule)])
        for standard, rule in rules
    ]


def _readings(standard: Standard, rule: Rule) -> list[str]:
    """As they will be once the user has said yes."""
    confirmed = rule._replace(unconfirmed=False)
    return [engine.describe_with(outcome_of(standard, confirmed, check), check) for check in rule.checks]
