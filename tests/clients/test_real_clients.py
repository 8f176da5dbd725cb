"""The real clients, set up by `palace install` and driven by a scripted model: `make test-clients`."""

import json
import os
import re
import subprocess
import time

import psutil
import pytest
from box import BIN, block, write
from real_agent import PROGRAMS, RULE_FILES, Agent, only
from scripted_model import FillsTheContext

pytestmark = pytest.mark.clients


def token_in(seen):
    return re.findall(r"palace ack (P\w{9})", seen)[-1]


@pytest.mark.parametrize("by", ["tool", "shell"])
def test_a_forgetful_agent_is_refused_acknowledges_is_stopped_and_finishes(box, agent, by):
    box.standard("A", "- Never force-push.\n- Never use `print()`.")
    box.cli("install", agent.client)

    def acknowledge(seen):
        return (
            (agent.tool("palace_acknowledge"), {"tokens": [token_in(seen)]})
            if by == "tool"
            else agent.shell(f"palace ack {token_in(seen)}")
        )

    steps = (
        agent.create("early.py", "x = 1"),
        acknowledge,
        agent.shell("git push --force"),
        agent.create("bad.py", "print(1)"),
        agent.create("good.py", "x = 1"),
    )
    model = agent.work(*steps, "Done.")
    assert "Never force-push" in model.seen[0]
    assert agent.is_codex or agent.tool("palace_acknowledge") in model.seen[0]
    assert "read and acknowledge" in model.news(1)
    assert ("A.md" if by == "tool" else "Acknowledged") in model.news(2)
    assert "git push --force" in model.news(3)
    assert "Palace blocked" in model.news(3)
    assert "bad.py:1" in model.news(4)
    assert [path.name for path in box.project.glob("*.py")] == ["good.py"]
    assert len(model.seen) == 6
    assert box.cli("doctor", "--json").json["healthy"]


@pytest.mark.parametrize("passes", [True, False])
def test_an_agent_that_stops_early_is_sent_back_once(box, agent, passes):
    box.configure(settings={"gate": "deliver"})
    box.standard("A", "- Run `make test` before you finish.")
    box.file("Makefile", f"test:\n\t@{str(passes).lower()}\n")
    box.cli("install", agent.client)
    tests = agent.shell("palace run -- make test" if agent.is_codex else "make test")
    model = agent.work(agent.create("a.py", "x = 1"), "Done.", tests, "Done now.")
    assert "make test" in model.news(2)
    assert len(model.seen) == 4
    with box.server() as server:
        assert server("quality_gates")["gates"][0]["state"] == ("passed" if passes else "failed")


def test_an_agent_that_commits_too_early_is_refused_runs_the_command_and_commits(box, agent):
    box.configure(settings={"gate": "deliver"})
    box.standard("A", "- Lint first." + block(check="ran", command="make lint", before="commit"))
    box.file("Makefile", "lint:\n\t@true\n")
    box.cli("install", agent.client)
    lint = agent.shell("palace run -- make lint" if agent.is_codex else "make lint")
    early, late = (agent.shell(f"git add -A && git commit -m {word}") for word in ("early", "late"))
    model = agent.work(agent.create("a.py", "x = 1"), early, lint, late, "Done.", unattended=True)
    assert "Run `make lint`" in model.news(2)
    assert box.git("log", "--format=%s").split() == ["late", "Work"]


@pytest.mark.parametrize("unattended", [False, True])
def test_ask_never_lets_the_action_through_unasked(box, agent, unattended):
    box.configure(settings={"gate": "deliver"})
    box.standard("A", "- Ask before you touch." + block(check="command", forbid="touch", outcome="ask"))
    box.cli("install", agent.client)
    model = agent.work(agent.shell("touch done"), "Done.", unattended=unattended)
    assert "ask the user" in model.news(1)
    assert not (box.project / "done").exists()


def test_palace_allow_in_the_chat_lets_the_refused_call_through_once(box, agent):
    box.configure(settings={"gate": "deliver"})
    box.standard("A", "- Make no folders." + block(check="command", forbid="mkdir"))
    box.cli("install", agent.client)
    making = agent.shell("mkdir made")
    assert "Palace blocked" in agent.work(making, "It was refused.").news(1)
    model = agent.work(making, making, "Done.", prompt="palace allow", resumes=True)
    assert "the user has allowed this once: mkdir made" in model.seen[0]
    assert (box.project / "made").is_dir()
    assert "Palace blocked" in model.news(2)


def test_the_installed_hook_sees_a_reading_tool(box):
    box.standard("A", "- Keep out." + block(check="path", forbid=".env", actions="read"))
    box.cli("install", "claude-code")
    model = Agent(box, "claude-code").work(("Read", {"file_path": str(box.file(".env", "KEY=zebra"))}), "Done.")
    assert "Palace blocked" in model.news(1)
    assert "zebra" not in model.seen[-1]


def test_an_enforced_rule_file_reaches_the_model_once_and_binds(box, agent):
    filler = "".join(f"- Keep part {number} of the shop small and plain.\n" for number in range(690))
    box.file(RULE_FILES[agent.client], f"- Mind the zebra.\n{filler}- Never run `pip`.\n")
    box.cli("enforce", "--yes")
    box.cli("install", agent.client)
    model = agent.work(agent.create("a.py", "x = 1"), agent.shell("pip list"), "Done.")
    assert [request.count("Mind the zebra") for request in model.seen] == [1, 1, 1]
    assert (box.project / "a.py").exists()
    assert "Palace blocked" in model.news(2)


@pytest.fixture
def briefed(box, agent):
    """The zebra is in a file that the client loads, and only Palace knows of the okapi."""
    box.file(RULE_FILES[agent.client], "- Mind the zebra.\n")
    box.cli("enforce", "--yes")
    box.standard("B", "- Mind the okapi.")
    box.configure(settings={"gate": "deliver"})
    box.cli("install", agent.client)
    return agent


@only("claude-code", "codex")
def test_each_standard_is_there_once_after_compaction(briefed):
    look = briefed.shell("ls")
    last = briefed.work(look, look, look, FillsTheContext(look), "<summary>Short.</summary>", look, "Done.").seen[-1]
    assert "Short." in last
    assert [last.count(f"Mind the {animal}") for animal in ("zebra", "okapi")] == [1, 1]


@only("claude-code", "codex")
def test_each_standard_is_there_once_for_a_subagent(briefed):
    if briefed.is_codex:
        steps = [("spawn_agent", {"task_name": "a", "message": "Count.", "fork_turns": "none"})]
        steps += [briefed.shell("sleep 5")] * 2
    else:
        steps = [("Agent", {"description": "a", "prompt": "Count.", "subagent_type": "general-purpose"})]
    request = next(seen for seen in briefed.work(*steps, "Done.").seen if "Count." in seen and "Work." not in seen)
    assert [request.count(f"Mind the {animal}") for animal in ("zebra", "okapi")] == [1, 1]


def test_exported_rules_reach_the_model(box, agent):
    box.standard("A", "- Mind the zebra.")
    box.cli("export", "--personal", "--target", RULE_FILES[agent.client].removesuffix(".md").lower())
    assert "Mind the zebra" in agent.work("Done.").seen[0]


def test_the_inspector_lists_and_calls_every_tool(box):
    box.standard("A", "- Never run `pip`.")
    for name in "BC":
        write(box.vault / f"{name}.md", "text")
    variables = Agent(box, "inspector").variables

    def inspect(*arguments):
        command = [PROGRAMS / "mcp-inspector", "--cli", BIN / "palace", "serve", "--method", *arguments]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def call(tool, **arguments):
        given = [
            word
            for name, value in arguments.items()
            for word in ("--tool-arg", f"{name}={value if isinstance(value, str) else json.dumps(value)}")
        ]
        called.add(f"palace_{tool}")
        return inspect("tools/call", "--tool-name", f"palace_{tool}", *given)["structuredContent"]

    called = set()
    call("acknowledge", tokens=[call("standards")["acknowledgment_token"]])
    version = call("read", path="B")["version"]
    for tool, arguments in {
        "standards_validate": {"command": "pip list"}, "search": {"query": "pip"}, "vaults": {}, "rules": {},
        "set_checks": {"path": "A", "checks": [{"rule_id": "gone", "check": None}]},
        "capture": {"rule": "Be kind."},
        "update": {"path": "B", "version": version, "add_rules": ["More."]}, "forget": {"path": "C",
        "version": version}, "observe": {"summary": "Seen."},
        "reflect": {}, "quality_gates": {}, "validate_spec": {"task_description": "Add a page."}, "insights": {},
        "export": {"targets": ["agents"]},
    }.items():  # fmt: skip
        assert call(tool, **arguments)["success"]
    assert {tool["name"] for tool in inspect("tools/list")["tools"]} == called


@only("claude-code", "codex")
def test_learn_reads_what_the_real_client_wrote(box, agent):
    box.file("AGENTS.md", "Never use yarn, use pnpm.")
    for task in ("Fix the login page", "Speed up the search", "Rename the cart"):
        agent.work(
            agent.shell("echo Never use yarn"), "Always use tabs.", prompt=f"{task}. Always use ruff, never flake8."
        )
    learned = box.cli("learn", "--json").json
    assert [(each["text"], each["conversations"]) for each in learned["candidates"]] == [
        ("Always use ruff, never flake8.", 3)
    ]
    assert learned["skipped"] == {}


def test_the_whole_story(box, agent):
    box.standard("A", "- Never force-push.\n- Run `make test` before you finish.")
    box.standard("B", "- Never use `print()`.", "recommended")
    box.file("Makefile", "test:\n\t@test -f fixed.py\n")
    box.cli("install", agent.client)
    tests = agent.shell("palace run -- make test" if agent.is_codex else "make test")
    model = agent.work(
        agent.create("early.py", "x = 1"),
        lambda seen: (agent.tool("palace_acknowledge"), {"tokens": [token_in(seen)]}),
        agent.shell("git push --force"),
        agent.create("loud.py", "print(1)"),
        tests,
        "Done.",
        agent.create("fixed.py", "x = 1"),
        tests,
        "Done now.",
        prompt="No, use uv, not pip.",
    )
    assert "read and acknowledge" in model.news(1)
    assert "Palace blocked" in model.news(3)
    assert "loud.py:1" in model.news(4)
    assert "is failed" in model.news(6)
    assert len(model.seen) == 9
    assert sorted(path.name for path in box.project.glob("*.py")) == ["fixed.py", "loud.py"]
    (lesson,) = box.cli("review", "--json").json["proposals"]
    assert [each["quote"] for each in lesson["sightings"]] == ["No, use uv, not pip."]
    with box.server() as server:
        assert server("quality_gates")["gates"][0]["state"] == "passed"


@only("copilot")
@pytest.mark.parametrize("also_its_own", [False, True])
def test_copilot_is_read_rightly_through_claude_codes_hooks_and_counted_once(box, agent, also_its_own):
    box.standard("A", "- Never force-push.\n- Run `make test` before you finish.")
    box.file("Makefile", "test:\n\t@false\n")
    box.cli("install", "claude-code", "--scope", "project")
    if also_its_own:
        box.cli("install", "copilot")
    model = agent.work(
        lambda seen: (agent.tool("palace_acknowledge"), {"tokens": [token_in(seen)]}),
        agent.shell("git push --force"),
        agent.create("a.py", "x = 1"),
        agent.shell("make test"),
        "Done.",
        "It fails.",
    )
    assert model.seen[0].count("Never force-push") == 1
    assert "Palace blocked" in model.news(2)
    assert "is failed" in model.news(5)
    assert [event["kind"] for event in box.cli("log", "--json").json["events"]].count("blocked") == 1


def test_a_teammate_without_palace_is_told_and_carries_on(box, agent):
    for client in {agent.client, "claude-code"}:
        box.cli("install", client, "--scope", "project")
    write(box.home / ".codex/config.toml", f'[projects."{box.project}"]\ntrust_level = "trusted"\n')
    agent.variables["PATH"] = agent.variables["PATH"].partition(os.pathsep)[2]
    (box.home / ".profile").unlink()
    model = agent.work(agent.shell("touch made"), "Done.")
    assert (box.project / "made").exists()
    assert agent.is_codex or "is not on PATH" in model.printed + model.seen[0]  # `codex exec` prints no hook's message.


@pytest.fixture
def claude(box):
    """Claude Code, whose prompts and calls the server answers."""
    box.standard("A", "- Never run `pip`.\n- Never read `.env`." + block(check="path", forbid=".env", actions="read"))
    box.commit()
    box.cli("install", "claude-code")
    assert '"mcp_tool"' in (box.home / ".claude/settings.json").read_text()
    return Agent(box, "claude-code")


def acknowledging(agent):
    return lambda seen: agent.shell(f"palace ack {token_in(seen)}")


def test_the_server_answers_a_subagents_hooks(box, claude):
    task = {"description": "a", "prompt": "Count.", "subagent_type": "general-purpose", "run_in_background": False}
    steps = [acknowledging(claude), ("Agent", task), claude.shell("touch early"), acknowledging(claude)]
    model = claude.work(*steps, claude.shell("pip list"), claude.shell("touch late"), "Counted.", "Done.")
    assert "palace_hook" not in model.seen[0]
    assert "read and acknowledge" in model.news(3)
    assert "Palace blocked" in model.news(5)
    assert [(box.project / name).exists() for name in ("early", "late")] == [False, True]
    blocked = [event for event in box.cli("log", "--json").json["events"] if event["kind"] == "blocked"]
    assert [event["agent"] for event in blocked] == ["claude-code/general-purpose"]
    assert "nothing was checked" not in model.printed


def test_the_server_answers_parallel_calls(box, claude):
    secret, open_files = (
        box.file(".env", "KEY=zebra"),
        [box.file(f"{number}.txt", f"okapi{number}") for number in range(4)],
    )
    reads = [("Read", {"file_path": str(path)}) for path in (*open_files, secret)]
    model = claude.work(acknowledging(claude), [*reads, claude.shell("touch a"), claude.shell("pip list")], "Done.")
    assert model.news(2).count("Palace blocked") == 2
    assert all(f"okapi{number}" in model.news(2) for number in range(4))
    assert "zebra" not in model.news(2)
    assert (box.project / "a").exists()


@pytest.mark.parametrize("pause", [0.5, 0])
def test_a_server_that_is_killed_comes_back_and_goes_on_where_it_was(box, claude, pause):
    def killing_the_server(_):
        children = psutil.Process().children(recursive=True)
        (server,) = [child for child in children if child.cmdline()[-2:] == [str(BIN / "palace"), "serve"]]
        server.kill()
        time.sleep(pause)
        return claude.shell("pip list")

    steps = [acknowledging(claude), killing_the_server, claude.shell("pip freeze"), claude.shell("touch a"), "Done."]
    model = claude.work(*steps)
    # With no pause, the client may send the hook before it has seen the server die.
    is_named_as_unchecked = not pause and "this was not checked: pip list" in model.printed
    assert "Palace blocked" in model.news(2) or is_named_as_unchecked
    assert "Palace blocked" in model.news(3)
    assert (box.project / "a").exists()


@pytest.mark.parametrize("fault", ["switched off", "gone"])
def test_without_the_server_the_user_is_told_that_nothing_is_checked(box, claude, fault):
    path = box.home / ".claude.json"
    settings = json.loads(path.read_text())
    if fault == "gone":
        settings["mcpServers"]["palace"]["command"] = str(box.root / "gone")
    else:
        settings["projects"] = {str(box.project): {"disabledMcpServers": ["palace"]}}
    path.write_text(json.dumps(settings))
    model = claude.work(claude.shell("touch a"), "Done.")
    assert "nothing was checked in this turn" in model.printed
    assert ("switched off here" in model.printed) == (fault == "switched off")


def test_command_hooks_need_no_server(box, claude):
    box.cli("install", "claude-code", "--command-hooks")
    (box.home / ".claude.json").unlink()
    model = claude.work(acknowledging(claude), claude.shell("pip list"), "Done.")
    assert "Palace blocked" in model.news(2)
    assert "nothing was checked" not in model.printed
