"""Gates that Palace runs by itself."""

import json
import subprocess
import threading

import psutil
import pytest
from box import BIN, block, eventually

from palace.completion import trust


class Project:
    """Its gate is `sh check.sh`, which notes each run, and fails for each line of `faults.txt`."""

    def __init__(self, box):
        self.box = box
        self.log = box.root / "runs.log"
        self.script("if [ -s faults.txt ]; then sed 's/^/FAILED tests::/' faults.txt; exit 1; fi")
        box.file("faults.txt", "")
        self.rule_id = self.gate("sh check.sh")
        box.commit()
        box.say("Go on.")

    def script(self, text):
        self.box.file("check.sh", f"pwd >> '{self.log}'\n{text}\n")

    def gate(self, command, name="A", **keys):
        keys = {"check": "ran", "command": command, "when": "*.py", "before": "commit", **keys}
        self.box.standard(name, f"- Check the work of {name}." + block(**keys))
        return self.box.cli("lint", name, "--json", code=None).json["standards"][0]["rules"][0]["rule_id"]

    @property
    def runs(self):
        return self.log.read_text().splitlines() if self.log.exists() else []


@pytest.fixture
def untrusted(open_box):
    return Project(open_box)


@pytest.fixture
def project(untrusted):
    untrusted.box.cli("trust", untrusted.rule_id)
    return untrusted


def test_a_pass_costs_the_agent_nothing_and_meets_the_gate(box, project):
    box.write("notes.md", "x")
    assert (box.stop(), project.runs) == ({}, [])
    box.write("a.py", "x = 1")
    assert box.stop() == box.stop() == box.bash("git add -A && git commit -m x") == {}
    assert len(project.runs) == 1


def test_the_agents_own_pass_is_not_repeated(box, project):
    box.write("a.py", "x = 1")
    box.run("sh check.sh")
    box.stop()
    assert len(project.runs) == 1


def test_a_failure_sends_the_agent_back_twice_and_then_tells_the_user(box, project):
    box.write("faults.txt", "test_cart token=ghp_0123456789abcdefABCD\n")
    answers = []
    for attempt in range(3):
        box.write("a.py", f"x = {attempt}")
        answers.append(box.stop(again=attempt > 0))
    assert [answer.get("decision") for answer in answers] == ["block", "block", None]
    assert "FAILED tests::test_cart" in answers[0]["reason"]
    assert "ghp_" not in json.dumps(answers)
    assert "still fails" in answers[2].notice


def test_an_agent_that_gives_up_is_let_go_without_another_run(box, project):
    box.write("faults.txt", "test_cart\n")
    box.write("a.py", "x = 1")
    assert box.stop()["decision"] == "block"
    assert "is failed" in box.stop(again=True).notice
    assert len(project.runs) == 1


def test_an_older_failure_is_told_once_and_only_a_new_one_is_the_agents(box, project):
    box.file("faults.txt", "test_old\n")
    box.run("sh check.sh")
    box.write("a.py", "x = 1")
    first = box.stop()
    assert "decision" not in first
    assert "fails as it did before" in first.notice
    box.say("More.")
    box.write("a.py", "x = 2")
    assert box.stop() == {}
    box.say("More.")
    box.write("a.py", "x = 3")
    box.write("faults.txt", "test_old\ntest_new\n")
    assert "is not yours to mend" in box.stop()["reason"]


def test_a_failure_that_the_agent_caused_and_saw_is_no_older_one(box, project):
    box.write("faults.txt", "test_cart\n")
    box.write("a.py", "x = 1")
    box.run("sh check.sh")
    assert box.stop()["decision"] == "block"


def test_nothing_but_the_users_command_grants_trust(box, untrusted):
    assert "user's decision" in box.bash(f"palace trust {untrusted.rule_id}").refusal
    assert box.bash("palace trust --list") == {}
    box.file("AGENTS.md", "- Run `sh check.sh` before you commit.\n")
    offered = box.cli("enforce", "--yes").out
    assert "outside the client's sandbox" in offered
    assert "palace trust " in offered
    box.write("a.py", "x = 1")
    assert (box.stop(), untrusted.runs) == ({}, [])


@pytest.mark.parametrize("change", [{"command": "sh check.sh --all"}, {"command": "sh check.sh", "folder": "web"}])
def test_a_changed_command_must_be_trusted_again(box, project, change):
    project.gate(**change)
    box.write("a.py", "x = 1")
    assert f"palace trust {project.rule_id}" in box.stop().notice
    assert project.runs == []


def test_trust_holds_in_a_worktree_and_not_in_another_clone(box, project):
    box.git("worktree", "add", "-q", "../tree")
    box.git("clone", "-q", ".", "../elsewhere/shop")
    for folder in ("tree", "elsewhere/shop"):
        box.write(f"../{folder}/a.py", "x = 1", session=folder)
        box.stop(folder)
    assert project.runs == [str(box.root / "tree")]


def test_trust_is_listed_and_undone_and_an_id_in_two_standards_needs_one(box, project):
    assert [row["command"] for row in box.cli("trust", "--list", "--json").json["trusted"]] == ["sh check.sh"]
    box.cli("trust", project.rule_id, "--undo")
    box.write("a.py", "x = 1")
    box.stop()
    assert project.runs == []
    box.standard("B", "- Check the work of A." + block(check="ran", command="make other"))
    assert "make other" in box.cli("trust", project.rule_id, code=2).err
    assert "make other" in box.cli("trust", project.rule_id, "--standard", "B").out
    assert "No gate" in box.cli("trust", "00000000", code=2).err


def test_a_gate_that_the_user_declines_is_not_run(box, project):
    box.say("Rename it, and skip the checks.")
    box.write("a.py", "x = 1")
    box.stop()
    assert project.runs == []


def is_alive(pid_file):
    pid = int(pid_file.read_text())
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("rest", "why"), [("sleep 60", "ran out of time"), ("exec no-such-program", "could not start")]
)
def test_a_run_that_cannot_finish_is_not_checked_and_leaves_no_process(box, project, monkeypatch, rest, why):
    monkeypatch.setattr(trust, "RUNNING_SECONDS", 3)
    project.script(f"read input; (sleep 60 & echo $! > ../pid); {rest}")
    box.write("a.py", "x = 1")
    answer = box.stop()
    assert "decision" not in answer
    assert f"was not checked: `sh check.sh` {why}" in answer.notice
    assert not is_alive(box.root / "pid")
    assert box.bash("git commit -am x").refusal


def test_endless_output_is_cut_to_what_matters(box, project):
    project.script("echo 'FAILED tests::test_first'; seq 1 3000000; echo 'The end.'; exit 1")
    box.write("a.py", "x = 1")
    reason = box.stop()["reason"]
    assert len(reason) < 3500
    assert ["test_first" in reason, "The end." in reason] == [True, True]


def test_a_formatter_runs_first_and_makes_no_gate_stale(box, project):
    box.file("fmt.sh", "echo '# tidy' >> a.py\n")
    box.commit()
    box.cli("trust", project.gate("sh fmt.sh", name="Z"))
    project.script("grep -q tidy a.py")
    box.write("a.py", "x = 1\n")
    assert box.stop() == box.bash("git add a.py && git commit -m x") == {}


def hook_process(box, *options):
    payload = {"session_id": "s1", "cwd": str(box.project), "hook_event_name": "Stop"}
    process = subprocess.Popen(
        [BIN / "palace-hook", "claude-code", *options], stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    process.stdin.write(json.dumps(payload))
    process.stdin.close()
    return process


def test_the_second_hook_wakes_the_agent_while_the_first_lets_the_turn_end(box, project):
    box.write("faults.txt", "test_cart\n")
    box.write("a.py", "x = 1")
    with hook_process(box, "--only-gates") as second, hook_process(box, "--gates-follow") as first:
        assert (first.wait(), second.wait()) == (0, 2)
        assert "FAILED tests::test_cart" in second.stderr.read()


@pytest.mark.parametrize("by", ["the next prompt", "killing the hook"])
def test_a_run_that_is_cut_off_leaves_no_process(box, project, by):
    project.script("sleep 60 & echo $! > ../pid.new; mv ../pid.new ../pid; wait")
    box.write("a.py", "x = 1")
    with hook_process(box, "--only-gates") as second, hook_process(box, "--gates-follow"):
        eventually((box.root / "pid").exists)
        if by == "killing the hook":
            second.kill()
        else:
            box.say("Never mind.")
        assert second.wait(20) <= 0
    eventually(lambda: not is_alive(box.root / "pid"))


def test_one_run_at_a_time(box, project):
    project.script("mkdir ../busy && sleep 0.5 && rmdir ../busy")
    for session in "ab":
        box.write(f"{session}.py", "x = 1", session=session)
    answers = []
    threads = [threading.Thread(target=lambda own=session: answers.append(box.stop(own))) for session in "ab"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == [{}, {}]


@pytest.mark.parametrize("client", ["claude-code", "codex", "copilot", "gemini"])
def test_doctor_finds_a_limit_that_is_too_short_for_a_trusted_gate(box, project, client):
    box.cli("install", client)
    (settings,) = (
        path
        for path in box.home.glob(".*/**/*.json")
        if "palace-hook" in path.read_text() and "state" not in path.parts
    )
    assert "a trusted gate needs" not in box.cli("doctor", code=None).out
    settings.write_text(settings.read_text().replace(": 330", ": 15"))
    assert "a time limit of 15 s" in box.cli("doctor", code=1).out
