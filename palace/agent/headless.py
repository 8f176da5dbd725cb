"""How each client is started so that it only answers: with no tool that writes or runs, no hook and no server."""

import json
import os
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from palace import files, folders

ROLE = "You answer one question for a program. Use no tool. Reply with one JSON object, and nothing else."
_ROLE_FILE = "role.md"
_CODEX_FEATURES = (
    *("hooks", "plugins", "apps", "goals", "multi_agent", "unbounded_connection_retries"),
    *("shell_tool", "sleep_tool", "view_image", "image_generation", "browser_use", "computer_use"),
)


class Start(NamedTuple):
    arguments: list[str]
    files: dict[str, str] = {}  # For its working folder, which is otherwise empty.
    variables: dict[str, str] = {}


class Printed(NamedTuple):
    text: str
    tokens: int = 0  # 0 if the client does not say.
    failed: bool = False


class Headless(NamedTuple):
    title: str
    program: str
    start: Callable[[str], Start]  # It gets the working folder.
    read: Callable[[str], Printed]
    logging_in: str
    session_variable: str  # The client sets it for the commands that it runs.


def _object_in(text: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(text), dict):
            return value
    return {}


def _start_claude(folder: str) -> Start:
    isolation = ["--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"]
    variables = {"CLAUDE_CODE_MAX_RETRIES": "1", "CLAUDECODE": ""}  # It would retry a refused login for minutes.
    return Start(["-p", *isolation, "--system-prompt", ROLE, "--output-format", "json"], variables=variables)


def _read_claude(output: str) -> Printed:
    result = _object_in(output)
    tokens = sum(count for name, count in result.get("usage", {}).items() if name.endswith("_tokens"))
    return Printed(str(result.get("result", output)), tokens, bool(result.get("is_error")))


def _start_codex(folder: str) -> Start:
    """The user's config stays, for its provider and model, so each of its servers is switched off by name."""
    servers: dict[str, object] = {}
    with suppress(ValueError):
        config = files.utf8_or_none(os.path.join(folders.client_home(".codex"), "config.toml"))
        servers = tomllib.loads(config or "").get("mcp_servers", {})
    settings = [
        *(f"features.{feature}=false" for feature in _CODEX_FEATURES),
        *(f"mcp_servers.{name}.enabled=false" for name in servers),
        "agents.enabled=false",
        'web_search="disabled"',
        'approval_policy="never"',
        "notify=[]",
        "project_doc_max_bytes=0",
        "skills.include_instructions=false",
        f"model_instructions_file={json.dumps(os.path.join(folder, _ROLE_FILE))}",
    ]
    isolation = ["--ephemeral", "--skip-git-repo-check", "-s", "read-only"]
    return Start(["exec", "--json", *isolation, *(f"-c{setting}" for setting in settings)], {_ROLE_FILE: ROLE})


def _read_codex(output: str) -> Printed:
    printed = Printed("")
    for event in map(_object_in, output.splitlines()):
        if event.get("item", {}).get("type") == "agent_message":
            printed = printed._replace(text=event["item"]["text"])
        elif usage := event.get("usage"):
            printed = printed._replace(tokens=usage["input_tokens"] + usage["output_tokens"])
        elif event.get("type") == "turn.failed":
            printed = printed._replace(text=event["error"]["message"], failed=True)
    return printed


def _start_gemini(folder: str) -> Start:
    """It heeds a folder's settings only if the variable makes it trust the folder."""
    settings = {
        "hooksConfig": {"enabled": False},
        "tools": {"core": []},
        "skills": {"enabled": False},
        "general": {"maxAttempts": 2},
    }
    return Start(
        ["-e", "none", "--allowed-mcp-server-names", "none", "-o", "json", "-p", ""],
        {_ROLE_FILE: ROLE, ".gemini/settings.json": json.dumps(settings)},
        {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": os.path.join(folder, _ROLE_FILE)},
    )


def _read_gemini(output: str) -> Printed:
    result = _object_in(output)
    models = result.get("stats", {}).get("models", {}).values()
    return Printed(result.get("response") or "", sum(model["tokens"]["total"] for model in models), "error" in result)


def _start_copilot(folder: str) -> Start:
    config = _object_in(files.utf8_or_none(os.path.join(folders.client_home(".copilot"), "mcp-config.json")) or "")
    servers = [word for name in config.get("mcpServers", ()) for word in ("--disable-mcp-server", name)]
    isolation = ["--available-tools=none", "--no-custom-instructions", "--disable-builtin-mcps", *servers]
    settings = {".github/copilot/settings.json": json.dumps({"disableAllHooks": True})}
    return Start(["-s", *isolation, "--no-auto-update", "--trust-folder"], settings)


CLIENTS = {
    "claude-code": Headless("Claude Code", "claude", _start_claude, _read_claude, "claude auth login", "CLAUDECODE"),
    "codex": Headless("Codex", "codex", _start_codex, _read_codex, "codex login", "CODEX_THREAD_ID"),
    "gemini": Headless("Gemini CLI", "gemini", _start_gemini, _read_gemini, "gemini", "GEMINI_CLI"),
    "copilot": Headless("Copilot CLI", "copilot", _start_copilot, Printed, "copilot login", "COPILOT_CLI"),
}
