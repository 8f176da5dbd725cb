"""`palace enforce` and `try`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from palace.authoring import lint, status_note
from palace.authoring.proposing import standards_named
from palace.cli import trusting, vaults
from palace.cli.output import Json, Yes, agrees, count, echo, here, on_terminal, progress_bar, show_json, warn
from palace.decision import trials
from palace.decision.trials import Candidate
from palace.errors import PalaceError, one_of
from palace.journal.records import Trial
from palace.project import find_project
from palace.rule_files.enforcing import Enforcement, PlannedNote
from palace.standards import batches, trial_results
from palace.standards.library import Library
from palace.standards.model import Rule
from palace.standards.scope import Scope

_RULE_CHARACTERS = 150
_READING_CHARACTERS = 300
_MAX_NAMED = 30


def _show_trial(rule: Rule, trial: Trial, samples: int) -> None:
    echo(f"  {rule.id}  {rule.text[:_RULE_CHARACTERS]}")
    echo(f"{'':12}{lint.reading_of(rule)['reading'][:_READING_CHARACTERS]}", "green")
    echo(f"{'':12}{trial_results.in_words(trial)}")
    for sample in trial["samples"][:samples]:
        echo(f"{'':14}{sample['where']}: {sample['actual']}")


def _show_plan(note: PlannedNote) -> None:
    echo(
        f"{note.standard.follows}: {len(note.checked)} of {count(len(note.standard.rules), 'rule')} checked already",
        "cyan",
    )
    for checked in note.checked:
        _show_trial(*checked, samples=1)
        if checked.is_doubtful:
            echo(
                f"{'':12}Most recent commits break it, so it only warns until you confirm it in `palace review`.",
                "yellow",
            )
    for remark in note.remarks:
        echo(f"  {remark}", "yellow")


def enforce(
    path: Annotated[Path | None, typer.Argument(help="A project's folder, or one of its rule files.")] = None,
    vault: Annotated[str | None, typer.Option(metavar="ALIAS", help="Where the notes go.")] = None,
    yes: Yes = False,
) -> None:
    """Make this project's AGENTS.md, CLAUDE.md and other rule files required, and confirm their checks.

    Example: palace enforce
    """
    given = os.path.abspath(os.path.expanduser(path or "."))
    if not os.path.exists(given):
        raise PalaceError(f"{path} does not exist. Give a project's folder, or one of its rule files.")
    folder = os.path.realpath(given if os.path.isdir(given) else os.path.dirname(given))
    if not (project := find_project(folder)):
        raise PalaceError("This folder is in no project. Change to the project's folder first.")
    if not vaults.configured():
        echo(f"There was no configuration, so a starter vault is now in {vaults.create_personal_vault()}.")
    library = Library()
    target = folder if os.path.isdir(given) else os.path.join(folder, os.path.basename(given))
    with progress_bar("Trying the checks") as progress:
        plan = Enforcement(library, project, target if path else project.root, vault, progress)
    for note in plan.notes:
        _show_plan(note)
    for origin, why in plan.left_out.items():
        echo(f"{origin} is left out: {why}.", "yellow")
    warn(plan.problems)
    if not agrees(f"Make {count(len(plan.notes), 'file')} required in {project.name}?", yes):
        echo(
            "Nothing was changed." if on_terminal() else "Nothing was changed. To go ahead, run this again with --yes."
        )
        raise typer.Exit(0 if on_terminal() else 1)
    plan.write()
    scope = Scope(library.rulebook, project)
    confirmed = [checked.rule.id for note in plan.notes for checked in note.checked]
    trusting.offer(library.journal, scope, confirmed, may_ask=not yes)
    _tell_of(library, scope, plan)


def _tell_of(library: Library, scope: Scope, plan: Enforcement) -> None:
    for note in plan.notes:
        echo(f"Required: {note.standard.follows}, whose checks are in {note.change.key}.")
        if waiting := batches.items_of(library.journal, note.change.key, "source"):
            echo(f"Changes to the checks of {count(len(waiting), 'rule')} wait in `palace review`.", "yellow")
    status_note.keep_current(library)
    aliases = sorted({note.change.vault for note in plan.notes})
    for alias in aliases:
        if alias not in scope.vaults:
            echo(f"The vault {alias!r} does not bind here. Run `palace vault pin {alias}`.", "yellow")
    if any(library.config.vault(alias).sync for alias in aliases):
        echo("To give it to the team, run `palace sync`, or `palace sync --branch` for a pull request.")
    if all(len(note.checked) == len(note.standard.rules) for note in plan.notes):
        return
    echo("\nTo get the other rules checked, say to your agent:\n\n    Make Palace enforce my rules.\n")
    echo("Then approve its checks, in the client or with `palace review`.")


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
