"""Split a rule into clauses, and tell what part each plays."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from palace.inference.phrase import Phrase

# A frame is an opening such as "In tests," that governs what follows; a contrast is the "not Y" of "X, not Y".
Role = Literal["main", "frame", "contrast", "exception", "permission", "reason"]
_ROLES: tuple[Role, ...] = ("exception", "reason", "permission", "contrast", "frame")
_LONGEST_LABEL = 5


class Clause(NamedTuple):
    role: Role
    phrase: Phrase
    sentence: int
    group: int  # The same for clauses that only commas and conjunctions divide.
    examples: Phrase  # What it spells out in brackets, or after "such as".


def _cut(phrase: Phrase, wording: str) -> Iterator[tuple[Phrase, Phrase]]:
    """Each part, with the words that end it."""
    start = 0
    while span := phrase.span(wording, start + 1):
        yield Phrase(phrase.tokens[start : span.start]), Phrase(phrase.tokens[span])
        start = span.stop
    yield Phrase(phrase.tokens[start:]), Phrase()


def _groups(sentence: Phrase) -> Iterator[tuple[Phrase, bool]]:
    """The parts between strong punctuation, and whether each introduces the next. "Never run: X" is one part."""
    opening = Phrase()
    for part, sign in _cut(sentence, "(;|:|—)"):
        if sign.has(":") and part.has("@order-so-far") and sentence.tokens[-1].word != ":":
            opening += part
        else:
            yield opening + part, bool(sign) and not sign.has(";")
            opening = Phrase()
    yield opening, False


def _role_of(phrase: Phrase, is_first: bool) -> Role:
    role: Role = next((role for role in _ROLES if phrase.has(f"@{role}")), "main")
    if role == "permission" and phrase.has("^ (nothing|nobody|no > §|neither)"):
        return "main"
    is_misplaced = role == "frame" and not is_first and not phrase.has("^ (if|when)")
    return "main" if is_misplaced else role


def _sets_the_scene(opening: Phrase) -> bool:
    """As in "Merging with the base once the PR is open: …"."""
    is_an_activity = len(opening.tokens) > 3 and opening.tokens[0].text.endswith("ing") and not opening.has("^ ~ be")
    is_an_occasion = opening.has("(when|if|once|while|during|^ ~ change $)")
    return (is_an_activity or is_an_occasion) and not opening.has("(@negation|^ @verb §)")


def _clauses_in(group: Phrase, sentence: int, number: int, introduces: bool) -> Iterator[Clause]:
    parts = [group] if group.has("@list-of-verbs") else [part for part, _ in _cut(group, "@joint") if part]
    for at, part in enumerate(parts):
        asides = [Phrase(token.inner) for token in part.tokens if token.style == "aside"]
        phrase = Phrase(token for token in part.tokens if token.style != "aside")
        phrase.take_all("@idle")
        role = _role_of(phrase, is_first=at == 0 or parts[at - 1].has("@frame"))
        if at == len(parts) - 1 and role in ("main", "frame"):
            role = "frame" if introduces and (role == "frame" or _sets_the_scene(phrase)) else "main"
        examples = Phrase() if phrase.has("@examples-as-subject") else phrase.take("@examples")
        for aside in asides:
            examples += aside if aside.has("@spelled-out") else Phrase()
        yield Clause(role, phrase, sentence, number, examples)
        for aside in filter(lambda aside: aside.has("@qualifying-aside"), asides):
            yield from _clauses_in(aside, sentence, number, introduces=False)


def split(text: str) -> tuple[Phrase, list[Clause]]:
    """The rule's label, as in "Imports: sorted", and its clauses. A label is a clause too."""
    label, clauses = Phrase(), list[Clause]()
    for sentence, (words, end) in enumerate(_cut(Phrase.of(text), "(.|?)")):
        if end.has("?"):
            words = Phrase.of("if") + words + Phrase.of("x:")
            sentence += 1
        for group, introduces in _groups(words):
            if introduces and not clauses and len(group.tokens) <= _LONGEST_LABEL:
                label = group
            clauses += _clauses_in(group, sentence, len(clauses), introduces)
    return label, clauses
