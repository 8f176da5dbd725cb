"""Install over each earlier release, outside the checkout: `make test-upgrade`. It needs history and an index."""

import json
import os
import subprocess
import sys

import pytest
from box import ROOT, snapshot, write

import palace

pytestmark = pytest.mark.skipif(not os.environ.get("UPGRADE"), reason="run by `make test-upgrade`")
RELEASES = {"1.0": "6863d72", "1.1": "6d4900f"}


def run(*command, stdin=None, **options):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("release", RELEASES)
def test_an_upgrade_keeps_everything_and_runs_the_readmes_first_screen(tmp_path, source, release):
    home, project, programs = tmp_path / "home", tmp_path / "shop", tmp_path / "venv/bin"
    scratch = {"cwd": project, "env": {"HOME": str(home), "PATH": f"{programs}:/usr/bin:/bin"}}
    write(project / "CLAUDE.md", "- Use `uv`, never bare `pip`.\n")
    home.mkdir()
    run("git", "init", "-q", **scratch)
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "pip", "install", "-q", f"git+{ROOT.as_uri()}@{RELEASES[release]}")
    run("palace", "init", home / "vault", **scratch)
    run("palace", "install", "claude-code", **scratch)
    write(home / "vault/Git.md", "---\nai_binding: required\n---\n- Never force-push.\n")
    line = json.loads((home / ".claude/settings.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]

    def hook(event, **fields):
        payload = {"session_id": "s", "cwd": str(project), "hook_event_name": event, **fields}
        return run("sh", "-c", line, stdin=json.dumps(payload), **scratch)

    def stored():
        return [snapshot(home / folder) for folder in ("vault", ".config", ".claude")]

    def only_proposal():
        [proposal] = json.loads(run("palace", "review", "--json", **scratch))["proposals"]
        return proposal

    hook("UserPromptSubmit", prompt="tabs, not spaces")
    files_before, proposal_before = stored(), only_proposal()

    if source == "wheel":
        run(programs / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path / "dist", ROOT)
        [package] = tmp_path.glob("dist/*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    run(programs / "pip", "install", "-qU", package)
    assert palace.__version__ in run("palace", "--version", **scratch)
    assert stored() == files_before
    assert only_proposal().items() >= proposal_before.items()
    assert "Never force-push" in hook("PreToolUse", tool_name="Bash", tool_input={"command": "git push -f"})

    run("palace", "enforce", "--yes", **scratch)
    run("palace", "review", **scratch)
    hook("SessionStart", source="startup")
    assert "Found: pip install flask" in hook(
        "PreToolUse", tool_name="Bash", tool_input={"command": "cd api && pip install flask"}
    )
    run("palace", "doctor", **scratch)
