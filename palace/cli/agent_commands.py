"""The two commands that are for agents: `palace ack` and `run`."""

import os
import shlex
import subprocess
import sys
from typing import Annotated

import typer

from palace.cli.output import echo
from palace.completion import runs
from palace.errors import PalaceError
from palace.journal import clock, slots
from palace.journal.database import Journal
from palace.journal.records import Run
from palace.project import find_project
from palace.supervised import startable


def ack(
    tokens: Annotated[list[str], typer.Argument(metavar="TOKEN...", help="The tokens that came with the standards.")],
) -> None:
    """For agents: acknowledge the standards that came with a token. The hook records it.

    Example: palace ack PX7K2M9QRT
    """
    journal = Journal(wait=0.2)
    unknown = [token for token in tokens if not slots.RECEIPTS.get(journal, token.upper())]
    # A sandbox may hide the journal, and an agent's shell may name another; then the hook's word is the only one.
    if unknown and slots.HOOK_RAN.keys(journal):
        echo(f"{unknown[0]} is not a token that Palace issued. Use the one that came with the standards.", error=True)
        raise typer.Exit(1)
    echo("Acknowledged. Go on, and keep to the standards.")


def _exit_code(command: list[str]) -> int:
    """As a shell would give it."""
    try:
        code = subprocess.call(startable(command))
    except OSError as error:
        echo(f"palace run: cannot start {command[0]}: {error.strerror}", error=True)
        return 127 if isinstance(error, FileNotFoundError) else 126
    return code if code >= 0 else 128 - code


def run(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="The command, as you would run it.")],
) -> None:
    """For agents: run a command, and end with a line that tells the hook its exit status.

    Example: palace run -- pytest -q
    """
    journal = Journal(wait=0.2)
    began = clock.peek(journal)
    if len(command) == 1 and " " in command[0] and not os.path.exists(command[0]):
        raise PalaceError(f"Give the command as separate words: palace run -- {command[0]}")
    code = _exit_code(command)
    print(f"\n{runs.status_line(code)}", file=sys.stderr)
    if project := find_project(os.getcwd()):  # For a server with no hook; a sandbox just refuses the write.
        ran = Run(shlex.join(command), began, runs.status_of(code), runs.folder_in(project.root, os.getcwd()))
        runs.record(journal, "", project.root, [ran])
        clock.tick(journal, began)
    raise typer.Exit(code)
