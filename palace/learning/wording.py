"""From what a user said to one clean line."""

import re

from palace.english.words import listed, tokens
from palace.errors import PalaceError
from palace.redact import redact
from palace.standards.model import Standard

MAX_RULE_CHARACTERS = 1000
_PLAIN_WORDS = 12
# They point at something in the conversation, or at the speaker's doings, which a note cannot carry.
_POINTERS = listed("it this that these those them there above such again same md remember ?")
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
    bare = re.sub(rf"(?i)(?:[,;.!]* \(?(?!no\b|so\b|ok\b|well\b|look\b)(?:{_CHATTER})\)?)+[.!? ]*$", "", text)
    text = bare.strip(" ,;.!?") or text
    if text.isupper():
        text = text.lower()
    first = text.partition(" ")[0]
    named = first in ("uv", "npm", "pnpm", "pip", "rg") or not first.isalpha() or not first.islower()
    return (text if named else text[:1].upper() + text[1:]) + "."


def stands_alone(said: str) -> bool:
    """Whether it is short and plain enough to be a rule with no one to word it."""
    plain = re.sub(r"(?i)\bthis (?:repo\w*|project|codebase)\b", "", clean_rule(said))
    return len(plain.split()) <= _PLAIN_WORDS and _POINTERS.isdisjoint(tokens(plain))


def as_markdown(text: str) -> str:
    """One line that stays text in a note: no comment, embed, heading or fence comes of it."""
    pieces = re.split(r"(`[^`]+`)", " ".join(text.replace("\0", " ").split()))
    pieces[::2] = [piece.replace("%%", r"\%\%").replace("![[", r"!\[\[") for piece in pieces[::2]]
    line = re.sub(r"^(\d+)([.)] )", r"\1\\\2", "".join(pieces))
    return re.sub(r"^(?=[#>]|[-+*] |~~~|```|---|\[[ xX]\] )", r"\\", line)


def as_said(markdown: str) -> str:
    return re.sub(r"\\([%\[#>*+~`.)-])", r"\1", markdown)


def one_line(rule: str) -> str:
    """A rule as an agent or the user gave it, with secrets masked."""
    if len(rule) > MAX_RULE_CHARACTERS:
        raise PalaceError(f"A rule may have {MAX_RULE_CHARACTERS} characters. State one rule, briefly.")
    line = " ".join(redact(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]", " ", rule)).split())
    if not line:
        raise PalaceError("The rule is empty. Give it in one sentence.")
    return line


def scope_in_words(standard: Standard | None) -> str:
    return ", ".join(standard.contexts) if standard and standard.contexts else "global"
