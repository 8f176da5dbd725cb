"""OpenCode 1. It has no command hooks, so a plugin, `opencode.js`, calls the hook in Claude Code's words."""

import json
import os

from palace import files
from palace.clients.base import ClientSettings, Files, folders_down_to
from palace.clients.claude_code import ClaudeProtocol
from palace.clients.event import HookEvent, Payload, ToolSort, text
from palace.conversation.reply import Reply

_TOOLS: dict[str, ToolSort] = {
    "bash": "shell",
    **dict.fromkeys(("write", "edit", "multiedit"), "file"),
    **dict.fromkeys(("apply_patch", "patch"), "patch"),
    **dict.fromkeys(("read", "grep"), "read"),
}


class OpenCode(ClaudeProtocol):
    name = program = "opencode"
    servers_key = "mcp"
    allows_comments = True
    has_skills = False
    probe = {"hook_event_name": "PreToolUse", "tool_name": "bash", "tool_input": {"command": "true"}}
    afterwards = (
        "Nothing is pre-approved. Start OpenCode anew. The plugin is for OpenCode 1; version 2 does not run it."
    )

    def files(self, project: str | None) -> Files:
        home = project or os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode")
        plain, commented = os.path.join(home, "opencode.json"), os.path.join(home, "opencode.jsonc")
        plugin = os.path.join(os.path.join(project, ".opencode") if project else home, "plugins", "palace.js")
        if os.path.exists(commented):
            return Files(home, commented, plugin=plugin, earlier_servers=plain)
        return Files(home, plain, plugin=plugin)

    def server_entry(self, usual: ClientSettings, shared: bool) -> ClientSettings:
        entry = {"type": "local", "command": [usual["command"], *usual["args"]]}
        return entry | {"environment": usual["env"]} if "env" in usual else entry

    def server_launch(self, entry: ClientSettings) -> tuple[list[str], dict[str, str]]:
        return entry["command"], entry.get("environment", {})

    def plugin_text(self, command: list[str]) -> str:
        template = files.read_text(os.path.join(os.path.dirname(__file__), "opencode.js"))
        return template.replace(json.dumps(["palace-hook", self.name]), json.dumps(command))

    def read(self, payload: Payload) -> HookEvent:
        event = super().read(payload)
        if event.is_a_send_back:
            event.kind = "ignored"
        event.tool = _TOOLS.get(event.tool_name, "other")
        if event.tool == "other" and "_" in event.tool_name:
            server, _, tool = event.tool_name.partition("_")
            event.name_mcp_tool_of(server, tool)
        if event.tool == "patch":
            event.input = {"command": event.input.get("patchText")}
        if event.tool == "shell":
            event.cwd = os.path.normpath(os.path.join(event.cwd, text(event.input.get("workdir"))))
            code = payload.get("exit_code")
            event.status = "passed" if code == 0 else "failed"
        event.takes_context = event.kind != "before"
        # With two installs, each has its own plugin. They get a call under one id.
        event.moment = event.call_id
        return event

    def answer(self, event: HookEvent, reply: Reply) -> Payload:
        answer = {
            "refusal": reply.refusal,
            "send_back": reply.send_back,
            "context": "\n\n".join(reply.context),
            "notice": "\n".join(reply.notices),
        }
        return {key: value for key, value in answer.items() if value}

    def loaded_texts(self, event: HookEvent, root: str) -> list[str]:
        """It takes a CLAUDE.md only where there is no AGENTS.md."""
        for name in ("AGENTS.md", "CLAUDE.md"):
            texts = (files.utf8_or_none(os.path.join(folder, name)) for folder in folders_down_to(event.cwd, root))
            if found := list(filter(None, texts)):
                return found
        return []


CLIENT = OpenCode()
