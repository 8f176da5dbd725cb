"""The files that make this repository a marketplace of Claude Code, with Palace as its one plugin."""

import json
from typing import Any

import palace
from palace.clients import claude_plugin
from palace.clients.base import InstallChoices
from palace.clients.claude_code import CLIENT
from palace.clients.install import entries
from palace.clients.install.launch import Launch

_ABOUT = "Hold Claude Code to the coding standards in your Obsidian vault."
_MAKER = {"name": "Palace"}
# The package is the plugin's own folder. No name is ever looked up in an index.
_UVX = ("uvx", "--quiet", "--from", "${CLAUDE_PLUGIN_ROOT}")
_FIRST_START_SECONDS = 180  # uv then builds Palace and fetches its libraries.


class _PluginLaunch(Launch):
    def __init__(self) -> None:
        self.portable = False
        self.variables = {claude_plugin.VARIABLE: "1"}

    def program(self, name: str) -> str:
        return name

    def hook(self, client: str, *options: str) -> str:
        return " ".join([*_UVX[:-1], f'"{_UVX[-1]}"', *self.hook_words(client, *options)])


def _manifest() -> dict[str, Any]:
    launch = _PluginLaunch()
    hooks = entries.hook_entries(CLIENT, launch, InstallChoices())
    for handler in (handler for entry in hooks.values() for handler in entry["hooks"]):
        if entries.is_our_tool(handler):
            handler["server"] = "plugin:palace:palace"
    hooks["SessionStart"]["hooks"][0]["timeout"] = _FIRST_START_SECONDS
    server = {"command": _UVX[0], "args": [*_UVX[1:], "palace", "serve"], "env": launch.variables}
    return {
        "name": "palace",
        "version": palace.__version__,
        "description": _ABOUT,
        "author": _MAKER,
        "skills": "./.claude-plugin/skills",
        "mcpServers": {"palace": CLIENT.server_entry(server, shared=False)},
        "hooks": {name: [entry] for name, entry in hooks.items()},
    }


def files() -> dict[str, str]:
    listing = {"name": "palace", "source": "./", "description": _ABOUT}
    marketplace = {"name": "palace", "description": _ABOUT, "owner": _MAKER, "plugins": [listing]}
    return {
        ".claude-plugin/marketplace.json": json.dumps(marketplace, indent=2) + "\n",
        ".claude-plugin/plugin.json": json.dumps(_manifest(), indent=2) + "\n",
        **{f".claude-plugin/skills/{name}/SKILL.md": text for name, text in entries.SKILLS.items()},
    }
