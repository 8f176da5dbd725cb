"""`palace demo`."""

import json
import sys
import tempfile
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from palace.cli.output import echo
from palace.demo.stage import TESTS, Stage, expect

_CORRECTIONS = ("No, use pnpm, not npm.", "We use pnpm here, never npm!", "stop using npm, this repo is on pnpm")


def _scene(title: str) -> None:
    echo(f"\n{title}", "cyan")


def _act(what: str) -> None:
    echo(f"   {what}", "yellow")


def _show(text: str, lines: int = 5) -> None:
    kept = [line for line in text.splitlines() if line.strip() and not line.startswith("Note: ")]
    echo("\n".join(f"   {line[:150]}" for line in kept[:lines]))


def _set_up(stage: Stage) -> None:
    _scene("1. You run: palace enforce. Your agent writes the checks; here a script stands in for it")
    screen = stage.palace("enforce", "--agent", "--audit", "--yes")
    expect("would have caught 2 slips" in screen, "the past conversation was not read")
    _show(screen[screen.index("CLAUDE.md: ") :], 30)


def _stop_a_slip(stage: Stage) -> None:
    _scene("2. A slip is stopped before it happens")
    stage.hook("SessionStart", source="startup")
    stage.hook("UserPromptSubmit", prompt="Add the tax to the cart")
    _act("agent writes: tax = float(total) * 0.2")
    refusal = stage.write("cart.py", "tax = float(total) * 0.2\n").refusal
    expect("in cents" in refusal, "the agent's check did not block")
    _show(refusal, 4)


def _overrule(stage: Stage) -> None:
    _scene("3. You have the last word")
    _act("agent$ fly deploy")
    _show(stage.command("fly deploy").refusal, 2)
    _act("you: palace allow")
    _show(stage.hook("UserPromptSubmit", prompt="palace allow").notice)
    _act("agent$ fly deploy")
    expect(not stage.command("fly deploy").refusal, "the allowed command was refused")
    _show("(passes)")


def _run_a_gate(stage: Stage) -> None:
    _scene("4. Palace runs a gate that you trust, so work comes back passing")
    rules = json.loads(stage.palace("lint", "--json"))["standards"][0]["rules"]
    gate = next(rule["rule_id"] for rule in rules if TESTS in rule["text"])
    _act(f"you$ palace trust {gate}")
    stage.palace("trust", gate)
    _act("agent writes a line with a space at its end, and says: Done.")
    stage.write("cart.py", "tax = total // 5 \n")
    sent_back = stage.hook("Stop", last_assistant_message="Done.").sent_back
    expect("trailing whitespace" in sent_back, "the gate did not send the agent back")
    _show(sent_back)


def _learn(stage: Stage) -> None:
    _scene("5. What you keep saying becomes a note that is checked")
    for number, message in enumerate(_CORRECTIONS, 1):
        _act(f"you, in conversation {number}: {message}")
        notice = stage.hook("UserPromptSubmit", f"lesson-{number}", prompt=message).notice
    expect("learned" in notice, "nothing was learned")
    _show(notice.replace(" To undo", "\nTo undo"))
    _act("agent$ npm install")
    warning = stage.command("npm install").context
    expect(warning, "the learned rule did not warn")
    _show(warning, 3)


def demo(
    report: Annotated[bool, typer.Option("--report", help="Also show the report page for this run.")] = False,
) -> None:
    """See it all work, in a temporary folder. Nothing of yours is read or changed.

    Example: palace demo --report
    """
    with tempfile.TemporaryDirectory(prefix="palace-demo-", ignore_cleanup_errors=True) as home:
        stage = Stage(Path(home).resolve())
        for scene in (_set_up, _stop_a_slip, _overrule, _run_a_gate, _learn):
            scene(stage)
        if report:
            page = Path(tempfile.mkdtemp(prefix="palace-report-"), "report.html")
            stage.palace("report", "--html", str(page))
            echo(f"\nThe report for this run: {page}")
            if sys.stdout.isatty():
                webbrowser.open(page.as_uri())
    echo("\nTo start, in a project of your own: palace enforce")
