"""What a summary says of each requirement of its task."""

import re
from dataclasses import dataclass, field

from palace.completion.requirements import BULLET, VERBS
from palace.english.stems import keywords
from palace.journal.records import Coverage

_CONTRAST = re.compile(r"(?i)[;—]|,? \b(?=but|though|although|except|apart from|other than|however)")
_PRONOUN = re.compile(r"(?i)\b(?:it|that|them|those|this)\b")
# They say that something was done, not what.
_FILLER = keywords("""
add create implement build make provide give include support handle write set show allow let ensure please able
also now user users feature properly option
""")
_ADMISSION = re.compile(
    r"(?i)\b(?:(?<!is )(?<!are )skip(?:ped)?|neither|except|all but|apart from|other than|todo|deferred"
    r"|postponed|out of scope|left (?:\w+ ){0,3}(?:out|for|as|off|undone)|left (?:it|them|that)"
    r"|not (?:yet )?(?:done|implemented|added|written|included|started|finished|supported|working|there|in)|ran out of"
    r"|(?:did|could|have|has|was|were|does|is|are)n[’']?t (?:\w+ )?(?:get|do|done|add|implement|writ|includ"
    r"|start|finish|manag|work|been|there|in\b|wire|built|build|touch)"
    r"|couldn[’']?t|could not|did not|didn[’']?t|have not|unable to|failed to|still (?:fails?|missing|needs?"
    r"|to do|outstanding|open|pending)|gave up"
    r"|follow[- ]?up|(?:for|it|that|this|until|come|follow) later|next (?:pr|sprint|time|step)|yet\b|blocked"
    r"|held off|holding off|remains?\b(?! un)|outstanding|stubbed|placeholder"
    r"|tried(?! again)|reverted|backed (?:\w+ )?out|part is disabled|separate (?:pr|change|ticket)"
    r"|dropped (?:it|that)|will (?:come|follow|need|have to)|on hold|parked|omitted)"
)
# Not an admission, but no plain claim either.
_DOUBT = re.compile(
    r"(?i)\b(?:fail(?:ed|ing| at| to| with| on)|haven[’']?t|nor|without success|errors out|crash\w*|broken"
    r"|stub|un(?:supported|finished|available|reachable|tested|implemented)|still"
    r"|until|wait\w* (?:for|on)|attempt\w*|chose not|decided|there (?:is|are) no|is missing|can look|could"
    r"|would|should|needs?|pending|partial\w*"
    r"|is not|are not|isn[’']?t|aren[’']?t|wasn[’']?t|doesn[’']?t|won[’']?t|can[’']?t|cannot|no time|only"
    r"|commented out|future|tomorrow|plan(?:ned)? to|not)\b"
)
_SYNONYMS = (
    "delete remove drop purge prune gone erase", "save store persist write record keep remember",
    "show display render list",
    "reject refuse deny block", "doc document documentation readme guide", "test spec coverage",
    "error failure fail invalid",
    "email mail", "image picture photo", "config setting configuration", "expire lapse expiry timeout ttl",
    "compress gzip zip", "button control", "toggle switch", "endpoint route", "page paginate pagination",
    "hint annotate annotation", "login signin", "modal dialog", "choose pick select", "close dismiss",
    "limit cap quota",
)  # fmt: skip
_USUAL = {word: min(group) for group in map(keywords, _SYNONYMS) for word in group}
_EVERYDAY = {
    _USUAL.get(word, word)
    for word in keywords(" ".join(VERBS - {"test", "document", "log", "cache", "retry"}) + " file data page time")
}


def _terms(text: str) -> set[str]:
    words = keywords(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    return {_USUAL.get(word, word) for word in (words - _FILLER or words)}


@dataclass
class _Clauses:
    """The terms of each clause of a summary, by what the clause says of them."""

    admitted: list[set[str]] = field(default_factory=list)
    doubted: list[set[str]] = field(default_factory=list)
    claimed: list[set[str]] = field(default_factory=list)

    def add(self, clause: str, *, continues: bool, under_admission: bool) -> None:
        terms = _terms(clause)
        if under_admission or _ADMISSION.search(clause):
            side, points_back = self.admitted, continues or len(terms) < 4
        elif _DOUBT.search(clause):
            side, points_back = self.doubted, continues
        else:
            side, points_back = self.claimed, False
        # "I began the PDF export, but it does not work yet" is also about what the clause before names.
        if points_back and self.claimed and _PRONOUN.search(clause):
            side.append(self.claimed.pop())
        side.append(terms)

    def coverage_of(self, terms: set[str]) -> Coverage:
        def best_share(clauses: list[set[str]]) -> float:
            return max((len(terms & clause) / len(terms) for clause in clauses), default=0)

        against, doubt, support = best_share(self.admitted), best_share(self.doubted), best_share(self.claimed)
        if against >= 0.5 or (against and against >= support):
            return "gap"
        # One word of three is enough only if it is no everyday verb.
        telling = (terms & set().union(*self.claimed)) - _EVERYDAY
        to_beat = doubt if doubt >= 0.5 else doubt - 0.2
        return "covered" if support >= 0.33 and support > to_beat and (telling or support == 1) else "unconfirmed"


def _clauses_of(summary: str) -> _Clauses:
    clauses, under_admission = _Clauses(), False  # As in a list below "Not done:".
    for sentence in re.split(r"(?<=[.!?])\s+|\n+", summary):
        if sentence.rstrip("* ").endswith(":") or sentence.startswith("#"):
            under_admission = bool(_ADMISSION.search(sentence) or _DOUBT.search(sentence))
        elif not BULLET.match(sentence):
            under_admission = False
        for at, clause in enumerate(_CONTRAST.split(sentence)):
            clauses.add(clause, continues=at > 0, under_admission=under_admission)
    return clauses


def claims(requirements: list[str], summary: str) -> list[Coverage]:
    clauses, wanted = _clauses_of(summary), list(map(_terms, requirements))
    statuses = []
    for terms in wanted:
        # Words that other requirements have too prove little about this one.
        shared = set().union(*(other for other in wanted if other is not terms))
        statuses.append(clauses.coverage_of(terms - shared or terms))
    return statuses
