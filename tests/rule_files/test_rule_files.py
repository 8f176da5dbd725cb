import json
import shutil
import zipfile

import pytest
from box import snapshot, write

from palace.standards.library import Library


def standards():
    return {each.source.removeprefix("imported from "): each for each in Library().rulebook.standards}


def project_files(box):
    return {name: data for name, data in snapshot(box.project).items() if not name.startswith(".git/")}


def test_import_finds_every_format_and_keeps_words_globs_scope_and_precedence(box):
    write(box.home / ".claude/CLAUDE.md", "- Be brief.")
    write(box.root / "CLAUDE.md", "- Parent rule.")
    sources = {
        "CLAUDE.md": "- Never run `pip`.\n@docs/more.md\n`@docs/more.md` 50%% ![[x]]", "CLAUDE.local.md": "- Local.",
        "api/CLAUDE.md": "- Nested.",
        ".claude/rules/a.md": "---\npaths: src/**/*.{ts,tsx}, lib/**\n---\n- A.",
        "AGENTS.md": "- Use tabs, not spaces.", "GEMINI.md": "- Use spaces, not tabs.",
        ".cursor/rules/b.mdc": "---\nglobs: *.ts\nalwaysApply: false\n---\n- B.",
        ".cursor/rules/manual.mdc": "---\ndescription: x\n---\n- M.",
        ".cursorrules": "- Never run `pip`.", ".github/copilot-instructions.md": "- C.",
        ".github/instructions/d.instructions.md": "---\napplyTo: '*.py,*.pyi'\n---\n- D.",
        ".windsurf/rules/e.md": "---\ntrigger: glob\nglobs: ['*.go']\n---\n- E.", ".clinerules/f.txt": "- F.",
        ".editorconfig": "root = true\n[*.py]\nindent_size = 4\n",
    }  # fmt: skip
    for name, text in (
        sources | {"docs/more.md": "- Imported rule.", ".cursor/rules/ignored.md": "x", "node_modules/x/CLAUDE.md": "x"}
    ).items():
        box.file(name, text)
    result = box.cli("import", ".", "--json").json
    found = standards()
    assert found.keys() == {*sources, "~/.claude/CLAUDE.md", str(box.root / "CLAUDE.md")}
    assert not any(each.active for each in found.values())
    assert {name: each.paths for name, each in found.items() if each.paths} == {
        "api/CLAUDE.md": ("api/**",), ".claude/rules/a.md": ("src/**/*.{ts,tsx}", "lib/**"),
        ".cursor/rules/b.mdc": ("*.ts",),
        ".github/instructions/d.instructions.md": ("*.py", "*.pyi"), ".windsurf/rules/e.md": ("*.go",),
    }  # fmt: skip
    assert found["CLAUDE.md"].content.count("Imported rule.") == 1
    assert "![[x]]" in found["CLAUDE.md"].content.replace("\\", "")
    assert (found["~/.claude/CLAUDE.md"].applies_to, found["CLAUDE.md"].applies_to) == (("all",), ("project:shop",))
    assert (
        found["~/.claude/CLAUDE.md"].priority
        < found["CLAUDE.md"].priority
        < found["CLAUDE.local.md"].priority
        < found["api/CLAUDE.md"].priority
    )
    assert found[".cursor/rules/manual.mdc"].binding == "optional"
    assert "4 columns" in found[".editorconfig"].content
    assert (
        sum(row["checks"] for row in result["notes"]),
        len(result["duplicates"]),
        len(result["contradictions"]),
    ) == (2, 1, 1)
    before = snapshot(box.vault)
    assert "unchanged" in box.cli("import", ".").out
    assert snapshot(box.vault) == before


def test_importing_again_updates_and_keeps_the_users_edits(box):
    source = box.file("CLAUDE.md", "- one\n\n- two\n\n- three\n")
    box.cli("import", source)
    note = next(box.vault.rglob("*.md"))
    note = write(note, note.read_text().replace("one", "mine").replace("recommended", "required")).rename(
        box.vault / "Moved.md"
    )
    write(source, "- one\n\n- two\n\n- theirs\n")
    box.cli("import", ".", "--activate")
    (standard,) = standards().values()
    assert ([rule.text for rule in standard.rules], standard.binding, standard.active) == (
        ["mine", "two", "theirs"],
        "required",
        True,
    )
    write(source, "- clash\n\n- two\n\n- theirs\n")
    assert "Your note is kept" in box.cli("import", ".").err
    assert "mine" in note.read_text()


def test_an_import_never_pulls_in_an_outside_file_unasked(box):
    write(box.root / "outside.md", "zebra")
    box.file(".env", "zebra")
    box.file("CLAUDE.md", "@../outside.md\n@link.md\n@CLAUDE.md\n@./.env\nMail me@example.com")
    for name in ("link.md", "AGENTS.md"):
        (box.project / name).symlink_to(box.root / "outside.md")
    assert "--follow-imports" in box.cli("import", ".").err
    assert b"zebra" not in b"".join(snapshot(box.vault).values())
    box.cli("import", ".", "--follow-imports")
    assert ["zebra" in each.content for each in standards().values()].count(True) == 1
    assert "does not exist" in box.cli("import", "nowhere", code=2).err


@pytest.mark.parametrize("target", ["claude", "agents", "cursor", "copilot", "windsurf", "cline", "gemini"])
def test_export_then_import_gives_back_the_same_rules_and_globs(box, target):
    def rules():
        return sorted((rule.text, each.paths) for each in Library().rulebook.standards for rule in each.rules)

    box.standard("All", "- Never run `pip`.\n- Be kind: “always”.")
    box.standard("Some", "- Type everything.", "recommended", paths=["src/**/*.ts", "*.tsx"])
    before = rules()
    box.cli("export", "--personal", "--target", target, "--check", code=1)
    box.cli("export", "--personal", "--target", target)
    box.cli("export", "--personal", "--target", target, "--check")
    assert box.cli("import", ".", "--json").json["notes"] == []
    shutil.rmtree(box.vault)
    box.vault.mkdir()
    box.cli("import", ".", "--include-exported")
    assert rules() == before


def test_export_owns_one_block_and_keeps_every_other_byte(box):
    note = box.standard("A", "- One.\n\n## Evidence\n> my words")
    box.standard("Foreign", "- Theirs.", applies_to="project:other")
    mine = b"\xef\xbb\xbf# Mine\r\n\r\ntext  \r\n"
    file = box.file("CLAUDE.md", mine)
    assert "Personal rules enter" in box.cli("export", "--personal", "--target", "claude").out
    write(file, file.read_bytes() + b"after\n")
    write(note, note.read_text().replace("One", "Two"))
    box.cli("export", "--personal", "--target", "claude")
    data = file.read_bytes()
    assert data.startswith(mine)
    assert data.endswith(b"-->\r\nafter\n")
    assert b"- Two.\r\n" in data
    assert b"One" not in data
    assert b"my words" not in data
    assert b"Theirs" not in data
    write(file, data.replace(b"Two", b"Edited"))
    assert "edited by hand" in box.cli("export", "--personal", "--target", "claude", code=1).out
    assert b"Edited" in file.read_bytes()
    box.cli("export", "--personal", "--target", "claude", "--force")
    assert file.read_bytes() == data


def test_export_says_what_did_not_fit_and_removes_what_no_longer_applies(box):
    box.standard("Big", "- word\n" * 6000)
    note = box.standard("Small", "- x")
    assert (
        box.cli("export", "--personal", "--target", "agents,windsurf,claude-projects").out.count("Big.md did not fit")
        == 2
    )
    assert project_files(box).keys() == {"AGENTS.md", ".devin/rules/palace-small.md", "palace-standards.md"}
    note.unlink()
    box.cli("export", "--personal", "--target", "agents", "--target", "windsurf")
    assert project_files(box).keys() == {"palace-standards.md"}
    for arguments, cause in ((("vim",), "claude-projects"), (("cursor", "--scope", "user"), "no user-level")):
        assert cause in box.cli("export", "--personal", "--target", *arguments, code=2).err


def test_editorconfig_takes_only_what_it_can_express_and_reads_back(box):
    box.standard("A", "- Use tabs, not spaces.\n- No trailing whitespace.\n- Be kind.\n- Use tabs in Makefiles.")
    box.standard("B", "- Indent with 2 spaces.\n- Keep lines under 100 characters.", paths="*.ts")
    box.cli("export", "--personal", "--target", "editorconfig")
    settings = (
        "[*]\nindent_style = tab\ntrim_trailing_whitespace = true\n\n[*.ts]\nindent_style = space\nindent_size = "
        "2\nmax_line_length = 100\n"
    )
    assert settings in (box.project / ".editorconfig").read_text()
    shutil.rmtree(box.vault)
    box.vault.mkdir()
    box.cli("import", ".", "--include-exported", "--activate")
    (box.project / ".editorconfig").unlink()
    note = next(box.vault.rglob("*.md"))
    write(note, note.read_text().replace("imported from", "from"))
    box.cli("export", "--personal", "--target", "editorconfig")
    assert settings in (box.project / ".editorconfig").read_text()


def test_the_tool_shows_a_diff_unless_told_to_apply(box, server):
    box.standard("Sure", "- One.", "recommended", source="learned", confidence=0.9)
    box.standard("Unsure", "- Two.", "recommended", source="learned", confidence=0.6)
    shown = server("export", targets=["agents"], personal=True, min_confidence=0.8)
    assert "+- One." in shown["diff"]
    assert "Two" not in shown["diff"]
    assert shown["written"] == [] == list(project_files(box))
    assert server("export", targets=["agents"], personal=True, apply=True)["written"] == ["AGENTS.md"]


def test_automatic_export_never_puts_a_personal_rule_into_a_tracked_file(box):
    box.standard("T", "- Team rule.", vault=box.root / "team", applies_to="project:shop")
    box.configure(
        {"path": str(box.root / "team"), "alias": "team"},
        cross_vault={"standards_source": "team"},
        settings={"auto_export": ["claude"]},
    )
    with box.server() as server:
        server("capture", rule="Global rule.")
        server("capture", rule="Personal project rule.", project_scoped=True)
    assert "CLAUDE.md" in box.say("hello").notice
    user, project = (box.home / ".claude/CLAUDE.md").read_text(), (box.project / "CLAUDE.md").read_text()
    assert "Global rule" in user
    assert "Team rule" in project
    assert "Personal" not in user + project
    assert "Global" not in project


def test_backup_and_restore(box, server):
    path = box.vault / server("capture", rule="Never run `pip`.")["path"]
    box.note("Mine.md", "not Palace's")
    box.cli("pause")
    names = box.cli("backup", box.root / "b.zip", "--json").json["files"]
    assert sorted(names) == ["config.yaml", "journal.db", "vaults/personal/Standards/Learned/Never run pip.md"]
    assert "exists" in box.cli("backup", box.root / "b.zip", code=2).err
    original = path.read_bytes()
    write(path, "edited")
    box.cli("resume")
    assert "--overwrite" in box.cli("restore", box.root / "b.zip", code=1).out
    assert path.read_text() == "edited"
    box.cli("restore", box.root / "b.zip", "--overwrite")
    assert path.read_bytes() == original
    assert "Resumed" in box.cli("resume").out
    shutil.rmtree(box.home)
    path.unlink()
    box.cli("restore", box.root / "b.zip")
    assert path.read_bytes() == original
    assert "Resumed" in box.cli("resume").out


@pytest.mark.parametrize(
    "name",
    [
        "vaults/personal/../../x.md",
        "vaults/personal/.git/x.md",
        "/etc/x.md",
        "vaults/nobody/x.md",
        "damaged",
        "garbage",
    ],
)
def test_restore_checks_the_archive_first_and_writes_nothing_elsewhere(box, name):
    import hashlib

    contents = {"vaults/personal/ok.md": b"x"} | ({name: b"x"} if "/" in name else {})
    with zipfile.ZipFile(archive := box.root / "b.zip", "w") as made:
        made.writestr(
            "manifest.json",
            json.dumps({"format": 1, "files": {each: hashlib.sha256(b"x").hexdigest() for each in contents}}),
        )
        for each, data in contents.items():
            made.writestr(each, b"y" if name == "damaged" else data)
    if name == "garbage":
        write(archive, "garbage")
    before = snapshot(box.root)
    box.cli("restore", archive, code=2)
    assert snapshot(box.root) == before


def test_an_imported_note_exports_only_what_its_file_lacks(box):
    file = box.file("CLAUDE.md", "- One.\n")
    box.cli("import", ".", "--activate")
    box.cli("export", "--personal", "--target", "claude", "--check")
    note = next(box.vault.rglob("*.md"))
    write(note, note.read_text() + "- Two.\n")
    box.cli("export", "--personal", "--target", "claude")
    assert (file.read_text().count("One"), file.read_text().count("Two")) == (1, 1)


def test_importing_again_respects_a_rejection_and_a_required_note(box):
    box.file("AGENTS.md", "- Rejected.")
    file = box.file("CLAUDE.md", "- Never run `pip`. Token ghp_" + "a1B2" * 9)
    assert "secret" in box.cli("import", ".").err
    assert b"ghp_" not in b"".join(snapshot(box.vault).values())
    rejected, required = (each["id"] for each in box.cli("review", "--json").json["proposals"])
    box.cli("review", "--reject", rejected)
    box.cli("review", "--require", required)
    write(file, "- Anything goes.")
    assert "palace review" in box.cli("import", ".").err
    assert list(standards()) == ["CLAUDE.md"]
    box.cli("check", "--command", "pip list", code=1)


def test_export_leaves_the_users_own_settings_in_force(box):
    box.standard("Notes", "- Indent with 2 spaces.")
    box.file(".editorconfig", "root = true\n[Makefile]\nindent_style = tab\n")
    own = box.file(".cursor/rules/palace-notes.mdc", "---\nglobs: a\n---\nMine")
    box.cli("export", "--personal", "--target", "editorconfig,cursor")
    assert (box.project / ".editorconfig").read_text().endswith("[Makefile]\nindent_style = tab\n")
    assert own.read_text().endswith("a\n---\nMine")
    box.commit()
    before = project_files(box)
    box.configure(settings={"auto_export": ["cursor"]})
    assert "palace export" in box.hook("SessionStart", source="startup").notice
    assert project_files(box) == before
    exported = next(path for path in own.parent.iterdir() if path != own)
    write(exported, exported.read_text().replace("alwaysApply: true", "alwaysApply: false"))
    assert "edited by hand" in box.cli("export", "--personal", "--target", "cursor", code=1).out


def test_a_rule_exists_once_however_its_files_import_each_other(box):
    box.standard("Mine", "- Be kind.")
    box.file("AGENTS.md", "- Keep handlers thin.\n")
    box.file("docs/style.md", "- Name things well.\n")
    box.file("CLAUDE.md", "@AGENTS.md\n@docs/style.md\n")
    box.file("GEMINI.md", "@docs/style.md\n- Answer briefly.\n")
    box.cli("import", ".", "--activate")
    in_vault = "".join(path.read_text() for path in box.vault.rglob("*.md"))
    assert (in_vault.count("handlers thin"), in_vault.count("Name things")) == (1, 1)
    box.cli("export", "--personal", "--target", "claude", "--target", "agents")
    read_by_claude = "".join((box.project / name).read_text() for name in ("CLAUDE.md", "AGENTS.md"))
    assert (read_by_claude.count("handlers thin"), read_by_claude.count("Be kind")) == (1, 1)


def test_a_new_claude_md_does_not_hide_agents_md(box):
    box.standard("Mine", "- Be kind.")
    box.file("AGENTS.md", "- Keep handlers thin.\n")
    box.cli("export", "--personal", "--target", "claude")
    assert "\n@AGENTS.md\n" in (box.project / "CLAUDE.md").read_text()
    box.cli("export", "--personal", "--target", "claude", "--check")


def test_import_reads_or_names_linked_folders_and_names_a_source_that_is_gone(box):
    box.file("shared/a.md", "- Keep handlers thin.\n")
    box.file(".clinerules/workflows/release.md", "- Publish.\n")
    box.file(".clinerules/off.md", "---\npaths: []\n---\n- Off.\n")
    (box.project / ".claude/rules").mkdir(parents=True)
    (box.project / ".claude/rules/inside").symlink_to(box.project / "shared")
    (box.project / ".claude/rules/outside").symlink_to(box.vault)
    first = box.cli("import", ".", "--activate", "--json").json
    assert [note["source"] for note in first["notes"]] == [".claude/rules/inside/a.md"]
    assert "--follow-imports" in str(first["problems"])
    (box.project / "shared/a.md").unlink()
    assert "is gone" in str(box.cli("import", ".", "--json").json["problems"])


def test_import_and_export_honour_a_moved_home(box, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(box.root / "elsewhere"))
    file = box.note("AGENTS.md", "- Answer briefly.\n", box.root / "elsewhere")
    box.standard("Mine", "- Be kind.")
    assert box.cli("import", ".", "--activate", "--json").json["notes"][0]["source"] == "~/.codex/AGENTS.md"
    box.cli("export", "--target", "agents", "--scope", "user")
    assert (file.read_text().count("Answer briefly"), file.read_text().count("Be kind")) == (1, 1)


def test_export_says_why_it_makes_no_claude_file_beside_a_new_agents_file(box):
    box.standard("A", "- Be kind.")
    said = box.cli("export", "--personal", "--target", "claude", "--target", "agents")
    assert "Claude Code reads AGENTS.md" in said.out + said.err
