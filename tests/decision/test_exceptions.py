"""`palace-allow` comments, and mutes for some files."""

import pytest


@pytest.fixture
def rule_id(open_box):
    open_box.standard("A", "- Never use `print()`.")
    open_box.commit()
    return open_box.cli("lint", "--json").json["standards"][0]["rules"][0]["rule_id"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("print(1)  # palace-allow ID: it is the output\n", 0),
        ("# palace-allow ID: it is the output\nprint(1)\n", 0),
        ("print(1)  # palace-allow ID: it is the output\nprint(2)\n", 1),
        ("print(1)  # palace-allow ID\n", 1),
        ("print(1)  # palace-allow 00000000: another rule\n", 1),
        ("print('palace-allow ID: no comment')\n", 1),
    ],
)
def test_a_comment_with_a_reason_excuses_one_line_in_ci(open_box, rule_id, text, code):
    open_box.file("a.py", text.replace("ID", rule_id))
    open_box.git("add", ".")
    open_box.cli("check", "--staged", code=code)


def test_an_agent_that_writes_one_needs_the_users_yes_and_then_no_more(open_box, rule_id):
    text = f"print(1)  # palace-allow {rule_id}: it is the output\n"
    path = str(open_box.project / "a.py")
    lines = (f"echo '{text}' > a.py", f"python - <<'X'\nopen('a.py', 'a').write('{text}')\nX")
    for answer in (open_box.before("Write", file_path=path, content=text), *map(open_box.bash, lines)):
        assert answer["hookSpecificOutput"]["permissionDecision"] == "ask"
    open_box.file("a.py", text)
    assert open_box.before("Write", file_path=path, content=f"x = 1\n{text}") == {}


def test_a_mute_for_some_files_leaves_the_rest_and_lint_lists_both_kinds(open_box, rule_id):
    open_box.cli("mute", rule_id, "--path", "scripts/**")
    open_box.file("a.py", f"print(1)  # palace-allow {rule_id}: it is the output\n")

    def is_refused(path):
        return bool(open_box.before("Write", file_path=str(open_box.project / path), content="print(1)\n").refusal)

    assert [is_refused(path) for path in ("scripts/b.py", "src/b.py")] == [False, True]
    listed = open_box.cli("lint", "--json").json["exceptions"]
    assert [(each["kind"], each["where"]) for each in listed] == [("comment", "a.py:1"), ("mute", "scripts/**")]
    open_box.cli("mute", rule_id, "--undo")
    assert is_refused("scripts/b.py")
