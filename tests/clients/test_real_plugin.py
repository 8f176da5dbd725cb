"""The repository as a marketplace of the real Claude Code: `make test-clients`."""

import shutil
import subprocess

import pytest
from box import BIN, ROOT, write
from real_agent import PROGRAMS, only

pytestmark = [pytest.mark.clients, only("claude-code")]


@pytest.fixture
def plugged_in(box, agent):
    """The machine has uv, and no Palace. With no network, the libraries come from those that make has fetched."""
    market = box.root / "market"
    for name in filter(None, box.git("ls-files", "-z", cwd=ROOT).split("\0")):
        shutil.copy(ROOT / name, write(market / name, b""))
    (tools := box.root / "tools").mkdir()
    for name in ("uv", "uvx"):
        shutil.copy(BIN / name, tools)
    agent.variables["PATH"] = agent.variables["PATH"].replace(str(BIN), str(tools))
    write(box.home / ".profile", "")
    write(box.home / ".config/uv/uv.toml", f"no-index = true\nfind-links = ['{ROOT / '.clients/wheels'}']\n")
    agent.variables |= {"UV_PYTHON": str((BIN / "python").resolve())}
    for arguments in (
        ("validate", "--strict", market),
        ("validate", "--strict", market / ".claude-plugin/plugin.json"),
        ("marketplace", "add", market),
        ("install", "palace@palace"),
    ):
        done = subprocess.run([PROGRAMS / "claude", "plugin", *arguments], env=agent.variables, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
    box.configure(settings={"gate": "deliver"})
    box.standard("A", "- Never force-push, not even on a Tuesday." + "\n- Never run `npm publish`.")
    return agent


def test_the_plugin_brings_the_server_the_hooks_the_skills_and_the_command(box, plugged_in):
    model = plugged_in.work(plugged_in.shell("npm publish"), plugged_in.shell("palace standards"), "Done.")
    assert "not even on a Tuesday" in model.seen[0]
    assert "mcp__plugin_palace_palace__palace_acknowledge" in model.seen[0]
    assert "make-palace-enforce-my-rules" in model.seen[0]
    assert "Palace blocked" in model.news(1)
    assert "personal:A.md" in model.news(2)
    assert "the plugin is enabled" in box.cli("doctor").out


def test_beside_a_direct_install_each_event_is_answered_once(box, plugged_in):
    box.cli("install", "claude-code")
    model = plugged_in.work(plugged_in.shell("npm publish"), "Done.")
    assert model.seen[0].count("not even on a Tuesday") == 1
    assert "mcp__plugin_palace" not in model.seen[0]
    assert model.news(1).count("Palace blocked") == 1
    assert box.cli("log").out.count("blocked") == 1
