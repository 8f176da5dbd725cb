"""OpenCode, which has no command hooks."""

import os

from palace.clients.base import Agent, ClientSettings, Files


class OpenCode(Agent):
    name = program = "opencode"
    servers_key = "mcp"
    allows_comments = True
    afterwards = "It gets the server only: OpenCode runs no hook commands, so nothing is blocked."

    def files(self, project: str | None) -> Files:
        home = project or os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode")
        plain, commented = os.path.join(home, "opencode.json"), os.path.join(home, "opencode.jsonc")
        return Files(home, commented, earlier_servers=plain) if os.path.exists(commented) else Files(home, plain)

    def server_entry(self, usual: ClientSettings, shared: bool) -> ClientSettings:
        entry = {"type": "local", "command": [usual["command"], *usual["args"]]}
        return entry | {"environment": usual["env"]} if "env" in usual else entry

    def server_launch(self, entry: ClientSettings) -> tuple[list[str], dict[str, str]]:
        return entry["command"], entry.get("environment", {})


CLIENT = OpenCode()
