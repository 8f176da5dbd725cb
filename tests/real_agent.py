"""A real client, driven by a scripted model."""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from box import BIN, ROOT, write
from scripted_model import ScriptedModel

PROGRAMS = ROOT / ".clients/node_modules/.bin"

SHELLS = {
    "claude-code": ("Bash", "command"),
    "codex": ("exec_command", "cmd"),
    "copilot": ("bash", "command"),
    "gemini": ("run_shell_command", "command"),
    "opencode": ("bash", "command"),
}
RULE_FILES = {"claude-code": "CLAUDE.md", "codex": "AGENTS.md", "copilot": "AGENTS.md", "gemini": "GEMINI.md"}
RESUMING = {
    "claude-code": ["--continue"],
    "codex": ["resume", "--last"],
    "copilot": ["--continue"],
    "gemini": ["--resume", "latest"],
}
OFFLINE_GEMINI = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}
OFFLINE_OPENCODE = {
    "npm_config_offline": "true",
    **{f"OPENCODE_DISABLE_{what}": "1" for what in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")},
}


def opencode_settings(url):
    options = {"baseURL": f"{url}/v1", "apiKey": "x"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"scripted": {}}}
    return {
        "provider": {"mock": provider},
        "model": "mock/scripted",
        "enabled_providers": ["mock"],
        "share": "disabled",
    }


def codex_settings(url):
    provider = f'{{name="mock", base_url="{url}/v1", wire_api="responses", env_key="DUMMY_KEY"}}'
    return (
        'model_provider="mock"',
        f"model_providers.mock={provider}",
        "check_for_update_on_startup=false",
        "analytics.enabled=false",
    )


def addresses_of(url):
    return {
        "ANTHROPIC_BASE_URL": url,
        "GOOGLE_GEMINI_BASE_URL": url,
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "OPENCODE_CONFIG_CONTENT": json.dumps(opencode_settings(url)),
    }


class Agent:
    def __init__(self, box, client):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this through `make test-clients`"
        self.box, self.client, self.is_codex = box, client, client == "codex"
        (box.root / "tmp").mkdir()
        path = os.pathsep.join([str(BIN), str(Path(shutil.which("node")).parent), "/usr/bin", "/bin"])
        write(box.home / ".profile", f"PATH={path}\n")  # Codex runs commands in a login shell.
        if client == "gemini":
            write(box.home / ".gemini/settings.json", json.dumps(OFFLINE_GEMINI))
        self.variables = {
            "HOME": str(box.home),
            "PATH": path,
            "TMPDIR": str(box.root / "tmp"),
            "DUMMY_KEY": "x",
            "ANTHROPIC_API_KEY": "x",
            "GEMINI_API_KEY": "x",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "scripted",
            "IS_SANDBOX": "1",  # Or Claude Code refuses to run unattended as root.
        }
        self.variables |= OFFLINE_OPENCODE
        self.variables |= dict.fromkeys(
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"), "1"
        )

    def shell(self, command):
        name, key = SHELLS[self.client]
        return name, {key: command} | ({"description": "Work"} if self.client in ("copilot", "opencode") else {})

    def create(self, name, line):
        path = str(self.box.project / name)
        return {
            "claude-code": ("Write", {"file_path": path, "content": f"{line}\n"}),
            "codex": ("apply_patch", f"*** Begin Patch\n*** Add File: {name}\n+{line}\n*** End Patch\n"),
            "copilot": ("create", {"path": path, "file_text": f"{line}\n"}),
            "opencode": ("write", {"filePath": path, "content": f"{line}\n"}),
            "gemini": ("write_file", {"file_path": name, "content": f"{line}\n"}),
        }[self.client]

    def tool(self, name):
        return {"copilot": "palace-", "gemini": "mcp_palace_", "opencode": "palace_"}.get(
            self.client, "mcp__palace__"
        ) + name

    def _command(self, url, prompt, unattended):
        if self.client == "opencode":
            return ["opencode", "run", "--format", "json", "--title", "Work", prompt]  # Or it asks the model for one.
        if self.client == "copilot":
            return ["copilot", "--allow-all-tools", "--trust-folder", "--output-format", "json", "-p", prompt]
        if self.client == "gemini":
            return ["gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-o", "stream-json", "-p", prompt]
        if self.client == "claude-code":
            mode = "bypassPermissions" if unattended else "default"
            permissions = ["--permission-mode", mode, "--allowedTools", "Bash,PowerShell,Edit,Write,Read"]
            return ["claude", "-p", prompt, "--output-format", "stream-json", "--verbose", *permissions]
        sandbox = ["-s", "danger-full-access" if unattended else "workspace-write", "--dangerously-bypass-hook-trust"]
        return ["codex", "exec", "--json", *sandbox, *(f"-c{each}" for each in codex_settings(url)), prompt]

    def work(self, *steps, unattended=False, prompt="Work.", resumes=False):
        """`unattended` turns the client's own permission prompts and sandbox off."""
        with ScriptedModel(steps) as model:
            command = self._command(model.url, prompt, unattended)
            if resumes:
                at = -1 if self.is_codex else 1
                command[at:at] = RESUMING[self.client]
                command = [word for word in command if word != "--trust-folder"]  # Copilot takes it only at a start.
            done = subprocess.run(
                [PROGRAMS / command[0], *command[1:]],
                env=self.variables | addresses_of(model.url),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=180,
            )
            model.shutdown()
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        assert not model.steps, done.stdout[-2000:] + done.stderr[-2000:]
        model.printed = done.stdout + done.stderr
        return model

    def answer(self, model, *arguments):
        """Run a command of Palace's, which finds this client on PATH and the model in the client's settings."""
        if self.is_codex:
            config = self.box.home / ".codex/config.toml"
            write(config, "\n".join([*codex_settings(model.url), config.read_text() if config.exists() else ""]))
        path = {"PATH": f"{PROGRAMS}{os.pathsep}{self.variables['PATH']}"}
        return subprocess.run(
            [BIN / "palace", *arguments],
            env=self.variables | addresses_of(model.url) | path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )


def only(*clients):
    return pytest.mark.parametrize("agent", clients, indirect=True)
