"""Hold an agent to the requirements of its task."""

import os
import time
from typing import Any

from palace import files, project
from palace.checks.kinds import ran
from palace.checks.subjects import Finish
from palace.enforcement import quality, runs
from palace.enforcement.requirements import MAX_REQUIREMENTS, claims, closest, split_task
from palace.errors import PalaceError
from palace.journal import Journal
from palace.project import Project
from palace.redact import redact

MAX_TEXT_CHARACTERS = 50_000


class _Evidence:
    def __init__(self, journal: Journal, root: str, since: float) -> None:
        self._root, self._since = root, since
        session, self._changed = quality.current_work(journal, root) if root else ("", {})
        self._runs = runs.recorded(journal, session, root)

    def _has_changed(self, path: str, file: str) -> bool:
        return path in self._changed or os.stat(file).st_mtime > self._since or path in quality.uncommitted(self._root)

    def check(self, given: dict[str, str]) -> tuple[str, str]:
        """The status that it proves, and why."""
        status, why = "unconfirmed", "the evidence names no quoted file and no command"
        if name := given.get("file"):
            file = os.path.realpath(os.path.join(self._root, name.replace("\0", "")))
            if not self._root or not (path := project.relative(self._root, file)):
                raise PalaceError(f"The evidence {name!r} lies outside the project. Give a path from its root.")
            quote, text = " ".join(given.get("quote", "").split()), files.text_or_none(file)
            if text is None or quote not in " ".join(text.split()):
                return "gap", f"the quote is not in {path}"
            if not self._has_changed(path, file):
                return "gap", f"{path} has not changed"
            status, why = ("covered", f"the quote is in {path}, which changed") if quote else (status, why)
        if command := given.get("command"):
            state, why, fix = ran.state({"command": [command]}, Finish(self._changed, self._runs))
            status = {"passed": "covered", "unknown": "unconfirmed", "stale": "unconfirmed"}.get(state, "gap")
            why = f"{why}. {fix}".strip(". ")
        return status, why


def validate_spec(
    journal: Journal, where: Project | None, task: str | None, summary: str, evidence: list[dict[str, str]]
) -> dict[str, Any]:
    root = where.root if where else ""
    if max(len(task or ""), len(summary)) > MAX_TEXT_CHARACTERS:
        raise PalaceError(f"A task or a summary may have {MAX_TEXT_CHARACTERS:,} characters. Shorten it.")
    known = journal.marks.get("task", root) or {}
    requirements = known.get("requirements", []) if task is None else split_task(redact(task))
    if not requirements:
        raise PalaceError("There is no task to check. Give task_description: a list of requirements, or prose.")
    if len(requirements) > MAX_REQUIREMENTS:
        raise PalaceError(f"The task has over {MAX_REQUIREMENTS} requirements. Check it a part at a time.")
    same_task = requirements == known.get("requirements")
    since = known["at"] if same_task else time.time()
    rows = {
        text: {"text": text, "status": status, "basis": "claimed"}
        for text, status in zip(requirements, claims(requirements, summary), strict=True)
    }
    for row in known["rows"] if same_task else ():  # Evidence may come a piece at a time.
        verified = (row["status"], row["basis"]) == ("covered", "verified") and rows[row["text"]]["status"] != "gap"
        rows |= {row["text"]: row} if verified or not summary else {}
    checker, judged = _Evidence(journal, root, since), dict[str, str]()
    for given in evidence:
        if not (text := closest(given.get("requirement", ""), requirements)):
            raise PalaceError(
                f"No requirement matches {given.get('requirement', '')[:80]!r}. Use one of: "
                f"{'; '.join(requirements)[:2000]}"
            )
        status, why = checker.check(given)
        if status == "unconfirmed":
            rows[text]["reason"] = why
        elif judged.get(text) != "gap":
            rows[text] = {"text": text, "status": status, "basis": "verified", "reason": why}
            judged[text] = status
    left = [text for text, row in rows.items() if row["status"] != "covered"]
    judged_at_all = bool(summary or evidence or (same_task and known["judged"]))
    journal.marks.put(
        "task",
        {
            root: {
                "requirements": requirements,
                "rows": list(rows.values()),
                "open": left,
                "at": since,
                "judged": judged_at_all,
                "session": journal.marks.get("active", root, ""),
            }
        },
    )
    gaps = any(row["status"] == "gap" for row in rows.values())
    return {
        "status": "complete" if not left else "incomplete" if gaps else "unconfirmed",
        "requirements": list(rows.values()),
    }
