"""Split a task into requirements."""

import re
from collections.abc import Iterable

from palace.english.orders import gives_order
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
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_STEP = re.compile(r"(?i)#{2,6} +(?:step |phase |task )?\d+\w?[.:)] +(.+)")
_BACKGROUND = re.compile(
    r"(?i)(?:the )?(?:context|background|problem(?: statement)?|motivation|why|rationale|root cause|analysis|notes?"
    r"|current \w+|(?:bug|error) (?:location|report|output)|steps to reproduce|(?:actual|observed) \w+|references?"
    r"|out of scope|non-goals|alternatives.*|risks?|verification)"
)
_FILE_LIST = re.compile(r"(?i)(?:\w+ )?files(?: to \w+| changed| modified)?")
_WISH = re.compile(r"(?i)\b(?:(?:i|we)(?:['’]d| would| also)? (?:want|need|like)|(?:can|could|would) you|let['’]?s)\b")
_INTRODUCES_A_PLAN = re.compile(r"(?i)\b(?:following|this|the) plan\b")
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


def _asks(sentence: str) -> bool:
    opening = re.match(r"(?i)(?:(?:also|then|and|now|first|finally),? )*(\w*)", sentence)
    return bool(opening and opening[1].lower() in VERBS) or gives_order(sentence) or bool(_WISH.search(sentence))


def _sentences(line: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+(?=[A-Z`])", line.strip())


def _without_background(lines: list[str]) -> list[str]:
    """Drop a plan's sections that only explain, with those below them, and its list of files."""
    kept = []
    skipped_depth = 0
    lists_files = False
    for line in lines:
        heading = _HEADING.match(line)
        if heading and not 0 < skipped_depth < len(heading[1]):
            title = heading[2].strip("*: ")
            skipped_depth = len(heading[1]) if _BACKGROUND.fullmatch(title) else 0
            lists_files = bool(_FILE_LIST.fullmatch(title))
        if not (skipped_depth or lists_files):
            kept.append(line)
    return kept


def _from_prose(lines: list[str]) -> list[str]:
    """Each item of a list, and each sentence that asks for something. If nothing plainly does, every sentence."""
    has_list = any(map(BULLET.match, lines))
    asked: list[str] = []
    told: list[str] = []
    for line in lines:
        if bullet := BULLET.match(line):
            asked += [] if bullet[1].rstrip().endswith(":") else [bullet[1]]
        elif not line.lstrip().startswith(("#", "|")):
            for sentence in _sentences(line):
                if not (sentence.endswith(":") and (has_list or _INTRODUCES_A_PLAN.search(sentence))):
                    (asked if _asks(sentence) else told).extend(_split_sentence(sentence))
    return asked or told


def tidied(pieces: Iterable[str]) -> list[str]:
    bare = (" ".join(piece.split()).strip(" .:;?") for piece in pieces)
    orders = (re.sub(r"(?i)^(?:please|also|and|can you|could you) ", "", piece) for piece in bare)
    kept = [order[:500] for order in orders if keywords(order) and order.lower().rstrip("!") not in _COURTESIES]
    return list(dict.fromkeys(kept))


def split_task(task: str) -> list[str]:
    """Only what is asked for. Of a plan with numbered sections, that is their titles."""
    lines = [line for line in re.sub(r"(?s)```.*?```", "", task).splitlines() if line.strip()]
    wanted = _without_background(lines)
    steps = [step[1] for step in map(_STEP.match, wanted) if step]
    return tidied(steps or _from_prose(wanted)) or tidied(_from_prose(lines))


def closest(wanted: str, requirements: list[str]) -> str | None:
    """The requirement that a piece of evidence names."""
    if wanted.strip().isdecimal() and 0 < int(wanted) <= len(requirements):
        return requirements[int(wanted) - 1]
    words = keywords(wanted)
    best = max(requirements, key=lambda text: len(words & keywords(text)) / len(words | keywords(text) | {""}))
    return best if len(words & keywords(best)) * 2 >= max(1, min(len(words), len(keywords(best)))) else None
