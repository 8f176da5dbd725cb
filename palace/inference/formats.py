"""Turn a format as people write it, such as `feature/{name}`, into a pattern."""

import re

from palace.checks import patterns
from palace.checks.subjects import CannotCheck
from palace.inference.sentences import Marked

_PLACEHOLDER = re.compile(r"<[^<>]+>|\{[^{}]+\}|\[[a-z -]{4,}\]|\*+|\.\.\.|…|(?<![A-Z-])N{3,}|(?<=_)description(?=\.)")
_DESCRIBES = (
    r"(?i)(?:short-|brief-|descriptive-|your-|my-|feature-|branch-)?(?:description|desc|name|slug|topic|summary"
    r"|type|username|ticket(?:-id)?|issue(?:-number)?|x{3,})"
)
TICKET = r"[A-Z][A-Z0-9]+-\d+"


def is_regex(text: str) -> bool:
    if not (text.startswith("^") or text.endswith("$")):
        return False
    try:
        return bool(patterns.compiled(text))
    except CannotCheck:
        return False


def is_template(text: str) -> bool:
    return bool(_PLACEHOLDER.search(text) or re.search(rf"(?:^|/){_DESCRIBES[4:]}$", text))


def _slot(name: str) -> str:
    inner = name.strip("<>{}[]")
    if re.fullmatch(r"\w+(?:[|,] ?\w+)+", inner):
        return "(?:" + "|".join(re.split(r"[|,] ?", inner)) + ")"
    if re.search(r"(?i)ticket|issue|jira", inner):
        return r"(?:[A-Za-z][A-Za-z0-9]*-|#)?\d+"
    return r"\d[\d._]*" if re.search(r"(?i)number|timestamp|^n+$", inner) else ".+"


def template_pattern(text: str) -> str:
    """Unanchored. Words that describe a part, like `description`, stand for any text."""
    text = re.sub(rf"(?<![\w<{{\[])(?<!\w-){_DESCRIBES[4:]}(?=$|/)|(?<=\d-){_DESCRIBES[4:]}$", "<any>", text)
    pieces, position = [], 0
    for slot in _PLACEHOLDER.finditer(text):
        pieces += [re.escape(text[position : slot.start()]), _slot(slot[0])]
        position = slot.end()
    literal = "".join(pieces) + re.escape(text[position:])
    return re.sub(r"[A-Z]{2,}\\-(?:\d+|X{2,}|N{2,})", lambda _: TICKET, literal)


def alternatives(options: list[str]) -> str:
    unique = list(dict.fromkeys(options))
    return unique[0] if len(unique) == 1 else f"(?:{'|'.join(unique)})"


def length_limit(text: str) -> int | None:
    """The limit in "at most 50 characters". "Under 50" admits 50: people count it both ways."""
    found = re.findall(r"\b(\d{2,3})[- ]?(?:char|col)", text)
    bounded = re.search(
        r"max|most|under|less|fewer|exceed|limit|within|longer|more than|over|wrap|cap|keep|fit|tops|<|≤|up to", text
    )
    return (
        int(found[0])
        if len(found) == 1 and bounded and not re.search(r"least|minimum|about|around|aim|~", text)
        else None
    )


def ticket_pattern(marked: Marked) -> str:
    """The shape of a ticket reference, from the example that the rule gives."""
    everything = marked.cased + " ".join(mention.text for mention in marked.mentions)
    if re.search(r"[A-Z]{2,}-(?:\d+|X+|N+|<)|(?i:jira|linear)", everything):
        return TICKET
    return r"#\d+" if re.search(r"#(?:\d|<|N)", everything) else rf"(?:#?\d+|{TICKET})"
