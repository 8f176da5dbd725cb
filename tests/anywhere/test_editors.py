"""Cursor, VS Code and OpenCode, by their payloads; and clients that Palace cannot read."""

import itertools
import json

import pytest
from box import respond

_moments = itertools.count()


@pytest.fixture
def shop(box):
    box.configure(settings={"gate": "deliver"})
    box.standard("A", "- Never force-push.\n- Never use `print()`.\n- Run `pytest` before you finish.")
    box.file("a.py", "log(1)\n")
    box.commit()
    return box


def send(box, client, event, **fields):
    payload = {"hook_event_name": event, "session_id": "s", "cwd": str(box.project), **fields}
    return respond([client], json.dumps(payload).encode())


def vs_code(box, event, installed_for="copilot", **fields):
    stamp = f"2026-01-01T00:00:00.{next(_moments):03}Z"
    return send(box, installed_for, event, timestamp=stamp, **fields).get("hookSpecificOutput", {})


def write_a_file(box, hook, tool, before, after, **given):
    hook(before, tool_name=tool, tool_input=given, tool_use_id="1")
    box.file("b.py", "y = 2\n")
    hook(after, tool_name=tool, tool_input=given, tool_use_id="1", tool_response="")


def test_cursors_model_reads_the_refusal(shop):
    answer = send(shop, "cursor", "preToolUse", tool_name="Shell", tool_input={"command": "git push -f", "cwd": ""})
    assert answer["permission"] == "deny"
    assert "Never force-push" in answer["user_message"]


@pytest.mark.parametrize("status", ["completed", "aborted", "error"])
def test_only_a_completed_turn_of_cursors_is_sent_back(shop, status):
    def hook(event, **fields):
        return send(shop, "cursor", event, **fields)

    write_a_file(shop, hook, "Write", "preToolUse", "postToolUse", file_path="b.py", content="y = 2\n")
    assert ("followup_message" in hook("stop", status=status)) == (status == "completed")


REPLACEMENT = {"filePath": "a.py", "oldString": "log", "newString": "print"}


@pytest.mark.parametrize("installed_for", ["copilot", "claude-code"])
@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("run_in_terminal", {"command": "git push --force"}),
        ("create_and_run_task", {"task": {"command": "git", "args": ["push", "--force"]}}),
        ("create_file", {"filePath": "c.py", "content": "print(1)\n"}),
        ("replace_string_in_file", REPLACEMENT),
        ("multi_replace_string_in_file", {"replacements": [REPLACEMENT | {"filePath": "none.md"}, REPLACEMENT]}),
        ("apply_patch", {"input": "*** Begin Patch\n*** Add File: c.py\n+print(1)\n*** End Patch"}),
    ],
)
def test_vs_codes_tools_are_checked(shop, installed_for, tool, given):
    answer = vs_code(shop, "PreToolUse", installed_for, tool_name=tool, tool_input=given)
    assert answer["permissionDecision"] == "deny"


def test_vs_code_gets_the_standards_and_is_sent_back(shop):
    def hook(event, **fields):
        return vs_code(shop, event, **fields)

    assert "force-push" in hook("SessionStart", source="new")["additionalContext"]
    write_a_file(shop, hook, "create_file", "PreToolUse", "PostToolUse", filePath="b.py", content="y = 2\n")
    assert "pytest" in hook("Stop", stop_hook_active=False)["reason"]


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("bash", {"command": "git push --force", "workdir": "."}),
        ("edit", REPLACEMENT),
        ("apply_patch", {"patchText": "*** Begin Patch\n*** Add File: c.py\n+print(1)\n*** End Patch"}),
    ],
)
def test_opencodes_tools_are_checked(shop, tool, given):
    assert "Palace blocked" in send(shop, "opencode", "PreToolUse", tool_name=tool, tool_input=given)["refusal"]


@pytest.mark.parametrize(
    "call",
    [
        {"tool_name": "execute_command", "tool_input": {"command": "git push --force"}},
        {"tool_name": "Bash", "tool_input": {"script": "git push --force"}},
        {"tool_name": "Write", "tool_input": {"target": "a.py", "content": "print(1)"}},
        {"tool": {"name": "shell"}},
    ],
)
def test_a_call_that_cannot_be_read_is_named_once(shop, call):
    assert "cannot read" in shop.hook("PreToolUse", **call).notice
    assert "cannot read" not in shop.hook("PreToolUse", **call).notice


def test_a_slash_command_is_no_shell_line(shop):
    assert not shop.before("SlashCommand", command="/review the diff").notice


@pytest.mark.parametrize("client", ["cursor", "copilot", "opencode"])
def test_an_unknown_event_is_named(shop, client):
    assert "does not know the event" in str(send(shop, client, "beforeEverything"))
