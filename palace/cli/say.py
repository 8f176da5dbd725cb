"""The user's say (`allow`, `mute`, `pause`, `resume`), and the agent's two commands (`ack`, `run`)."""

import os
import shlex
import subprocess
import sys
import time
from typing import Annotated

import typer

from palace.cli.output import here, say
from palace.enforcement import runs
from palace.enforcement.waivers import Waivers
from palace.errors import PalaceError
from palace.journal import Journal
from palace.project import find_project

Duration = Annotated[
    str | None, typer.Option("--for", metavar="TIME", help="Such as 30m, 2h or 7d; by default until undone.")
]


def _waivers() -> tuple[Waivers, str]:
    library, scope = here()
    return Waivers(library.journal, scope), scope.name or "folders outside any project"


def allow(refusal: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Let a refused action through, once. The id is in the refusal and in `palace log`.

    Example: palace allow 3fa9c1
    """
    say(f"Allowed once: {_waivers()[0].allow(refusal.strip().lower())}\nTell the agent to try again.")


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
        say(f"Rule {rule_id} is checked again." if waivers.unmute(rule_id) else f"Rule {rule_id} was not muted here.")
        return
    text = waivers.mute(rule_id, everywhere, duration)
    say(
        f"Muted {'everywhere' if everywhere else f'in {place}'}{f' for {duration}' * bool(duration)}: "
        f"{text}\nUndo it with: palace mute {rule_id} --undo"
    )


def pause(duration: Duration = None) -> None:
    """Stop delivering and checking in this project.

    Example: palace pause --for 1h
    """
    waivers, place = _waivers()
    waivers.pause(duration)
    say(f"Paused in {place}{f' for {duration}' * bool(duration)}. `palace resume` turns Palace on again.")


def resume() -> None:
    """End a pause.

    Example: palace resume
    """
    waivers, place = _waivers()
    say(f"Resumed in {place}." if waivers.resume() else f"Palace was not paused in {place}.")


def ack(tokens: Annotated[list[str], typer.Argument(metavar="TOKEN...")]) -> None:
    """For agents: acknowledge the standards that came with a token. The hook records it.

    Example: palace ack PX7K2M9QRT
    """
    journal = Journal(wait=0.2)
    # A sandbox may hide the journal, and an agent's shell may name another; then the hook's word is the only one.
    unknown = [
        token for token in tokens if not journal.marks.get("token", token.upper()) and journal.marks.names("hook ran")
    ]
    if unknown:
        say(f"{unknown[0]} is not a token that Palace issued. Use the one that came with the standards.", error=True)
        raise typer.Exit(1)
    say("Acknowledged. Go on, and keep to the standards.")


def run(command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...")]) -> None:
    """For agents: run a command, and end with a line that tells the hook its exit status.

    Example: palace run -- pytest -q
    """
    began = time.time()
    if len(command) == 1 and " " in command[0] and not os.path.exists(command[0]):
        raise PalaceError(f"Give the command as separate words: palace run -- {command[0]}")
    try:
        code = subprocess.call(command)
    except OSError as error:
        say(f"palace run: cannot start {command[0]}: {error.strerror}", error=True)
        code = 127 if isinstance(error, FileNotFoundError) else 126
    code = code if code >= 0 else 128 - code
    print(f"\n{runs.status_line(code)}", file=sys.stderr)
    if project := find_project(os.getcwd()):  # For a server with no hook; a sandbox just refuses the write.
        runs.record(Journal(wait=0.2), project.root, [(shlex.join(command), "failed" if code else "passed")], began)
    raise typer.Exit(code)
