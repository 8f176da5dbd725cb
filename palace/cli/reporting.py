"""`palace log` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

from palace import saving
from palace.audit.auditing import latest
from palace.cli.output import Json, echo, here, show_json, table, warn
from palace.insights import page
from palace.insights import report as reports
from palace.insights.figures import read_filter
from palace.insights.log import recent
from palace.insights.topics import when
from palace.journal.events import Event

Since = Annotated[str | None, typer.Option(help="A date, or a span such as 7d.")]


def _details(event: Event, delivered: list[str]) -> str:
    words = [event.get("how") or event.get("state"), event["standard"]]
    if len(delivered) > 1:
        words.append(f"and {len(delivered) - 1} more")
    if event["rule"]:
        words.append(f"rule {event['rule']}")
    words.append(event.get("what") or event.get("found") or event.get("file"))
    if "by" in event:
        words.append(f"(by the {event['by']})")
    return " ".join(filter(None, words))


def _cells(event: Event, delivered: list[str]) -> list[object]:
    at = when(event["at"])[:19].replace("T", " ")
    return [at, event["kind"], event.get("refusal"), event["agent"], _details(event, delivered)]


def _as_json(event: Event, delivered: list[str]) -> dict[str, object]:
    shown = {**event, "at": when(event["at"])}
    return shown | {"standards": delivered} if delivered else shown


def log(
    limit: Annotated[int, typer.Option(min=1, help="How many events.")] = 40,
    since: Since = None,
    all_projects: Annotated[bool, typer.Option("--all-projects", help="Not just this project.")] = False,
    as_json: Json = False,
) -> None:
    """Show what was delivered, acknowledged, blocked and waived, newest last.

    Example: palace log --since 1d
    """
    library, scope = here()
    entries = recent(library.journal, "" if all_projects else scope.name, read_filter(scope, since).since, limit)
    if as_json:
        show_json({"events": [_as_json(*entry) for entry in entries]})
        return
    if entries:
        table(["When", "What", "Id", "Agent", "Details"], [_cells(*entry) for entry in entries])
    else:
        echo("Nothing is recorded here yet. Try --all-projects, or `palace doctor`.")
    warn(library.journal.problems())


def report(
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one self-contained page.")] = None,
    note: Annotated[bool, typer.Option("--note", help="Write it into the default vault.")] = False,
    since: Since = None,
    as_json: Json = False,
) -> None:
    """Show which rules earn their place, and how agents do.

    Example: palace report --since 30d --html report.html
    """
    library, scope = here()
    figures = reports.gather(library, scope, read_filter(scope, since))
    written = [reports.write_note(library, figures)] if note else []
    if html:
        saving.write(str(html), page.render(figures, latest(scope.root)).encode("utf-8", "replace"))
        written.append(str(html))
    if as_json:
        show_json({**figures, "written": written})
        return
    echo(reports.headline(figures))
    for title, headers, rows in [] if written else reports.tables(figures):
        echo(f"\n{title}", "cyan")
        table(headers, rows)
    for destination in written:
        echo(f"Wrote {destination}")
    warn(library.journal.problems())
