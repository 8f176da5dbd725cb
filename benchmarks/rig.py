"""A scratch home with a vault and a project, and clocks for the processes that run in it."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Any

BIN = Path(sys.executable).parent

_IN_BACKGROUND = 2  # The id of a request that is not waited for.
_CHECKED = (
    "Never run `tool{n} deploy`.",
    "Never call `legacy{n}.fetch()`.",
    "Do not edit `generated{n}/`.",
    "Do not import `oldlib{n}`.",
    "Never pass `--unsafe-{n}` to `git push`.",
)
_BLOCKS = (
    "{check: syntax, rule: {pattern: old{n}.load($$$), inside: {kind: class_definition, stopBy: end}}}",
    "{check: ran, command: make check{n}, when: area{n}/, before: commit}",
    "{check: command, when: tool{n} build, require: --locked, outcome: ask}",
    "{check: pr, field: body, forbid: internal{n}}",
    "{check: tool, forbid: mcp__server{n}__*}",
    "{check: data, paths: area{n}/*.json, key: dependencies.*, forbid: latest}",
    "{check: path, forbid: secrets{n}/, actions: read, outcome: remind}",
)
_RECIPES = (
    "no-any",
    "no-casts",
    "no-bare-except",
    "imports-at-top",
    "no-todo",
    "line-length",
    "no-debugger",
    "lock-files",
)
_JUDGED = (
    "Keep the {a} module small enough to explain in a sentence.",
    "When {a} and {b} disagree, prefer the simpler one.",
    "Name things after what {a} means to its users.",
    "Do not mix {a} with {b} unless the task needs it.",
    "Write a test for each {a} bug that you fix.",
)
_FIRST = "- Use `uv`, never bare `pip`.\n- Never force-push.\n- Never use `print()`.\n- Never write a bare `except:`.\n"
_SCOPES = ("all", "all", "python", "typescript", "project:shop", "git")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _vocabulary() -> list[str]:
    chance = random.Random(0)
    return [
        "".join(chance.choice("bcdfghklmnprstvz") + chance.choice("aeiou") for _ in range(3)) for _ in range(20_000)
    ]


def generate_notes(vault: Path, count: int) -> None:
    chance, words = random.Random(1), _vocabulary()
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        title, body = (" ".join(chance.choices(words, cum_weights=weights, k=size)) for size in (3, 250))
        write(
            vault / f"Notes {number % 50}/{title} {number}.md",
            f"---\ntags: [{chance.choice(words[:40])}]\n---\n# {title}\n\n{body}\n",
        )


def add_standards(vault: Path, count: int) -> None:
    """Twelve rules each: five inferred, a block, a recipe, and five for judgement. A fifth are required."""
    chance, words = random.Random(2), _vocabulary()
    for number in range(count):
        rules = [rule.format(n=number, a=chance.choice(words), b=chance.choice(words)) for rule in _CHECKED + _JUDGED]
        blocks = (_BLOCKS[number % 7].replace("{n}", str(number)), f"{{check: recipe, use: {_RECIPES[number % 8]}}}")
        rules += [
            f"Mind part {at} of area {number}.\n  ```palace-check\n  {keys}\n  ```" for at, keys in enumerate(blocks)
        ]
        binding = "required" if number % 5 == 0 else "recommended"
        text = (
            f"---\nai_binding: {binding}\napplies_to: ['{_SCOPES[number % 6]}']\n---\n# Standard {number}\n\nHow "
            f"we handle area {number}.\n\n## Requirements\n"
        )
        if number == 0:
            text += _FIRST
        write(vault / f"Standards/Standard {number}.md", text + "".join(f"- {rule}\n" for rule in rules))


def python_file(lines: int) -> str:
    return "".join(
        f"def step_{n}(value):\n    # Add {n}.\n    log.info('step', value)\n    return value + {n}\n\n"
        for n in range(lines // 5)
    )


def medians(runs: int, **actions: Callable[[], object]) -> dict[str, float]:
    """Median seconds. The actions take turns, so that a busy moment slows them all alike."""
    times: dict[str, list[float]] = {name: [] for name in actions}
    for _ in range(runs):
        for name, action in actions.items():
            began = time.perf_counter()
            action()
            times[name].append(time.perf_counter() - began)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


class Rig:
    def __init__(self, root: Path, source: Path | None, notes: int, standards: int, copies: int = 1) -> None:
        self.home, self.vault, self.project = root / "home", root / "vault", root / "shop"
        self.cache, self.journal = self.home / ".cache/palace", self.home / ".local/state/palace/journal.db"
        for copy in range(copies if source else 0):
            shutil.copytree(source, self.vault / f"copy {copy}", ignore=shutil.ignore_patterns(".git"))
        generate_notes(self.vault, 0 if source else notes * copies)
        add_standards(self.vault, standards * copies)
        write(
            self.home / ".config/palace/config.yaml", json.dumps({"vaults": [{"path": str(self.vault), "alias": "v"}]})
        )
        write(self.home / ".gitconfig", "[user]\nname=Bench\nemail=bench@example.com\n")
        write(self.project / "app.py", python_file(500))
        passed_on = {name: value for name, value in os.environ.items() if name.startswith(("HF_", "SSL_CERT"))}
        self.variables = passed_on | {"HOME": str(self.home), "PATH": f"{BIN}:/usr/bin:/bin"}
        for command in ("init -q", "add -A", "commit -qm start"):
            self.run("git", *command.split())

    def run(self, *command: object, stdin: str = "") -> str:
        done = subprocess.run(
            list(map(str, command)),
            input=stdin,
            env=self.variables,
            cwd=self.project,
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode > 1:
            raise RuntimeError(done.stderr)
        return done.stdout

    def hook(self, event: str, **fields: Any) -> str:
        payload = {"session_id": "s", "cwd": str(self.project), "hook_event_name": event, "tool_use_id": "t", **fields}
        return self.run(BIN / "palace-hook", "claude-code", stdin=json.dumps(payload))

    def bash(self, command: str) -> str:
        return self.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})

    def whole_call(self, command: str) -> None:
        assert "deny" not in self.bash(command)
        self.hook("PostToolUse", tool_name="Bash", tool_input={"command": command}, tool_response={"stdout": ""})

    def open_gate(self) -> None:
        answer = self.hook("SessionStart", source="startup")
        while "palace ack " in answer:
            self.bash("palace ack " + answer.split("palace ack ")[1][:10])
            answer = self.bash("make")


class Server:
    def __init__(self, rig: Rig) -> None:
        self._cwd = str(rig.project)
        self.is_busy = False
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen([BIN / "palace", "serve"], env=rig.variables, cwd=rig.project, **pipes)
        self._send(
            "initialize",
            {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}},
        )
        self.process.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')

    def _write(self, method: str, params: dict[str, Any], number: int) -> None:
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()

    def _send(self, method: str, params: dict[str, Any]) -> Any:
        self._write(method, params, 1)
        while (answer := json.loads(self.process.stdout.readline()))["id"] == _IN_BACKGROUND:
            assert not answer["result"].get("isError"), answer
            self.is_busy = False
        return answer["result"]

    def tools(self) -> Any:
        return self._send("tools/list", {})["tools"]

    def __call__(self, tool: str, **arguments: Any) -> Any:
        return self._send("tools/call", {"name": f"palace_{tool}", "arguments": arguments})["structuredContent"]

    def hook(self, event: str, command: str, **fields: str) -> str:
        """One end of a shell call, as Claude Code's `mcp_tool` handler sends it."""
        call = {"tool_name": "Bash", "tool_input": json.dumps({"command": command}), "tool_use_id": "t"}
        arguments = {"hook_event_name": event, "session_id": "s", "cwd": self._cwd, **call, **fields}
        return str(self._send("tools/call", {"name": "palace_hook", "arguments": arguments})["content"][0]["text"])

    def whole_call(self, command: str) -> None:
        assert "deny" not in self.hook("PreToolUse", command)
        self.hook("PostToolUse", command, tool_response='{"stdout": ""}')

    def begin(self, tool: str, **arguments: Any) -> None:
        """Call a tool, and go on without its answer. `is_busy` holds until that has come."""
        self.is_busy = True
        self._write("tools/call", {"name": f"palace_{tool}", "arguments": arguments}, _IN_BACKGROUND)

    def indexed(self) -> bool:
        return bool(self("vaults")["vaults"][0]["index"]["complete"])

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
