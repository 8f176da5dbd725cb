import errno
import json
import os
import random

import pytest
from box import ROOT, Answer, block, respond, snapshot, write
from lessons import KEY, proposals, teach
from mcp.types import ElicitResult

from palace.learning.detection import Message
from palace.redact import redact
from palace.server import forms
from palace.standards import likeness
from palace.vault.properties import read_frontmatter, set_properties

UV = ("No, use uv, not pip.", "we always use uv here, never pip", "How many times do I have to say it: NO PIP, use uv")


def replay(box, name, session, **changes):
    """A payload recorded from Claude Code, in this box."""
    text = (
        (ROOT / f"tests/payloads/claude-code/{name}.json").read_text().replace("/home/user/project", str(box.project))
    )
    return Answer(respond(["claude-code"], json.dumps(json.loads(text) | {"session_id": session} | changes).encode()))


def ran(box, session, command, failed=False):
    call = {"tool_input": {"command": command}, "tool_use_id": command}
    replay(box, "PreToolUse-Bash", session, **call)
    return replay(box, "PostToolUseFailure-Bash-nonzero-exit" if failed else "PostToolUse-Bash", session, **call)


@pytest.mark.parametrize(
    "text",
    [
        "no idea", "should we leave auth alone?", "don't touch that file for now",
        "it always crashes on the third request",
        'The docs say "always use tabs, never spaces".', "Look:\n```\n# Never use pip here\n```",
        "Output:\nAlways use tabs in this repo",
        "I never said to use pip.", "The README says: always use yarn, not npm.",
        "Always use tabs, not spaces. Just kidding.",
    ],
)  # fmt: skip
def test_replies_questions_and_pastes_are_no_rules(text):
    assert Message(text).rule is None


def test_signal_explicit_is_recorded_reminds_once_and_binds_nothing(box):
    assert "palace_capture" in replay(box, "UserPromptSubmit", "a").context
    assert replay(box, "UserPromptSubmit", "a") == replay(box, "UserPromptSubmit", "a") == {}
    (lesson,) = proposals(box, "explicit")
    assert lesson["status"] == "seen"
    assert lesson["sightings"][0]["quote"] == "No, use uv instead of pip."
    assert snapshot(box.vault) == {}


def test_signal_meaning_groups_wordings_but_never_opposites(box):
    for number, text in enumerate(
        ("tabs, not spaces", "We always indent with tabs, never spaces.", "spaces, not tabs")
    ):
        replay(box, "UserPromptSubmit", f"c{number}", prompt=text)
    assert [len(each["sightings"]) for each in proposals(box)] == [2, 1]
    assert not likeness.same("No emoji in commit messages.", "No links in commit messages.")


def test_signal_implicit_from_a_rewritten_edit_and_a_refused_command(box):
    for session in "abc":
        box.file("app.py", "x = 1\n")
        replay(box, "PreToolUse-Edit", session)
        box.file("app.py", "x = 2\n")
        replay(box, "PostToolUse-Edit", session)
        box.file("app.py", "x = 3\n")
        replay(box, "PreToolUse-Bash", session, tool_input={"command": "npm install zod"})
        told = replay(box, "UserPromptSubmit", session, prompt="try `pnpm add zod`")
    rewrite, refusal = proposals(box, "implicit")
    assert "app.py" in rewrite["sightings"][0]["quote"]
    assert refusal["rule"] == "Use `pnpm add`, not `npm install`."
    assert rewrite["status"] == refusal["status"] == "proposed"
    assert "proposes" in told.notice
    assert box.cli("standards", "--json").json["standards"] == []


def test_signal_violations_needs_a_rule_broken_again_and_again(open_box):
    open_box.standard("A", "- Never run `pip`.")
    for count, session in enumerate("abc"):
        assert proposals(open_box, "violations") == [], count
        replay(open_box, "PreToolUse-Bash", session, tool_input={"command": "pip list"})
    assert [(each["status"], len(each["sightings"])) for each in proposals(open_box, "violations")] == [("seen", 3)]


def test_signal_behaviour_needs_five_times_and_skips_what_is_insignificant(box):
    for session in "abcde":
        assert proposals(box, "behaviour") == []
        ran(box, session, "pytest -x", failed=True)
        ran(box, session, "ls")
        ran(box, session, "docker compose up -d")
        ran(box, session, "make lint")
    assert {each["rule"]: each["status"] for each in proposals(box, "behaviour")} == {
        "When `pytest` fails, run `docker compose up`.": "proposed",
    }


def test_the_loop_from_corrections_to_a_change_of_mind(box):
    told = teach(box, UV).notice
    assert "Palace learned “Use uv, not pip.”" in told
    assert "undo" in told
    assert "\n" not in told
    (note,) = box.vault.rglob("*.md")
    values = read_frontmatter(note.read_text()).values
    assert (values["ai_binding"], values["applies_to"], values["confidence"]) == ("recommended", ["project:shop"], 0.8)
    assert all(quote in note.read_text() for quote in UV)
    assert "Use uv, not pip." in box.hook("SessionStart", "next", source="startup").context
    assert "Use uv" in box.bash("pip install a", "next").context
    box.say("just this once use pip", "next")
    assert box.bash("pip install b", "next") == {}
    assert box.bash("pip install b", "other").context
    assert (
        "replaces"
        in teach(box, ("From now on use pip, not uv.", "pip, not uv", "We always use pip, never uv."), "d").notice
    )
    assert "status: deprecated" in note.read_text()
    assert "superseded_by" in note.read_text()
    assert len(box.cli("standards", "--json").json["standards"]) == 1
    assert box.bash("pip install c", "last") == {}
    assert box.bash("uv sync", "last").context
    assert "learned" in teach(box, UV, "e").notice


def test_a_replaced_tool_is_an_opposite():
    assert likeness.opposite("use black", "use ruff format, not black")
    assert not likeness.opposite("Never force-push.", "Push when the tests pass.")


def test_a_lesson_becomes_global_in_a_second_project(box):
    teach(box, UV)
    other = write(box.root / "api/go.mod", "").parent
    assert "every project" in teach(box, UV, "d", cwd=str(other)).notice
    assert [each["applies_to"] for each in box.cli("standards", "--json").json["standards"]] == [["all"]]


def test_learning_never_overrides_a_person_nor_repeats_a_rule(box):
    note = box.standard("A", "- Use `pip`, not `uv`.", "recommended")
    before = note.read_bytes()
    assert "goes against personal:A.md" in teach(box, UV).notice
    assert note.read_bytes() == before
    assert teach(box, ["pip, not uv"] * 3, "d") == {}
    assert len(snapshot(box.vault)) == 2


def test_a_deleted_or_rejected_lesson_is_not_learned_again(box):
    teach(box, UV)
    next(box.vault.rglob("*.md")).unlink()
    box.say("tabs, not spaces")
    box.cli("review", "--reject", proposals(box)[1]["id"])
    assert teach(box, [*UV, *["tabs, not spaces"] * 3], "d") == {}
    assert snapshot(box.vault) == {}
    assert [each["status"] for each in proposals(box)] == ["rejected", "rejected"]


def test_in_a_synced_vault_a_lesson_is_a_proposal_without_quotes(box):
    box.configure(vault={"sync": True})
    teach(box, UV)
    (note,) = box.vault.rglob("*.md")
    assert "How many times" not in note.read_text()
    assert "Proposed: Use uv" in box.cli("review").out
    write(note, note.read_text().replace("status: proposed", "status: active"))
    assert proposals(box)[0]["status"] == "learned"


def test_review_accepts_edits_requires_and_rejects(box, monkeypatch):
    box.say(UV[0])
    box.cli("review", "--require", proposals(box)[0]["id"], "--edit", "Never run `pip`.")
    box.cli("check", "--command", "pip list", code=1)
    for name in "AB":
        box.standard(name, f"- Rule {name}.", "recommended", status="proposed")
    monkeypatch.setattr("palace.cli.reviewing.on_terminal", lambda: True)
    answers = iter(["e", "Better rule.", "r"])
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    box.cli("review")
    assert "status: active\n---\n## Requirements\n- Better rule." in (box.vault / "A.md").read_text()
    assert (box.vault / ".trash/B.md").exists()
    assert "lists the ids" in box.cli("review", "--accept", "nope", code=2).err


def test_secrets_and_whole_prompts_are_never_stored_and_sightings_can_be_erased(box, monkeypatch):
    box.say(f"Fix the zebra page. From now on always use the token {KEY} for deploys.\n" + "log line\n" * 120_000)
    box.say("No, use uv, not pip")
    stored = b"".join(snapshot(box.journal.parent).values())
    assert b"deploys" in stored
    assert KEY.encode() not in stored
    assert b"zebra" not in stored
    assert "2 sightings" in box.cli("review", "--erase-sightings").out
    assert b"deploys" not in b"".join(snapshot(box.journal.parent).values())
    monkeypatch.setenv("PALACE_LEARN", "0")
    assert teach(box, UV) == {}
    assert proposals(box) == []


@pytest.mark.parametrize(
    "secret",
    [
        KEY,
        "AKIA" + "A1" * 8,
        "https://me:hunter2@host",
        "password=hunter2",
        "SECRET_KEY=hunter2",
        "mysql -u root -phunter2",
        "Bearer abcdef1234567890",
        "-----BEGIN RSA PRIVATE KEY-----\nhunter2",
    ],
)
def test_secrets_are_redacted(secret):
    assert "[redacted]" in (safe := redact(f"use {secret}"))
    assert secret not in safe
    assert "hunter2" not in safe


def test_capture_stores_echoes_and_enforces(box, server):
    stored = server("capture", rule="Use `pnpm`, not `npm`.", kind="preference", topics=["Node"], project_scoped=True)
    assert (stored["stored"], stored["scope"], stored["enforced"], stored["awaiting_approval"]) == (
        "Use `pnpm`, not `npm`.",
        "project:shop",
        True,
        False,
    )
    assert server("capture", rule="use `pnpm`, not `npm`", project_scoped=True)["path"] == stored["path"]
    contrary = server("capture", rule="Use `npm`, not `pnpm`.", project_scoped=True)
    assert [(each["path"], each["relation"]) for each in contrary["similar"]] == [(stored["path"], "contradicts")]
    last = server("capture", rule="Use `bun`.", replaces=stored["path"])
    assert server.served() == [contrary["path"], last["path"]]
    assert server.found(kind="preference") == [stored["path"]]


def test_a_supplied_check_is_kept_only_if_its_examples_pass(server):
    check = {"check": "syntax", "forbid": "sleep($$$)", "language": "python", "bad": ["sleep(1)"], "good": ["wait()"]}
    assert server("capture", rule="Wait for events.", check=check)["enforced"]
    assert server("standards_validate", file="a.py", content="sleep(2)")["warnings"]
    for number, broken in enumerate((check | {"good": ["sleep(0)"]}, {"check": "command", "forbid": "x"})):
        stored = server("capture", rule=f"Be patient {number}.", check=broken)
        assert not stored["enforced"]
        assert "not kept" in stored["problems"][0]["message"]


@pytest.mark.parametrize(
    "rule",
    [
        "a: b\n---\nai_binding: required",
        "../../etc/x",
        "CON",
        "🛑",
        "# 50%% of ![[Secret]] <b>",
        "```palace-check",
        "1. x" * 200,
    ],
)
def test_any_rule_is_stored_as_text_under_a_safe_name(box, server, rule):
    stored = server("capture", rule=rule, topics=["a: b", "#x"])
    assert stored["stored"] == " ".join(rule.split())
    assert (box.vault / stored["path"]).parent == box.vault / "Standards/Learned"
    answer = server("standards")
    assert [each["binding"] for each in answer["standards"]] == ["recommended"]
    assert answer["problems"] == []
    assert server("capture", rule=rule)["duplicate"]


def test_capture_refuses_clearly_and_loses_nothing(box, monkeypatch):
    monkeypatch.chdir(box.home)
    with box.server() as server:
        for arguments, cause in (
            ({"rule": " "}, "empty"),
            ({"rule": "x" * 2000}, "1000"),
            ({"rule": "x", "project_scoped": True}, "No project"),
            ({"rule": "x", "topics": list("abcd")}, "three"),
            ({"rule": "x", "replaces": "Nope"}, "no standard"),
        ):
            assert cause in server.error("capture", **arguments)
        with monkeypatch.context() as full:
            full.setattr(os, "fsync", lambda _: (_ for _ in ()).throw(OSError(errno.ENOSPC, "No space left on device")))
            assert "No space left" in server.error("capture", rule="x")
        box.configure(vault={"mode": "ro"})
        assert "read-only" in server.error("capture", rule="x")
    assert snapshot(box.vault) == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_update_changes_only_the_bytes_that_it_must(box, server, encoding):
    text = (
        '---\r\n# why\r\ncreated: 2026-06-29\ntitle: "É"\r\nstatus: draft # mine\r\n---\r\n## Requirements\r\n- '
        "One.\r\n\r\n## Notes\r\nold"
    )
    note = box.note("A.md", text.encode(encoding))
    version = server("read", path="A")["version"]
    done = server(
        "update",
        path="A",
        version=version,
        properties={"status": "active"},
        add_rules=["Two."],
        replace={"old": "old", "new": "new"},
    )
    assert note.read_bytes() == text.replace("draft", "active").replace("One.\r\n", "One.\r\n- Two.\r\n").replace(
        "old", "new"
    ).encode(encoding)
    assert (box.root / done["backup"]).read_bytes() == text.encode(encoding)
    assert "has changed" in server.error("update", path="A", version=version, add_rules=["Three."])
    assert server("forget", path="A", version=done["version"])["moved_to"] == ".trash/A.md"
    assert not note.exists()


def test_property_setting_a_property_leaves_the_others_alone():
    chance = random.Random(1)
    entries = [
        "a: 1\n",
        "b:\n  - x\n  - y\n",
        "# note\n",
        "c: [x, y] # why\n",
        "d: |\n  text\n\n",
        "e:\n",
        "'f': \"x\"\n",
    ]
    for _ in range(300):
        text = f"---\n{''.join(chance.sample(entries, 5))}---\nBody"
        key, value = chance.choice("abcdefg"), chance.choice(["no", "a: b", ["[[X]]", "*"], 2, True, "é\n", None, []])
        edited = set_properties(text, {key: value}, "n")
        expected = {
            name: each
            for name, each in (read_frontmatter(text).values | {key: value}).items()
            if name != key or value is not None
        }
        assert read_frontmatter(edited).values == expected
        assert edited.count("# note") == text.count("# note")


def test_an_update_never_breaks_a_note(box, server):
    box.note("Bad.md", '---\ntitle: "open\nai_binding: required\n---\nBody')
    box.standard("A", "- One. One.", "recommended")
    before = snapshot(box.vault)
    assert "Bad.md:2" in server.error(
        "update", path="Bad", version=server("read", path="Bad")["version"], properties={"a": 1}
    )
    for change, cause in (
        ({"properties": {"ai_binding": "requried"}}, "would break"), ({"replace": {"old": "One", "new": ""}},
        "2 times"),
        ({"replace": {"old": "One. One.", "new": "x" + block(check="text", forbid="(")}}, "does not compile"), ({},
        "at least one"), ({"properties": {"a": {"b": 1}}}, "flat"),
    ):  # fmt: skip
        assert cause in server.error("update", path="A", version=server("read", path="A")["version"], **change)
    assert snapshot(box.vault) == before
    assert "Bad.md" in server.served()


@pytest.mark.parametrize(
    ("tool", "path", "change"),
    [
        ("update", "Req", {"properties": {"status": "draft"}}),
        ("update", "Req", {"properties": {"palace_ignore": True}}),
        ("update", "Req", {"add_rules": ["More."]}),
        ("update", "Part", {"replace": {"old": "Never", "new": "Do"}}),
        ("update", "Rec", {"properties": {"overrides": "[[Req]]"}}),
        ("update", "Rec", {"properties": {"ai_binding": "required"}}),
        ("forget", "Req", {}),
        ("capture", None, {"rule": "New.", "binding": "required"}),
    ],
)
def test_adding_or_weakening_a_required_rule_waits_for_the_user(box, server, tool, path, change):
    box.standard("Req", "![[Part]]")
    box.note("Part.md", "- Never run `pip`.")
    box.standard("Rec", "- x", "recommended")
    before = snapshot(box.vault)
    named = {"path": path, "version": server("read", path=path)["version"]} if path else {}
    assert server(tool, **named, **change)["awaiting_approval"]
    assert snapshot(box.vault) == before
    (waiting,) = box.cli("review", "--json").json["approvals"]
    box.cli("review", "--accept", waiting["id"])
    assert snapshot(box.vault) != before
    assert box.cli("review", "--json").json["approvals"] == []


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_user_is_asked_where_the_client_can_ask(box, mode, monkeypatch):
    monkeypatch.setattr(forms, "READING_SECONDS", 0)
    answers, asked = [ElicitResult(action="decline"), ElicitResult(action="accept", content={"approve": True})], []

    async def ask(_, request):
        asked.append(request.message)
        return answers.pop(0)

    with box.server(mode=mode, elicitation_callback=ask) as server:
        server("capture", rule="Be brief.")
        assert "declined" in server.error("capture", rule="Never run `pip`.", binding="required")
        assert len(server.served()) == 1
        assert not server("capture", rule="Never run `pip`.", binding="required")["awaiting_approval"]
        assert len(server.served()) == 2
        assert len(asked) == 2
        assert "Never run `pip`." in asked[0]


def test_observe_and_reflect(box, server):
    skill = write(
        box.home / ".claude/skills/deploy/SKILL.md", "Deploy steps: build the image, then push it to the registry."
    )
    write(
        box.home / ".claude/settings.json",
        json.dumps({"hooks": {"Stop": [{"hooks": [{"command": "format changed files"}]}]}}),
    )
    first = server(
        "observe",
        summary="Deploy steps: log in to the registry, then push the image",
        tags=["deploy"],
        context={"error": f"denied {KEY}"},
    )
    assert (first["artifact_type"], first["duplicate"], first["backlog"]) == ("skill", False, 1)
    again = server("observe", summary="deploy steps: log in to the registry, then push the image!")
    assert (again["id"], again["duplicate"]) == (first["id"], True)
    others = (
        "The image tag must match the release",
        "Automatically format changed files",
        "Audit licences with a subagent",
        "Prices are in cents",
    )
    kinds = [server("observe", summary=text, tags=["deploy"] * (text == others[0]))["artifact_type"] for text in others]
    assert kinds == ["rule", "hook", "agent", "rule"]
    assert KEY.encode() not in b"".join(snapshot(box.vault).values())
    assert "5 observations" in box.stop().notice
    assert box.stop() == {}
    before, groups = snapshot(box.home / ".claude"), server("reflect")["groups"]
    assert (len(groups[0]["observations"]), groups[0]["action"], groups[0]["update_targets"]) == (
        2,
        "update",
        [{"type": "skill", "path": str(skill)}],
    )
    assert sorted(each["action"] for each in groups[1:]) == ["create", "create", "update"]
    assert snapshot(box.home / ".claude") == before
    assert server("reflect")["stats"]["processed"] == 5
    assert [each["summary"] for each in server("reflect", query="price")["matches"]] == ["Prices are in cents"]
    assert server.served() == []


def test_reflect_points_to_no_file_that_only_shares_scattered_words(box, server):
    box.standard("A", "- The build is fast.\n- An image has a caption.\n- A commit is small.\n- A hook has a name.")
    assert server("observe", summary="The commit hook blocked the image build")["artifact_type"] == "rule"
    assert server("reflect")["groups"][0]["action"] == "create"


def test_words_about_secrets_are_no_secrets():
    text = "Never store a password: hash it. Basic base64-encoded auth and token OAuth2 flows are out."
    assert redact(text) == text


def test_rules_that_differ_in_a_number_are_opposites(box):
    teach(box, ["Always keep lines under 80 characters."] * 3)
    assert "replaces" in teach(box, ["From now on keep lines under 120 characters."] * 3, "d").notice


def test_a_lesson_that_the_user_edited_is_theirs(box):
    teach(box, UV)
    note = next(box.vault.rglob("*.md"))
    write(note, note.read_text().replace("- Use uv, not pip.", "- Use `uv`, never `pip`."))
    assert "proposes" in teach(box, ["pip, not uv"] * 3, "d").notice
    assert "status: active" in note.read_text()


def test_accepting_a_contrary_proposal_supersedes_the_old_lesson(box):
    box.configure(vault={"sync": True})
    for prefix, text in (("c", "uv, not pip"), ("d", "pip, not uv")):
        teach(box, [text] * 3, prefix)
        box.cli("review", "--accept", proposals(box)[-1]["id"])
    assert [each["summary"] for each in box.cli("standards", "--json").json["standards"]] == ["pip, not uv."]


def test_a_captured_rule_is_not_learned_again_even_once_forgotten(box, server):
    path = server("capture", rule="Use uv, not pip.")["path"]
    assert proposals(box) == []
    assert teach(box, UV) == {}
    server("forget", path=path, version=server("read", path=path)["version"])
    assert teach(box, UV, "d") == {}
    assert server.served() == []


def test_a_new_note_never_takes_over_a_required_standards_embed(box, server):
    box.standard("Req", "![[Use uv]] ![[Be kind]]")
    box.note("Deep/down/below/Use uv.md", "- Never use `pip`.")
    assert server("capture", rule="Use uv.")["path"].endswith("Use uv 2.md")
    assert server("capture", rule="Be kind.")["awaiting_approval"]
