"""From a project's rule file to checked standards: `palace enforce`, the two tools, trials and the approval."""

import json

import pytest
from box import block, snapshot
from mcp.types import ElicitResult

from palace.server import forms

RULES = """\
# Shop

Keep it simple. Never talk to the payment provider from a test.

- Never run `pip`.
- Leave the legacy helpers alone.
  - They go away soon.

> Do not touch the old cart.

| Topic | Rule |
|---|---|
| Data | Never delete an order by hand. |
| Mail | Never send mail from a script. |
"""
NOTE = "Standards/Projects/shop AGENTS.md"


def ban(program):
    return {"check": "command", "forbid": program, "bad": [f"{program} now"], "good": ["ls"]}


@pytest.fixture
def enforced(open_box):
    open_box.file("AGENTS.md", RULES)
    open_box.commit()
    open_box.cli("enforce", "--yes")
    return open_box


def ids(server, **arguments):
    return {rule["text"]: rule["rule_id"] for rule in server("rules", **arguments)["rules"]}


def propose(server, checks, **arguments):
    known = ids(server, all=True)
    entries = [{"rule_id": known.get(text, text), "check": check} for text, check in checks.items()]
    return server("set_checks", path=NOTE, checks=entries, **arguments)


def waiting(box):
    return box.cli("review", "--json").json["approvals"]


def test_enforce_shows_its_trials_asks_and_leaves_the_rule_files_alone(open_box):
    open_box.file("AGENTS.md", RULES)
    open_box.file("CLAUDE.md", "@AGENTS.md\n")
    before = snapshot(open_box.project)
    shown = open_box.cli("enforce", code=1).out
    assert "forbids running `pip`" in shown
    assert snapshot(open_box.vault) == {}
    assert "Make Palace enforce my rules." in open_box.cli("enforce", "--yes").out
    assert [(row["title"], row["binding"]) for row in open_box.cli("standards", "--json").json["standards"]] == [
        ("shop: AGENTS.md", "required")
    ]
    assert open_box.bash("pip list").refusal
    assert snapshot(open_box.project) == before


def test_enforce_is_safe_to_repeat_and_takes_over_an_imported_note(open_box):
    open_box.file("AGENTS.md", RULES)
    open_box.cli("import", ".")
    open_box.cli("enforce", "--yes")
    once = snapshot(open_box.vault)
    open_box.cli("enforce", "--yes")
    open_box.cli("import", ".")
    assert snapshot(open_box.vault) == once
    assert len(once) == 1
    assert open_box.bash("pip list").refusal


def test_enforce_names_what_stands_in_its_way(open_box):
    assert "There is no AGENTS.md" in open_box.cli("enforce", "--yes", code=2).err
    assert "the user's decision" in open_box.bash("palace enforce --yes").refusal
    open_box.file("AGENTS.md", RULES)
    open_box.configure(vault={"mode": "ro"})
    assert "read-only" in open_box.cli("enforce", "--yes", code=2).err


def test_an_inferred_check_that_most_commits_break_only_warns_until_it_is_confirmed(open_box):
    open_box.file("AGENTS.md", "- Use Conventional Commits.\n")
    for _ in range(4):
        open_box.commit()
    assert "only warns" in open_box.cli("enforce", "--yes").out
    assert "goes against" in open_box.bash("git commit -m Work").context
    open_box.cli("review", "--accept", waiting(open_box)[0]["id"])
    assert open_box.bash("git commit -m Work").refusal


def test_checks_go_under_their_rules_wherever_those_stand_after_one_yes(enforced):
    checks = {
        "Never talk to the payment provider from a test.": ban("stripe"),
        "Leave the legacy helpers alone.": [ban("legacy"), ban("older")],
        "Do not touch the old cart.": ban("cart"),
        "Never delete an order by hand.": ban("psql"),
        "Never send mail from a script.": ban("mail"),
        "Never run `pip`.": None,
    }
    with enforced.server() as server:
        before, notes = ids(server), snapshot(enforced.vault)
        assert propose(server, checks)["awaiting_approval"] is False
        assert waiting(enforced) == []
        assert propose(server, checks, apply=True)["awaiting_approval"]
        assert snapshot(enforced.vault) == notes
        assert enforced.bash("pip list").refusal
        (batch,) = waiting(enforced)
        assert "check: blocks: forbids running `mail`" in batch["change"]
        enforced.cli("review", "--accept", batch["id"])
        assert ids(server, all=True) == before
        assert ids(server).keys() == before.keys() - checks.keys()
        found = server("standards_validate", command="stripe; legacy; older; cart; psql; mail; pip")["violations"]
    assert {(violation["actual"], violation["requirement"].split()[1]) for violation in found} == {
        *(
            ("stripe", "talk"),
            ("legacy", "the"),
            ("older", "the"),
            ("cart", "not"),
            ("psql", "delete"),
            ("mail", "send"),
        )
    }


def test_a_corrected_check_replaces_the_waiting_one_and_the_user_can_drop_or_soften(enforced):
    legacy, cart, mail = (
        "Leave the legacy helpers alone.",
        "Do not touch the old cart.",
        "Never send mail from a script.",
    )
    with enforced.server() as server:
        known = ids(server)
        propose(server, {legacy: ban("wrong"), cart: ban("cart")}, apply=True)
        first = waiting(enforced)[0]["id"]
        propose(server, {legacy: ban("legacy"), mail: ban("mail")}, apply=True)
    (batch,) = waiting(enforced)
    assert "Nothing with the id" in enforced.cli("review", "--accept", first, code=2).err
    assert "Unknown rule id" in enforced.cli("review", "--accept", batch["id"], "--drop", "nope", code=2).err
    enforced.cli("review", "--accept", batch["id"], "--drop", known[cart], "--warn", known[mail])
    assert [bool(enforced.bash(line).refusal) for line in ("legacy", "wrong", "cart")] == [True, False, False]
    assert "only warns" in enforced.bash("mail").context


@pytest.mark.parametrize("action", ["accept", "decline"])
def test_the_client_asks_once_for_the_whole_batch(enforced, action, monkeypatch):
    monkeypatch.setattr(forms, "READING_SECONDS", 0)
    asked = []

    async def answer(context, question):
        asked.append(question.message)
        return ElicitResult(action=action, content={"approve": True, "drop": dropped, "warn": ""})

    with enforced.server(elicitation_callback=answer) as server:
        known = ids(server)
        dropped = known["Do not touch the old cart."]
        entries = [
            {"rule_id": dropped, "check": ban("cart")},
            {"rule_id": known["Keep it simple."], "check": ban("clever")},
        ]
        result = server.ask("call_tool", "palace_set_checks", {"path": NOTE, "checks": entries, "apply": True})
    assert len(asked) == 1
    assert "trial:" in asked[0]
    assert result.is_error is (action == "decline")
    assert [bool(enforced.bash(line).refusal) for line in ("clever", "cart")] == [action == "accept", False]


def test_every_error_comes_back_at_once(enforced):
    checks = {
        "gone": ban("a"),
        "Keep it simple.": {"check": "command", "forbid": "a"},
        "Do not touch the old cart.": [ban("a") | {"bad": ["b", "c"]}, {"check": "recipe", "use": "nope"}],
        "Leave the legacy helpers alone.": {"check": "recipe", "use": "no-print"},
    }
    with enforced.server() as server:
        results = propose(server, checks, apply=True)["results"]
        assert "Unknown standard" in server.error("set_checks", path="Nope", checks=[])
    assert [len(result["errors"]) for result in results] == [1, 1, 4, 0]
    assert [item["text"] for item in waiting(enforced)[0]["checks"]] == ["Leave the legacy helpers alone."]


def test_a_batch_outlives_other_edits_to_its_note_and_names_a_rule_that_changed(open_box):
    note = open_box.standard("A", "- Keep it simple.\n- Do not touch the old cart.")
    with open_box.server() as server:
        entries = [{"rule_id": rule_id, "check": ban("clever")} for rule_id in ids(server).values()]
        server("set_checks", path="A", checks=entries, apply=True)
    note.write_text(note.read_text().replace("old cart", "new cart") + "\n- Be kind.\n")
    assert "Left out" in open_box.cli("review", "--accept", waiting(open_box)[0]["id"]).out
    assert "Be kind." in note.read_text()
    assert open_box.bash("clever").refusal


def test_the_guide_and_the_tool_list_stay_within_their_budgets(enforced):
    with enforced.server() as server:
        first = server("rules")
        listed = [[tool.name, tool.description, tool.input_schema] for tool in server.ask("list_tools").tools]
        assert "palace_rules" in server.ask("get_prompt", "enforce").messages[0].content.text
    assert "no-any" in first["guide"]
    assert first["rules"][0]["context"] == "Shop\nKeep it simple. Never talk to the payment provider from a test."
    assert len(json.dumps(listed)) < 12_000


def test_a_trial_counts_files_commits_and_commands_and_masks_secrets(open_box):
    open_box.standard("A", "- Never use `print()`.\n- Never run `pip`.\n- Use Conventional Commits.\n- Be kind.")
    open_box.file("a.py", "print('ghp_" + "a1B2" * 9 + "')\n")
    open_box.file("README.md", "print(1)")
    open_box.commit()
    open_box.file("a.py", (open_box.project / "a.py").read_text() + "x = 1\n")
    open_box.file("b.py", "x = 1\n")
    (open_box.project / "outside.py").symlink_to(open_box.note("outside.py", "print(1)"))
    open_box.commit()
    open_box.cli("mute", open_box.cli("lint", "--json").json["standards"][0]["rules"][1]["rule_id"])
    open_box.run("pip list", really="true")
    before = snapshot(open_box.project)
    code, command, message = open_box.cli("try", "--json").json["trials"]
    assert (code["files"], code["commits"]) == ({"tried": 2, "hit": 1}, {"tried": 2, "hit": 1})
    assert code["samples"][0] == {"where": "a.py:1", "actual": "print('[redacted]')"}
    assert command["commands"] == {"tried": 1, "hit": 1}
    assert message["commits"] == {"tried": 2, "hit": 2}
    assert "hits 1 of 1 commits" in open_box.cli("try", "A", "--rule", message["rule_id"], "--commits", "1").out
    assert snapshot(open_box.project) == before


def test_a_trial_uses_what_there_is_and_says_when_it_samples(open_box, monkeypatch):
    open_box.standard("A", "- Never use `print()`.")
    for number in range(2001):
        open_box.file(f"m{number}.py", "")
    (trial,) = open_box.cli("try", "--json").json["trials"]
    assert (trial["files"], trial["commits"]) == (
        {"tried": 2000, "hit": 0, "sampled_from": 2001},
        {"tried": 0, "hit": 0},
    )


def test_a_shallow_clones_first_commit_adds_nothing(open_box, monkeypatch):
    open_box.standard("A", "- Never use `print()`.")
    open_box.file("a.py", "print(1)")
    open_box.commit()
    open_box.commit()
    open_box.git("clone", "-q", "--depth", "1", open_box.project.as_uri(), open_box.root / "shallow")
    monkeypatch.chdir(open_box.root / "shallow")
    assert open_box.cli("try", "--json").json["trials"][0]["commits"] == {"tried": 1, "hit": 0}


def test_the_rules_that_concern_a_file_come_first_on_a_short_page(box, server):
    box.standard(
        "A",
        "".join(f"- Keep part {number} of the garden tidy.\n" for number in range(200))
        + "- Keep each invoice immutable.",
    )
    pages = server.pages("standards_validate", file="billing/invoice.py", content="x = 1")
    assert pages[0]["unchecked"][0]["requirement"] == "Keep each invoice immutable."
    assert len(json.dumps(pages[0])) < 4000
    assert sum(len(page["unchecked"]) for page in pages) == 201


def test_the_user_is_told_once_when_an_edit_takes_a_check_away_or_gives_one(open_box):
    open_box.standard("A", "- Never run `pip`.")
    assert open_box.hook("SessionStart").notice == ""
    open_box.standard("A", "- Never run `pip` in production.\n- Never force-push.")
    told = open_box.hook("SessionStart", "s2").notice
    assert "no longer checks “Never run `pip` in production.”" in told
    assert "now checks “Never force-push.”" in told
    assert open_box.hook("SessionStart", "s3").notice == ""


def test_lint_gives_a_summary_and_the_rules_of_one_note(box):
    box.standard("A", "".join(f"- Be kind, {number} times.\n" for number in range(50)))
    box.standard("B", "- Never run `pip`.")
    assert len(box.cli("lint").out.splitlines()) < 8
    assert "Be kind" not in box.cli("lint", box.vault / "B.md").out
    assert "forbids running `pip`" in box.cli("lint", "B").out
    assert len(box.cli("lint", "--all").out.splitlines()) > 100


def test_a_rule_file_with_a_link_to_it_is_followed_under_its_own_name(box):
    (box.project / ".cursorrules").symlink_to(box.file("AGENTS.md", "- Be kind.\n").name)
    box.cli("enforce", "--yes")
    assert [note.name for note in (box.vault / "Standards/Projects").iterdir()] == ["shop AGENTS.md"]


def test_an_agent_is_told_that_a_nested_rule_file_covers_only_its_folder(open_box):
    open_box.file("web/AGENTS.md", "- Keep the scripts portable.\n")
    open_box.cli("enforce", "--yes")
    with open_box.server() as server:
        [rule] = server("rules")["rules"]

        def errors(path):
            check = {"check": "text", "forbid": "bash", "bad": [{"path": path, "text": "bash"}], "good": ["sh"]}
            entries = [{"rule_id": rule["rule_id"], "check": check}]
            return server("set_checks", path=rule["standard"], checks=entries)["results"][0]["errors"]

        assert rule["paths"] == ["web/**"]
        assert errors("bin/a") == ["its bad example bin/a is outside the standard, which covers `web/**`"]
        assert errors("./web/bin/a") == []


def test_a_batch_never_replaces_a_block_that_was_written_after_it(enforced):
    with enforced.server() as server:
        propose(server, {"Never run `pip`.": ban("pipx"), "Do not touch the old cart.": ban("cart")}, apply=True)
    note = enforced.vault / NOTE
    note.write_text(note.read_text().replace("`pip`.", "`pip`." + block(check="command", forbid="mine")))
    assert "Left out" in enforced.cli("review", "--accept", waiting(enforced)[0]["id"]).out
    assert [bool(enforced.bash(line).refusal) for line in ("mine", "pipx", "cart")] == [True, False, True]


@pytest.mark.parametrize("rest", ["\nMy essay.\n", "\nMy essay.\n\n```sh\nls\n```\n"])
def test_a_block_that_is_never_closed_is_not_replaced_with_the_text_that_it_swallowed(box, server, rest):
    box.standard("A", "Never touch the cart.\n\n```palace-check\ncheck: command\n" + rest, binding="recommended")
    before = snapshot(box.vault)
    entries = [{"rule_id": ids(server)["Never touch the cart."], "check": ban("cart")}]
    assert "is never closed" in server.error("set_checks", path="A", checks=entries, apply=True)
    assert snapshot(box.vault) == before


def test_a_check_for_rules_in_the_same_words_shows_all_that_it_replaces(box, server):
    rules = (f"## {name}\n- Leave it alone.{block(check='command', forbid=name)}\n" for name in ("cart", "till"))
    box.standard("A", "".join(rules))
    server(
        "set_checks",
        path="A",
        checks=[{"rule_id": ids(server, all=True)["Leave it alone."], "check": None}],
        apply=True,
    )
    assert "now:   forbids running `cart`; forbids running `till`" in waiting(box)[0]["change"]


def test_commits_of_a_lock_file_are_no_evidence_against_a_ban_on_editing_it_by_hand(open_box):
    open_box.file("AGENTS.md", "- Never edit `uv.lock` by hand.\n")
    for number in range(4):
        open_box.file("uv.lock", str(number))
        open_box.commit()
    assert "only warns" not in open_box.cli("enforce", "--yes").out
    assert open_box.bash("echo 1 > uv.lock").refusal


def test_a_form_that_the_client_declines_unseen_waits_in_review(enforced):
    async def decline(context, question):
        return ElicitResult(action="decline")

    with enforced.server(elicitation_callback=decline) as server:
        assert propose(server, {"Keep it simple.": ban("clever")}, apply=True)["awaiting_approval"]
    assert len(waiting(enforced)) == 1


def test_each_check_is_shown_with_its_own_outcome_and_hits(enforced):
    enforced.file("a.py", "zebra = 1\n")
    enforced.commit()
    text = {"check": "text", "paths": "*.py", "forbid": "zebra", "bad": "zebra", "good": "x", "outcome": "warn"}
    with enforced.server() as server:
        propose(server, {"Keep it simple.": [ban("clever"), text]}, apply=True)
    _, blocking, warning = waiting(enforced)[0]["change"].split("check: ")
    assert (blocking.split(":")[0], warning.split(":")[0]) == ("blocks", "only warns")
    assert ("a.py:1" in blocking, "a.py:1" in warning) == (False, True)
