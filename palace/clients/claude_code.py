"""Claude Code, and its hook protocol, which other clients speak too."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from palace import files
from palace.clients.base import (
    MAX_SETTINGS_BYTES,
    ClientSettings,
    Files,
    HookedAgent,
    HookSwitch,
    folders_down_to,
    own_folder,
    seconds_for,
)
from palace.clients.event import CallStatus, EndedTask, HookEvent, HookKind, Payload, ToolSort, mapping, read_json, text
from palace.conversation.reply import Reply
from palace.errors import Unreadable
from palace.project import client_folder, find_repository

if TYPE_CHECKING:
    from palace.clients.install.edits import Edits

EVENTS: dict[str, HookKind] = {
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
_TAKE_CONTEXT = ("start", "subagent", "prompt", "before", "after")
_WRITERS: dict[str, ToolSort] = {
    "Bash": "shell",
    "PowerShell": "shell",
    "Edit": "file",
    "Write": "file",
    "MultiEdit": "file",
    "NotebookEdit": "file",
    "apply_patch": "patch",
}
_TOOLS: dict[str, ToolSort] = _WRITERS | {
    "Monitor": "shell",
    "Read": "read",
    "Grep": "read",
    "ToolSearch": "lookup",
    "EnterWorktree": "change",
}
_APPROVED = (
    "rules",
    "standards",
    "standards_validate",
    "search",
    "read",
    "vaults",
    "quality_gates",
    "insights",
    "acknowledge",
)
_APPROVALS = [*(f"mcp__palace__palace_{name}" for name in _APPROVED), "Bash(palace ack:*)"]
_MEMORY_FILES = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"), "CLAUDE.local.md")  # With none, it reads AGENTS.md.
HOOK_TOOL = "palace_hook"
# No placeholder stands for the whole payload, so each event that the server answers names its fields.
_COMMON_FIELDS = ("hook_event_name", "session_id", "cwd", "agent_id", "agent_type")
_CALL_FIELDS = (*_COMMON_FIELDS, "tool_name", "tool_input", "tool_use_id")
_FIELDS_FOR_SERVER = {
    "prompt": (*_COMMON_FIELDS, "prompt"),
    "before": _CALL_FIELDS,
    "after": (*_CALL_FIELDS, "tool_response", "error", "is_interrupt"),
}
_FIELDS_IN_JSON = ("tool_input", "tool_response", "is_interrupt")
_NOTIFICATION = "<task-notification>"
_PROBE = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "true"}}


def kind_named(name: str) -> HookKind:
    return EVENTS.get(name, "ignored" if name in _IGNORED else "unknown")


def _status(event: HookEvent, payload: Payload) -> CallStatus:
    if event.name == "PostToolUseFailure":
        return "refused" if payload.get("is_interrupt") else "failed"
    return "unknown" if event.in_background or mapping(payload.get("tool_response")).get("interrupted") else "passed"


def _field(notification: str, name: str) -> str:
    return notification.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()


def _ended_task(notification: str) -> EndedTask:
    """Its summary ends with the exit code. A task that was stopped has none."""
    task_id = _field(notification, "task-id")
    output = files.utf8_or_none(_field(notification, "output-file")) or ""
    _, has_a_code, code = _field(notification, "summary").rpartition("exit code ")
    if not has_a_code:
        return EndedTask(task_id, "unknown", "")
    return EndedTask(task_id, "passed" if code.rstrip(").") == "0" else "failed", output)


def _entry(kind: HookKind, handler: ClientSettings) -> ClientSettings:
    entry = {"hooks": [handler | {"timeout": seconds_for(kind)}]}
    # A rule may be about any tool. Afterwards only those that change something matter.
    return {"matcher": "|".join([*_WRITERS, "mcp__.*"]), **entry} if kind == "after" else entry


class ClaudeProtocol(HookedAgent):
    events: Mapping[str, HookKind] = EVENTS
    probe = _PROBE
    has_skills = True

    def read(self, payload: Payload) -> HookEvent:
        name = text(payload.get("hook_event_name"))
        event = HookEvent(self.name, name, kind_named(name), payload)
        event.tool = _TOOLS.get(event.tool_name, "other")
        if event.tool_name.startswith("mcp__"):
            event.name_mcp_tool(event.tool_name.rpartition("__")[2])
        response = payload.get("tool_response")
        streams = (response, mapping(response).get("stdout"), mapping(response).get("stderr"), payload.get("error"))
        event.output = "\n".join(map(text, streams))
        event.in_background = bool(mapping(response).get("backgroundTaskId") or event.input.get("run_in_background"))
        event.status = _status(event, payload)
        event.in_powershell = event.tool_name == "PowerShell"
        return event

    def answer(self, event: HookEvent, reply: Reply) -> Payload:
        """Never `allow`, which would skip the user's own permission prompt; and no key that Codex does not know."""
        answer: Payload = {"systemMessage": "\n".join(reply.notices)} if reply.notices else {}
        if reply.send_back:
            return answer | {"decision": "block", "reason": reply.send_back}
        if reply.refusal:
            specific = {"permissionDecision": "deny", "permissionDecisionReason": reply.refusal}
        elif reply.question:
            specific = {"permissionDecision": "ask", "permissionDecisionReason": reply.question}
            specific |= {"additionalContext": "\n\n".join(reply.context)} if reply.context else {}
        elif reply.context and event.kind in _TAKE_CONTEXT:
            specific = {"additionalContext": "\n\n".join(reply.context)}
        else:
            return answer
        return answer | {"hookSpecificOutput": {"hookEventName": event.name, **specific}}

    def hook_entry(self, kind: HookKind, command: str) -> ClientSettings:
        return _entry(kind, {"type": "command", "command": command})


class ClaudeCode(ClaudeProtocol):
    name = "claude-code"
    program = "claude"
    can_wake = True
    hook_switch = HookSwitch(("disableAllHooks",), off=True)
    afterwards = (
        "Pre-approved only Palace's reading tools, palace_acknowledge and `palace ack`. Start a new conversation."
    )

    def files(self, project: str | None) -> Files:
        home = own_folder(project, ".claude")
        beside = project or os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~")
        servers = os.path.join(beside, ".mcp.json" if project else ".claude.json")
        return Files(home, servers, os.path.join(home, "settings.json"), os.path.join(home, "skills"))

    def read(self, payload: Payload) -> HookEvent:
        event = super().read(payload)
        event.can_ask = True
        event.task_id = text(mapping(payload.get("tool_response")).get("backgroundTaskId"))
        if isinstance(tasks := payload.get("background_tasks"), list):
            running = (task for task in map(mapping, tasks) if task.get("status", "running") == "running")
            event.running_tasks = {text(task.get("id")): text(task.get("type")) for task in running}
        if event.prompt.lstrip().startswith(_NOTIFICATION):
            event.ended_tasks = list(map(_ended_task, event.prompt.split(_NOTIFICATION)[1:]))
        return event

    def server_hook_entry(self, kind: HookKind) -> ClientSettings | None:
        if kind not in _FIELDS_FOR_SERVER:
            return None
        placeholders = {field: f"${{{field}}}" for field in _FIELDS_FOR_SERVER[kind]}
        return _entry(kind, {"type": "mcp_tool", "server": "palace", "tool": HOOK_TOOL, "input": placeholders})

    def payload_from(self, arguments: Payload) -> Payload:
        """The payload behind the filled-in placeholders of `server_hook_entry`, which all come as text."""
        payload = dict(arguments)
        for field in _FIELDS_IN_JSON:
            with suppress(ValueError, RecursionError):  # An absent field is empty, and a response may be plain text.
                payload[field] = read_json(text(arguments.get(field)))
        return payload

    def has_server_switched_off(self, started_in: str) -> bool:
        try:
            settings = mapping(json.loads(files.read_bytes(self.files(None).servers, MAX_SETTINGS_BYTES)))
        except (Unreadable, ValueError):
            return False
        repository = find_repository(started_in)
        projects = mapping(settings.get("projects"))
        own = mapping(projects.get(repository.root if repository else started_in))
        return "palace" in (own.get("disabledMcpServers") or ())

    def loaded_texts(self, event: HookEvent, root: str) -> list[str]:
        from palace.rule_formats.reading import ReadOptions, RuleFileReader

        if event.agent_id and event.agent_type != "general-purpose":
            return []  # Explore and Plan get none, and a custom agent may be set up alike.
        folders = folders_down_to(client_folder() or event.cwd, root)
        named = [os.path.join(folder, name) for folder in folders for name in _MEMORY_FILES]
        own = list(filter(os.path.isfile, named)) or [os.path.join(folder, "AGENTS.md") for folder in folders]
        home = self.files(None).home
        reader = RuleFileReader(root or None, ReadOptions(exported=True))
        rule_folders = [os.path.join(home, "rules"), *(os.path.join(folder, ".claude", "rules") for folder in folders)]
        ruled = [
            os.path.join(parent, name)
            for folder in rule_folders
            for parent, _, names in os.walk(folder)
            for name in names
        ]
        always = [path for path in ruled if path.endswith(".md") and "\npaths:" not in (files.utf8_or_none(path) or "")]
        return [
            source.text for path in [os.path.join(home, "CLAUDE.md"), *own, *always] for source in reader.read(path)
        ]

    def server_entry(self, usual: ClientSettings, shared: bool) -> ClientSettings:
        return usual | {"alwaysLoad": True}  # Or a client that starts faster than the server goes on without it.

    def answer_without_palace(self, kind: HookKind, notice: str) -> Payload:
        # Copilot runs this hook too, and reads only the second key.
        return super().answer_without_palace(kind, notice) | {"additionalContext": f"Tell the user: {notice}"}

    def change_other_settings(self, settings: ClientSettings, edits: "Edits", path: str) -> None:
        from palace.clients.install.entries import set_or_drop

        permissions = {**settings.get("permissions", {})}
        allowed = permissions.get("allow", [])
        if edits.installing:
            if "palace-hook" not in str(settings.get("hooks")):
                edits.theirs[path] = [approval for approval in _APPROVALS if approval in allowed]
            wanted = allowed + [approval for approval in _APPROVALS if approval not in allowed]
        else:
            wanted = [entry for entry in allowed if entry not in _APPROVALS or entry in edits.theirs.get(path, ())]
        set_or_drop(permissions, "allow", wanted)
        set_or_drop(settings, "permissions", permissions)

    def switch_files(self, folder: str) -> list[str]:
        shared = self.files(folder)
        return [self.files(None).hooks, shared.hooks, os.path.join(shared.home, "settings.local.json")]


CLIENT = ClaudeCode()
