"""What a check's outcome does, in the hook and in a report; and the tools that the hook sees."""

import json

import pytest
from box import block


def decision(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


def ban(box, outcome, binding="required"):
    box.standard("A", "- Mind the database." + block(check="command", forbid="psql", outcome=outcome), binding)


@pytest.mark.parametrize(
    ("outcome", "binding", "reported", "severity"),
    [
        ("block", "required", "block", "error"),
        ("warn", "required", "warn", "warning"),
        ("ask", "required", "ask", "warning"),
        ("block", "recommended", "warn", "warning"),
        ("ask", "recommended", "warn", "warning"),
    ],
)
def test_a_violation_reports_its_outcome(box, server, outcome, binding, reported, severity):
    ban(box, outcome, binding)
    report = server("standards_validate", command="psql")
    assert [(found["outcome"], found["severity"]) for found in report["violations"]] == [(reported, severity)]
    assert report["compliant"] is (severity == "warning")


@pytest.mark.parametrize(("outcome", "binding"), [("warn", "required"), ("ask", "recommended")])
def test_a_warning_lets_the_call_run(open_box, outcome, binding):
    ban(open_box, outcome, binding)
    answer = open_box.bash("psql")
    assert decision(answer) is None
    assert "Mind the database" in answer.context


def test_ask_uses_the_clients_prompt_each_time(open_box):
    ban(open_box, "ask")
    assert [decision(open_box.bash("psql")) for _ in range(2)] == ["ask", "ask"]
    assert [event["kind"] for event in open_box.cli("log", "--json").json["events"]] == ["asked", "asked"]


def test_ask_refuses_where_the_client_would_not_ask_until_the_user_allows_it_once(open_box):
    ban(open_box, "ask")
    refused = open_box.bash("psql", client="codex")
    assert decision(refused) == "deny"
    assert "ask the user" in refused.refusal
    open_box.cli("allow", refused.refusal_id)
    assert [decision(open_box.bash("psql", client="codex")) for _ in range(2)] == [None, "deny"]


def test_a_block_wins_over_a_question(open_box):
    ban(open_box, "ask")
    open_box.standard("B", "- Never run `pip`.")
    assert decision(open_box.bash("psql && pip list")) == "deny"


def test_a_reminder_comes_once_a_conversation_and_not_with_a_refusal(open_box):
    ban(open_box, "remind")
    open_box.standard("B", "- Never run `pip`.")
    assert "Mind the database" not in json.dumps(open_box.bash("psql; pip list"))
    assert "Mind the database" in open_box.bash("psql").context
    assert open_box.bash("psql -l") == {}
    assert "Mind the database" in open_box.bash("psql", session="s2").context


def test_a_reminder_is_no_violation_and_comes_first_among_the_unchecked(box, server):
    box.standard("A", "- Be kind.\n- Keep migrations reversible." + block(check="path", forbid="db/", outcome="remind"))
    report = server("standards_validate", file="db/1.sql", content="")
    assert report["violations"] == []
    assert [rule["requirement"] for rule in report["unchecked"]] == ["Keep migrations reversible.", "Be kind."]


def test_a_gate_that_only_reminds_does_so_at_the_first_relevant_edit(open_box):
    open_box.standard("A", "- Try it by hand." + block(check="ran", command="make demo", when="ui/", outcome="remind"))
    assert open_box.before("Write", file_path="a.py", content="") == {}
    assert "Try it by hand" in open_box.before("Write", file_path="ui/a.py", content="").context
    open_box.write("ui/a.py", "x")
    assert open_box.stop() == {}


def test_writing_the_test_that_a_reminder_asks_for_draws_no_reminder(open_box):
    open_box.standard("A", "- Add a test." + block(check="changed", when="*.go", require="*_test.go", outcome="remind"))
    assert open_box.before("Write", file_path="a_test.go", content="") == {}
    assert "Add a test" in open_box.before("Write", file_path="a.go", content="").context


@pytest.mark.parametrize(
    ("tool", "refused"),
    [("WebFetch", True), ("mcp__db__drop", True), ("mcp__db__read", False), ("Glob", False), ("ToolSearch", False)],
)
def test_a_tool_is_judged_by_its_name(open_box, tool, refused):
    open_box.standard("A", "- Stay local." + block(check="tool", forbid="Web*, mcp__db__*, Tool*", allow="*__read"))
    assert bool(open_box.before(tool).refusal) is refused


def test_a_reading_tool_is_checked_and_needs_no_acknowledgment(box):
    box.standard("A", "- Keep out." + block(check="path", forbid=".env", actions="read"))
    assert "reading .env" in box.before("Read", file_path=str(box.project / ".env")).refusal
    assert box.before("Read", file_path=str(box.project / "a.py")) == box.before("TodoWrite") == {}


@pytest.mark.parametrize(
    ("tool", "refused"),
    [
        ("mcp__github__create_pull_request", True),
        ("mcp__gitlab__updateMergeRequest", True),
        ("mcp__github__create_pull_request_review", False),
        ("mcp__github__create_issue", False),
    ],
)
def test_a_pull_request_made_by_an_mcp_tool_is_checked(open_box, tool, refused):
    open_box.standard("A", "- Title it well." + block(check="pr", format="conventional"))
    assert bool(open_box.before(tool, title="Add a cart").refusal) is refused
    assert open_box.before(tool, title="feat: add a cart") == {}


@pytest.mark.parametrize("command", ["check --command pip", "lint", "standards", "doctor"])
def test_a_pause_is_named_where_it_would_look_like_a_pass(box, command):
    box.standard("A", "- Never run `pip`.")
    box.cli("pause")
    said = box.cli(*command.split(), code=None)
    assert "Palace is paused" in said.out + said.err
