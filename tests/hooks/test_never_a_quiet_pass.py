"""Neither a lack of time nor a lack of a note lets an action pass, or pass in silence."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from box import Answer, block, respond, shell_call, write

from palace.hooks import answering
from palace.journal import slots
from palace.journal.database import Journal
from palace.standards.loading import turn_to_compile

UNREADABLE = {
    "conflict markers": "<<<<<<< a\n- Never run `pip`.\n=======\n- Never run `pipx`.\n>>>>>>> b\n",
    "a NUL": "- Never run `pip`.\0\n",
    "too large": "- Never run `pip`.\n" + "x " * 1_050_000,
    "an open comment": "- Keep 80%% coverage.\n- Never run `pip`.\n",
}


@pytest.mark.parametrize("line", ["git push --force", "git add -A; git push origin HEAD:main"])
def test_a_ban_holds_however_slow_git_is(open_box, monkeypatch, line):
    staging = "- Keep out." + block(check="path", forbid=".env", actions="stage")
    open_box.standard(
        "A", f"- Never force-push.\n- Never push to `main`.\n- Run `make lint` before you push.\n{staging}"
    )
    open_box.hook("SessionStart", source="startup")
    write(open_box.root / "bin/git", "#!/bin/sh\nsleep 60\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{open_box.root / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setattr(answering, "_WORKING_SECONDS", 0.3)
    answer = open_box.bash(line)
    assert "Never" in answer.refusal
    assert "git's state are not checked" in answer.notice


def test_content_that_there_was_no_time_for_is_named(open_box, monkeypatch):
    open_box.standard("A", "- Never use `print()`.\n- Never edit `vendor/`.")
    monkeypatch.setattr(answering, "_WORKING_SECONDS", 0)
    assert "no time was left" in open_box.before("Write", file_path="a.py", content="print(1)").notice
    assert open_box.before("Write", file_path="vendor/a.py", content="").refusal


def test_after_an_edit_one_hook_compiles_and_all_refuse(open_box):
    open_box.standard("A", "- Never run `npm`.")
    open_box.bash("ls")
    open_box.standard("A", "- Never run `pip`.")
    script = (
        "import sys; from palace.hooks.invocation import Invocation; "
        "output = Invocation(['codex']).output_for(sys.stdin.buffer.read()); "
        "print('Never run' in output, 'palace.standards.compile' in sys.modules)"
    )

    def hook(_):
        call = json.dumps(shell_call(open_box, "pip list"))
        return subprocess.run([sys.executable, "-c", script], input=call, capture_output=True, text=True).stdout

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(hook, range(4))) == ["True False\n"] * 3 + ["True True\n"]


def test_a_hook_that_cannot_wait_for_another_process_keeps_the_old_rules_and_says_so(open_box, monkeypatch):
    open_box.standard("A", "- Never run `pip`.")
    open_box.bash("ls")
    open_box.standard("A", "- Never run `pip`.\n- Be kind.")
    monkeypatch.setattr(answering, "_LOADING_SECONDS", 0.05)
    with turn_to_compile(0), ThreadPoolExecutor(1) as pool:
        answer = pool.submit(open_box.bash, "pip list").result()
    assert answer.refusal
    assert "still reading" in answer.notice


@pytest.mark.parametrize("fault", UNREADABLE)
def test_a_required_note_that_cannot_be_read_fails_the_check(open_box, fault):
    open_box.standard("A", UNREADABLE[fault], "recommended")
    open_box.cli("check", "--vault", open_box.vault, "--command", "ls")
    open_box.standard("A", UNREADABLE[fault])
    report = open_box.cli("check", "--vault", open_box.vault, "--command", "ls", "--json", code=1).json
    assert not report["complete"]
    assert report["problems"][0]["path"] == "A.md"
    assert "A.md" in open_box.bash("ls").notice


@pytest.mark.parametrize("is_a_mount_point", [True, False])
def test_a_vault_that_turns_empty_is_named_until_it_has_a_note_again(open_box, is_a_mount_point):
    box = open_box
    box.standard("A", "- Never run `pip`.")
    assert box.bash("pip list").refusal
    if is_a_mount_point:
        slots.VAULT_DEVICES.put(Journal(), str(box.vault), -1)
    shutil.move(box.vault / "A.md", box.root)
    answer = box.bash("pip list")
    assert "has turned empty" in answer.notice
    assert bool(answer.refusal) == is_a_mount_point
    assert "has turned empty" in box.hook("SessionStart", "next", source="startup").notice
    assert "has turned empty" in box.cli("doctor", code=1).out
    box.cli("check", "--command", "ls", code=1)
    box.note("Plain.md", "text")
    assert box.bash("pip list", "third") == {}
    box.cli("doctor")


@pytest.mark.parametrize(
    ("client", "field"),
    [
        ("codex", "systemMessage"),
        ("gemini", "systemMessage"),
        ("copilot", "additionalContext"),
        ("cursor", "user_message"),
    ],
)
def test_each_client_hears_of_a_give_up_in_a_field_that_it_shows(box, client, field):
    script = "from palace.hooks import deadline, main; deadline.SECONDS = 0.1; main.main()"
    with subprocess.Popen(
        [sys.executable, "-c", script, client], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as hook:
        assert "not checked" in json.loads(hook.stdout.read())[field]
        assert hook.wait() == 0


def test_a_change_to_a_utf16_file_is_said_to_be_unchecked(open_box):
    box = open_box
    box.standard("A", "- Keep quiet." + block(check="text", forbid="Write-Host"))
    script = box.file("a.ps1", "Write-Output 1\r\n".encode("utf-16"))
    box.file("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    box.commit()
    assert "only UTF-8" in box.before("Edit", file_path=str(script), old_string="Output", new_string="Host").notice
    box.say("Go on.")
    box.run("echo >> a.png; sed -i s/O/H/ a.ps1")
    notice = box.stop().notice
    assert "a.ps1 was not checked" in notice
    assert "a.png" not in notice


def test_gates_are_not_passed_where_no_conversation_is_recorded(box):
    box.standard("A", "- Run `make lint` before you commit.")
    report = box.cli("check", "--command", "git commit -am x", "--json").json
    assert not report["complete"]
    assert "gates" in report["problems"][0]["message"]


def test_a_crash_leaves_the_refusal_standing_and_its_traceback_where_doctor_says(open_box, monkeypatch):
    def crash(*_):
        raise KeyError("token=ghp_" + "a1B2" * 9)

    open_box.standard("A", "- Never run `pip`.")
    monkeypatch.setattr("palace.learning.habits.notice_violations", crash)
    answer = Answer(respond(["codex"], json.dumps(shell_call(open_box, "pip list")).encode()))
    assert answer.refusal
    assert "the hook failed" in answer.notice
    log = open_box.journal.parent / "crashes.log"
    assert str(log) in open_box.cli("doctor").out
    assert "in before_call" in log.read_text()
    assert "ghp_a1B2" not in log.read_text()
