"""`palace audit`: past conversations, held to today's rules."""

import json

import pytest
from box import block, snapshot, write
from lessons import KEY
from stand_in import ClaudeConversation

RULES = "- Never run `pip`.\n- Never use `eval()`.\n- Test it." + block(check="ran", command="make test", when="*.py")


@pytest.fixture
def ruled(open_box):
    open_box.standard("A", RULES)
    open_box.commit()
    return open_box


def tallies(box, *arguments):
    rows = box.cli("audit", "--json", *arguments).json["rules"]
    return {row["requirement"]: (row["applied"], row["broken"]) for row in rows}


def test_each_rule_has_how_often_it_applied_and_was_broken(ruled):
    past = ClaudeConversation(ruled, "one").user("Go on.").runs("ls").runs(f"pip install x --token {KEY}")
    past.writes("a.py", "eval(x)").writes("b.py", "y = 1").says("Done.")
    past.user("And?").writes("b.py", "y = 2").runs("make test").says("Done.")
    before = snapshot(ruled.project), snapshot(ruled.vault)
    report = ruled.cli("audit", "--json").json
    assert tallies(ruled) == {"Never run `pip`.": (1, 1), "Never use `eval()`.": (3, 1), "Test it.": (2, 1)}
    assert report["conversations"] == 1
    assert {sample["conversation"] for row in report["rules"] for sample in row["samples"]} == {"one"}
    assert KEY not in json.dumps(report)
    assert (snapshot(ruled.project), snapshot(ruled.vault)) == before


def test_it_runs_nothing_even_if_a_gate_is_trusted(ruled):
    ruled.file("Makefile", "test:\n\ttouch ran\n")
    ruled.cli("trust", ruled.cli("lint", "--json").json["standards"][0]["rules"][2]["rule_id"])
    ClaudeConversation(ruled, "one").runs("touch ran").writes("a.py", "x = 1").says("Done.")
    assert tallies(ruled)["Test it."] == (1, 1)
    assert not (ruled.project / "ran").exists()


def test_only_this_project_and_this_span_count(ruled):
    (ruled.root / "other").mkdir()
    ClaudeConversation(ruled, "other", cwd=ruled.root / "other").runs("pip list")
    ClaudeConversation(ruled, "old", days_ago=40).runs("pip list")
    ClaudeConversation(ruled, "new").runs("pip list")
    assert [tallies(ruled, *span)["Never run `pip`."] for span in ((), ("--since", "30d"))] == [(2, 2), (1, 1)]


@pytest.mark.parametrize(
    "records",
    [
        [
            ("event_msg", {"item": {"type": "CommandExecution", "command": ["pip", "list"], "cwd": "."}}),
            (
                "event_msg",
                {"item": {"type": "FileChange", "changes": {"a.py": {"type": "add", "content": "eval(x)"}}}},
            ),
        ],
        [
            ("response_item", {"name": "shell", "call_id": "1", "arguments": '{"command": ["sh", "-c", "pip list"]}'}),
            ("response_item", {"call_id": "1", "output": "Exit code: 0"}),
            ("response_item", {"name": "apply_patch", "input": "*** Add File: a.py\n+eval(x)\n*** End Patch"}),
        ],
    ],
)
def test_both_forms_of_codexs_transcripts_are_read(ruled, records):
    place = {"id": "one", "cwd": str(ruled.project)}
    every = [("session_meta", place), *records, ("event_msg", {"type": "task_complete"})]
    lines = (json.dumps({"type": kind, "payload": body}) for kind, body in every)
    write(ruled.home / ".codex/sessions/2026/rollout.jsonl", "\n".join(lines))
    assert set(tallies(ruled).values()) == {(1, 1)}


def test_a_torn_or_strange_line_is_named_and_the_rest_is_read(ruled):
    past = ClaudeConversation(ruled, "one").add("user", message=7).runs("pip list")
    write(past.path, '{"type": "us\n' + past.path.read_text())
    done = ruled.cli("audit")
    assert "1 slip" in done.out
    assert "torn line (1), unknown record (1)" in done.err


def test_an_agent_may_not_read_the_conversations(ruled):
    assert ruled.bash("palace audit --json").refusal


def test_enforce_shows_what_a_check_would_have_stopped_before_it_binds(open_box):
    open_box.file("AGENTS.md", "- Never run `pip`.\n")
    ClaudeConversation(open_box, "one").runs("pip install flask")
    shown = open_box.cli("enforce", "--audit", code=1).out
    assert "would have spoken 1 of 1 time" in shown
    assert "pip install flask" in shown
    assert "would have caught 1 slip" in open_box.cli("enforce", "--audit", "--yes").out


def test_the_report_charts_the_latest_audit(ruled):
    ClaudeConversation(ruled, "one", days_ago=14).runs("pip list")
    ClaudeConversation(ruled, "two").runs("pip list")
    pages = []
    for _ in range(2):
        ruled.cli("report", "--html", ruled.root / "report.html")
        pages.append((ruled.root / "report.html").read_text("utf-8"))
        ruled.cli("audit")
    assert ["past conversations" in page for page in pages] == [False, True]
