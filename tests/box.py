"""Drive Palace from outside: its commands, its hook and its server."""

import io
import itertools
import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
import yaml
from anyio.from_thread import start_blocking_portal
from mcp import Client

from palace.cli.main import main
from palace.clients.base import BESIDE_SERVER
from palace.clients.claude_code import CLIENT
from palace.hooks.invocation import Invocation
from palace.server.app import build

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
_call_ids = itertools.count()

needs_sh = pytest.mark.skipif(os.name == "nt", reason="it runs a POSIX shell")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


def respond(arguments, data):
    return json.loads(Invocation(arguments).output_for(data) or "{}")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Answer(dict):
    @property
    def refusal(self):
        return self.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")

    @property
    def context(self):
        return self.get("hookSpecificOutput", {}).get("additionalContext", "")

    @property
    def notice(self):
        return self.get("systemMessage", "")

    @property
    def token(self):
        return re.search(r"palace ack (\w+)", self.refusal or self.context)[1]

    @property
    def refusal_id(self):
        return re.search(r"palace allow (\w+)", self.refusal)[1]


class Session:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def ask(self, method, *arguments):
        return self.portal.call(getattr(self.client, method), *arguments)

    def __call__(self, tool, **arguments):
        result = self.ask("call_tool", f"palace_{tool}", arguments)
        assert not result.is_error, result.content[0].text
        assert len(json.dumps(result.structured_content)) < 30_000
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.ask("call_tool", f"palace_{tool}", arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text

    def hook(self, payload):
        """As Claude Code calls the server for a hook: the installed fields, each as text."""
        (handler,) = CLIENT.server_hook_entry(CLIENT.events[payload["hook_event_name"]])["hooks"]
        values = {name: payload.get(name, "") for name in handler["input"]}
        arguments = {name: value if isinstance(value, str) else json.dumps(value) for name, value in values.items()}
        result = self.ask("call_tool", handler["tool"], arguments)
        assert not result.is_error, result.content[0].text
        return Answer(json.loads(result.content[0].text or "{}"))

    def pages(self, tool, **arguments):
        pages = [self(tool, **arguments)]
        while pages[-1]["next_cursor"]:
            pages.append(self(tool, **arguments, cursor=pages[-1]["next_cursor"]))
        return pages

    def served(self, **arguments):
        return [each["path"] for each in self("standards", **arguments)["standards"]]

    def found(self, query="", **arguments):
        return [each["path"] for each in self("search", query=query, **arguments)["results"]]

    def problems(self):
        return " | ".join(f"{each['path']}:{each['line']}: {each['message']}" for each in self("standards")["problems"])


@contextmanager
def connect(target, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(target, **options)) as client:
        yield Session(portal, client)


class Box:
    def __init__(self, root):
        self.root = root
        self.home, self.vault, self.project = (root / name for name in ("home", "my vault", "shop"))
        for folder in (self.home, self.vault, self.project):
            folder.mkdir()
        self.answering_server = None
        self.config = self.home / ".config/palace/config.yaml"
        self.journal = self.home / ".local/state/palace/journal.db"
        self.cache = self.home / ".cache/palace"
        write(self.home / ".gitconfig", "[user]\nname=Test\nemail=test@example.com\n[init]\ndefaultBranch=main\n")
        self.configure()

    def configure(self, *others, vault=None, **more):
        vaults = [{"path": str(self.vault), "alias": "personal", **(vault or {})}, *others]
        write(self.config, json.dumps({"version": 1, "vaults": vaults, **more}))

    def note(self, path, text, vault=None):
        return write((vault or self.vault) / path, text)

    def standard(self, name, body, binding="required", vault=None, **properties):
        lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in properties.items())
        return self.note(f"{name}.md", f"---\nai_binding: {binding}\n{lines}---\n## Requirements\n{body}\n", vault)

    def file(self, path, text):
        return write(self.project / path, text)

    def git(self, *arguments, cwd=None):
        done = subprocess.run(["git", *map(str, arguments)], cwd=cwd or self.project, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, cwd=None):
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "-qm", "Work", "--allow-empty", cwd=cwd)

    def cli(self, *arguments, code=0):
        out, err = io.StringIO(), io.StringIO()
        argv = [str(BIN / "palace"), *map(str, arguments)]
        with (
            patch.object(sys, "argv", argv),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.raises(SystemExit) as end,
        ):
            main()
        result = Result(end.value.code or 0, out.getvalue(), err.getvalue())
        assert "Traceback" not in result.err, result.err
        assert code is None or result.code == code, result
        return result

    def server(self, **options):
        return connect(build(), **options)

    @contextmanager
    def hooks_in_server(self):
        """Have Claude Code's events answered as `palace install` arranges it."""
        with self.server() as self.answering_server:
            yield self.answering_server
        self.answering_server = None

    def hook(self, event, session="s1", client="claude-code", **fields):
        payload = {"session_id": session, "cwd": str(self.project), "hook_event_name": event, **fields}
        if not self.answering_server:
            answer = Answer(respond([client], json.dumps(payload).encode()))
        elif CLIENT.server_hook_entry(CLIENT.events[event]):
            answer = self.answering_server.hook(payload)
        else:
            answer = Answer(respond([client, BESIDE_SERVER], json.dumps(payload).encode()))
        assert not (self.journal.parent / "crashes.log").exists(), (self.journal.parent / "crashes.log").read_text()
        return answer

    def before(self, tool, session="s1", fields=None, **given):
        return self.hook("PreToolUse", session, tool_name=tool, tool_input=given, **(fields or {}))

    def bash(self, command, session="s1", **fields):
        return self.before("Bash", session, fields, command=command)

    def say(self, prompt, session="s1"):
        return self.hook("UserPromptSubmit", session, prompt=prompt)

    def stop(self, session="s1", again=False, **fields):
        return self.hook("Stop", session, stop_hook_active=again, **fields)

    def _act(self, tool, given, action, session, client, fields):
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": f"call{next(_call_ids)}", **fields}
        before = self.hook("PreToolUse", session, client, **call)
        assert not before.refusal, before.refusal
        failed, output = action()
        if failed and client == "claude-code":
            return self.hook("PostToolUseFailure", session, client, **call, error=output)
        return self.hook(
            "PostToolUse", session, client, **call, tool_response=output if client == "codex" else {"stdout": output}
        )

    def run(self, command, session="s1", client="claude-code", really=None, **fields):
        """A shell call as a client makes it. `really` is what runs in its place."""

        if os.name == "nt":
            pytest.skip("it runs a POSIX shell")

        def execute():
            line = f"PATH={BIN}:$PATH; {really or command}"
            done = subprocess.run(
                ["bash", "-c", line], cwd=self.project, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
            return done.returncode, done.stdout

        return self._act("Bash", {"command": command}, execute, session, client, fields)

    def write(self, path, content, session="s1", client="claude-code", **fields):
        given = {"file_path": str(self.project / path), "content": content}
        return self._act("Write", given, lambda: (0, str(self.file(path, content))), session, client, fields)


def block(**keys):
    lines = "".join(f"  {key.rstrip('_')}: {json.dumps(value)}\n" for key, value in keys.items())
    return f"\n  ```palace-check\n{lines}  ```"


def cases(name):
    """Run a test once for each case in `cases/NAME.yaml`."""
    listed = yaml.safe_load((ROOT / f"tests/cases/{name}.yaml").read_text("utf-8"))
    return pytest.mark.parametrize("case", listed, ids=[case["title"] for case in listed])


def shell_call(box, command):
    return {
        "session_id": "s1",
        "cwd": str(box.project),
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
    }
