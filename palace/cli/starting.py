"""`palace init`, `serve`, `headers` and `warmup`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from palace import folders
from palace.cli import clients, vaults
from palace.cli.output import Yes, agrees, count, say, show_json
from palace.config_file import NotConfigured, load_config
from palace.errors import PalaceError
from palace.project import find_project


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
    existing = os.path.isdir(root) and any(name != ".git" for name in os.listdir(root))
    entry = next((each for each in known.vaults.values() if each.path == root), None) if known else None
    name = entry.alias if entry else alias or vaults.free_alias(known, root)
    if not entry:
        vaults.register({"path": root, "alias": name} | ({"expose": "standards"} if existing else {}), dry_run=True)
    missing = vaults.missing_starter_files(root)
    if not existing:
        vaults.copy_starter_files(root, missing)
        say(f"Created a starter vault in {root}. Open it in Obsidian and read “Start here”.")
    if not entry:
        vaults.register({"path": root, "alias": name} | ({"expose": "standards"} if existing else {}))
        say(
            f"Registered it as {name!r} in {folders.config_file()}."
            if not existing
            else f"Registered {root} as {name!r}."
        )
    if existing and not entry:
        say(f"Agents can read only its standards. To open every note, set `expose: all` in {folders.config_file()}.")
    if existing and missing and not (entry and entry.mode == "ro"):
        if agrees(f"Add the starter standards, template and tables ({count(len(missing), 'new file')})?", yes, False):
            vaults.copy_starter_files(root, missing)
            say(f"Added {count(len(missing), 'file')}.")
        else:
            say("To add the starter standards, template and tables, run this again with --yes.")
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
    if http:
        from palace.server.http import serve as serve_http

        serve_http(port)
    else:
        from palace.server.app import build

        build().run()


def headers() -> None:
    """Print, as JSON, the HTTP headers that `serve --http` needs from a client in this folder.

    Example: http_headers_helper = "palace headers"
    """
    from urllib.parse import quote

    from palace.server.token import bearer_token

    project = find_project(os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd())
    named = {"X-Palace-Project": quote(project.root, safe="/\\:")} if project else {}
    show_json({"Authorization": f"Bearer {bearer_token()}"} | named)


def warmup() -> None:
    """Download and verify the model for search by meaning, then index the vaults with it.

    Example: palace warmup
    """
    from palace.cli.reading import updated_index
    from palace.search import meaning
    from palace.standards.library import Library

    if not meaning.is_installed():
        raise PalaceError("Search by meaning needs the extra `semantic`. Install Palace again with [semantic].")
    from palace.search.model import download

    library = Library()
    name = library.config.settings["embedding_model"]
    say(f"{name} is verified, in {download(name)}. Reading the notes with it…")
    updated_index(library)
    with meaning.Meaning(name) as model:
        model.update(library.access())
    say("Search by meaning is ready. Restart running servers to use it.")
