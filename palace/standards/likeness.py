"""Whether two wordings are the same rule, or opposite ones. Works on what each is for and against."""

from functools import lru_cache

from palace.english import rivals
from palace.english.stems import stem
from palace.english.words import STOP_WORDS, listed, tokens

_NEGATORS = listed("no not never stop quit avoid without hate dislike than instead omit skip nothing")
_BANNED = listed("banned forbidden prohibited disallowed wrong")
_PERMITTED = listed("allowed permitted ok acceptable accepted")
_LACKING = listed("forgot missing no without left")
_UNDOING = listed("skip forget omit avoid")
_CONDITIONS = listed("without unless until before except")
_BREAKS = listed(", ; : . ! ? ( ) but so")
# They frame a rule, and say nothing of its subject.
_FRAME = listed("""
project repo repository codebase code rule convention style house standard policy team future forward today prefer
preference remember stick write written writing add put time times many say said told asked whole general mind
reference note btw fyi work ugh thanks habit allowed permitted banned forbidden run running call ok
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
RIVAL_STEMS = tuple(frozenset(map(stem, group)) for group in (*rivals.TOOLS, *rivals.STYLES))
# A rule that names one of these is about that tool. The words left out are also everyday ones.
_TOOL_STEMS = frozenset(map(stem, rivals.TOOL_NAMES - {"requests", "black", "grep", "rg"}))
# What a tool is for anyway, so that to say it does not narrow a rule.
_PURPOSES = frozenset(map(stem, listed("dependency manager manage install container python node plain")))


def _complains(clause: list[str], end: str) -> bool:
    if end == "?" or "again" in clause[-2:] or clause[:1] == ["why"]:
        return True
    return len(clause) > 1 and clause[0] == "you" and clause[1].endswith(("ed", "keep", "have"))


class Stance:
    def __init__(self, text: str) -> None:
        self.favours: set[str] = set()
        self.opposes: set[str] = set()
        self.purpose: set[str] = set()  # What follows "for", as in "use black for formatting".
        self.words = tokens(text.replace("_", " ").replace("pull request", "pr"))
        clause: list[str] = []
        for word in [*self.words, "."]:
            if word in _BREAKS:
                self._take(clause, word)
                clause = []
            else:
                clause.append(word)
        self.topic = self.favours | self.opposes
        self.numbers = {word for word in self.topic if word.isdigit()}

    def _take(self, clause: list[str], end: str) -> None:
        complains = _complains(clause, end)
        misses_something = complains and not _LACKING.isdisjoint(clause)
        banned = not _BANNED.isdisjoint(clause) or ("not" in clause and not _PERMITTED.isdisjoint(clause))
        negated = banned or (complains and not misses_something)
        for at, word in enumerate(clause):
            if self._negates(clause, at):
                points_back = word == "instead" and clause[at + 1 : at + 2] != ["of"]
                if not (misses_something or points_back):
                    # "Do not X without Y" and "do not skip Y" are for Y.
                    cancels = word == "without" or (word in _UNDOING and clause[at - 1] in ("not", "never"))
                    negated = not (cancels and negated)
            elif word in ("unless", "until") or (word in ("use", "always") and clause[at - 1 : at] == ["and"]):
                negated = False
            elif word not in STOP_WORDS and word not in _FRAME:
                side = self.opposes if negated else self.favours
                side.add(term := stem(_SAME_WORD.get(word, word)))
                if "for" in clause[:at]:
                    self.purpose.add(term)

    def _negates(self, clause: list[str], at: int) -> bool:
        word = clause[at]
        if word == "over":
            return bool(self.favours)
        return word in _NEGATORS or word == "forget" or (word == "to" and "prefer" in clause[: at - 1])

    def clashes(self, other: "Stance") -> set[str]:
        """What one is plainly for and the other plainly against."""
        own_for, own_against = self.favours - self.opposes, self.opposes - self.favours
        other_for, other_against = other.favours - other.opposes, other.opposes - other.favours
        return (own_for & other_against) | (own_against & other_for)

    def picks_a_rival(self, other: "Stance") -> bool:
        picks = ((group & self.favours, group & other.favours) for group in RIVAL_STEMS)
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


def _chooses_a_tool(own: Stance) -> bool:
    return len(own.topic & _TOOL_STEMS) > 1 or not own.topic - _TOOL_STEMS - _PURPOSES


def same(first: str, second: str) -> bool:
    own, other = stance(first), stance(second)
    if own.words == other.words:
        return True
    if own.topic.isdisjoint(other.topic) or not may_agree(first, second):
        return False
    shared, share = own.topic & other.topic, overlap(first, second)
    if own.favours & other.favours & _TOOL_STEMS or (own.opposes & other.opposes & _TOOL_STEMS and share >= 0.5):
        # "Run `bun run test`" shares a tool with "use bun", but it does not choose one.
        return len(shared) > 1 or (_chooses_a_tool(own) and _chooses_a_tool(other))
    unshared = min(len(own.topic - shared), len(other.topic - shared))
    if not unshared:
        return len(shared) >= 2 or (bool(shared) and own.topic == other.topic)
    # With a word of its own on each side, "no emoji in commits" and "no links in commits" are two rules.
    return len(shared) >= max(3, 2 * unshared)


def covers(rule: str, said: str) -> bool:
    """Whether a rule already says what was said, down to each tool that it is against."""
    own, other = stance(rule), stance(said)
    bans_as_much = other.opposes & _TOOL_STEMS <= own.opposes or not own.topic - _TOOL_STEMS - _PURPOSES
    return same(rule, said) and bans_as_much


def _forbids_what_is_asked(ban: Stance, order: Stance) -> bool:
    banned = ban.opposes - ban.favours
    if not banned & (order.favours - order.opposes) or (ban.numbers and ban.numbers == order.numbers):
        return False
    if not _CONDITIONS.isdisjoint(ban.words):
        return bool(ban.favours & order.opposes)  # "Never push without tests" agrees with "test before you push".
    return banned - ban.purpose <= order.topic  # A narrower ban is an exception, and no contradiction.


def _replaces(new: Stance, old: Stance) -> bool:
    """As "use ruff, not flake8" does to "use flake8 for linting"."""
    picked = old.favours - old.purpose
    return bool(picked) and picked == new.opposes and len(new.favours - new.purpose) in (1, 2) and not new.purpose


def opposite(first: str, second: str) -> bool:
    own, other = stance(first), stance(second)
    if _replaces(own, other) or _replaces(other, own):
        return True
    same_pick = any(group & own.favours & other.favours for group in RIVAL_STEMS) and own.numbers == other.numbers
    forbids = _forbids_what_is_asked(own, other) or _forbids_what_is_asked(other, own)
    if not forbids and (same_pick or not own.picks_a_rival(other)):
        return False
    contested = frozenset().union(*(group for group in RIVAL_STEMS if group & own.topic and group & other.topic))
    beyond = min(
        len(own.topic - contested - own.numbers - other.topic), len(other.topic - contested - other.numbers - own.topic)
    )
    # Beyond the clash, one wording says nothing that the other does not.
    return beyond == 0 or (len(own.clashes(other)) >= 2 and beyond == 1)
