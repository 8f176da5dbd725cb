"""A note follows its rule file, and the agent gets no second copy of what its client loads."""

import json
import re

import pytest
from box import Answer, block, snapshot

RULES = "- Never run `pip`.\n- Be kind.\n- Leave the legacy helpers alone.\n"
NOTE = "Standards/Projects/shop AGENTS.md"


@pytest.fixture
def enforced(open_box):
    open_box.file("AGENTS.md", RULES)
    open_box.commit()
    open_box.cli("enforce", "--yes")
    note = open_box.vault / NOTE
    note.write_text(note.read_text().rstrip() + block(check="command", forbid="legacy") + "\n")
    return open_box


def follow(box, text):
    box.file("AGENTS.md", text)
    return box.hook("SessionStart").notice


def blocked(box):
    return [program for program in ("pip", "legacy", "npm") if box.bash(program).refusal]


def answer(box, flag):
    (batch,) = box.cli("review", "--json").json["approvals"]
    box.cli("review", flag, batch["id"])
    return batch


def test_judgement_rules_follow_at_once_and_checks_move_with_their_rules(enforced):
    told = follow(enforced, "## Code\n\n1. Leave the legacy helpers alone.\n\nBe brief. Never run `pip`.\n")
    assert told == f"Palace: AGENTS.md changed, and personal:{NOTE} follows it."
    assert "Be brief." in (enforced.vault / NOTE).read_text()
    assert blocked(enforced) == ["pip", "legacy"]
    assert enforced.hook("SessionStart").notice == ""


@pytest.mark.parametrize(("flag", "afterwards"), [("--accept", ["npm"]), ("--reject", ["pip", "legacy"])])
def test_an_added_or_removed_check_waits_while_the_old_ones_bind(enforced, flag, afterwards):
    assert "3 checked rules wait" in follow(enforced, "- Be brief.\n- Never run `npm`.\n")
    assert "Be brief." in (enforced.vault / NOTE).read_text()
    assert blocked(enforced) == ["pip", "legacy"]
    answer(enforced, flag)
    assert blocked(enforced) == afterwards
    assert ("No longer" in (enforced.vault / NOTE).read_text()) is (flag == "--reject")


def test_a_reworded_rule_is_offered_its_old_check(enforced):
    follow(enforced, RULES.replace("alone", "well alone"))
    assert "legacy" in blocked(enforced)
    assert answer(enforced, "--accept")["checks"][0]["reading"] == "forbids running `legacy`"
    assert "well alone" in enforced.bash("legacy").refusal


def test_a_change_that_is_undone_waits_no_longer(enforced):
    follow(enforced, "- Be kind.\n")
    follow(enforced, RULES)
    assert enforced.cli("review", "--json").json["approvals"] == []
    assert blocked(enforced) == ["pip", "legacy"]


@pytest.mark.parametrize(
    "text",
    [
        RULES.replace("`pip`.", "`pip`." + block(check="none")),
        "## When deploying\n" + RULES,
        "You should:\n" + RULES,
        f"<!--\n{RULES}-->\n- Be brief.",
        "- Be brief.\n\n```\n" + RULES,
        "---\npaths: nowhere/\nstatus: draft\n---\n" + RULES + "- Be brief.",
        "",
    ],
)
def test_no_edit_to_the_rule_file_weakens_a_check_unasked(enforced, text):
    follow(enforced, text)
    assert blocked(enforced) == ["pip", "legacy"]


def test_a_missing_rule_file_leaves_the_note_as_it_is(enforced):
    before = snapshot(enforced.vault)
    (enforced.project / "AGENTS.md").unlink()
    assert "binds as it is" in enforced.hook("SessionStart").notice
    assert snapshot(enforced.vault) == before


def test_a_check_moves_with_its_rule_to_another_rule_file(enforced):
    enforced.file("CLAUDE.md", "- Be brief.\n")
    enforced.cli("enforce", "--yes")
    enforced.file("CLAUDE.md", "- Be brief.\n- Leave the legacy helpers alone.\n")
    assert "wait" not in follow(enforced, "- Never run `pip`.\n")
    assert "CLAUDE" in enforced.bash("legacy").refusal


def test_the_users_own_words_in_the_note_are_merged_and_never_lost(enforced):
    note = enforced.vault / NOTE
    note.write_text(note.read_text().replace("- Never run", "My own remark.\n\n- Never run"))
    follow(enforced, RULES + "- Be brief.\n")
    assert "My own remark." in note.read_text()
    assert "Be brief." in note.read_text()
    assert "does not follow" in follow(enforced, "Their remark.\n\n" + RULES)
    assert "My own remark." in note.read_text()


def test_a_teams_note_follows_only_the_default_branch(enforced):
    enforced.configure(vault={"sync": True}, settings={"gate": "off"})
    enforced.git("switch", "-qc", "topic")
    enforced.file("AGENTS.md", RULES + "- Be brief.\n")
    enforced.commit()
    assert enforced.hook("SessionStart").notice == ""
    enforced.git("branch", "-f", "main", "topic")
    assert "follows it" in enforced.hook("SessionStart").notice


@pytest.mark.parametrize(
    ("client", "name", "others", "fields", "is_sent"),
    [
        ("claude-code", "CLAUDE.md", {}, {}, False),
        ("claude-code", "AGENTS.md", {}, {}, False),
        ("claude-code", "AGENTS.md", {"CLAUDE.md": "@AGENTS.md"}, {}, False),
        ("claude-code", "AGENTS.md", {"CLAUDE.local.md": "Hello."}, {}, True),
        ("claude-code", "CLAUDE.md", {}, {"agent_id": "a", "agent_type": "general-purpose"}, False),
        ("claude-code", "CLAUDE.md", {}, {"agent_id": "a", "agent_type": "Explore"}, True),
        ("codex", "AGENTS.md", {}, {}, False),
        ("codex", "CLAUDE.md", {}, {}, True),
        ("codex", "AGENTS.md", {"AGENTS.override.md": "Hello."}, {}, True),
    ],
)
def test_what_the_client_loads_itself_is_neither_sent_nor_gated(box, client, name, others, fields, is_sent):
    box.file(name, RULES)
    box.cli("enforce", "--yes")
    for other, text in others.items():
        box.file(other, text)
    start = box.hook("SubagentStart" if fields else "SessionStart", client=client, **fields)
    assert ("Be kind" in start.context) is is_sent
    assert bool(box.bash("make", client=client, **fields).refusal) is is_sent
    with box.server() as server:
        assert "Be kind" in server("standards")["standards"][0]["content"]


def test_what_codex_cuts_off_is_sent(box):
    box.file("AGENTS.md", "- Be kind.\n" * 3000 + "- Be brief.\n")
    box.cli("enforce", "--yes")
    assert box.hook("SessionStart", client="codex").context


def test_an_export_is_not_sent_again_until_its_note_changes(box):
    box.standard("A", "- Be kind.")
    box.cli("export", "--target", "claude")
    assert box.hook("SessionStart").context == ""
    box.standard("A", "- Be kind.\n- Be brief.")
    assert "Be brief." in box.hook("SessionStart", "s2").context


def long_standards(box, number, kilobytes):
    for name in range(number):
        lines = (
            f"- Rule {name}.{at} asks for “care” with `part_{at}` of the shop, every time.\n" for at in range(10**4)
        )
        box.standard(f"S{name}", "".join(lines).encode()[: kilobytes * 1024 // number].decode(errors="ignore"))


@pytest.mark.parametrize("number", [1, 20])
def test_sixty_kilobytes_cost_four_extra_round_trips_with_a_server(box, server, number):
    long_standards(box, number, 60)
    start = box.hook("SessionStart")
    refused = box.bash("make")
    pages = [server("standards", cursor=re.search(r'cursor "(.+?)"', refused.refusal)[1])]
    pages.append(server("standards", cursor=pages[0]["next_cursor"]))
    assert pages[-1]["next_cursor"] is None
    box.before(
        "mcp__palace__palace_acknowledge",
        tokens=[start.token, refused.token, *(page["acknowledgment_token"] for page in pages)],
    )
    assert box.bash("make") == {}
    assert "Rule 0.0 " not in refused.refusal + json.dumps(pages)


def test_with_no_server_each_acknowledgment_brings_the_next_part(box):
    long_standards(box, 3, 33)
    answer, trips = box.hook("SessionStart"), 0
    while answer:
        answer, trips = Answer(box.bash(f"palace ack {answer.token}")), trips + 1
    assert trips <= 6
    assert box.bash("make") == {}


def test_words_added_below_the_retained_rules_outlive_the_next_change(enforced):
    follow(enforced, "- Be kind.\n- Be calm.\n- Be fair.\n")
    note = enforced.vault / NOTE
    note.write_text(note.read_text() + "\nMy own remark.\n")
    assert "2 checked rules wait" in follow(enforced, "- Be brief.\n- Be calm.\n- Be fair.\n")
    answer(enforced, "--accept")
    assert note.read_text().endswith("- Be fair.\n\nMy own remark.\n")


def test_a_check_is_not_dropped_because_another_file_has_the_same_rule_without_it(open_box):
    open_box.file("AGENTS.md", RULES)
    open_box.file("CLAUDE.md", "- Leave the legacy helpers alone.\n")
    open_box.cli("enforce", "--yes")
    note = open_box.vault / NOTE
    note.write_text(note.read_text().rstrip() + block(check="command", forbid="legacy") + "\n")
    assert "1 checked rules wait" in follow(open_box, "- Never run `pip`.\n")
    assert blocked(open_box) == ["pip", "legacy"]


@pytest.mark.parametrize("has_followed", [False, True])
def test_enforcing_again_settles_inferred_checks_and_leaves_written_ones_for_review(enforced, has_followed):
    enforced.file("AGENTS.md", "- Never run `npm`.\n- Be kind.\n- Leave the legacy helpers well alone.\n")
    if has_followed:
        enforced.hook("SessionStart")
    shown = enforced.cli("enforce", "--yes").out
    assert "leaves the note (a backup is kept): - Never run `pip`." in shown
    assert blocked(enforced) == ["legacy", "npm"]
    assert "changed 2 written checks" in shown
    answer(enforced, "--accept")
    assert "well alone" in enforced.bash("legacy").refusal


def test_enforcing_again_keeps_the_users_own_words_or_names_them(enforced):
    note = enforced.vault / NOTE
    note.write_text(note.read_text().replace("- Never run", "%% My own remark. %%\n\n- Never run"))
    enforced.file("AGENTS.md", RULES + "- Be brief.\n")
    enforced.cli("enforce", "--yes")
    assert "My own remark." in note.read_text()
    note.write_text(note.read_text().replace("status:", "paths: src/\nstatus:"))
    enforced.file("AGENTS.md", "Their remark.\n\n" + RULES)
    shown = enforced.cli("enforce", code=1).out
    assert "leaves the note (a backup is kept): %% My own remark. %%" in shown
    assert "covers only `src/` now" in shown


def test_a_new_rule_that_only_sounds_like_a_removed_one_is_no_rewording(enforced):
    follow(enforced, RULES.replace("`pip`", "`npm`"))
    assert [item["was"] for item in answer(enforced, "--accept")["checks"] if not item["removes"]] == [""]


def test_enforcing_after_a_removal_was_undone_keeps_the_written_check(enforced):
    follow(enforced, "- Be kind.\n")
    enforced.file("AGENTS.md", RULES)
    enforced.cli("enforce", "--yes")
    assert blocked(enforced) == ["pip", "legacy"]
    assert enforced.cli("review", "--json").json["approvals"] == []


def test_enforcing_a_lifted_ban_lifts_it(enforced):
    enforced.file("AGENTS.md", RULES.replace("Never run", "You may now run"))
    enforced.cli("enforce", "--yes")
    assert blocked(enforced) == ["legacy"]


def test_enforcing_a_file_whose_open_code_block_hides_its_checks_is_refused(enforced):
    enforced.file("AGENTS.md", "- Be brief.\n\n```sh\n" + RULES)
    assert "Close the code block" in enforced.cli("enforce", "--yes", code=2).err
    assert blocked(enforced) == ["pip", "legacy"]
