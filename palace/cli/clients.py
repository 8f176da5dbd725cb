"""`palace install` and `uninstall`."""

import os
import shutil
from contextlib import suppress
from typing import Annotated

import typer

from palace import folders
from palace.cli import vaults
from palace.cli.output import agrees, say
from palace.config_file import load_config
from palace.errors import PalaceError, one_of
from palace.journal import journal_path
from palace.project import find_project

ScopeOption = Annotated[str, typer.Option("--scope", help="user or project.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff, and change nothing.")]

_AFTERWARDS = {
    "claude-code": "Pre-approved only Palace's reading tools, palace_acknowledge and `palace ack`. "
    "Start a new conversation.",
    "codex": "Codex skips hooks until you trust them: start it, and trust Palace's in /hooks. "
    "Palace pre-approved nothing; Codex itself does not ask about reading tools or palace_acknowledge.",
    "cursor": "The Cursor hooks follow its documentation and are untested. Nothing is pre-approved.",
    "claude-desktop": "It gets the server only, with no hooks and nothing pre-approved. Restart Claude Desktop.",
    "gemini": "It gets the server only, with no hooks and nothing pre-approved.",
    "git": "Commits in this repository are now checked. Hooks that were there still run.",
}


def _place(client: str, scope: str) -> tuple[str, str | None]:
    if scope not in ("user", "project"):
        raise one_of("scope", scope, ("user", "project"))
    project = find_project(os.getcwd())
    if (scope == "project" or client == "git") and not project:
        raise PalaceError("This folder is in no project. Change to the project's folder first.")
    return client, project.root if project and (scope == "project" or client == "git") else None


def install(
    client: Annotated[str, typer.Argument(help="claude-code, codex, cursor, claude-desktop, gemini or git.")],
    scope: ScopeOption = "user",
    skill: Annotated[
        bool | None, typer.Option(help="Add a skill that says when to capture, observe and reflect.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Connect a client: its MCP server and, where it has them, its hooks. Safe to repeat.

    Example: palace install claude-code
    """
    from palace.hooks.install import installer

    places, has_skills = [_place(client, scope)], client in ("claude-code", "codex")
    if dry_run:
        say(installer.apply(places, install=True, skill=bool(skill), dry_run=True).diff() or "Nothing would change.")
        return
    installer.apply(places, install=True, dry_run=True)
    if not vaults.configured():
        say(f"There was no configuration, so a starter vault is now in {vaults.create_personal_vault()}.")
    if skill is None and has_skills:
        skill = agrees("Also add a skill that says when to capture, observe and reflect?", False) or None
    changed = installer.apply(places, install=True, skill=bool(skill)).planned
    say("\n".join(f"Wrote {path}" for path in changed) or f"Palace was already set up for {client}.")
    say(_AFTERWARDS[client])
    if has_skills and skill is None:
        say("With --skill, this also adds a skill that says when to capture, observe and reflect.")


def offer(yes: bool) -> None:
    from palace.hooks.install import installer

    found = installer.clients_in_use()
    for client in found:
        if agrees(f"Connect {client} to Palace?", yes):
            install(client)
        else:
            say(f"Found {client}. To connect it: palace install {client}")
    if not found:
        say("Next, connect your agent: palace install claude-code (or codex, cursor, claude-desktop, gemini)")


def uninstall(
    client: Annotated[str | None, typer.Argument()] = None,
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
    from palace.hooks.install import installer

    if bool(client) == everything:
        raise PalaceError("Name one client, or pass --all.")
    project = find_project(os.getcwd())
    places = [_place(client, scope)] if client else installer.known_places(project.root if project else None)
    said, failures = [], []
    for place in places:  # One client's broken file does not keep Palace in the others.
        try:
            edits = installer.apply([place], install=False, dry_run=dry_run)
            said += [edits.diff()] if dry_run else [f"Cleaned {path}" for path in edits.planned]
        except PalaceError as error:
            failures.append(str(error))
    say("\n".join(filter(None, said)) or "Palace's entries were not found there.")
    if failures:
        raise PalaceError(" ".join(failures))
    if purge and not dry_run:
        _purge()


def _purge() -> None:
    kept = []
    with suppress(PalaceError):
        kept = [vault.path for vault in load_config().vaults.values()]
    for folder in (folders.cache(), folders.state("calls"), folders.state("locks"), folders.data("models")):
        if not any(os.path.join(path, "").startswith(os.path.join(os.path.realpath(folder), "")) for path in kept):
            shutil.rmtree(folder, ignore_errors=True)
    for path in (*(journal_path() + suffix for suffix in ("", "-wal", "-shm")), folders.state("http-token")):
        with suppress(FileNotFoundError):
            os.unlink(path)
    say(f"Deleted the cache and the journal. Vaults, the config and the backups in {folders.state('backups')} stay.")
