"""Cursor. Its hooks follow its documentation and its SDK, and have not been tried against the real client."""

import os

from palace import spelling
from palace.clients.base import ClientSettings, Files, HookedAgent, own_folder, seconds_for
from palace.clients.event import HookEvent, HookKind, Payload, ToolSort, text
from palace.conversation.reply import Reply

_EVENTS: dict[str, HookKind] = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before",
    "postToolUse": "after",
    "postToolUseFailure": "after",
    "preCompact": "compact",
    "stop": "stop",
}
_IGNORED = ("subagentStart", "subagentStop", "sessionEnd", "postCompact", "afterAgentResponse")
_CONTEXT_CHARACTERS = 10_000  # Cursor drops the whole of a longer text.
_TOOLS: dict[str, ToolSort] = {
    "Shell": "shell",
    "Write": "file",
    "Edit": "file",
    "StrReplace": "file",
    "Delete": "delete",
    "Read": "read",
    "Grep": "read",
}
_PROBE = {"hook_event_name": "preToolUse", "tool_name": "Shell", "tool_input": {"command": "true"}}


class Cursor(HookedAgent):
    name = program = "cursor"
    allows_comments = needs_an_answer = True
    hides_a_failed_hook = os.name != "nt"  # Which shell it uses on Windows is not known.
    events = _EVENTS
    probe = _PROBE
    hooks_version = 1
    afterwards = "The Cursor hooks follow its documentation and are untested. Nothing is pre-approved."

    def files(self, project: str | None) -> Files:
        home = own_folder(project, ".cursor")
        return Files(home, os.path.join(home, "mcp.json"), os.path.join(home, "hooks.json"))

    def hook_entry(self, kind: HookKind, command: str) -> ClientSettings:
        return {"command": command, "timeout": seconds_for(kind)}

    def read(self, payload: Payload) -> HookEvent:
        name = text(payload.get("hook_event_name"))
        # Cursor also runs Claude Code's hooks, under that client's event names.
        usual = {"UserPromptSubmit": "beforeSubmitPrompt"}.get(name, name[:1].lower() + name[1:])
        event = HookEvent(self.name, name, _EVENTS.get(usual, "ignored" if usual in _IGNORED else "unknown"), payload)
        if event.kind == "stop" and payload.get("status", "completed") != "completed":
            event.kind = "ignored"  # The user has stopped the agent, or it has failed.
        if payload.get("failure_type") == "permission_denied":
            event.kind = "ignored"  # It never ran.
        roots = payload.get("workspace_roots")
        if not event.cwd and isinstance(roots, list) and roots:
            event.cwd = spelling.native(text(roots[0]))
        event.session = text(payload.get("conversation_id")) or event.session
        event.again = bool(payload.get("loop_count"))
        event.tool = _TOOLS.get(event.tool_name, "other")
        if event.tool_name.startswith("MCP:"):
            event.name_mcp_tool(event.tool_name.removeprefix("MCP:"))
        event.tells_status = False
        if event.tool == "shell" and (folder := text(event.input.get("cwd") or event.input.get("working_directory"))):
            event.cwd = os.path.join(event.cwd, folder)
        event.output = text(payload.get("tool_output"))
        event.status = "failed" if usual == "postToolUseFailure" else "unknown"
        return event

    def answer(self, event: HookEvent, reply: Reply) -> Payload:
        if reply.send_back:
            return {"followup_message": reply.send_back}
        if reply.refusal:
            # After a local tool's denial the model reads `user_message`; after any other, `agent_message`.
            shown = "\n".join([reply.refusal, *reply.notices])
            return {"permission": "deny", "agent_message": reply.refusal, "user_message": shown}
        answer = {"user_message": "\n".join(reply.notices)} if reply.notices else {}
        # It shows that message only where it stops something.
        if (context := reply.all_for_the_agent()) and event.kind != "stop":
            answer["additional_context"] = context[:_CONTEXT_CHARACTERS]
        return answer


CLIENT = Cursor()
