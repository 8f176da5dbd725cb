"""Guides, decision records, and what is ordinary in Obsidian."""

import pytest
from box import block

from palace.vault.clutter import without_clutter

FILLER = "This explains at some length how things came to be as they are today. " * 60
GUIDE = "".join(
    f"## Area {number}\n{FILLER}\n\n### Detail {number}\n- Never run `tool{number}`.\n\n" for number in range(12)
)


def start(box):
    return box.hook("SessionStart", source="startup")


def test_an_outlined_standard_sends_its_headings_and_is_still_checked(box, server):
    box.standard("Guide", GUIDE, delivery="outline")
    opening = start(box)
    assert "Area 11: Detail 11" in opening.context
    assert "palace_read" in opening.context
    assert len(opening.context) < 1000
    box.bash(f"palace ack {opening.token}")
    assert not box.bash("make")
    assert box.bash("tool11").refusal
    assert "tool11" in server("read", path="personal:Guide.md", section="Detail 11")["content"]
    assert "tool11" in "".join(page["standards"][0]["content"] for page in server.pages("standards"))
    assert box.cli("lint", "--json").json["required_tokens"] < 100


def test_a_costly_standard_is_named_comes_last_and_can_be_outlined(box):
    box.standard("A guide", GUIDE)
    box.standard("Short", "- Be kind.")
    assert "Be kind" in start(box).context
    assert "delivery: outline" in box.cli("lint").out
    (suggestion,) = [one for one in box.cli("report", "--json").json["suggestions"] if one["kind"] == "outline"]
    box.cli("review", "--accept", suggestion["id"])
    assert "delivery: outline" not in box.cli("lint").out
    assert len(start(box).context) < 1000


@pytest.mark.parametrize(
    "clutter",
    [
        "  <!-- indented -->",
        "<!--\nBuilt by a script.\n- Never edit.\n-->",
        "[![CI](https://example.com/ci.svg)](https://example.com) ![size](https://img.shields.io/size)",
        "## Table of Contents\n\nPart | Has\n--- | ---\n[One](#one) | [Two](#two)",
        "- [Avoid globals](#avoid-globals)\n  1. [Never use `init()`](#init)\n- [[#Errors]]",
        '<a id="errors"></a>\n\n**[⬆ back to top](#top)**',
    ],
)
def test_clutter_is_not_sent_summarised_or_counted(box, server, clutter):
    box.note("Guide.md", f"---\nai_binding: required\n---\n{clutter}\n\n## Errors\n\nWrap each error.\n")
    (served,) = server("standards")["standards"]
    assert (served["content"], served["summary"]) == ("## Errors\n\nWrap each error.", "Wrap each error.")
    assert [rule["text"] for rule in server("rules")["rules"]] == ["Wrap each error."]


@pytest.mark.parametrize(
    "text",
    ["```html\n<!-- kept -->\n- [a](#a)\n```", "Write `<!-- this -->` so.", "- Follow [the rules](#rules) always."],
)
def test_code_and_sentences_are_no_clutter(text):
    assert without_clutter(text) == text


@pytest.mark.parametrize(
    ("call", "recalled"),
    [
        (("Write", {"file_path": "src/billing/tax.py", "content": ""}), "Think twice"),
        (("Write", {"file_path": "conf/flags.yaml", "content": ""}), "Tell the owner"),
        (("Bash", {"command": "cd infra && terraform apply -auto-approve"}), "Read the plan"),
        (("Write", {"file_path": "src/billing_test.py", "content": "terraform apply"}), None),
        (("Bash", {"command": "terraform fmt; git commit -m billing"}), None),
        (("Bash", {"command": "cat conf/flags.yaml"}), None),
    ],
)
def test_a_rule_comes_back_once_when_it_names_what_is_in_hand(open_box, call, recalled):
    rules = (
        "- Think twice, and keep `src/billing/` boring.\n- Tell the owner, and keep `flags.yaml` in order.\n"
        "- Read the plan, and be sure of it before `terraform apply`.\n- Keep the `git` history readable."
    )
    open_box.standard("A", rules, "recommended")
    tool, given = call
    context = open_box.before(tool, **given).context
    assert recalled in context if recalled else not context
    assert not open_box.before(tool, **given).context


def test_what_comes_back_keeps_to_a_budget(open_box):
    open_box.standard("A", "".join(f"- Keep part {number} of `src/` simple.\n" for number in range(40)), "recommended")
    told = [open_box.before("Write", file_path=f"src/{name}.py", content="").context for name in "abcdef"]
    assert [context.count("Keep part") for context in told] == [2, 2, 2, 0, 0, 0]


def test_a_wikilink_says_how_to_read_it_and_fails_no_lint(box, server):
    box.standard("A", "- Follow [[Runbook]] and [[Not written yet]].", status="evergreen")
    box.note("Runbook.md", "Steps.")
    assert "palace_read" in start(box).context
    assert "palace_read" in server("standards")["standards"][0]["hint"]
    assert all(part in box.cli("lint").out for part in ("Not written yet", "evergreen"))


@pytest.mark.parametrize(
    ("head", "status", "successor"),
    [
        ("status: Accepted\n---\n", "accepted", ""),
        ("status: rejected\n---\n", "rejected", ""),
        ('status: superseded\nsuperseded_by: "[[New]]"\n---\n', "superseded", "New"),
        ('status: "Superseded by [ADR 7](New.md)"\n---\n', "superseded", "New.md"),
        ("---\n## Status\n\nSuperseded by [[New|the next]].\n\n## Decision\n", "superseded", "New"),
    ],
)
def test_a_decisions_status_means_what_it_says(box, server, head, status, successor):
    box.note("Old.md", f"---\nai_binding: required\n{head}- Never run `pnpm`.\n")
    box.cli("lint")
    box.cli("check", "--command", "pnpm install", code=int(status == "accepted"))
    for found in (server("search", query="pnpm")["results"][0], server("read", path="Old")):
        assert (found["status"], found["superseded_by"]) == (status, successor)
    assert successor in box.cli("standards", "--explain").out


def test_an_embedded_list_item_brings_its_children(box, server):
    nested = block(check="command", forbid="npm publish").replace("\n", "\n  ")
    box.note("Shared.md", f"- Outer.\n  - Release in CI. ^release{nested}\n    - Name each tag.\n  - Something else.\n")
    box.standard("A", "![[Shared#^release]]")
    assert [rule["text"] for rule in box.cli("lint", "--json").json["standards"][0]["rules"]] == [
        "Release in CI.",
        "Name each tag.",
    ]
    box.cli("check", "--command", "npm publish", code=1)


@pytest.mark.parametrize("name", ["A-DESKTOP-4F7K2LQ", "A-LAPTOP-9KQ2M7TB-2", "A-Zoë’s MacBook Pro"])
def test_onedrives_copy_does_not_bind(box, name):
    box.standard(name, "- Never run `uv`.")
    assert "conflict copy" in box.cli("check", "--command", "uv sync").err


def test_rules_for_other_kinds_of_file_do_not_contradict(box):
    box.standard("Python", "- Never use tabs.", applies_to="python")
    box.standard("Docs", "- Use **Tabs**.", paths=["docs/**/*.mdx"])
    box.cli("lint")
    box.standard("Docs", "- Use **Tabs**.", paths=["docs/**"])
    box.cli("lint", code=1)
