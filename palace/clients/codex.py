"""Codex."""

import os

from palace import files
from palace.clients.base import ClientSettings, Files, HookSwitch, folders_down_to, own_folder
from palace.clients.claude_code import EVENTS, ClaudeProtocol
from palace.clients.event import HookEvent, Payload
from palace.journal import slots
from palace.journal.database import Journal

_EVENTS = {name: kind for name, kind in EVENTS.items() if name != "PostToolUseFailure"}
_MAX_PROJECT_BYTES = 32_768
_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY")
_PASSED_ON = ("PALACE_LEARN", "SSH_AUTH_SOCK", *_PROXIES, *map(str.lower, _PROXIES))  # A server gets only those named.


def _instructions_in(folder: str) -> str:
    texts = (files.utf8_or_none(os.path.join(folder, name)) for name in ("AGENTS.override.md", "AGENTS.md"))
    return next(filter(None, texts), "")


class Codex(ClaudeProtocol):
    name = program = "codex"
    servers_key = "mcp_servers"
    events = _EVENTS
    hook_switch = HookSwitch(("features", "hooks"), off=False)
    afterwards = (
        "Codex skips hooks until you trust them: start it, and trust Palace's in /hooks. "
        "Palace pre-approved nothing; Codex itself does not ask about reading tools or palace_acknowledge."
    )

    def files(self, project: str | None) -> Files:
        home = own_folder(project, ".codex")
        skills = os.path.join(home, "skills")
        return Files(home, os.path.join(home, "config.toml"), os.path.join(home, "hooks.json"), skills)

    def server_entry(self, usual: ClientSettings, shared: bool) -> ClientSettings:
        # Without `required`, a client that starts faster than the server goes on without its tools.
        # With it, Codex does not start at all for someone who lacks Palace.
        return usual | {"required": not shared, "env_vars": list(_PASSED_ON)}

    def read(self, payload: Payload) -> HookEvent:
        event = super().read(payload)
        event.tells_status = False
        event.in_powershell = os.name == "nt"
        if event.tool == "shell":
            event.status = "unknown"  # Codex reports a failed command just like one that passed.
        return event

    def loaded_texts(self, event: HookEvent, root: str) -> list[str]:
        """The user's file, and then the project's until they fill the limit."""
        joined = "\n".join(map(_instructions_in, folders_down_to(event.cwd, root)))
        kept = joined.encode()[:_MAX_PROJECT_BYTES].decode(errors="ignore")
        return [_instructions_in(self.files(None).home), kept]

    def hook_faults(self, journal: Journal) -> list[str]:
        from palace.clients.install import installer

        if (slots.HOOK_RAN.get(journal, self.name) or 0) >= installer.record()["at"].get(self.name, 1):
            return []
        return ["the hooks have never run. Codex skips hooks that are not trusted: trust Palace's in /hooks."]


CLIENT = Codex()
