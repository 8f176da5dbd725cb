import json

import pytest
import yaml
from box import ROOT

from palace.actions.action import shell_action
from palace.checks import blocks, engine
from palace.checks.gather import WorkingFolder
from palace.checks.kinds import kind_of
from palace.checks.subjects import Branch, Commit, File
from palace.standards.rules import read_rules
from palace.vault.note import Note

PRACTICE = [
    json.loads(line)
    for path in sorted(ROOT.glob("benchmarks/sets/practice*/rules.jsonl"))
    for line in path.read_text("utf-8").splitlines()
]
READINGS = yaml.safe_load((ROOT / "tests/cases/readings.yaml").read_text("utf-8"))


def rules_of(markdown):
    return read_rules(Note("a.md", markdown).lines).rules


def flags(markdown, command=None, commit_message=None, branch=None, path=None, content=None):
    if command is not None:
        action = shell_action(WorkingFolder("/project", "/project"), command)
        subjects = action.subjects() + action.git_subjects(wants=bool)
    else:
        subjects = [
            File(path, "create", content) if path else Branch(branch, "create") if branch else Commit(commit_message)
        ]
    return any(
        engine.run(check, subject)
        for rule in rules_of(markdown)
        for check in rule.checks
        for subject in subjects
        if subject.triggers() & {*kind_of(check).triggers(check)}
    )


def test_every_inferred_check_is_a_valid_block_that_can_be_described():
    for check in (check for item in PRACTICE for rule in rules_of(item["rule"]) for check in rule.checks):
        assert blocks.read_block(check) == check
        assert engine.describe(check)


@pytest.mark.parametrize(
    "markdown",
    [
        "- Don't use `print()` in production.",
        "- If the build is red, do not `git push`.",
        "- Don't use `pip` (except when bootstrapping).",
        "- Never use `any`. It is fine in throwaway scripts.",
        "- Prefer `uv` over `pip`.",
        "- Never run `npm` (old)2 or `python`2.",
        "- Run jobs side by side (`pytest -n auto`) after checking they don't share state.",
        "- Use shallow clones (`git clone --depth`) safely by ensuring scripts don't need history.",
        "- Don't forget to run `npm ci`.",
        "- `pip` does not resolve lock files.",
        "- Should we never use `pip`?",
        '- The old guide said "never use pip".',
        "> Never use `pip`.",
        "| Command | Note |\n| --- | --- |\n| `pip` | never use |",
        "```\nNever use `pip`.\n```",
        "## Examples\n- Never use `pip`.",
        "## When deploying\n- Never use `pip`.",
        "In the legacy service:\n- Never use `pip`.",
        "- ~~Never use `pip`.~~",
        "- Do not use `sudo`. If you must, explain why.",
        "### On Windows\n- Never use `pip`.",
        "- `npm` is no longer forbidden.",
        "- We used to forbid `npm`.",
        "## Anti-patterns\n- Use `uv`.",
    ],
)
def test_what_is_conditional_quoted_or_descriptive_gets_no_check(markdown):
    assert [rule.checks for rule in rules_of(markdown) if rule.checks] == []


@pytest.mark.parametrize(
    "markdown",
    [
        "Never:\n- run `pip`",
        "## Forbidden commands\n- `pip`",
        "**Do not use:**\n\n- pip",
        "- Never run:\n  - `pip`",
        "> [!warning]\n> Never use `pip`.",
        "Some prose. Do not use pip. More prose.",
    ],
)
def test_headings_lead_ins_and_callouts_govern_their_rules(markdown):
    assert flags(markdown, command="pip install x")
    assert len(rules_of(markdown)) == 1


def test_no_break_spaces_read_like_plain_ones():
    clean = "## Rules\n- Never run `pip`.\n- Be kind.\n  - Be brief.\n\n1. Never call `eval()`."
    assert rules_of(clean.replace(" ", "\xa0")) == rules_of(clean)


def test_sibling_formats_are_alternatives():
    markdown = "## Branch naming\n- Features: `feature/{name}`\n- Fixes: `bugfix/{name}`"
    assert [flags(markdown, branch=name) for name in ("feature/a", "bugfix/a", "other/a")] == [False, False, True]
    assert not flags("- Feature branches start with `feature/`.", branch="bugfix/a")


def test_should_only_warns():
    assert [rule.soft for rule in rules_of("- You should not use `pip`.\n- Never use `pip`; it should go.")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("rule", "checks"),
    [
        ("Run `make lint` before you finish.", [{"check": "ran", "command": ["make lint"]}]),
        (
            "Never hand work back without running `tsc` and `jest`.",
            [{"check": "ran", "command": [each]} for each in ("tsc", "jest")],
        ),
        (
            "Whenever you touch `api.yaml`, run `just gen`.",
            [{"check": "ran", "command": ["just gen"], "when": ["api.yaml"]}],
        ),
        (
            "Update `CHANGELOG.md` whenever you change `src/`.",
            [{"check": "changed", "when": ["src/"], "require": ["CHANGELOG.md"]}],
        ),
        ("Run `make e2e` before you finish, if it is a release.", []),
        ("Do not run `make all` after every edit.", []),
    ],
)
def test_gates_are_read_from_prose(rule, checks):
    assert rules_of(f"- {rule}")[0].checks == checks


@pytest.mark.parametrize(
    ("markdown", "bad", "good"),
    [
        ("- Never use `npm run`.", {"command": "npm run x"}, {"command": "npm ci"}),
        ("- Never use `npm`, except `npm run`.", {"command": "npm ci"}, {"command": "npm run x"}),
        (
            "- Never use `pip`.\n  - Exception: `pip download`.",
            {"command": "python -mpip install x"},
            {"command": "pip download x"},
        ),
        ("- Never edit `dist/`.", {"command": "touch dist/a"}, {"command": "rm -rf dist"}),
        ("- Never run `git stash`.", {"command": "git stash pop"}, {"command": "git stash list"}),
        ("- Use Conventional Commits.", {"command": "git commit -m x"}, {"command": "git commit --fixup HEAD -m x"}),
        (
            "- Never use `datetime.now()`; use `datetime.now(UTC)`.",
            {"path": "a.py", "content": "datetime.now()"},
            {"path": "a.py", "content": "datetime.now(UTC)"},
        ),
        (
            "- Never use `unwrap()` outside tests.",
            {"path": "a.rs", "content": "fn f() { x.unwrap(); }"},
            {"path": "a.rs", "content": "#[cfg(test)]\nfn f() { x.unwrap(); }"},
        ),
        (
            "- No `console.log`.",
            {"path": "a.vue", "content": "<script>\nconsole.log(1)</script>"},
            {"path": "a.vue", "content": "<p>console.log(1)</p>"},
        ),
    ],
)
def test_a_ban_stops_where_its_rule_does(markdown, bad, good):
    assert flags(markdown, **bad)
    assert not flags(markdown, **good)


@pytest.mark.parametrize("case", READINGS, ids=lambda case: case["rule"][:50])
def test_a_real_wording_gets_its_checks_and_no_others(case):
    rules = rules_of(case["rule"] if "\n" in case["rule"] else f"- {case['rule']}")
    checks = [check for rule in rules for check in rule.checks]
    assert rules
    assert len(checks) == len(case["checks"])
    assert [check | wanted for check, wanted in zip(checks, case["checks"], strict=True)] == checks
    assert rules[0].unread == case.get("unread", rules[0].unread)


def test_lint_names_the_words_that_stood_in_the_way(box):
    box.standard("Tools", "- Never run `pip` on weekends.\n- See [the guide](docs/guide.md) and [[Gone]].")
    box.file("docs/guide.md", "x")
    out = box.cli("lint", "Tools").out
    assert "could not account for: weekends" in out
    assert "[[Gone]] leads nowhere" in out
    assert "docs/guide" not in out.partition("note:")[2]


def test_comments_and_maths_hold_no_tags():
    assert Note("a.md", "<!-- #hidden --> $a #maths b$ costs $5 #real or $6").tags == ["real"]


@pytest.mark.parametrize("banned", ["alembic downgrade", "pip"])
def test_another_rules_launcher_does_not_excuse_what_is_banned_as_such(banned):
    assert flags(f"- Always use `uv run` for all commands.\n- Never run `{banned}`.", command=f"uv run {banned} x")


@pytest.mark.parametrize(
    ("rule", "path", "code"),
    [
        ("Do not edit `schema.json` by hand.", "schema.json", 0),
        ("Never edit `uv.lock`.", "uv.lock", 0),
        ("Never edit `src/generated/`.", "src/generated/a.ts", 0),
        ("Never edit `schema.json` directly; run `make schema`.", "schema.json", 0),
        ("Never edit `schema.json`.", "schema.json", 1),
        ("Never edit `src/lock.py`.", "src/lock.py", 1),
        ("Never edit `ci/` directly; ask a maintainer.", "ci/a.yml", 1),
        ("Do not touch `legacy/`. Write new code in `src/`.", "legacy/new.py", 1),
        ("Never edit `.env`; copy the existing example.", ".env", 1),
    ],
)
def test_a_diff_only_warns_of_a_file_that_a_program_may_have_written(open_box, rule, path, code):
    open_box.standard("A", f"- {rule}")
    open_box.file(path, "{}")
    open_box.git("add", ".")
    assert path in open_box.cli("check", "--staged", code=code).out
    assert open_box.bash(f"echo 1 > {path}").refusal


def test_a_subtasks_id_meets_a_format_that_shows_a_ticket():
    rule = "- **Committing**: Use the following format: `BACK-123 - Title of the task`"
    assert [flags(rule, commit_message=subject) for subject in ("BACK-2.1 - Tidy", "Tidy")] == [False, True]


def _documented_rules():
    table = (ROOT / "docs/writing-rules.md").read_text("utf-8").partition("| Rule | Catches | Passes |")[2]
    rows = table.partition("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in row.strip("|").split(" | ")] for row in rows]


ORDINARY_HEADINGS = """Git, Branches, Branching, Branch protection, Commits, Workflow, Tooling, Backend,
Static analysis, Good practices, For agents, Code style, Security, Deployment, Dependencies, Conventions, Important,
Naming, Things to know, Testing, Pull requests, Python, Do's and don'ts, General rules, Commit messages"""


@pytest.mark.parametrize("heading", [heading.strip() for heading in ORDINARY_HEADINGS.split(",")])
def test_the_documented_rules_hold_under_any_ordinary_heading(heading):
    for rule, _, _ in _documented_rules():
        (alone,) = rules_of(f"- {rule}")
        (under_it,) = rules_of(f"# Shop\n\n## {heading}\n\n- {rule}")
        assert under_it.checks == alone.checks != [], rule
