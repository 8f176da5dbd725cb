"""The words of a clause that nobody has accounted for yet."""

from collections.abc import Iterable
from operator import attrgetter

from palace.inference.tokens import Token, tokens_of
from palace.inference.wordings import compiled, every_word, vocabulary

_WORD = attrgetter("word")


class Phrase:
    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self.tokens = list(tokens)

    @classmethod
    def of(cls, text: str) -> "Phrase":
        return cls(tokens_of(text))

    def __bool__(self) -> bool:
        return bool(self.tokens)

    def __add__(self, other: "Phrase") -> "Phrase":
        return Phrase(self.tokens + other.tokens)

    def copy(self) -> "Phrase":
        return Phrase(self.tokens)

    @property
    def named(self) -> list[Token]:
        return [token for token in self.tokens if token.is_named]

    @property
    def words(self) -> set[str]:
        return {token.word for token in self.tokens if token.style == "word"}

    @property
    def number(self) -> int:
        return next(int(token.word) for token in self.tokens if token.word.isdecimal())

    def span(self, wording: str, start: int = 0) -> slice | None:
        text = " ".join(map(_WORD, self.tokens)) + " "
        offset = sum(len(token.word) + 1 for token in self.tokens[:start]) if start else 0
        if not (found := compiled(wording).search(text, offset)):
            return None
        return slice(text.count(" ", 0, found.start()), text.count(" ", 0, found.end()))

    def has(self, wording: str) -> bool:
        return self.span(wording) is not None

    def find(self, wording: str) -> "Phrase":
        span = self.span(wording)
        return Phrase(self.tokens[span] if span else ())

    def take(self, wording: str) -> "Phrase":
        """Remove the first words that fit, and return them."""
        if not (span := self.span(wording)):
            return Phrase()
        taken = Phrase(self.tokens[span])
        del self.tokens[span]
        return taken

    def take_all(self, wording: str) -> "Phrase":
        taken = Phrase()
        while found := self.take(wording):
            taken += found
        return taken

    def unread(self, kinds: str = "") -> list[str]:
        """What is left beside the vocabularies of these kinds, as it was written."""
        known = vocabulary(kinds)
        return [token.text for token in self.tokens if token.word not in known]

    def strange_words(self) -> list[str]:
        """Those that no reader knows."""
        known = every_word()
        return [
            token.text
            for token in self.tokens
            if token.text.isalpha() and not token.is_named and token.word not in known
        ]
