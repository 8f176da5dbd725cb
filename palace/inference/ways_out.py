"""Find what the rest of a rule's paragraph takes back: a condition, an exception, or the user's word."""

from typing import Literal

from palace.english.orders import sentences
from palace.inference.phrase import Phrase
from palace.inference.statement import Statement

WayOut = Literal["none", "the user's word", "other"]


def way_out_in(phrases: list[Phrase]) -> WayOut:
    found: WayOut = "none"
    for phrase in phrases:
        if phrase.has("(even (if|when)|no exception)"):
            continue
        if phrase.has("@users-word"):
            found = "the user's word"
        elif phrase.has("@way-out"):
            return "other"
    return found


def sentences_around(statement: Statement) -> tuple[list[Phrase], list[Phrase]]:
    """The other sentences of its paragraph: those before it, and those after."""
    before, _, after = statement.paragraph.partition(statement.text)
    return _phrases_in(before), _phrases_in(after)


def _phrases_in(text: str) -> list[Phrase]:
    return [Phrase.of(sentence) for line in text.splitlines() for sentence in sentences(line.strip(" -*+"))]
