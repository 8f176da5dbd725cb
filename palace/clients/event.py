"""A hook's payload, in terms that are the same for every client."""

import time
from typing import Any, Literal

from palace.conversation.state import SEND_BACK

Payload = dict[str, Any]
HookKind = Literal[
    "start", "compact", "subagent", "prompt", "before", "after", "stop", "subagent_stop", "ignored", "unknown"
]
# `foreign` is another MCP server's. A `lookup` loads other tools, and is never refused. A `change` names no file.
ToolSort = Literal["shell", "file", "delete", "patch", "read", "palace", "foreign", "lookup", "change", "other"]
CallStatus = Literal["passed", "failed", "refused", "unknown"]


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def mapping(value: object) -> Payload:
    return value if isinstance(value, dict) else {}


class HookEvent:
    """The fields start out as most clients name them. A client's module mends the rest."""

    def __init__(self, client: str, name: str, kind: HookKind, payload: Payload) -> None:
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
        self.tool: ToolSort = "other"
        self.status: CallStatus = "unknown"
        self.output = ""
        self.can_ask = False
        self.tells_status = True  # Whether the client will say how a command ended.
        self.in_background = False
        self.in_powershell = False
        self.takes_context = True
        self.moment = ""  # The client's stamp, by which two installs know that they got the same event.

    @property
    def is_a_send_back(self) -> bool:
        """Some clients hand Palace's own words to the prompt hook, as if the user had typed them."""
        return self.kind == "prompt" and self.prompt.startswith(SEND_BACK)

    def name_mcp_tool_of(self, server: str, tool: str) -> None:
        """Rules name an MCP tool as Claude Code does, whatever the client."""
        self.tool_name = f"mcp__{server}__{tool}"
        self.name_mcp_tool(tool)

    def name_mcp_tool(self, tool: str) -> None:
        from_palace = tool.startswith("palace_") or "__palace__" in self.tool_name
        self.tool = "palace" if from_palace else "foreign"
