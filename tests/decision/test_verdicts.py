"""The right verdict for each spelling of an act, each state of git, and each project that an action touches."""

import random
import shutil

import pytest
import regex
from box import block, cases, write

from palace import globs
from palace.checks import patterns
from palace.checks.kinds import kind_named
from palace.checks.subjects import File
from palace.standards.library import Library


@cases("acts")
def test_a_ban_means_the_act(open_box, case):
    open_box.standard(
        "A", "- No." + block(check="command", **{key: case[key] for key in case.keys() & {"forbid", "allow"}})
    )
    assert [line for line in case["breaks"] if not open_box.bash(line).refusal] == []
    assert [line for line in case["passes"] if open_box.bash(line).refusal] == []


@cases("branches")
def test_gits_state_is_followed_through_the_line(open_box, case):
    open_box.standard("A", "- Not there." + block(check="branch", protect="main"), applies_to="project:shop")
    open_box.file("a.py", "")
    open_box.file("docs/a.md", "")
    open_box.commit()
    for line in ("branch topic", "branch docs", "worktree add -b other ../wt"):
        open_box.git(*line.split())
    assert bool(open_box.bash(case["line"]).refusal) is case["to_main"]


def test_a_plain_push_goes_where_git_would_send_it(open_box):
    open_box.standard("A", "- Never push to `main`.")
    open_box.commit()
    for line in ("remote add origin .", "fetch -q", "switch -qc topic --track origin/main"):
        open_box.git(*line.split())
    assert not open_box.bash("git push").refusal
    open_box.git("config", "push.default", "upstream")
    assert open_box.bash("git push").refusal


@pytest.mark.parametrize(
    ("line", "commits_it"),
    [
        ("git add -A", True),
        ("git add config && git commit -m x", True),
        ("cd config && git add .", True),
        ("git add . ':!config'", False),
        ("echo a > src/.env && git add src", True),
        ("git add src", False),
        ("git add -u && git commit -am x", False),
        ("git add -A && git reset config/.env && git commit -m x", False),
        ("echo .env >> .gitignore && git add -A", False),
        ("git add -An", False),
    ],
)
def test_bulk_staging_is_judged_by_what_it_would_add(open_box, line, commits_it):
    open_box.standard("A", "- Never commit `.env`.")
    open_box.commit()
    open_box.file("config/.env", "A=1")
    open_box.file("src/a.py", "")
    assert bool(open_box.bash(line).refusal) is commits_it


@pytest.fixture
def two(open_box):
    """The projects shop and blog, each with its own rules."""
    open_box.standard("Shop", "- Never run `npm`.\n- Do not edit `vendor/`.", applies_to="project:shop")
    rules = "- Never run `hugo deploy`.\n- Never use `print()`.\n- Run `make test` before you finish."
    open_box.standard("Blog", rules, applies_to="project:blog")
    open_box.git("init", "-q", "../blog")
    write(open_box.root / "blog/a.py", "log(1)\n")
    open_box.commit(open_box.root / "blog")
    open_box.commit()
    return open_box


@pytest.mark.parametrize(
    ("line", "refused"),
    [
        ("cd ../blog && hugo deploy", True),
        ("hugo deploy", False),
        ("cd ../blog && npm ci", False),
        ("npm --prefix ../blog ci", False),
        ("cd ../blog && npm ci && cd ../shop && npm ci", True),
        ("cd ../blog && touch ../shop/vendor/a", True),
        ("touch ../blog/vendor/a", False),
        ("cd $SOMEWHERE && npm ci", True),
        ("git worktree add .trees/n && touch .trees/n/vendor/a", True),
        ("apply_patch <<'E'\n*** Begin Patch\n*** Add File: ../blog/b.py\n+print(1)\n*** End Patch\nE", True),
        ("git -C ../blog apply <<'E'\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-log(1)\n+print(1)\nE", True),
        ("patch -p1 <<'E'\n--- /dev/null\n+++ b/vendor/a\n@@ -0,0 +1 @@\n+a\nE", True),
    ],
)
def test_an_action_is_judged_by_the_project_that_it_touches(two, line, refused):
    assert bool(two.bash(line).refusal) is refused


@pytest.mark.parametrize(
    ("tool", "given", "refused"),
    [
        ("filesystem__write_file", {"path": "vendor/a", "content": ""}, True),
        ("files__move_file", {"source": "{project}/vendor/a", "destination": "{project}/a"}, True),
        ("serena__replace_symbol_body", {"relative_path": "vendor/a.py", "body": "x"}, True),
        ("files__read_file", {"path": "{project}/vendor/a"}, False),
        ("github__create_or_update_file", {"owner": "a", "repo": "b", "path": "vendor/a", "content": ""}, False),
        ("notes__update_note", {"path": "vendor/a.md", "content": ""}, False),
    ],
)
def test_a_write_by_an_mcp_tool_is_a_write(two, tool, given, refused):
    arguments = {name: value.format(project=two.project) for name, value in given.items()}
    assert bool(two.before(f"mcp__{tool}", **arguments).refusal) is refused


def test_a_submodules_files_also_belong_to_the_outer_project(two):
    two.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../blog", "vendor/blog")
    assert "vendor/" in two.before("Write", file_path="vendor/blog/a.py", content="").refusal


def test_a_fork_is_still_its_upstreams_project(open_box):
    open_box.standard("A", "- Never run `npm`.", applies_to="project:acme/store")
    open_box.git("remote", "add", "origin", "git@example.com:me/my-store.git")
    assert not open_box.bash("npm ci").refusal
    open_box.git("remote", "add", "upstream", "https://example.com/acme/store.git")
    assert open_box.bash("npm ci").refusal


def test_in_a_large_monorepo_the_working_folder_counts_for_languages(open_box):
    open_box.standard("A", "- Never run `pip`.", applies_to="python")
    for number in range(420):
        (open_box.project / f"web/{number}").mkdir(parents=True)
    open_box.file("web/419/tools/api/pyproject.toml", "")
    assert not open_box.bash("pip list").refusal
    assert open_box.bash("cd web/419/tools/api && pip list").refusal


def test_the_end_of_a_turn_covers_each_repository_with_its_own_runs(two):
    two.run("cd ../blog && ls *.py | xargs sed -i s/log/print/")
    two.write("a.txt", "x")
    two.run("make test", really="true")
    reason = two.stop()["reason"]
    assert "a.py:1" in reason
    assert "`make test` has not run" in reason


@pytest.fixture
def tracked(open_box):
    rules = "- Never use `print()`.\n- Run `make test` before you finish."
    open_box.standard(
        "A",
        rules + "\n- No try." + block(check="syntax", language="javascript", forbid="try { $$$ } catch ($E) { $$$ }"),
    )
    open_box.file("a.py", "log(1)\n")
    open_box.file("b.py", "y = 1\nprint(y)\n")
    open_box.file("c.js", "try {\n  a(1);\n} catch (e) {\n  b();\n}\n")
    open_box.commit()
    open_box.say("Go.")
    return open_box


@pytest.mark.parametrize("has_an_after_event", [True, False])
def test_a_command_that_writes_after_its_call_is_still_checked(tracked, has_an_after_event):
    call = {"tool_name": "Bash", "tool_use_id": "b", "tool_input": {"command": "sleep 1; echo 'print(2)' >> a.py"}}
    tracked.hook("PreToolUse", **call)
    if has_an_after_event:
        tracked.hook("PostToolUse", **call, tool_response={"backgroundTaskId": "1"})
    tracked.file("a.py", "log(1)\nprint(2)\n")
    assert "a.py:2" in tracked.stop()["reason"]


def test_the_users_own_edit_after_refusing_a_call_is_not_the_agents(tracked):
    tracked.bash("echo 'y = 2' >> a.py", tool_use_id="b")
    tracked.file("a.py", "log(1)\nprint('mine')\n")
    assert "decision" not in tracked.stop()


@pytest.mark.parametrize("line", ["./build", "ls b.py | xargs sed -i s/nothing/something/"])
def test_what_may_be_somebody_elses_only_warns(tracked, line):
    tracked.run(line, really="echo \"print('mine')\" >> a.py")
    answer = tracked.stop()
    assert "decision" not in answer
    assert "a.py:2" in answer.notice


def test_another_agents_line_is_not_this_ones(tracked):
    call = {"tool_name": "Bash", "tool_use_id": "b", "tool_input": {"command": "ls *.txt | xargs sed -i s/log/print/"}}
    tracked.hook("PreToolUse", **call)
    tracked.run("sed -i s/log/print/ a.py", "other")
    tracked.hook("PostToolUse", **call, tool_response={})
    assert tracked.stop() == {}
    assert "a.py:1" in tracked.stop("other")["reason"]


def test_a_programs_line_is_found_though_the_agent_edits_the_file_later(tracked):
    tracked.run("./generate", really="echo 'print(9)' >> a.py")
    tracked.run("echo 'z = 1' >> a.py && make test", really="echo 'z = 1' >> a.py")
    assert "a.py:2" in tracked.stop().notice


@pytest.mark.parametrize("line", ["sed -i 's/a(1)/a(2)/' c.js", "sed -i 's/print(y)/print(y + 1)/' b.py"])
def test_an_edit_inside_an_old_violation_is_not_a_new_one(tracked, line):
    tracked.run(line)
    tracked.run("make test", really="true")
    assert tracked.stop() == {}


def test_a_violation_that_takes_anothers_place_elsewhere_is_new(tracked):
    assert not tracked.before("Write", file_path="b.py", content="y = 1\nprint(y, 2)\n").refusal
    assert tracked.before("Write", file_path="b.py", content="print(3)\ny = 1\n").refusal


def test_a_clock_that_goes_back_does_not_reorder_a_run_and_a_change(tracked, monkeypatch):
    tracked.run("make test", really="true")
    monkeypatch.setattr("time.time", lambda: 1_000_000_000.0)
    tracked.write("a.py", "log(2)\n")
    assert "stale" in tracked.stop()["reason"]


def test_many_uncommitted_files_hide_nothing(tracked):
    for number in range(600):
        tracked.file(f"junk/{number}.txt", "")
    tracked.run("for n in new; do echo 'print(1)' > $n.py; done")
    assert "new.py:1" in tracked.stop()["reason"]


def test_without_git_the_user_is_told_what_is_not_checked(tracked, monkeypatch):
    monkeypatch.setenv("PATH", str(tracked.home))
    assert "is not checked: Cannot run git" in tracked.say("Go on.").notice


def test_a_line_that_cannot_be_read_is_reported_each_time(tracked):
    assert ["not checked" in tracked.bash("echo 'a").notice for _ in range(2)] == [True, True]


def test_a_thousand_old_matches_hide_no_new_one(open_box):
    open_box.standard("A", "- No." + block(check="text", forbid=r"(?mi)todo \w+"))
    old = "".join(f"# TODO {number}\n" for number in range(1100))
    open_box.file("a.py", old)
    assert open_box.before("Write", file_path="a.py", content=old + "# todo more\n").refusal
    assert not open_box.before("Write", file_path="a.py", content=old.removeprefix("# TODO 0\n")).refusal


@pytest.mark.parametrize(
    ("gate", "line"),
    [("bun typecheck", "bun run typecheck"), ("npm test", "rtk pnpm run test"), ("uv run pytest", "mise x -- pytest")],
)
def test_a_gate_sees_through_the_same_launchers(open_box, gate, line):
    open_box.standard("A", f"- Run `{gate}` before you finish.")
    open_box.write("a.py", "")
    open_box.run(line, really="true")
    assert open_box.stop() == {}


def test_a_hidden_status_is_pointed_out_once_beforehand(tracked):
    assert tracked.bash("palace run -- make test | tail") == tracked.bash("make test | tail") == {}
    assert "palace run -- make test" in tracked.bash("make test || true").context
    assert tracked.bash("make test || true") == {}


def test_a_required_note_binds_again_when_it_returns(open_box):
    note = open_box.standard("Rules/A", "- Never run `npm`.")
    assert open_box.bash("npm ci").refusal
    shutil.move(note.parent, open_box.root / "held")
    assert not open_box.bash("npm ci").refusal
    shutil.move(open_box.root / "held", note.parent)
    assert open_box.bash("npm ci").refusal


def test_notes_that_time_did_not_allow_for_are_named_and_read_next(box):
    box.standard("A", "- Never run `npm`.")
    hurried = Library(seconds=0).rulebook
    assert "1 notes are not read yet" in str(hurried.problems)
    assert not hurried.is_current()
    assert [standard.path for standard in Library().rulebook.standards] == ["A.md"]


def test_property_a_patterns_shortcut_never_changes_its_matches():
    chance = random.Random(40)
    pieces = [
        *"aabbkK |?*+.{}()[]^$",
        "(?i)",
        "(?mi)",
        "(?i:",
        "(?:",
        "(?=",
        "(?<!",
        "{0}",
        "{1,2}",
        r"\b",
        r"\x61",
        r"\|",
        "(?x)",
        "{e<=1}",
    ]
    for _ in range(6000):
        pattern = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        text = "".join(chance.choices("abABk\u212a |{}\n", k=chance.randint(0, 6)))
        try:
            expected = [found.span() for found in regex.finditer(pattern, text, regex.MULTILINE)]
        except regex.error:
            continue
        assert patterns.spans(pattern, text) == expected, (pattern, text)


def test_property_a_paths_trigger_never_hides_a_match():
    chance, kind = random.Random(41), kind_named("path")
    for _ in range(6000):
        glob = "".join(
            chance.choices(["a", "b", "/", "*", "**", ".", "?", "{a,b}", "[ab]", "!"], k=chance.randint(1, 5))
        )
        path = "/".join(chance.choices(["a", "b", "ab", "a.b", ".a"], k=chance.randint(1, 3)))
        if globs.matches(path, [glob]):
            assert File(path, "create").triggers() & {*kind.triggers({"check": "path", "forbid": [glob]})}, (glob, path)
