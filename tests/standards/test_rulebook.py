import json

import pytest
from box import write


def listed(box):
    return [f"{each['vault']}:{each['path'][:-3]}" for each in box.cli("standards", "--json").json["standards"]]


def reasons(box):
    return {each["path"][:-3]: each["reason"] for each in box.cli("standards", "--explain", "--json").json["standards"]}


@pytest.fixture
def team(box):
    box.configure(
        {"path": str(box.root / "team"), "alias": "team", "mode": "ro"}, cross_vault={"standards_source": "team"}
    )
    (box.root / "team").mkdir()
    return box.root / "team"


def test_the_order_is_level_priority_vault_scope_and_path(box, team):
    box.file("a.py", "")
    box.standard("0 optional", "x", "optional", priority=99)
    box.standard("0 recommended", "x", "recommended", priority=9)
    box.standard("B", "x")
    box.standard("A", "x")
    box.standard("Narrow", "x", applies_to="python")
    box.standard("Team", "x", vault=team)
    box.standard("Urgent", "x", priority=1)
    names = [each.partition(":")[2] for each in listed(box)]
    assert names == ["Urgent", "Team", "Narrow", "A", "B", "0 recommended", "0 optional"]


def test_explain_says_why_each_standard_applies_or_not(box):
    box.git("remote", "add", "origin", "git@example.com:acme/web.git")
    box.configure(projects=[{"match": "acme/*", "contexts": ["client:acme"]}])
    box.file("deep/go.mod", "")
    scopes = {
        "Repo": "project:web", "Owner": "project: Acme/Web", "Client": "client:acme", "Go": "golang, rust",
        "Topic": "django", "Other": "project:shop", "Rust": "rust", "Both": ["rust", "project:web"],
    }  # fmt: skip
    for name, scope in scopes.items():
        box.standard(name, "x", applies_to=scope)
    box.standard("Draft", "x", status="Draft")
    box.standard("Odd", "x", status="wip")
    assert {each[9:] for each in listed(box)} == {"Repo", "Owner", "Client", "Go", "Topic", "Odd"}
    why = reasons(box)
    assert "topics do not narrow" in why["Topic"]
    assert "no rust" in why["Both"]
    assert "draft" in why["Draft"]
    assert "this is acme/web" in why["Other"]
    shown = box.cli("standards", "--explain")
    assert "no rust" in shown.out
    box.standard("Slip", "x", status="drafts")
    assert "Did you mean `draft`?" in box.cli("lint", code=1).out
    assert "\x1b" not in shown.out


def test_a_project_is_known_from_a_subfolder_of_a_worktree(box, monkeypatch):
    box.standard("Shop", "x", applies_to="project:shop")
    box.commit()
    box.git("worktree", "add", box.root / "elsewhere")
    monkeypatch.chdir(write(box.root / "elsewhere/src/a", "").parent)
    assert listed(box) == ["personal:Shop"]
    monkeypatch.chdir(box.home)
    assert listed(box) == []


def test_overrides_respect_another_vaults_required_standards(box, team):
    box.standard("Standards/Firm", "x", vault=team)
    box.standard("Standards/Soft", "x", vault=team, overridable=True)
    box.standard("Old", "x")
    box.note("New.md", "---\nai_binding: recommended\noverrides: [[Old]]\n---\n")
    box.standard("Mine", "x", overrides=["team:Standards/Firm", "team:Standards/Soft", "[[Nothing]]"])
    assert listed(box) == ["team:Standards/Firm", "personal:Mine", "personal:New"]
    assert reasons(box)["Old"] == "personal:New.md overrides it"
    problems = box.cli("standards").err
    assert "not `overridable`" in problems
    assert "[[Nothing]] is not a standard" in problems


def test_an_override_cycle_leaves_one_standard_binding(box):
    box.standard("A", "x", overrides="[[B]]")
    box.standard("B", "x", overrides="[[A]]")
    assert listed(box) == ["personal:A"]
    assert "cycle" in box.cli("standards").err


def test_an_override_limited_to_paths_replaces_only_there(box, server):
    box.standard("Quiet", "- Never use `print()`.")
    box.standard("Scripts", "- Print freely.", overrides="[[Quiet]]", paths="scripts/**")
    assert server("standards_validate", file="scripts/a.py", content="print(1)")["compliant"]
    assert not server("standards_validate", file="src/a.py", content="print(1)")["compliant"]


def test_only_sources_the_projects_vault_and_the_default_bind(box):
    others = [{"path": str(box.root / name), "alias": name} for name in ("team", "work", "idle")]
    for name in ("team", "work", "idle"):
        box.standard("S", "x", vault=box.root / name)
    box.standard("S", "x")
    box.note(".palace.yaml", "projects: [{match: shop, contexts: ['client:acme']}]", box.root / "team")
    box.standard("Acme", "x", "optional", applies_to="client:acme")
    box.configure(*others, cross_vault={"standards_source": ["team"]}, projects=[{"match": "shop", "vault": "work"}])
    assert listed(box) == ["team:S", "work:S", "personal:S", "personal:Acme"]


def test_variables_win_over_the_file(box, monkeypatch):
    box.standard("S", "x", vault=box.root / "other")
    monkeypatch.setenv("PALACE_VAULTS", f"{box.vault}:mine, {box.root / 'other'}:other:ro")
    monkeypatch.setenv("PALACE_DEFAULT_VAULT", "other")
    vaults = box.cli("vault", "list", "--json").json["vaults"]
    assert [(each["alias"], each["mode"], each["default"]) for each in vaults] == [
        ("mine", "rw", False),
        ("other", "ro", True),
    ]
    assert "wins over the config file" in box.cli("vault", "remove", "mine", code=2).err


def test_a_config_and_notes_of_the_obsidian_palace_server_work_unchanged(box):
    write(
        box.config,
        f"version: 1\nvaults:\n  - path: {json.dumps(str(box.vault))}\n    alias: work\n    mode: rw\n    "
        "default: true\n"
        "cross_vault:\n  search: true\n  link_format: 'vault:alias/path'\n  standards_source: work\n"
        "settings:\n  log_level: warn\n  auto_index: true\n  gate: off\n",
    )
    box.note(
        ".palace.yaml",
        "vault: {name: work, mode: ro}\nstructure: {sources: s/, standards: rules/}\nstubs: {auto_create: true}\n",
    )
    box.standard("S", "### Notes\n- Must have a `status` property\n- Should have tags", created="2025-01-01T10:00:00Z")
    box.note("n.md", "text")
    with box.server() as server:
        report = server("standards_validate", path="n.md")
        assert [each["severity"] for each in report["violations"]] == ["error", "warning"]
        assert server("vaults")["vaults"][0]["mode"] == "ro"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("vaults: [", "invalid YAML"),
        ("vaults: [{path: a, mode: write}]", "vaults.0.mode"),
        ("vaults: [{path: a}, {path: b/a}]", "two vaults"),
        ("vaults: [{path: a}]\ncross_vault: {standards_source: team}", "Unknown vault 'team'"),
        ("version: 2", "newer Palace"),
        ("- a", "top level"),
    ],
)
def test_a_bad_config_is_an_error_that_names_the_cause(box, text, cause):
    write(box.config, text)
    error = box.cli("standards", code=2).err
    assert cause in error
    assert "config.yaml" in error


@pytest.mark.parametrize(
    ("name", "value"), [("PALACE_VAULTS", "nonsense"), ("PALACE_CONFIG_PATH", "/no/file"), ("PALACE_LOG_LEVEL", "loud")]
)
def test_a_bad_variable_is_named(box, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert name in box.cli("standards", code=2).err


def test_a_server_keeps_the_last_good_config(box, server):
    box.standard("A", "x")
    write(box.config, "vaults: [")
    assert server.served() == ["A.md"]
    assert "last good configuration" in server.problems()


def test_a_rule_id_survives_other_edits_and_a_rename(box):
    def ids():
        return {
            rule["text"]: rule["rule_id"]
            for each in box.cli("lint", "--json").json["standards"]
            for rule in each["rules"]
        }

    note = box.standard("A", "- Be kind.")
    before = ids()
    write(note, note.read_text().replace("- Be", "Intro.\n\n- Be brief.\n- Be")).rename(box.vault / "B.md")
    assert before.items() < ids().items()


def test_a_long_cell_leaves_the_columns_of_a_table_in_line(box):
    box.standard("Short", "- Be kind.")
    box.standard("Long " * 30 + "end", "- Be brief.")
    _, *rows = box.cli("standards").out.splitlines()[:3]
    assert {row.index("personal:") for row in rows} == {76}
