"""Put a piece of work to the judge, in as few questions as its size allows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from palace.agent.asking import AgentFailed, AgentUnavailable, Spent, UsersAgent
from palace.agent.together import ask_all, in_groups
from palace.checks.subjects import File
from palace.decision.waivers import Waivers
from palace.judging import question
from palace.judging.diff import FileDiff, diffs_of
from palace.judging.rules import AskedRule, RulesToJudge
from palace.judging.verifying import JudgedFinding, Verification
from palace.judging.withheld import withheld_paths
from palace.judging.work import WorkToJudge
from palace.standards.scope import Scope

DIFF_CHARACTERS = 80_000  # In one question.
_RULES_CHARACTERS = 80_000
_MOST_NAMED = 5


class _OneQuestion(NamedTuple):
    """What one question is about."""

    rules: list[AskedRule]
    diffs: list[FileDiff]


class Judgement(NamedTuple):
    findings: list[JudgedFinding]
    heard: list[AskedRule]  # The rules of the questions that were answered.
    left_out: list[str]  # What was not judged, and why.
    spent: Spent = Spent()
    is_unavailable: bool = False  # Whether another question would fail too.


def _named(paths: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(paths))
    more = f" and {len(distinct) - _MOST_NAMED:,} more" if len(distinct) > _MOST_NAMED else ""
    return ", ".join(distinct[:_MOST_NAMED]) + more


class Hearing:
    """The questions about one piece of work. Making them costs no token."""

    def __init__(self, scope: Scope, waivers: Waivers, work: WorkToJudge, most_questions: int) -> None:
        self._work = work
        self._rules = RulesToJudge(scope.about(file.path for file in work.files), waivers)
        self._left_out: list[str] = []
        withheld = withheld_paths(scope, work.files)
        parts = list(self._parts_of([file for file in work.files if file.path not in withheld]))
        self._parts = parts[:most_questions]
        if beyond := [diff.file.path for part in parts[most_questions:] for diff in part.diffs]:
            self._left_out.append(f"The limit is {most_questions} questions, which leaves out {_named(beyond)}.")
        self.questions = [question.about_work(part.rules, work, part.diffs) for part in self._parts]

    def _parts_of(self, changed: Sequence[File]) -> Iterator[_OneQuestion]:
        if unread := [file for file in changed if file.unreadable and self._rules.about([file.path])]:
            self._left_out.append(f"{_named(file.path for file in unread)}: {unread[0].unreadable}.")
        diffs = (diff for file in changed if not file.unreadable for diff in diffs_of(file, DIFF_CHARACTERS))
        for some_diffs in in_groups(diffs, lambda diff: len(diff.text), DIFF_CHARACTERS):
            rules = self._rules.about({diff.file.path for diff in some_diffs})
            for some_rules in in_groups(rules, lambda one: len(one.rule.text + one.rule.context), _RULES_CHARACTERS):
                yield _OneQuestion(some_rules, some_diffs)

    def hold(self, find_agent: Callable[[], UsersAgent], is_wanted: Callable[[], bool] = lambda: True) -> Judgement:
        """The agent is looked for only if there is something to ask."""
        if not self.questions:
            return Judgement([], [], self._left_out)
        try:
            agent = find_agent()
        except AgentUnavailable as error:
            return Judgement([], [], [str(error)], is_unavailable=True)
        answers = dict(ask_all(agent, "judge", self.questions, question.JudgesAnswer, is_wanted))
        is_unavailable = any(isinstance(answer, AgentUnavailable) for answer in answers.values())
        judgement = Judgement([], [], list(self._left_out), agent.spent, is_unavailable)
        findings: dict[tuple[str, str, str], JudgedFinding] = {}
        for number, answer in sorted(answers.items()):
            if isinstance(answer, AgentFailed):
                judgement.left_out.append(str(answer))
                continue
            rules, diffs = self._parts[number]
            judgement.heard.extend(rules)
            for found in filter(None, map(Verification(self._rules, rules, self._work, diffs).of, answer.findings)):
                findings.setdefault((found.rule.id, found.file, found.quote), found)
        return judgement._replace(findings=list(findings.values()), left_out=list(dict.fromkeys(judgement.left_out)))
