"""`palace lint`."""

import os
from collections import Counter
from typing import Annotated

import typer

from palace import spelling
from palace.authoring import lint as linting
from palace.authoring.exceptions import ListedException, exceptions_in
from palace.authoring.proposing import standards_named
from palace.cli import one_rule
from palace.cli.formats import Format, VaultOption, annotation, chosen_format, opened
from palace.cli.output import Json, as_rows, count, echo, show_json, table, tell_of_a_pause
from palace.errors import Problem
from palace.standards import editing
from palace.standards.library import Library
from palace.standards.model import Rule, Standard

_NOTICES_IN_A_SUMMARY = 5


def _verdict(rule: Rule) -> str:
    how, reading = linting.how_checked(rule), linting.reading_of(rule)["reading"]
    if how != "judgement":
        return f"NOT CHECKED: {reading}" if how == "broken" else f"checked ({how}): {reading}"
    if rule.explicit:
        return "left to judgement by its block"
    if rule.unread:
        return f"left to judgement; Palace could not account for: {', '.join(rule.unread)}"
    return "left to judgement; it names nothing that Palace can check"


def _show_standard(standard: Standard, suggest: bool) -> None:
    state = standard.binding if standard.active else f"{standard.binding}, {standard.status}"
    echo(f"{standard.key} ({state})", "cyan")
    for word in linting.topics_of(standard):
        echo(f"  `{word}` is a topic, not a language, so it does not narrow where this applies.")
    for rule in standard.rules:
        echo(f"  {rule.line:>4}  {rule.id}  {rule.text}")
        echo(f"{'':18}{_verdict(rule)}", "green" if rule.checks else None)
        if suggest and not rule.explicit and rule.checks:
            echo("".join(map(editing.block, rule.checks)).rstrip())


def _as_json(standard: Standard) -> dict[str, object]:
    return {
        "path": standard.path,
        "vault": standard.vault,
        "binding": standard.binding,
        "topics": linting.topics_of(standard),
        "rules": list(map(linting.reading_of, standard.rules)),
    }


def _annotate(library: Library, problem: Problem) -> None:
    file = (
        spelling.from_folder(os.getcwd(), library.vaults[problem.vault].file(problem.path)) if problem.vault else None
    )
    echo(annotation("error", file, problem.line, problem.message))


def _show_summary(standards: list[Standard], problems: list[Problem], notices: list[Problem], cost: int) -> None:
    for problem in problems:
        echo(f"problem: {problem}", "yellow")
    for notice in notices:
        echo(f"note: {notice}", "yellow")
    rules = [rule for standard in standards for rule in standard.rules]
    checked = f"{sum(bool(rule.checks) for rule in rules)} of {count(len(rules), 'rule')} checked."
    echo(f"{checked} The required standards cost about {cost:,} tokens a conversation.")


def _show_exceptions(exceptions: list[ListedException]) -> None:
    for listed in exceptions:
        why = (
            "it is muted"
            if listed["kind"] == "mute"
            else listed["reason"] or "it gives no reason, so it excuses nothing"
        )
        echo(f"exception: rule {listed['rule_id']} in {listed['where']}: {why}")


def _show_overview(standards: list[Standard]) -> None:
    rows = []
    for standard in standards:
        hows = Counter(map(linting.how_checked, standard.rules))
        rows.append(
            [standard.binding, hows["explicit"] + hows["inferred"], hows["judgement"], hows["broken"], standard.key]
        )
    if rows:
        table(["Level", "Checked", "Judgement", "Broken", "Standard"], rows)


def _as_key(library: Library, name: str) -> str:
    """A note may also be named by its file."""
    file = os.path.realpath(name)
    return next(
        (standard.key for standard in library.rulebook.standards if library.rulebook.file_of(standard) == file), name
    )


def lint(
    note: Annotated[
        str | None, typer.Argument(help="Show every rule of this standard; or, by its id, one rule.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Show every rule of every standard.")] = False,
    suggest: Annotated[bool, typer.Option("--suggest", help="Print inferred checks as blocks to paste.")] = False,
    vault: VaultOption = None,
    style: Format = "text",
    as_json: Json = False,
) -> None:
    """Show how many rules are checked here, how each was read, and what is wrong with the notes. Exits 1 on a problem.

    Example: palace lint --suggest
    """
    style = chosen_format(style, as_json)
    library, scope = opened(vault)
    standards = sorted(scope.rulebook.standards, key=lambda standard: standard.key)
    if note and (named := one_rule.with_id(standards, note)):
        if style == "json":
            show_json(
                {"standards": [_as_json(standard) | {"rules": [linting.reading_of(rule)]} for standard, rule in named]}
            )
        for standard, rule in [] if style == "json" else named:
            one_rule.explain(library.journal, scope, standard, rule, _verdict(rule))
        raise typer.Exit(1 if any(rule.fault for _, rule in named) else 0)
    conflicts = [*linting.contradictions_in(scope), *linting.conflicts_in(scope)]
    problems = linting.problems(scope) + [clash for clash, is_a_remark in conflicts if not is_a_remark]
    # Whether a glob matches depends on the project that this runs in, so it does not fail the run.
    notices = [clash for clash, is_a_remark in conflicts if is_a_remark]
    notices += [*linting.about_rule_files(scope), *linting.idle_globs(scope), *linting.out_of_reach(scope)]
    notices += linting.remarks(library, scope)
    exceptions = exceptions_in(library.journal, scope)
    delivered = [standard for standard in standards if standard.active] if vault else scope.standards
    cost = sum(linting.opening_cost(standard) for standard in delivered if standard.required)
    if note:
        standards = standards_named(standards, _as_key(library, note))
        keys = {standard.key for standard in standards}
        problems, notices = (
            [found for found in listed if f"{found.vault}:{found.path}" in keys] for listed in (problems, notices)
        )
    if style == "json":
        show_json(
            {
                "standards": list(map(_as_json, standards)),
                "required_tokens": cost,
                "problems": as_rows(problems + notices),
                "exceptions": exceptions,
            }
        )
    elif style == "github":
        for problem in problems:
            _annotate(library, problem)
    elif note or everything or suggest:
        for standard in standards:
            _show_standard(standard, suggest)
        _show_exceptions([] if note else exceptions)
        _show_summary(standards, problems, notices, cost)
    else:
        _show_overview(delivered)
        _show_exceptions(exceptions)
        _show_summary(delivered, problems, notices[:_NOTICES_IN_A_SUMMARY], cost)
        echo("`palace lint NOTE` shows how each rule was read, and `palace lint RULE_ID` explains one.")
    tell_of_a_pause(library, scope)
    raise typer.Exit(1 if problems else 0)
