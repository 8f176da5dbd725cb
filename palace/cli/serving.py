"""`palace serve` and `headers`."""

import os
import sys
from typing import Annotated

import typer

from palace.cli.output import show_json
from palace.config_file import NotConfigured, load_config
from palace.errors import PalaceError
from palace.project import client_folder, find_project
from palace.server import tuning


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
        from palace.cli.vaults import create_personal_vault

        root = create_personal_vault()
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
