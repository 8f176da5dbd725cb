"""Split a task into requirements."""

import re

from palace.english.stems import keywords
from palace.english.words import listed

MAX_REQUIREMENTS = 100

BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s*)?(.+)")
VERBS = listed("""
add accept allow build cache change check convert create delete disable document drop enable enforce ensure export
expose fix follow give handle hide implement include keep let limit log make migrate move persist provide publish
raise record refactor reject remove rename replace require retry return run save send set show sort split store
strip support test update upgrade upload use validate verify warn write
""")
_CUT = re.compile(
    rf"[,;] (?:and |then |plus )?(?:also )?|: | (?:and|then|plus) (?=(?:also )?(?:{'|'.join(VERBS)}|an?|the)\b)"
)
_CONTINUES = re.compile(r"(?:if|when|which|so|because|but|not|e\.g|i\.e|like|such|as)\b")
_COURTESIES = ("thanks", "thank you", "hi", "hey", "hello", "ok")


def _cuts(sentence: str) -> list[re.Match[str]]:
    """Where one requirement may end and the next begin."""
    masked = re.sub(r"`[^`]*`|\([^()]*\)|\"[^\"]*\"", lambda found: "x" * len(found[0]), sentence)
    cuts = {cut.start(): cut for cut in _CUT.finditer(masked)}
    last_comma = masked.rfind(", ")
    ends_in_bare_and = last_comma > 0 and not masked[last_comma:].startswith(", and")
    if ends_in_bare_and and (closing := re.compile(" and ").search(masked, last_comma)):
        cuts.setdefault(closing.start(), closing)
    # In a list, its first item may hang on the opening: "Add X with A, B and C".
    opening = re.compile(r" (?:with|including|that) ").search(masked, 0, max(masked.find(", "), 0))
    if opening and not re.match(r"(?i)(?:replace|merge|sync)", sentence):
        cuts.setdefault(opening.start(), opening)
    return [cut for _, cut in sorted(cuts.items()) if not _CONTINUES.match(masked, cut.end())]


def _split_sentence(sentence: str) -> list[str]:
    pieces, start = [], 0
    for cut in _cuts(sentence):
        # What comes before a colon, or "For the shop app,", only says what the list is about.
        introduces = not start and (cut[0] == ": " or re.match(r"(?i)(?:for|in|on) ", sentence))
        if not introduces:
            pieces.append(sentence[start : cut.start()])
        start = cut.end()
    return [*pieces, sentence[start:]]


def _split_line(line: str, task_has_list: bool) -> list[str]:
    if bullet := BULLET.match(line):
        return [] if bullet[1].rstrip().endswith(":") else [bullet[1]]
    if line.lstrip().startswith("#"):
        return []
    sentences = re.split(r"(?<=[.!?])\s+(?=[A-Z`])", line.strip())
    wanted = [sentence for sentence in sentences if not (task_has_list and sentence.endswith(":"))]
    return [piece for sentence in wanted for piece in _split_sentence(sentence)]


def split_task(task: str) -> list[str]:
    lines = [line for line in re.sub(r"(?s)```.*?```", "", task).splitlines() if line.strip()]
    has_list = any(map(BULLET.match, lines))
    pieces = [piece.strip(" .:;?") for line in lines for piece in _split_line(line, has_list)]
    orders = [re.sub(r"(?i)^(?:please|also|and|can you|could you) ", "", piece) for piece in pieces]
    kept = [order[:500] for order in orders if keywords(order) and order.lower().rstrip("!") not in _COURTESIES]
    return list(dict.fromkeys(kept))


def closest(wanted: str, requirements: list[str]) -> str | None:
    """The requirement that a piece of evidence names."""
    if wanted.strip().isdecimal() and 0 < int(wanted) <= len(requirements):
        return requirements[int(wanted) - 1]
    words = keywords(wanted)
    best = max(requirements, key=lambda text: len(words & keywords(text)) / len(words | keywords(text) | {""}))
    return best if len(words & keywords(best)) * 2 >= max(1, min(len(words), len(keywords(best)))) else None
