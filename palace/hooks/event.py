"""A hook's payload, in terms that are the same for every client."""

import time
from typing import Any

Payload = dict[str, Any]


def text(value: Any) -> str:
    return value if isinstance(value, str) else ""


class Event:
    """`kind` is start, compact, subagent, prompt, before, after, stop, subagent_stop or ignored."""

    def __init__(self, client: str, name: str, kind: str, payload: Payload) -> None:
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
        given = payload.get("tool_input")
        self.input: Payload = given if isinstance(given, dict) else {}
        self.call_id = text(payload.get("tool_use_id"))
        self.tool = "other"  # shell, file, patch, palace, foreign (another server's) or other
        self.status = "unknown"  # After a call: passed, failed, refused or unknown.
        self.output = ""

    def name_mcp_tool(self, tool: str) -> None:
        from_palace = tool.startswith("palace_") or "__palace__" in self.tool_name
        self.tool = "palace" if from_palace else "foreign"
