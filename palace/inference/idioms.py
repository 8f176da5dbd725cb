"""Things that rules name in everyday words, each with its check. They are listed in `data/idioms.yaml`."""

from collections.abc import Iterator
from functools import cache

from palace.checks.subjects import Block
from palace.inference.directive import Directive
from palace.inference.phrase import Phrase
from palace.inference.wordings import table, vocabulary, words_in


def _filled(value: object, said: Phrase) -> object:
    """`#` stands for the number in the rule."""
    if isinstance(value, list):
        return [_filled(item, said) for item in value]
    if value == "#":
        return said.number
    return value.replace("{#}", f"{{{said.number}}}") if isinstance(value, str) and "{#}" in value else value


@cache
def _cues(wording: str) -> frozenset[str]:
    """A subject holds one of these words if the wording fits it, or else a named thing. It spares compiling most."""
    return words_in(wording) - vocabulary("") | ({""} if "`" in wording or "'" in wording else set())


def take_idioms(directive: Directive, family: str) -> Iterator[Block]:
    present = {"" if token.is_named else token.word for token in directive.subject.tokens}
    for idiom in table("idioms")[family]:
        wording = idiom.get(f"{directive.polarity}s")
        if wording and present & _cues(wording) and (said := directive.subject.take_all(wording)):
            keys = {key: _filled(value, said) for key, value in idiom.items() if key not in ("bans", "demands")}
            yield {"check": "recipe", **keys} if "use" in keys else keys
