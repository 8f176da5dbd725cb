"""The report as one self-contained page: no scripts, and nothing fetched."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from html import escape
from typing import Any

from palace.insights.report import EMPTY, Report, tables

_COLUMNS = 30
_STYLE = """
:root{color-scheme:light dark;--page:#f6f5f2;--card:#fff;--ink:#1f1d28;--soft:#66637a;--line:#e4e1ea;--one:#6a4fd8;--two:#c96a12}
@media(prefers-color-scheme:dark){:root{--page:#16151c;--card:#211f2a;--ink:#ecebf3;--soft:#a3a0b6;--line:#353244;--one:#a08cff;--two:#f0a552}}
*{box-sizing:border-box}body{margin:0 auto;max-width:1100px;padding:32px 20px;background:var(--page);color:var(--ink);font:15px/1.5 system-ui,sans-serif}
h1{margin:0;font-size:26px}h2{margin:0 0 12px;font-size:16px}p{margin:4px 0;color:var(--soft)}a{color:inherit;text-decoration-color:var(--line)}a:hover{color:var(--one)}
.tiles,.pair{display:grid;gap:14px;margin-top:14px}.tiles{grid-template-columns:repeat(auto-fit,minmax(150px,1fr))}.pair{grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr))}
section{background:var(--card);border:1px solid var(--line);border-radius:10px;padding:16px 18px;min-width:0}body>section{margin-top:14px;overflow-x:auto}
.tiles b{display:block;font-size:28px;line-height:1.2}.bar{margin:9px 0}.bar div{display:flex;justify-content:space-between;gap:12px}
.bar a,.bar span{overflow:hidden;text-overflow:ellipsis;white-space:nowrap}.bar small{color:var(--soft);white-space:nowrap}
.track{height:7px;background:var(--line);border-radius:4px}.track i{display:block;background:var(--one);border-radius:4px}
svg{width:100%;height:auto}svg text{fill:var(--soft);font-size:12px}svg line{stroke:var(--line)}.blocked{fill:var(--one);color:var(--one)}.corrected{fill:var(--two);color:var(--two)}
table{width:100%;border-collapse:collapse}th,td{padding:6px 10px 6px 0;text-align:left;border-top:1px solid var(--line);font-variant-numeric:tabular-nums}th{color:var(--soft);font-weight:500;border:0}
"""


def _section(title: str, inner: str, otherwise: str = "Nothing yet.") -> str:
    return f"<section><h2>{escape(title)}</h2>{inner or f'<p>{escape(otherwise)}</p>'}</section>"


def _bars(rows: Sequence[tuple[str, str, float, str]], full: float = 0) -> str:
    """Each row is a label, its link, its value and the words beside it."""
    longest = full or max((row[2] for row in rows), default=0) or 1
    return "".join(
        f'<div class="bar"><div><a href="{escape(link)}" title="{escape(label)}">{escape(label)}</a><small>{escape(words)}</small></div>'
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
    series = {kind: [sum(counts[str(start + timedelta(days=n))] for n in range(step)) for start in starts] for kind, counts in daily.items()}
    top = max(max(values) for values in series.values())
    parts = [f'<line x1="44" x2="1000" y1="{y}" y2="{y}"/><text x="38" y="{y + 4}" text-anchor="end">{value:,}</text>' for y, value in ((10, top), (160, 0))]
    for shift, (kind, values) in enumerate(series.items()):
        parts += [
            f'<rect class="{kind}" x="{50 + at * 31.6 + shift * 12:.0f}" y="{160 - 150 * value / top:.1f}" width="11" '
            f'height="{150 * value / top:.1f}" rx="2"><title>{starts[at]}: {value} {kind}</title></rect>'
            for at, value in enumerate(values)
            if value
        ]
    parts += [f'<text x="{62 + at * 31.6:.0f}" y="180" text-anchor="middle">{starts[at]:%d %b}</text>' for at in range(4, _COLUMNS, 5)]
    period = "day" if step == 1 else f"{step} days"
    legend = f'<p><span class="blocked">■</span> blocks &nbsp; <span class="corrected">■</span> repeated corrections, each {period}</p>'
    return f'<svg viewBox="0 0 1010 186" role="img" aria-label="Blocks and repeated corrections over time">{"".join(parts)}</svg>{legend}'


def _table(headers: list[str], rows: list[list[Any]]) -> str:
    def line(tag: str, cells: list[Any]) -> str:
        texts = (f"{cell:,}" if isinstance(cell, int) else str("" if cell is None else cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    return f"<table>{line('th', headers)}{''.join(line('td', row) for row in rows)}</table>"


def render(report: Report) -> str:
    totals = report["totals"]
    share = f"{totals['checked_rules'] / totals['all_rules']:.0%}" if totals["all_rules"] else "No"
    tiles = [
        (f"{totals['blocked']:,}", "blocked"),
        (f"{totals['warned']:,}", "warned"),
        (f"{totals['fixed']:,}", "then fixed"),
        (f"{totals['waivers']:,}", "waived"),
        (f"{totals['tokens']:,}", f"tokens in {totals['deliveries']:,} deliveries"),
        (share, f"checked: {totals['checked_rules']:,} of {totals['all_rules']:,} rules"),
    ]
    broken = [(row["rule"], row["link"], row["caught"], f"{row['caught']:,} caught, {row['fixed']:,} fixed") for row in report["most_broken"]]
    costs = [(row["title"], row["link"], row["tokens"], f"{row['tokens']:,} in {row['deliveries']:,}") for row in report["costliest"]]
    largest = sorted((row for row in report["standards"] if row["all_rules"]), key=lambda row: -row["all_rules"])[:10]
    checked = [(row["title"], row["link"], row["checked_rules"] / row["all_rules"], f"{row['checked_rules']} of {row['all_rules']}") for row in largest]
    runs = Counter[str]()
    mishaps = Counter[str]()
    for row in report["agents"]:
        runs[row["agent"]] += row["runs"]
        mishaps[row["agent"]] += row["violations"]
    agents = [(agent, "#agents", count, f"{count:,} runs, {mishaps[agent]:,} violations") for agent, count in runs.most_common(10)]
    body = [
        f"<h1>Palace report</h1><p>{escape(report['made'])}. Each rule and standard links to its note in Obsidian.</p>",
        _section("No history yet", "", EMPTY.replace("`", "")) if report["empty"] else "",
        '<div class="tiles">' + "".join(f"<section><b>{figure}</b><p>{words}</p></section>" for figure, words in tiles) + "</div>",
        _section("Blocks and repeated corrections", _timeline(report["daily"])),
        '<div class="pair">',
        _section("Most broken rules", _bars(broken)),
        _section("Tokens by standard, and deliveries", _bars(costs)),
        _section("Rules that are checked", _bars(checked, full=1), "No standard has rules yet."),
        _section("Runs by agent", _bars(agents)),
        '</div><div id="agents"></div>',
        *(_section(title, _table(headers, rows)) for title, headers, rows in tables(report) if title != "Most broken rules"),
    ]
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>Palace report</title><style>{_STYLE}</style></head><body>{''.join(body)}</body></html>\n"
    )
