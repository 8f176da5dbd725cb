"""Show rules to a model, each behind its id."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from palace.standards.model import Rule, Standard

_OPENING_WORDS = 5
_FURTHEST_CHARACTERS = 20_000  # From one rule to the next.


class MarkedPart(NamedTuple):
    text: str
    rules: list[Rule]


def _start_of(rule: Rule, text: str, after: int) -> int | None:
    """Its heading may have lent it a ban, and a table's head a name for each cell. Neither stands in its own line."""
    own_text = rule.text.partition(": ")[2]
    spellings = [("", rule.text), ("", own_text), (r"(?<=^\|) *", own_text.partition("; ")[0])]
    for before, words in ((before, spelling.split()) for before, spelling in spellings):
        opening = re.compile(before + r"[\s>]+".join(map(re.escape, words[:_OPENING_WORDS])), re.MULTILINE)
        if words and (found := opening.search(text, after, after + _FURTHEST_CHARACTERS)):
            return found.start()
    return None


def _pieces(standard: Standard) -> Iterable[tuple[str, Rule | None]]:
    """The text, cut before each rule's line. A rule that cannot be found in it is written out."""
    text = standard.content
    position = 0
    rule_so_far: Rule | None = None
    was_found = False
    marked = ""
    for rule in standard.rules:
        start = _start_of(rule, text, position + was_found)
        if start is None:
            start = cut = (text.find("\n", position) + 1 or len(text)) if was_found else position
            opening = f"[{rule.id}] {rule.text}\n"
            was_found = False
        else:
            line_start = text.rfind("\n", 0, start) + 1
            cut = start if was_found and line_start <= position else line_start
            opening = f"{text[cut:start]}[{rule.id}] "
            was_found = True
        yield (marked + text[position:cut]).removesuffix("\n") + "\n", rule_so_far
        marked = opening
        position = start
        rule_so_far = rule
    yield marked + text[position:], rule_so_far


def marked_parts(standard: Standard, most_characters: int) -> list[MarkedPart]:
    """A standard's whole text in parts, with each rule behind its id."""
    parts = [MarkedPart("", [])]
    for piece, rule in _pieces(standard):
        piece = piece[:most_characters]
        if rule and parts[-1].rules and len(parts[-1].text) + len(piece) > most_characters:
            parts.append(MarkedPart(f"(Continued, under: {titles_of(rule)})\n", []))
        parts[-1] = MarkedPart(parts[-1].text + piece, parts[-1].rules + ([rule] if rule else []))
    return parts


def titles_of(rule: Rule) -> str:
    return rule.context.partition("\n")[0]


def _unlisted_surroundings(rule: Rule, nearby: list[Rule]) -> str:
    around = " ".join(rule.context.partition("\n")[2].split())
    for listed in nearby:
        around = around.replace(" ".join(listed.text.split()), "…")
    return around if re.search(r"\w", around) else ""


def listed_under_titles(rules: Iterable[Rule]) -> str:
    """Just these rules, and what each needs in order to be understood."""
    distinct = list({rule.id: rule for rule in rules}.values())
    lines = []
    last_titles = None
    for at, rule in enumerate(distinct):
        if titles_of(rule) != last_titles:
            last_titles = titles_of(rule)
            lines.append(f"\n## {last_titles}")
        lines.append(f"[{rule.id}] {rule.text}")
        if around := _unlisted_surroundings(rule, distinct[max(at - 2, 0) : at + 3]):
            lines.append(f"    (It stands with: {around})")
    return "\n".join(lines).strip()
