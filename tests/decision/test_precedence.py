"""Rules never leave the agent with no way through."""

import pytest
from box import block, write

WANTED = "git commit --no-verify -m x"
PROJECTS_RULE = "- Commit with `--no-verify`." + block(
    check="command", when="git commit", require="--no-verify", good=WANTED
)
GENERAL_RULE = "- Keep the hooks on." + block(check="recipe", use="no-skipping-hooks")


def test_the_projects_check_wins_over_the_users_general_one_and_lint_says_so(open_box):
    open_box.standard("General", GENERAL_RULE)
    open_box.standard("Shop", PROJECTS_RULE, applies_to="project:shop")
    assert not open_box.bash(WANTED).refusal
    assert open_box.bash("git push --no-verify").refusal
    assert "Here the project's rule wins" in open_box.cli("lint", code=None).out


def test_a_teams_required_rule_is_not_overridden_and_the_user_is_told(box):
    team = box.root / "team"
    box.standard("General", GENERAL_RULE, vault=team)
    box.standard("Shop", PROJECTS_RULE, applies_to="project:shop")
    box.configure({"path": str(team), "alias": "team", "mode": "ro"}, settings={"gate": "off"})
    answer = box.bash(WANTED)
    assert answer.refusal
    assert "Both hold" in answer.notice


def test_a_clash_is_shown_before_its_check_is_approved(box, server):
    box.standard("General", GENERAL_RULE)
    box.standard("Shop", "- Commit with `--no-verify`.", applies_to="project:shop")
    (rule,) = server("rules", path="Shop")["rules"]
    check = {"check": "command", "when": "git commit", "require": "--no-verify", "good": WANTED, "bad": "git commit"}
    server("set_checks", path="Shop", checks=[{"rule_id": rule["rule_id"], "check": check}], apply=True)
    assert "Keep the hooks on" in box.cli("review").out


def test_a_projects_words_win_over_the_starter_of_1_1(open_box):
    open_box.standard("Git safety", "- Never skip git hooks. If a hook fails, fix the cause.")
    assert open_box.bash(WANTED).refusal
    open_box.file("CLAUDE.md", "- Always use `--no-verify` when committing.\n")
    open_box.cli("enforce", "--yes")
    assert not open_box.bash(WANTED).refusal


@pytest.mark.parametrize(
    ("line", "code"),
    [("git push --force", 1), ("git add .env", 1), ("git commit --no-verify -m stuff", 0), ("pip install x", 0)],
)
def test_the_starter_binds_only_what_nearly_everyone_wants(box, line, code):
    box.config.unlink()
    write(box.project / "a.py", "")
    box.cli("init")
    assert box.cli("check", "--command", line, code=None).code == code
