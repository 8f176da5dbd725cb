"""`palace init` and `warmup`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from palace import folders
from palace.cli import clients, vaults
from palace.cli.output import Yes, agrees, count, echo
from palace.dashboard import notes as dashboard
from palace.errors import PalaceError
from palace.standards.library import Library


def _create(root: str, alias: str | None) -> None:
    """With no alias, the folder is registered already."""
    if alias:
        vaults.register({"path": root, "alias": alias}, dry_run=True)
    vaults.copy_starter_files(root, vaults.missing_starter_files(root))
    echo(f"Created a starter vault in {root}. Open it in Obsidian and read “Start here”.")
    if alias:
        vaults.register({"path": root, "alias": alias, "status_note": True})
        echo(f"Registered it as {alias!r} in {folders.config_file()}.")


def _adopt(root: str, alias: str | None) -> None:
    if alias:
        vaults.register({"path": root, "alias": alias, "expose": "standards"})
        echo(f"Registered {root} as {alias!r}.")
        echo(f"Agents can read only its standards. To open every note, set `expose: all` in {folders.config_file()}.")


def _offer_starter_files(root: str, yes: bool) -> None:
    # What is hidden, such as a workflow for CI, is for a vault that Palace starts.
    if not (missing := [name for name in vaults.missing_starter_files(root) if not name.startswith(".")]):
        return
    echo("\n  ".join(["The starter standards, template and tables:", *missing]))
    if agrees(f"Add {count(len(missing), 'new file')}?", yes, False):
        vaults.copy_starter_files(root, missing)
        echo(f"Added {count(len(missing), 'file')}.")
    else:
        echo("To add them, run this again with --yes.")


def init(
    path: Annotated[Path | None, typer.Argument(help="A new folder, or a vault that you have.")] = None,
    alias: Annotated[str | None, typer.Option(help="The vault's name in Palace.")] = None,
    yes: Yes = False,
) -> None:
    """Create a starter vault, or register the one you have. Never overwrites a file.

    Example: palace init ~/Obsidian/Personal
    """
    known = vaults.configured()
    usual = known.vaults[known.default].path if known and known.default else folders.data("vault")
    root = os.path.realpath(os.path.expanduser(path or usual))
    if os.path.isfile(root):
        raise PalaceError(f"{root} is a file. Give a folder.")
    entry = next((vault for vault in known.vaults.values() if vault.path == root), None) if known else None
    new_alias = None if entry else alias or vaults.free_alias(known, root)
    if os.path.isdir(root) and any(name != ".git" for name in os.listdir(root)):
        _adopt(root, new_alias)
        if not (entry and entry.mode == "ro"):
            _offer_starter_files(root, yes)
            vaults.offer_status_note(root, yes)
    else:
        _create(root, new_alias)
    dashboard.keep_current(Library())
    clients.offer(yes)


def warmup() -> None:
    """Download and verify the model for search by meaning, then index the vaults with it.

    Example: palace warmup
    """
    from palace.cli.reading import updated_index
    from palace.search import meaning

    if not meaning.is_installed():
        raise PalaceError("Search by meaning needs the extra `semantic`. Install Palace again with [semantic].")
    from palace.search.model import download

    library = Library()
    name = library.config.settings["embedding_model"]
    echo(f"{name} is verified, in {download(name)}. Reading the notes with it…")
    updated_index(library)
    with meaning.Meaning(name) as model:
        model.update(library.access())
    echo("Search by meaning is ready. Restart running servers to use it.")
