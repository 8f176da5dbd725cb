import json

from stand_in import ClaudeConversation, Judge

FOUND = ("fallback", "return read() or {}")


def change(box):
    box.file("app.py", "def load():\n    return read() or {}\n")


def test_a_finding_is_a_warning_in_every_format(box, judge):
    judge.finds(FOUND)
    change(box)

    def checked(style):
        return box.cli("check", "--diff", "HEAD", "--judge", "--format", style)

    report = checked("json").json
    (found,) = report["violations"]
    assert (found["judged"], found["severity"], found["file"], found["line"]) == (True, "warning", "app.py", 2)
    assert (report["complete"], report["compliant"], report["unchecked"]) == (True, True, [])
    assert "judge: Zebra." in checked("text").out
    assert checked("github").out.startswith("::warning file=app.py,line=2")
    assert "Zebra." in checked("sarif").json["runs"][0]["results"][0]["message"]["text"]
    assert len(set(judge.questions)) == 1


def test_only_the_flag_asks_the_judge_and_only_the_user_gives_it(box, judge):
    change(box)
    box.cli("check", "--diff", "HEAD")
    assert not judge.questions
    assert "`palace check --judge` is the user's" in box.bash("palace check --diff HEAD --judge").refusal
    assert "needs a change" in box.cli("check", "--command", "ls", "--judge", code=2).err


def test_what_was_not_judged_never_reads_as_a_pass(box, judge):
    judge.does("sys.exit('Not logged in')")
    change(box)
    report = box.cli("check", "--diff", "HEAD", "--judge", "--json").json
    assert not report["complete"]
    assert "Not judged" in report["problems"][0]["message"]
    assert len(report["unchecked"]) == 3
    judge.finds()
    box.file("huge.py", "x = 1\n" * 400_000)
    assert "huge.py" in box.cli("check", "--diff", "HEAD", "--judge").err


def test_rules_past_the_limit_are_split(box, judge):
    box.standard("Long", "".join(f"- Part {number} {'stays very simple and ' * 10}clear.\n" for number in range(500)))
    change(box)
    assert box.cli("check", "--diff", "HEAD", "--judge", "--json").json["complete"]
    assert len(judge.questions) == 2
    assert all(sum(f"] Part {number} " in question for question in judge.questions) == 1 for number in range(500))


def test_a_rule_from_an_ignored_file_is_not_sent(box, judge):
    box.file(".gitignore", "mine.md\n")
    box.file("mine.md", "- Keep the acquisition quiet.\n")
    box.file("AGENTS.md", "- Errors are for people.\n\n@mine.md\n")
    box.commit()
    box.cli("enforce", "--yes")
    change(box)
    box.cli("check", "--diff", "HEAD", "--judge")
    assert "Errors are for people" in judge.questions[0]
    assert "acquisition" not in judge.questions[0]


def test_the_audit_judges_a_sample_of_the_turns_that_changed_files(box, judge):
    past = ClaudeConversation(box, "past").user("What is this?").says("A shop.")
    for number in range(5):
        past.user(f"Request {number}.").writes("app.py", "return read() or {}\n").runs("make", failed=True).says(
            "Done."
        )
    judge.finds(FOUND)
    assert "judge" not in box.cli("audit", "--json").json
    assert not judge.questions
    report = box.cli("audit", "--judge", "--turns", "3", "--json").json
    (row,) = report["rules"]
    assert (row["judged"], row["applied"], row["broken"], row["samples"][0]["why"]) == (True, 3, 3, "Zebra.")
    assert (report["judge"]["turns"], report["judge"]["sent_back"], report["judge"]["questions"]) == (3, 3, 3)
    assert all("> Request" in question and "failed: make" in question for question in judge.questions)
    assert "would have sent back 5" in box.cli("audit", "--judge").out


def test_enforce_offers_the_judge_and_yes_alone_leaves_it_off(box, judge):
    Judge(box, judge=False)
    box.file("AGENTS.md", "- Errors are for people.\n")
    assert "palace enforce --judge" in box.cli("enforce", "--yes").out
    assert "projects" not in json.loads(box.config.read_text())
    box.cli("enforce", "--yes", "--judge")
    box.say("Go.")
    box.write("app.py", "x = 1\n")
    box.stop()
    assert len(judge.questions) == 1
    box.cli("enforce", "--yes", "--no-judge")
    assert "--judge" not in box.cli("enforce", "--yes").out


PLAN = """Implement the following plan:

# Mend the reminder

## Context
When a customer leaves, nothing goes out. The worker should have caught it.

### Cause
- The queue is empty

## Changes
The worker is old. Send the reminder for closed baskets.
- Log each one

## Files to modify
- `worker.py`
"""


def requirements(server, **given):
    return {row["text"]: (row["status"], row["basis"]) for row in server("validate_spec", **given)["requirements"]}


def test_a_task_holds_only_what_is_asked_for(box):
    with box.server() as server:
        assert list(requirements(server, task_description=PLAN)) == [
            "Send the reminder for closed baskets",
            "Log each one",
        ]
        steps = "# Plan\n## Steps\n### 1. Add the field\n- It is a string\n### Step 2: Show it\n"
        assert list(requirements(server, task_description=steps)) == ["Add the field", "Show it"]
        assert list(requirements(server, task_description="The footer is crooked.")) == ["The footer is crooked"]
        assert list(requirements(server, task_description=PLAN, requirements=["Send it, and log it."])) == [
            "Send it, and log it"
        ]


def test_the_judge_decides_what_the_evidence_does_not(box, judge):
    asked = ["Survive a missing file", "Log the miss", "Tell the owner", "Rename the loader", "Document the cache"]
    judge.finds(("Log", "Log the miss"), ("Tell", "Tell the owner", {"sure": False}))
    box.write("app.py", "def fetch():\n    return read() or {}\n")
    given = {
        "requirements": asked,
        "deliverable_summary": "Logs the miss. I did not document the cache.",
        "evidence": [{"requirement": "4", "file": "app.py", "quote": "def fetch"}],
    }
    with box.server() as server:
        for _ in range(2):
            assert list(requirements(server, **given).values()) == [
                *(("covered", "judged"), ("gap", "judged"), ("unconfirmed", "judged")),
                *(("covered", "verified"), ("gap", "claimed")),
            ]
        (question,) = judge.questions
        assert "+    return read() or {}" in question
        judge.does("sys.exit('Not logged in')")
        assert "Not judged" in server("validate_spec", deliverable_summary="More.")["problems"][0]["message"]
