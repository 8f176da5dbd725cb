"""The files, folders and commands that a judgement rule names, and those that an action has in hand."""

import re
from collections.abc import Iterable, Iterator

from palace.english.words import listed
from palace.languages import language_of
from palace.standards.model import Rule, Standard

_PATH = r"[\w.@\[\]-]+(?:/[\w.@\[\]-]+)*"
_SETTINGS = (".json", ".toml", ".yaml", ".yml", ".md", ".mod", ".txt", "Makefile", "Dockerfile")
_WORD = r"[a-z][\w:.-]*"
# Nearly every task runs these, so one of them alone is no particular command.
_EVERYDAY = listed("git gh python node go cargo npm pnpm yarn bun uv pip make test time set export true false type env")


def _command_names(words: list[str]) -> list[str]:
    """`npm`, `npm run` and `npm run seed`, as far as plain words go."""
    plain = [word for at, word in enumerate(words[:3]) if all(re.fullmatch(_WORD, own) for own in words[: at + 1])]
    return [f"$ {' '.join(plain[:length])}" for length in range(1, len(plain) + 1)]


def comes_back(standard: Standard, rule: Rule) -> bool:
    """In a rule file every sentence is a rule, and its many descriptions do not."""
    from palace.english.orders import gives_order  # Few calls get this far.

    may_name = "`" in rule.text or "/" in rule.text
    return may_name and not rule.checks and (not standard.follows or gives_order(rule.text))


def names_in(rule: Rule) -> Iterator[str]:
    for span in re.findall(r"`([^`]+)`", rule.text):
        path = re.sub(r"^\.?/|/\*{0,2}$", "", span)
        if re.fullmatch(_PATH, path) and ("/" in span or language_of(path) or path.endswith(_SETTINGS)):
            yield path
        elif span not in _EVERYDAY:
            yield from (name for name in _command_names(span.split())[-1:] if name[2:] not in _EVERYDAY)
    yield from re.findall(r"(?<![\w`/:.(-])[\w.-]+(?:/[\w.-]+)*(?:/[\w-]+\.\w+|(?=/(?![\w`*])))", rule.text)


def names_in_hand(paths: Iterable[str], commands: Iterable[list[str]]) -> set[str]:
    """Each path with its file's name and the folders above it, and each command by its first words."""
    names = {name for words in commands for name in _command_names(words)}
    for parts in (path.split("/") for path in paths):
        names |= {parts[-1], *("/".join(parts[:depth]) for depth in range(1, len(parts) + 1))}
    return names
