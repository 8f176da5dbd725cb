"""Put the judgement rules that concern some files first."""

import math
import re
from collections import Counter
from functools import lru_cache
from itertools import chain

from palace.checks.subjects import File
from palace.english.stems import keywords
from palace.languages import NAMES, language_of
from palace.standards.model import Rule, Standard

_READ_CHARACTERS = 20_000
_NAME_WEIGHT = 3


def _words(text: str) -> set[str]:
    return keywords(re.sub(r"(?<=[a-z])(?=[A-Z])|[./-]", " ", text))


@lru_cache(maxsize=20_000)
def _read_rule(text: str, context: str) -> tuple[set[str], set[str]]:
    """Its words, and the languages that it names."""
    said = f"{text[:400]} {context[:100]}"
    return _words(said), {NAMES[word] for word in re.findall(r"[a-z+#]{4,}", said.lower()) if word in NAMES}


def _added(file: File) -> str:
    before = set((file.before or "").split("\n"))
    return "\n".join(line for line in (file.text or "")[: 10 * _READ_CHARACTERS].split("\n") if line not in before)


def by_relevance(rules: list[tuple[Standard, Rule]], changed: list[File]) -> list[tuple[Standard, Rule]]:
    """A word counts for more in a path than in the text, and the more the fewer rules have it."""
    languages = {language_of(file.path) for file in changed}
    names = _words(" ".join(file.path for file in changed)[:_READ_CHARACTERS] + " " + " ".join(filter(None, languages)))
    content = _words("\n".join(map(_added, changed[:200]))[:_READ_CHARACTERS])
    said = [_read_rule(rule.text, rule.context) for _, rule in rules]
    weights = dict.fromkeys(content, 1) | dict.fromkeys(names, _NAME_WEIGHT)
    wanted = set(weights)
    shared = [words & wanted for words, _ in said]
    spread = Counter(chain.from_iterable(shared))
    worth = {word: weights[word] * math.log(1 + len(rules) / count) for word, count in spread.items()}

    def score(at: int) -> float:
        standard, (words, named) = rules[at][0], said[at]
        if named and named.isdisjoint(languages):
            return -1
        limited_to_these = bool(standard.paths or standard.languages)
        return sum(map(worth.__getitem__, shared[at])) / math.sqrt(len(words) + 4) + limited_to_these

    return [rules[at] for at in sorted(range(len(rules)), key=score, reverse=True)]
