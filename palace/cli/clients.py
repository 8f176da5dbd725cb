"""`palace install` and `uninstall`."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from palace import crash_log, files, folders
from palace.cli import vaults
from palace.cli.output import agrees, echo
from palace.clients import CLIENTS, client_named, every_client
from palace.clients.install import installer
from palace.clients.install.installer import Installation
from palace.config_file import load_config
from palace.errors import PalaceError, one_of
from palace.journal.database import journal_path
from palace.project import find_project

ScopeOption = Annotated[str, typer.Option("--scope", help="user or project.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff, and change nothing.")]

_SKILL = "skills that say when to write checks, and when to capture, observe and reflect"


def _installation(name: str, scope: str) -> Installation:
    if scope not in ("user", "project"):
        raise one_of("scope", scope, ("user", "project"))
    if scope in client_named(name).scopes and scope == "user":
        return Installation(name, None)
    if not (project := find_project(os.getcwd())):
        raise PalaceError("This folder is in no project. Change to the project's folder first.")
    return Installation(name, project.root)


def install(
    client: Annotated[
        str | None, typer.Argument(help=f"One of {', '.join(CLIENTS)}. By default, each that is found is offered.")
    ] = None,
    scope: ScopeOption = "user",
    skill: Annotated[bool | None, typer.Option(help=f"Add {_SKILL}.")] = None,
    command_hooks: Annotated[
        bool | None,
        typer.Option(help="Have every hook start a command, where Claude Code's use the server. It is remembered."),
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Connect a client: its MCP server and, where it has them, its hooks. Safe to repeat.

    Example: palace install claude-code
    """
    if client is None:
        for name in _found():
            if dry_run or _is_wanted(name, yes=False):
                install(name, scope, skill, command_hooks, dry_run)
        return
    installation = _installation(client, scope)
    choices = installer.earlier_choices(client)
    if command_hooks is not None:
        choices = choices._replace(command_hooks=command_hooks)
    edits = installer.plan(installation, choices._replace(skill=bool(skill)))
    if dry_run:
        echo(edits.diff() or "Nothing would change.")
        return
    if not vaults.configured():
        echo(f"There was no configuration, so a starter vault is now in {vaults.create_personal_vault()}.")
    undecided = skill is None and client_named(client).has_skills
    if undecided:
        skill = agrees(f"Also add {_SKILL}?", False)
    changed = installer.apply(installation, choices._replace(skill=bool(skill))).planned
    echo("\n".join(f"Wrote {path}" for path in changed) or f"Palace was already set up for {client}.")
    echo(client_named(client).afterwards)
    if undecided and not skill:
        echo(f"With --skill, this also adds {_SKILL}.")


def _found() -> list[str]:
    found = [client.name for client in every_client() if client.in_use()]
    if not found:
        usual, *others = (client.name for client in every_client() if "user" in client.scopes)
        echo(f"Next, connect your agent: palace install {usual} (or {', '.join(others)})")
    return found


def _is_wanted(name: str, yes: bool, may_ask: bool = True) -> bool:
    if may_ask and agrees(f"Connect {name} to Palace?", yes):
        return True
    echo(f"Found {name}. To connect it: palace install {name}")
    return False


def offer(yes: bool) -> None:
    for name in _found():
        if _is_wanted(name, yes):
            install(name)


def offer_unconnected(root: str, may_ask: bool) -> None:
    """Offer each client that has Palace neither for the user nor in this project."""
    connected = {place.client for place in installer.record()["places"] if place.project in (None, root)}
    if connected - {"git"} and not may_ask:
        return
    for name in _found():
        if name not in connected and _is_wanted(name, yes=False, may_ask=may_ask):
            install(name, skill=False)


def uninstall(
    client: Annotated[str | None, typer.Argument(help="A client that `palace install` takes.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every client, wherever it was installed.")] = False,
    scope: ScopeOption = "user",
    purge: Annotated[
        bool, typer.Option("--purge", help="Also delete the cache and the journal; never a vault.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Take Palace's entries out of a client again.

    Example: palace uninstall --all --purge
    """
    if bool(client) == everything:
        raise PalaceError("Name one client, or pass --all.")
    if client:
        installations = [_installation(client, scope)]
    else:
        project = find_project(os.getcwd())
        installations = installer.possible_installations(project.root if project else None)
    said, failures = [], []
    for installation in installations:  # One client's broken file does not keep Palace in the others.
        try:
            if dry_run:
                said.append(installer.plan(installation, None).diff())
            else:
                said += [f"Cleaned {path}" for path in installer.apply(installation, None).planned]
        except PalaceError as error:
            failures.append(str(error))
    echo("\n".join(filter(None, said)) or "Palace's entries were not found there.")
    if failures:
        raise PalaceError(" ".join(failures))
    if purge and not dry_run:
        _purge()


def _purge() -> None:
    kept = []
    with suppress(PalaceError):
        kept = [vault.path for vault in load_config().vaults.values()]
    for folder in (folders.cache(), folders.state("calls"), folders.state("locks"), folders.data("models")):
        if not any(files.is_within(path, os.path.realpath(folder)) for path in kept):
            shutil.rmtree(folder, ignore_errors=True)
    for path in (
        *(journal_path() + suffix for suffix in ("", "-wal", "-shm")),
        folders.state("http-token"),
        crash_log.path(),
    ):
        try:
            Path(path).unlink(missing_ok=True)
        except PermissionError as error:  # Windows deletes no file that is open.
            raise PalaceError(f"{path} cannot be deleted. Close your agents, and run this again.") from error
    echo(f"Deleted the cache and the journal. Vaults, the config and the backups in {folders.state('backups')} stay.")
