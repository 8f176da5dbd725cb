"""`palace log` and `report`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from palace import files
from palace.cli.output import Json, here, say, show_json, table, warn
from palace.errors import Problem
from palace.insights import page
from palace.insights import report as reports
from palace.insights.figures import Filter
from palace.insights.topics import when

Since = Annotated[str | None, typer.Option(help="A date, or a span such as 7d.")]

_LOGGED = ("delivered", "acknowledged", "unacknowledged", "refused", "blocked", "warned", "waived", "paused", "resumed")


def _details(event: dict[str, Any]) -> str:
    rule = event["rule"] and f"rule {event['rule']}"
    return " ".join(
        filter(
            None,
            [
                event.get("how"),
                event["standard"],
                rule,
                event.get("what") or event.get("found"),
                event.get("by") and f"(by the {event['by']})",
            ],
        )
    )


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
    place = {"project": scope.name} if scope.name and not all_projects else {}
    start = Filter.read(scope, None, None, None, since).since
    # One delivery is an event for each standard, and would crowd out the rest.
    deliveries: dict[tuple[str, int], dict[str, Any]] = {}
    for event in library.journal.events("delivered", since=start, limit=limit * 200, **place):
        deliveries.setdefault((event["session"], int(event["at"])), event | {"standards": []})["standards"].append(
            event["standard"]
        )
    others = library.journal.events(*_LOGGED[1:], since=start, limit=limit, **place)
    events = sorted([*deliveries.values(), *others], key=lambda event: event["at"])[-limit:]
    if as_json:
        return show_json({"events": [event | {"at": when(event["at"])} for event in events]})
    for event in deliveries.values():
        event["standard"] += f" and {len(event['standards']) - 1} more" * (len(event["standards"]) > 1)
    if events:
        table(
            ["When", "What", "Id", "Agent", "Details"],
            [
                (when(e["at"])[:19].replace("T", " "), e["kind"], e.get("refusal"), e["agent"], _details(e))
                for e in events
            ],
        )
    else:
        say("Nothing is recorded here yet. Try --all-projects, or `palace doctor`.")
    return warn([Problem("", "", None, library.journal.problem)] * bool(library.journal.problem))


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
    figures = reports.gather(library, scope, Filter.read(scope, None, None, None, since))
    written = [reports.write_note(library, figures)] if note else []
    if html:
        files.write_atomically(str(html), page.render(figures).encode("utf-8", "replace"))
        written.append(str(html))
    if as_json:
        return show_json(figures | {"written": written})
    say(reports.headline(figures))
    for title, headers, rows in [] if written else reports.tables(figures):
        say(f"\n{title}", "cyan")
        table(headers, rows)
    for place in written:
        say(f"Wrote {place}")
    return warn([Problem("", "", None, library.journal.problem)] * bool(library.journal.problem))
