"""Keep a finding only if its rule was asked about, and its quote is in the work."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from palace import files
from palace.decision.exceptions import excuses_line
from palace.judging.diff import DiffLine, FileDiff
from palace.judging.question import GivenFinding
from palace.judging.rules import AskedRule, RulesToJudge
from palace.judging.work import WorkToJudge
from palace.redact import both_ends, excerpt, redact
from palace.standards.model import Rule, Standard

_QUOTE_CHARACTERS = 200
_REASON_CHARACTERS = 400


class JudgedFinding(NamedTuple):
    standard: Standard
    rule: Rule
    file: str  # Empty for a command or the last message.
    line: int | None
    quote: str
    is_added: bool  # Whether the quote is a line that now stands in the file.
    why: str
    sends_back: bool  # It is sure, and its rule is required.

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class _QuotedLine(NamedTuple):
    text: str
    file: str = ""
    line: int | None = None
    is_added: bool = False


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _spellings_of(quote: str) -> list[list[str]]:
    """Its lines as given, and without the signs that the question puts before them."""
    lines = [_squeezed(line) for line in quote.splitlines() if re.search(r"\w", line)]
    return [lines, [line.lstrip("+-> ") for line in lines]] if lines else []


def _line_with(quoted: list[str], diff: FileDiff, own_lines: set[int] | None) -> DiffLine | None:
    """A quote of several lines may take in unchanged ones. A whole line fits better than a part of one."""
    everything = _squeezed(redact("\n".join(line.text for hunk in diff.hunks for line in hunk)))
    if not all(part in everything for part in quoted):
        return None
    fitting = [
        line
        for part in quoted
        for line in diff.changed_lines
        if part in _squeezed(redact(line.text))
        and (own_lines is None or line.sign == "-" or own_lines.issuperset(files.line_hashes(line.text) or ()))
    ]
    return min(fitting, key=lambda line: (line.sign == "-", _squeezed(line.text) not in quoted), default=None)


class Verification:
    """Of the answer to one question."""

    def __init__(
        self, rules: RulesToJudge, asked: Sequence[AskedRule], work: WorkToJudge, diffs: Sequence[FileDiff]
    ) -> None:
        self._rules = rules
        self._asked = sorted(asked, key=lambda one: not one.is_required)
        self._work = work
        self._diffs = diffs

    def of(self, given: GivenFinding) -> JudgedFinding | None:
        meant = (asked for asked in self._asked if asked.rule.id == given.rule_id.strip("[] "))
        why = excerpt(given.why or "", _REASON_CHARACTERS)
        for asked in meant:
            if place := next(self._places_of(given, asked), None):
                quote = excerpt(place.text, _QUOTE_CHARACTERS)
                sends_back = given.sure and asked.is_required
                return JudgedFinding(*asked, place.file, place.line, quote, place.is_added, why, sends_back)
        return None

    def _places_of(self, given: GivenFinding, asked: AskedRule) -> Iterator[_QuotedLine]:
        """For something left out, a judge may name the file that lacks it, and quote another."""
        named = [diff for diff in self._diffs if diff.file.path == given.file]
        said = [*(ran.line for ran in self._work.commands), _squeezed(both_ends(self._work.last_message))]
        for quoted in _spellings_of(given.quote or ""):
            for diff in named or self._diffs:
                path = diff.file.path
                line = _line_with(quoted, diff, self._work.own_lines.get(path))
                if line and self._rules.holds_for(asked, path) and not _is_excused(diff, line, asked.rule):
                    yield _QuotedLine(line.text, path, line.number if diff.file.text else None, line.sign == "+")
            if not named and any(" ".join(quoted) in text for text in said):
                yield _QuotedLine(" ".join(quoted))


def _is_excused(diff: FileDiff, line: DiffLine, rule: Rule) -> bool:
    return bool(diff.file.text) and excuses_line(diff.file.text or "", line.number, rule.id)
