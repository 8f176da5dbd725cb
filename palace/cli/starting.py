"""`palace init`, `serve`, `headers` and `warmup`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from palace import folders
from palace.cli import clients, vaults
from palace.cli.output import Yes, agrees, count, echo, show_json
from palace.config_file import NotConfigured, load_config
from palace.dashboard import notes as dashboard
from palace.errors import PalaceError
from palace.project import client_folder, find_project
from palace.server import tuning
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


def serve(
    http: Annotated[bool, typer.Option("--http", help="Serve many clients over HTTP on this machine.")] = False,
    port: Annotated[int, typer.Option(help="The port for --http.")] = 8765,
) -> None:
    """Run the MCP server, on stdio unless --http.

    Example: palace serve --http --port 8765
    """
    try:
        load_config()
    except NotConfigured:
        root = vaults.create_personal_vault()
        print(f"palace: there was no configuration, so a starter vault is now in {root}", file=sys.stderr)
    except PalaceError:
        pass  # The server goes on with the last good configuration, or else stops with this very error.
    tuning.share_one_heap()
    tuning.take_short_turns()
    with tuning.no_garbage_collection():
        from palace.server.app import build

        server = build(shared=http)
    if http:
        from palace.server.http import serve as serve_http

        serve_http(server, port)
    else:
        server.run()


def headers() -> None:
    """Print, as JSON, the HTTP headers that `serve --http` needs from a client in this folder.

    Example: http_headers_helper = "palace headers"
    """
    from urllib.parse import quote

    from palace.server.token import bearer_token

    project = find_project(client_folder() or os.getcwd())
    named = {"X-Palace-Project": quote(project.root, safe="/\\:")} if project else {}
    show_json({"Authorization": f"Bearer {bearer_token()}"} | named)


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
