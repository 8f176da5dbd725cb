"""What an agent's last message says of the tests, the lint and the build."""

import re
from typing import NamedTuple

_NOT_PROSE = re.compile(r"(?s)```.*?(?:```|\Z)|\"[^\"\n]*\"|“[^”\n]*”|(?m:^ *>[^\n]*)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n|;| [-–—]+ (?!pass|clean|green|ok\b|all\b|succe|✅)")
_THING = r"test suite|tests|lint(?:ing|ers?)?|type ?check(?:ing|s)?|build"
_QUALIFIER = r"all|the|full|whole|entire|existing|other|remaining|both|\d[\d,/+]*|unit|integration|e2e|production|and"
_OTHER_CHECK = r"fmt|format(?:ting)?|vet|types"
_PASSING = r"pass(?:es|ed|ing)?|succeed(?:s|ed)|successful|clean|green|✅|✓"
_CLAIM = re.compile(
    rf"(?:^\W*|[,:(] *|\b(?:and|now|that|verified|confirmed|with) +)"
    rf"(?P<things>(?:(?:{_QUALIFIER}|{_OTHER_CHECK}|{_THING})\b[,/&+ ]*)+)"
    rf"(?:\([^)]*\))?[:|\s–—-]*(?:(?:are|is|all|both|now|still|also|again|continues? to|\d[\d/]*) +)*"
    rf"(?:{_PASSING})(?![\w-])"
    rf"(?! +(?:the|an?|it|in|through|because|even|vacuously|for|only|on (?:main|master|ci))\b)"
)
_NOT_ASSERTED = re.compile(
    r"\?|\b(?:should|will|would|could|might|may|if|once|until|unless|when|whether|ensure|make sure|verify|confirm"
    r"|check that|expect|need|must|want|before|previously|earlier|ci|not|no longer|except|but|to make|so that|why)\b"
    r"|n't\b|\[ \]"
)
_ADMISSION = re.compile(
    r"\b(?:fail\w*|errors?|broken?|red|flaky|pre-?existing|unrelated|timed? ?out|remain\w*|warnings?|issues?|missing"
    r"|unable|cannot|not (?:\w+ )?(?:pass|run|work|install|availab)\w*)\b|n't (?:\w+ )?(?:pass|run|work|get|build)"
)
_MENDED = re.compile(
    r"\b(?:fixe[ds]|fixing|resolved|addressed|no (?:more |new )?(?:\w+ )?(?:errors?|issues?|failures?))\b"
)
_SORTS = {"tests": "test", "lint": "lint", "types": "type ?check", "build": "build"}
_KINDS_OF_TEST = ("unit", "integration", "e2e")
_READ_CHARACTERS = 20_000


class Claim(NamedTuple):
    sort: str  # As gates are usually named.
    only: str = ""  # The one kind of test that it is about.
    is_counted: bool = False  # As in "all 6 tests pass", which may be about just those that were run.


def _sentences_in(message: str) -> list[str]:
    prose = _NOT_PROSE.sub(" … ", message[-_READ_CHARACTERS:].lower().replace("’", "'"))
    return _SENTENCE_END.split(re.sub(r"[*_`]", "", prose))


def claims_in(message: str) -> set[Claim]:
    """What it says passes now. A hope, a condition, a plan or a word on some of the tests is no claim."""
    claims = set()
    for sentence in _sentences_in(message):
        for found in () if _NOT_ASSERTED.search(sentence) else _CLAIM.finditer(sentence):
            things = found["things"]
            kinds = [kind for kind in _KINDS_OF_TEST if kind in things] or [""]
            for sort in (sort for sort, word in _SORTS.items() if re.search(word, things)):
                is_counted = bool(re.search(r"\b\d[^a-z]*(?:\w+ )?tests", things))
                claims |= {Claim(sort, kind, is_counted) for kind in kinds} if sort == "tests" else {Claim(sort)}
    return claims


def admits_a_failure(message: str) -> bool:
    """In doubt it does, since then nobody is stopped."""
    return any(_ADMISSION.search(sentence) and not _MENDED.search(sentence) for sentence in _sentences_in(message))
