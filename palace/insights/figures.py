"""Counts from the journal. SQLite adds them up, so that a long history costs one pass."""

import re
import time
from collections import Counter, defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from palace.errors import PalaceError, one_of
from palace.insights.usage import CATEGORIES
from palace.journal import Journal
from palace.standards.rulebook import Scope
from palace.vault.note import fold

ENOUGH = 5  # Fewer observations than this give no score, trend or preference.
TREND_DAYS = 14
_DAY = 86400

Row = dict[str, Any]


def moment_of(since: str) -> float:
    if span := re.fullmatch(r"(\d{1,4}) ?([hdw])", since.strip().lower()):
        return time.time() - int(span[1]) * {"h": 3600, "d": _DAY, "w": 7 * _DAY}[span[2]]
    try:
        return datetime.fromisoformat(since.strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        raise PalaceError(
            f"Cannot read the date {since!r}. Use 2026-01-31, 2026-01-31T09:30, or 12h, 7d, 4w."
        ) from None


class Filter(NamedTuple):
    standard: str = ""
    agent: str = ""
    category: str = ""
    since: float = 0

    @classmethod
    def read(
        cls, scope: Scope, standard: str | None, agent: str | None, category: str | None, since: str | None
    ) -> "Filter":
        if category and category not in CATEGORIES:
            raise one_of("category", category, CATEGORIES)
        key = ""
        if standard:
            known = [each for each in scope.rulebook.standards if not scope.is_foreign(each)]
            wanted = fold(standard).removesuffix(".md")
            keys = (each.key for each in known if wanted in map(fold, (each.key[:-3], each.path[:-3], each.title)))
            if not (key := next(keys, "")):
                raise one_of("standard", standard, [each.path for each in known[:30]])
        return cls(key, agent or "", category or "", moment_of(since) if since else 0)


def field(name: str) -> str:
    return f"json_extract(data, '$.{name}')"


def tally(journal: Journal, kinds: tuple[str, ...], by: tuple[str, ...], only: Filter, *sums: str) -> list[Any]:
    """Rows of the `by` expressions, the count, and the total of each of `sums`."""
    tests = {
        "standard = ?": only.standard,
        f"{field('category')} = ?": only.category,
        "(agent || '/') LIKE ? || '/%'": only.agent,
    }
    where = "".join(f" AND {test}" for test, value in tests.items() if value)
    return journal.run(
        f"SELECT {', '.join([*by, 'count(*)', *(f'total({each})' for each in sums)])} FROM events"
        f" WHERE kind IN ({', '.join('?' * len(kinds))}) AND at >= ?{where} GROUP BY {', '.join(by)}",
        *kinds,
        only.since,
        *filter(None, tests.values()),
    )


def _judged(counts: Counter[str]) -> Row:
    caught, incidents = counts["blocked"] + counts["warned"], counts["recent"] + counts["earlier"]
    chances = max(caught, counts["waived"]) + counts["corrected"]
    change = counts["recent"] - counts["earlier"]
    trend = (
        "too little data"
        if incidents < ENOUGH
        else "steady"
        if abs(change) * 4 <= incidents
        else "rising"
        if change > 0
        else "falling"
    )
    return {
        "caught": caught,
        "blocked": counts["blocked"],
        "warned": counts["warned"],
        "fixed": counts["fixed"],
        "waivers": counts["waived"],
        "corrections": counts["corrected"],
        "score": round(min(counts["fixed"] / chances, 1), 2) if chances >= ENOUGH else None,
        "note": "" if chances >= ENOUGH else f"too little data to score: {chances} of {ENOUGH} observations",
        "trend": trend,
        "recent": counts["recent"],
        "earlier": counts["earlier"],
    }


def effectiveness(journal: Journal, scope: Scope, only: Filter, everywhere: bool = False) -> list[Row]:
    by_standard: dict[str, Counter[str]] = defaultdict(Counter)
    by_rule: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    period = f"min(CAST(({time.time()} - at) / {TREND_DAYS * _DAY} AS INT), 2)"
    kinds = ("blocked", "warned", "fixed", "waived", "corrected")
    for key, rule, kind, age, count in tally(journal, kinds, ("standard", "rule", "kind", period), only):
        for counts in (by_standard[key], by_rule[key, rule]):
            counts[kind] += count
            counts[("recent", "earlier", "old")[max(age, 0)]] += count * (kind not in ("fixed", "waived"))
    delivered = {key: rest for key, *rest in tally(journal, ("delivered",), ("standard",), only, field("tokens"))}
    rows = []
    for standard in scope.rulebook.standards:
        if (
            not standard.active
            or only.standard not in ("", standard.key)
            or (scope.is_foreign(standard) and not everywhere)
        ):
            continue
        deliveries, tokens = delivered.get(standard.key, (0, 0))
        rules = [
            {
                "rule_id": rule.id,
                "rule": rule.text[:200],
                "checked": bool(rule.checks),
                **_judged(by_rule[standard.key, rule.id]),
            }
            for rule in standard.rules
            if only.standard or (standard.key, rule.id) in by_rule
        ]
        about = {
            "standard": standard.path,
            "vault": standard.vault,
            "title": standard.title,
            "binding": standard.binding,
        }
        costs = {
            "deliveries": deliveries,
            "tokens": int(tokens),
            "checked_rules": sum(bool(rule.checks) for rule in standard.rules),
        }
        rules.sort(key=lambda row: -row["caught"] - row["corrections"])
        rows.append(
            about
            | costs
            | {"all_rules": len(standard.rules), **_judged(by_standard[standard.key]), "rules": rules[:40]}
        )
    return sorted(rows, key=lambda row: (-row["caught"], -row["tokens"], row["standard"]))


def agents(journal: Journal, only: Filter) -> list[Row]:
    by = ("agent", field("category"))
    mishaps = Counter(
        {
            (agent, category, kind): count
            for agent, category, kind, count in tally(journal, ("blocked", "warned", "corrected"), (*by, "kind"), only)
        }
    )
    sums = (field("gates"), field("passed"), field("seconds"), f"{field('seconds')} IS NOT NULL")
    runs = {
        (agent, category): rest
        for agent, category, *rest in tally(journal, ("run",), by, only._replace(standard=""), *sums)
    }
    rows = []
    for agent, category in sorted(runs.keys() | {key[:2] for key in mishaps}, key=str):
        count, gates, passed, seconds, timed = runs.get((agent, category), (0, 0, 0, 0, 0))
        rows.append(
            {
                "agent": agent,
                "category": category,
                "runs": count,
                "gates": int(gates),
                "gates_passed": int(passed),
                "violations": mishaps[agent, category, "blocked"] + mishaps[agent, category, "warned"],
                "corrections": mishaps[agent, category, "corrected"],
                "mean_seconds": round(seconds / timed, 1) if timed else None,
                "preferred": False,
            }
        )
    for category in {row["category"] for row in rows}:
        _prefer([row for row in rows if row["category"] == category])
    return rows


def _prefer(rivals: list[Row]) -> None:
    """Prefer an agent only if two have enough runs, and its mishaps a run are clearly fewer."""

    def mishaps(row: Row) -> float:
        return float((row["violations"] + row["corrections"] + row["gates"] - row["gates_passed"]) / row["runs"])

    ranked = sorted((row for row in rivals if row["runs"] >= ENOUGH), key=mishaps)
    clear = len(ranked) > 1 and mishaps(ranked[1]) - mishaps(ranked[0]) >= 0.25
    for row in rivals:
        row["preferred"] = clear and row is ranked[0]
        row["note"] = (
            ""
            if clear
            else "no clear difference"
            if len(ranked) > 1
            else f"too little data: two agents need {ENOUGH} runs each"
        )


def workflows(journal: Journal, only: Filter) -> list[Row]:
    habits = tally(journal, ("habit",), (field("command"), "project"), only)
    rows = [
        {"kind": "after edits", "commands": [command], "project": project, "count": count}
        for command, project, count in habits
    ]
    repeated = (
        "SELECT rule, project, count(*) FROM sightings WHERE signal = 'behaviour' AND at >= ? GROUP BY rule, project"
    )
    for rule, project, count in journal.run(repeated, only.since):
        kind = "sequence" if rule.startswith("Run") else "failure and fix"
        rows.append({"kind": kind, "commands": re.findall("`([^`]+)`", rule), "project": project, "count": count})
    return sorted(rows, key=lambda row: -row["count"])


def daily(journal: Journal, only: Filter) -> dict[str, Counter[str]]:
    """Blocks and corrections on each local day. A correction counts if a rule existed or it came before."""
    days: dict[str, Counter[str]] = {"blocked": Counter(), "corrected": Counter()}
    day = "date(at, 'unixepoch', 'localtime')"
    days["blocked"].update(dict(tally(journal, ("blocked",), (day,), only)))
    seen = set()
    for date, lesson, had_rule, count in sorted(
        tally(journal, ("corrected",), (day, field("lesson"), "standard != ''"), only), key=lambda row: row[0]
    ):
        days["corrected"][date] += count - (not had_rule and lesson not in seen)
        seen.add(lesson)
    return days
