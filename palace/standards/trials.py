"""Try checks on a project's files, its recent commits, and the commands that agents ran. A trial changes nothing."""

import os
import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from palace.checks import diffs
from palace.checks.gather import WorkingFolder, from_disk
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check, Kind, TrialSource
from palace.checks.shell.commands import commands_in
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import CannotCheck, Commit, File, Finding, Subject, Work
from palace.errors import PalaceError
from palace.files import decode_utf8, is_within
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import Sample, Trial, TrialCount
from palace.progress import Progress
from palace.redact import excerpt, is_sensitive
from palace.standards.model import Standard
from palace.standards.rulebook import Scope
from palace.standards.validation import concerns, findings_of

MAX_FILES = 2000
USUAL_COMMITS = 50
MAX_COMMITS = 1000
_MAX_COMMANDS = 1000
_SAMPLES_A_SOURCE = 3


class Candidate(NamedTuple):
    """One rule's checks, and the standard whose scope limits them."""

    standard: Standard
    checks: list[Check]


class _Case(NamedTuple):
    name: str
    subjects: list[Subject]


class _Part(NamedTuple):
    check: Check
    kind: Kind[Any, Any]
    triggers: set[str]


class _TrialHit(NamedTuple):
    subject: Subject
    finding: Finding


class _Tried:
    def __init__(self, candidate: Candidate) -> None:
        self.standard = candidate.standard
        checks = [part for check in candidate.checks for part in kind_of(check).expand(check)]
        self._parts = [_Part(check, kind_of(check), set(kind_of(check).triggers(check))) for check in checks]
        self.trial = Trial(
            files=TrialCount(tried=0, hit=0),
            commits=TrialCount(tried=0, hit=0),
            commands=TrialCount(tried=0, hit=0),
            samples=[],
        )

    def parts_for(self, source: TrialSource) -> list[_Part]:
        return [part for part in self._parts if source in part.kind.tried_on]


def _sample(case: _Case, hit: _TrialHit) -> Sample:
    path = hit.subject.path if isinstance(hit.subject, File) else ""
    located = f"{path}:{hit.finding.line}" if path and hit.finding.line else path
    where = located if case.name == path else f"{case.name} {located}".strip()
    return {"where": where, "actual": "(hidden)" if path and is_sensitive(path) else excerpt(hit.finding.actual, 160)}


class _TrialRun:
    def __init__(self, scope: Scope, root: str, candidates: list[Candidate]) -> None:
        self._scope, self._folder = scope, WorkingFolder(root, root)
        self.tried = list(map(_Tried, candidates))

    def wants(self, source: TrialSource) -> bool:
        return any(tried.parts_for(source) for tried in self.tried)

    def reads(self, path: str) -> bool:
        return any(self._parts_reading(tried, path) for tried in self.tried)

    def _parts_reading(self, tried: _Tried, path: str) -> list[_Part]:
        if not self._scope.covers(tried.standard, path):
            return []
        return [part for part in tried.parts_for("files") if part.kind.looks_into(part.check, path)]

    def judge(self, source: TrialSource, case: _Case) -> None:
        triggers = {subject: subject.triggers() for subject in case.subjects}
        for tried in self.tried:
            parts = self._parts_reading(tried, case.name) if source == "files" else tried.parts_for(source)
            if not parts:
                continue
            tally = tried.trial[source]
            tally["tried"] += 1
            if hit := self._first_hit(tried.standard, parts, case.name, triggers, tally):
                tally["hit"] += 1
                if tally["hit"] <= _SAMPLES_A_SOURCE:
                    tried.trial["samples"].append(_sample(case, hit))

    def _first_hit(
        self, standard: Standard, parts: list[_Part], name: str, triggers: dict[Subject, set[str]], tally: TrialCount
    ) -> _TrialHit | None:
        for part, (subject, own) in product(parts, triggers.items()):
            if own.isdisjoint(part.triggers) or not concerns(self._scope, standard, subject):
                continue
            try:
                findings = findings_of(self._scope, standard, part.check, subject, self._folder.locate)
                if found := [finding for finding in findings if finding.is_certain]:
                    return _TrialHit(subject, found[0])
            except CannotCheck as error:
                tally["not_checked"] = tally.get("not_checked", 0) + 1
                tally.setdefault("why_not", excerpt(f"{name}: {error}", 200))
        return None


def _file_cases(root: str, paths: list[str]) -> Iterator[_Case]:
    for path in paths:
        # A link may lead out of the project.
        if is_within(os.path.realpath(os.path.join(root, path)), root) and os.path.isfile(os.path.join(root, path)):
            file = from_disk(root, path, "create", decode=decode_utf8)
            yield _Case(path, [File(path, "create") if file.is_binary else file])


def _commit_cases(root: str, limit: int) -> Iterator[_Case]:
    for commit in diffs.recent_commits(root, limit):
        changed = [file for file in commit.files if file.action != "stage"]
        actions = {file.path: file.action or "modify" for file in changed}
        gates = [Work(dict.fromkeys(actions, 0), [], actions, moment) for moment in ("finish", "commit") if actions]
        readable = [File(file.path, file.action) if file.is_binary else file for file in commit.files]
        yield _Case(f"commit {commit.name[:8]}", [Commit(commit.message), *readable, *gates])


def _commands_run(journal: Journal, root: str) -> list[str]:
    sessions = [
        session
        for session, folder in slots.STARTED_IN.all(journal).items()
        if is_within(os.path.realpath(folder), root)
    ]
    sessions += [session for session, worked_in in slots.WORKED_IN.all(journal).items() if worked_in == root]
    owners = dict.fromkeys([root, *sessions, slots.ACTIVE_SESSION.get(journal, root) or ""])
    owners |= dict.fromkeys(f"{session} {root}" for session in list(owners))
    lines = dict.fromkeys(run.line for owner in owners for run in slots.RUNS.of(owner).all(journal).values())
    return list(lines)[-_MAX_COMMANDS:]


def _command_cases(root: str, lines: list[str]) -> Iterator[_Case]:
    for line in lines:
        with suppress(Unparsable):
            yield _Case("command", WorkingFolder(root, root).subjects_of(commands_in(line)))


def try_checks(
    journal: Journal,
    scope: Scope,
    candidates: list[Candidate],
    commits: int = USUAL_COMMITS,
    progress: Progress | None = None,
    max_files: int = MAX_FILES,
) -> list[Trial]:
    """Each file and commit is read and parsed once, however many checks there are."""
    if not scope.project:
        raise PalaceError("No project is known here, so there is nothing to try the checks on. Run this in one.")
    root = scope.project.root
    run = _TrialRun(scope, root, candidates)
    paths = list(filter(run.reads, diffs.tracked_files(root))) if run.wants("files") else []
    chosen = sorted(random.Random(0).sample(paths, min(len(paths), max_files)))
    lines = _commands_run(journal, root) if run.wants("commands") else []
    commits = min(commits, MAX_COMMITS) if run.wants("commits") else 0
    sources: dict[TrialSource, Iterator[_Case]] = {
        "files": _file_cases(root, chosen),
        "commits": _commit_cases(root, commits),
        "commands": _command_cases(root, lines),
    }
    cases = ((source, case) for source, found in sources.items() for case in found)
    for done, (source, case) in enumerate(cases, 1):
        run.judge(source, case)
        if progress:
            progress(done, len(chosen) + commits + len(lines))
    for tried in run.tried:
        if tried.trial["files"]["tried"] and len(chosen) < len(paths):
            tried.trial["files"]["sampled_from"] = len(paths)
    return [tried.trial for tried in run.tried]


def breaks_most_commits(trial: Trial) -> bool:
    return trial["commits"]["hit"] * 2 > trial["commits"]["tried"] >= 3


def in_words(trial: Trial) -> str:
    tallies = {"files": trial["files"], "commits": trial["commits"], "commands": trial["commands"]}
    parts = [f"{tally['hit']:,} of {tally['tried']:,} {name}" for name, tally in tallies.items() if tally["tried"]]
    if not parts:
        return "nothing here to try it on"
    sampled = f" (a sample of {trial['files']['sampled_from']:,} files)" if "sampled_from" in trial["files"] else ""
    missed = sum(tally.get("not_checked", 0) for tally in tallies.values())
    return f"hits {', '.join(parts)}{sampled}" + (f"; {missed:,} could not be checked" if missed else "")
