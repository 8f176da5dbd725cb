"""`palace audit`."""

from typing import Annotated

import typer

from palace.audit.auditing import Audit, keep_for_the_report
from palace.cli import judging
from palace.cli.output import Json, count, echo, here, progress_bar, show_json, warn
from palace.cli.reporting import Since
from palace.decision.asking import root_of
from palace.insights.figures import moment_of
from palace.journal.records import AuditReport, AuditSample
from palace.standards.scope import Scope
from palace.transcripts.reading import Transcripts

_RULE_CHARACTERS = 100


def audit_of(scope: Scope, since: float = 0) -> AuditReport:
    root_of(scope)
    assert scope.project
    transcripts = Transcripts(scope.project, since)
    with progress_bar("Reading past conversations") as progress:
        report = Audit(scope).of(transcripts, progress)
    tell_of_the_skipped(transcripts)
    return report


def tell_of_the_skipped(transcripts: Transcripts) -> None:
    if transcripts.skipped:
        skipped = ", ".join(f"{what} ({times:,})" for what, times in transcripts.skipped.items())
        echo(f"Skipped: {skipped}.", "yellow", error=True)


def show_the_broken(report: AuditReport, most_rules: int, samples: int) -> None:
    broken = [row for row in report["rules"] if row["broken"]]
    times = sum(row["broken"] for row in broken)
    conversations = count(report["conversations"], "past conversation")
    echo(f"In {conversations}, these rules would have caught {count(times, 'slip')}{':' if broken else '.'}", "cyan")
    for row in broken[:most_rules]:
        echo(f"  {row['rule_id']}  {row['broken']:,} of {row['applied']:,}  {row['requirement'][:_RULE_CHARACTERS]}")
        for sample in row["samples"][:samples]:
            echo(f"{'':12}{sample_in_words(sample)}")


def sample_in_words(sample: AuditSample) -> str:
    return sample["actual"] if sample["actual"] in sample["where"] else f"{sample['where']}: {sample['actual']}"


def audit(
    since: Since = None,
    judge: Annotated[bool, typer.Option("--judge", help="Also have your agent judge a sample of the turns.")] = False,
    turns: Annotated[int, typer.Option(min=1, max=500, help="The size of that sample.")] = 20,
    as_json: Json = False,
) -> None:
    """Hold this project's past Claude Code and Codex conversations to its rules. Runs and changes nothing.

    Example: palace audit --since 30d
    """
    library, scope = here()
    start = moment_of(since) if since else 0
    report = audit_of(scope, start)
    keep_for_the_report(scope.root, report)
    whole = judging.of_past_turns(library.journal, scope, start, turns, report) if judge else report
    if as_json:
        show_json(whole)
    elif not report["conversations"]:
        echo(f"No conversation of {scope.name} was found in Claude Code's or Codex's folders.")
    else:
        _show(report)
        if judge:
            judging.show_the_sample(whole)
        warn(scope.problems())


def _show(report: AuditReport) -> None:
    show_the_broken(report, len(report["rules"]), samples=3)
    kept = [row for row in report["rules"] if row["applied"] and not row["broken"]]
    idle = [row for row in report["rules"] if not row["applied"]]
    echo(f"\nAlways kept: {count(len(kept), 'rule')}. Never came up: {len(idle):,}. --json lists them.")
    echo("`palace report --html report.html` now shows this by week.")
