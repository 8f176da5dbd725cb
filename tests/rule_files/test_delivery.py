"""The agent gets no second copy of what its client loads, and no file that is meant for another client."""

import json
import re

import pytest
from box import Answer

RULES = "- Never run `pip`.\n- Be kind.\n- Leave the legacy helpers alone.\n"


@pytest.mark.parametrize(
    ("client", "name", "others", "fields", "is_sent"),
    [
        ("claude-code", "CLAUDE.md", {}, {}, False),
        ("claude-code", "AGENTS.md", {}, {}, False),
        ("claude-code", "AGENTS.md", {"CLAUDE.md": "@AGENTS.md"}, {}, False),
        ("claude-code", "AGENTS.md", {"CLAUDE.local.md": "Hello."}, {}, True),
        ("claude-code", "CLAUDE.md", {}, {"agent_id": "a", "agent_type": "general-purpose"}, False),
        ("claude-code", "CLAUDE.md", {}, {"agent_id": "a", "agent_type": "reviewer"}, True),
        ("codex", "AGENTS.md", {}, {}, False),
        ("codex", "CLAUDE.md", {}, {}, True),
        ("codex", "AGENTS.md", {"AGENTS.override.md": "Hello."}, {}, True),
    ],
)
def test_what_the_client_loads_itself_is_neither_sent_nor_gated(box, client, name, others, fields, is_sent):
    box.file(name, RULES)
    box.cli("enforce", "--yes")
    for other, text in others.items():
        box.file(other, text)
    start = box.hook("SubagentStart" if fields else "SessionStart", client=client, **fields)
    assert ("Be kind" in start.context) is is_sent
    assert bool(box.bash("make", client=client, **fields).refusal) is is_sent
    with box.server() as server:
        assert "Be kind" in server("standards")["standards"][0]["content"]


def test_what_codex_cuts_off_is_sent(box):
    box.file("AGENTS.md", "- Be kind.\n" * 3000 + "- Be brief.\n")
    box.cli("enforce", "--yes")
    assert box.hook("SessionStart", client="codex").context


def test_an_export_is_not_sent_again_until_its_note_changes(box):
    box.standard("A", "- Be kind.")
    box.cli("export", "--personal", "--target", "claude")
    assert box.hook("SessionStart").context == ""
    box.standard("A", "- Be kind.\n- Be brief.")
    assert "Be brief." in box.hook("SessionStart", "s2").context


def long_standards(box, number, kilobytes):
    for name in range(number):
        lines = (
            f"- Rule {name}.{at} asks for “care” with `part_{at}` of the shop, every time.\n" for at in range(10**4)
        )
        box.standard(f"S{name}", "".join(lines).encode()[: kilobytes * 1024 // number].decode(errors="ignore"))


@pytest.mark.parametrize("number", [1, 20])
def test_sixty_kilobytes_cost_four_extra_round_trips_with_a_server(box, server, number):
    long_standards(box, number, 60)
    start = box.hook("SessionStart")
    refused = box.bash("make")
    pages = [server("standards", cursor=re.search(r'cursor "(.+?)"', refused.refusal)[1])]
    pages.append(server("standards", cursor=pages[0]["next_cursor"]))
    assert pages[-1]["next_cursor"] is None
    box.before(
        "mcp__palace__palace_acknowledge",
        tokens=[start.token, refused.token, *(page["acknowledgment_token"] for page in pages)],
    )
    assert box.bash("make") == {}
    assert "Rule 0.0 " not in refused.refusal + json.dumps(pages)


def test_with_no_server_each_acknowledgment_brings_the_next_part(box):
    long_standards(box, 3, 33)
    answer, trips = box.hook("SessionStart"), 0
    while answer:
        answer, trips = Answer(box.bash(f"palace ack {answer.token}")), trips + 1
    assert trips <= 6
    assert box.bash("make") == {}


FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".cursorrules")


def enforce(box, names):
    for number, name in enumerate(names):
        box.file(name, f"- Never run `tool{number}`.\n- This is {name} speaking.\n")
    box.cli("enforce", "--yes")


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_another_clients_file_is_not_sent_and_its_checks_hold(box, client):
    enforce(box, FILES)
    assert box.hook("SessionStart", client=client).context == ""
    assert box.bash("make", client=client) == {}
    assert "Never run `tool2`." in box.bash("tool2", client=client).refusal


def test_a_client_that_loads_none_is_sent_one_once_also_after_an_edit(box):
    enforce(box, FILES[1:])
    start = box.hook("SessionStart", client="codex")
    assert re.findall(r"This is (\S+)", start.context) == ["CLAUDE.md"]
    box.bash(f"palace ack {start.token}", client="codex")
    box.file("CLAUDE.md", (box.project / "CLAUDE.md").read_text() + "- Be brief.\n")
    assert box.bash("make", client="codex") == {}


def test_a_folders_file_comes_before_a_write_there_under_one_name(box):
    enforce(box, ["CLAUDE.md", "web/AGENTS.md", "web/GEMINI.md"])
    box.hook("SessionStart")
    refusal = box.before("Write", file_path=str(box.project / "web/a.ts"), content="1").refusal
    assert re.findall(r"This is (\S+)", refusal) == ["web/AGENTS.md"]


@pytest.mark.parametrize("kind", ["Explore", "Plan"])
def test_a_subagent_that_only_reads_gets_nothing_until_it_would_change_something(box, kind):
    box.standard("A", "- Be kind.")
    fields = {"agent_id": "a", "agent_type": kind}
    assert box.hook("SubagentStart", **fields) == {}
    assert box.bash("cat a.py", **fields) == {}
    assert "Be kind." in box.bash("touch a.py", **fields).refusal
