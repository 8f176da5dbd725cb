"""Claude Desktop."""

import os
import sys

from palace.clients.base import Agent, Files, own_folder
from palace.errors import PalaceError

# For a system: its folder of applications' settings, and the variable that may move it.
_APPLICATIONS = {"darwin": ("Library/Application Support", ""), "win32": ("AppData/Roaming", "APPDATA")}


class ClaudeDesktop(Agent):
    name = "claude-desktop"
    scopes = ("user",)
    afterwards = "It gets the server only, with no hooks and nothing pre-approved. Restart Claude Desktop."

    def files(self, project: str | None) -> Files:
        if project:
            raise PalaceError("Claude Desktop has no project settings. Leave out --scope.")
        usual, variable = _APPLICATIONS.get(sys.platform, (".config", ""))
        home = os.path.join(os.environ.get(variable) or own_folder(None, usual), "Claude")
        return Files(home, os.path.join(home, "claude_desktop_config.json"))


CLIENT = ClaudeDesktop()
