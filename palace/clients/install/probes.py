"""Prove an agent's set-up by running it: start the installed server, and fire the installed hook."""

import json
import os
import subprocess
import tomllib
from collections.abc import Iterator

from palace import files, jsonc
from palace.clients.base import Agent, ClientSettings, Diagnosis, HookedAgent
from palace.clients.install.edits import Edits
from palace.clients.install.entries import handlers_of, is_ours, server_serves_another
from palace.errors import PalaceError
from palace.standards.library import Library

_SECONDS = 30
_ABSENT = "it is not in the settings"
_HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "palace doctor", "version": "1"}}


def _settings(path: str) -> ClientSettings:
    text = files.decode(Edits.read(path) or b"") if path else ""
    try:
        return dict(tomllib.loads(text) if path.endswith(".toml") else jsonc.loads(text, comments=True))
    except (ValueError, TypeError) as error:
        raise PalaceError(f"{path} cannot be parsed ({error}). Mend it.") from error


def _server_fault(agent: Agent, entry: ClientSettings | None) -> str:
    if not entry:
        return _ABSENT
    if "command" not in entry:
        return ""  # A server over HTTP is not the client's to start.
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO})
    command, variables = agent.server_launch(entry)
    try:
        done = subprocess.run(
            command, input=request.encode() + b"\n", env=os.environ | variables, capture_output=True, timeout=_SECONDS
        )
    except FileNotFoundError:
        return f"{command[0]} does not exist; Palace has moved, or is not on PATH"
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"it did not start ({error})"
    if b'"serverInfo"' in done.stdout:
        return ""
    return f"it did not answer ({done.stderr.decode(errors='replace').strip()[-300:]})"


def _hook_fault(agent: HookedAgent, command: str) -> str:
    payload = json.dumps({"session_id": f"doctor-{os.getpid()}", "cwd": os.getcwd(), **agent.probe}).encode()
    variables = os.environ | {"PALACE_PROBE": "1"}
    try:
        done = subprocess.run(command, shell=True, input=payload, capture_output=True, timeout=_SECONDS, env=variables)
    except subprocess.TimeoutExpired:
        return "it gave no answer"
    if b"palace-hook is working" in done.stdout:
        return ""
    if done.returncode or done.stderr:
        said = done.stderr.decode(errors="replace").strip()[-200:]
        return f"it exited with {done.returncode} ({said}); Palace may have moved"
    return f"it answered {done.stdout.decode(errors='replace')[:300]!r}"


def _hook_commands(settings: ClientSettings) -> set[str]:
    entries = [entry for listed in (settings.get("hooks") or {}).values() for entry in listed]
    return {handler["command"] for entry in entries for handler in handlers_of(entry) if is_ours(handler)}


def _sees_every_tool(agent: HookedAgent, settings: ClientSettings) -> bool:
    events = (name for name, kind in agent.events.items() if kind == "before")
    entries = [
        entry for name in events for entry in settings["hooks"].get(name, ()) if any(map(is_ours, handlers_of(entry)))
    ]
    return not all(map(agent.misses_tools, entries))


def _about_older_install(library: Library, name: str, again: str) -> Diagnosis:
    active = (standard for standard in library.rulebook.standards if standard.active)
    needing = [
        standard.key for standard in active if any(name.startswith(("tool", "read")) for name in standard.triggers)
    ]
    blind = f"{name}: the hook is from an older install, and does not see reading and other tools"
    if needing:
        return Diagnosis("fault", f"{blind}, which {needing[0]} checks. {again}")
    return Diagnosis("note", f"{blind}. No standard checks those yet. {again}")


def diagnose(agent: Agent, library: Library, project: str | None) -> Iterator[Diagnosis]:
    where = agent.files(project)
    server = (_settings(where.servers).get(agent.servers_key) or {}).get("palace")
    settings = _settings(where.hooks)
    commands = _hook_commands(settings)
    if not commands and (not server or server_serves_another(agent, project)):
        return
    name, scope = (f"{agent.name} in {project}", " --scope project") if project else (agent.name, "")
    again = f"Run `palace install {agent.name}{scope}` again."

    def verdict(part: str, fault: str, when_sound: str) -> Diagnosis:
        if fault:
            return Diagnosis("fault", f"{name}: the {part} fails: {fault}. {again}")
        return Diagnosis("ok", f"{name}: the {part} {when_sound}.")

    yield verdict("server", _server_fault(agent, server), "starts and answers")
    if isinstance(agent, HookedAgent):
        for fault in sorted({_hook_fault(agent, command) for command in commands}) or [_ABSENT]:
            yield verdict("hook", fault, "answers")
        for fault in agent.hook_faults(settings, where.hooks, library.journal) if commands else ():
            yield Diagnosis("fault", f"{name}: {fault}")
        if commands and not _sees_every_tool(agent, settings):
            yield _about_older_install(library, name, again)
