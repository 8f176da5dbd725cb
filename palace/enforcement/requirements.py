"""Split a task into requirements, and see what a summary says of each."""

import re

from palace.words import keywords, listed

MAX_REQUIREMENTS = 100

_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s*)?(.+)")
_VERBS = listed("""
add accept allow build cache change check convert create delete disable document drop enable enforce ensure export
expose fix follow give handle hide implement include keep let limit log make migrate move persist provide publish
raise record refactor reject remove rename replace require retry return run save send set show sort split store
strip support test update upgrade upload use validate verify warn write
""")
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
    for word in keywords(" ".join(_VERBS - {"test", "document", "log", "cache", "retry"}) + " file data page time")
}


def _terms(text: str) -> set[str]:
    words = keywords(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    return {_USUAL.get(word, word) for word in (words - _FILLER or words)}


def _split_sentence(sentence: str) -> list[str]:
    hidden = re.sub(r"`[^`]*`|\([^()]*\)|\"[^\"]*\"", lambda found: "x" * len(found[0]), sentence)
    verbs = "|".join(_VERBS)
    last_comma = hidden.rfind(", ")
    cuts = list(
        re.finditer(
            rf"[,;] (?:and |then |plus )?(?:also )?|: | (?:and|then|plus) (?=(?:also )?(?:{verbs}|an?|the)\b)", hidden
        )
    )
    if (
        last_comma > 0
        and not hidden[last_comma:].startswith(", and")
        and (closing := re.compile(" and ").search(hidden, last_comma))
    ):
        cuts += [closing] * all(cut.start() != closing.start() for cut in cuts)
    # In a list, its first item may hang on the opening: "Add X with A, B and C".
    opening = re.compile(r" (?:with|including|that) ").search(hidden, 0, max(hidden.find(", "), 0))
    opening = None if re.match(r"(?i)(?:replace|merge|sync)", sentence) else opening
    pieces, start = [], 0
    for cut in sorted(cuts + ([opening] if opening else []), key=lambda cut: cut.start()):
        if not re.match(r"(?:if|when|which|so|because|but|not|e\.g|i\.e|like|such|as)\b", hidden[cut.end() :]):
            # What comes before a colon, or "For the shop app,", only says what the list is about.
            introduces = not start and (cut[0] == ": " or re.match(r"(?i)(?:for|in|on) ", sentence))
            pieces += [sentence[start : cut.start()]] * (not introduces)
            start = cut.end()
    return [*pieces, sentence[start:]]


def split_task(task: str) -> list[str]:
    lines = [line for line in re.sub(r"(?s)```.*?```", "", task).splitlines() if line.strip()]
    has_list = any(map(_BULLET.match, lines))
    found = []
    for line in lines:
        if bullet := _BULLET.match(line):
            found += [bullet[1]] * (not bullet[1].rstrip().endswith(":"))
        elif not line.lstrip().startswith("#"):
            sentences = re.split(r"(?<=[.!?])\s+(?=[A-Z`])", line.strip())
            wanted = [each for each in sentences if not (has_list and each.endswith(":"))]
            found += [piece for sentence in wanted for piece in _split_sentence(sentence)]
    cleaned = (re.sub(r"(?i)^(?:please|also|and|can you|could you) ", "", each.strip(" .:;?")) for each in found)
    courtesies = ("thanks", "thank you", "hi", "hey", "hello", "ok")
    return list(
        dict.fromkeys(each[:500] for each in cleaned if keywords(each) and each.lower().rstrip("!") not in courtesies)
    )


def closest(wanted: str, requirements: list[str]) -> str | None:
    """The requirement that a piece of evidence names."""
    if wanted.strip().isdecimal() and 0 < int(wanted) <= len(requirements):
        return requirements[int(wanted) - 1]
    words = keywords(wanted)
    best = max(requirements, key=lambda each: len(words & keywords(each)) / len(words | keywords(each) | {""}))
    return best if len(words & keywords(best)) * 2 >= max(1, min(len(words), len(keywords(best)))) else None


def claims(requirements: list[str], summary: str) -> list[str]:
    """For each requirement: covered, gap (admitted) or unconfirmed."""
    admitted: list[set[str]] = []
    doubted: list[set[str]] = []
    claimed: list[set[str]] = []
    under_admission = False  # As in a list below "Not done:".
    for sentence in re.split(r"(?<=[.!?])\s+|\n+", summary):
        if sentence.rstrip("* ").endswith(":") or sentence.startswith("#"):
            under_admission = bool(_ADMISSION.search(sentence) or _DOUBT.search(sentence))
        elif not _BULLET.match(sentence):
            under_admission = False
        for at, clause in enumerate(
            re.split(r"(?i)[;—]|,? \b(?=but|though|although|except|apart from|other than|however)", sentence)
        ):
            heap = (
                admitted
                if under_admission or _ADMISSION.search(clause)
                else doubted
                if _DOUBT.search(clause)
                else claimed
            )
            # "I began the PDF export, but it does not work yet" is also about what the clause before names.
            refers = re.search(r"(?i)\b(?:it|that|them|those|this)\b", clause) and (at or len(_terms(clause)) < 4)
            if heap is not claimed and refers and claimed and (heap is admitted or at):
                heap.append(claimed.pop())
            heap.append(_terms(clause))
    wanted = [_terms(each) for each in requirements]
    statuses = []
    for terms in wanted:
        # Words that other requirements have too prove little about this one.
        own = terms - set().union(*(other for other in wanted if other is not terms)) or terms
        against, doubt, support = (
            max((len(own & each) / len(own) for each in heap), default=0) for heap in (admitted, doubted, claimed)
        )
        if against >= 0.5 or (against and against >= support):
            statuses.append("gap")
        else:
            # One word of three is enough only if it is no everyday verb.
            telling = (own & set().union(*claimed)) - _EVERYDAY
            plain = support >= 0.33 and (telling or support == 1) and support > doubt - (doubt < 0.5) * 0.2
            statuses.append("covered" if plain else "unconfirmed")
    return statuses
