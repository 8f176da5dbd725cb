"""`palace try`."""

from typing import Annotated

import typer

from palace.authoring import lint
from palace.authoring.proposing import standards_named
from palace.cli.output import Json, echo, here, progress_bar, show_json, warn
from palace.decision import trials
from palace.decision.trials import Candidate
from palace.errors import one_of
from palace.journal.records import Trial
from palace.standards import trial_results
from palace.standards.model import Rule

_RULE_CHARACTERS = 150
_READING_CHARACTERS = 300
_MAX_NAMED = 30


def _show_trial(rule: Rule, trial: Trial, samples: int) -> None:
    echo(f"  {rule.id}  {rule.text[:_RULE_CHARACTERS]}")
    echo(f"{'':12}{lint.reading_of(rule)['reading'][:_READING_CHARACTERS]}", "green")
    echo(f"{'':12}{trial_results.in_words(trial)}")
    for sample in trial["samples"][:samples]:
        echo(f"{'':14}{sample['where']}: {sample['actual']}")


def try_rules(
    note: Annotated[str | None, typer.Argument(help="One standard; by default all that apply here.")] = None,
    rule: Annotated[str | None, typer.Option(metavar="ID", help="Only this rule.")] = None,
    commits: Annotated[
        int, typer.Option(min=0, max=trials.MAX_COMMITS, help="How many recent commits.")
    ] = trials.USUAL_COMMITS,
    as_json: Json = False,
) -> None:
    """Show what each check would hit in this project's files, commits and recorded commands. Changes nothing.

    Example: palace try --rule 9d2c41aa --commits 100
    """
    library, scope = here()
    standards = standards_named(scope.rulebook.standards, note) if note else scope.standards
    rules = [
        (standard, own) for standard in standards for own in standard.rules if own.checks and rule in (None, own.id)
    ]
    if rule and not rules:
        raise one_of(
            "checked rule",
            rule,
            [own.id for standard in standards for own in standard.rules if own.checks][:_MAX_NAMED],
        )
    with progress_bar("Trying the checks") as progress:
        candidates = [Candidate(standard, own.checks) for standard, own in rules]
        tried = list(zip(rules, trials.try_checks(library.journal, scope, candidates, commits, progress), strict=True))
    if as_json:
        rows = [
            {"rule_id": own.id, "standard": standard.path, "vault": standard.vault, "requirement": own.text, **trial}
            for (standard, own), trial in tried
        ]
        show_json({"trials": rows})
        return
    for at, ((standard, own), trial) in enumerate(tried):
        if at == 0 or standard is not rules[at - 1][0]:
            echo(standard.key, "cyan")
        _show_trial(own, trial, samples=9 if rule else 3)
    if not tried:
        echo("No rule here has a check. `palace enforce` starts from the project's rule files.")
    warn(scope.problems())
