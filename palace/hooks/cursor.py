"""Cursor's hooks, as documented. They have not been tried against the real client."""

from palace.hooks.event import Event, Payload, text
from palace.standards.conversation import Reply

NAME = "cursor"
EVENTS = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before",
    "postToolUse": "after",
    "postToolUseFailure": "after",
    "preCompact": "compact",
    "stop": "stop",
}
_TOOLS = {"Shell": "shell", "Write": "file", "Edit": "file", "StrReplace": "file", "Delete": "file"}


def read(payload: Payload) -> Event:
    name = text(payload.get("hook_event_name"))
    # Cursor also runs Claude Code's hooks, under that client's event names.
    usual = {"UserPromptSubmit": "beforeSubmitPrompt"}.get(name, name[:1].lower() + name[1:])
    event = Event(NAME, name, EVENTS.get(usual, "ignored"), payload)
    roots = payload.get("workspace_roots")
    event.session = text(payload.get("conversation_id")) or event.session
    event.cwd = event.cwd or (text(roots[0]) if isinstance(roots, list) and roots else "")
    event.again = bool(payload.get("loop_count"))
    event.tool = _TOOLS.get(event.tool_name, "other")
    if event.tool_name.startswith("MCP:"):
        event.name_mcp_tool(event.tool_name[4:])
    event.output = text(payload.get("tool_output"))
    event.status = "failed" if usual == "postToolUseFailure" else "unknown"
    return event


def answer(event: Event, reply: Reply) -> Payload:
    if reply.send_back:
        return {"followup_message": reply.send_back}
    if reply.refusal:
        return {"permission": "deny", "agent_message": reply.refusal, "user_message": "\n".join(reply.notices)}
    if event.kind in ("start", "after") and reply.context:
        return {"additional_context": "\n\n".join(reply.context)}
    return {"user_message": "\n".join(reply.notices)} if reply.notices else {}
