"""Where each agent client keeps its servers and hooks, and Palace's entries there."""

import os
import re
import sys
from typing import Any, NamedTuple

from palace.errors import PalaceError
from palace.hooks import claude, codex, cursor
from palace.hooks.install.edits import Data, Edits
from palace.hooks.install.launch import Launch

AGENTS = ("claude-code", "codex", "cursor", "claude-desktop", "gemini")
APPROVED_TOOLS = (
    "standards",
    "standards_validate",
    "search",
    "read",
    "vaults",
    "quality_gates",
    "insights",
    "acknowledge",
)
_APPROVALS = [*(f"mcp__palace__palace_{name}" for name in APPROVED_TOOLS), "Bash(palace ack:*)"]
_HOOK_SECONDS = 15
# Other tools never need the hook, and skipping them saves a process each.
_MATCHER = "Bash|Edit|Write|MultiEdit|NotebookEdit|apply_patch"

SKILL = """\
---
name: palace
description: Keep the user's lasting rules and your own findings in Palace. Use when the user states a rule or \
corrects you, when you solve a failure that could recur, or when Palace mentions a backlog.
---
# Keeping what is learned

- The user states a lasting rule, or corrects how you work: call `palace_capture` with one imperative sentence.
  Leave out task directions, status and history. If a command, path or pattern shows a breach, add a `check`
  with `bad` and `good` examples.
- You find the cause and fix of a failure, or a convention that nobody wrote down: call `palace_observe`.
- A task ends and observations are waiting: call `palace_reflect`, and propose its updates to the user. Prefer
  updating what exists to creating something new.
"""


class Files(NamedTuple):
    home: str  # The client's own folder; if it exists, the client is in use.
    servers: str
    hooks: str = ""
    skill: str = ""


def files_of(client: str, project: str | None) -> Files:
    base = project or os.path.expanduser("~")

    def folder(name: str, variable: str = "") -> str:
        return (not project and os.environ.get(variable)) or os.path.join(base, name)

    if client == "claude-code":
        home = folder(".claude", "CLAUDE_CONFIG_DIR")
        servers = (
            os.path.join(base, ".mcp.json")
            if project
            else os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or base, ".claude.json")
        )
        return Files(
            home, servers, os.path.join(home, "settings.json"), os.path.join(home, "skills", "palace", "SKILL.md")
        )
    if client == "codex":
        home = folder(".codex", "CODEX_HOME")
        return Files(
            home,
            *(os.path.join(home, *name.split("/")) for name in ("config.toml", "hooks.json", "skills/palace/SKILL.md")),
        )
    if client == "cursor":
        return Files(folder(".cursor"), *(os.path.join(folder(".cursor"), name) for name in ("mcp.json", "hooks.json")))
    if client == "gemini":
        return Files(folder(".gemini"), os.path.join(folder(".gemini"), "settings.json"))
    if project:
        raise PalaceError("Claude Desktop has no project settings. Leave out --scope.")
    usual = {"darwin": "Library/Application Support", "win32": "AppData/Roaming"}.get(sys.platform, ".config")
    home = os.path.join(folder(usual, "APPDATA" if sys.platform == "win32" else ""), "Claude")
    return Files(home, os.path.join(home, "claude_desktop_config.json"))


def is_ours(handler: Any) -> bool:
    return isinstance(handler, dict) and bool(re.search(r"palace-hook(?:\.exe)?['\"]? ", str(handler.get("command"))))


def _set(data: Data, key: str, value: Any) -> None:
    """Set a key, or drop one that Palace has just emptied."""
    if value:
        data[key] = value
    elif data.get(key):
        del data[key]


def _set_server(data: Data, key: str, entry: Data | None) -> None:
    if entry:
        servers = data.setdefault(key, {})
        known = servers.setdefault("palace", {})
        # Keys that the user added, such as a timeout or a variable, stay.
        entry |= {"env": {**known.get("env", {}), **entry["env"]}} if "env" in entry else {}
        known.update({name: value for name, value in entry.items() if known.get(name) != value})
    elif "palace" in data.get(key, {}):
        del data[key]["palace"]
        if not data[key]:
            del data[key]


def _set_hooks(data: Data, wanted: dict[str, Data]) -> None:
    events = {**data.get("hooks", {})}
    for name in [*events, *(each for each in wanted if each not in events)]:
        entries = events.get(name, [])
        if name in wanted and wanted[name] in entries:
            continue
        kept = []
        for entry in entries:
            handlers = entry.get("hooks", [entry])
            others = [handler for handler in handlers if not is_ours(handler)]
            kept += [entry] if others == handlers else [entry | {"hooks": others}] * bool(others)
        _set(events, name, kept + ([wanted[name]] if name in wanted else []))
    _set(data, "hooks", events)


def _hook_entries(client: str, command: str) -> dict[str, Data]:
    if client == "cursor":
        return {name: {"command": command, "timeout": _HOOK_SECONDS} for name in cursor.EVENTS}
    matchers = {"before": f"{_MATCHER}|mcp__.*", "after": _MATCHER}
    handler = {"type": "command", "command": command, "timeout": _HOOK_SECONDS}
    return {
        name: ({"matcher": matchers[kind]} if kind in matchers else {}) | {"hooks": [dict(handler)]}
        for name, kind in (codex if client == "codex" else claude).EVENTS.items()
    }


def plan(edits: Edits, client: str, project: str | None, *, install: bool, skill: bool = False) -> None:
    where, launch = files_of(client, project), Launch(portable=bool(project))
    # Without these, a client that starts faster than the server goes on without its tools.
    extras: Data = {"claude-code": {"alwaysLoad": True}, "codex": {"required": True, "env_vars": ["PALACE_LEARN"]}}
    server = launch.server() | extras.get(client, {}) if install else None
    lenient = client in ("cursor", "gemini")
    edits.change(
        where.servers,
        lambda data: _set_server(data, "mcp_servers" if client == "codex" else "mcpServers", server),
        comments=lenient,
    )

    def set_hooks(data: Data) -> None:
        first_time = install and "palace-hook" not in str(data.get("hooks"))
        if client == "cursor" and install:
            data.setdefault("version", 1)
        _set_hooks(data, _hook_entries(client, launch.hook(client)) if install else {})
        if client == "claude-code":
            permissions = {**data.get("permissions", {})}
            allowed = permissions.get("allow", [])
            if first_time:
                edits.theirs[where.hooks] = [each for each in _APPROVALS if each in allowed]
            ours = {*_APPROVALS} - {*edits.theirs.get(where.hooks, ())}
            wanted = allowed + [each for each in _APPROVALS if each not in allowed]
            _set(permissions, "allow", wanted if install else [each for each in allowed if each not in ours])
            _set(data, "permissions", permissions)

    if where.hooks:
        edits.change(where.hooks, set_hooks, comments=lenient)
    present = edits.read(where.skill) if where.skill else None
    if where.skill and (present is None or b"palace_capture" in present) and (skill or not install):
        edits.set_text(where.skill, SKILL if install else None)
