"""Forms that a client shows the user. Some clients offer them, and then decline each one unseen."""

import time
from typing import Any

from mcp.server.mcpserver import Context
from pydantic import BaseModel

READING_SECONDS = 1.0  # Nobody answers sooner.


class NotAsked(BaseModel):
    """Nobody was asked: there was no need, or the client cannot ask."""


def can_ask(ctx: Context[Any, Any]) -> bool:
    """Whether the client can show the user a form."""
    asking = ctx.client_capabilities.elicitation if ctx.client_capabilities else None
    return asking is not None and (asking.form is not None or asking.url is None)


class OpenForms:
    def __init__(self) -> None:
        self._sent_at: dict[str, float] = {}

    def note_sent(self, conversation: str) -> None:
        """The SDK may work a question out again when its answer comes, so the first time counts."""
        self._sent_at.setdefault(conversation, time.monotonic())

    def was_declined_by_the_user(self, conversation: str, action: str) -> bool:
        sent_at = self._sent_at.pop(conversation, 0)
        return action == "decline" and time.monotonic() - sent_at >= READING_SECONDS
