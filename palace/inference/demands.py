"""Read demands that amount to a ban: a flag that must be given, a line length, the one tool to use."""

import re

from palace.checks.shell import tools
from palace.checks.shell.commands import parse_pattern
from palace.checks.subjects import Block
from palace.english.rivals import TOOLS
from palace.english.words import listed
from palace.inference import formats, lexicon, mentions
from palace.inference.clauses import NEGATION, Clause, leftover
from palace.inference.limits import Limits
from palace.inference.sentences import MARK, Marked
from palace.inference.vocabulary import GRAMMAR, PURPOSES, USING


def needed_flag(marked: Marked, clauses: list[Clause], text: str) -> list[Block]:
    """ "Always pass §0 to §1", and "never run §1 without §0"."""
    negative = re.search(rf"\b(?:never|not)\b.*{MARK} without (?:the |passing )?{MARK}", text)
    positive = re.search(r"\b(?:always|must)\b", text) and not NEGATION.search(text)
    named = marked.named(text)
    flags = [each.text for each in named if mentions.is_flag(each)]
    wrappers = [each.text for each in named[1:] if each.text in tools.WRAPPERS]
    commands = [mentions.as_command(each, True) or "" for each in named if each.text not in flags + wrappers]
    if not (negative or positive) or len(flags + wrappers) != 1 or not commands or not all(commands):
        return []
    if leftover(text, GRAMMAR, USING, listed("always without when via prefix")):
        return []
    if any(each.role == "exception" for each in clauses):
        return []
    allowed = wrappers or [f"{command} {flags[0]}" for command in commands]
    return [{"check": "command", "forbid": commands, "allow": allowed}]


def line_length(marked: Marked) -> list[Block]:
    limits = Limits(marked)
    text = limits.take_places(limits.take_languages(marked.text))
    sizing = listed("keep line length max maximum most under fewer less exceed limit longer character char column wrap")
    limit = formats.length_limit(text)
    if not limit or "line" not in text or not limits.languages or leftover(re.sub(r"\d+", "", text), GRAMMAR, sizing):
        return []
    too_long = rf"^(?!.*://).{{{limit + 1},}}"
    return [{"check": "text", "forbid": [too_long], "paths": limits.paths(with_languages=True)}]


def sole_tool(marked: Marked, clauses: list[Clause]) -> list[Block]:
    """ "Only ever use pnpm" rules out installing with its rivals."""
    text = " ".join(clause.text for clause in clauses)
    named = [each.text for each in marked.named(text)]
    installs = len(named) == 1 and named[0] in lexicon.PACKAGE_INSTALLS
    group = next((group for group in TOOLS if installs and named[0] in group), ())
    rivals = [tool for tool in group if tool in lexicon.PACKAGE_INSTALLS]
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
