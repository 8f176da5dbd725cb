"""Reading a run rightly, and the gates that real rules ask for."""

import os
import shlex

import pytest
from box import block, cases

from palace.completion.summaries import status_in


def gate(box, command="pytest", **keys):
    box.standard("A", "- The gate." + block(**{"check": "ran", "command": command, "before": "commit", **keys}))
    box.file("web/a.py", "x = 0")
    box.commit()
    box.write("web/a.py", "x = 1")


def printing(output, code=0):
    return f"printf '%s\\n' {shlex.quote(output)}; exit {code}"


def commit(box, **fields):
    return box.bash("git commit -am x", **fields)


@cases("summaries")
def test_a_runners_summary_is_read(case):
    assert [status_in(case[outcome]) for outcome in ("passed", "failed")] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("line", "output", "expected"),
    [
        ("pytest | tail", "=== 4 passed in 1.2s ===", "passed"),
        ("pytest | tail", "=== 1 failed, 3 passed in 1.2s ===", "failed"),
        ("pytest || true", "4 passed in 1.2s", "passed"),
        ("pytest | head -1", "collected 4 items", "unconfirmed"),
        ("pytest | grep passed", "4 passed in 1.2s", "unconfirmed"),
        ("pytest || true", "", "palace run"),
        ("pytest -q > log; echo exit: $?", "exit: 0", "passed"),
        ("pytest -q > log; echo exit: $?", "exit: 2", "failed"),
        ("pytest && ruff check | tail", "Found 3 errors.", "passed"),
        ("ruff check | tail; pytest | tail", "Found 3 errors.\n4 passed in 1.2s", "passed"),
        ("ruff check | tail; pytest | tail", "All checks passed!", "unconfirmed"),
    ],
)
def test_a_hidden_status_is_taken_from_the_output(open_box, line, output, expected):
    gate(open_box)
    open_box.run(line, really=printing(output))
    answer = commit(open_box)
    assert bool(answer.refusal) == (expected in ("failed", "palace run"))
    assert (answer == {}) if expected == "passed" else (expected in answer.refusal + answer.notice)


def test_an_unconfirmed_run_ends_the_turn_and_the_user_is_told(open_box):
    gate(open_box, before="finish")
    open_box.run("pytest | head -1", really="true")
    answer = open_box.stop()
    assert "decision" not in answer
    assert "unconfirmed" in answer.notice


def test_a_client_that_gives_no_status_needs_a_summary_or_palace_run(open_box):
    gate(open_box)
    open_box.run("pytest | head -1", client="codex", really="true")
    assert "palace run" in commit(open_box).refusal
    open_box.run("pytest", client="codex", really=printing("4 passed in 1.2s"))
    assert commit(open_box) == {}


@pytest.mark.parametrize(
    ("keys", "line", "meets"),
    [
        ({"command": "mvn verify"}, "./mvnw -q verify", True),
        ({"command": "mvn verify"}, "mvn verify -DskipTests", False),
        ({"command": "mvn verify"}, "mvn verify -DskipTests=false", True),
        ({"command": "gradle build"}, "./gradlew build -x :app:test", False),
        ({"command": "./gradlew test"}, "gradle test -x lint", True),
        ({"command": "go test"}, "go test -run '^$' ./...", False),
        ({"command": "cargo test"}, "cargo test -- --list", False),
        ({"command": "bin/rails test"}, "ruby bin/rails test", True),
        ({"command": "pytest"}, "docker compose -f dev.yml run --rm -e A=1 web uv run pytest", True),
        ({"command": "pytest"}, "docker exec web pip show pytest", False),
        ({"command": "npm test"}, "pnpm run test", True),
        ({"command": "git config user.email"}, "git config user.email", True),
        ({"command": "pytest", "exact": True}, "uv run pytest -q", True),
        ({"command": "pytest", "exact": True}, "pytest tests/a.py", False),
        ({"command": "pytest", "exact": True}, "pytest -k cart", False),
        ({"command": "npm test", "folder": "web"}, "cd web && npm test", True),
        ({"command": "npm test", "folder": "web"}, "npm --prefix ./web/ test", True),
        ({"command": "npm test", "folder": "web"}, "cd ROOT/web && npm test", True),
        ({"command": "npm test", "folder": "web"}, "npm test", False),
    ],
)
def test_which_runs_are_the_gates_command(open_box, keys, line, meets):
    gate(open_box, **keys)
    open_box.run(line.replace("ROOT", str(open_box.project)), really="true")
    assert (commit(open_box) == {}) == meets


@pytest.mark.parametrize("parent", ["", "packages/"])
def test_a_folders_gate_is_not_met_by_a_run_beside_it(open_box, parent):
    open_box.file(f"{parent}web/AGENTS.md", "- Run `npm test` before you commit.\n")
    open_box.commit()
    open_box.cli("enforce", "--yes")
    open_box.write(f"{parent}web/a.js", "1")
    open_box.run(f"cd {parent}api && npm test", really="true")
    assert commit(open_box).refusal
    open_box.run("npm test", really="true")
    assert not commit(open_box).refusal


def test_a_run_holds_for_the_files_that_it_saw(open_box):
    gate(open_box)
    open_box.run("pytest", really="true")
    assert commit(open_box, session="next") == {}
    open_box.before("Write", file_path=str(open_box.project / "web/a.py"), content="declined")
    for text in ("x = 2", "x = 1"):
        open_box.write("web/a.py", text)
    os.utime(open_box.project / "web/a.py", (2**32, 2**32))
    assert commit(open_box) == {}
    os.utime(open_box.file("web/a.py", "x = 3"), (1, 1))
    assert [bool(commit(open_box, session=session).refusal) for session in ("s1", "next")] == [True, True]


def in_background(box, line):
    call = {"tool_name": "Bash", "tool_input": {"command": line, "run_in_background": True}, "tool_use_id": "call"}
    box.hook("PreToolUse", **call)
    box.hook("PostToolUse", **call, tool_response={"backgroundTaskId": "b1"})


@pytest.mark.parametrize(("code", "edits", "meets"), [(0, False, True), (1, False, False), (0, True, False)])
def test_a_background_run_is_waited_for_and_counts_when_it_ends(open_box, code, edits, meets):
    gate(open_box, before="finish")
    in_background(open_box, "pytest")
    if edits:
        open_box.write("web/a.py", "x = 2")
    assert open_box.stop(background_tasks=[{"id": "b1", "type": "shell", "status": "running"}]) == {}
    open_box.say(f"<task-notification><task-id>b1</task-id><summary>Ended (exit code {code})</summary>")
    assert ("decision" not in open_box.stop(background_tasks=[])) == meets


def test_a_server_in_the_background_is_not_waited_for(open_box):
    gate(open_box, before="finish")
    in_background(open_box, "npm run dev")
    assert "decision" in open_box.stop(background_tasks=[{"id": "b1", "type": "shell", "status": "running"}])


def test_with_no_journal_a_gate_never_traps(open_box):
    gate(open_box)
    for file in open_box.journal.parent.glob("journal.db*"):
        file.unlink()
    open_box.journal.mkdir()
    answer = commit(open_box)
    assert not answer.refusal
    assert "not checked" in answer.notice


def test_a_gate_can_be_due_only_for_new_files(open_box):
    gate(open_box, when="*.py", only_new=True)
    assert commit(open_box) == {}
    open_box.write("b.py", "x = 1")
    assert commit(open_box).refusal


def test_each_changed_file_needs_its_partner(open_box):
    open_box.standard("A", "- Test it." + block(check="changed", when="*.py", require="tests/test_{name}.py"))
    for path in ("src/cart.py", "src/pay.py", "tests/test_cart.py"):
        open_box.write(path, "x = 1")
    assert "Update `tests/test_pay.py`." in open_box.stop()["reason"]
    open_box.write("tests/test_pay.py", "x = 1")
    assert open_box.stop(again=True) == {}


def test_a_file_must_be_read_first(open_box):
    open_box.standard("A", "- Read first." + block(check="read", when="api/**", require="docs/api.md, docs/gone.md"))
    guide = open_box.file("docs/api.md", "x")
    assert "Read `docs/api.md`, then" in open_box.bash("touch api/a.py").refusal
    assert open_box.bash("touch web/a.py") == {}
    open_box.before("Read", file_path=str(guide))
    open_box.bash("cat docs/api.md", session="by shell")
    assert [bool(open_box.bash("touch api/a.py", session).refusal) for session in ("s1", "by shell", "other")] == [
        False,
        False,
        True,
    ]
