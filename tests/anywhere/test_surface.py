"""What a newcomer meets first."""

import re

import typer

from palace.cli.grouped_help import FOR_AGENTS
from palace.cli.main import build_app


def test_the_help_lists_by_job_every_command_that_is_for_people(box):
    shown = box.cli("--help").out
    assert "When a rule is in the way:" in shown
    listed = re.findall(r"(?m)^  ([a-z]+)  ", shown)
    assert sorted([*listed, *FOR_AGENTS]) == sorted(typer.main.get_command(build_app()).commands)


def test_palace_alone_says_what_to_do_next_and_changes_nothing(box):
    box.config.unlink()
    box.file("AGENTS.md", "- Never force-push.\n")
    box.commit()
    assert "not set up" in box.cli().out
    assert not box.config.exists()
    box.configure()
    assert re.findall(r"(?m)^  `(palace \w+)`", box.cli().out) == ["palace install", "palace enforce"]
    box.cli("enforce", "--yes")
    box.cli("install", "cursor")
    said = box.cli().out
    assert "shop: 1 standard, with 1 of 1 rule checked.\nConnected: cursor." in said
    assert "Nothing needs you" in said
    box.cli("pause")
    assert "palace resume" in box.cli().out


def test_lint_explains_one_rule(box):
    box.standard("Git", "- Never force-push.\n- Be kind.")
    checked, _ = box.cli("lint", "--json").json["standards"][0]["rules"]
    box.bash("git push -f")
    said = box.cli("lint", checked["rule_id"]).out
    assert "Caught: 1 blocked, 0 warned, 0 waived" in said
    assert "From: personal:Git.md, line 5 (required)\nHere: it applies" in said
    assert "check: command" in said
    assert "Be kind" not in said
    assert box.cli("lint", checked["rule_id"], "--json").json["standards"][0]["rules"] == [checked]
    box.cli("mute", checked["rule_id"])
    assert "It is muted" in box.cli("lint", checked["rule_id"]).out
