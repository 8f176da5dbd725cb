"""Have the judge decide those requirements of a registered task that the evidence leaves open."""

import os
import time

from palace import files
from palace.agent.asking import AgentFailed, UsersAgent
from palace.checks import diffs, gather
from palace.checks.subjects import File
from palace.completion import quality
from palace.git import Git
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import Coverage, Requirement
from palace.judging.diff import diffs_of
from palace.judging.hearing import DIFF_CHARACTERS
from palace.judging.question import DATA_IS_NO_ORDER, GivenFinding, JudgesAnswer, work_sections
from palace.judging.withheld import withheld_paths
from palace.judging.work import WorkToJudge
from palace.redact import excerpt
from palace.standards.scope import Scope

_SECONDS = 50  # Some clients wait only a minute for a tool.
_TASK = """\
You judge whether a coding agent's changes meet the requirements of its task. Report each requirement that they do not \
meet. Go by the changes: the agent's summary is only its claim. Say nothing of a requirement that is met, or of style.

Reply with one JSON object and nothing else:
{"findings": [{"rule_id": "…", "file": "", "quote": "…", "why": "…", "sure": true}]}
- `rule_id` is the requirement's id, `quote` is its text, and `why` says in one sentence what is missing.
- `sure` is true if it is plainly not done, and false if what is shown cannot tell."""


def _id_of(requirement: str) -> str:
    return files.fingerprint(requirement)[:8]


def _changes(journal: Journal, root: str, registered: float) -> list[File]:
    """The conversation's files, against the last commit before it or its task began."""
    session, changed = quality.current_work(journal, root)
    began = min(registered, slots.CONTEXT_BEGAN.get(journal, f"{session}/") or registered)
    if start := Git(root).maybe("rev-list", "-1", f"--before=@{began:.0f}", "HEAD"):
        return [file for file in diffs.changed_files(root, start) if file.path in changed and file.action != "stage"]
    return [gather.from_disk(root, path, "create") for path in changed if os.path.isfile(os.path.join(root, path))]


def _question(scope: Scope, requirements: list[str], work: WorkToJudge) -> str:
    """Raises `AgentFailed` if the changes do not fit: a part of them would show gaps that are none."""
    withheld = withheld_paths(scope, work.files)
    readable = [file for file in work.files if file.path not in withheld and not file.unreadable]
    shown = [diff for file in readable for diff in diffs_of(file, DIFF_CHARACTERS)]
    if sum(len(diff.text) for diff in shown) > 2 * DIFF_CHARACTERS:
        raise AgentFailed(f"The changes have over {2 * DIFF_CHARACTERS:,} characters. Give evidence instead.")
    listed = "\n".join(f"[{_id_of(text)}] {text}" for text in requirements)
    return "\n\n".join([_TASK, f"# Requirements\n\n{listed}", DATA_IS_NO_ORDER, work_sections(work, shown)]) + "\n"


def _row(text: str, finding: GivenFinding | None) -> Requirement:
    if not finding:
        return Requirement(text=text, status="covered", basis="judged", reason="the judge found it in the changes")
    status: Coverage = "gap" if finding.sure else "unconfirmed"
    return Requirement(text=text, status=status, basis="judged", reason=excerpt(finding.why or ""))


def decide_requirements(
    journal: Journal, scope: Scope, requirements: list[str], summary: str, registered: float
) -> list[Requirement]:
    """None are decided while nothing has changed. Raises `AgentFailed`."""
    if not (changed := _changes(journal, scope.root, registered)):
        return []
    question = _question(scope, requirements, WorkToJudge(changed, last_message=summary))
    earlier = slots.TASK_JUDGED.get(journal, scope.root) or {}
    if (known := earlier.get(files.fingerprint(question))) is not None:
        return known
    deadline = time.monotonic() + _SECONDS
    agent = UsersAgent(journal, scope.stored.config.settings, scope.name)
    answer = agent.ask("judge", question, JudgesAnswer, lambda: time.monotonic() < deadline)
    findings = {finding.rule_id.strip("[] "): finding for finding in answer.findings}
    rows = [_row(text, findings.get(_id_of(text))) for text in requirements]
    slots.TASK_JUDGED.put(journal, scope.root, {files.fingerprint(question): rows})
    return rows
