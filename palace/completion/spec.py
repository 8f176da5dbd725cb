"""Hold an agent to the requirements of its task."""

import os
import time
from collections.abc import Callable
from typing import Literal, NamedTuple, TypedDict

from palace import files, project
from palace.checks.kinds import ran
from palace.checks.subjects import Work
from palace.completion import quality, runs
from palace.completion.claims import claims
from palace.completion.requirements import MAX_REQUIREMENTS, closest, split_task, tidied
from palace.errors import PalaceError
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import Coverage, Requirement, Task
from palace.redact import redact

MAX_TEXT_CHARACTERS = 50_000
_PROVEN_BY_RUN: dict[str, Coverage] = {"passed": "covered", "unknown": "unconfirmed", "stale": "unconfirmed"}

Evidence = dict[str, str]  # As an agent gives it: `requirement`, with `file` and `quote`, or `command`.


RequirementsJudge = Callable[
    [list[str], str, float], list[Requirement]
]  # It also gets the summary, and the task's time.


class Delivery(NamedTuple):
    """What an agent gives."""

    task: str | None
    requirements: list[str]
    summary: str
    evidence: list[Evidence]


class SpecResult(TypedDict):
    status: Literal["complete", "incomplete", "unconfirmed"]
    requirements: list[Requirement]


class _Proof(NamedTuple):
    status: Coverage
    reason: str


_NO_PROOF = _Proof("unconfirmed", "the evidence names no quoted file and no command")


class _Verifier:
    def __init__(self, journal: Journal, root: str, since: float) -> None:
        self._root, self._since = root, since
        session, self._changed = quality.current_work(journal, root) if root else ("", {})
        self._runs = runs.recorded(journal, session, root)

    def proof(self, evidence: Evidence) -> _Proof:
        proof = self._in_file(evidence["file"], evidence.get("quote", "")) if evidence.get("file") else _NO_PROOF
        if proof.status == "gap" or not evidence.get("command"):
            return proof
        standing = ran.KIND.standing(
            {"check": "ran", "command": [evidence["command"]]}, Work(self._changed, self._runs, {})
        )
        return _Proof(_PROVEN_BY_RUN.get(standing.state, "gap"), f"{standing.evidence}. {standing.fix}".strip(". "))

    def _in_file(self, name: str, quote: str) -> _Proof:
        file = os.path.realpath(os.path.join(self._root, name.replace("\0", "")))
        if not self._root or not (path := project.relative(self._root, file)):
            raise PalaceError(f"The evidence {name!r} lies outside the project. Give a path from its root.")
        quote, text = " ".join(quote.split()), files.text_or_none(file)
        if text is None or quote not in " ".join(text.split()):
            return _Proof("gap", f"the quote is not in {path}")
        if not (
            path in self._changed or os.stat(file).st_mtime > self._since or path in quality.uncommitted(self._root)
        ):
            return _Proof("gap", f"{path} has not changed")
        return _Proof("covered", f"the quote is in {path}, which changed") if quote else _NO_PROOF


def _requirements(task: str | None, listed: list[str], known: Task | None) -> list[str]:
    if listed:
        requirements = tidied(map(redact, listed))
    elif task is not None:
        requirements = split_task(redact(task))
    else:
        requirements = known["requirements"] if known else []
    if not requirements:
        raise PalaceError("There is no task to check. Give requirements, or the task's text in task_description.")
    if len(requirements) > MAX_REQUIREMENTS:
        raise PalaceError(f"The task has over {MAX_REQUIREMENTS} requirements. Check it a part at a time.")
    return requirements


def _claimed(requirements: list[str], summary: str, earlier: list[Requirement]) -> dict[str, Requirement]:
    rows = {
        text: Requirement(text=text, status=status, basis="claimed")
        for text, status in zip(requirements, claims(requirements, summary), strict=True)
    }
    for row in earlier:  # Evidence may come a piece at a time.
        was_proven = (row["status"], row["basis"]) == ("covered", "verified")
        if not summary or (was_proven and rows[row["text"]]["status"] != "gap"):
            rows[row["text"]] = row
    return rows


def _verify(rows: dict[str, Requirement], evidence: list[Evidence], verifier: _Verifier) -> None:
    disproven = set()
    for given in evidence:
        named = given.get("requirement", "")
        if not (text := closest(named, list(rows))):
            raise PalaceError(f"No requirement matches {named[:80]!r}. Use one of: {'; '.join(rows)[:2000]}")
        proof = verifier.proof(given)
        if proof.status == "unconfirmed":
            rows[text]["reason"] = proof.reason
        elif text not in disproven:
            rows[text] = Requirement(text=text, status=proof.status, basis="verified", reason=proof.reason)
            if proof.status == "gap":
                disproven.add(text)


def _is_admitted(row: Requirement) -> bool:
    return (row["status"], row["basis"]) == ("gap", "claimed")


def validate_spec(journal: Journal, root: str, given: Delivery, judge: RequirementsJudge | None) -> SpecResult:
    task, listed, summary, evidence = given
    if max(len(task or ""), len("".join(listed)), len(summary)) > MAX_TEXT_CHARACTERS:
        raise PalaceError(f"A task or a summary may have {MAX_TEXT_CHARACTERS:,} characters. Shorten it.")
    known = slots.TASK.get(journal, root)
    requirements = _requirements(task, listed, known)
    if not known or known["requirements"] != requirements:
        known = Task(requirements=requirements, rows=[], open=[], at=time.time(), judged=False, session="")
    rows = _claimed(requirements, summary, known["rows"])
    _verify(rows, evidence, _Verifier(journal, root, known["at"]))
    undecided = [text for text, row in rows.items() if row["basis"] != "verified" and not _is_admitted(row)]
    if judge and undecided and (summary or evidence):
        rows |= {row["text"]: row for row in judge(undecided, summary, known["at"])}
    known["rows"] = list(rows.values())
    known["open"] = [text for text, row in rows.items() if row["status"] != "covered"]
    known["judged"] |= bool(summary or evidence)
    known["session"] = slots.ACTIVE_SESSION.get(journal, root) or ""
    slots.TASK.put(journal, root, known)
    if not known["open"]:
        return SpecResult(status="complete", requirements=known["rows"])
    has_gap = any(row["status"] == "gap" for row in known["rows"])
    return SpecResult(status="incomplete" if has_gap else "unconfirmed", requirements=known["rows"])
