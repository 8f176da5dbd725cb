"""Seeded fuzzing of the parsers that Palace wrote. `make stress` runs many more rounds."""

import json
import os
import random
import resource
import subprocess
import sys
from contextlib import suppress

import pytest
from box import BIN, ROOT, respond, write

from palace.actions.patch import edits_in
from palace.checks.gather import WorkingFolder
from palace.checks.shell.commands import commands_in
from palace.checks.shell.simple import Unparsable
from palace.completion.claims import claims
from palace.completion.requirements import split_task
from palace.learning.detection import Message
from palace.learning.wording import clean_rule
from palace.rule_formats.reading import ReadOptions, RuleFileReader
from palace.standards.compile import compile_standard
from palace.standards.library import Library
from palace.standards.rules import read_rules
from palace.vault.note import Note

ROUNDS = 20_000 if os.environ.get("STRESS") else 600
SPLINTERS = [
    *"`'\"\\$(){}[]<>|&;#*_~!?:,.-=%@/§¶ \n\t",
    "```",
    "%%",
    "![[",
    "]]",
    "---\n",
    "<<",
    "$(",
    "§1",
    "日",
    "😀",
    "\u2028",
    "not ",
    " and ",
]


def field(name, key):
    return [
        json.loads(line)[key] for line in (ROOT / "benchmarks/sets/practice" / name).read_text("utf-8").splitlines()
    ]


def mutations(samples, seed, rounds=ROUNDS):
    chance = random.Random(seed)
    for _ in range(rounds):
        text = chance.choice(samples)
        for _ in range(chance.randint(1, 5)):
            at, other = chance.randint(0, len(text)), chance.choice(samples)
            start = chance.randint(0, len(other))
            text = (
                text[:at]
                + chance.choice(["", chance.choice(SPLINTERS), other[start : start + 30]])
                + text[at + chance.randrange(6) :]
            )
        yield text


STARTERS = [path.read_text("utf-8") for path in sorted((ROOT / "vault_template").rglob("*.md"))]
COMMANDS = [
    case["subject"]["command"]
    for cases in field("rules.jsonl", "cases")
    for case in cases
    if "command" in case["subject"]
]


def test_notes_and_check_blocks(box):
    vault = Library().vault("personal")
    for text in mutations(STARTERS, 1, ROUNDS // 3):
        standard = compile_standard(vault, Note("a.md", text), "required").standard
        assert "\0" not in standard.content, text
        assert all(rule.id for rule in standard.rules), text


def test_prose():
    for text in mutations(field("rules.jsonl", "rule"), 2):
        assert all(check["check"] for rule in read_rules(Note("a.md", text).lines).rules for check in rule.checks), text


def test_shell():
    structured = ["case $a in b) c;; esac", "for a in b; do c <<EOF\nd\nEOF\ndone", "[[ a < b ]] && f() { g $((1)); }"]
    for line in mutations(COMMANDS + structured * 20, 3):
        with suppress(Unparsable):
            commands = commands_in(line)
            staying = [command for command in commands if command.words and not command.folder]
            assert len(WorkingFolder("/project", "/project").subjects_of(commands, [])) >= len(staying), line


def test_patches():
    patch = (
        "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ x\n x\n-y\n+z\n*** Add File: c\n+d\n*** Delete "
        "File: e\n*** End Patch\n"
    )
    for text in mutations([patch], 4):
        assert all(change.how in ("write", "delete") for change in edits_in(text, lambda _: "x\ny\n")), text


def test_prompts_and_tasks():
    for text in mutations(field("prompts.jsonl", "text") + field("specs.jsonl", "task"), 5):
        assert (rule := Message(text).rule) is None or clean_rule(rule).endswith("."), text
        assert len(claims(requirements := split_task(text), text)) == len(requirements), text


def test_rule_files(box):
    samples = [
        "---\nglobs: *.ts, {a,b}\nalwaysApply: false\n---\n- x\n@CLAUDE.md @a.md",
        "[*]\nindent_size = 2\n",
        "<!-- palace:begin a -->\n# T\n<!-- palace:end -->\n",
    ]
    box.file("a.md", "@CLAUDE.md")
    for number, text in enumerate(mutations(samples, 6, ROUNDS // 3)):
        path = box.file(("CLAUDE.md", ".cursor/rules/a.mdc", ".editorconfig")[number % 3], text)
        assert all(
            each.origin for each in RuleFileReader(str(box.project), ReadOptions(exported=True)).read(str(path))
        ), text


def test_hook_payloads(open_box):
    open_box.standard("A", "- Never run `pip`.\n- Never use `print()`.\n- Run `make` before you finish.")
    paths, chance = sorted((ROOT / "tests/payloads").glob("*/*.json")), random.Random(7)
    for text in mutations(COMMANDS, 7, ROUNDS // 3):
        path = chance.choice(paths)
        payload = json.loads(path.read_text().replace("/home/user/project", str(open_box.project)))
        inner = payload.get("tool_input") if chance.random() < 0.6 else None
        target = inner or payload
        key = chance.choice([each for each in target if each != "cwd"])
        target[key] = chance.choice([text, text, None, 7, [text], {"a": 1}, "\ud800\0"])
        answer = respond([path.parent.name], json.dumps(payload).encode())
        assert "the hook failed" not in answer.get("systemMessage", ""), (payload, answer)


HOSTILE_BODIES = {
    "brackets": "[[" * 400_000,
    "backticks": "` `` " * 150_000,
    "quotes": "> " * 400_000,
    "comments": "%% " * 300_000,
    "conflicts": "<<<<<<< a\n" * 90_000 + "=======\n>>>>>>>x\n",
    "embeds": "![[Bomb]]" * 100_000,
    "one rule": "- never " + "`a`, " * 150_000,
    "braces": "- x\n  ```palace-check\n  check: path\n  forbid: '" + "{a,b}" * 2000 + "'\n  bad: x\n  ```",
}


def capped(*command, stdin=""):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    return subprocess.run(command, input=stdin, capture_output=True, text=True, preexec_fn=cap, timeout=120)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("body", HOSTILE_BODIES)
def test_a_hostile_note_stays_within_a_cap_on_time_and_memory(box, body):
    box.standard("Bomb", HOSTILE_BODIES[body])
    box.standard("Good", "x")
    done = capped(BIN / "palace", "standards")
    assert done.returncode == 0, done.stderr[-500:]
    assert "Good.md" in done.stdout, done.stderr[-500:]


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize(
    "fields",
    [
        {"hook_event_name": "UserPromptSubmit", "prompt": "never use a, " * 800_000},
        {"tool_name": "Bash", "tool_input": {"command": "a;" * 90_000}},
        {"tool_name": "Bash", "tool_input": {"command": "echo " + "$(" * 5000}},
        {
            "tool_name": "Bash",
            "tool_input": {"command": "a=xxxxxxxxxx;" + "a=$a$a$a$a;" * 5000 + "echo " + "$a" * 20_000},
        },
        {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "print(1)\n" * 400_000}},
        {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "(" * 500_000 + "print(1)"}},
    ],
    ids=range(6),
)
def test_a_hostile_payload_is_answered_before_the_deadline(open_box, fields):
    open_box.standard("A", "- Never run `pip`.\n- Never use `print()`.")
    write(open_box.project / "a.py", "")
    done = capped(
        BIN / "palace-hook",
        "codex",
        stdin=json.dumps({"hook_event_name": "PreToolUse", "cwd": str(open_box.project)} | fields),
    )
    assert done.returncode == 0, done.stdout[:500]
    assert "took over" not in done.stdout, done.stdout[:500]
    assert "failed" not in done.stdout, done.stdout[:500]
