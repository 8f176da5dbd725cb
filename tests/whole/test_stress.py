"""Many processes, kills and full disks, seeded and bounded. `make stress` runs them at full size."""

import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from box import BIN, Answer, connect, eventually, snapshot, write
from mcp import StdioServerParameters
from team import NOTE, Team, notes

from palace.cli.main import build_app
from palace.journal import events
from palace.learning import capture, updating
from palace.standards import changes
from palace.standards.library import Library
from palace.standards.scope import Scope

FULL = bool(os.environ.get("STRESS"))
SERVERS, HOOKS, CALLS, KILLS = (4, 32, 8, 34) if FULL else (2, 4, 3, 2)


def hook(box, session, command, **options):
    payload = {
        "session_id": session,
        "cwd": str(box.project),
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
    }
    done = subprocess.run(
        [BIN / "palace-hook", "codex"], input=json.dumps(payload), capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stderr
    return Answer(json.loads(done.stdout or "{}"))


def test_servers_and_hooks_share_a_vault_that_is_edited_and_synced(box):
    team = Team(box)
    entry = {"path": str(team.mine), "alias": "team", "sync": True, "default": True}
    box.configure(entry, settings={"gate": "off", "sync_interval": 2})
    started = StdioServerParameters(command=str(BIN / "palace"), args=["serve"], env=dict(os.environ), cwd=box.project)

    def agent(number):
        for _ in range(CALLS):
            denied, passed = hook(box, f"s{number}", "pip install x"), hook(box, f"s{number}", "make")
            assert "Never run `pip`" in denied.refusal, denied
            assert denied.notice.startswith("Palace blocked"), denied
            assert "\n" not in denied.notice, denied
            assert passed == {}, passed.notice

    def client(server, number):
        for call in range(CALLS):
            server("capture", rule=f"Mind item{number}x{call}.")
            assert not server("standards_validate", command="pip list")["compliant"]
            assert server("search", query="pip")["success"]

    def person():
        for number in range(CALLS):
            box.git("pull", "-q", "--rebase", cwd=team.theirs)
            write(team.theirs / "A.md", NOTE + f"\n- edit {number}\n")
            box.commit(team.theirs)
            box.git("push", "-q", cwd=team.theirs)
            write(box.vault / "Mine.md", f"---\nai_binding: recommended\n---\n- {number}")
            done = subprocess.run([BIN / "palace", "sync"], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr

    with ExitStack() as stack, ThreadPoolExecutor(SERVERS + HOOKS + 1) as pool:
        servers = [stack.enter_context(connect(started)) for _ in range(SERVERS)]
        jobs = [pool.submit(client, server, number) for number, server in enumerate(servers)]
        for job in [*jobs, *(pool.submit(agent, number) for number in range(HOOKS)), pool.submit(person)]:
            job.result()
        assert eventually(lambda: len(servers[0].found("mind", limit=200)) == SERVERS * CALLS, 60)
    box.cli("sync")
    assert sum("Mind item" in text for text in team.shared().values()) == SERVERS * CALLS
    assert len(events.read(Library().journal, "blocked")) == HOOKS * CALLS


# A worker does one kind of write over and over, and prints a line for each that it confirms.
WORKER = """
import itertools, os, sys
sys.path[:0] = [sys.argv[1], os.path.dirname(sys.argv[1])]
import test_stress
step = getattr(test_stress, "step_" + sys.argv[2])
print("ready", flush=True)
for number in itertools.count():
    step(word := f"w{sys.argv[3]}n{number}z")
    print("done", word, flush=True)
"""


def palace(*arguments):
    build_app()(list(arguments), standalone_mode=False)


def step_capture(word):
    library = Library()
    changes.apply(
        library,
        capture.plan_capture(library, Scope(library.rulebook, None), capture.Capture(f"Mind {word}.")).changes[0],
    )


def step_update(word):
    library = Library()
    vault = library.vault("personal")
    changes.apply(
        library,
        updating.plan_update(
            library, vault, "R.md", changes.open_note(vault, "R.md")[1], updating.Update({}, [word], None)
        ).changes[0],
    )


def step_export(word):
    step_update(word)
    palace("export", "--personal", "--target", "claude")


def step_sync(word):
    root = Path.cwd().parent
    for arguments in (["pull", "-q"], ["commit", "-q", "--allow-empty", "-m", word], ["push", "-q"]):
        subprocess.run(["git", *arguments], cwd=root / "theirs", capture_output=True)
    write(root / f"mine/{word}.md", word)
    palace("sync")


def step_install(word):
    palace("install", "claude-code")
    palace("uninstall", "claude-code")


def step_index(word):
    write(Path.cwd().parent / f"my vault/{word}.md", word)
    palace("search", word)


@pytest.mark.parametrize("kind", ["capture", "update", "export", "sync", "install", "index"])
def test_a_kill_at_any_moment_loses_no_confirmed_write_and_tears_no_file(box, kind):
    chance, confirmed = random.Random(kind), []
    team = Team(box) if kind == "sync" else None
    box.standard("R", "- First.", "recommended")
    own = box.file("CLAUDE.md", "# Mine\r\n")
    settings = write(box.home / ".claude/settings.json", '{"theme": "mine"}')
    for round in range(KILLS):
        command = [sys.executable, "-c", WORKER, os.path.dirname(__file__), kind, str(round)]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
        ) as worker:
            assert worker.stdout.readline() == "ready\n", worker.stderr.read()
            time.sleep(chance.uniform(0.05, 0.9))
            assert worker.poll() is None, worker.stderr.read()
            os.kill(worker.pid, signal.SIGKILL)
            confirmed += [
                line.split()[1] for line in worker.stdout if line.startswith("done ") and line.endswith("z\n")
            ]
        assert Library().rulebook.problems == []
        assert own.read_bytes().startswith(b"# Mine\r\n")
        assert json.loads(settings.read_text())["theme"] == "mine"
        with closing(sqlite3.connect(box.journal)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    if kind == "install":
        box.cli("uninstall", "--all")
        assert settings.read_text() == '{"theme": "mine"}'
        assert not (box.home / ".claude.json").exists()
    elif kind == "index":
        assert all(box.cli("search", word, "--json").json["results"] for word in confirmed[-20:])
        assert len(box.cli("search", "--limit", "1", "--json").json["results"]) == 1
    elif team:
        box.cli("sync")
        assert {f"{word}.md" for word in confirmed} <= notes(team.mine).keys()
        assert box.git("rev-parse", "main", cwd=team.remote) == box.git("rev-parse", "HEAD", cwd=team.mine)
        assert box.git("diff", "HEAD", cwd=team.mine) == ""
    else:
        stored = own.read_text() if kind == "export" else "".join(each.content for each in Library().rulebook.standards)
        assert [word for word in confirmed if word not in stored] == []
        box.cli("export", "--personal", "--target", "claude")


def no_room():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@pytest.mark.parametrize("warm", [True, False])
def test_on_a_full_disk_standards_are_served_and_checked_and_nothing_is_torn(box, warm, monkeypatch):
    monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)  # Coverage could not write its data either.
    box.standard("A", "- Never run `pip`.")
    own = box.file("CLAUDE.md", "mine")
    if warm:
        box.bash("ls")
    first, second = hook(box, "s", "make", preexec_fn=no_room), hook(box, "s", "pip list", preexec_fn=no_room)
    assert not first.refusal
    assert "journal" in first.notice
    assert "Never run" in second.refusal
    assert "journal" not in second.notice

    def run(*arguments):
        return subprocess.run([BIN / "palace", *arguments], capture_output=True, text=True, preexec_fn=no_room)

    assert "A.md" in run("standards").stdout
    assert run("check", "--command", "pip list").returncode == 1
    for arguments in (("export", "--personal", "--target", "claude"), ("search", "pip")):
        done = run(*arguments)
        assert done.returncode == 2, done.stderr
        assert "Cannot write" in done.stderr, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
    assert own.read_text() == "mine"
    assert not [name for name in snapshot(box.root) if name.endswith(".tmp")]


def test_with_no_writable_folder_the_server_still_serves_and_says_why(box, monkeypatch):
    box.standard("A", "- Never run `pip`.")
    for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(box.config))  # A file, so nothing can be made below it, even by root.
    with box.server() as server:
        loaded = server("standards")
        assert "journal" in loaded["problems"][0]["message"]
        assert server("acknowledge", tokens=[loaded["acknowledgment_token"]])["outstanding"] == []
        assert "search index" in server("search", query="pip")["problems"][0]["message"]
    assert "cache cannot be written" in box.cli("doctor", code=1).out
    box.cli("ack", "ANY")
