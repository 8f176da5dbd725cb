"""The user's say: `palace allow`, `mute`, `pause` and `resume`."""

from typing import Annotated

import typer

from palace.cli.output import echo, here
from palace.enforcement.waivers import Waivers

Duration = Annotated[
    str | None, typer.Option("--for", metavar="TIME", help="Such as 30m, 2h or 7d; by default until undone.")
]


def _lasting(duration: str | None) -> str:
    return f" for {duration}" if duration else ""


def _waivers() -> tuple[Waivers, str]:
    library, scope = here()
    return Waivers(library.journal, scope), scope.name or "folders outside any project"


def allow(refusal: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Let a refused action through, once. The id is in the refusal and in `palace log`.

    Example: palace allow 3fa9c1
    """
    echo(f"Allowed once: {_waivers()[0].allow(refusal.strip().lower())}\nTell the agent to try again.")


def mute(
    rule_id: str,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="In every project, not just this one.")] = False,
    duration: Duration = None,
    undo: Annotated[bool, typer.Option("--undo", help="Let the rule speak again.")] = False,
) -> None:
    """Silence one rule's check.

    Example: palace mute 9d2c41aa --for 2h
    """
    waivers, place = _waivers()
    if undo:
        echo(f"Rule {rule_id} is checked again." if waivers.unmute(rule_id) else f"Rule {rule_id} was not muted here.")
        return
    text = waivers.mute(rule_id, everywhere, duration)
    where = "everywhere" if everywhere else f"in {place}"
    echo(f"Muted {where}{_lasting(duration)}: {text}\nUndo it with: palace mute {rule_id} --undo")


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
