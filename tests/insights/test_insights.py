import time

import pytest
from box import block, snapshot, write

from palace.journal import events, slots, upkeep
from palace.journal.database import Journal
from palace.standards.outline import rule_id

RULE = "Never run `pip`."


def history(kind, times, **data):
    shared = {
        "standard": "personal:A.md",
        "rule": rule_id(RULE),
        "agent": "codex",
        "category": "fix",
        "project": "shop",
    }
    if times:
        at = data.pop("at", None)
        events.record(Journal(), kind, *[shared | data] * times, at=at)


def suggested(box):
    return {each["kind"]: each for each in box.cli("review", "--json").json["suggestions"]}


def test_a_scripted_history_gives_exactly_its_counts(box, server):
    box.standard("A", f"- {RULE}" + block(check="command", forbid="pip", fix="Use uv."), domain="python")
    box.standard("B", "- Never run `npm`.", "recommended")
    for number in range(3):
        session = f"s{number}"
        box.bash(f"palace ack {box.hook('SessionStart', session, source='startup').token}", session)
        box.say("Fix the build", session)
        box.bash("pip install a", session)
        box.run("uv add a", session, really="true")
        box.stop(session)
    box.cli("allow", box.bash("pip install b", "s0").refusal_id)
    box.run("pip install b", "s0", really="true")
    box.run("npm ci", "s0", really="true")
    box.say("Never use pip.", "s1")
    box.hook("SubagentStart", "s2", agent_id="a", agent_type="reviewer")
    box.hook("SubagentStop", "s2", agent_id="a", agent_type="reviewer")
    first, second = server("insights", topic="effectiveness")["rows"]
    names = ("deliveries", "caught", "fixed", "waivers", "corrections", "score", "trend")
    assert [first[name] for name in names] == [4, 4, 3, 1, 1, 0.6, "rising"]
    assert first["rules"][0]["caught"] == 4
    assert [second[name] for name in names] == [4, 1, 0, 0, 0, None, "too little data"]
    assert first["tokens"] == 4 * 9
    runs = {
        (row["agent"], row["category"]): (row["runs"], row["violations"])
        for row in server("insights", topic="agents", category="fix")["rows"]
    }
    assert runs == {("claude-code", "fix"): (3, 5), ("claude-code/reviewer", "fix"): (1, 0)}
    stats = {(row["by"], row["name"]): row["count"] for row in server("insights")["rows"]}
    assert (stats["topic", "python"], stats["project", "(global)"], stats["events", "blocked"]) == (1, 2, 4)
    assert server("insights", topic="agents", since="2999-01-01")["note"]
    assert "4 blocked, 1 warned, 3 then fixed, 1 waived" in box.cli("report").out


def test_an_agent_is_preferred_only_when_the_counts_support_it(server):
    history("run", 5, gates=1, passed=1)
    history("run", 4, agent="cursor", gates=1, passed=0)
    assert not any(row["preferred"] for row in server("insights", topic="agents")["rows"])
    history("run", 1, agent="cursor", gates=1, passed=0, at=time.time() - 86400 * 3)
    assert [row["agent"] for row in server("insights", topic="agents")["rows"] if row["preferred"]] == ["codex"]
    assert [row["runs"] for row in server("insights", topic="agents", agent="cursor", since="2d")["rows"]] == [4]


def test_history_follows_a_note_through_edits_and_a_rename(box, server):
    path = server("capture", rule=RULE)["path"]
    history("blocked", 2, standard=f"personal:{path}")
    server("update", path=path, version=server("read", path=path)["version"], add_rules=["Be kind."])
    (box.vault / path).rename(box.vault / "New.md")
    rows = server("insights", topic="history", standard="New")["rows"]
    assert [(row["change"], row["why"]) for row in rows] == [
        ("renamed", ""),
        ("edited", "updated by an agent"),
        ("added", "captured from the user"),
    ]
    assert rows[1]["added"] == ["- Be kind."]
    assert server("insights", topic="effectiveness", standard="New.md")["rows"][0]["caught"] == 2


CASES = {
    "narrow": lambda box, more: (
        box.standard("A", f"- {RULE}\n- Other."),
        history("blocked", 4),
        history("waived", 2 + more),
    ),
    "raise": lambda box, more: (box.standard("A", f"- {RULE}", "recommended"), history("warned", 4 + more)),
    "add check": lambda box, more: (
        box.standard("A", f"- {RULE}" + block(check="none")),
        [box.say("never use pip", f"c{n}") for n in range(2 + more)],
    ),
    "scope": lambda box, more: (
        box.standard("A", "- Borrow.", title="Rust"),
        history("delivered", 10, tokens=400),
        history("used", 4, name="go"),
        history("used", 1, name="go" if more else "rust"),
        box.standard("Go", "go"),
    ),
    "duplicate": lambda box, more: (
        box.standard("A", f"- {RULE}"),
        box.standard("B", f"- Other.\n- {'Do not run `pip`, ever.' if more else 'Never run `npm`.'}"),
    ),
    "contradiction": lambda box, more: (
        box.standard("A", "- Use tabs, not spaces."),
        box.standard("B", "- Use spaces, not tabs.", paths=[] if more else "x", overrides=[] if more else "[[A]]"),
    ),
    "missing standard": lambda box, more: history("used", 4 + more, name="docker"),
    "slow start-up": lambda box, more: history("start", 3, seconds=1 + 2 * more, failed=False),
    "failing start-up": lambda box, more: history("start", 2 + more, seconds=1, failed=True),
    "failing gate": lambda box, more: (
        history("gate", 3, name="tests", state="failed"),
        history("gate", 3 - more, name="tests", state="passed"),
    ),
    "gate": lambda box, more: [
        (box.write("a.py", str(n), f"c{n}"), box.run("pytest", f"c{n}", really="true")) for n in range(4 + more)
    ],
    "prevent": lambda box, more: (box.standard("A", f"- {RULE}" + block(check="none")), history("corrected", more)),
}


@pytest.mark.parametrize("kind", CASES)
def test_each_suggestion_needs_its_evidence(box, kind):
    CASES[kind](box, False)
    assert kind not in suggested(box)


@pytest.mark.parametrize("kind", CASES)
def test_each_suggestion_is_raised_applied_and_not_offered_again(box, kind):
    CASES[kind](box, True)
    suggestion, before = suggested(box)[kind], snapshot(box.vault)
    assert suggestion["priority"]
    assert suggestion["change"]
    assert any(isinstance(each, int) for each in suggestion["evidence"].values())
    if suggestion["applicable"]:
        box.cli("review", "--accept", suggestion["id"])
        assert snapshot(box.vault) != before
        assert box.cli("lint", "--json", code=None).json["problems"] == []
    else:
        assert "cannot make" in box.cli("review", "--accept", suggestion["id"], code=2).err
        box.cli("review", "--reject", suggestion["id"])
    assert kind not in suggested(box)


def test_narrowing_exempts_the_folder_where_the_rule_was_waived(open_box):
    open_box.standard("A", "- Never use\n  `print()`.\n- Other.")
    for name in "abc":
        open_box.cli("allow", open_box.before("Write", file_path=f"scripts/{name}.py", content="print(1)").refusal_id)
    open_box.cli("review", "--accept", suggested(open_box)["narrow"]["id"])
    assert open_box.before("Write", file_path="scripts/d.py", content="print(1)") == {}
    assert open_box.before("Write", file_path="d.py", content="print(1)").refusal


def test_a_check_that_never_fires_is_left_alone_and_a_habit_is_offered_once(box):
    box.standard("A", f"- {RULE}", "recommended")
    history("delivered", 50, tokens=900)
    history("used", 4, name="go")
    assert suggested(box) == {}
    CASES["gate"](box, True)
    assert "make that a gate" in box.stop("c4").notice
    CASES["gate"](box, True)
    assert box.stop("c4") == {}


def test_the_report_is_helpful_when_empty_and_keeps_text_as_text(box):
    assert "palace install" in box.cli("report", "--html", "r.html").out
    assert "No history yet" in (box.project / "r.html").read_text()
    rule = "Never <script>x</script> | [[y]] \x1b[2J [red]"
    box.standard("A", f"- {rule}")
    history("blocked", 2, rule=rule_id(rule))
    history("corrected", 2, rule=rule_id(rule), at=time.time() - 86400 * 90)
    history("run", 1)
    history("delivered", 1, tokens=5)
    assert "\x1b" not in (out := box.cli("report").out)
    assert "[red]" in out
    box.cli("report", "--html", "r.html", "--note")
    page = (box.project / "r.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert 'href="obsidian://open?vault=my%20vault&amp;file=A"' in page
    assert "http" not in page.replace("http-equiv", "")
    assert r"\<script\>x\</script\> \| \[\[y\]\]" in next((box.vault / "Palace/Reports").iterdir()).read_text()


@pytest.mark.parametrize(
    ("arguments", "accepted"),
    [
        ({"topic": "x"}, "effectiveness"),
        ({"since": "soon"}, "7d"),
        ({"category": "x"}, "refactor"),
        ({"standard": "x"}, "A.md"),
    ],
)
def test_bad_arguments_list_what_is_accepted(box, server, arguments, accepted):
    box.standard("A", "x")
    assert accepted in server.error("insights", **arguments)


def test_history_is_pruned_by_age_but_decisions_are_not(box, monkeypatch):
    write(box.vault / "A.md", "---\nai_binding: required\n---\n")
    box.cli("pause")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 86400 * 400)
    upkeep.prune(journal := Journal(), 180)
    assert events.read(journal, "paused") == []
    assert slots.PAUSED.keys(journal)
    assert journal.run("SELECT * FROM last_good")
    assert box.journal.stat().st_mode & 0o777 == 0o600


def changes_suggested(box):
    return [(row["change"], row["applicable"]) for row in box.cli("review", "--json").json["suggestions"]]


def test_of_two_equal_rules_the_one_that_binds_in_fewer_places_goes(box):
    box.standard("Global", "- Be kind.\n- Never run `pip`.")
    box.standard("Shop", "- Be brief.\n- Never run `pip`.", applies_to="project:shop")
    assert changes_suggested(box) == [("Remove “Never run `pip`.” from Shop.md.", True)]


def test_a_global_rule_is_not_removed_because_one_project_differs(box):
    box.standard("Global", "- Use tabs, not spaces.")
    box.standard("Shop", "- Use spaces, not tabs.", applies_to="project:shop")
    [(change, is_applicable)] = changes_suggested(box)
    assert "name Global.md in `overrides` of Shop.md" in change
    assert not is_applicable


@pytest.mark.parametrize(
    ("rule", "refused", "then", "is_fixed"),
    [
        ("Never skip git hooks.", "git commit --no-verify -m x", "git fetch origin", False),
        ("Never skip git hooks.", "git commit --no-verify -m x", "git commit -m x", True),
        ("Use conventional commits.", "git commit -m Stuff", "git stash", False),
        ("Use conventional commits.", "git commit -m Stuff", "git commit -m 'fix: it'", True),
        ("Never run `pip`; make sure of that.", "pip install a", "make docs", False),
        ("Use `uv`, never `pip`.", "pip install a", "uv add a", True),
    ],
)
def test_only_the_refused_thing_done_rightly_is_fixed(open_box, rule, refused, then, is_fixed):
    open_box.standard("A", f"- {rule}")
    assert open_box.bash(refused).refusal
    open_box.run(then, really="true")
    assert open_box.cli("report", "--json").json["totals"]["fixed"] == is_fixed


def test_the_report_goes_by_project_and_hides_a_thin_score(box):
    box.standard("A", f"- {RULE}")
    history("delivered", 2, tokens=50, project="api")
    history("blocked", 1)
    history("corrected", 1)
    rows = box.cli("report", "--json").json["projects"]
    assert [(row["project"], row["caught"], row["corrections"], row["tokens"]) for row in rows] == [
        ("shop", 1, 1, 0),
        ("api", 0, 0, 100),
    ]
    out = box.cli("report").out
    assert out.index("Most broken") < out.index("Corrected despite") < out.index("By project")
    assert "Score" not in out


def test_no_change_is_suggested_to_a_read_only_vault(box):
    CASES["raise"](box, True)
    box.configure(vault={"mode": "ro"})
    assert suggested(box) == {}
