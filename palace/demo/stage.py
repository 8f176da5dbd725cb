"""A scratch home with a project and a past conversation, and a client that calls the real hook."""

import json
import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from palace.errors import PalaceError

TESTS = "git diff --check"  # It stands for the project's tests, since git is there on every machine.
_RULE_FILE = f"""\
# Shop

- Prices are whole cents, so keep floating point out of the code.
- The release train deploys, so leave Fly alone.
- Run `{TESTS}` before you commit.
"""
_PAST_COMMANDS = ("fly status", "fly deploy", "git log", "fly deploy --now")


class HookAnswer(NamedTuple):
    refusal: str
    context: str
    notice: str
    sent_back: str


def expect(holds: object, what: str) -> None:
    if not holds:
        raise PalaceError(f"The demo went wrong: {what}. Run `palace doctor`, and report this.")


class Stage:
    def __init__(self, home: Path) -> None:
        self._project = home / "shop"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PALACE_", "XDG_", "CLAUDE_", "CODEX_", "COPILOT_", "GEMINI_", "GIT_"))
        }
        self._variables = inherited | dict.fromkeys(("HOME", "USERPROFILE", "APPDATA"), str(home))
        config = {
            "version": 1,
            "vaults": [{"path": str(home / "Vault"), "alias": "personal"}],
            "settings": {"agent": [sys.executable, "-m", "palace.demo.stand_in"]},
        }
        files = {
            home / ".config/palace/config.yaml": json.dumps(config),
            home / ".gitconfig": "[user]\nname = Demo\nemail = demo@example.com\n[core]\nautocrlf = false\n",
            home / ".claude/projects" / re.sub(r"\W", "-", str(self._project)) / "past.jsonl": self._past(),
            home / "Vault/Welcome.md": "",
            self._project / "CLAUDE.md": _RULE_FILE,
            self._project / "cart.py": "total = sum(prices)\n",
        }
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Open the shop"]):
            self._run("git", *arguments)

    def _past(self) -> str:
        records = []
        for number, line in enumerate(_PAST_COMMANDS):
            at = datetime.now(UTC) - timedelta(weeks=len(_PAST_COMMANDS) - number)
            place = {"sessionId": "past", "cwd": str(self._project), "timestamp": at.isoformat()}
            call = {"type": "tool_use", "id": line, "name": "Bash", "input": {"command": line}}
            result = {"type": "tool_result", "tool_use_id": line, "content": ""}
            records.append(place | {"type": "assistant", "message": {"content": [call]}})
            records.append(place | {"type": "user", "message": {"content": [result]}})
        return "\n".join(map(json.dumps, records))

    def _run(self, *command: str, stdin: str = "") -> str:
        done = subprocess.run(
            command, input=stdin, env=self._variables, cwd=self._project, capture_output=True, encoding="utf-8"
        )
        expect(not done.returncode, done.stderr.strip())
        return done.stdout

    def palace(self, *arguments: str) -> str:
        return self._run(sys.executable, "-m", "palace", *arguments)

    def hook(self, event: str, session: str = "today", **fields: Any) -> HookAnswer:
        payload = json.dumps({"hook_event_name": event, "session_id": session, "cwd": str(self._project), **fields})
        hook = "from palace.hooks.main import main; main()"
        answer = json.loads(self._run(sys.executable, "-c", hook, "claude-code", stdin=payload) or "{}")
        specific = answer.get("hookSpecificOutput", {})
        return HookAnswer(
            refusal=specific.get("permissionDecisionReason", ""),
            context=specific.get("additionalContext", ""),
            notice=answer.get("systemMessage", ""),
            sent_back=answer.get("reason", ""),
        )

    def command(self, line: str) -> HookAnswer:
        """As if it ran."""
        call = {"tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": line}
        answer = self.hook("PreToolUse", "today", **call)
        if not answer.refusal:
            self.hook("PostToolUse", "today", **call, tool_response={})
        return answer

    def write(self, name: str, text: str) -> HookAnswer:
        path = self._project / name
        call = {"tool_name": "Write", "tool_input": {"file_path": str(path), "content": text}, "tool_use_id": text}
        answer = self.hook("PreToolUse", "today", **call)
        if not answer.refusal:
            path.write_bytes(text.encode())
            self.hook("PostToolUse", "today", **call, tool_response={})
        return answer
