"""Put the passages in order for a query."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from palace.search.index import Index, label
from palace.search.meaning import Meaning
from palace.search.terms import telling_terms

_TITLE_BOOST = 1.0
_NAME_BOOST = 100
_OUT_OF_FORCE = 0.5
_FUSION = 20  # The constant of reciprocal rank fusion.


class Ranked(NamedTuple):
    document: int
    score: float


class Ranking:
    def __init__(self, index: Index, searcher: Any, text: str) -> None:
        self._index = index
        self._searcher = searcher
        self._text = text
        self.stored = index.stored(searcher)
        self._counts = {term: searcher.doc_frequency("body", term) for term in telling_terms(text)}
        total = searcher.doc_count_all()
        self.weights = {
            term: math.log(1 + (total - count + 0.5) / (count + 0.5)) for term, count in self._counts.items()
        }

    def notes_labelled(self, name: str, values: list[str]) -> set[str]:
        return notes_labelled(self._index, self._searcher, name, values)

    def _by_words(self) -> Counter[int]:
        """BM25. Adding up whole posting lists is several times faster than Whoosh's own `Or`."""
        scores: Counter[int] = Counter()
        # Beside a rarer word, one that most notes hold changes no order and costs the most to read.
        common = max(self._searcher.doc_count() // 4, min(filter(None, self._counts.values()), default=0), 1000)
        for term, count in self._counts.items():
            boosts = {"title": _TITLE_BOOST, "body": 1} if count <= common else {"title": _TITLE_BOOST}
            for field, boost in boosts.items():
                weight = boost * self.weights[term]
                for document, score in self._index.scored(self._searcher, field, term).items():
                    scores[document] += weight * score  # type: ignore[assignment]
        return scores

    def _with_meaning(self, by_words: Counter[int], meaning: Meaning) -> Counter[int]:
        """Reciprocal rank fusion."""
        keys, firsts, _ = self.stored
        near = [(key, firsts[key] + number) for key, number in meaning.nearest(self._text) if key in firsts]
        by_meaning = [document for key, document in near if keys.get(document) == key]
        fused: Counter[int] = Counter()
        for order in ([document for document, _ in by_words.most_common()], by_meaning):
            fused.update({document: 1 / (_FUSION + rank) for rank, document in enumerate(order)})
        return fused if near else by_words

    def by_path(self) -> Iterator[Ranked]:
        """Every note, for a query with no words."""
        return (Ranked(document, 0) for _, document in sorted(self.stored.firsts.items()))

    def in_order(self, meaning: Meaning | None) -> Iterator[Ranked]:
        """A note whose very name was asked for comes first, and one that is out of force counts for half."""
        scores = self._with_meaning(self._by_words(), meaning) if meaning else self._by_words()
        scores.update({self.stored.firsts[key]: _NAME_BOOST for key in self.notes_labelled("name", [self._text])})
        out_of_force = self.notes_labelled("force", ["out"])
        keys = self.stored.keys
        for document in scores if out_of_force else ():
            if keys.get(document) in out_of_force:
                scores[document] *= _OUT_OF_FORCE  # type: ignore[assignment]
        return (Ranked(document, score) for document, score in scores.most_common() if document in keys)


def notes_labelled(index: Index, searcher: Any, name: str, values: list[str]) -> set[str]:
    """The keys of those that have any of these values."""
    keys = index.stored(searcher).keys
    wanted = [("labels", f"{name}:{label(value)}") for value in values]
    documents = (
        document for term in wanted if term in searcher.reader() for document in searcher.postings(*term).all_ids()
    )
    return {keys[document] for document in documents if document in keys}
