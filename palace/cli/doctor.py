"""`palace doctor`: prove the set-up by running it."""

import json
import os
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from typing import Any

import typer

from palace import files, folders
from palace.cli.output import Json, count, here, say, show_json
from palace.errors import PalaceError, Unreadable
from palace.project import find_project
from palace.search import meaning
from palace.sharing.status import sync_problems
from palace.standards.library import Library
from palace.vault.folder import is_conflict_copy

_SECONDS = 30

Finding = tuple[str, str]  # ok, note or fault; and the words.


def _notes(library: Library) -> Iterator[Finding]:
    reported = {(problem.vault, problem.path) for problem in library.rulebook.problems}
    yield from (("fault", str(problem)) for problem in library.rulebook.problems + sync_problems(library))
    for alias, vault in library.vaults.items():
        if vault.available:
            standards = sum(each.vault == alias for each in library.rulebook.standards)
            yield "ok", f"Vault {alias}: {count(len(vault.notes), 'note')}, {count(standards, 'standard')}."
        if any("/private/" in f"/{path.lower()}" and library.access().shows(vault, path, None) for path in vault.notes):
            yield (
                "note",
                f"Vault {alias}: `ignore.patterns` replaces the defaults, so private/ is readable. List it too.",
            )
        # An agent can run this command too, so it names only notes that are exposed.
        for path in (
            each for each in vault.notes if (alias, each) not in reported and library.access().shows(vault, each, None)
        ):
            try:
                note = vault.read(path)
                if note.fault and not vault.ignores(note):
                    yield "note", f"{alias}:{path}:{note.fault[0]}: {note.fault[1]}"
            except Unreadable as error:
                yield "note", f"{alias}:{path}: This note is not read: {error}."
            if is_conflict_copy(path):
                yield "note", f"{alias}:{path}: An unresolved conflict copy. Merge it into its note, then delete it."


def _stores(library: Library) -> Iterator[Finding]:
    journal = library.journal
    verdict = journal.run("PRAGMA quick_check(1)")
    journal.marks.put("doctor", {"ran": True})
    sound = not journal.problem and verdict == [("ok",)]
    yield (
        ("ok", "The journal is sound.")
        if sound
        else ("fault", journal.problem or "The journal is damaged. Move it away, or run `palace restore`.")
    )
    try:
        files.write_atomically(probe := folders.cache("probe"), b"probe", durable=False)
        os.unlink(probe)
    except PalaceError as error:
        yield "fault", f"The cache cannot be written, so every start is slow. {error}"
    if not shutil.which("git"):
        yield "fault", "git is not on PATH, so sync and the end-of-turn check cannot work. Install it."
    if not shutil.which("palace"):
        yield "note", "`palace` is not on PATH, so an agent's `palace run` will fail. Add its folder to PATH."
    if meaning.is_installed() and not meaning.is_ready(library.config.settings["embedding_model"]):
        yield "note", "Search by meaning is installed, but has no model yet. Run `palace warmup`."


def _server_fault(entry: dict[str, Any]) -> str:
    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "palace doctor", "version": "1"},
    }
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    try:
        command, variables = [entry["command"], *entry.get("args", ())], os.environ | entry.get("env", {})
        with subprocess.Popen(
            command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as server:
            try:
                output, errors = server.communicate(request.encode() + b"\n", _SECONDS)
            finally:
                server.kill()
    except FileNotFoundError:
        return f"{entry['command']} does not exist; Palace has moved, or is not on PATH"
    except (OSError, KeyError, subprocess.TimeoutExpired) as error:
        return f"it did not start ({error})"
    return "" if b'"serverInfo"' in output else f"it did not answer ({errors.decode(errors='replace').strip()[-300:]})"


def _hook_fault(command: str, client: str) -> str:
    event, tool = ("preToolUse", "Shell") if client == "cursor" else ("PreToolUse", "Bash")
    payload = {
        "session_id": f"doctor-{os.getpid()}",
        "cwd": os.getcwd(),
        "hook_event_name": event,
        "tool_name": tool,
        "tool_input": {"command": "true"},
    }
    try:
        done = subprocess.run(
            command,
            shell=True,
            input=json.dumps(payload).encode(),
            capture_output=True,
            timeout=_SECONDS,
            env=os.environ | {"PALACE_PROBE": "1"},
        )
    except subprocess.TimeoutExpired:
        return "it gave no answer"
    if done.returncode:
        return (
            f"it exited with {done.returncode} ({done.stderr.decode(errors='replace').strip()[-200:]}); Palace "
            "may have moved"
        )
    return (
        ""
        if b"palace-hook is working" in done.stdout
        else f"it answered {done.stdout.decode(errors='replace')[:300]!r}"
    )


def _settings(path: str) -> dict[str, Any]:
    from palace.hooks.install import jsonc
    from palace.hooks.install.edits import Edits

    text = files.decode(Edits.read(path) or b"") if path else ""
    try:
        return dict(tomllib.loads(text) if path.endswith(".toml") else jsonc.loads(text, comments=True))
    except (ValueError, TypeError) as error:
        raise PalaceError(f"{path} cannot be parsed ({error}). Mend it.") from error


def _agent(library: Library, client: str, project: str | None) -> Iterator[Finding]:
    from palace.hooks.install import agents, installer

    where, name = agents.files_of(client, project), client + f" in {project}" * bool(project)
    again = f"Run `palace install {client}{' --scope project' * bool(project)}` again."
    servers, hooks = _settings(where.servers), _settings(where.hooks)
    server = (servers.get("mcp_servers") or servers.get("mcpServers") or {}).get("palace")
    entries = [entry for listed in (hooks.get("hooks") or {}).values() for entry in listed]
    commands = {each["command"] for entry in entries for each in entry.get("hooks", [entry]) if agents.is_ours(each)}
    if not server and not commands:
        return
    fault = "it is not in the settings" if not server else _server_fault(server) if "command" in server else ""
    yield (
        ("fault", f"{name}: the server fails: {fault}. {again}")
        if fault
        else ("ok", f"{name}: the server starts and answers.")
    )
    for fault in [_hook_fault(command, client) for command in commands] or ["it is not in the settings"] * bool(
        where.hooks
    ):
        yield ("fault", f"{name}: the hook fails: {fault}. {again}") if fault else ("ok", f"{name}: the hook answers.")
    if hooks.get("disableAllHooks"):
        yield "fault", f"{name}: `disableAllHooks` is set in {where.hooks}. Remove it."
    if (
        client == "codex"
        and commands
        and library.journal.marks.get("hook ran", client, 0) < installer.record()["at"].get(client, 1)
    ):
        yield (
            "fault",
            f"{name}: the hooks have never run. Codex skips hooks that are not trusted: trust Palace's in /hooks.",
        )


def _git_hooks(root: str) -> Iterator[Finding]:
    import shlex

    from palace.hooks.install import git_hooks

    script = files.text_or_none(os.path.join(git_hooks.hooks_folder(root), "pre-commit")) or ""
    if block := git_hooks.BLOCK.search(script.encode()):
        words = shlex.split(block[0].decode(), comments=True)
        program = words[words.index("check") - 1]
        moved = f"git in {root}: {program} does not exist; Palace has moved. Run `palace install git` again."
        yield ("ok", f"git in {root}: the hooks are in place.") if shutil.which(program) else ("fault", moved)


def _findings() -> Iterator[Finding]:
    from palace.hooks.install import installer

    try:
        library = here()[0]
    except PalaceError as error:
        yield "fault", str(error)
        return
    yield from _notes(library)
    yield from _stores(library)
    project, connected = find_project(os.getcwd()), list[Finding]()
    for client, root in installer.known_places(project.root if project else None):
        try:
            connected += _git_hooks(root or ".") if client == "git" else _agent(library, client, root)
        except (PalaceError, AttributeError, TypeError) as error:
            connected.append(("fault", f"{client}: its settings cannot be read: {error}"))
    yield from connected or [("note", "No client is connected. Run `palace install claude-code`, or name another.")]


def doctor(as_json: Json = False) -> None:
    """Check the vaults, start each installed server, fire each hook, and name every fault with its fix.

    Example: palace doctor
    """
    findings = list(_findings())
    faults = sum(level == "fault" for level, _ in findings)
    if as_json:
        show_json(
            {"healthy": not faults, "findings": [{"level": level, "message": message} for level, message in findings]}
        )
    else:
        for level, message in findings:
            say(f"{level:<5}  {message}", {"ok": "green", "fault": "red"}.get(level))
        say(f"{count(faults, 'fault')}." if faults else "No faults.")
    raise typer.Exit(1 if faults else 0)
