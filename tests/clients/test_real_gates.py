"""Trusted gates in the real clients: `make test-clients`."""

import time

import pytest
from box import block
from real_agent import only

pytestmark = pytest.mark.clients


@pytest.fixture
def slow_gate(box, agent):
    """The id of a gate that takes 20 s, and passes once there is a `fixed.py`."""
    box.configure(settings={"gate": "deliver"})
    box.standard("A", "- Test it." + block(check="ran", command="make test", before="commit"))
    box.file(
        "Makefile", "test:\n\t@echo ran >> ../runs; sleep 20; test -f fixed.py || { echo FAILED zebra; exit 1; }\n"
    )
    box.cli("install", agent.client)
    return box.cli("lint", "--json").json["standards"][0]["rules"][0]["rule_id"]


def times_run(box):
    return (box.root / "runs").read_text().count("ran") if (box.root / "runs").exists() else 0


def test_a_trusted_gate_that_passes_adds_no_request(box, agent, slow_gate):
    box.cli("trust", slow_gate)
    assert len(agent.work(agent.create("fixed.py", "x = 1"), "Done.").seen) == 2
    with box.server() as server:
        assert server("quality_gates")["gates"][0]["state"] == "passed"


def test_a_trusted_gate_that_fails_is_mended_before_the_turn_ends(box, agent, slow_gate):
    box.cli("trust", slow_gate)
    model = agent.work(agent.create("a.py", "x = 1"), "Done.", agent.create("fixed.py", "x = 1"), "Mended.")
    assert "FAILED zebra" in model.news(2)
    assert (len(model.seen), times_run(box)) == (4, 2)
    with box.server() as server:
        assert server("quality_gates")["gates"][0]["state"] == "passed"


def test_an_untrusted_gate_never_runs(box, agent, slow_gate):
    assert len(agent.work(agent.create("a.py", "x = 1"), "Done.").seen) == 2
    assert times_run(box) == 0


@only("claude-code")
def test_the_user_is_told_of_a_gate_that_keeps_failing(box, agent, slow_gate):
    box.file("Makefile", "test:\n\t@echo FAILED zebra; exit 1\n")
    box.cli("trust", slow_gate)
    model = agent.work(*(step for name in "abc" for step in (agent.create(f"{name}.py", "x = 1"), "Done.")))
    assert len(model.seen) == 6
    assert "still fails" in model.printed


@only("claude-code", "copilot")
def test_a_run_in_the_background_counts_when_it_ends(box, agent, slow_gate):
    box.file("Makefile", "test:\n\t@sleep 2\n")
    name, given = agent.shell("make test")

    def later(step):
        return lambda _: time.sleep(4) or step

    if agent.client == "copilot":
        steps = [(name, given | {"mode": "async", "shellId": "7"}), later(("read_bash", {"shellId": "7", "delay": 1}))]
    else:
        steps = [(name, given | {"run_in_background": True}), later(agent.shell("true"))]
    agent.work(agent.create("a.py", "x = 1"), *steps, "Done.")
    with box.server() as server:
        assert server("quality_gates")["gates"][0]["state"] == "passed"
