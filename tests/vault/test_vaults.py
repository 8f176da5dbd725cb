import errno
import json
import os
import unicodedata

import pytest
from box import ROOT, eventually, snapshot, write

from palace import files
from palace.standards.library import Library

TEXT = "---\nai_binding: required\ntitle: Café\napplies_to: [all]\n---\n# Café\n\n- Never run `pip` — ever.\n"
SAVED = {
    "bom and crlf": b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode(),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 without a mark": TEXT.encode("utf-16-be"),
    "windows-1252": TEXT.encode("cp1252"),
    "old mac": TEXT.replace("\n", "\r").encode(),
    "other case": TEXT.replace("ai_binding: required", "AI_Binding: Required").encode(),
    "no last newline": TEXT.rstrip().encode(),
    "spaces after the dashes": TEXT.replace("---\n", "---  \n").encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_note_reads_the_same_however_it_was_saved(box, data):
    box.note("clean.md", TEXT)
    box.note("saved.MD", data)
    rulebook = Library().rulebook
    clean, saved = rulebook.standards
    assert saved._replace(path="clean.md", packed=b"") == clean._replace(packed=b"")
    assert saved.rules == clean.rules
    is_for_obsidian = data.decode(errors="replace").count("Café") == 2
    assert ["not UTF-8" in problem.message for problem in rulebook.problems] == ([] if is_for_obsidian else [True])


@pytest.mark.parametrize(
    ("encoding", "rule"),
    [
        ("cp1251", "Пишите сообщения коммитов по-русски."),
        ("cp1252", "Vérifie toujours les tests après une modification."),
        ("cp1253", "Μην αλλάζετε ποτέ τα αρχεία ρυθμίσεων."),
        ("cp932", "コミットの前に必ずテストを実行してください。"),
        ("cp1250", "Nigdy nie zmieniaj plików w tym folderze, dopóki zespół się nie zgodzi."),
        ("big5", "請不要修改這個資料夾裡面的任何檔案。"),
        ("koi8-r", "Никогда не изменяйте файлы в этой папке."),
        ("gb18030", "提交之前必须运行所有的测试。"),
    ],
)
def test_a_note_in_a_legacy_encoding_is_served_and_updated_as_it_was_saved(box, server, encoding, rule):
    saved = f"---\nai_binding: recommended\n---\n- {rule}\n".encode(encoding)
    note = box.note("Old.md", saved)
    assert server("standards")["standards"][0]["summary"] == rule
    assert "Old.md:None: This note is not UTF-8" in server.problems()
    server("update", path="Old.md", version=server("read", path="Old.md")["version"], add_rules=["Be brief."])
    assert note.read_bytes() == saved + b"- Be brief.\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_starter_notes_read_the_same_however_an_editor_saves_them(box, encoding):
    def compiled():
        return [(each.path, each.digest, each.rules) for each in Library().rulebook.standards]

    notes = {path.name: path.read_text("utf-8") for path in (ROOT / "vault_template/Standards").iterdir()}
    for name, text in notes.items():
        box.note(name, text)
    clean = compiled()
    for name, text in notes.items():
        box.note(name, text.replace("\n", "\r\n").encode(encoding))
    assert compiled() == clean
    assert len(clean) == len(notes)


def test_an_undecodable_standard_is_reported_by_name(box, server):
    box.note("Standards/Odd.md", b"\x81\x8d\x00\x01 binary")
    assert "Standards/Odd.md" in server.problems()


def test_a_binding_outside_the_frontmatter_is_reported(box, server):
    box.note("a.md", "---\npermalink: a\n---\n\n---\nai_binding: required\n---\n")
    before = snapshot(box.vault)
    assert "a.md:6: `ai_binding` sits outside the frontmatter" in server.problems()
    assert snapshot(box.vault) == before


def test_a_template_is_no_standard_and_a_placeholder_hides_nothing(box, server):
    for path in ("Templates/Rule.md", "Rules/Rule.md"):
        box.note(path, "---\nai_binding: required\ncreated: {{date}}\n---\nText")
    box.note("diary.md", "---\ntags: [\n---\n")
    box.standard("Good", "- Be kind.")
    assert server.served() == ["Good.md", "Rules/Rule.md"]
    assert "Rules/Rule.md:3" in server.problems()
    assert "diary" not in server.problems()
    assert "diary.md" in box.cli("doctor", code=1).out


def test_an_nfd_name_is_one_note(box, server):
    box.note(unicodedata.normalize("NFD", "Café.md"), "Coffee")
    assert server("read", path="Café.md")["content"] == "Coffee"
    assert server.found("coffee") == ["Café.md"]


def test_conflict_copies_are_listed_and_do_not_bind(box, server):
    copies = ["Py.sync-conflict-20260112-003022-ABCDEFG", "Py (Conflicted copy pc 202601120030)"]
    for name in ("Py", "Py 2", *copies):
        box.standard(name, "- Be kind.")
    assert server.served() == ["Py 2.md", "Py.md"]
    assert all(name in server.problems() for name in copies)


def test_an_evicted_note_keeps_binding_and_is_tried_again(box, server, monkeypatch):
    note = box.standard("Py", "- Never run `pip`.")
    server.served()
    write(note, note.read_text() + "- Never run `conda`.\n")

    def evicted(path, *arguments):
        if path == str(note):
            raise OSError(errno.EDEADLK, "Resource deadlock avoided")
        return open(path, *arguments)

    with monkeypatch.context() as patched:
        patched.setattr(files, "open", evicted, raising=False)
        assert not server("standards_validate", command="pip list")["compliant"]
        assert "last good text still binds" in server.problems()
    assert not server("standards_validate", command="conda list")["compliant"]


@pytest.mark.parametrize(
    "broken",
    [
        b"\x81\x00\x8d",
        b"",
        b"---\nai_binding: requried\n---\n",
        b"---\nai_binding: required\n---\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n",
    ],
)
def test_the_last_good_text_outlives_the_cache(box, broken):
    import shutil

    note = box.standard("Py", "- Never run `pip`.")
    Library()
    shutil.rmtree(box.cache)
    write(note, broken)
    rulebook = Library().rulebook
    assert "`pip`" in rulebook.standards[0].content
    assert "last good text" in rulebook.problems[0].message
    note.unlink()
    assert Library().rulebook.standards == []


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("ai-binding: required", "`ai_binding`"),
        ("ai_binding: requried", "`required`"),
        ("ai_binding: yes", "Use required"),
    ],
)
def test_a_near_miss_is_reported_with_its_fix(box, server, line, fix):
    box.note("a.md", f"---\n{line}\n---\n")
    assert "a.md:2" in server.problems()
    assert fix in server.problems()


def test_invalid_yaml_is_read_key_by_key(box, server):
    box.note("a.md", '---\ntitle: "open\nai_binding: required\npaths: *.py, *.{ts,tsx}\ndomain:\n  - @x\n---\nBody')
    (standard,) = server("standards")["standards"]
    assert (standard["title"], standard["paths"], standard["domain"]) == ("open", ["*.py", "*.{ts,tsx}"], ["@x"])


def test_properties_are_read_as_obsidian_shows_them(box, server):
    box.note("a.md", "---\non: no\nv: 3.10\nat: 10:30\nn: 5\nok: true\nday: 2026-13-45\ncontent: x\n---\n")
    expected = {"on": "no", "v": "3.10", "at": "10:30", "n": 5, "ok": True, "day": "2026-13-45", "content": "x"}
    assert server("read", path="a")["properties"] == expected


def test_comments_are_never_served_or_indexed_except_in_code(box, server):
    box.standard("A", "- Shown %%zebra%% text\n%%\nzebra\n```\n%%\n- Use `%%kept%%`\n```\n%% also kept\n```")
    content = server("standards")["standards"][0]["content"]
    assert "zebra" not in content
    assert "%%kept%%" in content
    assert "%% also kept" in content
    assert server.found("zebra") == []
    assert "zebra" not in server("read", path="A")["content"]


def test_embeds_are_expanded_and_followed(box, server):
    part = box.note(
        "Parts/Shared.md", "---\na: b\n---\n# One\nfirst\n## Two\n- Never run `pip`.\n# Three\n\nA block. ^id\n"
    )
    box.standard("A", "![[Shared#One#Two]]\n> [!note]\n> ![[Shared#^id]]\n\n![[logo.png]] `![[Shared]]`")
    content = server("standards")["standards"][0]["content"]
    assert "> A block." in content
    assert "first" not in content
    assert "`![[Shared]]`" in content
    assert not server("standards_validate", command="pip list")["compliant"]
    write(part, part.read_text().replace("pip", "conda"))
    assert server("standards_validate", command="pip list")["compliant"]


def test_embed_faults_are_named(box, server):
    box.standard("A", "![[B]] ![[Gone]] ![[B#Nope]] ![[private/Diary]] ![[Marked]] ![[D0]]")
    box.note("B.md", "![[A]]")
    box.note("private/Diary.md", "secret")
    box.note("Marked.md", "---\npalace_ignore: true\n---\nsecret")
    for depth in range(15):
        box.note(f"D{depth}.md", f"![[D{depth + 1}]] " * 20)
    problems = server.problems()
    assert all(word in problems for word in ("cycle", "[[Gone]]", "no such heading", "limit"))
    assert "secret" not in json.dumps(server.pages("standards"))


@pytest.mark.parametrize(
    ("yaml", "cause"),
    [("a: " + "[" * 20_000, "nests deeper"), ("a: &a [x]\nb: *a", "aliases"), ("a: " + "x" * 70_000, "limit")],
    ids=["nesting", "aliases", "size"],
)
def test_hostile_yaml_is_refused(box, server, yaml, cause):
    box.note("a.md", f"---\nai_binding: required\n{yaml}\n---\n")
    assert cause in server.problems()


def test_an_oversized_note_is_refused_by_name(box, server):
    box.standard("Big", "x" * 2_100_000)
    assert "Big.md" in server.problems()
    assert "2,000,000" in server.problems()


def test_what_is_ignored_cannot_be_served_searched_or_read(box):
    box.note(".palace.yaml", "ignore:\n  patterns: [Drafts/, '*.wip.md']\n  tags: [secret]\natomic: {x: 1}\n")
    box.note(".obsidian/app.json", json.dumps({"userIgnoreFilters": ["Archive/", "/old$|old\\.md$/"]}))
    box.note(".obsidian/templates.json", '{"folder": "Forms"}')
    box.note("Marked/.palace-ignore", "")
    hidden = ["a/DRAFTS/x", "y.wip", "Archive/x", "very old", "Forms/x", "Marked/deep/x", ".trash/x"]
    for name in (*hidden, "Shown"):
        box.standard(name, "zebra")
    box.standard("Tagged", "zebra #secret/deep")
    box.standard("Flagged", "zebra", palace_ignore=True)
    with box.server() as server:
        assert server.served() == server.found("zebra") == ["Shown.md"]
        for name in (*hidden, "Tagged", "Flagged"):
            assert "No note" in server.error("read", path=f"{name}.md")


@pytest.mark.parametrize(
    ("name", "text"),
    [(".palace.yaml", "ignore: ["), (".palace.yaml", "ignore: {pattern: [a]}"), (".obsidian/app.json", "{")],
)
def test_broken_ignore_settings_expose_only_standards(box, server, name, text):
    box.note(name, text)
    box.note("Diary.md", "zebra")
    box.standard("A", "zebra")
    assert server.found("zebra") == ["A.md"]
    assert ".palace.yaml" in server.problems()


def test_expose_standards_shows_only_what_they_embed(box):
    box.configure(vault={"expose": "standards"})
    box.standard("A", "![[Mixed#Open]] [[Diary]]")
    box.note("Mixed.md", "# Open\nzebra\n# Closed\nyak")
    box.note("Diary.md", "yak [[A]]")
    with box.server() as server:
        assert server.found("zebra") == ["Mixed.md"]
        assert server.found("yak") == []
        assert "yak" not in server("read", path="Mixed")["content"]
        read = server("read", path="A")
        assert (read["links"], read["backlinks"]) == (["Mixed.md"], [])
        assert "not exposed" in server.error("read", path="Diary")
        assert "Only a part" in server.error("forget", path="Mixed", version="x")


def test_paths_cannot_leave_the_vault_and_link_loops_are_ordinary(box, server):
    outside = write(box.root / "outside/x.md", "---\nai_binding: required\n---\nzebra")
    (box.vault / "out").symlink_to(outside.parent)
    (box.vault / "loop").symlink_to(box.vault)
    (box.vault / "self.md").symlink_to(box.vault / "self.md")
    (box.vault / "alias.md").symlink_to(box.note("real.md", "here"))
    os.mkfifo(box.vault / "pipe.md")
    for path, cause in (("../outside/x.md", "leaves"), (str(outside), "absolute"), ("out/x.md", "link")):
        assert cause in server.error("read", path=path)
    assert server.served() == []
    assert "link leaves the vault" in server.problems()
    assert server("read", path="alias.md")["content"] == "here"


def test_a_vault_that_vanishes_is_reported_and_its_required_standards_hold(box):
    team = box.root / "team"
    box.standard("T", "- Never run `pip`.", vault=team)
    box.standard("P", "- Be kind.")
    box.configure({"path": str(team), "alias": "team"})
    with box.server() as server:
        team.rename(box.root / "away")
        assert server.served() == ["P.md", "T.md"]
        assert "is missing" in server.problems()
        (box.root / "away").rename(team)
        box.note("New.md", "zebra", team)
        assert server.problems() == ""
        assert eventually(lambda: server.found("zebra"))


def test_an_embed_does_not_carry_one_projects_standard_to_the_others(box, server):
    box.standard("Other", "zebra", applies_to="project:other")
    box.standard("All", "![[Other]]")
    assert "zebra" not in json.dumps(server("standards"))
    assert "only for project:other" in server.problems()


def test_an_emptied_config_is_reported(box):
    box.config.write_text("")
    assert "lists no vault" in box.cli("standards", "--json").json["problems"][0]["message"]


def test_a_note_full_of_a_terminals_colour_codes_is_text(box):
    box.standard("A", "- Never run `pip`.\n\n```\n" + "\x1b[31mFAIL\x1b[0m\n" * 20 + "```")
    assert Library().rulebook.problems == []
    box.cli("check", "--command", "pip list", code=1)


@pytest.mark.parametrize("path", ["Part.md", "Plain.md"])
def test_an_embedded_or_plain_note_that_obsidian_cannot_read_is_named(box, server, path):
    box.standard("A", "![[Part]]")
    box.note("Part.md", "- Be kind.")
    box.note(path, "- Don’t rename the “orders” table.\n".encode() + b"- It costs \xa35.\n")
    assert f"{path}: This note is not UTF-8" in box.cli("doctor", code=None).out
    assert "not UTF-8" in server("read", path=path)["problems"][0]["message"]


@pytest.mark.parametrize("text", ["a\b\b", "Never run `curl +OAuth2Id-x`", "~{abcd~}"])
def test_plain_text_is_never_taken_for_binary_or_for_escapes(text):
    assert files.decode(text.encode()) == text
