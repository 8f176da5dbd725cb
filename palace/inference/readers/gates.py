"""Read rules about what must have run, or changed too, before a commit, a push or the end of a turn."""

import re

from palace.checks.subjects import Block
from palace.inference.directive import Directive
from palace.inference.things import as_command, as_glob
from palace.inference.tokens import Token, named
from palace.inference.wordings import table

_MOST_COMMANDS = 4  # A longer list is mostly a menu.


def _command(token: Token) -> str | None:
    """One that can be run just as it is written. A tool's bare name may stand for a script that runs it."""
    if re.search(table("names")["placeholder"], token.text) or (token.style == "bare" and " " not in token.text):
        return None
    if re.search(r"\bcd ", token.text):
        return None
    parts = [as_command(token._replace(text=part.strip()), surely=True) for part in token.text.split("&&")]
    return " && ".join(filter(None, parts)) if all(parts) else None


def _fenced(code: str) -> list[Token]:
    """Empty if the block's comments show it to be a choice."""
    lines = [re.split(r"(?:^|\s)#", line, maxsplit=1) for line in code.replace("\\\n", " ").splitlines()]
    if any(re.search(table("names")["choice in a comment"], line[1]) for line in lines if line[1:]):
        return []
    return [named(line[0].strip(), "ticks") for line in lines if line[0].strip() and " install " not in line[0]]


def _commands_meant(directive: Directive) -> tuple[list[Token], bool]:
    """The commands, and whether any one of them will do."""
    subject = directive.subject
    listed = subject.take("@list")
    if listed and not (directive.code and listed.named[0].style == "bare"):
        return listed.named, listed.has("or")
    if examples := directive.clause.examples:
        return ([] if examples.has("@open-ended") else examples.named), examples.has("or")
    following = directive.rule[directive.rule.index(directive.clause) + 1 :]
    for clause in (*directive.earlier[-1:], *following[:1]):
        if clause.phrase.has("^ @list $") and clause.sentence == directive.clause.sentence:
            return clause.phrase.named, clause.phrase.has("or")
    return (_fenced(directive.code) if not following else []), False


def _changed_too(directive: Directive) -> list[Block]:
    keys = directive.moment.keys(directive.scope.exceptions)
    globs = [as_glob(token) for token in directive.subject.take("@update-files").named]
    return [{"check": "changed", **keys, "require": globs}] if globs and all(globs) and "when" in keys else []


def read(directive: Directive) -> list[Block]:
    if directive.bans or not directive.moment or directive.scope.places:
        return []
    offers_another_way = any(clause.phrase.has("^ or") for clause in directive.rule)
    if offers_another_way or directive.clause.phrase.has("@describes-a-command"):
        return []
    if directive.subject.has("@update-files"):
        return _changed_too(directive)
    tokens, any_will_do = _commands_meant(directive)
    commands = [command for token in tokens if (command := _command(token))]
    are_surely_run = directive.clause.phrase.has("@running") or all(
        " " in token.text or as_command(token) for token in tokens
    )
    if not (commands and are_surely_run) or len(commands) != len(tokens) or len(commands) > _MOST_COMMANDS:
        return []
    keys = directive.moment.keys(directive.scope.exceptions)
    if "when" not in keys and (kinds := directive.scope.language_globs()):
        keys["when"] = kinds
    groups = [commands] if any_will_do else [[command] for command in commands]
    return [{"check": "ran", "command": group, **keys} for group in groups]
