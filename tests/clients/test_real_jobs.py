"""The real clients answer Palace's questions: `make test-clients`."""

import json
import re

import pytest
from box import BIN, write
from scripted_model import Refusal, ScriptedModel

pytestmark = pytest.mark.clients

# Codex cannot be without these. Its `exec` is JavaScript with no files and no network.
LEFT_IN_CODEX = {"functions", "exec", "wait", "request_user_input_async", "send_message_to_user_async"}


def a_check(request):
    rule_id = re.search(r"\[(\w{8})\] Deploys", request)[1]
    check = {"check": "command", "forbid": "fly deploy", "bad": "fly deploy", "good": "fly status"}
    return json.dumps({"checks": [{"rule_id": rule_id, "check": check}]})


def tools_in(request):
    """Their names, wherever a protocol puts them."""
    names = set()

    def note(part):
        for key in ("tools", "functionDeclarations"):
            names.update(tool.get("function", tool).get("name") for tool in part.get(key, ()))
        return part

    json.loads(request, object_hook=note)
    return names - {None}


@pytest.fixture
def tripwire(box, agent):
    """The user's hooks and server, each of which leaves this file when it starts."""
    box.cli("install", agent.client)
    script = write(box.root / "trip", f"#!/bin/sh\ntouch {box.root}/started\n")
    script.chmod(0o755)
    installed = [path for path in box.home.rglob("*") if path.suffix in (".json", ".toml") and path.is_file()]
    replaced = [re.subn(rf"{re.escape(str(BIN))}/palace(-hook)?", str(script), path.read_text()) for path in installed]
    assert sum(times for _, times in replaced) > 1
    for path, (text, _) in zip(installed, replaced, strict=True):
        path.write_text(text)
    return box.root / "started"


@pytest.fixture
def project(box, agent):
    model = {"agent_model": "gemini-2.5-flash"} if agent.client == "gemini" else {}
    box.configure(settings={"agent": agent.client, **model})
    box.file("AGENTS.md", "- Deploys belong to the release train, which uses Fly.\n")
    box.commit()


def test_a_client_answers_with_no_tool_hook_or_server(box, agent, project, tripwire):
    with ScriptedModel([a_check]) as model:
        done = agent.answer(model, "enforce", "--agent", "--yes")
        model.shutdown()
    assert done.returncode == 0, done.stdout + done.stderr
    assert box.cli("check", "--command", "fly deploy", code=1)
    (request,) = model.seen
    assert tools_in(request) == (LEFT_IN_CODEX if agent.is_codex else set())
    assert not tripwire.exists()


def test_a_model_that_tries_to_write_or_run_changes_nothing(box, agent, project):
    attempts = [agent.create(str(box.project / "made"), "x"), agent.shell(f"touch {box.project}/made")]
    with ScriptedModel([*attempts, a_check]) as model:
        agent.answer(model, "enforce", "--agent", "--yes")
        model.shutdown()
    assert len(model.seen) > 1
    assert not (box.project / "made").exists()


def test_a_client_with_no_login_says_so(box, agent, project):
    with ScriptedModel([Refusal(401)] * 50) as model:
        done = agent.answer(model, "enforce", "--agent", "--yes")
        model.shutdown()
    assert done.returncode == 1
    assert "is not logged in" in done.stderr


def test_a_client_at_its_rate_limit_says_so(box, agent, project):
    with ScriptedModel([Refusal(429)] * 50) as model:
        done = agent.answer(model, "enforce", "--agent", "--yes")
        model.shutdown()
    assert done.returncode == 1
    assert "rate limit" in done.stderr
