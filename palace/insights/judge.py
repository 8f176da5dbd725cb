"""What the judge has cost, and what it has found by each rule."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TypedDict

from palace.insights.suggestion import OFTEN, Suggestion
from palace.journal import totals
from palace.journal.database import Journal
from palace.journal.totals import Cost, Filter
from palace.standards.scope import Scope


class JudgedRule(TypedDict):
    """The cost is that of the questions that held the rule, beside others."""

    standard: str
    rule_id: str
    rule: str
    findings: int
    sent_back: int
    mended: int
    dismissed: int
    questions: int
    tokens: int
    seconds: int


class JudgeFigures(TypedDict):
    questions: int
    tokens: int
    seconds: int
    findings: int
    rules: list[JudgedRule]


def _by_rule(journal: Journal, scope: Scope, only: Filter) -> Iterator[JudgedRule]:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for key, rule_id, state, number in totals.findings(journal, only):
        counts[key, rule_id][state] = number
    costs = totals.cost_by_standard(journal, only)
    for (key, rule_id), states in counts.items():
        standard = scope.rulebook.find(key)
        cost = costs.get(key, Cost())
        yield JudgedRule(
            standard=key,
            rule_id=rule_id,
            rule=next((rule.text[:200] for rule in (standard.rules if standard else ()) if rule.id == rule_id), ""),
            findings=states["sent back"] + states["told"],
            sent_back=states["sent back"],
            mended=states["mended"],
            dismissed=states["dismissed"],
            questions=cost.questions,
            tokens=cost.tokens,
            seconds=cost.seconds,
        )


def judge_figures(journal: Journal, scope: Scope, only: Filter) -> JudgeFigures:
    rules = sorted(_by_rule(journal, scope, only), key=lambda row: -row["findings"])
    questions, tokens, seconds = totals.cost_by_job(journal, only).get("judge", Cost())
    findings = sum(row["findings"] for row in rules)
    return JudgeFigures(questions=questions, tokens=tokens, seconds=seconds, findings=findings, rules=rules)


def mostly_dismissed(journal: Journal, scope: Scope, only: Filter) -> Iterator[Suggestion]:
    for row in _by_rule(journal, scope, only):
        if row["rule"] and row["dismissed"] >= OFTEN and 2 * row["dismissed"] > row["sent_back"]:
            evidence = {"rule_id": row["rule_id"], "sent_back": row["sent_back"], "dismissed": row["dismissed"]}
            change = f"Take it from the judge with `palace mute {row['rule_id']}`; agents are still given it."
            yield Suggestion("stop judging", "high", row["rule"], evidence, change, standard=row["standard"])
