"""Whether two wordings are the same rule, or opposite ones. Works on what each is for and against."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from palace.standards.model import Rule, Standard
from palace.words import STOP_WORDS, listed, stem, tokens

_NEGATORS = listed("no not never stop quit avoid without hate dislike than instead omit skip nothing")
_BANNED = listed("banned forbidden prohibited disallowed wrong")
_PERMITTED = listed("allowed permitted ok acceptable accepted")
_ORDERING = listed("use always never do avoid prefer indent keep write no we")
_QUALIFYING = listed("unless without when that over only before forget remaining sparingly most ; :")
_BREAKS = listed(", ; : . ! ? ( ) but so")
# They frame a rule, and say nothing of its subject.
_FRAME = listed("""
project repo repository codebase code rule convention style house standard policy team future forward today prefer
preference remember stick write written writing add put time times many say said told asked whole general mind
reference note btw fyi default work ugh thanks habit allowed permitted banned forbidden run running call ok
standing hard exception exceptions reach see give come belong follow nope yes hey wrong avoid hate quit
""")
_SAME_WORD = {
    "ripgrep": "rg", "prs": "pr", "db": "database", "prod": "production", "deps": "dependency", "dep": "dependency",
    "package": "dependency", "library": "dependency", "js": "javascript",
    "ts": "typescript", "semis": "semicolon", "permission": "ask", "replies": "answer", "reply": "answer",
    "response": "answer", "responses": "answer", "brief": "short", "concise": "short", "indentation": "indent",
    "uk": "british", "folder": "directory", "logger": "log", "parameterized": "param", "parameters": "param",
    "parameterised": "param", "annotations": "hint", "prices": "money", "monetary": "money", "currency": "money",
}  # fmt: skip
# To be for one of these is to be against the others.
_RIVALS = tuple(
    frozenset(map(stem, group.split()))
    for group in (
        "tabs spaces", "single double", "npm pnpm yarn bun", "pip uv poetry conda pipenv", "docker podman",
        "rebase merge", "camel snake kebab pascal", "camelcase snakecase pascalcase", "british american",
        "jest vitest mocha", "pytest unittest", "httpx requests", "polars pandas", "absolute relative",
        "uppercase lowercase", "plural singular", "black yapf autopep8", "short long", "rg grep",
    )
)  # fmt: skip
_NAMES = frozenset().union(*_RIVALS[2:5], *_RIVALS[9:13]) - {stem("requests")}


class Stance:
    def __init__(self, text: str) -> None:
        self.favours: set[str] = set()
        self.opposes: set[str] = set()
        words = tokens(text.replace("_", " ").replace("pull request", "pr"))
        self.words = words
        clause: list[str] = []
        for word in [*words, "."]:
            if word in _BREAKS:
                self._take(clause, word)
                clause = []
            else:
                clause.append(word)
        self.topic = self.favours | self.opposes
        self.numbers = {word for word in self.topic if word.isdigit()}

    def _take(self, clause: list[str], end: str) -> None:
        complains = end == "?" or "again" in clause[-2:] or clause[:1] == ["why"]
        complains = complains or (
            clause[:1] == ["you"] and clause[1:2] != [] and clause[1].endswith(("ed", "keep", "have"))
        )
        lacks = any(word in clause for word in ("forgot", "missing", "no", "without", "left"))
        banned = not _BANNED.isdisjoint(clause) or ("not" in clause and not _PERMITTED.isdisjoint(clause))
        negated = banned or (complains and not lacks)
        for at, word in enumerate(clause):
            if (
                word in _NEGATORS
                or (word == "over" and self.favours)
                or (word == "to" and "prefer" in clause[: at - 1])
            ):
                # "Do not X without Y" is for Y; a trailing "instead" only points back.
                keeps = (complains and lacks) or (word == "instead" and clause[at + 1 : at + 2] != ["of"])
                negated = negated if keeps else not (word == "without" and negated)
            elif word in ("unless", "until") or (word in ("use", "always") and clause[at - 1 : at] == ["and"]):
                negated = False
            elif word not in STOP_WORDS and word not in _FRAME:
                (self.opposes if negated else self.favours).add(stem(_SAME_WORD.get(word, word)))

    def clashes(self, other: "Stance") -> set[str]:
        """What one is plainly for and the other plainly against."""
        own_for, own_against = self.favours - self.opposes, self.opposes - self.favours
        other_for, other_against = other.favours - other.opposes, other.opposes - other.favours
        return (own_for & other_against) | (own_against & other_for)

    def picks_a_rival(self, other: "Stance") -> bool:
        picks = ((group & self.favours, group & other.favours) for group in _RIVALS)
        numbers = (self.numbers & self.favours or self.numbers, other.numbers & other.favours or other.numbers)
        return any(own and theirs and own != theirs for own, theirs in (*picks, numbers))


@lru_cache(maxsize=8192)
def stance(text: str) -> Stance:
    return Stance(text[:1000])


def overlap(first: str, second: str) -> float:
    """The share of the shorter wording's subject that the other has too."""
    own, other = stance(first).topic, stance(second).topic
    return len(own & other) / min(len(own), len(other)) if own and other else 0.0


def may_agree(first: str, second: str) -> bool:
    own, other = stance(first), stance(second)
    return not (own.clashes(other) or own.picks_a_rival(other))


def same_polarity(first: str, second: str) -> bool:
    """Whether both are for something or both against something. Embeddings cannot tell."""
    own, other = stance(first), stance(second)
    return bool((own.favours and other.favours) or (own.opposes and other.opposes))


def same(first: str, second: str) -> bool:
    own, other = stance(first), stance(second)
    if own.words == other.words:
        return True
    if not may_agree(first, second):
        return False
    shared, share = own.topic & other.topic, overlap(first, second)
    if own.favours & other.favours & _NAMES or (own.opposes & other.opposes & _NAMES and share >= 0.5):
        return len(shared) > 1 or share >= 0.5 or max(len(own.topic), len(other.topic)) <= 3
    unshared = min(len(own.topic - shared), len(other.topic - shared))
    # With a word of its own on each side, "no emoji in commits" and "no links in commits" are two rules.
    enough = len(shared) >= 2 and (not unshared or len(shared) >= 2 * unshared + (len(shared) == 2))
    return enough or (own.topic == other.topic != set())


def opposite(first: str, second: str) -> bool:
    own, other = stance(first), stance(second)
    clashes, rivals = own.clashes(other), own.picks_a_rival(other)
    same_pick = any(group & own.favours & other.favours for group in _RIVALS) and own.numbers == other.numbers
    if not clashes and not (rivals and not same_pick):
        return False
    contested = frozenset().union(*(group for group in _RIVALS if group & own.topic and group & other.topic))
    rest = [each.topic - contested - each.numbers - other_one.topic for each, other_one in ((own, other), (other, own))]
    # Beyond the clash, one wording says nothing that the other does not.
    return min(map(len, rest)) == 0 or (len(clashes) >= 2 and min(map(len, rest)) <= 1)


Owned = tuple[Standard, Rule]


class RuleSet:
    """Compares only the rules that share an uncommon word, so that the cost grows in line with their number."""

    _COMMON = 30

    def __init__(self, rules: list[Owned]) -> None:
        self._rules = rules

    def repeats(self) -> list[list[Owned]]:
        groups = defaultdict(list)
        for owned in self._rules:
            own = stance(owned[1].text)
            if len(own.topic) > 1 or (own.topic and owned[1].checks):
                groups[frozenset(own.favours), frozenset(own.opposes)].append(owned)
        return [group for group in groups.values() if len(group) > 1]

    def contradictions(self) -> Iterator[tuple[Standard, Rule, Standard, Rule]]:
        by_word = defaultdict(list)
        for number, (_, rule) in enumerate(self._rules):
            # Only orders can contradict; a checklist's questions and remarks cannot.
            words = stance(rule.text).words
            orders = (
                not _ORDERING.isdisjoint(words[:1]) or (rule.checks and "?" not in words) or words[1:3] == [",", "not"]
            )
            plain = len(words) <= 16 and _QUALIFYING.isdisjoint(words)
            topic = stance(rule.text).topic if orders and plain else set()
            for word in topic | {min(group) for group in _RIVALS if group & topic} if len(topic) <= 6 else ():
                by_word[word].append(number)
        pairs = {
            pair for numbers in by_word.values() if len(numbers) <= self._COMMON for pair in combinations(numbers, 2)
        }
        for first, second in ((self._rules[a], self._rules[b]) for a, b in sorted(pairs)):
            own, other = stance(first[1].text), stance(second[1].text)
            # A report must be sure: they pick rival things, or one is against all that they share.
            against_all = own.clashes(other) == own.topic & other.topic and (
                own.topic <= other.topic or other.topic <= own.topic
            )
            if (own.picks_a_rival(other) or against_all) and opposite(first[1].text, second[1].text):
                yield *first, *second
