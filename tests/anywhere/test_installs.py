"""`doctor` is right, nothing locks the user out, and a plugin beside a direct install says nothing twice."""

import json
import os
import subprocess
import tomllib

import pytest
from box import needs_sh, snapshot, write


def faults(box):
    findings = box.cli("doctor", "--json", code=None).json["findings"]
    return " ".join(finding["message"] for finding in findings if finding["level"] == "fault")


def merge_into(path, settings):
    write(path, json.dumps(json.loads(path.read_text() if path.exists() else "{}") | settings))


@pytest.mark.parametrize(
    ("client", "file", "settings"),
    [
        ("claude-code", "shop/.claude/settings.local.json", {"disableAllHooks": True}),
        ("gemini", "home/.gemini/settings.json", {"hooksConfig": {"enabled": False}}),
        ("copilot", "shop/.github/copilot/settings.json", {"disableAllHooks": True}),
    ],
)
def test_doctor_notices_hooks_that_are_switched_off(box, client, file, settings):
    box.cli("install", client)
    merge_into(box.root / file, settings)
    assert "switches the hooks off" in faults(box)


def test_and_codexs_feature(box):
    write(box.home / ".codex/config.toml", "[features]\nhooks = false\n")
    box.cli("install", "codex")
    assert "`features.hooks`" in faults(box)


def test_doctor_finds_no_fault_in_valid_settings(box):
    write(box.home / ".gemini/settings.json", '{"hooks": {"enabled": true, "disabled": ["other"]}}')
    merge_into(box.home / ".claude/settings.json", {"disableAllHooks": True})
    merge_into(box.project / ".claude/settings.local.json", {"disableAllHooks": False})
    for client in ("gemini", "claude-code", "opencode"):
        box.cli("install", client)
    assert faults(box) == ""


@needs_sh
@pytest.mark.parametrize(
    ("client", "file"),
    [("copilot", ".copilot/hooks/palace.json"), ("gemini", ".gemini/settings.json"), ("cursor", ".cursor/hooks.json")],
)
def test_a_hook_that_cannot_start_lets_the_tool_run_and_says_so(box, client, file):
    box.cli("install", client)
    events = json.loads((box.home / file).read_text())["hooks"]
    (entry,) = events.get("preToolUse") or events["BeforeTool"]
    line = entry.get("hooks", [entry])[0]["command"].replace("palace-hook", "gone")
    done = subprocess.run(line, shell=True, input="{}", capture_output=True, text=True)
    assert done.returncode == 0
    assert "Palace could not start" in str(json.loads(done.stdout))


def test_servers_get_the_ssh_agent_and_the_proxy_beside_the_users_own_variables(box):
    config = write(box.home / ".codex/config.toml", '[mcp_servers.palace]\nenv_vars = ["MINE"]\n')
    box.cli("install", "codex")
    box.cli("install", "gemini")
    named = tomllib.loads(config.read_text("utf-8"))["mcp_servers"]["palace"]["env_vars"]
    assert {"MINE", "SSH_AUTH_SOCK", "HTTPS_PROXY"} <= {*named}
    assert '"$SSH_AUTH_SOCK"' in (box.home / ".gemini/settings.json").read_text("utf-8")


def test_opencodes_plugin_comes_and_goes_and_spares_anothers_file(box):
    plugin = box.home / ".config/opencode/plugins/palace.js"
    box.cli("install", "opencode")
    assert "PALACE_CONFIG_PATH" in plugin.read_text("utf-8")
    box.cli("uninstall", "opencode")
    assert not plugin.exists()
    write(plugin, "// Mine")
    assert "is not Palace's" in box.cli("install", "opencode", code=2).err


@needs_sh
def test_with_global_hooks_install_git_changes_only_this_repository(box):
    box.standard("A", "- Never use `print()`.")
    shared = box.home / "hooks"
    write(shared / "commit-msg", '#!/bin/sh\necho Signed >> "$1"\n').chmod(0o755)
    box.git("config", "--global", "core.hooksPath", shared)
    before = snapshot(shared), snapshot(box.project / ".git")
    box.cli("install", "git")
    assert "already" in box.cli("install", "git").out
    assert faults(box) == ""
    box.cli("uninstall", "git")
    assert (snapshot(shared), snapshot(box.project / ".git")) == before

    box.cli("install", "git")
    box.commit()
    assert "Signed" in box.git("log", "--format=%B")
    box.file("a.py", "print(1)\n")
    with pytest.raises(AssertionError, match="print"):
        box.commit()
    other = write(box.root / "other/a.py", "print(1)\n").parent
    box.git("init", "-q", cwd=other)
    box.commit(other)
    write(box.home / "later/commit-msg", '#!/bin/sh\necho Sealed >> "$1"\n').chmod(0o755)
    box.git("config", "--global", "core.hooksPath", shared := box.home / "later")
    box.file("a.py", "x = 1\n")
    box.commit()
    assert "Sealed" in box.git("log", "--format=%B")
    own = write(box.project / box.git("rev-parse", "--git-path", "hooks/pre-push"), "#!/bin/sh\necho mine\n")
    box.cli("install", "git")
    box.cli("uninstall", "git")
    assert own.read_text().endswith("mine\n")
    box.cli("install", "git")
    moved = box.project.rename(box.root / "moved")
    assert box.git("config", "core.hooksPath", cwd=moved) == str(shared)


@needs_sh
def test_nor_does_it_write_them_from_a_bare_repositorys_worktree(box, monkeypatch):
    box.standard("A", "- Never use `print()`.")
    box.commit()
    box.git("clone", "-q", "--bare", box.project, box.home / "x.git")
    box.git("worktree", "add", box.root / "tree", cwd=box.home / "x.git")
    box.git("config", "--global", "core.hooksPath", box.home / "hooks")
    monkeypatch.chdir(write(box.root / "tree/a.py", "print(1)\n").parent)
    box.cli("install", "git")
    assert not (box.home / "hooks").exists()
    with pytest.raises(AssertionError, match="print"):
        box.commit(box.root / "tree")


def test_the_plugin_stands_aside_for_a_direct_install(open_box, monkeypatch):
    open_box.standard("A", "- Never force-push.")
    monkeypatch.setitem(os.environ, "PALACE_PLUGIN", "1")
    with open_box.hooks_in_server() as server:
        assert open_box.bash("git push -f").refusal
        open_box.cli("install", "claude-code")
        assert open_box.bash("git push -f") == open_box.hook("SessionStart", source="startup") == {}
        assert server.ask("list_tools").tools == []
