"""Prove an agent's set-up by running it: start the installed server, and fire the installed hook."""

import json
import os
import re
import subprocess
import tempfile
import threading
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from palace import files, jsonc
from palace.clients.base import STOP_SECONDS, Agent, ClientSettings, Diagnosis, HookedAgent
from palace.clients.claude_code import HOOK_TOOL
from palace.clients.event import Payload, mapping
from palace.clients.install import installer
from palace.clients.install.edits import Edits
from palace.clients.install.entries import (
    handlers_of,
    is_our_command,
    is_our_tool,
    server_serves_another,
    without_its_way_out,
)
from palace.clients.install.launch import shell_line
from palace.errors import PalaceError
from palace.journal import slots
from palace.project import find_project
from palace.standards.library import Library

_SECONDS = 30
_QUOTED_CHARACTERS = 300
_PROBING = {"PALACE_PROBE": "1"}
_WORKING = "palace-hook is working"
_ABSENT = "it is not in the settings"
_HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "palace doctor", "version": "1"}}


def _settings(path: str) -> ClientSettings:
    text = files.decode(Edits.read(path) or b"") if path else ""
    try:
        return dict(tomllib.loads(text) if path.endswith(".toml") else jsonc.loads(text, comments=True))
    except (ValueError, TypeError) as error:
        raise PalaceError(f"{path} cannot be parsed ({error}). Mend it.") from error


def _exchange(agent: Agent, entry: ClientSettings, *requests: ClientSettings) -> tuple[str, str]:
    """Start the server and make the requests in turn. Returns its last answer, and why there is none."""
    command, variables = agent.server_launch(entry)
    try:
        with (
            tempfile.TemporaryFile() as errors,
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=os.environ | _PROBING | variables,
            ) as server,
        ):
            answer = _last_answer(server, requests)
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip()[-_QUOTED_CHARACTERS:]
    except FileNotFoundError:
        return "", f"{command[0]} does not exist; Palace has moved, or is not on PATH"
    except OSError as error:
        return "", f"it did not start ({error})"
    return answer, f"it did not answer ({said})"


def _last_answer(server: "subprocess.Popen[bytes]", requests: tuple[ClientSettings, ...]) -> str:
    assert server.stdin and server.stdout
    watchdog = threading.Timer(_SECONDS, server.kill)
    watchdog.start()
    answer = b""
    with suppress(BrokenPipeError):
        for number, request in enumerate(requests):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": number, **request}).encode() + b"\n")
            server.stdin.flush()
            answer = server.stdout.readline()
    watchdog.cancel()
    server.kill()
    return answer.decode(errors="replace")


def _server_fault(agent: Agent, entry: ClientSettings | None, answers_hooks: bool) -> str:
    if not entry:
        return _ABSENT
    if "command" not in entry:  # A server over HTTP is not the client's to start.
        return (
            "over HTTP it answers no hooks, so nothing is checked; install with --command-hooks"
            if answers_hooks
            else ""
        )
    requests: list[ClientSettings] = [{"method": "initialize", "params": _HELLO}]
    expected = '"serverInfo"'
    if answers_hooks and isinstance(agent, HookedAgent):
        requests.append({"method": "tools/call", "params": {"name": HOOK_TOOL, "arguments": _probe_for(agent)}})
        expected = _WORKING
    answer, fault = _exchange(agent, entry, *requests)
    return "" if expected in answer else fault


def _probe_for(agent: HookedAgent) -> Payload:
    return {"session_id": f"doctor-{os.getpid()}", "cwd": os.getcwd(), **agent.probe}


def _hook_fault(agent: HookedAgent, command: str) -> str:
    payload = json.dumps(_probe_for(agent)).encode()
    variables = os.environ | _PROBING
    try:
        done = subprocess.run(command, shell=True, input=payload, capture_output=True, timeout=_SECONDS, env=variables)
    except subprocess.TimeoutExpired:
        return "it gave no answer"
    if _WORKING.encode() in done.stdout:
        return ""
    if done.returncode or done.stderr:
        said = done.stderr.decode(errors="replace").strip()[-_QUOTED_CHARACTERS:]
        return f"it exited with {done.returncode} ({said}); Palace may have moved"
    return f"it answered {done.stdout.decode(errors='replace')[:_QUOTED_CHARACTERS]!r}"


def _handlers(settings: ClientSettings) -> list[ClientSettings]:
    """Beside the events there may be settings, such as Gemini's `enabled` and `disabled`."""
    events = [listed for listed in mapping(settings.get("hooks")).values() if isinstance(listed, list)]
    return [
        handler for listed in events for entry in listed if isinstance(entry, dict) for handler in handlers_of(entry)
    ]


def _commands_in_plugin(path: str) -> set[str]:
    found = re.search(r"(?m)^const COMMAND = (\[.*\])", files.utf8_or_none(path) or "")
    return {shell_line(json.loads(found[1]))} if found else set()


def _switched_off(agent: HookedAgent, folder: str) -> list[str]:
    """The fault, if the client's own setting keeps every hook from running there."""
    if not (switch := agent.hook_switch):
        return []
    for path in reversed(agent.switch_files(folder)):
        value: object = _settings(path)
        for key in switch.keys:
            value = mapping(value).get(key)
        if value is not None:
            fault = f"`{'.'.join(switch.keys)}` in {path} switches the hooks off, so nothing is checked. Remove it."
            return [fault] if value is switch.off else []
    return []


def _seconds_at_a_turns_end(agent: HookedAgent, settings: ClientSettings) -> float:
    (stop,) = (name for name, kind in agent.events.items() if kind == "stop")
    handlers = _handlers({"hooks": {stop: settings["hooks"].get(stop, [])}})
    return min(map(agent.seconds_of, filter(is_our_command, handlers)), default=0)


def _is_outdated(agent: Agent, project: str | None) -> bool:
    """Whether `palace install` would now write something else."""
    installation = installer.Installation(agent.name, project)
    return bool(installer.plan(installation, installer.earlier_choices(agent.name)).planned)


def diagnose(agent: Agent, library: Library, project: str | None) -> Iterator[Diagnosis]:
    where = agent.files(project)
    server = (_settings(where.servers).get(agent.servers_key) or {}).get("palace")
    settings = _settings(where.hooks)
    handlers = _handlers(settings)
    commands = {without_its_way_out(handler["command"]) for handler in handlers if is_our_command(handler)}
    commands |= _commands_in_plugin(where.plugin)
    if not commands and (not server or server_serves_another(agent, project)):
        return
    name = f"{agent.name} in {project}" if project else agent.name
    scope = " --scope project" if project else ""
    again = f"Run `palace install {agent.name}{scope}` again."

    def verdict(part: str, fault: str, when_sound: str) -> Diagnosis:
        if fault:
            return Diagnosis("fault", f"{name}: the {part} fails: {fault}. {again}")
        return Diagnosis("ok", f"{name}: the {part} {when_sound}.")

    answers_hooks = any(map(is_our_tool, handlers))
    yield verdict("server", _server_fault(agent, server, answers_hooks), "starts and answers")
    if isinstance(agent, HookedAgent):
        for fault in sorted({_hook_fault(agent, command) for command in commands}) or [_ABSENT]:
            yield verdict("hook", fault, "answers")
        here = find_project(project or os.getcwd())
        idle = _switched_off(agent, here.root if here else os.getcwd()) or agent.hook_faults(library.journal)
        for fault in idle if commands else ():
            yield Diagnosis("fault", f"{name}: {fault}")
        if commands and where.hooks and (seconds := _seconds_at_a_turns_end(agent, settings)) < STOP_SECONDS:
            level: Literal["fault", "note"] = "fault" if slots.TRUSTED.keys(library.journal) else "note"
            limit = f"a time limit of {seconds:g} s" if seconds else "no time limit of its own"
            too_short = f"the hook at a turn's end has {limit}, and a trusted gate needs {STOP_SECONDS} s"
            yield Diagnosis(level, f"{name}: {too_short}. {again}")
        if answers_hooks and agent.has_server_switched_off(os.getcwd()):
            yield Diagnosis("fault", f"{name}: the server is switched off here, so nothing is checked. See /mcp.")
    if _is_outdated(agent, project):
        yield Diagnosis("note", f"{name}: the install differs from what Palace would write now. {again}")
