"""Codex's hooks."""

from palace.hooks import claude
from palace.hooks.event import Event, Payload

NAME = "codex"
EVENTS = {name: kind for name, kind in claude.EVENTS.items() if name != "PostToolUseFailure"}

answer = claude.answer


def read(payload: Payload) -> Event:
    event = claude.read(payload, NAME)
    if event.tool == "shell":
        event.status = "unknown"  # Codex reports a failed command just like one that passed.
    return event
