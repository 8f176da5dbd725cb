"""`Palace/Status.md`: what needs the user, a line for each standard, and below that, folded, what is checked."""

from collections import Counter, defaultdict

from palace.authoring.lint import opening_cost
from palace.dashboard.waiting import WaitingItem, bullets_of
from palace.decision.waivers import mutes
from palace.journal import totals
from palace.journal.totals import Filter
from palace.standards.library import Library
from palace.standards.model import LEVELS, Standard
from palace.vault.folder import REVIEW_NOTE
from palace.vault.markup import as_cell, as_written

_CLOSING = "Palace writes this note, and replaces any edit. To change a rule, follow the link to its standard."
_MOST_PROBLEMS = 10
_MOST_RULES = 100  # Of one standard.
_WEEK = 7 * 86400


class StatusNote:
    def __init__(self, library: Library, alias: str, vaults: list[str]) -> None:
        """It stands in the vault `alias`, and shows those of `vaults`."""
        self._library = library
        self._alias = alias
        self._vaults = vaults
        self._muted = {mute.rule_id for mute in mutes(library.journal) if not mute.path}
        self._catches: dict[str, Counter[str]] = defaultdict(Counter)
        for incidents in totals.incidents(library.journal, Filter(), _WEEK):
            if incidents.kind in ("blocked", "warned"):
                self._catches[incidents.standard][incidents.rule] += incidents.number

    def _link(self, vault: str, path: str) -> str:
        """Wikilinks do not cross vaults."""
        name = path.removesuffix(".md").rpartition("/")[2]
        if vault == self._alias and not {*"[]|#^"} & {*path}:
            return f"[[{path.removesuffix('.md')}|{name}]]"
        return f"[{as_written(name)}]({self._library.rulebook.link_to(vault, path)})"

    def _needs(self, waiting: list[WaitingItem]) -> str:
        problems = [problem for problem in self._library.rulebook.problems if problem.vault in ("", *self._vaults)]
        lines = [f"- [[{REVIEW_NOTE[:-3]}|Review]]: {len(waiting):,} waiting for your yes."] if waiting else []
        for problem in problems[:_MOST_PROBLEMS]:
            place = [self._link(problem.vault, problem.path)] if problem.path.endswith(".md") else []
            place += [f"line {problem.line}"] if problem.line else []
            lines.append(f"- {', '.join(place)}{': ' if place else ''}{as_written(problem.message)}")
        if more := len(problems[_MOST_PROBLEMS:]):
            lines.append(f"- And {more:,} more problems, which `palace lint` lists.")
        return _callout("[!warning] Needs you", lines) if lines else _callout("[!success] Nothing needs you", [])

    def _row(self, standard: Standard) -> str:
        cells = [
            self._link(standard.vault, standard.path).replace("|", r"\|"),
            as_cell(standard.binding if standard.active else standard.status),
            f"{sum(bool(rule.checks) for rule in standard.rules):,} of {len(standard.rules):,}",
            f"{self._catches[standard.key].total():,}",
            f"{opening_cost(standard):,}" if standard.required and standard.active and not standard.follows else "",
        ]
        return f"| {' | '.join(cells)} |"

    def _table(self, standards: list[Standard]) -> list[str]:
        head = ["| Standard | Level | Rules checked | Catches | Tokens a conversation |", "|---|---|--:|--:|--:|"]
        return [*head, *map(self._row, standards)]

    def _checks(self, standard: Standard) -> str:
        checked = [rule for rule in standard.rules if rule.checks or rule.fault]
        lines = []
        for rule in checked[:_MOST_RULES]:
            lines += bullets_of(self._library, standard, rule)
            muted = "**Muted.** " if rule.id in self._muted else ""
            lines.append(f"  - {muted}Catches: {self._catches[standard.key][rule.id]:,}. Id: `{rule.id}`")
        lines += [f"- And {len(checked) - _MOST_RULES:,} more."] if checked[_MOST_RULES:] else []
        return _callout(f"[!check]- {as_written(standard.title)} ({len(checked):,})", lines) if checked else ""

    def body(self, waiting: list[WaitingItem]) -> str:
        standards = [standard for standard in self._library.rulebook.standards if standard.vault in self._vaults]
        standards.sort(key=lambda standard: (not standard.active, LEVELS.index(standard.binding), standard.path))
        binding = [standard for standard in standards if standard.active and standard.binding != "optional"]
        others = [standard for standard in standards if standard not in binding]
        parts = ["# Palace status", self._needs(waiting)]
        parts.append("\n".join(self._table(binding)) if binding else "No standard binds yet.")
        if others:
            parts.append(_callout(f"[!note]- Optional, or not in force ({len(others):,})", ["", *self._table(others)]))
        if checks := list(filter(None, map(self._checks, standards))):
            parts += ["## What is checked", *checks]
        return "\n\n".join([*parts, _CLOSING])


def _callout(title: str, lines: list[str]) -> str:
    return "\n".join(f"> {line}" for line in (title, *lines))
