"""`palace lint RULE_ID`: all that there is to know about one rule."""

from collections import Counter

from palace.checks import engine
from palace.cli.output import echo
from palace.dashboard.trials import trial_of
from palace.decision.waivers import Waivers
from palace.journal import totals
from palace.journal.database import Journal
from palace.journal.totals import Filter
from palace.standards import editing, trial_results
from palace.standards.model import Rule, Standard, outcome_of
from palace.standards.scope import Scope

_ANY_PERIOD = 86400  # The periods are added up again.


def with_id(standards: list[Standard], rule_id: str) -> list[tuple[Standard, Rule]]:
    """Rules in the same words have the same id, in any note."""
    return [(standard, rule) for standard in standards for rule in standard.rules if rule.id == rule_id.lower()]


def _catches(journal: Journal, standard: Standard, rule: Rule) -> str:
    numbers: Counter[str] = Counter()
    for incidents in totals.incidents(journal, Filter(standard=standard.key), _ANY_PERIOD):
        if incidents.rule == rule.id:
            numbers[incidents.kind] += incidents.number
    return ", ".join(f"{numbers[kind]:,} {kind}" for kind in ("blocked", "warned", "waived"))


def explain(journal: Journal, scope: Scope, standard: Standard, rule: Rule, verdict: str) -> None:
    echo(f"{rule.id}  {rule.text}", "cyan")
    echo(f"From: {standard.follows or standard.key}, line {rule.line} ({standard.binding})")
    why_not = scope.why_not(standard)
    echo(f"Here: it does not apply, since {why_not}" if why_not else "Here: it applies")
    echo(f"Read as: {verdict}")
    for check in rule.checks:
        echo(f"Effect: {engine.describe_with(outcome_of(standard, rule, check), check)}")
        echo(editing.block(check).rstrip())
    if trial := trial_of(journal, standard, rule):
        echo(f"Trial: {trial_results.in_words(trial)}")
    echo(f"Caught: {_catches(journal, standard, rule)}")
    if Waivers(journal, scope).is_muted(rule.id):
        echo(f"It is muted. `palace mute {rule.id} --undo` ends that.")
    elif rule.checks:
        echo(f"If it is wrong here: `palace mute {rule.id}`. To change it, edit {scope.rulebook.file_of(standard)}.")
