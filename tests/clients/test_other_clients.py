"""Copilot, Gemini, OpenCode and PowerShell, without the real clients. `test_real_clients.py` has those."""

import json
import os
import shutil
import subprocess

import pytest
from box import BIN, ROOT, block, needs_sh, respond, write

from palace.checks.shell.commands import commands_in
from palace.checks.shell.powershell import as_posix
from palace.clients.install.launch import shell_line
from palace.hooks.invocation import Invocation

PWSH = shutil.which("pwsh")
SHELLS = [
    pytest.param(["sh", "-c"], marks=needs_sh),
    pytest.param([PWSH, "-NoProfile", "-c"], marks=[needs_sh, pytest.mark.skipif(not PWSH, reason="no pwsh")]),
]
QUOTING = {
    'tool \'it\'\'s\' "a `"b`" ""c"""': ["it's", 'a "b" "c"'],
    "tool a `\n  b <# c #> 'x; y' 2>&1": ["a", "b", "x; y"],
    "& 'tool' -m @'\nline $1\ntwo\n'@": ["-m", "line $1\ntwo"],
    "$x = 1; if ($x) { tool --force }": ["--force"],
    "Write-Output 'tool a'; tool “b c”": ["b c"],
    "$out = tool a | Out-Null": ["a"],
    "[string]$out = &tool a": ["a"],
    "$x, $y = tool a": ["a"],
    "$p = 'a b'; return tool $p": ["a b"],
    "try { tool a } finally { }": ["a"],
}


def replay(box, client, name, installed_for=None, **changes):
    text = (
        (ROOT / f"tests/payloads/{client}/{name}.json")
        .read_text()
        .replace("/home/user/project", box.project.as_posix())
    )
    return respond([installed_for or client], json.dumps(json.loads(text) | changes).encode())


def gate(box):
    with box.server() as server:
        return server("quality_gates")["gates"][0]["state"]


@pytest.mark.parametrize(
    ("ending", "state"), [("completed with exit code 0>", "passed"), ("completed with exit code 2>", "failed")]
)
def test_copilots_exit_code_decides_a_gate(open_box, ending, state):
    open_box.standard("A", "- Run `make test` before you finish.")
    call = {"toolArgs": {"command": "make test"}}
    replay(open_box, "copilot", "preToolUse-bash", **call)
    result = {"resultType": "success", "textResultForLlm": f"completed with exit code 0>\n<shellId: 0 {ending}"}
    replay(open_box, "copilot", "postToolUse-bash", **call, toolResult=result)
    assert gate(open_box) == state


def test_copilot_is_known_under_claude_codes_hooks_and_answered_once(open_box):
    open_box.standard("A", "- Never force-push.")
    push = {"command": "git push -f"}
    borrowed = replay(open_box, "copilot", "PreToolUse-Bash-claude-style", "claude-code", tool_input=push)
    assert borrowed["permissionDecision"] == borrowed["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert replay(open_box, "copilot", "preToolUse-bash", toolArgs=push) == {}
    assert replay(open_box, "copilot", "preToolUse-bash", toolArgs=push, timestamp=1)["permissionDecision"] == "deny"


@pytest.mark.parametrize(("added", "state"), [("", "passed"), ("\nExit Code: 2", "failed")])
def test_geminis_exit_code_is_told_from_the_programs_own_words(open_box, added, state):
    open_box.standard("A", "- Run `make test` before you finish.")
    call = {"tool_input": {"command": "make test"}}
    replay(open_box, "gemini", "BeforeTool-run_shell_command", **call)
    response = {"llmContent": f"Output: ok\nExit Code: 1{added}", "returnDisplay": "ok\nExit Code: 1"}
    replay(open_box, "gemini", "AfterTool-run_shell_command", **call, tool_response=response)
    assert gate(open_box) == state


def test_gemini_stays_acknowledged_unless_the_user_compresses(box):
    box.standard("A", "- Be kind.")
    token = replay(box, "gemini", "SessionStart")["hookSpecificOutput"]["additionalContext"].rpartition("palace ack ")[
        2
    ]
    replay(box, "gemini", "BeforeTool-run_shell_command", tool_input={"command": f"palace ack {token[:10]}"})
    replay(box, "gemini", "PreCompress")
    assert replay(box, "gemini", "BeforeTool-run_shell_command") == {}
    replay(box, "gemini", "PreCompress", trigger="manual")
    assert replay(box, "gemini", "BeforeTool-run_shell_command")["decision"] == "deny"


def test_a_warning_reaches_gemini_after_the_call(box):
    box.standard("A", "- Never run `pip`.", "recommended")
    call = {"tool_input": {"command": "pip install a"}}
    assert "hookSpecificOutput" not in replay(box, "gemini", "BeforeTool-run_shell_command", **call)
    assert "pip" in str(replay(box, "gemini", "AfterTool-run_shell_command", **call))


def test_cursor_always_gets_json_and_a_worktree_waits_for_the_gate(box):
    box.standard("A", "- Be kind.")
    assert (
        Invocation(["cursor"]).output_for(json.dumps({"hook_event_name": "preToolUse", "tool_name": "Read"}).encode())
        == "{}"
    )
    assert "acknowledge" in box.before("EnterWorktree", name="feat").refusal


@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize("client", ["copilot", "gemini", "opencode"])
def test_install_passes_doctor_and_uninstall_leaves_nothing(box, monkeypatch, client, scope):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    written = box.cli("install", client, "--scope", scope).out.splitlines()[0].removeprefix("Wrote ")
    said = box.cli("doctor").out
    assert "the server starts and answers" in said
    assert "the hook answers" in said
    box.cli("uninstall", "--all")
    assert not os.path.exists(written)


def test_copilot_and_claude_code_share_a_projects_server(box):
    for client in ("copilot", "claude-code"):
        box.cli("install", client, "--scope", "project")
    box.cli("uninstall", "copilot", "--scope", "project")
    assert "palace" in (box.project / ".mcp.json").read_text()
    box.cli("uninstall", "claude-code", "--scope", "project")
    assert not (box.project / ".mcp.json").exists()


def test_a_settings_file_with_nan_is_refused(box):
    write(box.home / ".claude/settings.json", '{"x": NaN}')
    assert "NaN is not JSON" in box.cli("install", "claude-code", code=2).err


@pytest.mark.parametrize("shell", SHELLS)
def test_a_projects_hooks_let_someone_without_palace_carry_on(box, shell):
    box.cli("install", "copilot", "--scope", "project")
    hooks = json.loads((box.project / ".github/hooks/palace.json").read_text())["hooks"]
    start, before = (
        subprocess.run(
            [*shell, hooks[name][0]["command"]],
            env={"PATH": "/usr/bin:/bin", "HOME": str(box.home)},
            capture_output=True,
            text=True,
        )
        for name in ("sessionStart", "preToolUse")
    )
    assert (start.returncode, before.returncode, before.stdout) == (0, 0, "")
    assert "is not on PATH" in start.stdout


@pytest.mark.parametrize("shell", SHELLS)
def test_a_hook_line_runs_from_a_path_with_spaces(box, shell):
    program = write(box.root / "Jane Doe/hook", '#!/bin/sh\nprintf "%s|" "$@"')
    program.chmod(0o755)
    line = shell_line([str(program), "--env", "A=/b c", "B="])
    assert subprocess.run([*shell, line], capture_output=True, text=True).stdout.strip() == "--env|A=/b c|B=|"


@pytest.mark.parametrize("line", QUOTING)
def test_powershell_is_read_in_its_own_quoting(line):
    assert [each.words[1:] for each in commands_in(as_posix(line).line) if each.program == "tool"] == [QUOTING[line]]


@pytest.mark.skipif(not PWSH, reason="no pwsh")
@pytest.mark.parametrize("line", QUOTING)
def test_real_powershell_agrees(box, line):
    write(box.root / "bin/tool", f'#!/bin/sh\nprintf "%s|" "$@" >> {box.root}/log').chmod(0o755)
    subprocess.run(
        [PWSH, "-NoProfile", "-c", line], env=os.environ | {"PATH": f"{box.root}/bin:/usr/bin:/bin"}, check=True
    )
    assert (box.root / "log").read_text().split("|")[:-1] == QUOTING[line]


@pytest.mark.parametrize(
    ("line", "refused"),
    [
        ("Set-Content a.txt x; Git.exe push --force", True),
        ("git add . ; if ($?) { git push -f }", True),
        (r"& 'C:\Program Files\Git\git.exe' push -f", True),
        (r"Set-Content -Path dist\a.js -Value 1", True),
        (r"'x' > .\dist\a.js", True),
        (r"Remove-Item -Recurse -Force build, out", True),
        (r"Get-Content dist\a.js | Select-String 'git push -f'", False),
        (r"Copy-Item dist\a.js -Destination b.js; cd 'C:\temp\'; git push", False),
        ("Set-Content notes.txt dist/a.js", False),
        ("Push-Location dist; Pop-Location; Set-Content a.js 1", False),
        ("cd dist; cd..; Set-Content a.js 1", False),
        ("cd dist; try { cd .. } catch { }; Set-Content a.js 1", False),
        ("cd dist; if ($?) { cd .. }; Set-Content a.js 1", False),
        ("try { cd dist; Set-Content a.js 1 } finally { cd .. }", True),
        (r"cd dist; Rename-Item ..\src\a.js b.js", False),
        (r"Rename-Item -Path dist\a.js -NewName b.js", True),
        ("New-Item -Path . -Name dist/a.js -ItemType File", True),
        ("cd dist; New-Item -Path .. -Name a.js", False),
        ("Remove-Item build -Force -Recurse:$false", False),
        (r"$p = 'dist\a.js'; Set-Content $p 1", True),
        (r"Set-Content -Path:dist\a.js -Value 1", True),
        (r"New-Item @('a.js', 'dist\a.js')", True),
        (r"'x' | Out-File -ea 0 -Width 200 dist\a.js", True),
        ("Set-Content 'a, b.txt' 1", False),
        ("Select-String KEY .env", True),
        ("Select-String -Path .env -Pattern KEY", True),
        ("Select-String .env README.md", False),
        ("Select-String -Path .gitignore -Pattern 'node_modules', '.env'", False),
        ("Get-Content -PSPath .env", True),
    ],
)
def test_powershell_commands_are_checked(open_box, line, refused):
    open_box.standard("A", "- Never force-push.\n- Never edit files in `dist/`.\n- Never run `rm -rf`.")
    open_box.standard("B", "- Never read `.env`.")
    answer = open_box.before("PowerShell", command=line)
    assert (bool(answer.refusal), "not checked" in answer.notice) == (refused, False)


@pytest.mark.parametrize(
    "line",
    [
        "iex $cmd",
        "& $tool push",
        "[IO.File]::Delete('a')",
        "git push 'x",
        "Start-Process git",
        "Get-ChildItem dist | Remove-Item",
        "Remove-Item * -Include *.tmp",
        "$p = 'a'; $p = 'b'; Remove-Item $p",
    ],
)
def test_what_powershell_hides_is_said_to_be_unchecked(open_box, line):
    open_box.standard("A", "- Never force-push.")
    assert "not checked" in open_box.before("PowerShell", command=line).notice


def test_copilots_arguments_may_come_as_json_text(open_box):
    open_box.standard("A", "- Never force-push.")
    answer = replay(open_box, "copilot", "preToolUse-bash", toolArgs=json.dumps({"command": "git push -f"}))
    assert answer["permissionDecision"] == "deny"


def test_copilots_tool_names_are_cut_after_the_configured_server(open_box):
    open_box.standard("A", "- Leave the docs alone." + block(check="tool", forbid="mcp__my-docs__*"))
    open_box.file(".mcp.json", json.dumps({"mcpServers": {"my-docs": {}}}))
    answer = replay(open_box, "copilot", "preToolUse-bash", toolName="my-docs-get-page", toolArgs={})
    assert answer["permissionDecision"] == "deny"


def test_geminis_settings_among_its_hooks_stay(box):
    theirs = '{"hooks": {"disabled": ["x"], "enabled": true}}'
    settings = write(box.home / ".gemini/settings.json", theirs)
    box.cli("install", "gemini")
    box.cli("uninstall", "gemini")
    assert settings.read_text() == theirs


def test_uninstall_keeps_comments_that_the_user_put_among_palaces_entries(box):
    box.cli("install", "gemini")
    settings = box.home / ".gemini/settings.json"
    settings.write_text(settings.read_text().replace('"mcpServers": {', '"mcpServers": {\n    // "mine": {}'))
    box.cli("uninstall", "gemini")
    assert '// "mine": {}' in settings.read_text()
    assert "palace" not in settings.read_text()


def test_uninstall_finds_opencodes_first_settings_file(box):
    box.cli("install", "opencode", "--scope", "project")
    box.file("opencode.jsonc", "{}")
    box.cli("uninstall", "opencode", "--scope", "project")
    assert not (box.project / "opencode.json").exists()


@pytest.mark.parametrize(
    ("line", "refused"),
    [
        ("$f = @('vendor/a.js', 'b.js'); Set-Content $f[1] 1", False),
        ("$f = 'vendor/a.js' | Split-Path -Leaf; Set-Content $f 1", False),
        ("$f = 'vendor/a.js'; Set-Content $f.Replace('vendor', 'src') 1", False),
        ("Remove-Item * -Exclude vendor", False),
        ("Remove-Item vendor -Recurse -Exclude keep.txt", True),
        (r"Copy-Item src\* vendor -Filter *.js", True),
    ],
)
def test_powershell_is_blocked_only_for_a_place_that_it_spells_out(open_box, line, refused):
    open_box.standard("A", "- Never edit files in `vendor/`.")
    open_box.file("vendor/a.js", "")
    assert bool(open_box.before("PowerShell", command=line).refusal) is refused
