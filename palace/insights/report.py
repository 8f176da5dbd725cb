"""The report's figures, and its Markdown form."""

import re
import time
from typing import Any

from palace.insights import figures
from palace.insights.figures import Filter
from palace.insights.suggestions import suggestions
from palace.standards.library import Library
from palace.standards.rulebook import Scope
from palace.vault import write
from palace.vault.folder import OWN_FOLDER
from palace.vault.properties import compose_note

EMPTY = (
    "Nothing has been recorded yet. Run `palace install claude-code` (or another client), work with your agent, "
    "and come back."
)
_TOP = 10

Report = dict[str, Any]
Table = tuple[str, list[str], list[list[Any]]]


def gather(library: Library, scope: Scope, only: Filter) -> Report:
    standards = figures.effectiveness(library.journal, scope, only, everywhere=True)
    for row in standards:
        row["link"] = scope.rulebook.link_to(row["vault"], row["standard"])
    names = (
        "deliveries",
        "tokens",
        "blocked",
        "warned",
        "fixed",
        "waivers",
        "corrections",
        "checked_rules",
        "all_rules",
    )
    broken = [
        rule | {key: row[key] for key in ("standard", "vault", "link")}
        for row in standards
        for rule in row["rules"]
        if rule["caught"]
    ]
    totals = {name: sum(row[name] for row in standards) for name in names}
    agents = figures.agents(library.journal, only)
    return {
        "made": time.strftime("%Y-%m-%d %H:%M"),
        "empty": not (agents or any(totals[name] for name in names[:-2])),
        "totals": totals,
        "daily": figures.daily(library.journal, only),
        "standards": standards,
        "most_broken": sorted(broken, key=lambda rule: -rule["caught"])[:_TOP],
        "costliest": sorted((row for row in standards if row["tokens"]), key=lambda row: -row["tokens"])[:_TOP],
        "agents": agents,
        "suggestions": [each.row() for each in suggestions(library, scope, only, standards)],
    }


def headline(report: Report) -> str:
    totals = report["totals"]
    checked = f"{totals['checked_rules']} of {totals['all_rules']} rules are checked."
    if report["empty"]:
        return f"{checked} {EMPTY}"
    return (
        f"{totals['blocked']:,} blocked, {totals['warned']:,} warned, {totals['fixed']:,} then fixed, "
        f"{totals['waivers']:,} waived, {totals['corrections']:,} corrected despite a rule. {checked}"
    )


def counts_in_words(evidence: dict[str, Any]) -> str:
    return ", ".join(
        f"{name.replace('_', ' ')} {value:,}" for name, value in evidence.items() if isinstance(value, int)
    )


def tables(report: Report) -> list[Table]:
    """Those that have rows."""
    active = [row for row in report["standards"] if row["deliveries"] or row["caught"] or row["corrections"]][:25]
    made: list[Table] = [
        (
            "Most broken rules",
            ["Rule", "Id", "Caught", "Fixed", "Waived"],
            [[row[key] for key in ("rule", "rule_id", "caught", "fixed", "waivers")] for row in report["most_broken"]],
        ),
        (
            "Standards",
            ["Standard", "Deliveries", "Tokens", "Caught", "Fixed", "Corrections", "Score", "Trend"],
            [
                [
                    *(row[key] for key in ("title", "deliveries", "tokens", "caught", "fixed", "corrections")),
                    "too little data" if row["score"] is None else row["score"],
                    row["trend"],
                ]
                for row in active
            ],
        ),
        (
            "Agents",
            ["Agent", "Task", "Runs", "Gates passed", "Violations", "Corrections", "Mean seconds"],
            [
                [
                    row["agent"] + " (preferred)" * row["preferred"],
                    row["category"],
                    row["runs"],
                    f"{row['gates_passed']} of {row['gates']}",
                    row["violations"],
                    row["corrections"],
                    row["mean_seconds"],
                ]
                for row in report["agents"]
            ],
        ),
        (
            "Suggestions",
            ["Priority", "Kind", "About", "Evidence", "Change"],
            [
                [row["priority"], row["kind"], row["subject"], counts_in_words(row["evidence"]), row["change"]]
                for row in report["suggestions"][:25]
            ],
        ),
    ]
    return [table for table in made if table[2]]


def _cell(value: Any) -> str:
    return re.sub(r"([\\`*_\[\]<>|#%$!~=])", r"\\\1", " ".join(str("" if value is None else value).split()))


def write_note(library: Library, report: Report) -> str:
    lines = [f"# Palace report, {report['made']}", "", headline(report)]
    for title, headers, rows in tables(report):
        lines += [
            "",
            f"## {title}",
            "",
            *(
                f"| {' | '.join(row)} |"
                for row in [headers, ["---"] * len(headers), *([*map(_cell, row)] for row in rows)]
            ),
        ]
    vault = library.vault(library.config.default)
    path = write.free_path(vault, f"{OWN_FOLDER}/Reports", f"Report {report['made'][:10]}")
    write.write_note(vault, path, compose_note({"type": "palace-report"}, "\n".join(lines)), None)
    return f"{vault.alias}:{path}"
