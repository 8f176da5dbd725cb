"""Put the judgement rules that concern some files first."""

import math
import re
from collections import Counter
from functools import lru_cache

from palace.checks.subjects import File
from palace.english.stems import keywords
from palace.languages import NAMES, language_of
from palace.standards.model import Rule, Standard

_READ_CHARACTERS = 20_000
_NAME_WEIGHT = 3


def _words(text: str) -> set[str]:
    return keywords(re.sub(r"(?<=[a-z])(?=[A-Z])|[./-]", " ", text))


@lru_cache(maxsize=20_000)
def _words_of_rule(text: str) -> set[str]:
    return _words(text)


def _added(file: File) -> str:
    before = set((file.before or "").split("\n"))
    return "\n".join(line for line in (file.text or "")[: 10 * _READ_CHARACTERS].split("\n") if line not in before)


def by_relevance(rules: list[tuple[Standard, Rule]], changed: list[File]) -> list[tuple[Standard, Rule]]:
    """A word counts for more in a path than in the text, and the more the fewer rules have it."""
    languages = {language_of(file.path) for file in changed}
    names = _words(" ".join(file.path for file in changed)[:_READ_CHARACTERS] + " " + " ".join(filter(None, languages)))
    content = _words("\n".join(map(_added, changed[:200]))[:_READ_CHARACTERS])
    said = [_words_of_rule(f"{rule.text[:400]} {rule.context[:100]}") for _, rule in rules]
    spread = Counter(word for words in said for word in words)

    def score(at: int) -> float:
        standard, rule = rules[at]
        weights = dict.fromkeys(said[at] & content, 1) | dict.fromkeys(said[at] & names, _NAME_WEIGHT)
        shared = sum(weight * math.log(1 + len(rules) / spread[word]) for word, weight in weights.items())
        named = {
            NAMES.get(word) for word in re.findall(r"[a-z+#]{4,}", f"{rule.context[:100]} {rule.text[:400]}".lower())
        } - {None}
        for_another_language = named and named.isdisjoint(languages)
        limited_to_these = bool(standard.paths or standard.languages)
        return -1 if for_another_language else shared / math.sqrt(len(said[at]) + 4) + limited_to_these

    return [rules[at] for at in sorted(range(len(rules)), key=score, reverse=True)]
