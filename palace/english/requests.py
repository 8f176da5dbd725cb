"""What a user's message asks for, and what it waves aside, as word stems."""

import re
from typing import NamedTuple

from palace.english.stems import stem

_CLAUSE_END = re.compile(r"[;!\n]|[.,](?!\w)| but | and (?=just|then)| then |\s[-–—]\s")
_ASKS_ABOUT = re.compile(r"\s*(?:why|what|how|when|where|did|does|is|was|who|you (?:\w+ed|ran))\b")
_AGAINST = re.compile(
    r"(?<![\w-])(?:never|not|no|don'?t|avoid|stop|leave|without|instead of|rather than)(?![\w-])|n't\b"
)
_DECLINES = re.compile(
    r"(?:(?:don'?t|do not|no need to|needn'?t) (?:(?:need|have) to )?(?:worry|bother|care|run|wait|lint|test|format)"
    r"|(?<![\w-])(?:skip(?:ping)?|never ?mind|forget about|ignore|without(?= running| the)|no need for))\b"
)
_TWICE_NEGATED = re.compile(r"(?:never|not|don'?t|stop) (?:\w+ )?(?:skip|forget|ignor)|(?:never|not|n't)\b.* without")


class Wishes(NamedTuple):
    asked: list[set[str]]  # One for each thing.
    declined: set[str]


def stems_in(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[^\W_]+", text.lower())}


def wishes_in(message: str) -> Wishes:
    wishes = Wishes([], set())
    for clause in _CLAUSE_END.split(message.lower().replace("’", "'")):
        if _ASKS_ABOUT.match(clause):
            continue
        against = _AGAINST.search(clause)
        wanted = clause[: against.start()] if against else clause
        wishes.asked.extend(map(stems_in, wanted.split(" and ")))
        if (declining := _DECLINES.search(clause)) and not _TWICE_NEGATED.search(clause):
            wishes.declined.update(stems_in(clause[declining.start() :]))
    return wishes
