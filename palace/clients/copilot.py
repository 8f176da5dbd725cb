"""GitHub Copilot CLI, and VS Code's own agent, which reads the same files.

Both run their own hooks and those in `.claude/settings.json`. A payload that names its event is in the second dialect,
which is the only one that VS Code speaks.
"""

import json
import os
from contextlib import suppress
from typing import Literal

from palace import files
from palace.clients.base import ClientSettings, Files, HookedAgent, HookSwitch, own_folder, seconds_for
from palace.clients.claude_code import kind_named
from palace.clients.event import CallStatus, EndedTask, HookEvent, HookKind, Payload, ToolSort, mapping, text
from palace.conversation.reply import Reply

_EVENTS: dict[str, HookKind] = {
    "sessionStart": "start",
    "subagentStart": "subagent",
    "userPromptSubmitted": "prompt",
    "preToolUse": "before",
    "postToolUse": "after",
    "postToolUseFailure": "after",
    "preCompact": "compact",
    "agentStop": "stop",
    "subagentStop": "subagent_stop",
}
# Its own payloads do not name their event. The first of these keys that one has tells it, in either dialect.
_KIND_BY_KEY: dict[str, HookKind] = {
    "tool_result": "after",
    "tool_response": "after",
    "error": "after",
    "tool_name": "before",
    "prompt": "prompt",
    "source": "start",
    "trigger": "compact",
    "response": "subagent_stop",
    "last_assistant_message": "subagent_stop",
    "stop_reason": "stop",
    "agent_name": "subagent",
}
_TOOLS: dict[str, ToolSort] = {
    **dict.fromkeys(("bash", "powershell"), "shell"),
    **dict.fromkeys(("create", "write", "edit"), "file"),
    **dict.fromkeys(("view", "read", "grep", "rg"), "read"),
    "apply_patch": "patch",
    # VS Code's
    **dict.fromkeys(("run_in_terminal", "create_and_run_task"), "shell"),
    **dict.fromkeys(("create_file", "replace_string_in_file", "multi_replace_string_in_file"), "file"),
    **dict.fromkeys(("insert_edit_into_file", "edit_notebook_file"), "file"),
    "read_file": "read",
}
_PROBE = {"toolName": "bash", "toolArgs": {"command": "true"}}
_EXIT = " completed with exit code "


def _in_snake_case(payload: Payload) -> Payload:
    return {"".join(f"_{c.lower()}" if c.isupper() else c for c in key): value for key, value in payload.items()}


def _kind_of(payload: Payload) -> HookKind:
    by_name = kind_named(text(payload.get("hook_event_name")))
    kind = next((kind for key, kind in _KIND_BY_KEY.items() if key in payload), by_name)
    if kind == "subagent_stop" and "agent_id" not in payload:
        return "stop"
    # A subagent's task is not the user's prompt, and to block its stop has no effect.
    return "ignored" if "parent_agent_id" in payload and kind in ("prompt", "stop") else kind


def _status(event: HookEvent, payload: Payload) -> CallStatus:
    """A command that failed is still reported as a success. Only the last line of its output tells."""
    if "error" in payload:
        return "failed"
    if event.tool != "shell":
        return "passed"
    return _status_at_the_end(event.output)


def _status_at_the_end(output: str) -> Literal["passed", "failed", "unknown"]:
    _, ended, code = output.rstrip().rpartition("\n")[2].rpartition(_EXIT)
    if not ended:
        return "unknown"
    return "passed" if code == "0>" else "failed"


def _follow_shells(event: HookEvent) -> None:
    """A slow command goes on in its shell, and the agent learns of its end by reading from that."""
    if event.in_background:
        shell = event.output.rpartition("shellId: ")[2].split()[:1] if "shellId: " in event.output else []
        event.task_id = "".join(shell).rstrip(">.,")
    elif event.kind == "after" and event.tool_name.startswith("read_") and _EXIT in event.output:
        event.ended_tasks = [EndedTask(str(event.input.get("shellId")), _status_at_the_end(event.output), event.output)]


def _moment(stamp: object) -> str:
    """The seconds and milliseconds, from a number or from ISO text: the two dialects stamp an event alike."""
    return f"{stamp // 1000 % 60:02}.{stamp % 1000:03}" if isinstance(stamp, int) else text(stamp)[-7:-1]


class Copilot(HookedAgent):
    name = program = "copilot"
    has_skills = True
    events = _EVENTS
    probe = _PROBE
    hooks_version = 1
    hides_a_failed_hook = True
    hook_switch = HookSwitch(("disableAllHooks",), off=True)
    afterwards = "Nothing is pre-approved. Start a new conversation, in a folder that Copilot CLI trusts."

    def files(self, project: str | None) -> Files:
        home = os.path.join(project, ".github") if project else own_folder(None, ".copilot")
        servers = os.path.join(project, ".mcp.json") if project else os.path.join(home, "mcp-config.json")
        return Files(home, servers, os.path.join(home, "hooks", "palace.json"), os.path.join(home, "skills"))

    def switch_files(self, folder: str) -> list[str]:
        user, shared = self.files(None).home, os.path.join(folder, ".github", "copilot")
        return [
            f"{user}/config.json",
            f"{user}/settings.json",
            f"{shared}/settings.json",
            f"{shared}/settings.local.json",
        ]

    def hook_entry(self, kind: HookKind, command: str) -> ClientSettings:
        return {"type": "command", "command": command, "timeoutSec": seconds_for(kind)}

    def seconds_of(self, handler: ClientSettings) -> float:
        return float(handler.get("timeoutSec") or 0)

    def read(self, payload: Payload) -> HookEvent:
        given = _in_snake_case(payload)
        arguments = given.get("tool_args", given.get("tool_input"))
        if isinstance(arguments, str) and arguments.startswith("{"):  # As its documentation has them.
            arguments = json.loads(arguments)
        if given.get("tool_name") == "apply_patch" and isinstance(arguments, dict):
            arguments = arguments.get("input")
        is_patch = isinstance(arguments, str)
        given["tool_input"] = {"command": arguments} if is_patch else arguments
        event = HookEvent(self.name, text(given.get("hook_event_name")), _kind_of(given), given)
        event.session = text(given.get("parent_agent_id")) or event.session
        if event.is_a_send_back:
            event.kind = "ignored"
        event.tool = "patch" if is_patch else _TOOLS.get(event.tool_name.lower(), "other")
        if event.tool_name.startswith("mcp_"):  # VS Code's `mcp_server_tool`.
            server, _, tool = event.tool_name.removeprefix("mcp_").partition("_")
            event.name_mcp_tool_of(server, tool)
        elif "-" in event.tool_name:
            server = self._server_of(event)
            event.name_mcp_tool_of(server, event.tool_name.removeprefix(f"{server}-"))
        event.output = text(_in_snake_case(mapping(given.get("tool_result"))).get("text_result_for_llm"))
        event.status = _status(event, given)
        event.in_background = event.kind == "after" and event.tool == "shell" and event.status == "unknown"
        _follow_shells(event)
        if event.tool_name == "create_and_run_task":
            task = mapping(event.input.get("task"))
            event.input = task | {"command": " ".join([text(task.get("command")), *map(text, task.get("args") or ())])}
        if event.tool_name in ("run_in_terminal", "create_and_run_task"):
            event.tells_status = False
            event.output = text(given.get("tool_response"))
            event.in_background = event.input.get("isBackground") is True
        event.call_id, event.moment = files.fingerprint(event.input), _moment(given.get("timestamp"))
        event.in_powershell = event.tool_name.lower() == "powershell" or os.name == "nt"
        return event

    def _server_of(self, event: HookEvent) -> str:
        """A tool is named `server-tool`, and either part may hold hyphens. The configured names tell where to cut."""
        configured: list[str] = []
        for place in (None, event.cwd):
            with suppress(ValueError):
                settings = mapping(json.loads(files.utf8_or_none(self.files(place).servers) or ""))
                configured += mapping(settings.get(self.servers_key))
        fitting = [name for name in configured if event.tool_name.startswith(f"{name}-")]
        return max(fitting, key=len, default=event.tool_name.rpartition("-")[0])

    def answer(self, event: HookEvent, reply: Reply) -> Payload:
        """Copilot CLI reads the outer keys, and VS Code the inner ones."""
        if reply.send_back:
            answer = {"decision": "block", "reason": reply.send_back}
        elif reply.refusal:
            answer = {"permissionDecision": "deny", "permissionDecisionReason": reply.refusal}
        elif context := reply.all_for_the_agent():
            answer = {"additionalContext": context}
        else:
            return {}
        return answer | {"hookSpecificOutput": {"hookEventName": event.name, **answer}} if event.name else answer

    def loaded_texts(self, event: HookEvent, root: str) -> list[str]:
        names = () if event.agent_id else ("AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md")
        return [files.utf8_or_none(os.path.join(root or event.cwd, name)) or "" for name in names]


CLIENT = Copilot()
