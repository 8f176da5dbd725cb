"""Try checks on a project's files, its recent commits, and the commands that agents ran. A trial changes nothing."""

import os
import random
from collections.abc import Iterator
from typing import NamedTuple, get_args

from palace import files
from palace.actions.action import Action, shell_action
from palace.checks import diffs
from palace.checks.gather import WorkingFolder, from_disk
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check, TrialSource
from palace.checks.subjects import Commit, Contents, File, FileAction, Subject, Work
from palace.child_process import ChildProcess
from palace.completion import runs
from palace.decision.deciding import decide
from palace.decision.verdict import Verdict, Violation
from palace.errors import PalaceError
from palace.journal.database import Journal
from palace.journal.records import Sample, Trial, TrialCount
from palace.places import Places
from palace.progress import Progress
from palace.redact import excerpt, is_sensitive
from palace.standards.model import Rule, Standard
from palace.standards.scope import Scope
from palace.standards.triggers import with_rules

MAX_FILES = 2000
USUAL_COMMITS = 50
MAX_COMMITS = 1000
_MAX_COMMANDS = 1000
_SAMPLES_A_SOURCE = 3
_SAMPLE_CHARACTERS = 160


class Candidate(NamedTuple):
    """One rule's checks, and the standard whose scope limits them."""

    standard: Standard
    checks: list[Check]


class _Case(NamedTuple):
    name: str
    action: Action


class _Tried:
    """A candidate, and how its trial stands. In verdicts, its rule goes by `rule_id`."""

    def __init__(self, candidate: Candidate, rule_id: str) -> None:
        self.standard = candidate.standard
        self.rule_id = rule_id
        parts = [part for check in candidate.checks for part in kind_of(check).expand(check)]
        self.checks = {
            source: [part for part in parts if source in kind_of(part).tried_on] for source in get_args(TrialSource)
        }
        self.trial = Trial(
            files=TrialCount(tried=0, hit=0),
            commits=TrialCount(tried=0, hit=0),
            commands=TrialCount(tried=0, hit=0),
            samples=[],
        )

    def as_standard(self, source: TrialSource) -> Standard:
        """A required standard with the candidate's reach, and with its checks for one source as the only rule."""
        rule = Rule(self.rule_id, checks=self.checks[source])
        return with_rules(self.standard._replace(binding="required"), [rule])

    def reads(self, scope: Scope, path: str) -> bool:
        looks_into_it = any(kind_of(check).looks_into(check, path) for check in self.checks["files"])
        return looks_into_it and scope.covers(self.standard, path)

    def count(self, source: TrialSource, case: _Case, verdict: Verdict) -> None:
        tally = self.trial[source]
        tally["tried"] += 1
        hits = (found for found in verdict.found if found.rule.id == self.rule_id and found.finding.is_certain)
        misses = (miss for miss in verdict.misses if miss.rule_id == self.rule_id)
        if hit := next(hits, None):
            tally["hit"] += 1
            if tally["hit"] <= _SAMPLES_A_SOURCE:
                self.trial["samples"].append(_sample(case, hit))
        elif miss := next(misses, None):
            tally["not_checked"] = tally.get("not_checked", 0) + 1
            tally.setdefault("why_not", excerpt(f"{case.name}: {miss.cause}"))


def _sample(case: _Case, hit: Violation) -> Sample:
    where = hit.location if case.name == hit.file else f"{case.name} {hit.location}".strip()
    is_secret = bool(hit.file and is_sensitive(hit.file))
    return {"where": where, "actual": "(hidden)" if is_secret else excerpt(hit.actual, _SAMPLE_CHARACTERS)}


def _file_cases(folder: WorkingFolder, root: str, paths: list[str]) -> Iterator[_Case]:
    for path in paths:
        real = os.path.realpath(os.path.join(root, path))
        if files.is_within(real, root) and os.path.isfile(real):  # A link may lead out of the project.
            file = from_disk(root, path, "create", decode=files.decode_utf8)
            yield _Case(path, Action(folder, given=[file]))


def _versions_in(changed: list[File]) -> dict[str, tuple[str, str]]:
    return {file.path: (file.before or "", file.text or "") for file in changed}


def _commit_cases(folder: WorkingFolder, root: str, limit: int) -> Iterator[_Case]:
    for commit in diffs.recent_commits(root, limit):
        subjects: list[Subject] = [Commit(commit.message), *commit.files]
        changed = [file for file in commit.files if file.action != "stage"]
        done: dict[str, FileAction] = {file.path: file.action or "modify" for file in changed}
        if done:
            work = Work(dict.fromkeys(done, 0), [], done, contents=Contents(_versions_in(changed)))
            subjects += [work, work.at("commit")]
        yield _Case(f"commit {commit.name[:8]}", Action(folder, given=subjects))


def _command_cases(scope: Scope, lines: list[str]) -> Iterator[_Case]:
    for line in lines:
        action = shell_action(WorkingFolder(scope.root, scope.root, Places(scope.project)), line)
        if not action.unreadable:
            yield _Case("command", action)


def _on_trial(scope: Scope, tried: list[_Tried], source: TrialSource) -> Scope:
    """The project's scope, with the candidates in place of its standards."""
    standards = [candidate.as_standard(source) for candidate in tried]
    return scope.narrowed(lambda there, _: standards if there.root == scope.root else [])


def try_checks(
    journal: Journal,
    scope: Scope,
    candidates: list[Candidate],
    commits: int = USUAL_COMMITS,
    progress: Progress | None = None,
    max_files: int = MAX_FILES,
) -> list[Trial]:
    """A trial for each candidate. Each file and commit is read and parsed once, however many checks there are."""
    if not scope.project:
        raise PalaceError("No project is known here, so there is nothing to try the checks on. Run this in one.")
    root = scope.root
    everyone = [_Tried(candidate, str(number)) for number, candidate in enumerate(candidates)]
    tried_on = {source: [tried for tried in everyone if tried.checks[source]] for source in get_args(TrialSource)}
    tracked = diffs.tracked_files(root) if tried_on["files"] else []
    paths = [path for path in tracked if any(tried.reads(scope, path) for tried in tried_on["files"])]
    sampled = sorted(random.Random(0).sample(paths, min(len(paths), max_files)))
    lines = runs.lines_run_in(journal, root)[-_MAX_COMMANDS:] if tried_on["commands"] else []
    commits = min(commits, MAX_COMMITS) if tried_on["commits"] else 0
    folder = WorkingFolder(root, root, Places(scope.project))
    sources: dict[TrialSource, Iterator[_Case]] = {
        "files": _file_cases(folder, root, sampled),
        "commits": _commit_cases(folder, root, commits),
        "commands": _command_cases(scope, lines),
    }
    done = 0
    for source, cases in sources.items():
        trial_scope = _on_trial(scope, tried_on[source], source)
        for case in cases:
            verdict = decide(case.action, trial_scope)
            for tried in tried_on[source]:
                if source != "files" or tried.reads(scope, case.name):
                    tried.count(source, case, verdict)
            done += 1
            if progress:
                progress(done, len(sampled) + commits + len(lines))
    for tried in everyone:
        if tried.trial["files"]["tried"] and len(sampled) < len(paths):
            tried.trial["files"]["sampled_from"] = len(paths)
    return [tried.trial for tried in everyone]


def try_checks_aside(scope: Scope, candidates: list[Candidate]) -> list[Trial]:
    """The same in another process, since a trial in a server would keep its hooks waiting for Python's lock."""
    return ChildProcess(_try_with_own_journal, scope, candidates).result()


def _try_with_own_journal(scope: Scope, candidates: list[Candidate]) -> list[Trial]:
    return try_checks(Journal(), scope, candidates)
