"""Split text into sentences, and tell those that give an order. When unsure, it is one."""

import re
from itertools import pairwise

from palace.english.words import listed, tokens

_MODALS = re.compile(
    r"(?i)\b(?:must|never|always|should|shall|do not|don['’]t|avoid|prefer\w*|forbidden|banned|prohibited|requir\w+"
    r"|unless|except|not allowed|off[- ]limits|instead of|rather than|may not|we use|only use|needs? to|ha(?:s|ve) to"
    r"|mandatory|make sure|be sure|please|refrain|discouraged|deprecated|is bad|will not work)\b"
)
_VERBS = listed("""
add annotate append apply ask assert assume avoid be branch build bump call capitalize catch check choose clean commit
confirm consider create declare default define delete describe document edit end ensure explain export favor favour
fix follow format give group handle implement import include inspect install keep leave let limit lint log make mark
match mention merge move name no omit only open pass pin place prefix prepend preserve push put raise read rebase
refactor regenerate register remember remove rename replace report respect return reuse review run search set sign
skip sort split stage start stay stick stop store test throw treat try update use validate verify wait wrap write
""")
# A line about one of these states a convention, even with no verb.
_CONVENTIONS = re.compile(
    r"(?i)\b(?:package manag\w+|conventional commits?|line (?:length|width)|naming|indent\w*|\w+[-_ ]?case\b"
    r"|(?:commit|pr|branch)(?: \w+)? (?:titles?|messages?|names?|formats?)|before (?:you )?(?:commit|push|submit)\w*"
    r"|(?:project|repo\w*) uses|belongs? in|responsible for|(?:allowed|valid) types"
    r"|^(?:before|after|when|whenever|if) .*, )"
)
_FOREIGN = listed("""
nicht niemals immer keine und der das ein eine verwende jamais toujours pas les des une utilise utilisez nunca siempre
los las usar usa sempre não nao uma mai della che nooit altijd niet een aldrig alltid inte ikke nigdy zawsze
""")


def sentences(text: str) -> list[str]:
    hidden = re.sub(r'`[^`]*`|"[^"]*"|\b(?:e\.g|i\.e|etc|vs)\.', lambda found: "x" * len(found[0]), text)
    cuts = [0, *(found.end() for found in re.finditer(r"[.!?]+[*_]* +", hidden)), len(text)]
    return [piece for start, end in pairwise(cuts) if (piece := text[start:end].strip())]


def _prose(sentence: str) -> str:
    return re.sub(r'`[^`]*`|"[^"]*"|https?://\S+', "x", sentence)


def is_foreign(sentence: str) -> bool:
    """Whether it is in another language, where Palace cannot tell an order from a description."""
    prose = _prose(sentence)
    letters = re.findall(r"[^\W\d_]", prose)
    other_script = sum(letter > "\u024f" for letter in letters) * 4 > len(letters)
    return other_script or not _FOREIGN.isdisjoint(tokens(prose))


def insists(sentence: str) -> bool:
    """Whether it has a word such as "must" or "never"."""
    return bool(_MODALS.search(_prose(sentence))) and not sentence.endswith("?")


def gives_order(sentence: str) -> bool:
    prose = _prose(sentence)
    # An order may follow a label, or an opening such as "After each change,".
    openings = (re.findall(r"[\w']+", clause.lower())[:2] for clause in re.split(r"[,:;—]|\s-\s", prose))
    imperative = any(
        words[0] in _VERBS for words in openings if len(words) > 1 or prose.lower().startswith(tuple(words)) if words
    )
    says_so = imperative or bool(_CONVENTIONS.search(prose)) or is_foreign(sentence)
    return insists(sentence) or (says_so and not sentence.endswith("?"))
