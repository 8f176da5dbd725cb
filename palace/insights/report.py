"""The report's figures, and its Markdown form."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict

from palace.insights import figures
from palace.insights.figures import AgentFigures, RuleFigures, StandardFigures
from palace.insights.judge import JudgeFigures, judge_figures
from palace.insights.projects import StandardInProject, by_project
from palace.insights.suggestion import SuggestionRow
from palace.insights.suggestions import suggestions
from palace.journal.totals import Filter
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.vault import write
from palace.vault.folder import OWN_FOLDER
from palace.vault.markup import as_cell
from palace.vault.properties import compose_note

EMPTY = "Nothing has been recorded yet. Work with your agent, and come back; `palace install` connects one."
MOST_BROKEN = "Most broken rules"
_TOP = 10
_TABLE_ROWS = 25
_ACTIVITY = ("deliveries", "tokens", "blocked", "warned", "fixed", "waivers", "corrections")


class LinkedStandard(StandardFigures):
    link: str


class LinkedRule(RuleFigures):
    standard: str
    vault: str
    link: str


class InsightsReport(TypedDict):
    made: str
    empty: bool
    totals: dict[str, int]
    daily: dict[str, Counter[str]]
    standards: list[LinkedStandard]
    projects: list[StandardInProject]
    most_broken: list[LinkedRule]
    most_corrected: list[LinkedRule]
    costliest: list[LinkedStandard]
    agents: list[AgentFigures]
    judge: JudgeFigures
    suggestions: list[SuggestionRow]


class ReportTable(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[object]]


def _total(rows: Sequence[Mapping[str, object]], name: str) -> int:
    return sum(value for row in rows if isinstance(value := row[name], int))


def gather(library: Library, scope: Scope, only: Filter) -> InsightsReport:
    measured = figures.effectiveness(library.journal, scope, only, everywhere=True)
    standards: list[LinkedStandard] = [
        {**row, "link": scope.rulebook.link_to(row["vault"], row["standard"])} for row in measured
    ]
    rules: list[LinkedRule] = [
        {**rule, "standard": row["standard"], "vault": row["vault"], "link": row["link"]}
        for row in standards
        for rule in row["rules"]
    ]
    broken = [rule for rule in rules if rule["caught"]]
    corrected = [rule for rule in rules if rule["corrections"]]
    totals = {name: _total(standards, name) for name in (*_ACTIVITY, "checked_rules", "all_rules")}
    agents = figures.agents(library.journal, only)
    return {
        "made": time.strftime("%Y-%m-%d %H:%M"),
        "empty": not (agents or any(totals[name] for name in _ACTIVITY)),
        "totals": totals,
        "daily": figures.daily(library.journal, only),
        "standards": standards,
        "most_broken": sorted(broken, key=lambda rule: -rule["caught"])[:_TOP],
        "most_corrected": sorted(corrected, key=lambda rule: -rule["corrections"])[:_TOP],
        "projects": by_project(library.journal, scope, only),
        "costliest": sorted((row for row in standards if row["tokens"]), key=lambda row: -row["tokens"])[:_TOP],
        "agents": agents,
        "judge": judge_figures(library.journal, scope, only),
        "suggestions": [suggestion.row() for suggestion in suggestions(library, scope, only, measured)],
    }


def headline(report: InsightsReport) -> str:
    totals = report["totals"]
    checked = f"{totals['checked_rules']} of {totals['all_rules']} rules are checked."
    if report["empty"]:
        return f"{checked} {EMPTY}"
    return (
        f"{totals['blocked']:,} blocked, {totals['warned']:,} warned, {totals['fixed']:,} then fixed, "
        f"{totals['waivers']:,} waived, {totals['corrections']:,} corrected despite a rule. {checked}"
    )


def counts_in_words(evidence: Mapping[str, object]) -> str:
    counts = {name: value for name, value in evidence.items() if isinstance(value, int)}
    return ", ".join(f"{name.replace('_', ' ')} {value:,}" for name, value in counts.items())


def _rule_cells(row: RuleFigures) -> list[object]:
    return [row["rule"], row["rule_id"], row["caught"], row["fixed"], row["waivers"]]


def _project_cells(row: StandardInProject) -> list[object]:
    counts = (row["caught"], row["fixed"], row["corrections"], row["deliveries"], row["tokens"])
    return [row["project"] or "(none)", row["title"], *counts]


def _agent_cells(row: AgentFigures) -> list[object]:
    name = f"{row['agent']} (preferred)" if row["preferred"] else row["agent"]
    gates = f"{row['gates_passed']} of {row['gates']}"
    return [name, row["category"], row["runs"], gates, row["violations"], row["corrections"], row["mean_seconds"]]


def _suggestion_cells(row: SuggestionRow) -> list[object]:
    return [row["priority"], row["kind"], row["subject"], counts_in_words(row["evidence"]), row["change"]]


def _judge_table(judge: JudgeFigures) -> ReportTable:
    headers = ["Rule", "Id", "Findings", "Sent back", "Mended", "Dismissed", "Questions", "Tokens", "Seconds"]
    rows: list[list[object]] = [
        [
            *(row["rule"], row["rule_id"], row["findings"], row["sent_back"], row["mended"], row["dismissed"]),
            *(row["questions"], row["tokens"], row["seconds"]),
        ]
        for row in judge["rules"][:_TABLE_ROWS]
    ]
    if judge["questions"]:
        rows.append(
            ["In all", "", judge["findings"], "", "", "", judge["questions"], judge["tokens"], judge["seconds"]]
        )
    return ReportTable("The judge", headers, rows)


def tables(report: InsightsReport) -> list[ReportTable]:
    """Those that have rows."""
    scored = [row for row in report["standards"] if row["score"] is not None]
    made = [
        ReportTable(
            MOST_BROKEN, ["Rule", "Id", "Caught", "Fixed", "Waived"], list(map(_rule_cells, report["most_broken"]))
        ),
        ReportTable(
            "Corrected despite a rule",
            ["Rule", "Id", "Corrections", "Checked"],
            [
                [row["rule"], row["rule_id"], row["corrections"], "yes" if row["checked"] else "no"]
                for row in report["most_corrected"]
            ],
        ),
        ReportTable(
            "By project",
            ["Project", "Standard", "Caught", "Fixed", "Corrections", "Deliveries", "Tokens"],
            list(map(_project_cells, report["projects"][: 2 * _TABLE_ROWS])),
        ),
        _judge_table(report["judge"]),
        ReportTable(
            "Scores",
            ["Standard", "Score", "Trend"],
            [[row["title"], row["score"], row["trend"]] for row in scored[:_TABLE_ROWS]],
        ),
        ReportTable(
            "Agents",
            ["Agent", "Task", "Runs", "Gates passed", "Violations", "Corrections", "Mean seconds"],
            list(map(_agent_cells, report["agents"])),
        ),
        ReportTable(
            "Suggestions",
            ["Priority", "Kind", "About", "Evidence", "Change"],
            list(map(_suggestion_cells, report["suggestions"][:_TABLE_ROWS])),
        ),
    ]
    return [table for table in made if table.rows]


def _markdown(table: ReportTable) -> str:
    rows = [table.headers, ["---" for _ in table.headers], *(list(map(as_cell, row)) for row in table.rows)]
    return f"## {table.title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows)


def write_note(library: Library, report: InsightsReport) -> str:
    body = "\n\n".join([f"# Palace report, {report['made']}", headline(report), *map(_markdown, tables(report))])
    vault = library.vault(library.config.default)
    path = write.free_path(vault, f"{OWN_FOLDER}/Reports", f"Report {report['made'][:10]}")
    write.write_note(vault, path, compose_note({"type": "palace-report"}, body), None)
    return f"{vault.alias}:{path}"
