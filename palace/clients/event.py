"""A hook's payload, in terms that are the same for every client."""

import time
from typing import Any, Literal

Payload = dict[str, Any]
EventKind = Literal[
    "start", "compact", "subagent", "prompt", "before", "after", "stop", "subagent_stop", "ignored", "unknown"
]
# `foreign` is another MCP server's. A `lookup` loads other tools, and is never refused.
ToolKind = Literal["shell", "file", "delete", "patch", "read", "palace", "foreign", "lookup", "other"]
CallStatus = Literal["passed", "failed", "refused", "unknown"]


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def mapping(value: object) -> Payload:
    return value if isinstance(value, dict) else {}


class HookEvent:
    """The fields start out as most clients name them. A client's module mends the rest."""

    def __init__(self, client: str, name: str, kind: EventKind, payload: Payload) -> None:
        self.began = time.time()
        self.client, self.name, self.kind = client, name, kind
        self.session = text(payload.get("session_id")) or "unknown"
        self.agent_id = text(payload.get("agent_id"))
        self.agent_type = text(payload.get("agent_type"))
        self.cwd = text(payload.get("cwd"))
        self.prompt = text(payload.get("prompt"))
        self.resumes = payload.get("source") == "resume"
        self.again = payload.get("stop_hook_active") is True
        self.tool_name = text(payload.get("tool_name"))
        self.input = mapping(payload.get("tool_input"))
        self.call_id = text(payload.get("tool_use_id"))
        self.tool: ToolKind = "other"
        self.status: CallStatus = "unknown"
        self.output = ""
        self.can_ask = False
        self.tells_status = True  # Whether the client will say how a command ended.
        self.in_background = False

    def name_mcp_tool(self, tool: str) -> None:
        from_palace = tool.startswith("palace_") or "__palace__" in self.tool_name
        self.tool = "palace" if from_palace else "foreign"
