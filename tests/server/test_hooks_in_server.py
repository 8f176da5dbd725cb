"""Claude Code's prompts and calls, answered by the server that is already running."""

import json
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from box import block, connect, respond, write
from mcp import StdioServerParameters

from palace import folders
from palace.hooks import deadline
from palace.server.app import build


def handlers(box, folder=None):
    settings = json.loads(((folder or box.home) / ".claude/settings.json").read_text())
    return {
        event: [hook for entry in entries for hook in entry["hooks"]] for event, entries in settings["hooks"].items()
    }


def events_by_server(box, folder=None):
    return {event for event, hooks in handlers(box, folder).items() if hooks[0]["type"] == "mcp_tool"}


def beside_server(box, event, **fields):
    payload = {"session_id": "s1", "cwd": str(box.project), "hook_event_name": event, **fields}
    return respond(["claude-code", "--beside-server"], json.dumps(payload).encode()).get("systemMessage", "")


def test_install_gives_the_server_prompts_and_calls_unless_told_otherwise(box):
    box.cli("install", "claude-code")
    assert events_by_server(box) == {"UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"}
    assert "--beside-server" in handlers(box)["Stop"][0]["command"]
    box.cli("install", "claude-code", "--scope", "project")
    assert events_by_server(box, box.project) == set()
    for flags in (["--command-hooks"], []):  # The choice is remembered.
        box.cli("install", "claude-code", *flags)
        assert events_by_server(box) == set()
        assert "--beside-server" not in handlers(box)["Stop"][0]["command"]
    box.cli("install", "claude-code", "--no-command-hooks")
    assert "PreToolUse" in events_by_server(box)
    assert {name: len(hooks) for name, hooks in handlers(box).items() if len(hooks) > 1} == {"Stop": 2}


@pytest.mark.parametrize("flags", [[], ["--command-hooks"]])
def test_doctor_proves_the_handlers_and_says_when_an_install_differs(box, flags):
    box.cli("install", "claude-code", *flags)
    assert "differs" not in box.cli("doctor").out
    path = box.home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["PreToolUse"][0]["matcher"] = "Bash"
    path.write_text(json.dumps(settings))
    assert "differs from what Palace would write now" in box.cli("doctor").out
    box.cli("install", "claude-code")
    assert "differs" not in box.cli("doctor").out


def test_a_whole_turn_goes_through_the_server(box):
    box.standard("A", "- Never force-push.\n- Run `make test` before you finish.")
    box.file("Makefile", "test:\n\t@test -f fixed.py\n")
    with box.hooks_in_server():
        token = box.hook("SessionStart", source="startup").token
        box.say('{"looks": "like JSON"}')
        assert "read and acknowledge" in box.bash("make").refusal
        box.bash(f"palace ack {token}")
        assert "Never force-push" in box.bash("git push --force").refusal
        assert "read and acknowledge" in box.bash("make", agent_id="sub").refusal
        box.write("a.py", "x = 1")
        box.run("make test")
        assert "is failed" in box.stop()["reason"]
        box.write("fixed.py", "x = 1")
        box.run("make test")
        assert box.stop(again=True) == {}


def test_the_tool_is_not_listed_and_not_served_over_http(box, server):
    assert "palace_hook" not in [tool.name for tool in server.ask("list_tools").tools]
    with connect(build(shared=True)) as shared:
        assert shared.ask("call_tool", "palace_hook", {"hook_event_name": "PreToolUse"}).is_error


@pytest.mark.parametrize("others", [0, 250])
def test_an_edited_note_binds_at_the_very_next_call(open_box, others):
    box = open_box
    for number in range(others):
        box.note(f"notes/{number}.md", "text")
    box.note("notes/Plain.md", "text")
    with box.hooks_in_server():
        for number in range(10):
            time.sleep(0.06)  # So that the first come before the watcher has begun, and the last after.
            name = f"notes/{number}" if number % 2 else "notes/Plain"
            box.standard(name, f"- Never run `tool{number}`.")
            assert box.bash(f"tool{number}").refusal


def test_parallel_calls_each_get_their_own_verdict(open_box):
    open_box.standard("A", "- Never run `pip`.")
    lines = [f"{program} run{number}" for number in range(15) for program in ("pip", "make")]
    with open_box.hooks_in_server(), ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda line: open_box.bash(line, tool_use_id=line), lines))
    assert [f"Found: {line}" in answer.refusal for line, answer in zip(lines, answers, strict=True)] == [
        True,
        False,
    ] * 15


def test_a_trial_runs_in_another_process(open_box, monkeypatch):
    box = open_box
    box.standard("A", "- Keep quiet.")
    box.file("a.py", "print(1)\n")
    box.commit()
    log = box.root / "parents"
    wrapper = f'#!/bin/sh\n[ "$3" = ls-files ] && echo $PPID >> {log}\nexec {shutil.which("git")} "$@"\n'
    write(box.root / "bin/git", wrapper).chmod(0o755)
    monkeypatch.setenv("PATH", f"{box.root / 'bin'}:{os.environ['PATH']}")
    with box.server() as server:
        check = {"check": "text", "forbid": "print", "bad": "print(1)", "good": "log(1)"}
        given = [{"rule_id": server("rules")["rules"][0]["rule_id"], "check": check}]
        assert server("set_checks", path="A", checks=given)["results"][0]["trial"]["files"] == {"tried": 1, "hit": 1}
    assert str(os.getpid()) not in log.read_text().split()


def test_the_server_keeps_the_deadline_and_says_so(open_box, monkeypatch):
    open_box.standard("A", "- Keep out." + block(check="path", forbid=".env", actions="stage"))
    write(open_box.root / "bin/git", "#!/bin/sh\nsleep 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{open_box.root / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setattr(deadline, "SECONDS", 0.3)
    with open_box.hooks_in_server():
        assert "not checked" in open_box.bash("git add -A").notice
        time.sleep(1.5)  # So that the abandoned work ends within this test's scratch home.


def test_the_user_is_told_of_each_turn_in_which_the_server_did_not_answer(box):
    assert "nothing was checked" in beside_server(box, "Stop")
    with box.hooks_in_server():
        box.say("Go on.")
        assert box.stop() == {}
        assert box.stop(again=True) == {}
    assert "nothing was checked" in beside_server(box, "Stop")
    assert box.stop() == {}  # A hook that has every event needs no server.
    box.cli("pause")
    assert beside_server(box, "Stop") == ""


def test_a_server_that_is_switched_off_is_named_at_the_start_and_by_doctor(box):
    box.cli("install", "claude-code")
    assert beside_server(box, "SessionStart", source="startup") == ""
    path = box.home / ".claude.json"
    switched_off = {"projects": {str(box.project): {"disabledMcpServers": ["palace"]}}}
    path.write_text(json.dumps(json.loads(path.read_text()) | switched_off))
    assert "nothing is checked" in beside_server(box, "SessionStart", source="startup")
    assert "nothing is checked" in box.cli("doctor", code=1).out


def test_a_call_whose_beginning_the_server_missed_is_named_at_its_end(open_box):
    with open_box.hooks_in_server():
        assert open_box.run("true") == open_box.run("touch a") == {}
        ended = open_box.hook("PostToolUse", tool_name="Bash", tool_input={"command": "make"}, tool_use_id="missed")
    assert "not checked: make" in ended.notice


def test_a_call_that_outlasts_a_prompt_is_not_taken_for_missed(open_box):
    with open_box.hooks_in_server():
        open_box.bash("make", tool_use_id="long")
        open_box.say("And then?")
        assert open_box.hook("PostToolUse", tool_name="Bash", tool_input={"command": "make"}, tool_use_id="long") == {}


def test_a_server_that_stopped_in_the_turn_is_named_at_its_end(box):
    with connect(
        StdioServerParameters(command=sys.executable, args=["-m", "palace", "serve"], env=dict(os.environ))
    ) as server:
        server.hook(
            {"session_id": "s1", "cwd": str(box.project), "hook_event_name": "UserPromptSubmit", "prompt": "Go."}
        )
    assert "its server stopped" in beside_server(box, "Stop")


def test_a_server_starts_on_the_last_good_config_and_takes_the_mended_one(open_box):
    box = open_box
    box.standard("A", "- Never run `pip`.")
    assert box.bash("pip list").refusal
    write(Path(folders.config_file()), "vaults: [")
    with box.hooks_in_server():
        refused = box.bash("pip list")
        assert refused.refusal
        assert "last good configuration" in refused.notice
        box.configure(projects=[{"match": "*", "enabled": False}])
        assert not box.bash("pip list").refusal
