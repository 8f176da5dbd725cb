"""Gates before a commit, a push and a pull request."""

import pytest
from box import block


def gate(box, before="commit", **keys):
    box.standard("A", "- The gate." + block(**{"check": "ran", "command": "make lint", "before": before, **keys}))
    box.file("Makefile", "lint:\n\t@test ! -e broken\n")
    box.commit()
    box.git("switch", "-qc", "topic")


def test_a_commit_waits_until_the_command_has_passed_since_the_last_change(open_box):
    gate(open_box)
    open_box.write("a.py", "1")
    assert "Fix: Run `make lint`." in open_box.bash("git commit -am x").refusal
    open_box.run("make lint")
    assert open_box.bash("git commit -am x") == {}
    open_box.write("broken", "")
    assert "broken changed after" in open_box.bash("git commit -am x").refusal
    open_box.run("make lint")
    assert "`make lint` failed" in open_box.bash("git commit -am x").refusal


@pytest.mark.parametrize(
    ("line", "passes"),
    [
        ("make lint && git commit -m x", True),
        ("make lint > lint.log && git add -A && git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\" && git push", True),
        ("make lint && echo x | git commit -F -", True),
        ("set -e\nmake lint\ngit commit -m x", True),
        ("bash -c 'make lint && git commit -m x'", True),
        ("palace run -- make lint && git commit -m x", True),
        ("git commit --dry-run; git log; echo git commit", True),
        ("cd /tmp && git commit -m x", True),
        ("make lint; git commit -m x", False),
        ("make lint || git commit -m x", False),
        ("make lint | tail && git commit -m x", False),
        ("true || make lint && git commit -m x", False),
        ("bash -c 'make lint; true' && git commit -m x", False),
        ("make lint && sed -i s/1/2/ a.py && git commit -m x", False),
        ("git commit -m x && make lint", False),
    ],
)
def test_a_run_in_the_same_line_counts_only_if_the_commit_depends_on_it(open_box, line, passes):
    gate(open_box)
    open_box.write("a.py", "1")
    assert bool(open_box.bash(line).refusal) is not passes


def test_a_turn_that_never_commits_is_left_alone(open_box):
    gate(open_box)
    open_box.write("a.py", "1")
    assert open_box.stop() == open_box.bash("git push") == {}
    with open_box.server() as server:
        assert [(row["state"], row["before"]) for row in server("quality_gates")["gates"]] == [("not_run", ["commit"])]


def test_the_users_own_changes_count_when_the_commit_would_carry_them(open_box):
    gate(open_box, when="*.py")
    open_box.file("theirs.py", "1")
    open_box.write("README.md", "1")
    assert open_box.bash("git add README.md && git commit -m x") == {}
    assert open_box.bash("git add . && git commit -m x").refusal


@pytest.mark.parametrize(("before", "line"), [("push", "git push -u origin topic"), ("pr", "gh pr create -f")])
def test_commits_from_an_earlier_conversation_count_for_a_push_or_a_pull_request(open_box, before, line):
    gate(open_box, before, when="*.py")
    assert open_box.bash(line) == {}
    open_box.file("a.py", "1")
    open_box.commit()
    assert open_box.bash("git commit -m x; git push --delete origin old; gh pr edit 1 -t x") == {}
    assert open_box.bash(line).refusal
    open_box.run("make lint")
    assert open_box.bash(line) == {}


def test_an_mcp_tool_that_opens_a_pull_request_meets_the_gate(open_box):
    gate(open_box, "pr")
    assert "make lint" in open_box.before("mcp__github__create_pull_request", title="x").refusal


def test_a_gate_can_require_a_new_file_anywhere_on_the_branch(open_box):
    open_box.file(".changeset/old.md", "1")
    open_box.commit()
    open_box.git("switch", "-qc", "topic")
    keys = {"check": "changed", "when": "src/", "require": ".changeset/*.md", "actions": "create", "before": "commit"}
    open_box.standard("A", "- Add a changeset." + block(**keys))
    open_box.write("src/a.ts", "1")
    open_box.write(".changeset/old.md", "2")
    assert "Add a new file like `.changeset/*.md`" in open_box.bash("git commit -am x").refusal
    assert open_box.bash("echo x > .changeset/new.md && git commit -am x") == {}
    open_box.file(".changeset/new.md", "1")
    open_box.commit()
    open_box.write("src/a.ts", "2", session="s2")
    assert open_box.bash("git commit -am x", session="s2") == {}


def test_the_user_can_let_one_commit_through(open_box):
    gate(open_box)
    open_box.write("a.py", "1")
    open_box.cli("allow", open_box.bash("git commit -am x").refusal_id)
    assert open_box.bash("git commit -am x") == {}
