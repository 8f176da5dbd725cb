import json
import os
import sqlite3
import subprocess
import sys
import time

import pytest
from box import BIN, ROOT, Answer, block, respond, shell_call, write

from palace.enforcement import briefing

PAYLOADS = [
    path for client in ("claude-code", "codex") for path in sorted((ROOT / "tests/payloads" / client).glob("*.json"))
]


def process(*arguments, stdin, cwd=None, **variables):
    data = stdin if isinstance(stdin, bytes) else json.dumps(stdin, ensure_ascii=False).encode()
    done = subprocess.run(
        [BIN / "palace-hook", *arguments],
        input=data,
        capture_output=True,
        cwd=cwd,
        env=os.environ | variables,
        timeout=30,
    )
    assert done.returncode == 0
    assert done.stderr == b""
    return Answer(json.loads(done.stdout or "{}"))


@pytest.mark.parametrize("path", PAYLOADS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_recorded_payloads_get_answers_that_both_clients_accept(box, path):
    box.standard("A", "- Be kind.")
    payload = path.read_text().replace("/home/user/project", box.project.as_posix())
    answer = Answer(respond([path.parent.name], payload.encode()))
    assert answer.keys() <= {"hookSpecificOutput"}
    assert answer.get("hookSpecificOutput", {}).get("permissionDecision") in (None, "deny")
    acts = path.stem.startswith(("PreToolUse-Edit", "PreToolUse-Write", "PreToolUse-apply"))
    assert ("Be kind" in answer.refusal) == acts
    assert ("Be kind" in answer.context) == path.stem.startswith(("SessionStart", "SubagentStart"))


def test_the_refusal_opens_the_gate_with_no_server(box):
    box.standard("A", "- Never run `pip`.")
    for passing in (
        box.bash("cat a | rg b; git diff"),
        box.before("Read"),
        box.before("ToolSearch"),
        box.before("mcp__palace__palace_standards"),
    ):
        assert passing == {}
    assert box.before("mcp__github__merge").refusal
    token = box.before("Write", file_path="a.py", content="").token
    assert "acknowledges nothing" in box.bash("palace ack MADEUP").context
    assert box.bash(f"echo palace ack {token}; make").refusal
    assert box.bash(f"palace ack {token}; make", "other").refusal
    assert "Never run" in box.bash(f"palace ack {token} && pip install x").refusal
    assert box.bash("make") == {}
    assert "Acknowledged" in box.cli("ack", token).out


def test_the_servers_token_opens_the_gate_and_the_hooks_satisfies_the_server(box, server):
    box.standard("A", "- Be kind.")
    token = box.hook("SessionStart", source="startup").token
    assert server("acknowledge", tokens=[token])["outstanding"] == []
    box.before("mcp__palace__palace_acknowledge", tokens=[server("standards")["acknowledgment_token"]])
    assert box.bash("make") == {}
    assert "not a token" in box.cli("ack", "MADEUP", code=1).err


def test_an_acknowledgment_is_for_one_context_and_one_version(box):
    box.standard("A", "- Rule a.")
    box.standard("B", "- Rule b.")
    token = box.hook("SessionStart", source="startup").token
    box.bash(f"palace ack {token}")
    assert box.hook("SessionStart", source="resume") == {}
    assert box.bash("make") == {}
    assert "Rule a" in box.hook("SubagentStart", agent_id="sub").context
    assert box.bash(f"palace ack {token}; make", agent_id="sub").refusal
    box.standard("B", "- Rule b, changed.")
    refused = box.bash("make")
    assert "changed" in refused.refusal
    assert "Rule a" not in refused.refusal
    assert "Rule a" in box.hook("SessionStart", source="compact").context
    assert box.bash(f"palace ack {token} {refused.token}; make").refusal


def test_long_standards_arrive_in_parts_under_the_limit(box):
    for number in range(4):
        box.standard(f"S{number}", "\n".join(f"- Rule {number}.{line} 日本語 is long enough." for line in range(220)))
    box.standard("Advice", "Some advice.", "recommended")
    answer, texts = box.hook("SessionStart", source="startup"), []
    assert "did not fit" in answer.context
    assert "palace_standards" in answer.context
    while answer:
        texts.append(answer.refusal or answer.context)
        box.bash(f"palace ack {answer.token}")
        answer = box.bash("make")
    assert max(len(text.encode()) for text in texts) < 10_000
    assert "Some advice" in texts[0]
    assert all(f"Rule {number}.{line} " in "".join(texts) for number in range(4) for line in range(220))


@pytest.mark.parametrize("mode", ["strict", "deliver"])
@pytest.mark.parametrize("limit", [{"paths": "**/*.py"}, {"applies_to": "python"}])
def test_a_limited_standard_arrives_before_the_first_write(box, limit, mode):
    box.configure(settings={"gate": mode})
    box.standard("Py", "- Be pythonic.", **limit)
    assert "pythonic" not in box.hook("SessionStart", source="startup").context
    assert box.before("Write", file_path="a.md", content="") == {}
    refused = box.before("Write", file_path="new.py", content="")
    assert "pythonic" in refused.refusal
    if mode == "strict":
        box.bash(f"palace ack {refused.token}")
    assert box.before("Write", file_path="new.py", content="") == {}


def test_the_gate_gives_way_after_three_refusals_and_checks_go_on(box, monkeypatch):
    box.standard("A", "- Never run `pip`.")
    assert all(box.bash("make").refusal for _ in range(6))  # One batch.
    monkeypatch.setattr(briefing, "_BATCH_SECONDS", 0)
    assert box.bash("make").refusal
    assert box.bash("make").refusal
    opened = box.bash("make")
    assert not opened.refusal
    assert "gate has opened" in opened.notice
    assert box.bash("make") == {}
    assert box.bash("pip list").refusal
    assert "unacknowledged" in box.cli("log").out


def test_gate_settings_and_disabled_projects_are_honoured(box):
    box.standard("A", "- Never run `pip`.")
    box.configure(settings={"gate": "deliver"})
    context = box.hook("SessionStart", source="startup").context
    assert "Never run" in context
    assert "palace ack" not in context
    assert box.bash("make") == {}
    box.configure(settings={"gate": "off"})
    assert box.hook("SessionStart", "s2", source="startup") == {}
    assert box.bash("pip list", "s2").refusal
    box.configure(projects=[{"match": "shop", "enabled": False}])
    assert box.hook("SessionStart", "s3", source="startup") == box.bash("pip list", "s3") == {}


def test_a_denial_reaches_the_model_and_a_warning_comes_once(open_box):
    open_box.standard("A", "- Use `uv`, not `pip`.")
    open_box.standard("B", "- Never run `npm`.", "recommended")
    reason = open_box.bash("pip install x").refusal
    assert all(
        part in reason
        for part in ("Use `uv`, not `pip`.", "pip install x", "Use `uv` instead", "obsidian://open", "palace allow")
    )
    warned = open_box.bash("npm ci")
    assert "Never run `npm`" in warned.context
    assert "permissionDecision" not in warned["hookSpecificOutput"]
    assert open_box.bash("npm ci") == {}


def test_edits_and_patches_are_judged_on_what_they_add(open_box):
    open_box.standard("A", "- Never use `print()`.\n- Never edit `vendor/`.")
    path = str(open_box.file("a.py", "print(1)\r\nx = 1\r\nx = 1\r\n"))

    def patch(body):
        return open_box.before("apply_patch", command=f"*** Begin Patch\n{body}\n*** End Patch\n").refusal

    assert open_box.before("Edit", file_path=path, old_string="x = 1", new_string="x = 2") == {}
    assert (
        "a.py:3"
        in open_box.before("Edit", file_path=path, old_string="x = 1", new_string="print(2)", replace_all=True).refusal
    )
    assert open_box.before(
        "MultiEdit",
        file_path=path,
        edits=[{"old_string": "x", "new_string": "y"}, {"old_string": "y = 1", "new_string": "print(3)"}],
    ).refusal
    assert not patch("*** Update File: a.py\n*** Move to: b.py\n@@\n print(1)\n-x = 1\n+x = 2")
    assert "a.py:2" in patch("*** Update File: a.py\n@@ print(1)\n-x = 1\n+print(2)")
    assert patch("*** Add File: n.py\n+print(1)")
    assert patch("*** Delete File: vendor/x.c")
    assert open_box.before("Write", file_path=str(open_box.root / "scratch.py"), content="print(1)") == {}


def test_the_verdict_is_the_same_from_any_folder(open_box):
    open_box.standard("A", "- Never edit `src/gen/`.", applies_to="project:shop")
    deep = open_box.file("src/deep/a", "").parent
    for folder in (open_box.project, deep, open_box.home):
        call = shell_call(open_box, "") | {"cwd": str(folder), "tool_name": "Write"}
        call["tool_input"] = {"file_path": str(open_box.project / "src/gen/a.py"), "content": ""}
        assert process("claude-code", stdin=call, cwd=folder).refusal


def test_text_is_utf_8_whatever_the_code_page(open_box):
    open_box.standard("A", "- 🛑 Never run `pip`.")
    reason = process("claude-code", stdin=shell_call(open_box, "pip install 日本語"), PYTHONIOENCODING="cp932").refusal
    assert "🛑" in reason
    assert "日本語" in reason


@pytest.mark.parametrize("command", ["make", "pip list"])
def test_neither_a_pass_nor_a_refusal_imports_anything_heavy(open_box, command):
    open_box.standard("A", "- Never run `pip`.\n- Never use `print()`.")
    open_box.standard("B", "- Never run `npm`.", applies_to=f"project:{open_box.project.name}")
    open_box.bash("make")
    script = (
        "import sys; from palace.hooks.invocation import Invocation; "
        "Invocation(['codex']).output_for(sys.stdin.buffer.read()); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(shell_call(open_box, command)), capture_output=True, text=True
    )
    loaded = set(done.stdout.split())
    assert "palace.decision.deciding" in loaded
    assert ("palace.decision.precedence" in loaded) == (command == "pip list")
    assert ("palace.enforcement.stopping" in loaded) == (command == "pip list")
    assert not loaded & {
        "mcp",
        "pydantic",
        "yaml",
        "typer",
        "regex",
        "ast_grep_py",
    }


def test_allow_mute_and_pause(open_box, monkeypatch):
    box = open_box
    box.standard("A", "- Never run `pip`.")
    refusal_id = box.bash("pip list").refusal_id
    assert "pip list" in box.cli("allow", refusal_id).out
    assert box.bash("pip freeze").refusal
    assert box.bash("pip list") == {}
    assert box.bash("pip list").refusal
    rule = box.cli("lint", "--json").json["standards"][0]["rules"][0]["rule_id"]
    elsewhere = write(box.root / "other/go.mod", "").parent
    box.cli("mute", rule, "--for", "1h")
    assert box.bash("pip list") == {}
    assert box.bash("pip list", cwd=str(elsewhere)).refusal
    box.cli("check", "--command", "pip list")
    with monkeypatch.context() as later:
        now = time.time()
        later.setattr(time, "time", lambda: now + 3700)
        assert box.bash("pip list").refusal
    box.cli("mute", rule, "--everywhere")
    assert box.bash("pip list", cwd=str(elsewhere)) == {}
    box.cli("mute", rule, "--undo")
    box.cli("pause")
    assert box.bash("pip list") == {}
    assert "paused" in box.hook("SessionStart", source="startup").notice
    box.cli("resume")
    assert box.bash("pip list").refusal
    assert {"blocked", "waived", "paused"} <= {each["kind"] for each in box.cli("log", "--json").json["events"]}
    for arguments, cause in (
        (("allow", "nope"), "palace log"),
        (("mute", "nope"), "palace lint"),
        (("pause", "--for", "soon"), "30m"),
    ):
        assert cause in box.cli(*arguments, code=2).err


def test_an_agent_cannot_waive_or_rewrite_what_binds_it(open_box):
    box = open_box
    note, part = box.standard("rules/A", "![[Part]]"), box.note("Part.md", "text")
    other = box.standard("B", "text", "recommended")
    for line in (
        "palace allow x",
        "cd /; python -m palace mute y",
        "palace review --accept z",
        f"rm -r '{note.parent}'",
        f"sed -i x '{part}'",
        f"echo > '{box.config}'",
        f"touch '{note.parent}/.palace-ignore'",
    ):
        assert "user" in box.bash(line).refusal, line
    assert "palace_update" in box.before("Write", file_path=str(note), content="").refusal
    assert box.before("Edit", file_path=str(other), old_string="recommended", new_string="required").refusal
    assert (
        box.before("Edit", file_path=str(other), old_string="text", new_string="more")
        == box.bash("palace review --json")
        == {}
    )
    box.hook("SessionStart", "inside", source="startup", cwd=str(box.vault))
    assert box.before("Write", "inside", file_path=str(note), content="") == {}
    box.hook("SessionStart", "wanders", source="startup")
    assert box.before("Write", "wanders", {"cwd": str(box.vault)}, file_path=str(note), content="").refusal


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["claude-code"], b"\xff garbage"),
        (["codex"], b"[]"),
        (["claude-code"], b'{"hook_event_name": "Novel"}'),
        ([], b""),
    ],
)
def test_the_hooks_own_failure_exits_0_and_warns_once(box, arguments, stdin):
    assert process(*arguments, stdin=stdin).notice
    assert process(*arguments, stdin=stdin) == {}


def test_an_unknown_flag_still_leaves_the_checks_on(open_box):
    open_box.standard("A", "- Never run `pip`.")
    answer = process("claude-code", "--novel", stdin=shell_call(open_box, "pip list"))
    assert answer.refusal
    assert "--novel" in answer.notice


@pytest.mark.parametrize("fault", ["locked", "damaged", "newer", "unwritable"])
def test_a_journal_that_cannot_be_used_never_traps_and_never_stops_the_checks(box, fault):
    box.standard("A", "- Never run `pip`.")
    box.bash("ls")
    db = sqlite3.connect(box.journal, isolation_level=None)
    if fault == "locked":
        db.execute("BEGIN IMMEDIATE")
    else:
        db.execute("PRAGMA user_version = 99")
        db.close()
    if fault == "damaged":
        write(box.journal, b"garbage" * 999)
    elif fault == "unwritable":
        box.journal.unlink()
        box.journal.mkdir()
    before = box.journal.read_bytes() if box.journal.is_file() else None
    first, second = box.bash("make"), box.bash("pip list")
    assert not first.refusal
    assert "journal" in first.notice
    assert "Never run" in second.refusal
    assert "journal" not in second.notice
    if fault == "damaged":
        assert [path.read_bytes() for path in box.journal.parent.glob("*.damaged-*")] == [before]
    elif fault == "newer":
        assert box.journal.read_bytes() == before
        assert "newer Palace" in box.cli("pause", code=2).err


def test_a_missing_vault_or_a_broken_config_warns_once_and_the_rules_hold(open_box):
    open_box.standard("A", "- Never run `pip`.")
    open_box.bash("ls")
    open_box.vault.rename(open_box.root / "away")
    assert "missing" in open_box.bash("ls").notice
    assert open_box.bash("ls") == {}
    write(open_box.config, "vaults: [")
    answer = open_box.bash("pip list")
    assert answer.refusal
    assert "invalid YAML" in answer.notice


def test_a_required_check_that_cannot_run_lets_the_action_through_and_says_so(open_box):
    open_box.standard("A", "- Slow." + block(check="text", forbid="(a|aa)+$"))
    for answer in (open_box.before("Write", file_path="a", content="a" * 60 + "!"), open_box.bash("echo 'a")):
        assert not answer.refusal
        assert "not checked" in answer.notice


def test_cursor_gets_its_own_shapes_also_through_claudes_hooks(box):
    box.standard("A", "- Be kind.")

    def cursor(client, event, **fields):
        payload = {
            "cursor_version": "2",
            "conversation_id": "c",
            "workspace_roots": [str(box.project)],
            "hook_event_name": event,
        }
        return respond([client], json.dumps(payload | fields).encode())

    assert "Be kind" in cursor("cursor", "sessionStart")["additional_context"]
    denied = cursor("claude-code", "PreToolUse", tool_name="Shell", tool_input={"command": "make"})
    assert denied["permission"] == "deny"
    cursor(
        "cursor",
        "preToolUse",
        tool_name="MCP:palace_acknowledge",
        tool_input={"tokens": [denied["agent_message"].split("palace ack ")[1][:10]]},
    )
    assert (
        cursor("cursor", "preToolUse", tool_name="Shell", tool_input={"command": "make"})
        == cursor("cursor", "stop")
        == {}
    )
    cursor("cursor", "preCompact")
    assert cursor("cursor", "preToolUse", tool_name="Delete", tool_input={"path": "a"})["permission"] == "deny"


@pytest.mark.parametrize("name", ["New", "rules/New"])
def test_a_new_standard_at_the_top_or_beside_the_others_binds_at_the_next_call(open_box, name):
    open_box.standard("rules/Old", "- Be kind.")
    assert open_box.bash("npm publish") == {}
    open_box.standard(name, "- Never run `npm publish`.")
    assert open_box.bash("npm publish").refusal
