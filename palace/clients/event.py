"""A hook's payload, in terms that are the same for every client."""

import json
import time
from typing import Any, Literal, NamedTuple

from palace.conversation.reply import SEND_BACK

Payload = dict[str, Any]
HookKind = Literal[
    "start", "compact", "subagent", "prompt", "before", "after", "stop", "subagent_stop", "ignored", "unknown"
]
# `foreign` is another MCP server's. A `lookup` loads other tools, and is never refused. A `change` names no file.
ToolSort = Literal["shell", "file", "delete", "patch", "read", "palace", "foreign", "lookup", "change", "other"]
# Who answers: the server; a command that leaves prompts and calls to the server; or a command that has every event.
Answerer = Literal["server", "beside server", "alone"]
CallStatus = Literal["passed", "failed", "refused", "unknown"]
# A hook at a turn's end runs the trusted gates, or leaves them to a second hook, or is that one.
GateRole = Literal["runs", "leaves", "follows"]
_NOT_THE_USERS = ("<task-notification", "<teammate-message", "<system", "<hook_prompt", "Stop hook feedback")


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def mapping(value: object) -> Payload:
    return value if isinstance(value, dict) else {}


def read_json(written: str) -> object:
    """The value of JSON text, without halves of surrogate pairs, which fit in no path and no database."""
    value = json.loads(written)
    if "\\ud" in written or "\\uD" in written:
        return json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
    return value


class EndedTask(NamedTuple):
    """A command that ran in the background."""

    id: str
    status: Literal["passed", "failed", "unknown"]
    output: str


class HookEvent:
    """The fields start out as most clients name them. A client's module mends the rest."""

    def __init__(self, client: str, name: str, kind: HookKind, payload: Payload) -> None:
        self.began = time.time()
        self.client = client
        self.name = name
        self.kind = kind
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
        self.answerer: Answerer = "alone"
        self.was_announced = False  # Whether the server that gets a call's end also got its beginning.
        self.can_ask = False
        self.tells_status = True  # Whether the client will say how a command ended.
        self.in_background = False
        self.task_id = ""  # Under which the client will report the end of a command that goes on in the background.
        self.ended_tasks: list[EndedTask] = []
        self.running_tasks: dict[str, str] | None = None  # By id, the sort of each; None if the client does not say.
        self.last_message = text(payload.get("last_assistant_message")) or None
        self.gate_role: GateRole = "runs"
        self.in_powershell = False
        self.takes_context = True
        self.moment = ""  # The client's stamp, by which two installs know that they got the same event.

    @property
    def call_key(self) -> str:
        """The same before and after one tool call. A patch sent through the shell fires as two tools with one id."""
        return self.call_id + self.tool

    @property
    def is_a_send_back(self) -> bool:
        """Some clients hand Palace's own words to the prompt hook, as if the user had typed them."""
        return self.kind == "prompt" and self.prompt.startswith(SEND_BACK)

    @property
    def is_the_users_own(self) -> bool:
        """Whether the user sent this prompt, and no subagent, background task or hook."""
        return not (self.agent_id or self.is_a_send_back or self.prompt.lstrip().startswith(_NOT_THE_USERS))

    def name_mcp_tool_of(self, server: str, tool: str) -> None:
        """Rules name an MCP tool as Claude Code does, whatever the client."""
        self.tool_name = f"mcp__{server}__{tool}"
        self.name_mcp_tool(tool)

    def name_mcp_tool(self, tool: str) -> None:
        from_palace = tool.startswith("palace_") or "__palace__" in self.tool_name
        self.tool = "palace" if from_palace else "foreign"
