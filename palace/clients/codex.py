"""Codex."""

import os

from palace.clients.base import Files, Settings, own_folder
from palace.clients.claude_code import EVENTS, ClaudeProtocol
from palace.clients.event import HookEvent, Payload
from palace.journal import slots
from palace.journal.database import Journal

_EVENTS = {name: kind for name, kind in EVENTS.items() if name != "PostToolUseFailure"}


class Codex(ClaudeProtocol):
    name = program = "codex"
    servers_key = "mcp_servers"
    events = _EVENTS
    afterwards = (
        "Codex skips hooks until you trust them: start it, and trust Palace's in /hooks. "
        "Palace pre-approved nothing; Codex itself does not ask about reading tools or palace_acknowledge."
    )

    def files(self, project: str | None) -> Files:
        home = own_folder(project, ".codex", "CODEX_HOME")
        skill = os.path.join(home, "skills", "palace", "SKILL.md")
        return Files(home, os.path.join(home, "config.toml"), os.path.join(home, "hooks.json"), skill)

    def server_entry(self, usual: Settings) -> Settings:
        # Without `required`, a client that starts faster than the server goes on without its tools.
        return usual | {"required": True, "env_vars": ["PALACE_LEARN"]}

    def read(self, payload: Payload) -> HookEvent:
        event = super().read(payload)
        if event.tool == "shell":
            event.status = "unknown"  # Codex reports a failed command just like one that passed.
        return event

    def hook_faults(self, settings: Settings, path: str, journal: Journal) -> list[str]:
        from palace.clients.install import installer

        if (slots.HOOK_RAN.get(journal, self.name) or 0) >= installer.record()["at"].get(self.name, 1):
            return []
        return ["the hooks have never run. Codex skips hooks that are not trusted: trust Palace's in /hooks."]


CLIENT = Codex()
