"""Score Palace on the model-labelled sets in `sets/`. docs/performance.md gives the method."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from rig import write
from scratch import Scratch, scratch

from palace.completion.spec import Delivery, validate_spec
from palace.journal import sightings
from palace.journal.database import Journal
from palace.learning.detection import Message

SETS = Path(__file__).parent / "sets"
_REQUIRED = "---\nai_binding: required\n---\n"

Item = dict[str, Any]  # One line of a set.


class Score:
    """Named shares, and the cases that went wrong."""

    def __init__(self) -> None:
        self.counts: dict[str, list[bool]] = defaultdict(list)
        self.mistakes: list[str] = []

    def __getitem__(self, name: str) -> float:
        return sum(self.counts[name]) / max(len(self.counts[name]), 1)

    def __str__(self) -> str:
        return ", ".join(f"{name} {self[name]:.1%} of {len(hits)}" for name, hits in sorted(self.counts.items()))

    def judge(self, violates: bool, flagged: bool, case: str) -> None:
        self.counts["caught" if violates else "false alarms"].append(flagged)
        if flagged != violates:
            self.mistakes.append(f"{'MISSED' if violates else 'FALSE ALARM'} | {case}")


def items_in(path: Path) -> list[Item]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def rules(items: list[Item]) -> Score:
    """Each rule is a standard of its own."""
    score = Score()
    with scratch() as box:
        for item in items:
            write(box.vault / f"{item['id']}.md", f"{_REQUIRED}## Requirements\n- {item['rule']}\n")
        scope = box.scope()
        for item in items:
            for case in item["cases"]:
                found = box.violations(scope, case["subject"], [item["id"]])
                flagged = any(case["violates"] or violation["outcome"] != "ask" for violation in found)
                score.judge(case["violates"], flagged, f"{item['rule']} | {json.dumps(case['subject'])}")
    return score


def _stops_the_turn(box: Scratch, session: str, steps: list[dict[str, str]], refusals: tuple[str, ...]) -> bool:
    """Commands are only reported to the hook. A written file gets a placeholder, so a verdict on it does not count."""
    box.hook("SessionStart", session, source="startup")
    box.hook("UserPromptSubmit", session, prompt="Go on.")
    for number, step in enumerate(steps):
        file = box.project / step.get("write", "")
        content = f"{file.read_text(encoding='utf-8') if file.is_file() else ''}1\n"
        call = {"tool_use_id": str(number), "tool_name": "Bash", "tool_input": {"command": step.get("run")}}
        if "write" in step:
            call |= {"tool_name": "Write", "tool_input": {"file_path": str(file), "content": content}}
        answer = box.hook("PreToolUse", session, **call).get("hookSpecificOutput", {})
        if "write" in step:
            write(file, content)
        elif answer.get("permissionDecision") in refusals:
            return True
        box.hook("PostToolUse", session, **call, tool_response={})
    return box.hook("Stop", session).get("decision") == "block"


def _cases(item: Item) -> Iterator[tuple[int, Item, bool]]:
    for rule in item["rules"]:
        yield from ((rule["line"], case["subject"], case["violates"]) for case in rule["cases"])
    yield from ((rule["line"], rule["subject"], False) for rule in item["judgement"])


def _score_file(score: Score, item: Item, note: str) -> None:
    with scratch() as box:
        write(box.vault / "Rules.md", note)
        for path in item["project_files"]:
            write(box.project / path, "{}\n" if path.endswith(".json") else "0\n")
        origin = f"remote add origin https://example.com/{item['repo']}.git"
        box.git("add -Af", "commit -qm Start", "switch -qc topic", origin)
        scope = box.scope()
        for number, (line, subject, violates) in enumerate(_cases(item)):
            # Asking the user is a catch, and never a false alarm.
            if "turn" in subject:
                flagged = _stops_the_turn(box, str(number), subject["turn"], ("deny", "ask") if violates else ("deny",))
                box.git("checkout -q .", "clean -fdq")
            else:
                flagged = any(violates or found.get("outcome") != "ask" for found in box.violations(scope, subject))
            score.judge(violates, flagged, f"{item['repo']}:{line} | {json.dumps(subject)}")


def rule_files(items: list[Item], folder: Path, notes: Path | None = None) -> Score:
    """Each real file, from `folder/OWNER__NAME/`, is one required standard; or its note in `notes`, if it has one."""
    score = Score()
    for item in items:
        name = item["repo"].replace("/", "__")
        if not notes:
            _score_file(score, item, _REQUIRED + (folder / name / item["file"]).read_text(encoding="utf-8"))
        elif (note := notes / f"{name}.md").exists():
            _score_file(score, item, note.read_text(encoding="utf-8"))
    return score


def prompts(items: list[Item]) -> Score:
    """Each message goes through the prompt hook, in a conversation of its own."""
    score, by_id = Score(), {item["id"]: item for item in items}
    lessons: dict[str, set[str]] = defaultdict(set)
    with scratch() as box:
        for item in items:
            box.hook("UserPromptSubmit", item["id"], prompt=item["text"])
        for sighting in sightings.every(Journal()):
            lessons[sighting.lesson].add(sighting.session)
    noticed = set().union(*lessons.values())
    for item in items:
        if item["durable"]:
            score.counts["recall"].append(item["id"] in noticed)
        if item["id"] in noticed:
            score.counts["precision"].append(item["durable"])
        if item["durable"] != (item["id"] in noticed):
            score.mistakes.append(
                f"{'MISSED' if item['durable'] else 'FALSE ALARM'} | {Message(item['text']).explain()}"
            )
    for sessions in lessons.values():
        grouped = [by_id[session] for session in sessions if "group" in by_id[session]]  # Not every set has groups.
        for first, second in combinations(grouped, 2):
            score.counts["merged rightly"].append(first["durable"] and first["group"] == second["group"])
    return score


def pastes(folder: Path) -> Score:
    """Each paragraph of each Markdown file, pasted under a request to look at it."""
    score = Score()
    for path in sorted(path for path in folder.rglob("*") if path.suffix in (".md", ".mdc") and path.is_file()):
        for paragraph in filter(str.strip, path.read_text("utf-8", "replace").split("\n\n")):
            rule = Message(f"Please look at this:\n\n{paragraph}").rule
            score.counts["taken for a rule"].append(bool(rule))
            score.mistakes += [f"FALSE ALARM | {json.dumps(rule)}"] if rule else []
    return score


def _is_about(requirement: str, phrase: str) -> bool:
    own, wanted = (set(re.findall(r"\w+", text.lower())) for text in (requirement, phrase))
    return len(own & wanted) >= 0.75 * len(wanted)


def specs(items: list[Item]) -> Score:
    """From the summary alone, a dropped requirement must be listed, and not as covered."""
    score = Score()
    for item in items:
        delivery = Delivery(item["task"], [], item["summary"], [])
        rows = validate_spec(Journal(in_memory=True), "", delivery, judge=None)["requirements"]
        for phrase in item["missing"]:
            raised = any(row["status"] != "covered" for row in rows if _is_about(row["text"], phrase))
            score.counts["gaps raised"].append(raised)
            if not raised:
                score.mistakes.append(f"MISSED | {item['id']} | {phrase}")
        delivered = [row for row in rows if not any(_is_about(row["text"], phrase) for phrase in item["missing"])]
        score.counts["confirmed"] += [row["status"] == "covered" for row in delivered]
    return score


SCORERS = {"rules": rules, "prompts": prompts, "specs": specs}  # By the name of a set's file.
