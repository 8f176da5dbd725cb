"""Instructions that ride on a task, such as "…, in a new branch", in a form that other wordings share."""

import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from palace import files
from palace.english.stems import stem
from palace.english.words import STOP_WORDS, listed, tokens
from palace.learning import vocabulary
from palace.learning.detection import Message
from palace.standards.model import Standard

ENOUGH_CONVERSATIONS = 3
_MAX_WORDS = 14
_MAX_INSTRUCTIONS = 8
# Messages that share this many clauses of this length, word for word, were made from one template.
_TEMPLATE_CLAUSES, _TEMPLATE_WORDS = 3, 4
_COMPARED = 20

_JOINING = listed("and then but also please just so")
_PLACING = listed("in on without with using via as")
_NEGATIONS = listed("no not never without skip avoid")
_ORDERS = vocabulary.ORDER_VERBS | listed("remember ensure cut rebase bump sign think respond raise squash regenerate")
# They carry the instruction, and another would do as well.
_LIGHT = listed("create start open work put add write run ensure remember cut raise forget afterwards first finish yet")
_SMALL_TALK = listed("""
ahead continue proceed thanks thank try look good great fine problem worry worries rush hurry idea sure know right
now back mind care sorry yes ok okay luck pressure think case meantime fact general way addition end
""")
_SAME_WORD = {"fresh": "new", "separate": "new", "own": "new", "dedicated": "new", "brief": "short", "concise": "short"}
_QUALIFIERS = listed("new small draft single")


def _terms(words: list[str]) -> frozenset[str]:
    named = (_SAME_WORD.get(word, word) for word in " ".join(words).replace("pull request", "pr").split())
    kept = [word for word in named if word.isalnum() and (word == "new" or word not in STOP_WORDS)]
    terms = {stem(word) for word in kept if word not in _LIGHT | _NEGATIONS | _SMALL_TALK}
    negated = not _NEGATIONS.isdisjoint(words) and "forget" not in words
    return frozenset(terms | {"not"} if negated and terms else terms)


@lru_cache(maxsize=8192)
def _terms_of_rule(rule: str) -> frozenset[str]:
    return _terms(tokens(rule))


class PromptClause:
    def __init__(self, text: str, setting: list[int]) -> None:
        """`setting` has a hash of each longer clause of its message."""
        self.text, self.setting, self.terms = text, setting, _terms(tokens(text))

    def lesson(self, project: str) -> str:
        return files.fingerprint(project, *sorted(self.terms))[:8]

    def is_said_by(self, standards: list[Standard]) -> bool:
        from palace.standards import likeness

        return any(
            likeness.covers(rule.text, self.text)
            or (self.terms <= _terms_of_rule(rule.text) and likeness.may_agree(rule.text, self.text))
            for standard in standards
            for rule in standard.rules
        )


def _pieces(sentence: str) -> Iterator[str]:
    """The sentence, cut at its commas and joining words."""
    for mark in (", ", "; ", ": ", " - ", "—", " (", ") "):
        sentence = sentence.replace(mark, "\n")
    for line in sentence.split("\n"):
        piece: list[str] = []
        for word in [*line.rstrip(".!?)").split(), "and"]:
            if word.lower() not in _JOINING:
                piece.append(word)
            elif piece and word.lower() not in ("please", "just", "also"):
                yield " ".join(piece)
                piece = []


def _way_of_doing(piece: str) -> str | None:
    """The end of "fix the login in a new branch"."""
    words = piece.split()
    for at in range(len(words) - 1, 0, -1):
        tail = tokens(" ".join(words[at:]))
        general = tail[:1] == ["without"] or (tail[1:2] == ["a"] and not _QUALIFIERS.isdisjoint(_terms(tail) | {*tail}))
        if general and tail[0] in _PLACING and not vocabulary.WORK.isdisjoint(tail):
            return " ".join(words[at:])
    return None


def _instructs(piece: str, rides: bool) -> bool:
    """`rides` if the message has more to say. Alone, an order is the task itself."""
    words = tokens(piece)
    terms = _terms(words)
    if not terms or len(words) > _MAX_WORDS or any(word.isdigit() for word in words):
        return False
    about_work = not vocabulary.WORK.isdisjoint(words)
    if words[0] in _PLACING:
        return about_work and "the" not in words and len(terms) > 1
    if words[0] in vocabulary.TASK_VERBS and not about_work:
        return False
    forbids = words[:2] == ["do", "not"] or (words[0] == "no" and about_work)
    return forbids or (rides and words[0] in _ORDERS - {"no"} and (about_work or len(terms) > 1))


def instructions_in(message: Message) -> list[PromptClause]:
    told = [
        sentence.text for sentence in message.rest if not sentence.text.endswith("?") or "you" in sentence.words[:2]
    ]
    pieces = [piece for text in told for piece in _pieces(text)]
    wordings = ([word for word in tokens(piece) if not word.isdigit()] for piece in pieces)
    setting = [zlib.crc32(" ".join(words).encode()) for words in wordings if len(words) >= _TEMPLATE_WORDS][:12]
    rides = len(pieces) > 1 or bool(message.rule)
    found = (_way_of_doing(piece) or (piece if _instructs(piece, rides) else None) for piece in pieces)
    return [PromptClause(text, setting) for text in found if text][:_MAX_INSTRUCTIONS]


def count(seen: dict[str, list[int]], session: str, clause: PromptClause) -> bool:
    """Add the conversation to those in which the clause was seen, unless it is there, or a template repeats."""
    latest = islice(reversed(seen.values()), _COMPARED)
    if session in seen or any(len({*earlier} & {*clause.setting}) >= _TEMPLATE_CLAUSES for earlier in latest):
        return False
    seen[session] = clause.setting
    return True
