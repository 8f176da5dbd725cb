import subprocess
import time

import pytest
from box import BIN, block


@pytest.fixture
def quiet(open_box):
    """A project with one old `print`, and a rule against new ones."""
    open_box.standard("A", "- Never use `print()`.")
    open_box.file("a.py", "print(0)\nx = 1\n")
    open_box.file(".gitignore", "out/\n")
    open_box.commit()
    open_box.hook("SessionStart", source="startup")
    return open_box


@pytest.fixture
def gated(open_box):
    open_box.standard("A", "- Run `pytest` before you finish.")
    return open_box


def state(server):
    return server("quality_gates", gates=["tests"])["gates"][0]["state"]


@pytest.mark.parametrize(
    "command",
    [
        "echo 'print(1)' >> a.py",
        "echo 'print(0)' >> a.py && git commit -qam x",
        "python -c \"open('a.py', 'a').write('print(1)')\"",
        "ls *.py | xargs sed -i 's/x = 1/x = 1\\nprint(1)/'",
    ],
)
def test_a_shell_write_is_sent_back_once_then_shown_to_the_user(quiet, command):
    quiet.run(command)
    first = quiet.stop()
    assert first["decision"] == "block"
    assert "a.py:3" in first["reason"]
    assert "a.py:1" not in first["reason"]
    second = quiet.stop(again=True)
    assert "decision" not in second
    assert "a.py:3" in second.notice
    quiet.say("What is this?")
    assert quiet.stop() == {}


def test_a_mended_violation_ends_the_turn_and_counts_as_fixed(quiet):
    quiet.run("echo 'print(1)' >> a.py")
    assert quiet.stop()["decision"] == "block"
    quiet.run("sed -i '$d' a.py")
    assert quiet.stop(again=True) == {}
    assert quiet.cli("report", "--json").json["totals"]["fixed"] == 1


def test_the_users_own_edits_never_count(quiet):
    quiet.file("a.py", "print(0)\nx = 1\nprint('earlier')\n")
    quiet.say("Go on.")
    quiet.run("true && make --version")
    quiet.file("mine.py", "print('meanwhile')\n")
    time.sleep(0.02)  # A real hook takes longer than this to start.
    quiet.run("echo 'y = 2' >> a.py; ls a.py | xargs sed -i s/x/z/")
    quiet.file("a.py", (quiet.project / "a.py").read_text() + "print('later')\n")
    assert quiet.stop() == {}


def test_what_git_brings_or_ignores_or_a_move_carries_does_not_count(quiet):
    quiet.git("switch", "-qc", "other")
    quiet.file("theirs.py", "print(1)\n")
    quiet.commit()
    quiet.git("switch", "-q", "main")
    quiet.file("a.py", "print('stashed')\n")
    quiet.git("stash")
    quiet.run("git merge --squash other && git stash pop")
    quiet.run("mkdir out && echo 'print(1)' > out/x.py")
    quiet.run("mv a.py b.py")
    assert quiet.stop() == {}


def test_a_generators_output_only_warns(quiet):
    quiet.run("./generate", really="echo 'print(1)' > made.py")
    answer = quiet.stop()
    assert "decision" not in answer
    assert "made.py:1" in answer.notice
    assert "revert" not in answer.notice


def test_what_the_user_allowed_is_not_raised_again(quiet):
    quiet.cli("allow", quiet.before("Write", file_path=str(quiet.project / "b.py"), content="print(1)").refusal_id)
    quiet.write("b.py", "print(1)")
    assert quiet.stop() == {}


def test_a_gate_passes_only_after_the_last_change(gated, server):
    assert gated.stop() == {}
    gated.write("a.py", "x = 1")
    assert state(server) == "not_run"
    assert "Run `pytest`" in gated.stop()["reason"]
    gated.run("uv run pytest -q", really="true")
    assert state(server) == "passed"
    assert gated.stop(again=True) == {}
    gated.say("More.")
    gated.write("a.py", "x = 2")
    assert state(server) == "stale"
    assert gated.stop()["decision"] == "block"
    gated.run("pytest", really="false")
    ended = gated.stop(again=True)
    assert "decision" not in ended
    assert "failed" in ended.notice
    gated.say("Why did it fail?")
    gated.run("cat a.py")
    assert gated.stop() == {}
    assert "Use one of: tests" in server.error("quality_gates", gates=["nope"])


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        *(
            (line, "unknown")
            for line in (
                "pytest || true",
                "pytest | tail",
                "pytest; ls",
                "pytest &",
                "if pytest; then :; fi",
                "true || pytest",
                "bash -c 'pytest || :'",
                "(pytest) || true",
            )
        ),
        *((line, "not_run") for line in ("echo pytest", "pytest --help")),
        *(
            (line, "passed")
            for line in (
                "cd . && pytest 2>&1 && echo ok",
                "set -o pipefail; pytest | tail",
                "set -e; pytest; ls",
                "python -m pytest",
            )
        ),
        ("pytest && echo 1 >> a.py", "stale"),
    ],
)
def test_a_hidden_status_is_no_pass(gated, server, command, expected):
    gated.write("a.py", "x = 1")
    gated.run(command, really="echo 1 >> a.py" if expected == "stale" else "true")
    assert state(server) == expected


def test_codex_hides_the_status_and_palace_run_shows_it(gated, server):
    gated.write("a.py", "x = 1", client="codex")
    gated.run("pytest", client="codex", really="echo 'palace run: exit status 0'")
    assert "palace run -- pytest" in gated.stop(client="codex")["reason"]
    gated.run("palace run -- pytest | tail -1", client="codex", really="palace run -- false | tail -1")
    assert state(server) == "failed"
    gated.run("palace run -- pytest", client="codex", really="palace run -- true")
    assert state(server) == "passed"


def test_palace_run_passes_everything_through_and_needs_no_write_access(box, monkeypatch):
    monkeypatch.setenv("HOME", str(box.file("not-a-folder", "")))
    done = subprocess.run(
        [BIN / "palace", "run", "--", "sh", "-c", "cat; exit 3"], input="text", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr.strip()) == (3, "text", "palace run: exit status 3")
    box.cli("run", "--", "no-such-program", code=127)


def test_with_no_hook_the_server_learns_from_palace_run(box, server):
    box.standard("A", "- Check." + block(check="ran", command="true", gate="tests"))
    box.file("a.py", "")
    assert state(server) == "not_run"
    box.cli("run", "--", "true")
    assert state(server) == "passed"


def test_a_recommended_gate_tells_the_user_and_when_narrows_it(open_box):
    open_box.standard(
        "A", "- Docs follow." + block(check="changed", when="src/**", require="docs/**", gate="docs"), "recommended"
    )
    open_box.write("notes.txt", "x")
    assert open_box.stop() == {}
    open_box.write("src/a.py", "x")
    answer = open_box.stop()
    assert "decision" not in answer
    assert "Update `docs/**`" in answer.notice
    open_box.write("docs/a.md", "x")
    assert open_box.stop() == {}


def statuses(result):
    return [(each["status"], each["basis"]) for each in result["requirements"]]


def test_a_summary_can_only_claim(server):
    task = "Add CSV export, send a welcome email, write a migration guide and support dark mode."
    summary = "CSV export works and the welcome email goes out. I skipped the migration guide."
    result = server("validate_spec", task_description=task, deliverable_summary=summary)
    assert statuses(result) == [(status, "claimed") for status in ("covered", "covered", "gap", "unconfirmed")]
    assert result["status"] == "incomplete"


def test_evidence_is_verified_and_a_registered_task_is_a_gate(open_box, server):
    box = open_box
    box.file("old.py", "def export(): ...")
    box.commit()
    box.say("Do it.")
    server("validate_spec", task_description="Tasks:\n1. CSV export\n2. Passing tests\n3. Retry logic")
    box.write("new.py", "def export():\n    return csv")
    assert "Retry logic" in box.hook("SessionStart", source="compact").context
    assert "palace_validate_spec" in box.stop()["reason"]
    box.run("pytest", really="true")

    def judged(requirement, **evidence):
        result = server("validate_spec", evidence=[{"requirement": requirement, **evidence}])
        return next((each["status"], each["basis"]) for each in result["requirements"] if each["text"] == requirement)

    for false in ({"file": "old.py", "quote": "def export"}, {"file": "new.py", "quote": "retry"}, {"command": "make"}):
        assert judged("Retry logic", **false) == ("gap", "verified")
    assert judged("CSV export", file="new.py", quote="def export(): return csv") == ("covered", "verified")
    assert (
        judged("Passing tests", command="pytest")
        == judged("Retry logic", file="new.py", quote="csv")
        == ("covered", "verified")
    )
    assert server("quality_gates", gates=["spec"])["gates"][0]["state"] == "passed"
    assert "outside the project" in server.error(
        "validate_spec", evidence=[{"requirement": "1", "file": "../home/.gitconfig", "quote": "user"}]
    )
    assert "No requirement matches" in server.error("validate_spec", evidence=[{"requirement": "zebra"}])


@pytest.mark.parametrize("arguments", [{}, {"task_description": "  "}, {"task_description": "x" * 60_000}])
def test_an_empty_or_oversized_task_is_an_error(server, arguments):
    assert "task" in server.error("validate_spec", **arguments)


@pytest.mark.parametrize(
    "commands",
    [
        ["echo 'print(1)' >> a.py", "git stash", "git stash pop"],
        ["echo 'print(1)' >> a.py", "git mv a.py b.py"],
        ["echo 'print(1)' > ../outside.py", "cp ../outside.py b.py"],
        ["git checkout -qb f && git ls-files '*.py' | xargs sed -i 's/x = 1/print(1)/' && git commit -qam x"],
        ["for f in a.py; do echo 'print(1)' >> $f; done"],
    ],
)
def test_a_violation_stays_the_agents_wherever_it_takes_it(quiet, commands):
    for command in commands:
        quiet.run(command)
    (quiet.root / "other/.git").mkdir(parents=True)
    assert "print(1)" in quiet.stop(cwd=str(quiet.root / "other"))["reason"]


def test_a_script_that_only_reads_is_not_blamed_for_the_users_save(quiet):
    quiet.run("python -c \"open('a.py').read()\"", really="echo 'print(1)' >> a.py")
    assert "decision" not in quiet.stop()


@pytest.mark.parametrize(
    ("commands", "sent_back"),
    [
        (["echo 1 > a.py && make lint test > log 2>&1", "rm log"], False),
        (["echo 1 > a.py", "rm a.py"], False),
        (["echo 1 > a.py", "make lint", "make test", "mkdir out; echo 1 > out/a.py"], False),
        (["make lint test && echo 1 > a.py && echo ok"], True),
        (["echo 1 > a.py", "make -n lint test"], True),
        (["echo 1 > a.py", "cd .. && make -f shop/Makefile lint test"], True),
        (["echo 1 > a.py", "git stash -u", "make lint test", "git stash pop"], True),
    ],
)
def test_a_gate_goes_by_what_really_changed_and_really_ran(open_box, commands, sent_back):
    open_box.standard("A", "- Check." + block(check="ran", command="make lint && make test"))
    open_box.file("Makefile", "lint test:\n\t@true\n")
    open_box.file(".gitignore", "out/\n")
    open_box.commit()
    for command in commands:
        open_box.run(command)
    assert ("decision" in open_box.stop()) is sent_back


def test_another_conversations_task_sends_nobody_back(open_box, server):
    open_box.hook("SessionStart", "first", source="startup")
    server("validate_spec", task_description="Add CSV export.")
    open_box.write("a.py", "x", "second")
    assert "decision" not in open_box.stop("second")
