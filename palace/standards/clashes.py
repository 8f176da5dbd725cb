"""Rules that contradict or repeat each other.

Only rules that share an uncommon word are compared, so that the cost grows in line with their number.
"""

import posixpath
from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from palace.english.words import listed
from palace.globs import expand_braces
from palace.languages import language_of
from palace.standards.likeness import RIVAL_STEMS, opposite, stance
from palace.standards.model import Rule, Standard

_ORDERING = listed("use always never do avoid prefer indent keep write no we")
_QUALIFYING = listed("unless without when that over only before forget remaining sparingly most ; :")
_COMMON = 30


class Owned(NamedTuple):
    standard: Standard
    rule: Rule


Pair = tuple[Owned, Owned]


def _binding_rules(standards: list[Standard]) -> list[Owned]:
    return [
        Owned(standard, rule) for standard in standards if standard.binding != "optional" for rule in standard.rules
    ]


def _kinds_of_file(standard: Standard) -> tuple[str, ...]:
    """Its languages, or those of its globs' endings; none if it may be about any file."""
    globs = [plain for glob in standard.paths for plain in expand_braces(glob)]
    kinds = tuple(language_of(glob) or posixpath.splitext(glob)[1] for glob in globs)
    return standard.languages or (kinds if all(kinds) and not any("*" in kind for kind in kinds) else ())


def _can_meet(first: Standard, second: Standard) -> bool:
    groups = (
        (_kinds_of_file(first), _kinds_of_file(second)),
        (first.contexts, second.contexts),
        (first.paths, second.paths),
    )
    apart = any(own and other and not {*own} & {*other} for own, other in groups)
    is_settled_by_nearness = first.follows and second.follows and first.folder != second.folder
    return (
        not (apart or is_settled_by_nearness)
        and first.key not in second.overrides
        and second.key not in first.overrides
    )


def duplicates(standards: list[Standard]) -> list[Pair]:
    groups = defaultdict(list)
    for owned in _binding_rules(standards):
        own = stance(owned.rule.text)
        if len(own.topic) > 1 or (own.topic and owned.rule.checks):
            groups[frozenset(own.favours), frozenset(own.opposes)].append(owned)
    pairs = (pair for group in groups.values() for pair in combinations(group[:5], 2))
    return [(first, second) for first, second in pairs if _can_meet(first.standard, second.standard)]


def _subject_of_order(rule: Rule) -> set[str]:
    """Only short, plain orders can contradict; a checklist's questions and remarks cannot."""
    own = stance(rule.text)
    words = own.words
    orders = not _ORDERING.isdisjoint(words[:1]) or (rule.checks and "?" not in words) or words[1:3] == [",", "not"]
    if not orders or len(words) > 16 or len(own.topic) > 6 or not _QUALIFYING.isdisjoint(words):
        return set()
    return own.topic | {min(group) for group in RIVAL_STEMS if group & own.topic}


def _surely_contradict(first: str, second: str) -> bool:
    """They pick rival things, or one is against all that they share."""
    own, other = stance(first), stance(second)
    nested = own.topic <= other.topic or other.topic <= own.topic
    against_all = nested and own.clashes(other) == own.topic & other.topic
    return (own.picks_a_rival(other) or against_all) and opposite(first, second)


def contradictions(standards: list[Standard]) -> list[Pair]:
    rules, by_word = _binding_rules(standards), defaultdict(list)
    for number, owned in enumerate(rules):
        for word in _subject_of_order(owned.rule):
            by_word[word].append(number)
    candidates = {pair for numbers in by_word.values() if len(numbers) <= _COMMON for pair in combinations(numbers, 2)}
    pairs = ((rules[first], rules[second]) for first, second in sorted(candidates))
    return [
        (first, second)
        for first, second in pairs
        if _surely_contradict(first.rule.text, second.rule.text) and _can_meet(first.standard, second.standard)
    ]
