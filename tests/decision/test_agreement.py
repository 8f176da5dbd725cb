"""The hook, the server's handler, `palace check` and palace_standards_validate come to one verdict."""

import json
import random
import re

import pytest
from box import block, respond, write

RULES = [
    "- Never force-push.",
    "- Never run `pip`.",
    "- Never edit `vendor/`.",
    "- Never use `print()`.",
    "- Never push to `main`.",
    "- Use Conventional Commits.",
    "- Lint first." + block(check="ran", command="make lint", before="commit", when="src/"),
    "- Keep secrets out." + block(check="path", forbid=".env", actions=["stage", "read"]),
    "- Ask before a deploy." + block(check="command", forbid="deploy", outcome="ask"),
    "- Keep away from yarn." + block(check="command", forbid="yarn"),
]
FILES = ["src/a.py", "vendor/a.py", "README.md", ".env", "src/new.py"]
STEPS = [
    *(
        "pip install x",
        "uv sync",
        "npm ci",
        "yarn add x",
        "cargo build",
        "deploy now",
        "make lint",
        "ls",
        "palace pause",
    ),
    *("git push --force", "git push origin topic", "git push origin HEAD:main", "git add -A", "git add {file}"),
    *("git commit -am 'fix: a'", "git commit -m stuff", "sed -i s/x/y/ {file}", "rm {file}", "cat {file}"),
    *("echo x > {file}", "echo x >> {note}", "echo 'unclosed"),
]
FRAMES = ["{}", "{}", "sudo {}", "cd src && {}", "cd ../other && {}", "cd .. && {}", "(true; {}) | tee out.log"]
PATCHES = [
    "git apply <<'EOF'\n--- a/{file}\n+++ b/{file}\n@@ -1 +1 @@\n-x = 1\n+{line}\nEOF",
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {file}\n+{line}\n*** End Patch\nEOF",
]


def some_line(chance, note):
    names = {"file": chance.choice(FILES), "line": chance.choice(["print(1)", "x = 2"]), "note": f"'{note}'"}
    if chance.random() < 0.2:
        return chance.choice(PATCHES).format(**names)
    steps = [chance.choice(FRAMES).format(chance.choice(STEPS).format(**names)) for _ in range(chance.randint(1, 2))]
    return chance.choice([" && ", "; "]).join(steps)


def of_hook(answer):
    """What happens to the action, and by which rules."""
    specific = answer.get("hookSpecificOutput", {})
    if specific.get("permissionDecision") != "deny":
        return specific.get("permissionDecision", "pass"), set()
    reason = specific["permissionDecisionReason"]
    return "deny", set(re.findall(r"(?m)^Rule (\w+),", reason)[:1]) or {"guard"}


def of_report(report):
    blocking = [broken["rule_id"] for broken in report["violations"] if broken["outcome"] == "block"]
    if blocking:
        assert not report["compliant"]
        return "deny", {blocking[0]}
    return "ask" if any(broken["outcome"] == "ask" for broken in report["violations"]) else "pass", set()


@pytest.mark.parametrize("seed", range(3))
def test_every_entrance_agrees_on_every_generated_action(open_box, seed):
    box, chance = open_box, random.Random(seed)
    note = box.standard("A", "\n".join(RULES))
    box.standard("Other", "- Never run `cargo`.", applies_to="project:other")
    box.standard("Advice", "- Never run `npm`.", "recommended")
    write(box.root / "other/Cargo.toml", "")
    box.git("init", "-q", cwd=box.root / "other")
    for path in FILES[:3]:
        box.file(path, "x = 1\n")
    box.commit()
    box.git("switch", "-qc", "topic")
    box.file(".env", "x = 1\n")
    rules = box.cli("lint", "A", "--json").json["standards"][0]["rules"]
    box.cli("mute", rules[-1]["rule_id"])
    box.hook("SessionStart", source="startup")
    outcomes = set()
    with box.server() as server:
        for number in range(60):
            if number % 20 == 5:
                box.write("src/a.py", f"x = 1\ny = {number}\n")
            if number % 20 == 15:
                box.run("make lint", really="true")
            line = some_line(chance, note)
            call = {"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": str(box.project), "tool_use_id": "t"}
            call |= {"tool_name": "Bash", "tool_input": {"command": line}}
            verdicts = {
                "check": of_report(box.cli("check", "--command", line, "--json", code=None).json),
                "validate": of_report(server("standards_validate", command=line)),
                "hook": of_hook(respond(["claude-code"], json.dumps(call).encode())),
                "handler": of_hook(server.hook(call)),
            }
            assert all(verdict == verdicts["hook"] for verdict in verdicts.values()), (line, verdicts)
            outcomes |= {verdicts["hook"][0], *verdicts["hook"][1]}
    assert len(outcomes) >= 8  # Passes, and refusals by many different rules.
