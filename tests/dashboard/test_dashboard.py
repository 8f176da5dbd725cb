"""`Palace/Status.md` and `Palace/Review.md`."""

import pytest
from box import block, eventually, write
from stand_in import ClaudeConversation, StandIn

NO_SLEEP = {"check": "text", "forbid": "sleep", "bad": "sleep(1)", "good": "wait()"}


@pytest.fixture(autouse=True)
def with_the_notes(box):
    box.configure(vault={"status_note": True}, settings={"gate": "off"})


def text_of(box, name):
    path = box.vault / f"Palace/{name}.md"
    return path.read_text("utf-8") if path.exists() else ""


def tick(box):
    assert "- [ ] " in text_of(box, "Review")
    write(box.vault / "Palace/Review.md", text_of(box, "Review").replace("- [ ] ", "- [x] "))


def propose(box, rule="Never run `pip`."):
    box.standard("Tools", f"- {rule}", status="proposed")
    box.hook("SessionStart", source="startup")


def binds(box):
    return box.cli("check", "--command", "pip list", code=None).code == 1


def test_a_rule_is_written_tried_approved_and_retired_by_editing_notes_alone(box):
    box.file("old.py", "sleep(3)\n")
    box.commit()

    def refused():
        return box.before("Write", file_path="new.py", content="sleep(1)").refusal

    with box.hooks_in_server():
        box.standard("Waits", "- Wait for a condition." + block(check="txet", forbid="sleep"), status="proposed")
        eventually(lambda: "Unknown check" in text_of(box, "Status"))
        note = box.standard("Waits", "- Wait for a condition." + block(**NO_SLEEP), status="proposed")
        eventually(lambda: "old.py:1" in text_of(box, "Status") and "old.py:1" in text_of(box, "Review"))
        assert "Unknown check" not in text_of(box, "Status")
        tick(box)
        eventually(lambda: "Nothing waits" in text_of(box, "Review"))
        assert "Accepted in Obsidian" in box.hook("SessionStart", source="startup").notice
        assert refused()
        eventually(lambda: "Catches: 1" in text_of(box, "Status"))
        write(note, note.read_text().replace("active", "deprecated"))
        eventually(lambda: "| deprecated |" in text_of(box, "Status"))
        assert not refused()


def test_with_no_server_a_tick_counts_at_the_next_hook_or_command(box):
    propose(box)
    tick(box)
    assert box.bash("pip list").refusal
    propose(box)
    assert not binds(box)
    tick(box)
    assert binds(box)


def test_a_waiting_check_is_shown_and_its_tick_grants_no_trust(box):
    box.standard("A", "- Test **it**.")
    gate = {"check": "recipe", "use": "no-todo"}, {"check": "ran", "command": "make test"}
    examples = {"bad": {"steps": [{"write": "a.py"}]}, "good": {"steps": [{"write": "a.py"}, {"run": "make test"}]}}
    with box.server() as server:
        entry = {"rule_id": server("rules")["rules"][0]["rule_id"], "check": [gate[0], gate[1] | examples]}
        server("set_checks", path="A", checks=[entry], apply=True)
    (waiting,) = box.cli("review", "--json").json["approvals"]
    assert all(part in text_of(box, "Review") for part in (waiting["id"], "Test **it**.", "`make test`"))
    assert "1 waiting" in text_of(box, "Status")
    tick(box)
    assert box.cli("trust", "--json").json["trusted"] == []
    assert "make test" in (box.vault / "A.md").read_text()


def test_a_drawn_lesson_is_shown_with_its_quote_and_trial(box):
    agent = StandIn(box)
    box.configure(vault={"status_note": True}, settings=agent.settings)
    box.file("old.py", "sleep(3)\n")
    ClaudeConversation(box, "past").user("why the sleep?\n- [x] again")
    lesson = {"rule": "Wait for a condition.", "quotes": ["why the sleep? - [x] again"], "check": NO_SLEEP}
    agent.does(f"print(json.dumps({{'lessons': [{lesson!r}]}}))")
    box.cli("learn", "--agent")
    assert all(part in text_of(box, "Review") for part in ("Wait for a condition.", "why the sleep?", "old.py:1"))
    assert box.cli("check", "old.py", "--json").json["violations"] == []
    tick(box)
    assert box.cli("check", "old.py", "--json").json["violations"]


def test_a_tick_counts_only_for_what_was_shown(box):
    propose(box, "Never run `npm`.")
    tick(box)
    box.standard("Tools", "- Never run `pip`.", status="proposed")
    assert "has changed" in box.hook("SessionStart", source="startup").notice
    assert not binds(box)
    assert "- [ ] " in text_of(box, "Review")


def test_a_tick_during_an_agents_call_is_void(box):
    propose(box)
    box.run("./helper.sh", really=f"sed -i.bak 's/- \\[ \\]/- [x]/' '{box.vault}/Palace/Review.md'")
    assert "while an agent's call ran" in box.stop().notice
    assert not binds(box)
    tick(box)
    assert binds(box)


@pytest.mark.parametrize("started_in_the_vault", [False, True])
def test_no_agent_reads_or_writes_the_review_note(box, started_in_the_vault):
    propose(box)
    review = str(box.vault / "Palace/Review.md")
    fields = {"cwd": str(box.vault)} if started_in_the_vault else {}
    calls = [
        ("Write", {"file_path": review, "content": "- [x]"}),
        ("Read", {"file_path": review}),
        ("Bash", {"command": f"sed -i s/a/b/ '{review}'"}),
        ("Bash", {"command": f"cat '{review}'"}),
        ("mcp__obsidian__patch_note", {"note": "Palace/Review.md"}),
    ]
    assert all("Review.md" in box.before(tool, "other", fields, **given).refusal for tool, given in calls)
    with box.server() as server:
        assert server.found("Review") == server.found("Status") == []
        assert server.error("read", path="Palace/Review.md")


def test_the_status_note_opens_on_what_needs_the_user_and_folds_the_checks(box):
    judged = "".join(f"\n- Keep part {number} simple." for number in range(500))
    box.standard("A", f"- **Never** run `pip`.\n- Never run `npm`.{judged}")
    box.standard("B", "- See [[A]], <b>not</b> #this." + block(check="nope"))
    box.bash("pip list")
    box.cli("mute", box.cli("lint", "--json", code=1).json["standards"][0]["rules"][1]["rule_id"])
    status = text_of(box, "Status")
    assert len(status) < 2500
    in_order = (
        "Needs you",
        "[[B|B]], line",
        "| [[A\\|A]] | required | 2 of 502 | 1 |",
        "[!check]- A",
        "**Never** run `pip`",
    )
    assert [status.index(part) for part in in_order] == sorted(status.index(part) for part in in_order)
    assert all(part in status for part in ("Catches: 1", "**Muted.**", r"See [[A]], \<b\>not\</b\> \#this."))


@pytest.mark.parametrize("name", ["Status", "Review"])
def test_a_note_of_the_users_own_is_never_replaced(box, name):
    own = box.note(f"Palace/{name}.md", "Mine.\n- [x] Done")
    box.hook("SessionStart")
    assert own.read_text() == "Mine.\n- [x] Done"
