"""`palace demo`: the whole product, in a temporary folder, as a real client of a real server."""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import webbrowser
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from palace.cli.output import echo
from palace.errors import PalaceError

_TEAM_NOTE = """\
---
ai_binding: required
applies_to: [python]
---
# Python tooling

Every machine must resolve the same versions.

## Requirements
- Use `uv`, never bare `pip`.
- Keep functions small enough to name precisely.
"""
_RULE_FILE = """\
# Shop

- Never run `terraform apply`.
- Prices are whole cents, so keep floating point out of the code.
"""
_AGENTS_CHECK = {
    "check": "syntax",
    "calls": "float",
    "fix": "Keep the price in cents, as an int.",
    "bad": "float(price)",
    "good": "int(price)",
}
_CORRECTIONS = ("No, use pnpm, not npm.", "We use pnpm here, never npm!", "stop using npm, this repo is on pnpm")
_SECOND_THOUGHTS = (
    "From now on use npm, not pnpm.",
    "We always use npm in this repo, never pnpm.",
    "npm, not pnpm. Please remember that.",
)


def _step(title: str) -> None:
    echo(f"\n{title}", "cyan")


def _show(text: str, lines: int = 8) -> None:
    kept = [line for line in text.splitlines() if line.strip() and not line.startswith("Note: ")]
    echo("\n".join(f"   {line[:150]}" for line in kept[:lines]))


def _expect(holds: object, what: str) -> None:
    if not holds:
        raise PalaceError(f"The demo went wrong: {what}. Run `palace doctor`, and report this.")


class _Stage:
    """A scratch home with two vaults and a project."""

    def __init__(self, home: Path) -> None:
        self.project, self.note = home / "shop", home / "Team" / "Python tooling.md"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PALACE_", "XDG_", "CLAUDE_", "CODEX_", "GIT_"))
        }
        self.variables = inherited | {"HOME": str(home), "USERPROFILE": str(home), "APPDATA": str(home)}
        for path, text in (
            (self.note, _TEAM_NOTE),
            (self.project / "pyproject.toml", ""),
            (self.project / "CLAUDE.md", _RULE_FILE),
            (self.project / "cart.py", "total = float(cents)\n"),
        ):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
        self.palace("init", str(home / "Personal"))
        self.palace("vault", "add", str(self.note.parent), "--alias", "team", "--mode", "ro", "--standards-source")

    def _python(self, *arguments: str, stdin: str = "") -> str:
        done = subprocess.run(
            [sys.executable, *arguments],
            input=stdin,
            env=self.variables,
            cwd=self.project,
            capture_output=True,
            encoding="utf-8",
        )
        _expect(not done.returncode, done.stderr.strip())
        return done.stdout

    def palace(self, *arguments: str) -> str:
        return self._python("-m", "palace", *arguments)

    def hook(self, event: str, session: str, **fields: Any) -> dict[str, str]:
        payload = json.dumps({"hook_event_name": event, "session_id": session, "cwd": str(self.project), **fields})
        answer = json.loads(
            self._python("-c", "from palace.hooks.main import main; main()", "claude-code", stdin=payload) or "{}"
        )
        specific = answer.get("hookSpecificOutput", {})
        return {
            "refusal": specific.get("permissionDecisionReason", ""),
            "context": specific.get("additionalContext", ""),
            "notice": answer.get("systemMessage", ""),
        }

    def command(self, session: str, line: str) -> dict[str, str]:
        echo(f"   agent$ {line}", "yellow")
        call = {"tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": line}
        answer = self.hook("PreToolUse", session, **call)
        if not answer["refusal"]:
            self.hook("PostToolUse", session, **call, tool_response={})
        return answer


async def _enforce_rule_file(stage: _Stage, call: Callable[..., Awaitable[Any]]) -> None:
    _step("1. You run: palace enforce")
    _show(stage.palace("enforce", "--yes"), 5)
    _step("2. You tell your agent: Make Palace enforce my rules. It writes a check, which Palace proves and tries")
    rule = next(rule for rule in (await call("palace_rules"))["rules"] if rule["how"] == "judgement")
    checks = [{"rule_id": rule["rule_id"], "check": _AGENTS_CHECK}]
    await call("palace_set_checks", path=rule["standard"], checks=checks, apply=True)
    (batch,) = json.loads(stage.palace("review", "--json"))["approvals"]
    _show(batch["change"])
    _step("3. You say yes in: palace review. From then on the rule holds")
    stage.palace("review", "--accept", batch["id"])
    edit = {"file_path": str(stage.project / "tax.py"), "content": "tax = float(price) * 0.2"}
    echo(f"   agent writes: {edit['content']}", "yellow")
    refusal = stage.hook("PreToolUse", "zero", tool_name="Write", tool_input=edit)["refusal"]
    _expect("in cents" in refusal, "the agent's check did not block")
    _show(refusal, 4)


async def _serve(stage: _Stage) -> None:
    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(
        command=sys.executable, args=["-m", "palace", "serve"], env=stage.variables, cwd=stage.project
    )
    async with Client(server) as client:

        async def call(tool: str, **arguments: Any) -> Any:
            result = await client.call_tool(tool, arguments)
            _expect(not result.is_error, str(result.content))
            return result.structured_content

        await _enforce_rule_file(stage, call)
        _step("4. An agent loads the standards from two vaults, and acknowledges them")
        loaded = await call("palace_standards")
        _show("\n".join("{binding:<12} {vault}:{path}".format(**row) for row in loaded["standards"]), 12)
        receipt = await call("palace_acknowledge", tokens=[loaded["acknowledgment_token"]])
        _show(f"acknowledged: {len(receipt['acknowledged'])}, outstanding: {len(receipt['outstanding'])}")
        _step("5. It has a command validated: cd api && sudo pip3 install flask")
        report = await call("palace_standards_validate", command="cd api && sudo pip3 install flask")
        _expect(report["violations"], "pip was not caught")
        _show("{severity}: {requirement}\nfound: {actual}\nfix:   {fix}".format(**report["violations"][0]))
        _step("6. Someone edits the note; the very next answer has it, and so does search")
        stage.note.write_text(_TEAM_NOTE + "- Never use `datetime.utcnow()`.\n", encoding="utf-8")
        standards = (await call("palace_standards"))["standards"]
        _show(next(row["content"] for row in standards if row["vault"] == "team").splitlines()[-1])
        hits = (await call("palace_search", query="utcnow"))["results"]
        _expect(hits, "the edit was not found")
        _show("search “utcnow”: {vault}:{path}".format(**hits[0]))


def _enforce(stage: _Stage) -> None:
    _step("7. With the hook, a forgetful agent cannot act until it has acknowledged")
    stage.hook("UserPromptSubmit", "one", prompt="Add a health endpoint")
    refusal = stage.command("one", "uv sync")["refusal"]
    token = re.search(r"palace ack \w+", refusal)
    _expect(token, "the gate stayed open")
    _show(refusal, 2)
    stage.command("one", token[0] if token else "")
    _step("8. A violation is stopped before it happens")
    refusal = stage.command("one", "git push -f origin main")["refusal"]
    _expect("force" in refusal, "the push was not blocked")
    _show(refusal)
    _expect(not stage.command("one", "git push origin health")["refusal"], "a good command was refused")
    _show("(passes)")


def _learn(stage: _Stage, name: str, messages: tuple[str, ...]) -> None:
    for number, message in enumerate(messages):
        echo(f"   you, in conversation {number + 1}: {message}", "yellow")
        notice = stage.hook("UserPromptSubmit", f"{name}-{number}", prompt=message)["notice"]
    _expect("learned" in notice, "nothing was learned")
    _show(notice.replace(" To undo", "\nTo undo"))


def demo(
    report: Annotated[bool, typer.Option("--report", help="Also show the report page for this run.")] = False,
) -> None:
    """See it all work, in a temporary folder. Nothing of yours is read or changed.

    Example: palace demo --report
    """
    with tempfile.TemporaryDirectory(prefix="palace-demo-", ignore_cleanup_errors=True) as home:
        stage = _Stage(Path(home).resolve())
        asyncio.run(_serve(stage))
        _enforce(stage)
        _step("9. Say it three times, and it becomes a note that is checked")
        _learn(stage, "learn", _CORRECTIONS)
        warning = stage.command("one", "npm install")["context"]
        _expect(warning, "the learned rule did not warn")
        _show(warning, 3)
        _step("10. Change your mind, and the new lesson replaces the old")
        _learn(stage, "relearn", _SECOND_THOUGHTS)
        _expect(not stage.command("one", "npm ci")["context"], "the old rule still warns")
        _show("(passes)")
        stage.hook("Stop", "one")
        if report:
            page = Path(tempfile.mkdtemp(prefix="palace-report-"), "report.html")
            stage.palace("report", "--html", str(page))
            echo(f"\nThe report for this run: {page}")
            if sys.stdout.isatty():
                webbrowser.open(page.as_uri())
    echo("\nTo start with your own vault: palace init")
