"""The report as one self-contained page: no scripts, and nothing fetched."""

from collections import Counter
from datetime import date, timedelta
from html import escape
from pathlib import Path
from typing import NamedTuple

from palace.insights.report import EMPTY, MOST_BROKEN, InsightsReport, ReportTable, tables
from palace.journal.records import AuditReport

_COLUMNS = 30
_WEEKS = 12
_AUDITED_RULES = 15
_RULE_CHARACTERS = 120


class _Bar(NamedTuple):
    label: str
    link: str
    value: float
    words: str


def _section(title: str, inner: str, otherwise: str = "Nothing yet.") -> str:
    return f"<section><h2>{escape(title)}</h2>{inner or f'<p>{escape(otherwise)}</p>'}</section>"


def _bars(rows: list[_Bar], full: float = 0) -> str:
    longest = full or max((bar.value for bar in rows), default=0) or 1
    return "".join(
        f'<div class="bar"><div><a href="{escape(link)}" '
        f'title="{escape(label)}">{escape(label)}</a><small>{escape(words)}</small></div>'
        f'<div class="track"><i style="width:{100 * value / longest:.0f}%"></i></div></div>'
        for label, link, value, words in rows
    )


def _timeline(daily: dict[str, Counter[str]]) -> str:
    days = [date.fromisoformat(day) for counts in daily.values() for day, count in counts.items() if count]
    if not days:
        return ""
    last = max(*days, date.today())
    step = max(1, -(-((last - min(days)).days + 1) // _COLUMNS))
    starts = [last - timedelta(days=step * (_COLUMNS - at) - 1) for at in range(_COLUMNS)]
    series = {
        kind: [sum(counts[str(start + timedelta(days=n))] for n in range(step)) for start in starts]
        for kind, counts in daily.items()
    }
    top = max(max(values) for values in series.values())
    parts = [
        f'<line x1="44" x2="1000" y1="{y}" y2="{y}"/><text x="38" y="{y + 4}" text-anchor="end">{value:,}</text>'
        for y, value in ((10, top), (160, 0))
    ]
    for shift, (kind, values) in enumerate(series.items()):
        parts += [
            f'<rect class="{kind}" x="{50 + at * 31.6 + shift * 12:.0f}" y="{160 - 150 * value / top:.1f}" width="11" '
            f'height="{150 * value / top:.1f}" rx="2"><title>{starts[at]}: {value} {kind}</title></rect>'
            for at, value in enumerate(values)
            if value
        ]
    parts += [
        f'<text x="{62 + at * 31.6:.0f}" y="180" text-anchor="middle">{starts[at]:%d %b}</text>'
        for at in range(4, _COLUMNS, 5)
    ]
    period = "day" if step == 1 else f"{step} days"
    legend = (
        '<p><span class="blocked">■</span> blocks &nbsp; <span class="corrected">■</span> repeated corrections, '
        f"each {period}</p>"
    )
    return (
        '<svg viewBox="0 0 1010 186" role="img" aria-label="Blocks and repeated corrections over '
        f'time">{"".join(parts)}</svg>{legend}'
    )


def _cell(tag: str, value: object) -> str:
    if isinstance(value, int):
        value = f"{value:,}"
    return f"<{tag}>{'' if value is None else escape(str(value))}</{tag}>"


def _table(table: ReportTable) -> str:
    head = "".join(_cell("th", header) for header in table.headers)
    rows = ["".join(_cell("td", value) for value in row) for row in table.rows]
    return _section(table.title, f"<table>{''.join(f'<tr>{row}</tr>' for row in [head, *rows])}</table>")


def _tiles(totals: dict[str, int]) -> str:
    share = f"{totals['checked_rules'] / totals['all_rules']:.0%}" if totals["all_rules"] else "No"
    tiles = [
        (f"{totals['blocked']:,}", "blocked"),
        (f"{totals['warned']:,}", "warned"),
        (f"{totals['fixed']:,}", "then fixed"),
        (f"{totals['corrections']:,}", "corrected despite a rule"),
        (f"{totals['tokens']:,}", f"tokens in {totals['deliveries']:,} deliveries"),
        (share, f"checked: {totals['checked_rules']:,} of {totals['all_rules']:,} rules"),
    ]
    return "".join(f"<section><b>{figure}</b><p>{words}</p></section>" for figure, words in tiles)


def _charts(report: InsightsReport) -> str:
    broken = [
        _Bar(row["rule"], row["link"], row["caught"], f"{row['caught']:,} caught, {row['fixed']:,} fixed")
        for row in report["most_broken"]
    ]
    costs = [
        _Bar(row["title"], row["link"], row["tokens"], f"{row['tokens']:,} in {row['deliveries']:,}")
        for row in report["costliest"]
    ]
    checked = []
    for row in sorted(report["standards"], key=lambda row: -row["all_rules"])[:10]:
        if rules := row["all_rules"]:
            checked.append(
                _Bar(row["title"], row["link"], row["checked_rules"] / rules, f"{row['checked_rules']} of {rules}")
            )
    return (
        _section(MOST_BROKEN, _bars(broken))
        + _section("Tokens by standard, and deliveries", _bars(costs))
        + _section("Rules that are checked", _bars(checked, full=1), "No standard has rules yet.")
        + _section("Runs by agent", _bars(_runs_by_agent(report)))
    )


def _runs_by_agent(report: InsightsReport) -> list[_Bar]:
    runs, violations = Counter[str](), Counter[str]()
    for row in report["agents"]:
        runs[row["agent"]] += row["runs"]
        violations[row["agent"]] += row["violations"]
    return [
        _Bar(agent, "#agents", number, f"{number:,} runs, {violations[agent]:,} violations")
        for agent, number in runs.most_common(10)
    ]


def _audit(audit: AuditReport | None) -> str:
    """A row for each rule that was broken, with a column for each week."""
    if not audit:
        return _section("Past conversations", "", "Run palace audit to see what your rules would have caught.")
    broken = [row for row in audit["rules"] if row["broken"]][:_AUDITED_RULES]
    mondays = [date.fromisoformat(week) for row in broken for week in row["weeks"]] or [date.today()]
    weeks = [max(mondays) - timedelta(weeks=back) for back in reversed(range(_WEEKS))]
    weeks = [week for week in weeks if week >= min(mondays)]
    top = max((times for row in broken for times in row["weeks"].values()), default=1)
    head = "".join(f"<th>{week:%d %b}</th>" for week in weeks)
    rows = [
        f"<tr>{_cell('td', row['requirement'][:_RULE_CHARACTERS])}<td>{row['broken']:,} of {row['applied']:,}</td>"
        + "".join(_column(row["weeks"].get(str(week), 0), top) for week in weeks)
        + "</tr>"
        for row in broken
    ]
    chart = f'<table class="weeks"><tr><th>Rule</th><th>Broken</th>{head}</tr>{"".join(rows)}</table>' if rows else ""
    return _section(
        f"What the rules would have caught in {audit['conversations']:,} past conversations", chart, "Nothing."
    )


def _column(times: int, top: int) -> str:
    return (
        f'<td><small>{times}</small><i style="height:{2 + 26 * times / top:.0f}px"></i></td>' if times else "<td></td>"
    )


def render(report: InsightsReport, audit: AuditReport | None) -> str:
    body = [
        f"<h1>Palace report</h1><p>{escape(report['made'])}. Each rule and standard links to its note in Obsidian.</p>",
        _section("No history yet", "", EMPTY.replace("`", "")) if report["empty"] else "",
        f'<div class="tiles">{_tiles(report["totals"])}</div>',
        _audit(audit),
        _section("Blocks and repeated corrections", _timeline(report["daily"])),
        f'<div class="pair">{_charts(report)}</div><div id="agents"></div>',
        *(_table(table) for table in tables(report) if table.title != MOST_BROKEN),
    ]
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>Palace report</title><style>{style}</style></head><body>{''.join(body)}</body></html>\n"
    )
