"""Claude Code's hooks. Codex speaks the same protocol, so its adapter builds on this one."""

from palace.hooks.event import Event, Payload, text
from palace.standards.conversation import Reply

NAME = "claude-code"
EVENTS = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before",
    "PostToolUse": "after",
    "PostToolUseFailure": "after",
    "PreCompact": "compact",
    "Stop": "stop",
    "SubagentStop": "subagent_stop",
}
_IGNORED = ("SessionEnd", "PostCompact", "PermissionRequest", "Notification")
_TOOLS = {
    "Bash": "shell",
    "apply_patch": "patch",
    **dict.fromkeys(("Write", "Edit", "MultiEdit", "NotebookEdit"), "file"),
}


def read(payload: Payload, client: str = NAME) -> Event:
    name = text(payload.get("hook_event_name"))
    event = Event(client, name, EVENTS.get(name) or ("ignored" if name in _IGNORED else ""), payload)
    event.tool = _TOOLS.get(event.tool_name, "other")
    if event.tool_name.startswith("mcp__"):
        event.name_mcp_tool(event.tool_name.rpartition("__")[2])
    response = payload.get("tool_response")
    details = response if isinstance(response, dict) else {}
    event.output = "\n".join(map(text, (response, details.get("stdout"), details.get("stderr"), payload.get("error"))))
    if name == "PostToolUseFailure":
        event.status = "refused" if payload.get("is_interrupt") else "failed"
    elif not (details.get("interrupted") or details.get("backgroundTaskId") or event.input.get("run_in_background")):
        event.status = "passed"
    return event


def answer(event: Event, reply: Reply) -> Payload:
    """Never `allow`, which would skip the user's own permission prompt; and no key that Codex does not know."""
    result: Payload = {"systemMessage": "\n".join(reply.notices)} if reply.notices else {}
    if reply.send_back:
        return result | {"decision": "block", "reason": reply.send_back}
    specific = {"hookEventName": event.name}
    if reply.refusal:
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": reply.refusal}
    elif reply.context and event.kind in ("start", "subagent", "prompt", "before", "after"):
        specific["additionalContext"] = "\n\n".join(reply.context)
    return result | ({"hookSpecificOutput": specific} if len(specific) > 1 else {})
