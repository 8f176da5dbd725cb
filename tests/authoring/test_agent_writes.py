"""`palace enforce --agent`: the user's agent writes the checks."""

import json
import os
import sqlite3

import psutil
import pytest
from box import snapshot, write
from lessons import KEY
from stand_in import ClaudeConversation, StandIn

BANS_WHAT_IS_NAMED = """
def ban(name):
    return {"check": "command", "forbid": name, "bad": name + " now", "good": "ls"}
named = {rule_id: re.search(r"Leave (\\w+) alone", text) for text, rule_id in rules.items()}
answer = json.dumps({"checks": [{"rule_id": key, "check": ban(name[1])} for key, name in named.items() if name]})
"""


@pytest.fixture
def agent(box):
    box.file("AGENTS.md", "- Leave stripe alone.\n- Keep it simple.\n")
    box.commit()
    agent = StandIn(box)
    agent.does(BANS_WHAT_IS_NAMED + "print(answer)")
    return agent


def enforce(box, code=0):
    return box.cli("enforce", "--agent", "--yes", code=code)


def test_one_command_makes_the_config_the_vault_and_the_notes(box):
    box.config.unlink()
    box.file("AGENTS.md", "- Never run `pip`.\n")
    (box.home / ".claude").mkdir()
    assert "palace install claude-code" in box.cli("enforce", "--yes").out
    assert box.cli("check", "--command", "pip list", code=1)
    assert snapshot(box.home / ".claude") == {}


def test_the_agents_checks_bind_after_the_yes_and_not_before(box, agent):
    shown = box.cli("enforce", "--agent", code=1).out
    assert all(words in shown for words in ("It is sent 2 rules", "tokens", "forbids running `stripe`"))
    assert snapshot(box.vault) == {}
    enforce(box)
    assert box.bash("stripe charge").refusal
    assert len(agent.questions) == 1


def test_yes_alone_starts_no_agent_and_reads_no_conversation(box, agent):
    ClaudeConversation(box, "old").runs("stripe charge")
    assert "conversation" not in box.cli("enforce", "--yes").out
    assert agent.questions == []


def test_run_again_it_asks_only_about_what_is_new(box, agent):
    enforce(box)
    enforce(box)
    box.file("AGENTS.md", "- Leave stripe alone.\n- Keep it simple.\n- Leave psql alone.\n")
    enforce(box)
    _, second = agent.questions
    assert ("Leave psql alone" in second, "Leave stripe alone" in second) == (True, False)
    assert box.bash("psql").refusal


def test_the_question_is_the_same_in_another_folder(box, agent, monkeypatch):
    box.cli("enforce", "--agent", code=1)
    elsewhere = box.root / "other/shop"
    box.git("clone", "-q", box.project, elsewhere)
    box.git("remote", "remove", "origin", cwd=elsewhere)
    monkeypatch.chdir(elsewhere)
    monkeypatch.setenv("XDG_STATE_HOME", str(box.root / "state"))
    box.cli("enforce", "--agent", code=1)
    first, second = agent.questions
    assert first == second
    assert str(box.root) not in first


def test_a_failed_check_and_a_hit_on_good_code_go_back_for_mending(box, agent):
    box.file("AGENTS.md", "- Leave stripe alone.\n- Nothing is shown but by the logger.\n")
    box.file("cli.py", "print('usage')\n")
    box.commit()
    agent.does("""
mending = "Your check:" in question
ban = {"check": "command", "forbid": "stripe" if mending else "strip", "bad": "stripe now", "good": "ls"}
quiet = {"check": "text", "paths": "*.py", "forbid": "print", "bad": "print(1)", "good": "log(1)"}
checks = [ban, quiet | ({"except": "cli.py"} if mending else {})]
print(json.dumps({"checks": [{"rule_id": key, "check": check} for key, check in zip(rules.values(), checks)]}))
""")
    enforce(box)
    assert "cli.py:1" in agent.questions[1]
    assert box.bash("stripe now").refusal
    writes = (box.before("Write", file_path=str(box.project / name), content="print(2)") for name in ("a.py", "cli.py"))
    assert [bool(answer.refusal) for answer in writes] == [True, False]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("sys.exit('Error: not logged in')", "is not logged in"),
        ("sys.exit('429 Too Many Requests')", "rate limit"),
        ("print('Here are some thoughts.')", "answered in prose"),
        ("print(answer[:-9])", "cut short"),
        ("print(json.dumps({'checks': 'none'}))", "wrong form"),
    ],
)
def test_a_failure_is_named_and_the_next_run_goes_on_from_there(box, agent, script, cause):
    box.file("web/AGENTS.md", "- Leave vercel alone.\n")
    agent.does(f"{BANS_WHAT_IS_NAMED}\nif 'vercel' in question:\n    time.sleep(0.3); {script}\nelse: print(answer)")
    assert cause in enforce(box, code=1).err
    assert box.bash("stripe").refusal
    agent.does(BANS_WHAT_IS_NAMED + "print('Gladly:\\n```json\\n' + answer + '\\n```')")
    enforce(box)
    assert box.bash("cd web && vercel").refusal
    assert len(agent.questions) == 3


def test_an_agent_that_hangs_is_ended(box, agent):
    box.configure(settings=agent.settings | {"agent_seconds": 1})
    agent.does(f"Path({str(box.root / 'pid')!r}).write_text(str(os.getpid())); time.sleep(600)")
    assert "gave no answer within 1 s" in enforce(box, code=1).err
    assert not psutil.pid_exists(int((box.root / "pid").read_text()))


def test_with_no_client_it_says_what_to_install(box, agent, monkeypatch):
    box.configure()
    monkeypatch.setenv("PATH", os.defpath)
    assert "No agent was found" in enforce(box, code=2).err


def test_what_is_private_is_never_sent(box, agent):
    box.file(".gitignore", "mine.md\n")
    box.file("mine.md", "- Leave zebra alone.\n")
    box.file("AGENTS.md", f"- Leave stripe alone, whose key is {KEY}.\n\n@mine.md\n")
    box.file(".env", "PASSWORD=hunter2\n")
    box.commit()
    enforce(box)
    assert [word for word in (KEY, "zebra", "hunter2") if word in "".join(agent.questions)] == []


def test_an_answer_reaches_only_the_rules_that_were_asked_about_and_runs_nothing(box, agent):
    box.standard("Mine", "- Be kind.")
    other = box.cli("lint", "Mine", "--json").json["standards"][0]["rules"][0]["rule_id"]
    gate = {"check": "ran", "command": "touch ran", "bad": "ls", "good": "touch ran", "trusted": True}
    agent.does(f"print(json.dumps({{'checks': [{{'rule_id': key, 'check': {gate!r}}} for key in ({other!r}, 'x')]}}))")
    enforce(box)
    assert "touch ran" not in json.dumps([text.decode() for text in snapshot(box.vault).values()])
    assert not (box.project / "ran").exists()


def test_a_long_file_is_asked_about_in_parts(box, agent):
    rules = [f"- Leave tool{number} alone. {'It is there for a reason. ' * 38}" for number in range(300)]
    assert len(write(box.project / "AGENTS.md", "\n".join(rules)).read_text()) > 300_000
    enforce(box)
    assert max(map(len, agent.questions)) < 30_000
    assert all(box.bash(f"tool{number}").refusal for number in (0, 150, 299))


def test_each_use_is_recorded(box, agent):
    enforce(box)
    with sqlite3.connect(box.journal) as journal:
        ((details,),) = journal.execute("SELECT data FROM events WHERE kind = 'consulted'")
    assert json.loads(details)["tokens"] > 1000
