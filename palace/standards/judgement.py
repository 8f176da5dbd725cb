"""The rules that are left to judgement, with those that concern some files first."""

import math
import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import chain

from typing_extensions import TypedDict

from palace import files
from palace.checks.subjects import File
from palace.english.stems import keywords
from palace.files import Stamp
from palace.languages import NAMES, language_of
from palace.standards.model import Rule, Standard
from palace.standards.reach import covers_no_file
from palace.standards.scope import Scope

_READ_CHARACTERS = 20_000
_NAME_WEIGHT = 3


class Unchecked(TypedDict):
    standard: str
    vault: str
    rule_id: str
    requirement: str


def naming(standard: Standard, rule: Rule) -> Unchecked:
    return {"standard": standard.path, "vault": standard.vault, "rule_id": rule.id, "requirement": rule.text[:1000]}


def is_left_to_judgement(rule: Rule, root: str, languages: frozenset[str]) -> bool:
    return rule.needs_judgement or covers_no_file(rule, root, languages)


def _words(text: str) -> set[str]:
    """Of prose, paths and code alike: `loadUser` and `load_user` are both two words."""
    each_once = " ".join(set(text.split()))
    names = " ".join(set(re.findall(r"[^\W\d_][^\W_]*(?:['’]\w+)?", each_once)))
    return keywords(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", names))


class _RankedRule:
    """What ranking needs of a rule. It is kept from call to call."""

    def __init__(self, standard: Standard, rule: Rule) -> None:
        self.named = naming(standard, rule)
        self.is_for_some_files = bool(standard.paths or standard.languages)
        self._said = f"{rule.text[:400]} {rule.context[:100]}"

    @cached_property
    def words(self) -> set[str]:
        return _words(self._said)

    @cached_property
    def languages(self) -> set[str]:
        return {NAMES[word] for word in re.findall(r"[a-z+#]{4,}", self._said.lower()) if word in NAMES}


@lru_cache(maxsize=4096)
def _judged_in(standard: Standard, root: str, languages: frozenset[str], folders: Stamp) -> list[_RankedRule]:
    """`folders` is the root's stamp, so that a new folder is seen."""
    judged = (rule for rule in standard.rules if is_left_to_judgement(rule, root, languages))
    return [_RankedRule(standard, rule) for rule in {rule.id: rule for rule in judged}.values()]


def _added(file: File) -> str:
    before = set((file.before or "").split("\n"))
    return "\n".join(line for line in (file.text or "")[: 10 * _READ_CHARACTERS].split("\n") if line not in before)


def _by_relevance(rules: list[_RankedRule], changed: list[File]) -> list[_RankedRule]:
    """A word counts for more in a path than in the text, and the more the fewer rules have it."""
    languages = {language_of(file.path) for file in changed}
    names = _words(" ".join(file.path for file in changed)[:_READ_CHARACTERS] + " " + " ".join(filter(None, languages)))
    content = _words("\n".join(map(_added, changed[:200]))[:_READ_CHARACTERS])
    wanted = names | content
    shared = {rule: rule.words & wanted for rule in rules if not rule.words.isdisjoint(wanted)}
    worth = {
        word: (_NAME_WEIGHT if word in names else 1) * math.log(1 + len(rules) / count)
        for word, count in Counter(chain.from_iterable(shared.values())).items()
    }
    overlap = {
        rule: sum(map(worth.__getitem__, words)) / math.sqrt(len(rule.words) + 4) for rule, words in shared.items()
    }

    def score(rule: _RankedRule) -> float:
        if rule.languages and rule.languages.isdisjoint(languages):
            return -1
        return overlap.get(rule, 0) + rule.is_for_some_files

    return sorted(rules, key=score, reverse=True)


def left_to_judgement(
    standards: list[tuple[Scope, Standard]], changed: list[File], due: list[Unchecked]
) -> list[Unchecked]:
    """Those that are `due`, since a reminder fired, come before all others."""
    projects = {scope: (scope.root, scope.languages(), files.stamp(scope.root)) for scope in dict(standards)}
    rules = [rule for scope, standard in standards for rule in _judged_in(standard, *projects[scope])]
    if changed and len(rules) > 1:
        rules = _by_relevance(rules, changed)
    first = list({tuple(named.values()): named for named in due}.values())
    return first + [rule.named for rule in rules if rule.named not in first]
