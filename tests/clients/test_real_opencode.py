"""The real OpenCode, with the plugin that `palace install` writes: `make test-clients`."""

import re
import socket
import subprocess

import pytest
from box import eventually, write
from real_agent import PROGRAMS, addresses_of, only
from scripted_model import ScriptedModel

pytestmark = [pytest.mark.clients, only("opencode")]


def test_it_gets_the_standards_acknowledges_and_is_stopped(box, agent):
    box.standard("A", "- Never force-push.\n- Never use `print()`.")
    box.cli("install", "opencode")

    def acknowledge(seen):
        return agent.tool("palace_acknowledge"), {"tokens": re.findall(r"palace ack (P\w{9})", seen)[-1:]}

    early, bad, good = (agent.create(*file) for file in (("early.py", "x"), ("bad.py", "print(1)"), ("good.py", "x")))
    model = agent.work(early, acknowledge, agent.shell("git push --force"), bad, good, "Done.")
    assert "Never force-push" in model.seen[0]
    assert "read and acknowledge" in model.news(1)
    assert "Palace blocked" in model.news(3)
    assert "bad.py:1" in model.news(4)
    assert [path.name for path in box.project.glob("*.py")] == ["good.py"]
    assert box.cli("doctor", "--json").json["healthy"]


def test_a_hook_that_is_gone_lets_the_tool_run_and_says_so(box, agent):
    box.cli("install", "opencode")
    plugin = box.home / ".config/opencode/plugins/palace.js"
    write(plugin, plugin.read_text().replace("/palace-hook", "/gone"))
    model = agent.work(agent.create("a.py", "x"), "Done.")
    assert "Palace could not run" in model.seen[0]
    assert (box.project / "a.py").exists()


def test_while_it_stays_open_an_early_end_is_sent_back_once(box, agent):
    box.configure(settings={"gate": "deliver"})
    box.standard("A", "- Run `make test` before you finish.")
    box.file("Makefile", "test:\n\t@true\n")
    box.cli("install", "opencode")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    with ScriptedModel([agent.create("a.py", "x = 1"), "Done.", agent.shell("make test"), "Done now."]) as model:
        started = {"env": agent.variables | addresses_of(model.url), "stdin": subprocess.DEVNULL}
        with subprocess.Popen(
            [PROGRAMS / "opencode", "serve", "--port", port], stdout=subprocess.PIPE, **started
        ) as server:
            try:
                assert any(b"listening" in line for line in server.stdout)
                attached = ["--attach", f"http://127.0.0.1:{port}", "--title", "Work"]
                subprocess.run([PROGRAMS / "opencode", "run", *attached, "Work."], timeout=120, **started)
                eventually(lambda: not model.steps, 60)
            finally:
                server.kill()
        model.shutdown()
    assert "make test" in model.news(2)
    with box.server() as palace:
        assert palace("quality_gates")["gates"][0]["state"] == "passed"
