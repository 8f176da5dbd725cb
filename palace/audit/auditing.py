"""Count how often each rule applied in a project's past conversations, and how often it was broken."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import cast

from palace import cache, folders
from palace.audit.replaying import Replay
from palace.checks import engine
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check
from palace.checks.kinds.gate import GateCheck, relevant_changes
from palace.checks.subjects import File, Subject, Work
from palace.completion.quality import QualityGate
from palace.decision.checking import concerns
from palace.decision.deciding import decide
from palace.journal.records import AuditedRule, AuditReport, AuditSample
from palace.progress import Progress
from palace.project import clone_id
from palace.redact import excerpt, is_sensitive
from palace.standards.judgement import naming
from palace.standards.model import Rule, Standard
from palace.standards.scope import Scope
from palace.transcripts.reading import Transcripts
from palace.transcripts.steps import Step

_SAMPLES = 3
_SAMPLE_CHARACTERS = 160

RuleKey = tuple[str, str]  # A standard's key, and a rule's id.


def _is_about(scope: Scope, standard: Standard, check: Check, subject: Subject, triggers: set[str]) -> bool:
    """Whether a check has anything to say of a subject, be it good or bad."""
    kind = kind_of(check)
    if engine.reads_content(check):
        is_text = isinstance(subject, File) and subject.text is not None and kind.looks_into(check, subject.path)
        return is_text and concerns(scope, standard, subject)
    if triggers.isdisjoint(kind.triggers(check)) or not concerns(scope, standard, subject):
        return False
    if isinstance(subject, Work):
        return any(scope.covers(standard, path) for path in relevant_changes(cast(GateCheck, check), subject))
    return not isinstance(subject, File) or kind.looks_into(check, subject.path)


def _week_of(step: Step) -> str:
    day = date.fromtimestamp(step.at)
    return str(day - timedelta(days=day.weekday())) if step.at else ""


class Audit:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._rules: dict[RuleKey, tuple[Standard, Rule]] = {
            (standard.key, rule.id): (standard, rule)
            for standard in scope.standards
            for rule in standard.rules
            if standard.binding != "optional" and any(check.get("outcome") != "remind" for check in rule.checks)
        }
        self._checks = {
            key: [part for check in rule.checks for part in kind_of(check).expand(check)]
            for key, (_, rule) in self._rules.items()
        }
        self._applied: Counter[RuleKey] = Counter()
        self._broken: dict[RuleKey, Counter[str]] = {key: Counter() for key in self._rules}  # By week.
        self._samples: dict[RuleKey, list[AuditSample]] = {key: [] for key in self._rules}
        self._calls: set[int] = set()  # A forked conversation repeats those of the first.

    def of(self, transcripts: Transcripts, progress: Progress) -> AuditReport:
        for done, steps in enumerate(transcripts, 1):
            self._hold(steps)
            progress(done, len(transcripts))
        rules = sorted(map(self._row, self._rules), key=lambda row: (-row["broken"], -row["applied"]))
        return AuditReport(conversations=len(transcripts.sessions), rules=rules)

    def _hold(self, steps: Iterator[Step]) -> None:
        replay = None
        last_message = ""
        for step in steps:
            replay = replay or Replay(self._scope)
            if step.kind == "reply":
                last_message = step.text
            elif step.kind == "call" and not (step.call_id and hash((step.call_id, step.at)) in self._calls):
                self._calls.add(hash((step.call_id, step.at)))
                self._hold_call(replay, replay.moved_here(step))
            elif step.kind == "stop":
                self._hold_ending(replay, step, last_message)

    def _hold_call(self, replay: Replay, step: Step) -> None:
        action = replay.action_of(step)
        verdict = decide(action, self._scope)
        found = {(violation.standard.key, violation.rule.id): violation for violation in reversed(verdict.violations)}
        self._applied.update({*self._applying(action.given), *found})
        for key, violation in found.items():
            is_secret = bool(violation.file and violation.finding.line and is_sensitive(violation.file))
            where = violation.location or excerpt(action.what, _SAMPLE_CHARACTERS)
            self._note_broken(key, step, where, "(hidden)" if is_secret else violation.actual)

    def _applying(self, subjects: Sequence[Subject]) -> Iterator[RuleKey]:
        for subject in subjects:
            triggers = subject.triggers()
            for key, (standard, _) in self._rules.items():
                if any(_is_about(self._scope, standard, check, subject, triggers) for check in self._checks[key]):
                    yield key

    def _hold_ending(self, replay: Replay, step: Step, last_message: str) -> None:
        due = {(gate.standard, gate.rule): gate for gate in sorted(replay.due_gates(last_message), key=_is_unmet)}
        self._applied.update(due.keys())
        for key, gate in due.items():
            if _is_unmet(gate):
                self._note_broken(key, step, "the end of a turn", gate.standing.evidence)

    def _note_broken(self, key: RuleKey, step: Step, where: str, actual: str) -> None:
        if key not in self._rules:
            return
        self._broken[key][_week_of(step)] += 1
        samples = self._samples[key]
        if len(samples) < _SAMPLES:
            samples.append(
                AuditSample(conversation=step.session, where=where, actual=excerpt(actual, _SAMPLE_CHARACTERS))
            )

    def _row(self, key: RuleKey) -> AuditedRule:
        weeks = self._broken[key]
        return {
            **naming(*self._rules[key]),
            "applied": self._applied[key],
            "broken": weeks.total(),
            "samples": self._samples[key],
            "weeks": {week: times for week, times in sorted(weeks.items()) if week},
            "judged": False,
        }


def _is_unmet(gate: QualityGate) -> bool:
    return gate.state != "passed" and not gate.standing.is_unconfirmed


def keep_for_the_report(root: str, report: AuditReport) -> None:
    """`palace report` may be run by an agent, so it reads no conversation itself."""
    cache.save(folders.cache("audits", clone_id(root)), report)


def latest(root: str) -> AuditReport | None:
    return cast(AuditReport | None, cache.load(folders.cache("audits", clone_id(root)))) if root else None
