"""Which words are the user's, which of them are rules, and what comes of repeating them."""

import json

import pytest
from box import snapshot, write
from lessons import KEY, proposals, teach

from palace.learning.cues import CUES
from palace.learning.detection import Message
from palace.standards import likeness

EXAMPLES = {
    "asks for it in a rule file": "add that to AGENTS.md",
    "asks to remember it": "Remember that staging is shared.",
    "calls it a rule": "As a rule, go slowly.",
    "wants to be asked first": "Ask me before you deploy.",
    "says that it lasts": "Going forward, keep it brief.",
    "orders always or never": "Never guess.",
    "orders a stop": "Stop apologising.",
    "bans it": "Singletons are banned.",
    "has said it before": "You keep guessing.",
    "speaks of each time": "Whenever you are stuck, say so.",
    "chooses between tools": "podman, not docker",
    "tells what the team always or never does": "We never hotfix.",
    "tells how the team works": "We squash commits.",
    "states a taste": "I prefer small functions.",
    "speaks of a whole kind": "Migrations must be reversible.",
    "bans a whole kind": "no emojis in commits",
    "speaks of the whole project": "Money is cents in this codebase.",
}


@pytest.mark.parametrize("cue", [cue.name for cue in CUES])
def test_each_cue_decides_by_itself_and_is_named(cue):
    message = Message(EXAMPLES[cue])
    assert message.rule
    assert message.explain().endswith(f"”: {cue}")


@pytest.mark.parametrize(
    "prompt",
    [
        "Please look at this:\n\nNever use pip.\n\nAlways use uv, not pip.",
        "Please look at this: Never use pip.",
        "Implement the following plan:\n\n# Plan\n\nNever use pip.",
        "<task-notification>\nNever use pip.\n</task-notification>",
        "<system-reminder>Never use pip.</system-reminder>\nfix it",
        "<hook_context>Never use pip.</hook_context>\n\nfix it",
        "Palace: the work is not finished yet.\n\nNever use pip.",
        "You are a release bot. Never use pip.",
        "It should always be picked by default.",
        "Never show the banner to guests.",
        "Can we support Windows in the future?",
    ],
)
def test_what_the_user_did_not_order_is_no_rule(prompt):
    assert Message(prompt).rule is None


@pytest.mark.parametrize(
    "prompt",
    [
        "/loop 5m never use pip",
        "<command-name>/fix</command-name>\n<command-args>never use pip</command-args>",
        "It fails:\n```\nAlways use tabs\n```\nnever use pip",
        "Here is the log:\n\nAlways use tabs\n\nnever use pip",
        "<ide_selection>Always use tabs</ide_selection> never use pip",
    ],
)
def test_the_rule_is_found_beside_what_was_not_typed(prompt):
    assert Message(prompt).rule == "never use pip"


def test_a_request_to_remember_suggests_capture_each_time(box):
    for _ in range(2):
        assert "wants this to be remembered" in box.say("can you add that to CLAUDE.md?").context


def test_a_wordy_repeat_is_a_proposal_that_the_agent_words_once(box):
    told = teach(box, ["You keep putting those fixtures over there next to the models"] * 3)
    (proposal,) = proposals(box)
    assert proposal["status"] == "proposed"
    path = proposal["note"].partition(":")[2]
    assert f"replaces: {path}" in told.context
    assert "three conversations" not in str(box.say("You keep putting those fixtures over there next to the models"))
    with box.server() as server:
        server("capture", rule="Keep fixtures in `tests/`.", replaces=path, project_scoped=True)
    assert len(box.cli("standards", "--json").json["standards"]) == 1
    assert "Proposed" not in box.cli("review").out


@pytest.mark.parametrize(
    "errand",
    ["Commit and push all changes", "check the review comments, PR #12", "lint fails again", "Fix it, and open a PR"],
)
def test_no_errand_or_report_becomes_a_rule(box, errand):
    teach(box, [errand] * 4)
    past(box, [errand] * 4)
    assert learned(box) == proposals(box) == []


@pytest.mark.parametrize(
    ("prompt", "is_silenced"),
    [
        ("Add an npm version badge to the README.", False),
        ("Remove the npm lock file that you left behind.", False),
        ("Should we use npm?", False),
        ("Fix the build, and use npm for this one.", True),
        ("npm is fine here", True),
    ],
)
def test_only_a_direction_silences_a_lesson(box, prompt, is_silenced):
    teach(box, ["Use pnpm, not npm."] * 3)
    box.say(prompt, "later")
    assert ("goes against" not in box.bash("npm install", "later").context) == is_silenced


@pytest.mark.parametrize(
    ("first", "second", "contradicts"),
    [
        ("Never push without running the tests.", "Run the tests before you push.", False),
        ("Do not skip the tests.", "Always run the tests.", False),
        ("Don't forget the changelog.", "Update the changelog.", False),
        ("No default exports.", "Use named exports.", False),
        ("No lines over 100 characters.", "Keep lines under 100 characters.", False),
        ("Never commit secrets.", "Always commit.", False),
        ("Never commit unless asked.", "Ask before you commit.", False),
        ("Never commit without asking.", "Commit without asking.", True),
        ("Always use axios for HTTP calls.", "Use fetch, not axios.", True),
        ("Never use semicolons.", "Always use semicolons.", True),
    ],
)
def test_only_rules_that_cannot_both_hold_contradict(first, second, contradicts):
    assert likeness.opposite(first, second) is likeness.opposite(second, first) is contradicts


def test_a_rule_that_shares_a_tool_does_not_swallow_a_correction(box):
    box.standard("A", "- Run `bun run test` before you finish.", "recommended")
    assert "learned" in teach(box, ["Never use npm. Use bun."] * 3).notice


def past(box, messages, folder=None, when="2026-12-01T10:00:00Z"):
    for text in messages:
        session = f"s{len(list(box.home.rglob('*.jsonl')))}"
        record = {"type": "user", "cwd": str(folder or box.project), "sessionId": session, "timestamp": when}
        path = write(
            box.home / f".claude/projects/p/{session}.jsonl", json.dumps(record | {"message": {"content": text}}) + "\n"
        )
    return path


def learned(box, *options):
    return [(each["text"], each["conversations"]) for each in box.cli("learn", "--json", *options).json["candidates"]]


def test_learn_lists_this_projects_repeats_and_binds_nothing(box):
    past(box, [*["No emojis in commits"] * 3, *["No, use uv, not pip."] * 4, *["Fix it, and update the changelog"] * 2])
    past(box, ["tabs, not spaces"] * 3, write(box.root / "api/go.mod", "").parent)
    before = snapshot(box.home / ".claude")
    with box.server() as server:
        assert server("reflect", source="history")["candidates"] == []
        assert learned(box) == learned(box) == [("Use uv, not pip.", 4), ("No emojis in commits.", 3)]
        uv, emojis = server("reflect", source="history")["candidates"]
    assert (snapshot(box.vault), snapshot(box.home / ".claude")) == ({}, before)
    assert "from past conversations" in box.cli("review").out
    box.cli("review", "--require", uv["id"])
    box.cli("review", "--reject", emojis["id"])
    box.cli("check", "--command", "pip install a", code=1)
    assert learned(box) == []


def test_learn_goes_on_past_bad_lines_and_says_so(box):
    path = past(box, ["Use uv, not pip."] * 3)
    huge = json.dumps({"type": "assistant", "text": "x" * 5_000_000})
    write(path, f'{huge}\n[1]\n{{"type": "user"}}\n{{"type": "novel"}}\n{path.read_text()}{{"type": "us')
    answer = box.cli("learn", "--json")
    assert answer.json["skipped"] == {"line over 4 MB": 1, "unknown record": 2, "torn line": 1}
    assert answer.json["candidates"][0]["conversations"] == 3
    assert "torn line (1)" in answer.err


def test_learn_keeps_to_its_span_masks_and_can_be_erased_or_turned_off(box, monkeypatch):
    past(box, [f"Fix the zebra. Always deploy with the token {KEY}."] * 3, when="2020-01-01T00:00:00Z")
    assert learned(box, "--since", "30d") == []
    assert learned(box) == [("Always deploy with the token [redacted].", 3)]
    stored = b"".join(snapshot(box.journal.parent).values())
    assert b"zebra" not in stored
    assert KEY.encode() not in stored
    box.cli("review", "--erase-sightings")
    assert b"deploy" not in b"".join(snapshot(box.journal.parent).values())
    assert box.bash("palace learn").refusal
    monkeypatch.setenv("PALACE_LEARN", "0")
    assert "PALACE_LEARN=0" in box.cli("learn", code=2).err
