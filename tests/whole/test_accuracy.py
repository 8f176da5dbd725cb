"""Floors on the practice sets, so that a lost word list or reader fails a test."""

import pytest
import scorers

from palace.english.stems import stem


def practice(name):
    return [item for path in sorted(scorers.SETS.glob(f"practice*/{name}.jsonl")) for item in scorers.items_in(path)]


def test_plainly_worded_rules_are_caught_with_no_false_alarm():
    score = scorers.rules(practice("rules"))
    assert [mistake for mistake in score.mistakes if mistake.startswith("FALSE ALARM")] == []
    assert score["caught"] >= 0.75


def test_lasting_rules_are_noticed_and_grouped():
    score = scorers.prompts(practice("prompts"))
    assert score["precision"] >= 0.95
    assert score["recall"] >= 0.55
    assert score["merged rightly"] >= 0.95


def test_dropped_requirements_are_raised():
    score = scorers.specs(practice("specs"))
    assert score["gaps raised"] >= 0.97
    assert score["confirmed"] >= 0.5


def test_a_real_file_is_scored_through_reports_and_turns(tmp_path):
    (tmp_path / "acme__shop").mkdir()
    (tmp_path / "acme__shop/AGENTS.md").write_text("- Never run `pip`.\n- Run `make test` before you finish.\n")
    subjects = [{"command": "pip list"}, {"turn": [{"write": "a.py"}]}, {"command": "npm ci"}]
    item = {
        "repo": "acme/shop",
        "file": "AGENTS.md",
        "project_files": ["a.py"],
        "rules": [{"line": 1, "cases": [{"subject": subject, "violates": True} for subject in subjects]}],
        "judgement": [{"line": 2, "subject": {"turn": [{"write": "a.py"}, {"run": "make test"}]}}],
    }
    assert scorers.rule_files([item], tmp_path).counts == {"caught": [True, True, False], "false alarms": [False]}


@pytest.mark.parametrize(
    "forms", ["reply replies replied replying", "family families", "commit commits committed", "organise organizes"]
)
def test_the_forms_of_a_word_share_one_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1
