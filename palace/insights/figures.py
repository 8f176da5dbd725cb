"""What the journal's counts say about each standard, rule and agent."""

import re
import time
from collections import Counter, defaultdict
from datetime import datetime
from typing import Literal, NamedTuple, TypedDict

from palace.errors import PalaceError, one_of
from palace.insights.usage import CATEGORIES
from palace.journal import totals
from palace.journal.database import Journal
from palace.journal.totals import Deliveries, Filter, Runs
from palace.standards.model import Standard
from palace.standards.scope import Scope
from palace.vault.note import fold

ENOUGH = 5  # Fewer observations than this give no score, trend or preference.
TREND_DAYS = 14
_DAY = 86400
_PERIODS = ("recent", "earlier", "old")

Trend = Literal["too little data", "steady", "rising", "falling"]


class Judged(TypedDict):
    caught: int
    blocked: int
    warned: int
    fixed: int
    waivers: int
    corrections: int
    score: float | None
    note: str
    trend: Trend
    recent: int
    earlier: int


class RuleFigures(Judged):
    rule_id: str
    rule: str
    checked: bool


class StandardFigures(Judged):
    standard: str
    vault: str
    title: str
    binding: str
    deliveries: int
    tokens: int
    checked_rules: int
    all_rules: int
    rules: list[RuleFigures]


class AgentFigures(TypedDict):
    agent: str
    category: str
    runs: int
    gates: int
    gates_passed: int
    violations: int
    corrections: int
    mean_seconds: float | None
    preferred: bool
    note: str


class Workflow(NamedTuple):
    kind: Literal["after edits", "failure and fix"]
    commands: list[str]
    project: str
    times: int


def moment_of(since: str) -> float:
    if span := re.fullmatch(r"(\d{1,4}) ?([hdw])", since.strip().lower()):
        return time.time() - int(span[1]) * {"h": 3600, "d": _DAY, "w": 7 * _DAY}[span[2]]
    try:
        return datetime.fromisoformat(since.strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        raise PalaceError(
            f"Cannot read the date {since!r}. Use 2026-01-31, 2026-01-31T09:30, or 12h, 7d, 4w."
        ) from None


def _key_of(scope: Scope, name: str) -> str:
    for standard in scope.visible:
        if fold(name).removesuffix(".md") in map(fold, (standard.key[:-3], standard.path[:-3], standard.title)):
            return standard.key
    raise one_of("standard", name, [standard.path for standard in scope.visible[:30]])


def read_filter(
    scope: Scope, since: str | None, standard: str | None = None, agent: str | None = None, category: str | None = None
) -> Filter:
    if category and category not in CATEGORIES:
        raise one_of("category", category, CATEGORIES)
    return Filter(
        _key_of(scope, standard) if standard else "", agent or "", category or "", moment_of(since) if since else 0
    )


def _trend(recent: int, earlier: int) -> Trend:
    if recent + earlier < ENOUGH:
        return "too little data"
    if abs(recent - earlier) * 4 <= recent + earlier:
        return "steady"
    return "rising" if recent > earlier else "falling"


def _judged(counts: Counter[str]) -> Judged:
    caught = counts["blocked"] + counts["warned"]
    chances = max(caught, counts["waived"]) + counts["corrected"]
    return {
        "caught": caught,
        "blocked": counts["blocked"],
        "warned": counts["warned"],
        "fixed": counts["fixed"],
        "waivers": counts["waived"],
        "corrections": counts["corrected"],
        "score": round(min(counts["fixed"] / chances, 1), 2) if chances >= ENOUGH else None,
        "note": "" if chances >= ENOUGH else f"too little data to score: {chances} of {ENOUGH} observations",
        "trend": _trend(counts["recent"], counts["earlier"]),
        "recent": counts["recent"],
        "earlier": counts["earlier"],
    }


def _standard_figures(
    standard: Standard, by_rule: dict[str, Counter[str]], delivered: Deliveries, every_rule: bool
) -> StandardFigures:
    rules: list[RuleFigures] = [
        {
            "rule_id": rule.id,
            "rule": rule.text[:200],
            "checked": bool(rule.checks),
            **_judged(by_rule.get(rule.id, Counter())),
        }
        for rule in standard.rules
        if every_rule or rule.id in by_rule
    ]
    return {
        "standard": standard.path,
        "vault": standard.vault,
        "title": standard.title,
        "binding": standard.binding,
        "deliveries": delivered.number,
        "tokens": int(delivered.tokens),
        "checked_rules": sum(bool(rule.checks) for rule in standard.rules),
        "all_rules": len(standard.rules),
        **_judged(sum(by_rule.values(), Counter())),
        "rules": sorted(rules, key=lambda row: -row["caught"] - row["corrections"])[:40],
    }


def effectiveness(journal: Journal, scope: Scope, only: Filter, everywhere: bool = False) -> list[StandardFigures]:
    counted: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for incidents in totals.incidents(journal, only, TREND_DAYS * _DAY):
        counts = counted[incidents.standard][incidents.rule]
        counts[incidents.kind] += incidents.number
        if incidents.kind not in ("fixed", "waived"):
            counts[_PERIODS[incidents.periods_ago]] += incidents.number
    delivered = totals.deliveries(journal, only)
    rows = [
        _standard_figures(
            standard, counted[standard.key], delivered.get(standard.key, Deliveries()), bool(only.standard)
        )
        for standard in (scope.rulebook.standards if everywhere else scope.visible)
        if standard.active and only.standard in ("", standard.key)
    ]
    return sorted(rows, key=lambda row: (-row["caught"], -row["tokens"], row["standard"]))


def agents(journal: Journal, only: Filter) -> list[AgentFigures]:
    violations = totals.by_agent_and_category(journal, ("blocked", "warned"), only)
    corrections = totals.by_agent_and_category(journal, ("corrected",), only)
    all_runs = totals.runs(journal, only)
    rows = []
    for agent, category in sorted({*all_runs, *violations, *corrections}, key=str):
        runs = all_runs.get((agent, category), Runs())
        rows.append(
            AgentFigures(
                agent=agent,
                category=category,
                runs=runs.number,
                gates=int(runs.gates),
                gates_passed=int(runs.gates_passed),
                violations=violations.get((agent, category), 0),
                corrections=corrections.get((agent, category), 0),
                mean_seconds=round(runs.seconds / runs.timed, 1) if runs.timed else None,
                preferred=False,
                note="",
            )
        )
    for category in {row["category"] for row in rows}:
        _prefer([row for row in rows if row["category"] == category])
    return rows


def _mishaps_a_run(row: AgentFigures) -> float:
    return (row["violations"] + row["corrections"] + row["gates"] - row["gates_passed"]) / row["runs"]


def _prefer(rivals: list[AgentFigures]) -> None:
    """Prefer an agent only if two have enough runs, and its mishaps a run are clearly fewer."""
    ranked = sorted((row for row in rivals if row["runs"] >= ENOUGH), key=_mishaps_a_run)
    if len(ranked) < 2:
        note = f"too little data: two agents need {ENOUGH} runs each"
    elif _mishaps_a_run(ranked[1]) - _mishaps_a_run(ranked[0]) < 0.25:
        note = "no clear difference"
    else:
        note, ranked[0]["preferred"] = "", True
    for row in rivals:
        row["note"] = note


def workflows(journal: Journal, only: Filter) -> list[Workflow]:
    found = [
        Workflow("after edits", [what], project, times)
        for what, project, times in totals.commands_after_edits(journal, only)
    ]
    for rule, project, times in totals.behaviour(journal, only):
        found.append(Workflow("failure and fix", re.findall("`([^`]+)`", rule), project, times))
    found = [workflow for workflow in found if only.alone_in in (None, workflow.project)]
    return sorted(found, key=lambda workflow: -workflow.times)


def daily(journal: Journal, only: Filter) -> dict[str, Counter[str]]:
    """Blocks and corrections on each local day. A correction counts if a rule existed or it came before."""
    corrected, seen = Counter[str](), set()
    for day, lesson, had_rule, number in totals.corrections_by_day(journal, only):
        corrected[day] += number if had_rule or lesson in seen else number - 1
        seen.add(lesson)
    return {"blocked": Counter(totals.blocks_by_day(journal, only)), "corrected": corrected}
