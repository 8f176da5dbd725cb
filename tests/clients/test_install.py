import gc
import json
import random
import shutil
import subprocess
import tomllib

import pytest
from box import BIN, needs_sh, snapshot, write

from palace import jsonc

FOREIGN = {
    ".claude/settings.json": (
        '{\r\n    "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "mine"}]}]},\r\n    '
        '"permissions": {"allow": ["Read"]}\r\n}\r\n'
    ),
    ".claude.json": '{"mcpServers":{"other":{"command":"x"}},"theme":"é"}',
    ".codex/config.toml": '# mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "x"\n',
    ".gemini/settings.json": '{\n  // mine\n  "url": "http://x" /* why */\n}\n',
}
CLIENTS = ("claude-code", "codex", "cursor", "claude-desktop", "gemini")


def client_files(box):
    return {name: data for name, data in snapshot(box.home).items() if "palace/" not in name}


def test_foreign_entries_survive_and_uninstall_leaves_no_trace(box):
    for name, text in FOREIGN.items():
        write(box.home / name, text)
    before = client_files(box)
    for client in CLIENTS:
        assert "+" in box.cli("install", client, "--dry-run").out
    assert client_files(box) == before
    for client in CLIENTS:
        box.cli("install", client, "--skill")
    installed = client_files(box)
    for client in CLIENTS:
        assert "already" in box.cli("install", client, "--skill").out
    assert client_files(box) == installed
    assert b"// mine" in installed[".gemini/settings.json"]
    settings = json.loads(installed[".claude/settings.json"])
    assert [len(group["hooks"]) for group in settings["hooks"]["PreToolUse"]] == [1, 1]
    assert not [
        rule
        for rule in settings["permissions"]["allow"]
        if any(word in rule for word in ("capture", "update", "export", "run"))
    ]
    assert tomllib.loads(installed[".codex/config.toml"].decode())["mcp_servers"].keys() == {"other", "palace"}
    assert before[".claude.json"] in snapshot(box.journal.parent / "backups").values()
    box.standard("A", "x")
    box.cli("log")
    gc.collect()  # The earlier commands ran in this process, and still have the journal open.
    box.cli("uninstall", "--all", "--purge")
    assert client_files(box) == before
    assert not (box.home / ".cursor").exists()
    assert not box.journal.exists()
    assert not box.cache.exists()
    assert (box.vault / "A.md").exists()


@pytest.mark.parametrize("text", ['{"hooks": ', "[]", '{"hooks": []}', '{"hooks": {"Stop": "x"}}', "{} // comment"])
def test_a_settings_file_that_cannot_be_read_is_refused_and_nothing_changes(box, text):
    write(box.home / ".claude/settings.json", text)
    before = client_files(box)
    assert "settings.json" in box.cli("install", "claude-code", code=2).err
    assert client_files(box) == before


def test_project_scope_holds_nothing_of_this_machine(box):
    for client in ("claude-code", "codex", "cursor", "gemini"):
        box.cli("install", client, "--scope", "project")
    written = b"".join(data for name, data in snapshot(box.project).items() if not name.startswith(".git/"))
    assert b"palace-hook codex" in written
    assert str(box.root).encode() not in written
    assert str(BIN).encode() not in written
    box.cli("uninstall", "--all")
    assert [path.name for path in box.project.iterdir()] == [".git"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("install", "vim"),
        ("install", "codex", "--scope", "x"),
        ("install", "claude-desktop", "--scope", "project"),
        ("uninstall",),
    ],
)
def test_wrong_use_is_an_error(box, arguments):
    assert box.cli(*arguments, code=2).err.startswith("palace: ")


def test_the_installed_hook_is_pinned_and_survives_spaces(box, monkeypatch):
    box.standard("A", "- Be kind.")
    monkeypatch.setenv(
        "PALACE_CONFIG_PATH", str(write(box.root / "my config/it's.yaml", box.config.read_text("utf-8")))
    )
    box.cli("install", "claude-code")
    monkeypatch.delenv("PALACE_CONFIG_PATH")
    monkeypatch.setenv("PALACE_VAULTS", "/elsewhere:x")
    command = json.loads((box.home / ".claude/settings.json").read_text("utf-8"))["hooks"]["SessionStart"][0]["hooks"][
        0
    ]["command"]
    done = subprocess.run(
        command, shell=True, input='{"hook_event_name": "SessionStart"}', capture_output=True, text=True
    )
    assert "Be kind" in done.stdout


@needs_sh
@pytest.mark.parametrize("theirs", [None, "#!/bin/sh -e\ntouch ran\n", "#!/usr/bin/env python3\nopen('ran', 'w')\n"])
def test_git_hooks_block_and_chain(box, theirs):
    box.standard("A", "- Never use `print()`.\n- Use Conventional Commits.")
    hooks = box.project / ".git/hooks"
    if theirs:
        write(hooks / "pre-commit", theirs).chmod(0o755)
    before = snapshot(hooks)
    box.cli("install", "git")
    box.cli("install", "git")

    def commits(text, message):
        box.file("a.py", text)
        box.git("add", "a.py")
        return subprocess.run(["git", "commit", "-m", message], capture_output=True).returncode == 0

    assert not commits("print(1)", "fix: a")
    assert not commits("x = 1", "stuff")
    assert commits("x = 1", "fix: a")
    assert (box.project / "ran").exists() == bool(theirs)
    assert "hooks are in place" in box.cli("doctor").out
    box.cli("uninstall", "git")
    assert snapshot(hooks) == before


def test_doctor_runs_the_set_up_and_names_each_fault(box):
    assert "No client is connected" in box.cli("doctor").out
    box.cli("install", "codex")
    out = box.cli("doctor", code=1).out
    assert "server starts and answers" in out
    assert "hook answers" in out
    assert "/hooks" in out
    box.hook("SessionStart", client="codex", source="startup")
    assert box.cli("doctor", "--json").json["healthy"]
    for path in (box.home / ".codex").iterdir():
        write(path, path.read_text("utf-8").replace(BIN.name, "gone"))
    assert box.cli("doctor", code=1).out.count("moved") == 2
    box.cli("install", "codex")
    assert "gone" not in (box.home / ".codex/hooks.json").read_text("utf-8")
    write(box.config, "vaults: [")
    assert "invalid YAML" in box.cli("doctor", code=1).out


def test_init_makes_a_starter_vault_that_lints_clean_and_offers_clients(box, monkeypatch):
    box.config.unlink()
    (box.home / ".gemini").mkdir()
    monkeypatch.setattr(shutil, "which", lambda _: None)
    assert "palace install gemini" in box.cli("init", box.root / "New").out
    standards = box.cli("lint", "--json").json["standards"]
    assert {each["binding"] for each in standards} == {"required", "recommended", "optional"}
    assert {rule["how"] for each in standards for rule in each["rules"]} == {"explicit", "inferred", "judgement"}
    box.cli("init", "--yes")
    assert (box.home / ".gemini/settings.json").exists()


def test_init_never_overwrites_and_exposes_only_standards(box, monkeypatch):
    box.config.unlink()
    monkeypatch.setattr(shutil, "which", lambda _: None)
    box.note("Start here.md", "mine")
    box.note(".obsidian/app.json", "{}")
    before = snapshot(box.vault)
    assert "expose: all" in box.cli("init", box.vault).out
    assert snapshot(box.vault) == before
    assert box.cli("vault", "list", "--json").json["vaults"][0]["expose"] == "standards"
    box.cli("init", box.vault, "--yes")
    after = snapshot(box.vault)
    assert before.items() < after.items()
    assert ".obsidian/types.json" not in after


def test_vault_add_and_remove_keep_the_configs_comments(box):
    original = (
        f'# mine\nvaults:\n  - path: "{box.vault.as_posix()}"  # why\n    alias: personal\n'
        f'  - {{path: ~/b, alias: b}}\n\n# end\nsettings: {{gate: "off"}}\n'
    )
    write(box.config, original)
    (box.root / "team").mkdir()
    assert (
        "'b' no longer bind"
        in box.cli("vault", "add", box.root / "team", "--alias", "team", "--mode", "ro", "--standards-source").out
    )
    assert "team" in box.cli("vault", "list").out
    for arguments, cause in (
        ((box.root, "--alias", "team"), "two vaults"),
        ((box.root, "--alias", "a b"), "alias"),
        (("nowhere", "--alias", "x"), "not a folder"),
        ((box.vault, "--alias", "x"), "already"),
    ):
        assert cause in box.cli("vault", "add", *arguments, code=2).err
    assert "'b' now bind" in box.cli("vault", "remove", "team").out
    assert box.config.read_text("utf-8").startswith(original)
    assert (box.root / "team").exists()
    box.cli("vault", "add", box.root / "team", "--alias", "t", "--default")
    assert [each["default"] for each in box.cli("vault", "list", "--json").json["vaults"]] == [False, False, True]


def test_property_json_edits_give_the_wanted_data_and_keep_comments():
    chance = random.Random(18)

    def value(depth):
        kind = chance.randrange(4 if depth else 2)
        if kind < 2:
            return chance.choice([1, 2, None, 'a "//" b', "é,"])
        items = [value(depth - 1) for _ in range(chance.randrange(4))]
        return items if kind == 2 else dict(zip(chance.sample("abcde", len(items)), items, strict=True))

    for _ in range(300):
        old, new = ({key: value(2) for key in chance.sample("abcd", 3)} for _ in range(2))
        text = json.dumps(old, indent=chance.choice([None, 2])).replace("{", "{ /* first, */", 1) + " // last"
        edited = jsonc.dumps(text, new)
        assert jsonc.loads(edited, comments=True) == new
        assert "/* first, */" in edited
        assert "// last" in edited


def test_the_demo_runs_and_shows_its_report(box):
    before = snapshot(box.home)
    out = box.cli("demo", "--report").out
    assert all(words in out for words in ("Palace blocked this", "would have caught", "report.html"))
    assert snapshot(box.home) == before


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers.x.command = "y"\nmodel = "a"\n[t]\na = 1\n',
        '[mcp_servers.x]\n[projects."/a"]\n# about z\n[mcp_servers.z]\n',
    ],
)
def test_codex_settings_keep_their_keys_and_comments_in_any_layout(box, text):
    path = write(box.home / ".codex/config.toml", text)
    box.cli("install", "codex")
    assert tomllib.loads(path.read_text("utf-8"))["mcp_servers"]["palace"]["args"] == ["serve"]
    write(path, path.read_text("utf-8") + "# mine\n[zz]\n")
    box.cli("uninstall", "codex")
    assert path.read_text("utf-8") == text + "# mine\n[zz]\n"


@needs_sh
def test_what_the_user_had_or_switched_off_stays_so(box):
    text = '{"permissions": {"allow": ["mcp__palace__palace_read"]}}'
    path = write(box.home / ".claude/settings.json", text)
    write(box.home / ".cursor/mcp.json", "{bad")
    write(box.project / ".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    box.cli("install", "claude-code")
    assert "switched off" in box.cli("install", "git", code=2).err
    box.cli("uninstall", "--all")
    assert path.read_text("utf-8") == text


def test_the_users_own_skill_of_the_same_name_is_neither_replaced_nor_removed(box):
    own = write(box.home / ".claude/skills/palace/SKILL.md", "Call palace_search first.")
    box.cli("install", "claude-code", "--skill")
    box.cli("uninstall", "claude-code")
    assert own.read_text("utf-8") == "Call palace_search first."


def test_installing_again_drops_a_variable_that_is_pinned_no_longer(box, monkeypatch):
    monkeypatch.setenv("PALACE_DEFAULT_VAULT", "personal")
    box.cli("install", "claude-code")
    monkeypatch.delenv("PALACE_DEFAULT_VAULT")
    box.cli("install", "claude-code")
    assert "PALACE_DEFAULT_VAULT" not in (box.home / ".claude.json").read_text("utf-8")


def test_installing_again_keeps_a_variable_that_the_user_added(box):
    box.cli("install", "claude-code")
    settings = box.home / ".claude.json"
    settings.write_text(
        settings.read_text("utf-8").replace('"env": {', '"env": {"PALACE_DEFAULT_VAULT": "mine",'), "utf-8"
    )
    box.cli("install", "claude-code")
    assert '"mine"' in settings.read_text("utf-8")
