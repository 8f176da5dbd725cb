"""From text to search terms. Whoosh's own analyser loses `C++`, `R`, accents and CJK words."""

import re
import unicodedata
import warnings
from functools import lru_cache

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Whoosh's sources warn when they are first compiled.
    from whoosh.lang.porter import stem

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_CJK}]+|[^\W_{_CJK}]{{1,60}}(?:\+\+|#(?!\w))?")
_UNACCENTED = str.maketrans("øłđı", "oldi")
SNIPPET_CHARACTERS = 200


@lru_cache(maxsize=20_000)
def _terms_of(word: str) -> tuple[str, ...]:
    if re.match(f"[{_CJK}]", word):
        # These scripts have no spaces. Pairs rank a whole word first, and single characters find parts.
        return *word, *(word[at : at + 2] for at in range(len(word) - 1))
    plain = "".join(char for char in unicodedata.normalize("NFKD", word) if not unicodedata.combining(char))
    return (stem(plain.replace(" ", "").translate(_UNACCENTED)),)


def terms(text: str) -> list[str]:
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return [term for word in words for term in _terms_of(word)]


def _word_start(text: str, term: str) -> int:
    at = text.find(term)
    while at > 0 and term.isascii() and text[at - 1].isalnum():
        at = text.find(term, at + 1)
    return at


def snippet(body: str, query: str) -> str:
    """The passage that holds the most words of the query."""
    lowered = body.lower()
    if not lowered.isascii():
        lowered = re.sub(r"[\u00c0-\u024f]", lambda found: unicodedata.normalize("NFD", found[0])[0], lowered)
    wanted = {term.removesuffix("i") or term for term in terms(query)[:32]}  # "librari" is to find "library".
    starts = [at for term in wanted if (at := _word_start(lowered, term)) >= 0]
    best = max(sorted(starts), key=lambda at: sum(term in lowered[at : at + 150] for term in wanted), default=0)
    start = max(
        body.rfind("\n", 0, best) + 1, body.find(" ", max(best - 50, 0), best) + 1 if best > 50 else 0, best - 60
    )
    text = " ".join(body[start : start + 2 * SNIPPET_CHARACTERS].split())
    return text if len(text) <= SNIPPET_CHARACTERS else text[: SNIPPET_CHARACTERS - 1] + "…"
