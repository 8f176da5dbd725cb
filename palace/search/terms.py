"""From text to search terms. Whoosh's own analyser loses `C++`, `R`, accents and CJK words."""

import re
import unicodedata
import warnings
from functools import lru_cache

from palace.english.words import listed
from palace.languages import NAMES

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Whoosh's sources warn when they are first compiled.
    from whoosh.lang.porter import stem

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_CJK}]+|[^\W_{_CJK}]{{1,60}}(?:\+\+|#(?!\w))?")
_UNACCENTED = str.maketrans("øłđı", "oldi")
SNIPPET_CHARACTERS = 200
_QUERY_CHARACTERS = 2000
_MAX_TERMS = 32
_FILLING_WORDS = listed("""
a about am an and any are as at be by can could did do does for from get had has have how i if in into is it its me my
of ok okay on or our s should so that the their them there these they this to us was we were what when where which who
why will with would you your
""")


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


def telling_terms(query: str) -> list[str]:
    """Without "a", "how" and the like, unless the query has nothing else."""
    words = _WORD.findall(query[:_QUERY_CHARACTERS])
    telling = [word for word in words if word.lower() not in _FILLING_WORDS]
    usual_names = [NAMES[word.lower()] for word in telling if word.lower() in NAMES]  # "JS" finds "JavaScript".
    return list(dict.fromkeys(terms(" ".join([*(telling or words), *usual_names]))))[:_MAX_TERMS]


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
    wanted = {term.removesuffix("i") or term for term in telling_terms(query)}  # "librari" is to find "library".
    starts = [at for term in wanted if (at := _word_start(lowered, term)) >= 0]
    best = max(sorted(starts), key=lambda at: sum(term in lowered[at : at + 150] for term in wanted), default=0)
    start = max(
        body.rfind("\n", 0, best) + 1, body.find(" ", max(best - 50, 0), best) + 1 if best > 50 else 0, best - 60
    )
    text = " ".join(body[start : start + 2 * SNIPPET_CHARACTERS].split())
    return text if len(text) <= SNIPPET_CHARACTERS else text[: SNIPPET_CHARACTERS - 1] + "…"
