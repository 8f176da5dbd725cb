"""A rule as it stands in a note, with the titles that govern it."""

import re
from functools import lru_cache
from typing import NamedTuple

_BANNING_VERB = re.compile(
    r"(?:(?:you|agents?|we) )?(?:never|(?:do|must|should|may) not|don'ts)(?: ever)?(?: do)?"
    r"(?P<verb> (?:run|use|edit|modify|touch|change|call|import|commit|delete))?(?: (?:any of )?(?:these"
    r"|this|the following)(?: \w+)?)?"
)
_BANNING_NOUN = re.compile(
    r"(?:things |what |commands |patterns )?(?:to )?(?:avoid|not to do)|(?:forbidden|banned|prohibited"
    r"|disallowed|not allowed)(?: \w+)?"
    r"|(?P<paths>(?:protected|read-only|off[- ]limits)(?: (?:files|paths|folders|directories))?)"
)


class Statement(NamedTuple):
    """A bullet, a sentence that gives an order, a heading or a table's cell."""

    text: str
    line: int = 0
    headings: tuple[str, ...] = ()
    lead_ins: tuple[str, ...] = ()
    siblings: int = 0  # The same for the bullets of one list, and for the sentences of one paragraph.
    code: str = ""  # The fenced block that it introduces.
    infers: bool = True
    paragraph: str = ""  # All that it stands in, and the bullets under it. Empty if there is only itself.


class LentBan(NamedTuple):
    words: str
    takes_verbs: bool


@lru_cache(maxsize=1024)
def lent_ban(title: str) -> LentBan | None:
    """The words that a title such as "Never:" or "Forbidden commands" puts before its bullets."""
    spelled_out = re.sub(r"\b(do|must|should)n'?t\b", r"\1 not", title.lower().replace("’", "'"))
    plain = " ".join(
        re.findall(r"[\w'-]+", re.sub(r"^\W*[❌🚫⛔✗✘]\W*(?:(?:do not|never|avoid|no)\b)?", "never ", spelled_out))
    )
    if found := _BANNING_VERB.fullmatch(plain):
        return LentBan(f"Never{found['verb'] or ''}", takes_verbs=True)
    if not (found := _BANNING_NOUN.fullmatch(plain)):
        return None
    if found["paths"]:
        return LentBan("Never edit", takes_verbs=False)
    return LentBan("Never run" if "command" in plain else "Never", takes_verbs=False)


def whole_text(statement: Statement) -> str:
    """The rule with the ban that its heading or lead-in lends it. Its id comes from this."""
    nearest = (*statement.headings, *statement.lead_ins)[-1:]
    lent = lent_ban(nearest[0]) if nearest else None
    start = statement.text.lstrip("*_ ").lower()
    if not lent or re.match(r"never|do not|don['’]t|no |avoid|always|prefer|instead|[❌✅]", start):
        return statement.text
    if not lent.takes_verbs and re.match(r"use\b", start):
        return statement.text
    return f"{lent.words}: {statement.text}"


def is_soft(statement: Statement) -> bool:
    text = re.sub(r"`[^`]*`", "", " ".join([*statement.lead_ins[-1:], statement.text])).lower()
    first = re.search(r"\b(?:should|must|never|always|do not|don['’]t)", text)
    return bool(first and first[0] == "should")
