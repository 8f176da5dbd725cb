import json
import os
import re
import subprocess
import urllib.error
import urllib.request

import anyio
import pytest
from box import BIN, connect, eventually, write
from mcp import StdioServerParameters
from mcp.types import ErrorData, ListRootsResult, Root

from palace.project import find_project
from palace.server.request import ToolRequest
from palace.server.standards_tools import palace_acknowledge, palace_standards
from palace.server.state import SharedState


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_main_job_over_stdio_on_old_and_new_protocols(box, mode):
    note = box.standard("Python", "- Use `uv`, never bare `pip`.\n- Be kind.")
    started = StdioServerParameters(command=str(BIN / "palace"), args=["serve"], env=dict(os.environ), cwd=box.project)
    with connect(started, mode=mode) as server:
        loaded = server("standards")
        assert loaded["acknowledgment_required"]
        receipt = server("acknowledge", tokens=[loaded["acknowledgment_token"]])
        assert (receipt["acknowledged"], receipt["outstanding"]) == (["Python.md"], [])
        report = server("standards_validate", command="pip install x")
        assert report["violations"][0]["fix"] == "Use `uv` instead."
        assert not report["compliant"]
        assert [each["requirement"] for each in report["unchecked"]] == ["Be kind."]
        write(note, note.read_text().replace("kind", "calm"))
        assert "calm" in server("standards")["standards"][0]["content"]
    assert "acknowledged" in box.cli("log").out


def test_every_line_on_stdout_is_json_rpc(box, monkeypatch):
    box.note("a.md", "---\nai_binding: requried\n---\n")
    monkeypatch.setenv("PALACE_LOG_LEVEL", "debug")
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    done = subprocess.run([BIN / "palace", "serve"], input=request + "\n", capture_output=True, text=True, timeout=60)
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == [1]
    assert "requried" in done.stderr


def test_with_no_configuration_serve_makes_a_starter_vault(box):
    box.config.unlink()
    done = subprocess.run(
        [BIN / "palace", "serve"], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60
    )
    assert ".local/share/palace/vault" in done.stderr
    assert done.stdout == ""
    assert "Git safety" in box.cli("standards").out


def test_freshness_does_not_rest_on_the_watcher(box, monkeypatch):
    monkeypatch.setattr(SharedState, "start", lambda self: None)
    notes = [box.note(f"notes/{number}.md", "text") for number in range(250)]
    note = box.standard("A", "- Never run `pip`.")
    with box.server() as server:
        write(note, note.read_text().replace("pip", "npm"))
        assert not server("standards_validate", command="npm ci")["compliant"]
        box.standard("notes/New", "- Never run `yarn`.")
        assert not server("standards_validate", command="yarn")["compliant"]
        write(notes[0], "---\nai_binding: required\n---\n")
        assert "notes/0.md" in server.served()


def test_the_tool_list_is_small_annotated_and_described(server):
    tools = server.ask("list_tools").tools
    assert len(tools) == 17
    assert all(tool.annotations and tool.description for tool in tools)
    assert len(json.dumps([[tool.name, tool.description, tool.input_schema] for tool in tools])) < 14_000


def test_only_required_standards_come_whole_unless_asked(box, server):
    box.standard("R", "whole")
    box.note("S.md", "---\nai_binding: recommended\ndomain: Git, ci\n---\n# S\n\n" + "word " * 100 + "\n\nlater")
    required, other = server("standards")["standards"]
    assert "whole" in required["content"]
    assert other["content"] == ""
    assert len(other["summary"]) == 200
    assert "later" in server("standards", include_content=True)["standards"][1]["content"]
    assert server.served(domain=["git", "x"]) == server.served(binding="recommended") == ["S.md"]
    assert not server("standards", binding="recommended")["acknowledgment_required"]
    assert "Use one of: personal" in server.error("standards", vault="team")


def test_files_and_applies_to_bring_in_what_is_about_to_be_written(box, server):
    box.standard("Rust", "x", applies_to="rust")
    box.standard("Docs", "x", paths="docs/**")
    box.standard("Foreign", "x", applies_to="project:other")
    assert server.served() == ["Docs.md"]
    assert server.served(files=[str(box.project / "src/a.rs")]) == ["Rust.md"]
    assert "Rust.md" in server.served(applies_to="Rust")
    assert "Foreign.md" not in server.served(applies_to="project:other")


def test_a_long_standard_is_paged_and_needs_every_token(box, server):
    body = "\n".join(f'- Rule {number} 日本語 "quoted"' for number in range(2500))
    box.standard("Long", body)
    pages = server.pages("standards")
    assert len(pages) > 2
    assert "".join(page["standards"][0]["content"] for page in pages).endswith(body)
    first, *rest = [page["acknowledgment_token"] for page in pages]
    assert server("acknowledge", tokens=rest)["outstanding"] == ["Long.md"]
    assert server("acknowledge", tokens=[first])["outstanding"] == []
    assert "".join(page["content"] for page in server.pages("read", path="Long")).endswith(body)
    assert sum(len(page["unchecked"]) for page in server.pages("standards_validate", command="ls")) == 2500
    box.standard("Long", "short")
    assert "Call again" in server.error("standards", cursor=pages[0]["next_cursor"])


def test_only_a_change_to_the_text_or_the_checks_voids_an_acknowledgment(box, server):
    note = box.standard("A", "- Be kind.")
    server("acknowledge", tokens=[server("standards")["acknowledgment_token"]])
    box.standard("A", "\n-   Be kind. %%why%%", modified="today")
    assert not server("standards")["acknowledgment_required"]
    write(note, note.read_text().replace("kind", "calm"))
    assert server("standards")["acknowledgment_required"]
    assert "No such token" in server.error("acknowledge", tokens=["MADEUP"])


def test_standards_are_resources_and_a_prompt(box, server):
    box.standard("A b/C#", "- Be kind.")
    (resource,) = server.ask("list_resources").resources
    assert "Be kind" in server.ask("read_resource", str(resource.uri)).contents[0].text
    text = server.ask("get_prompt", "standards").messages[0].content.text
    assert "Be kind" in text
    assert server("acknowledge", tokens=re.findall(r"token (\w+)", text))["acknowledged"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_clients_roots_name_the_project(box, mode):
    other = write(box.root / "other app/pyproject.toml", "").parent
    box.standard("Other", "x", applies_to="project:other app")

    async def roots(_):
        return ListRootsResult(roots=[Root(uri=other.as_uri())])

    with box.server(mode=mode, list_roots_callback=roots) as server:
        assert server.served() == ["Other.md"]


@pytest.mark.parametrize("fault", ["an error", "no answer"])
def test_a_client_that_fails_to_give_its_roots_is_served_all_the_same(box, fault):
    box.standard("Shop", "x", applies_to="project:shop")

    async def roots(_):
        if fault == "no answer":
            await anyio.sleep(4)
        return ErrorData(code=-32601, message="Method not found")

    with box.server(mode="legacy", list_roots_callback=roots) as server:
        assert server.served() == ["Shop.md"]


def test_read_finds_a_note_by_title_alias_or_link(box, server):
    box.note("a/Note.md", "---\naliases: [Nick]\n---\n# The Title\n## Part\ninside [[Other]]\n## Next\noutside")
    box.note("Other.md", "[text](a/Note.md)")
    for name in ("a/Note.md", "note", "The Title", "nick", "[[Note|x]]", "personal:a/Note"):
        assert server("read", path=name)["path"] == "a/Note.md"
    read = server("read", path="[[Note#part]]")
    assert read["content"] == "## Part\ninside [[Other]]"
    assert read["links"] == read["backlinks"] == ["Other.md"]
    assert read["obsidian_uri"] == "obsidian://open?vault=my%20vault&file=a%2FNote"
    assert "Part, Next" in server.error("read", path="Note", section="Nope")


def test_the_shared_server_needs_its_token_and_refuses_foreign_hosts(box):
    box.standard("Global", "x")
    box.standard("Shop", "x", applies_to="project:shop")
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    body = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "palace_standards", "arguments": {}, "_meta": meta},
    }
    usual = {
        "Content-Type": "application/json", "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "palace_standards",
    }  # fmt: skip

    def post(headers):
        request = urllib.request.Request(url, json.dumps(body).encode(), usual | headers)
        try:
            return (
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30).read().decode()
            )
        except urllib.error.HTTPError as error:
            return error.code

    with subprocess.Popen(
        [BIN / "palace", "serve", "--http", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:(\d+)/mcp", process.stdout.readline())[0]
            headers = box.cli("headers").json
            assert "Shop.md" in post(headers)
            anonymous = post({"Authorization": headers["Authorization"]})
            assert "Global.md" in anonymous
            assert "Shop.md" not in anonymous
            assert "absolute path" in post(headers | {"X-Palace-Project": "shop"})
            assert post({}) == post({"Authorization": "Bearer wrong"}) == 401
            assert (post(headers | {"Host": "evil.example"}), post(headers | {"Origin": "http://evil.example"})) == (
                421,
                403,
            )
            assert (box.journal.parent / "http-token").stat().st_mode & 0o777 == 0o600
            assert "Choose another --port" in box.cli("serve", "--http", "--port", url.split(":")[2][:-4], code=2).err
        finally:
            process.terminate()


def test_in_a_large_vault_a_note_that_becomes_a_standard_is_in_the_very_next_answer(box):
    notes = [box.note(f"Notes/n{number}.md", "plain") for number in range(250)]
    with box.server() as server:
        eventually(lambda: server("search", query="plain")["index_complete"])
        for count, note in enumerate(notes[:15], 1):
            note.write_text("---\nai_binding: required\n---\n- Be kind.")
            assert len(server("standards")["standards"]) == count


def test_text_served_before_checks_are_inferred_is_acknowledged_and_then_enforced(box):
    box.standard("Python", "- Never run `pip`.")
    state = SharedState(shared=False)
    request = ToolRequest(state, find_project(str(box.project)), "c")
    token = palace_standards(request).structured_content["acknowledgment_token"]
    assert not state.keeper.sketch.rulebook.standards[0].triggers
    box.cli("check", "--command", "pip install x", code=1)  # The sketch has left no cache without the check.
    later = ToolRequest(state, request.project, "c")
    assert palace_acknowledge(later, [token]).structured_content["acknowledged"] == ["Python.md"]
    assert later.scope.standards[0].triggers


def test_a_standard_that_its_inferred_check_keeps_in_force_is_in_the_first_answer(box):
    box.file("a.py", "")
    box.standard("All", "- Never use `print()`.")
    box.standard("Python", "- Print freely.", overrides="[[All]]", applies_to="python")
    request = ToolRequest(SharedState(shared=False), find_project(str(box.project)), "c")
    assert {each["path"] for each in palace_standards(request).structured_content["standards"]} == {
        "All.md",
        "Python.md",
    }


def test_a_cold_start_tells_of_a_damaged_journal(box):
    box.standard("A", "- Be kind.")
    write(box.journal, b"no database" * 100)
    started = StdioServerParameters(command=str(BIN / "palace"), args=["serve"], env=dict(os.environ), cwd=box.project)
    with connect(started) as server:
        assert "set aside" in str(server("standards")["problems"])
