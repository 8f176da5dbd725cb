"""The one screen of `palace enforce`, and its one yes."""

import re
from typing import NamedTuple

import typer

from palace.cli.auditing import sample_in_words
from palace.cli.output import count, echo, on_terminal, warn
from palace.errors import one_of
from palace.journal.records import AuditedRule, AuditReport, TriedCheck
from palace.rule_files.enforcing import CheckedRule, Enforcement, PlannedNote
from palace.standards import trial_results

_RULE_CHARACTERS = 150
_READING_CHARACTERS = 300
_INDENT = " " * 12


class Reservations(NamedTuple):
    """The ids of the rules whose new checks the user does not want as they are."""

    drop: list[str]
    warn: list[str]


def _show_check(check: TriedCheck, was_audited: bool) -> None:
    echo(f"{_INDENT}{check['reading'][:_READING_CHARACTERS]}", "green")
    trial = check["trial"]
    if trial and (trial_results.was_tried(trial) or not was_audited):
        echo(f"{_INDENT}  {trial_results.in_words(trial)}")
        for sample in trial["samples"][:1]:
            echo(f"{_INDENT}    {sample['where']}: {sample['actual']}")


def _show_rule(checked: CheckedRule, audited: AuditedRule | None) -> None:
    echo(f"  {checked.rule.id}  {checked.rule.text[:_RULE_CHARACTERS]}")
    for check in checked.tried.checks:
        _show_check(check, was_audited=audited is not None)
    if audited and audited["applied"]:
        times = f"{audited['broken']:,} of {count(audited['applied'], 'time')}"
        echo(f"{_INDENT}  in past conversations, it would have spoken {times}", "yellow" if audited["broken"] else None)
        for sample in audited["samples"][:1]:
            echo(f"{_INDENT}    {sample_in_words(sample)}")
    if checked.is_doubtful:
        echo(
            f"{_INDENT}Most recent commits break it, so it only warns until you confirm it in `palace review`.",
            "yellow",
        )


def _show_note(note: PlannedNote, audit: AuditReport | None) -> None:
    standard = note.standard
    new = [checked for checked in note.checked if checked.rule.unconfirmed]
    echo(
        f"\n{standard.follows}: {len(note.checked)} of {count(len(standard.rules), 'rule')} checked, {len(new)} newly",
        "cyan",
    )
    rows = {row["rule_id"]: row for row in audit["rules"] if row["standard"] == standard.path} if audit else {}
    for checked in new:
        _show_rule(checked, rows.get(checked.rule.id))
    for rule in note.for_judgement:
        echo(f"  {rule.id}  {rule.text[:_RULE_CHARACTERS]}\n{_INDENT}left to judgement")
    for remark in note.remarks:
        echo(f"  {remark}", "yellow")


def show_plan(plan: Enforcement, audit: AuditReport | None) -> None:
    for note in plan.notes:
        _show_note(note, audit)
    for origin, why in plan.left_out.items():
        echo(f"{origin} is left out: {why}.", "yellow")
    warn(plan.problems)


def _ids_to(what: str, known: list[str]) -> list[str]:
    while True:
        ids = re.findall(r"\w+", typer.prompt(f"The ids of those {what}", default=""))
        if not (unknown := [rule_id for rule_id in ids if rule_id not in known]):
            return ids
        echo(one_of("rule id", unknown[0], known), "red")


def ask_for_the_yes(plan: Enforcement, project: str, yes: bool) -> Reservations:
    """Ends the command if there is none."""
    if yes:
        return Reservations([], [])
    if not on_terminal():
        echo("Nothing was changed. To go ahead, run this again with --yes.")
        raise typer.Exit(1)
    question = (
        f"\nMake {count(len(plan.notes), 'file')} required in {project}, with these checks? [y]es, [n]o, [c]hoose"
    )
    key = typer.prompt(question, default="y").strip().lower()[:1]
    if key == "c":
        known = [checked.rule.id for note in plan.notes for checked in note.checked if checked.rule.unconfirmed]
        return Reservations(_ids_to("to drop", known), _ids_to("only to warn", known))
    if key != "y":
        echo("Nothing was changed.")
        raise typer.Exit(0)
    return Reservations([], [])
