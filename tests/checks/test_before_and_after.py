"""The recipes that compare before and after."""

import os

import pytest
from box import block

TESTS = "def test_a():\n    assert a\n\ndef test_b():\n    assert b\n"


def using(box, name):
    box.standard("A", "- The rule." + block(check="recipe", use=name))


@pytest.mark.parametrize(
    ("line", "is_sent_back"),
    [
        ("rm test_a.py", True),
        ("sed -i 's/assert b/pass/' test_a.py", True),
        ("git mv test_a.py test_b.py", False),
        ("sed -i s/test_b/test_c/ test_a.py", False),
        ("echo 'def test_x(): pass' > test_x.py", False),
    ],
)
def test_a_deleted_test_or_assertion_sends_the_agent_back_and_holds_up_a_commit(open_box, line, is_sent_back):
    using(open_box, "keep-tests")
    open_box.file("test_a.py", TESTS)
    open_box.commit()
    open_box.run(line)
    assert bool(open_box.bash("git commit -am x").refusal) == is_sent_back
    assert ("fewer than were committed" in open_box.stop().get("reason", "")) == is_sent_back


def test_a_trial_finds_the_commits_that_lost_a_test(box):
    using(box, "keep-tests")
    for text in (TESTS, TESTS.partition("\n\n")[0]):
        box.file("test_a.py", text)
        box.commit()
    assert box.cli("try", "--json").json["trials"][0]["commits"] == {"tried": 2, "hit": 1}


def test_a_new_dependency_is_put_to_the_user_and_a_new_version_is_not(open_box):
    using(open_box, "no-new-dependencies")
    path = str(open_box.file("go.mod", "require (\n\texample.com/a v1.0.0\n)\n"))
    assert open_box.before("Edit", file_path=path, old_string="v1.0.0", new_string="v1.1.0") == {}
    added = open_box.before("Edit", file_path=path, old_string=")", new_string="\texample.com/b v1.0.0\n)")
    assert added["hookSpecificOutput"]["permissionDecision"] == "ask"


def test_a_commit_that_carries_the_users_file_is_put_to_them(open_box):
    using(open_box, "only-own-files")
    open_box.commit()
    open_box.file("notes.md", "mine")
    assert open_box.bash("git add -A && git commit -m x") == {}
    open_box.write("a.py", "x = 1")
    open_box.run("./generate", really="touch made.py")
    assert open_box.bash("git add a.py made.py && git commit -m x") == {}
    assert "would carry notes.md, which" in open_box.bash("git add -A && git commit -m x").refusal


def test_a_branch_from_a_stale_base_is_refused(open_box):
    using(open_box, "fresh-base")
    open_box.commit()
    assert open_box.bash("git switch -c topic") == {}
    open_box.git("clone", "-q", ".", "../origin")
    open_box.commit(cwd=open_box.root / "origin")
    open_box.git("remote", "add", "origin", "../origin")
    open_box.git("fetch", "-q")
    assert "HEAD is 1 behind origin/main" in open_box.bash("git switch -c topic").refusal
    assert open_box.bash("git switch -c topic origin/main") == open_box.bash("git pull && git switch -c topic") == {}
    os.utime(open_box.project / ".git/FETCH_HEAD", (1, 1))
    assert "over a day" in open_box.bash("git switch -c topic origin/main").refusal
