"""One module for each client, imported only when it is needed."""

import sys
from typing import NamedTuple

from palace.clients.base import Client, HookedAgent
from palace.clients.event import Payload
from palace.errors import one_of


class _Listing(NamedTuple):
    module: str  # It has the `CLIENT`.
    runs_hook: bool = False
    sign: str = ""  # If it also runs Claude Code's hooks: a key that tells its payloads from that client's.


CLIENTS = {
    "claude-code": _Listing("claude_code", runs_hook=True),
    "codex": _Listing("codex", runs_hook=True),
    "cursor": _Listing("cursor", runs_hook=True, sign="cursor_version"),
    "copilot": _Listing("copilot", runs_hook=True, sign="timestamp"),
    "gemini": _Listing("gemini", runs_hook=True),
    "opencode": _Listing("opencode", runs_hook=True),
    "claude-desktop": _Listing("claude_desktop"),
    "git": _Listing("git"),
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
    may_be_borrowed = installed_for == "claude-code"
    signed = (name for name, row in CLIENTS.items() if may_be_borrowed and row.sign and row.sign in payload)
    client = client_named(next(signed, installed_for))
    assert isinstance(client, HookedAgent)
    return client
