"""One module for each client, imported only when it is needed."""

import sys
from typing import NamedTuple

from palace.clients.base import Client, HookedAgent
from palace.clients.event import Payload
from palace.errors import one_of


class _Row(NamedTuple):
    module: str  # It has the `CLIENT`.
    runs_hook: bool = False
    sign: str = ""  # A key that only its payloads have, if it also runs other clients' hooks.


CLIENTS = {
    "claude-code": _Row("claude_code", runs_hook=True),
    "codex": _Row("codex", runs_hook=True),
    "cursor": _Row("cursor", runs_hook=True, sign="cursor_version"),
    "claude-desktop": _Row("claude_desktop"),
    "gemini": _Row("gemini"),
    "git": _Row("git"),
}
HOOKED = [name for name, row in CLIENTS.items() if row.runs_hook]


def client_named(name: str) -> Client:
    if name not in CLIENTS:
        raise one_of("client", name, CLIENTS)
    module = f"{__name__}.{CLIENTS[name].module}"
    __import__(module)
    client: Client = sys.modules[module].CLIENT
    return client


def every_client() -> list[Client]:
    return list(map(client_named, CLIENTS))


def sender_of(payload: Payload, installed_for: str) -> HookedAgent:
    client = client_named(
        next((name for name, row in CLIENTS.items() if row.sign and row.sign in payload), installed_for)
    )
    assert isinstance(client, HookedAgent)
    return client
