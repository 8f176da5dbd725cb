"""From what a user said to one clean line."""

import re

_CHATTER = (
    r"no+|nope|ugh+|ok(?:ay)?|hey|again|also|and|so|well|look|actually|please|pls|btw|fyi|remember(?: that| to)?"
    r"|note that|from now on|going forward|in (?:the )?future|for future reference|as a (?:general )?rule|new rule"
    r"|how many times(?: do i have to (?:say it|tell you))?|i(?:'ve| have)? (?:already )?(?:told"
    r"|asked) you(?: before)?(?: to)?"
    r"|like i said|once more|one more time|by the way|seriously|thanks|keep that in mind|remember that"
)


def clean_rule(said: str) -> str:
    text = " ".join(said.split())
    # A bare "no" before a noun is the rule itself, as in "no emoji".
    text = re.sub(rf"(?i)^(?:(?:{_CHATTER})[,:;.!?]+ *|(?!no )(?:{_CHATTER}) )+", "", text)
    text = (
        re.sub(rf"(?i)(?:[,;.!]* \(?(?!no\b|so\b|ok\b|well\b|look\b)(?:{_CHATTER})\)?)+[.!? ]*$", "", text).strip(
            " ,;.!?"
        )
        or text
    )
    if text.isupper():
        text = text.lower()
    first = text.partition(" ")[0]
    named = first in ("uv", "npm", "pnpm", "pip", "rg") or not first.isalpha() or not first.islower()
    return (text if named else text[:1].upper() + text[1:]) + "."


def as_markdown(text: str) -> str:
    """One line that stays text in a note: no comment, embed, heading or fence comes of it."""
    pieces = re.split(r"(`[^`]+`)", " ".join(text.replace("\0", " ").split()))
    pieces[::2] = [piece.replace("%%", r"\%\%").replace("![[", r"!\[\[") for piece in pieces[::2]]
    return re.sub(
        r"^(?=[#>]|[-+*] |~~~|```|---|\[[ xX]\] )", r"\\", re.sub(r"^(\d+)([.)] )", r"\1\\\2", "".join(pieces))
    )


def as_said(markdown: str) -> str:
    return re.sub(r"\\([%\[#>*+~`.)-])", r"\1", markdown)
