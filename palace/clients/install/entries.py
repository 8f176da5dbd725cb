"""Palace's entries in an agent's settings: its server, its hooks and its skill."""

import json
import os
import re

from palace.authoring.guide import REQUEST
from palace.clients import every_client
from palace.clients.base import (
    BESIDE_SERVER,
    GATES_FOLLOW,
    ONLY_GATES,
    Agent,
    ClientSettings,
    HookedAgent,
    InstallChoices,
)
from palace.clients.claude_code import HOOK_TOOL
from palace.clients.event import HookKind
from palace.clients.install.edits import Edits
from palace.clients.install.launch import PINNED, Launch
from palace.errors import PalaceError

_LEARNING = """\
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
# Codex shows only a skill's name, so that says when to use it.
_ENFORCING = f"""\
---
name: make-palace-enforce-my-rules
description: Write checks for the project's rules. Use when the user asks you to make Palace enforce their rules.
---
The user's request, in full:

{REQUEST}
"""
_MISSING = "This project uses Palace, but palace-hook is not on PATH, so its rules are not checked. Install Palace."
_BROKEN = "Palace could not start, so this was not checked. Install it again, and run palace install."
SKILLS = {"palace": _LEARNING, "make-palace-enforce-my-rules": _ENFORCING}


def is_our_command(handler: object) -> bool:
    return isinstance(handler, dict) and bool(re.search(r"palace-hook(?:\.exe)?['\"]? ", str(handler.get("command"))))


def is_our_tool(handler: object) -> bool:
    return isinstance(handler, dict) and handler.get("tool") == HOOK_TOOL


def _is_ours(handler: object) -> bool:
    return is_our_command(handler) or is_our_tool(handler)


def handlers_of(entry: ClientSettings) -> list[ClientSettings]:
    """An entry is a group of handlers, or in some clients a handler itself."""
    return list(entry.get("hooks", [entry]))


def set_or_drop(settings: ClientSettings, key: str, value: object) -> None:
    """Set a key, or drop one that Palace has just emptied."""
    if value:
        settings[key] = value
    elif settings.get(key):
        del settings[key]


def _set_server(settings: ClientSettings, key: str, entry: ClientSettings | None, pinned: list[str]) -> None:
    if entry:
        known = settings.setdefault(key, {}).setdefault("palace", {})
        # Keys that the user added, such as a timeout or a variable, stay.
        for name in [name for name, value in entry.items() if isinstance(value, dict)]:
            theirs = {variable: value for variable, value in known.get(name, {}).items() if variable not in pinned}
            entry = entry | {name: theirs | entry[name]}
        if "env_vars" in entry:
            listed = known.get("env_vars", [])
            entry = entry | {"env_vars": listed + [name for name in entry["env_vars"] if name not in listed]}
        known.update({name: value for name, value in entry.items() if known.get(name) != value})
    elif "palace" in settings.get(key, {}):
        del settings[key]["palace"]
        if not settings[key]:
            del settings[key]


def _ours_in(entries: list[ClientSettings]) -> list[ClientSettings]:
    return [handler for entry in entries for handler in handlers_of(entry) if _is_ours(handler)]


def _without_ours(entries: list[ClientSettings]) -> list[ClientSettings]:
    kept = []
    for entry in entries:
        others = [handler for handler in handlers_of(entry) if not _is_ours(handler)]
        if others == handlers_of(entry):
            kept.append(entry)
        elif others:
            kept.append(entry | {"hooks": others})
    return kept


def _set_hooks(settings: ClientSettings, wanted: dict[str, ClientSettings]) -> None:
    events = {**settings.get("hooks", {})}
    for name in dict.fromkeys([*events, *wanted]):
        entries = events.get(name, [])
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)) and name not in wanted:
            continue  # A setting and no event, such as Gemini's `disabled`.
        if name not in wanted:
            set_or_drop(events, name, _without_ours(entries))
        elif wanted[name] not in entries or len(_ours_in(entries)) > len(handlers_of(wanted[name])):
            events[name] = [*_without_ours(entries), wanted[name]]
    set_or_drop(settings, "hooks", events)


def _tolerant(agent: HookedAgent, kind: HookKind, line: str) -> str:
    """The line for a teammate who may lack Palace. Some clients deny every call when a hook's program is missing."""
    if kind == "start":
        return f"{line} || echo '{json.dumps(agent.answer_without_palace(kind, _MISSING))}'"
    return f"{line}; exit 0"


def _with_a_way_out(agent: HookedAgent, kind: HookKind, line: str) -> str:
    """The user's own line, which must let the tool run after an upgrade has taken Palace's Python away."""
    saying_so = f"echo '{json.dumps(agent.answer_without_palace(kind, _BROKEN))}'"
    return f"{line}; if (-not $?) {{ {saying_so} }}; exit 0" if os.name == "nt" else f"{line} || {saying_so}"


def without_its_way_out(line: str) -> str:
    return re.split(r" \|\| echo '|; if \(-not|; exit 0", line)[0]


def server_serves_another(agent: Agent, project: str | None) -> bool:
    """Whether another installed client reads its server from the same file."""
    others = (other.files(project) for other in every_client() if isinstance(other, HookedAgent) and other is not agent)
    servers = agent.files(project).servers
    return any(other.servers == servers and b"palace-hook" in (Edits.read(other.hooks) or b"") for other in others)


def hook_entries(agent: HookedAgent, launch: Launch, choices: InstallChoices) -> dict[str, ClientSettings]:
    """By event. A project's file goes to teammates and other clients, who may have no server, so it keeps commands."""
    by_server = {}
    if not (launch.portable or choices.command_hooks):
        by_server = {name: entry for name, kind in agent.events.items() if (entry := agent.server_hook_entry(kind))}
    line = launch.hook(agent.name, BESIDE_SERVER) if by_server else launch.hook(agent.name)

    def entry_for(kind: HookKind, line: str) -> ClientSettings:
        if launch.portable:
            return agent.hook_entry(kind, _tolerant(agent, kind, line))
        return agent.hook_entry(kind, _with_a_way_out(agent, kind, line) if agent.hides_a_failed_hook else line)

    entries = {name: by_server.get(name) or entry_for(kind, line) for name, kind in agent.events.items()}
    if agent.can_wake:
        (stop,) = (name for name, kind in agent.events.items() if kind == "stop")
        # It wakes the agent by its exit code, which a tolerant line would hide.
        (waking,) = handlers_of(agent.hook_entry("stop", launch.hook(agent.name, ONLY_GATES)))
        entries[stop] = entry_for("stop", f"{line} {GATES_FOLLOW}")
        entries[stop]["hooks"].append(waking | {"asyncRewake": True})
    return entries


def _plan_hooks(agent: HookedAgent, edits: Edits, path: str, wanted: dict[str, ClientSettings]) -> None:
    def change(settings: ClientSettings) -> None:
        agent.change_other_settings(settings, edits, path)
        _set_hooks(settings, wanted if edits.installing else {})

    edits.change(path, change, comments=agent.allows_comments)


def _plan_plugin(edits: Edits, path: str, text: str) -> None:
    existing = edits.read(path)
    if existing is None or text.partition("\n")[0].encode() in existing:
        edits.set_text(path, text if edits.installing else None)
    elif edits.installing:
        raise PalaceError(f"{path} is there, and is not Palace's. Rename it; nothing was changed.")


def _plan_skills(edits: Edits, folder: str) -> None:
    for name, text in SKILLS.items():
        path = os.path.join(folder, name, "SKILL.md")
        if edits.read(path) in (None, text.encode()) or path in edits.created:  # Any other is the user's own.
            edits.set_text(path, text if edits.installing else None)


def plan(agent: Agent, edits: Edits, project: str | None, choices: InstallChoices) -> None:
    where = agent.files(project)
    launch = Launch(portable=bool(project))
    server = agent.server_entry(launch.server(), launch.portable) if edits.installing else None
    # What Palace pinned earlier is in its hook lines too. Any other variable is the user's.
    pinned = [name for name in PINNED if f"{name}=".encode() in (edits.read(where.hooks or where.plugin) or b"")]
    if server or not server_serves_another(agent, project):
        for path in [where.servers] if server else filter(None, (where.servers, where.earlier_servers)):
            edits.change(
                path,
                lambda settings: _set_server(settings, agent.servers_key, server, pinned),
                comments=agent.allows_comments,
            )
    if isinstance(agent, HookedAgent) and where.plugin:
        _plan_plugin(edits, where.plugin, agent.plugin_text(launch.hook_words(agent.name)))
    elif isinstance(agent, HookedAgent):
        _plan_hooks(agent, edits, where.hooks, hook_entries(agent, launch, choices))
    if where.skills and (choices.skill or not edits.installing):
        _plan_skills(edits, where.skills)
