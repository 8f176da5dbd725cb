"""Have the user's agent write the checks of rule files. Each answer is kept as it comes, so that none is paid twice."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, cast

from pydantic import BaseModel

from palace import files
from palace.agent.asking import AgentFailed, UsersAgent
from palace.agent.together import ask_all
from palace.authoring import questions
from palace.authoring.proposing import is_settled, prove
from palace.checks.kinds.base import Check
from palace.decision.rule_trials import RuleTrial
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import WrittenChecks
from palace.progress import Progress
from palace.standards import trial_results
from palace.standards.in_place.privacy import private_rule_ids
from palace.standards.marking import listed_under_titles, marked_parts
from palace.standards.model import Rule, Standard
from palace.standards.scope import Scope

MOST_QUESTIONS = 400  # In one run.
_PART_CHARACTERS = 14_000
_MENDED_AT_A_TIME = 25
_MOST_DOUBTS = 8
_UNTRIED = "It has not been tried yet."
_AS_IT_IS = WrittenChecks(checks=None, given=None, doubts=[])

RuleTrier = Callable[[list[tuple[Standard, Rule]]], list[RuleTrial]]


class _WrittenEntry(BaseModel):
    rule_id: str
    check: Any = None


class _WrittenAnswer(BaseModel):
    checks: list[_WrittenEntry]


class _Question(NamedTuple):
    standard: Standard
    rules: list[Rule]
    text: str


class CheckWriting:
    def __init__(self, journal: Journal, scope: Scope, standards: list[Standard]) -> None:
        self._journal = journal
        self._scope = scope
        self._standards = standards
        self.failures: list[str] = []

    def _key(self, standard: Standard) -> str:
        return files.fingerprint(self._scope.name, standard.follows)

    def _written_for(self, standard: Standard) -> dict[str, WrittenChecks]:
        return slots.WRITTEN_CHECKS.get(self._journal, self._key(standard)) or {}

    def _keep(self, standard: Standard, written: dict[str, WrittenChecks]) -> None:
        slots.WRITTEN_CHECKS.put(self._journal, self._key(standard), self._written_for(standard) | written)
        self._journal.insist()

    def _open_rules(self, standard: Standard) -> Iterator[tuple[Rule, WrittenChecks]]:
        """Those that the agent has answered for, and that nobody has given a check since."""
        written = self._written_for(standard)
        rules = {rule.id: rule for rule in standard.rules if rule.id in written and not is_settled(standard, rule)}
        return ((rule, written[rule.id]) for rule in rules.values())

    @cached_property
    def _facts(self) -> str:
        return questions.facts_of(self._scope.root)

    @cached_property
    def first_questions(self) -> list[_Question]:
        """About the rules that are new or changed. What is private is never sent."""
        found = []
        for standard in self._standards:
            private = private_rule_ids(standard)
            left_out = private | self._written_for(standard).keys()
            for part in marked_parts(standard, _PART_CHARACTERS):
                rules = [rule for rule in part.rules if rule.id not in left_out and not is_settled(standard, rule)]
                shown = part.text if rules == part.rules and not private else listed_under_titles(rules)
                if rules:
                    found.append(_Question(standard, rules, questions.for_writing(standard, self._facts, shown, rules)))
        return found

    @property
    def has_doubts(self) -> bool:
        return any(written["doubts"] for standard in self._standards for _, written in self._open_rules(standard))

    def write(self, agent: UsersAgent, progress: Progress) -> None:
        if more := len(self.first_questions[MOST_QUESTIONS:]):
            self.failures.append(f"One run puts {MOST_QUESTIONS} questions. Run it again for the other {more}.")
        for question, entries in self._answers(agent, self.first_questions[:MOST_QUESTIONS], progress):
            unanswered = {rule.id: _AS_IT_IS for rule in question.rules}
            proved = {rule_id: _proved(given, question.standard) for rule_id, given in entries.items()}
            self._keep(question.standard, unanswered | proved)

    def find_doubts(self, try_rules: RuleTrier) -> None:
        """Try what has been proved. The project's files and commits are work that it has accepted."""
        untried = [
            (standard, rule._replace(checks=cast(list[Check], written["checks"])), written)
            for standard in self._standards
            for rule, written in self._open_rules(standard)
            if written["doubts"] == [_UNTRIED]
        ]
        trials = try_rules([(standard, rule) for standard, rule, _ in untried])
        for (standard, rule, written), tried in zip(untried, trials, strict=True):
            hit = [check for check in tried.checks if check["trial"] and check["trial"]["samples"]]
            doubts = [" ".join(" ".join(trial_results.lines_about(check, _MOST_DOUBTS)).split()) for check in hit]
            self._keep(standard, {rule.id: written | {"doubts": doubts}})

    def mend(self, agent: UsersAgent, progress: Progress) -> None:
        """Each check goes back once. One that fails again is dropped."""
        for question, entries in self._answers(agent, list(self._mending_questions()), progress):
            earlier = self._written_for(question.standard)
            latest = {rule.id: earlier[rule.id] for rule in question.rules}
            latest |= {rule_id: _proved(given, question.standard) for rule_id, given in entries.items()}
            self._keep(question.standard, {rule_id: written | {"doubts": []} for rule_id, written in latest.items()})

    def _mending_questions(self) -> Iterator[_Question]:
        for standard in self._standards:
            doubted = [(rule, written) for rule, written in self._open_rules(standard) if written["doubts"]]
            for start in range(0, len(doubted), _MENDED_AT_A_TIME):
                some = doubted[start : start + _MENDED_AT_A_TIME]
                yield _Question(
                    standard, [rule for rule, _ in some], questions.for_mending(standard, self._facts, some)
                )

    def _answers(
        self, agent: UsersAgent, asked: list[_Question], progress: Progress
    ) -> Iterator[tuple[_Question, dict[str, list[Any]]]]:
        """Each question that was answered, with the checks for those rules that it was about."""
        progress(0, len(asked))
        answers = ask_all(agent, "checks", [question.text for question in asked], _WrittenAnswer)
        for done, (number, answer) in enumerate(answers, 1):
            question = asked[number]
            if isinstance(answer, AgentFailed):
                self.failures.append(str(answer))
            else:
                yield question, _by_rule(answer, {rule.id for rule in question.rules})
            progress(done, len(asked))

    def ready_checks(self) -> dict[str, dict[str, list[Check]]]:
        """By standard and rule id. An empty list takes away what Palace has inferred."""
        return {
            standard.key: {
                rule.id: cast(list[Check], written["checks"])
                for rule, written in self._open_rules(standard)
                if written["checks"] is not None and not written["doubts"] and (written["checks"] or rule.checks)
            }
            for standard in self._standards
        }

    def unproved(self) -> int:
        """How many rules are without the check that the agent gave them."""
        rules = (written for standard in self._standards for _, written in self._open_rules(standard))
        return sum(bool(written["doubts"] or (written["given"] and written["checks"] is None)) for written in rules)

    def note_as_answered(self) -> None:
        """The user has had their say on the ready checks, so those are not offered again."""
        for standard in self._standards:
            if done := [rule_id for rule_id, written in self._written_for(standard).items() if not written["doubts"]]:
                self._keep(standard, dict.fromkeys(done, _AS_IT_IS))


def _by_rule(answer: _WrittenAnswer, asked_about: set[str]) -> dict[str, list[Any]]:
    entries: dict[str, list[Any]] = {}
    for entry in answer.checks:
        if entry.rule_id in asked_about:
            given = entry.check if isinstance(entry.check, list) else [entry.check]
            entries.setdefault(entry.rule_id, []).extend(check for check in given if check is not None)
    return entries


def _proved(given: list[Any], standard: Standard) -> WrittenChecks:
    checks, errors = prove(given, standard)
    if errors:
        return WrittenChecks(checks=None, given=given, doubts=errors[:_MOST_DOUBTS])
    return WrittenChecks(checks=[dict(check) for check in checks], given=given, doubts=[_UNTRIED] if checks else [])
