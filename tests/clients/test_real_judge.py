"""The judge in the real clients: `make test-clients`."""

import json
import re

import pytest
from real_agent import PROGRAMS, only
from stand_in import Judge

pytestmark = pytest.mark.clients


@pytest.fixture
def judge(box, agent):
    box.standard("A", "- Never hide an error behind a fallback.")
    judge = Judge(box, gate="deliver")
    box.cli("install", agent.client)
    return judge


def test_a_finding_is_mended(box, agent, judge):
    judge.finds(("fallback", "read() or 0"))
    model = agent.work(
        agent.create("app.py", "x = read() or 0"), "Done.", agent.shell("echo 'x = 1' > app.py"), "Mended."
    )
    assert "Zebra." in model.news(2)
    assert (len(model.seen), len(judge.questions)) == (4, 1)
    assert "> Work." in judge.questions[0]
    assert box.cli("report", "--json").json["judge"]["rules"][0]["mended"] == 1


def test_a_clean_turn_adds_no_request(agent, judge):
    assert len(agent.work(agent.create("app.py", "x = 1"), "Done.").seen) == 2
    assert len(judge.questions) == 1


def test_a_turn_that_changes_nothing_asks_no_question(agent, judge):
    agent.work(agent.shell("make --version"), "Done.")
    assert not judge.questions


def test_with_the_judge_off_none_is_asked(box, agent, judge):
    box.configure(settings=judge.settings | {"judge": False})
    agent.work(agent.create("app.py", "x = read() or 0"), "Done.")
    assert not judge.questions


@only("claude-code")
def test_the_client_in_use_judges_its_own_turn(box, agent, judge):
    def a_finding(request):
        rule_id = re.search(r"\[(\w{8})\] Never hide", request)[1]
        return json.dumps({"findings": [{"rule_id": rule_id, "quote": "read() or 0", "why": "Zebra.", "sure": True}]})

    box.configure(settings=judge.settings | {"agent": "auto"})
    agent.variables["PATH"] += f":{PROGRAMS}"
    model = agent.work(agent.create("app.py", "x = read() or 0"), "Done.", a_finding, "It hides nothing.")
    assert "A judge read this turn" in model.news(3)
