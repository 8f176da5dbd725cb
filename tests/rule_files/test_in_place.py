"""A rule file is read where it is, and its note holds only the checks."""

import json
import shutil

import pytest
from box import block, snapshot, write
from team import Team

from palace.standards import check_notes
from palace.standards.editing import EditableNote
from palace.standards.in_place import finding
from palace.standards.outline import rule_id

RULES = "- Never run `pip`.\n- Be kind.\n- Leave the legacy helpers alone.\n"
NOTE = "Standards/Projects/shop AGENTS.md"


def enforce(box, texts, *options):
    for name, text in texts.items():
        box.file(name, text)
    box.commit()
    return box.cli("enforce", "--yes", *options)


@pytest.fixture
def enforced(open_box):
    enforce(open_box, {"AGENTS.md": RULES})
    note = open_box.vault / NOTE
    write(note, note.read_text() + "- Leave the legacy helpers alone." + block(check="command", forbid="legacy") + "\n")
    return open_box


def blocked(box, **fields):
    return [program for program in ("pip", "legacy", "npm") if box.bash(program, **fields).refusal]


def waiting(box):
    return box.cli("review", "--json").json["approvals"]


def asks(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecision") == "ask"


def give(box, words, check, standard=None):
    with box.server() as server:
        listed = [rule for page in server.pages("rules", all=True) for rule in page["rules"]]
        rule = next(rule for rule in listed if words in rule["text"] and standard in (None, rule["standard"]))
        entries = [{"rule_id": rule["rule_id"], "check": check}]
        [result] = server("set_checks", path=rule["standard"], checks=entries, apply=True)["results"]
    for batch in waiting(box):
        box.cli("review", "--accept", batch["id"])
    return result


def ban(program):
    return {"check": "command", "forbid": program, "bad": [program], "good": ["ls"]}


def test_the_note_lists_the_checks_and_the_tools_show_the_file(enforced):
    assert "Be kind" not in (enforced.vault / NOTE).read_text()
    with enforced.server() as server:
        [standard] = server("standards")["standards"]
        assert (standard["path"], standard["content"]) == (NOTE, RULES.rstrip())
        assert server("read", path=NOTE)["content"] == RULES.rstrip()
        assert server("search", query="kind")["results"][0]["path"] == NOTE
    assert [rule["line"] for rule in enforced.cli("lint", "--json").json["standards"][0]["rules"]] == [1, 2, 3]


def test_a_check_sleeps_where_its_rule_is_gone_and_the_user_is_told_once(enforced):
    notes = snapshot(enforced.vault)
    enforced.file("AGENTS.md", "- Never run `pip`.\n")
    assert "does not have “Leave the legacy helpers alone.”" in enforced.bash("legacy").notice
    assert blocked(enforced) == ["pip"]
    assert enforced.hook("SessionStart", "s2").notice == ""
    assert "sleeps" in enforced.cli("lint").out
    (enforced.project / "AGENTS.md").unlink()
    assert blocked(enforced) == []
    enforced.file("AGENTS.md", RULES)
    assert blocked(enforced) == ["pip", "legacy"]
    assert snapshot(enforced.vault) == notes


def test_a_reworded_rule_is_offered_its_check_and_the_old_words_keep_theirs(enforced):
    enforced.file("AGENTS.md", RULES.replace("legacy helpers alone", "legacy helpers well alone"))
    assert "offered its old check" in enforced.say("Go on.").notice
    assert blocked(enforced) == ["pip"]
    enforced.cli("review", "--accept", waiting(enforced)[0]["id"])
    assert blocked(enforced) == ["pip", "legacy"]
    enforced.git("checkout", "AGENTS.md")
    assert blocked(enforced) == ["pip", "legacy"]


@pytest.mark.parametrize("rule", ["Never run `npm`.", "Always run `pip`."])
def test_another_rule_in_like_words_is_offered_nothing(enforced, rule):
    enforced.file("AGENTS.md", RULES.replace("Never run `pip`.", rule))
    assert waiting(enforced) == []


def test_a_renamed_file_is_offered_its_checks(enforced):
    enforced.git("mv", "AGENTS.md", "CLAUDE.md")
    assert blocked(enforced) == []
    enforced.cli("review", "--accept", waiting(enforced)[0]["id"])
    assert blocked(enforced) == ["pip", "legacy"]


@pytest.mark.parametrize("addition", ["- Never run `npm`.\n", "- Be quick." + block(check="command", forbid="npm")])
@pytest.mark.parametrize("name", ["AGENTS.md", "GEMINI.md", ".claude/rules/new/tools.md"])
def test_a_new_check_only_warns_until_it_is_confirmed(enforced, name, addition):
    assert blocked(enforced) == ["pip", "legacy"]
    enforced.file(name, (RULES if name == "AGENTS.md" else "") + addition)
    assert "only warns" in enforced.bash("npm ci").context
    assert "confirm it with `palace enforce`" in enforced.hook("SessionStart", "s2").notice
    enforced.cli("enforce", "--yes")
    assert blocked(enforced) == ["pip", "legacy", "npm"]


def test_a_file_that_was_named_is_enforced_alone(open_box):
    enforce(open_box, {"docs/STYLE.md": RULES, "CLAUDE.md": "- Never run `npm`.\n"}, "docs/STYLE.md")
    assert open_box.bash("npm ci") == {}
    assert blocked(open_box) == ["pip"]


@pytest.mark.parametrize(
    "text", ["You should:\n\n" + RULES, RULES + "- Unless I ask.\n- Always run `pip list` first.\n"]
)
def test_no_neighbour_changes_a_confirmed_check(enforced, text):
    enforced.file("AGENTS.md", text)
    assert enforced.bash("pip list").refusal
    assert enforced.bash("legacy").refusal


def test_an_agent_gives_checks_to_a_file_that_has_no_note_yet(enforced):
    enforced.file("web/AGENTS.md", "- Leave the legacy helpers alone.\n")
    give(enforced, "legacy", ban("older"), "Standards/Projects/shop web AGENTS.md")
    assert [bool(enforced.bash(line).refusal) for line in ("older", "cd web && older", "legacy")] == [False, True, True]


@pytest.mark.parametrize("text", ["1. Never shout.", "> Be %% calm.", "Never: ![[x]] it", "# of bugs: none", "<!-- no"])
def test_any_words_keep_their_id_in_a_note(text):
    bullet = check_notes.bullet(rule_id(text), text, ["check: judgement\n"])
    assert list(EditableNote(f"\n{bullet}{check_notes.bullet('a' * 8, 'Next.', ['check: judgement'])}").blocks()) == [
        rule_id(text),
        "a" * 8,
    ]


def test_an_edit_that_takes_a_checked_rule_out_is_put_to_the_user(enforced):
    file = str(enforced.project / "AGENTS.md")

    def edit(old, new):
        return enforced.before("Edit", file_path=file, old_string=old, new_string=new)

    assert asks(edit("Never run", "Seldom run"))
    assert asks(edit("- Never run `pip`.", "<!-- - Never run `pip`. -->"))
    assert edit("Be kind", "Be gentle") == {}
    assert enforced.before("Write", file_path=file, content="# Rules\n\n" + RULES) == {}
    lines = ("rm AGENTS.md", "sed -i /pip/d AGENTS.md", "echo '- Be brief.' >> AGENTS.md", "git restore AGENTS.md")
    assert [asks(enforced.bash(line)) for line in lines] == [True, True, False, False]


def test_an_imported_rule_is_guarded_and_a_diff_names_each_sleeping_check(open_box):
    enforce(open_box, {"AGENTS.md": "- Never run `npm`.\n\n@docs/style.md\n", "docs/style.md": "- Never run `pip`.\n"})
    assert asks(open_box.before("Write", file_path=str(open_box.project / "docs/style.md"), content="- Be kind.\n"))
    open_box.file("AGENTS.md", "- Be kind.\n")
    named = open_box.cli("check", "--diff", "HEAD", "--json").json["violations"]
    assert [(found["requirement"], found["severity"]) for found in named] == [
        ("Never run `npm`.", "warning"),
        ("Never run `pip`.", "warning"),
    ]
    open_box.commit()
    open_box.file("AGENTS.md", "- Be brief.\n")
    assert open_box.cli("check", "--diff", "HEAD", "--json").json["violations"] == []


@pytest.mark.parametrize("folder", ["web", "{{name}}", "!inbox", "[id]", "a,b", "st*r"])
def test_a_folders_file_speaks_of_that_folder(open_box, folder):
    enforce(open_box, {f"{folder}/AGENTS.md": "- Do not edit `src/schema.ts`.\n- Never run `npm`.\n"})

    def is_refused(path):
        return bool(open_box.before("Write", file_path=str(open_box.project / path), content="1").refusal)

    assert is_refused(f"{folder}/src/schema.ts")
    assert not any(map(is_refused, ["src/schema.ts", "i/src/schema.ts", "star/src/schema.ts", "name/src/schema.ts"]))
    assert blocked(open_box) == []
    assert blocked(open_box, cwd=str(open_box.project / folder)) == ["npm"]


def test_a_folders_gate_is_not_due_for_other_changes(open_box):
    enforce(open_box, {"api/AGENTS.md": "- Run `pytest` before you commit.\n"})
    open_box.write("web/a.ts", "1")
    assert open_box.bash("git commit -am x") == open_box.bash("git push") == {}
    open_box.write("api/a.py", "1")
    assert "pytest" in open_box.bash("git add -A && git commit -m x").refusal


def test_the_nearer_file_wins_only_once_it_is_confirmed(open_box):
    enforce(open_box, {"AGENTS.md": "- Use `pnpm`, never `npm`.\n"})
    open_box.file("site/AGENTS.md", "- Use `npm`, never `pnpm`.\n")
    assert open_box.bash("cd site && npm ci").refusal
    assert "wins over" in open_box.cli("enforce", "--yes").out
    lines = ("npm ci", "pnpm i", "cd site && npm ci", "cd site && pnpm i")
    assert [bool(open_box.bash(line).refusal) for line in lines] == [True, False, False, True]
    open_box.cli("lint")


def test_a_nearer_rule_wins_where_the_roots_check_refuses_its_good_example(open_box):
    enforce(open_box, {"AGENTS.md": "- Never run `pip`.\n", "old/AGENTS.md": "- Packages come the old way here.\n"})
    give(open_box, "old way", {"check": "command", "forbid": "uv", "bad": ["uv add x"], "good": ["pip install x"]})
    assert [bool(open_box.bash(line).refusal) for line in ("pip list", "cd old && pip list")] == [True, False]


def test_each_tracked_file_that_is_left_out_is_named(open_box):
    texts = {
        "AGENTS.md": RULES,
        "CLAUDE.md": "@AGENTS.md\n",
        "GEMINI.md": RULES,
        ".cursor/rules/a.mdc": "---\ndescription: On request\n---\n- Be brief.\n",
        "vendor/lib/AGENTS.md": "- Be brief.\n",
    }
    left_out = [line for line in enforce(open_box, texts).out.splitlines() if " is left out: " in line]
    assert sorted(line.split()[0] for line in left_out) == sorted(texts.keys() - {"AGENTS.md"})


def test_a_file_that_cannot_be_read_is_no_pass(enforced):
    enforced.file("AGENTS.md", RULES + "x" * 2_000_001)
    assert "AGENTS.md is not read" in enforced.bash("pip list").notice
    enforced.cli("check", "--command", "ls", code=1)


def test_a_convention_has_an_id_and_the_sentences_that_it_needs(open_box):
    text = "Prices are `Decimal`. They live in `money.py`.\n\n"
    text += "Branches have one of these prefixes:\n\n- `fix/`\n- `feat/`\n"
    enforce(open_box, {"AGENTS.md": text})
    with open_box.server() as server:
        contexts = {rule["text"]: rule["context"] for rule in server("rules")["rules"]}
    assert "Prices are `Decimal`." in contexts["They live in `money.py`."]
    assert "`feat/`" in contexts["Branches have one of these prefixes:"]


def test_a_file_beyond_the_watched_folders_is_taken_once_git_tracks_it(enforced, monkeypatch):
    monkeypatch.setattr(finding, "MAX_WATCHED_FOLDERS", 2)
    enforced.file("a/b/c/AGENTS.md", "- Never run `npm`.\n")
    enforced.git("add", "-A")
    assert "only warns" in enforced.bash("cd a/b/c && npm ci").context


def test_personal_files_stay_out_of_the_teams_vault(open_box):
    team = Team(open_box)
    texts = {
        ".gitignore": "mine.md\n",
        "CLAUDE.md": "- Never run `pip`.\n\n@mine.md\n",
        "mine.md": "- Never run `interview`.\n- Remind me of my interview.\n",
        ".claude/rules/mine.md": "- Never run `salary`.\n",
    }
    enforce(open_box, texts, "--vault", "team")
    assert "git-ignored" in give(open_box, "Remind me", ban("interview"))["errors"][0]
    open_box.cli("sync")
    shared = json.dumps(team.shared())
    assert "shop CLAUDE.md" in shared
    assert not any(word in shared for word in ("interview", "salary", "mine.md"))
    assert open_box.bash("salary").refusal


def test_a_clone_stays_enforced_when_its_remote_changes_and_a_namesake_is_not(enforced, monkeypatch):
    for url in ("https://example.com/me/shop-api.git", "git@example.com:acme/store.git"):
        enforced.git("config", "remote.origin.url", url)
        assert blocked(enforced) == ["pip", "legacy"]
    enforced.cli("enforce", "--yes")
    assert "project:acme/store" in (enforced.vault / NOTE).read_text()
    shutil.rmtree(enforced.project / ".git")
    enforced.git("init", "-q")
    enforced.git("config", "remote.origin.url", "https://example.com/stranger/shop.git")
    enforced.file("AGENTS.md", "- Answer in French.\n")
    assert enforced.hook("SessionStart", "s2") == {}
    assert enforced.cli("standards", "--json").json["standards"] == []


def test_a_folder_vault_is_read_in_the_checkout_at_hand_and_its_alias_can_be_shared(open_box, monkeypatch):
    box, note = open_box, "---\nai_binding: required\n---\n- Never run `{}`.\n"
    blog = box.root / "blog"
    for root, banned in ((box.project, "pip"), (blog, "legacy")):
        write(root / ".palace/project.yaml", "vaults:\n  - {alias: local, path: rules}\n")
        write(root / "rules/A.md", note.format(banned))
        box.git("init", "-q", cwd=root)
        box.commit(root)
        monkeypatch.chdir(root)
        box.cli("join", "--yes")
        assert "already" in box.cli("join").out
    topic = box.root / "topic"
    box.git("worktree", "add", "-q", topic)
    assert blocked(box, cwd=str(topic)) == ["pip"]
    write(topic / "rules/B.md", note.format("npm"))
    assert [blocked(box, cwd=str(root)) for root in (box.project, topic, blog)] == [["pip"], ["pip", "npm"], ["legacy"]]
    assert box.hook("SessionStart", cwd=str(blog)).notice == ""


@pytest.mark.parametrize(
    ("script", "is_asked"), [("open('AGENTS.md', 'w').write('')", True), ("open('AGENTS.md', 'a').write('x')", False)]
)
def test_an_inline_script_that_may_rewrite_a_rule_file_is_asked_about(open_box, script, is_asked):
    open_box.file("AGENTS.md", "- Never run `pip`.\n")
    open_box.cli("enforce", "--yes")
    assert ("puts its check to sleep" in open_box.bash(f'python -c "{script}"').refusal) == is_asked
