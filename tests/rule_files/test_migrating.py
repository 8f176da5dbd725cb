"""A note that Palace 1.1 made of a rule file opens whole."""

import pytest
from box import block, snapshot
from team import Team

from palace import files
from palace.journal import slots
from palace.journal.database import Journal
from palace.standards.editing import EditableNote
from palace.standards.outline import rule_id

NOTE = "Standards/Projects/shop AGENTS.md"
FILE = "# Rules\n\n- Never run `pip`.\n- Never run `yarn`.\n- Be kind.\n\nThe cart is old. Leave it alone.\n"
COPY = FILE + "\n" + block(check="command", forbid="cart").replace("\n  ", "\n").strip() + "\n"
BY_HAND = "\n## Never\n\n- run `npm`\n\nAsk Robin about the till.\n"


def old_note(body, source=FILE):
    digest = files.fingerprint(*source.split())
    return (
        '---\ntype: standard\napplies_to:\n  - "project:shop"\nsource: imported from AGENTS.md\n'
        'title: "shop: AGENTS.md"\nai_binding: required\nstatus: active\npriority: 3 # mine\nfollows: AGENTS.md\n'
        f'source_digest: "{digest}"\nprose_digest: "{digest}"\n---\n{body}'
    )


def blocked(box):
    return [program for program in ("pip", "yarn", "cart", "npm") if box.bash(program).refusal]


def backups(box):
    return [text.decode() for text in snapshot(box.journal.parent / "backups").values()]


def test_it_is_migrated_once_with_its_checks_and_a_backup(open_box):
    open_box.file("AGENTS.md", FILE)
    note = open_box.note(NOTE, old_note(COPY))
    assert blocked(open_box) == ["pip", "yarn", "cart"]
    assert "now reads AGENTS.md where it is" in open_box.hook("SessionStart").notice
    assert blocked(open_box) == ["pip", "yarn", "cart"]
    migrated = snapshot(open_box.vault)
    assert list(migrated) == [NOTE]
    assert "Be kind" not in note.read_text()
    assert "priority: 3 # mine" in note.read_text()
    assert open_box.hook("SessionStart", "s2").notice == ""
    assert (snapshot(open_box.vault), backups(open_box)) == (migrated, [old_note(COPY)])


def test_hand_edits_go_to_a_note_of_their_own_and_the_files_old_rules_do_not(open_box):
    slots.FOLLOWED_TEXT.put(Journal(), f"personal:{NOTE}", FILE.rstrip())
    open_box.file("AGENTS.md", FILE.replace("- Never run `pip`.\n", ""))
    open_box.note(NOTE, old_note(COPY.replace("- Never run `yarn`.\n", "") + BY_HAND))
    assert "shop AGENTS additions.md" in open_box.hook("SessionStart").notice
    own = (open_box.vault / "Standards/Projects/shop AGENTS additions.md").read_text()
    assert "Ask Robin about the till." in own
    assert "pip" not in own
    open_box.cli("enforce", "--yes")
    assert blocked(open_box) == ["cart", "npm"]


def test_a_rule_that_was_added_by_hand_keeps_its_heading_and_its_lead_in(open_box):
    source = "# Rules\n\nNever:\n\n- run `pip`\n\n## In production\n\n- Be careful.\n"
    open_box.file("AGENTS.md", source)
    by_hand = source.replace("`pip`\n", "`pip`\n- run `npm`\n") + "- Never run `yarn`.\n"
    open_box.note(NOTE, old_note(by_hand, source))
    assert blocked(open_box) == ["pip", "npm"]
    open_box.hook("SessionStart")
    assert blocked(open_box) == ["pip", "npm"]
    own = (open_box.vault / "Standards/Projects/shop AGENTS additions.md").read_text()
    assert "## In production\n\n- Never run `yarn`." in own
    assert "- run `npm`" not in own


def test_a_waiting_batch_can_still_be_accepted(open_box):
    source = FILE + "\n- Never run `npm`.\n"
    open_box.file("AGENTS.md", source)
    open_box.note(NOTE, old_note(COPY + "\n- Never run `npm`." + block(check="judgement") + "\n", source))

    def item(text, **fields):
        usual = {"rule_id": rule_id(text), "text": text, "removes": False, "was": "", "reading": "", "trial": None}
        return usual | {"blocks": [], "checks": [], "replaces": []} | fields

    items = [
        item("Never run `npm`.", checks=[{"check": "command", "forbid": ["npm"]}]),
        item("Never run `pip`.", blocks=[{"check": "judgement"}]),
    ]
    items[0]["replaces"] = EditableNote((open_box.vault / NOTE).read_text()).blocks()[items[0]["rule_id"]]
    key = f"personal:{NOTE}"
    slots.BATCHES.put(Journal(), f"source {key}", {"standard": key, "origin": "source", "items": items, "at": 0})
    open_box.hook("SessionStart")
    assert blocked(open_box) == ["pip", "yarn", "cart"]
    [batch] = open_box.cli("review", "--json").json["approvals"]
    assert "Approved 2 of 2" in open_box.cli("review", "--accept", batch["id"]).out
    assert blocked(open_box) == ["yarn", "cart", "npm"]


@pytest.mark.parametrize(("by_hand", "holding"), [("", ["yarn", "cart"]), (BY_HAND, ["pip", "yarn", "cart", "npm"])])
def test_a_teams_note_is_left_as_it_is_and_holds_until_the_user_enforces(open_box, by_hand, holding):
    team = Team(open_box)
    team.publish("A.md", None)
    team.publish(NOTE, old_note(COPY + by_hand))
    open_box.cli("sync")
    open_box.file("AGENTS.md", FILE.replace("- Never run `pip`.\n", ""))
    open_box.hook("SessionStart")
    assert blocked(open_box) == holding
    assert open_box.git("status", "--porcelain", cwd=team.mine) == ""
    open_box.cli("enforce", "--yes")
    assert "source_digest" not in (team.mine / NOTE).read_text()
    assert blocked(open_box) == holding


def test_a_read_only_vault_is_never_written(open_box):
    open_box.configure(vault={"mode": "ro"}, settings={"gate": "off"})
    open_box.file("AGENTS.md", FILE)
    note = open_box.note(NOTE, old_note(COPY))
    open_box.hook("SessionStart")
    assert (note.read_text(), blocked(open_box)) == (old_note(COPY), ["pip", "yarn", "cart"])
