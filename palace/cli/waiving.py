"""The user's say: `palace allow`, `mute`, `pause` and `resume`."""

from typing import Annotated

import typer

from palace.cli.output import Json, echo, here, show_json, table
from palace.dashboard import notes as dashboard
from palace.decision.allowances import Allowances
from palace.decision.waivers import Waivers, mutes
from palace.insights.topics import when
from palace.standards.library import Library
from palace.standards.scope import Scope

_NO_PROJECT = "folders outside any project"

Duration = Annotated[
    str | None, typer.Option("--for", metavar="TIME", help="Such as 30m, 2h or 7d; by default until undone.")
]


def _lasting(duration: str | None) -> str:
    return f" for {duration}" if duration else ""


def _waivers() -> tuple[Waivers, str]:
    library, scope = here()
    return Waivers(library.journal, scope), scope.name or _NO_PROJECT


def allow(
    refusal: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="From the refusal; by default this project's latest.")
    ] = None,
) -> None:
    """Let a refused action through, once. In the chat, a message that is just `palace allow` does the same.

    Example: palace allow 3fa9c1
    """
    library, scope = here()
    allowances = Allowances(library.journal, scope)
    what = allowances.allow(allowances.latest() if refusal is None else refusal.strip().lower())
    echo(f"Allowed once: {what}\nTell the agent to try again.")


def mute(
    rule_id: Annotated[str | None, typer.Argument(help="From a refusal, or from `palace lint --all`.")] = None,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="In every project, not just this one.")] = False,
    paths: Annotated[
        list[str] | None, typer.Option("--path", metavar="GLOB", help="Only for these files, from the project's root.")
    ] = None,
    duration: Duration = None,
    undo: Annotated[bool, typer.Option("--undo", help="Let the rule speak again.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Show the mutes that hold; so does giving no id.")] = False,
    as_json: Json = False,
) -> None:
    """Silence one rule's check.

    Example: palace mute 9d2c41aa --for 2h
    """
    library, scope = here()
    waivers = Waivers(library.journal, scope)
    if listing or rule_id is None:
        _list_mutes(library, scope, as_json)
    elif undo:
        was_muted = waivers.unmute(rule_id, paths or ())
        echo(f"Rule {rule_id} is checked again." if was_muted else f"Rule {rule_id} was not muted here.")
    else:
        text = waivers.mute(rule_id, everywhere, duration, paths or ())
        where = "everywhere" if everywhere else f"in {scope.name or _NO_PROJECT}"
        where += f", for {', '.join(paths)}" if paths else ""
        echo(f"Muted {where}{_lasting(duration)}: {text}\nUndo it with: palace mute {rule_id} --undo")
    dashboard.keep_current(library)


def _list_mutes(library: Library, scope: Scope, as_json: bool) -> None:
    texts = {rule.id: rule.text for standard in scope.rulebook.standards for rule in standard.rules}
    rows = [
        {
            "rule_id": mute.rule_id,
            "project": mute.project,
            "path": mute.path or None,
            "until": when(mute.until) if mute.until else None,
            "rule": texts.get(mute.rule_id),
        }
        for mute in mutes(library.journal)
    ]
    if as_json:
        show_json({"mutes": rows})
    elif rows:
        table(["Id", "Project", "Files", "Until", "Rule"], [row.values() for row in rows])
    else:
        echo("No rule is muted.")


def pause(duration: Duration = None) -> None:
    """Stop delivering and checking in this project.

    Example: palace pause --for 1h
    """
    waivers, place = _waivers()
    waivers.pause(duration)
    echo(f"Paused in {place}{_lasting(duration)}. `palace resume` turns Palace on again.")


def resume() -> None:
    """End a pause.

    Example: palace resume
    """
    waivers, place = _waivers()
    echo(f"Resumed in {place}." if waivers.resume() else f"Palace was not paused in {place}.")
