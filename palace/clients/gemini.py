"""Gemini CLI."""

import os

from palace import files
from palace.clients.base import ClientSettings, Files, HookedAgent, HookSwitch, own_folder, seconds_for
from palace.clients.event import CallStatus, HookEvent, HookKind, Payload, ToolSort, mapping, text
from palace.conversation.reply import Reply

_EVENTS: dict[str, HookKind] = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "BeforeTool": "before",
    "AfterTool": "after",
    "PreCompress": "compact",
    "AfterAgent": "stop",
}
_IGNORED = ("SessionEnd", "Notification", "BeforeModel", "AfterModel", "BeforeToolSelection")
_TOOLS: dict[str, ToolSort] = {
    "run_shell_command": "shell",
    "write_file": "file",
    "replace": "file",
    "read_file": "read",
    "grep_search": "read",
}
_PROBE = {"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": {"command": "true"}}


def _status(event: HookEvent, response: Payload) -> CallStatus:
    """A failed command is told by a line that Gemini adds for the model, and leaves out of what the user sees."""
    for_model, for_user = event.output, text(response.get("returnDisplay"))
    if response.get("error") or any(
        for_model.count(sign) > for_user.count(sign) for sign in ("Exit Code: ", "Signal: ")
    ):
        return "failed"
    ran_to_its_end = for_model.removeprefix("<untrusted_context>\n").startswith("Output: ") and not event.in_background
    return "passed" if ran_to_its_end or event.tool != "shell" else "unknown"


class Gemini(HookedAgent):
    name = program = "gemini"
    allows_comments = has_skills = True
    events = _EVENTS
    probe = _PROBE
    hides_a_failed_hook = True
    hook_switch = HookSwitch(("hooksConfig", "enabled"), off=False)
    afterwards = "Nothing is pre-approved. Start a new conversation, in a folder that Gemini CLI trusts."

    def files(self, project: str | None) -> Files:
        home = own_folder(project, ".gemini")
        settings = os.path.join(home, "settings.json")
        return Files(home, settings, settings, os.path.join(home, "skills"))

    def server_entry(self, usual: ClientSettings, shared: bool) -> ClientSettings:
        return usual | {"env": usual.get("env", {}) | {"SSH_AUTH_SOCK": "$SSH_AUTH_SOCK"}}  # Or sync has no keys.

    def hook_entry(self, kind: HookKind, command: str) -> ClientSettings:
        entry = {"hooks": [{"type": "command", "command": command, "timeout": seconds_for(kind) * 1000}]}
        return {"matcher": "manual", **entry} if kind == "compact" else entry

    def seconds_of(self, handler: ClientSettings) -> float:
        return super().seconds_of(handler) / 1000

    def read(self, payload: Payload) -> HookEvent:
        name = text(payload.get("hook_event_name"))
        event = HookEvent(self.name, name, _EVENTS.get(name, "ignored" if name in _IGNORED else "unknown"), payload)
        if event.prompt.startswith("<hook_context>"):
            event.prompt = event.prompt.rpartition("</hook_context>")[2].lstrip()
        # An automatic compression is announced before every request, whether or not it happens.
        if event.is_a_send_back or (event.kind == "compact" and payload.get("trigger") != "manual"):
            event.kind = "ignored"
        event.tool = _TOOLS.get(event.tool_name, "other")
        if server := mapping(payload.get("mcp_context")):
            event.name_mcp_tool_of(text(server.get("server_name")), text(server.get("tool_name")))
        if event.tool == "shell":
            event.cwd = os.path.normpath(os.path.join(event.cwd, text(event.input.get("dir_path"))))
        response = mapping(payload.get("tool_response"))
        event.output = text(response.get("llmContent"))
        event.in_background = event.input.get("is_background") is True
        event.status = _status(event, response)
        event.call_id, event.moment = files.fingerprint(event.input), text(payload.get("timestamp"))
        event.last_message = text(payload.get("prompt_response")) or None
        event.takes_context = event.kind != "before"
        event.in_powershell = os.name == "nt"
        return event

    def answer(self, event: HookEvent, reply: Reply) -> Payload:
        answer: Payload = {"systemMessage": "\n".join(reply.notices)} if reply.notices else {}
        if reason := reply.send_back or reply.refusal:
            return answer | {"decision": "deny", "reason": reason}
        if reply.context and event.kind in ("start", "prompt", "after"):
            answer["hookSpecificOutput"] = {
                "hookEventName": event.name,
                "additionalContext": "\n\n".join(reply.context),
            }
        return answer

    def loaded_texts(self, event: HookEvent, root: str) -> list[str]:
        home = self.files(None).home
        settings = (os.path.join(folder, "settings.json") for folder in (home, own_folder(root, ".gemini")))
        if any('"fileName"' in (files.utf8_or_none(path) or "") for path in settings):
            return []  # It has been told to load other files.
        return [files.utf8_or_none(os.path.join(folder, "GEMINI.md")) or "" for folder in (home, root or event.cwd)]


CLIENT = Gemini()
