"""Read demands that amount to a ban: a flag that must be given, a line length, the one tool to use."""

import re

from palace.checks.shell import tools
from palace.checks.shell.commands import parse_pattern
from palace.checks.subjects import Check
from palace.standards.prose import formats, lexicon, things
from palace.standards.prose.clauses import NEGATION, Clause, leftover
from palace.standards.prose.limits import Limits
from palace.standards.prose.sentences import MARK, Marked
from palace.standards.prose.vocabulary import GRAMMAR, PURPOSES, USING
from palace.words import listed


def needed_flag(marked: Marked, clauses: list[Clause], text: str) -> list[Check]:
    """ "Always pass §0 to §1", and "never run §1 without §0"."""
    negative = re.search(rf"\b(?:never|not)\b.*{MARK} without (?:the |passing )?{MARK}", text)
    positive = re.search(r"\b(?:always|must)\b", text) and not NEGATION.search(text)
    named = marked.named(text)
    flags = [each.text for each in named if things.is_flag(each)]
    wrappers = [each.text for each in named[1:] if each.text in tools.WRAPPERS]
    commands = [things.as_command(each, True) or "" for each in named if each.text not in flags + wrappers]
    if not (negative or positive) or len(flags + wrappers) != 1 or not commands or not all(commands):
        return []
    if leftover(text, GRAMMAR, USING, listed("always without when via prefix")):
        return []
    if any(each.role == "exception" for each in clauses):
        return []
    allowed = wrappers or [f"{command} {flags[0]}" for command in commands]
    return [{"check": "command", "forbid": commands, "allow": allowed}]


def line_length(marked: Marked) -> list[Check]:
    limits = Limits(marked)
    text = limits.take_places(limits.take_languages(marked.text))
    sizing = listed("keep line length max maximum most under fewer less exceed limit longer character char column wrap")
    limit = formats.length_limit(text)
    if not limit or "line" not in text or not limits.languages or leftover(re.sub(r"\d+", "", text), GRAMMAR, sizing):
        return []
    too_long = rf"^(?!.*://).{{{limit + 1},}}"
    return [{"check": "text", "forbid": [too_long], "paths": limits.paths(with_languages=True)}]


def sole_tool(marked: Marked, clauses: list[Clause]) -> list[Check]:
    """ "Only ever use pnpm" rules out installing with its rivals."""
    text = " ".join(clause.text for clause in clauses)
    named = [each.text for each in marked.named(text)]
    rivals = next((group for group in lexicon.RIVALS if len(named) == 1 and named[0] in group), ())
    insists = re.search(r"\b(?:only|always|exclusively)\b", text) and not NEGATION.search(text)
    if not rivals or not insists or leftover(text, GRAMMAR, USING, PURPOSES, listed("only always exclusively python")):
        return []
    others = [tool for tool in rivals if tool != parse_pattern(named[0]).program]
    return [
        {
            "check": "command",
            "forbid": [f"{tool} {verb}" for tool in others for verb in lexicon.PACKAGE_INSTALLS[tool].split()],
        }
    ]
