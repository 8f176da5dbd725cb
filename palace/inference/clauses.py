"""Split a marked rule into clauses, and tell what each does: ban, recommend, permit or make an exception."""

import re
from typing import NamedTuple

from palace.inference.sentences import MARK, RUN

CONDITION = re.compile(
    r"\b(?:unless|if|when|whenever|while|until|once|during|where|wherever|without|before|after|sometimes"
    r"|sparingly|usually|generally|typically|ideally|try|consider|prefer\w*|possible|necessary|needed|asked"
    r"|production|prod|staging|ci|already|shared|public|large|too|unnecessar\w+|excessive\w*|blindly)\b"
)
NEGATION = re.compile(
    r"\b(?:never|do not|does not|not|no|neither|avoid\w*|refrain|under no circumstances|nobody|nothing"
    r"|stop(?= \w+ing)|forbid(?:den)?|banned|ban|prohibited|disallowed|off[- ]limits|no-go|verboten|outlawed"
    r"|hands off|(?:stay|keep) (?:out|away|clear)|steer clear|read[- ]only|frozen|immutable|untouch\w+|rejected"
    r"|alone)\b"
)
_CUT = re.compile(
    r"[.!?]+(?: |$)|; |:(?: |$)| [-–—=]+ |[—–]| -> | → |,? (?:but|(?<!and )(?<!do )so(?! on)|because"
    r"|otherwise) |, (?:as|which|since) | since (?=it|they|we|that)"
    r"|, (?:and )?(?=(?:never|not|no|do not|avoid|use|always|let|it|they|we|you|just|prefer|run|that)\b)"
    r"| and (?=(?:never|do not|not|must|may not|should not|will be|are|is|we never|no)\b)"
    r"|,? (?=(?:rather than|instead of|in place of|except|with the exception of|other than|apart from|save for)\b)"
)
_CONTRAST = re.compile(r"(?:rather than|instead of|in place of|not|never)\b")
_EXCEPTION = re.compile(
    r"\b(?:except(?:ed|ing)?|other than|apart from|save for|exempt\w*|unless|(?<!read-)only (?:\w+ (?:so|it"
    r"|that|this) )?(?:if|when|for))\b"
    r"|^exceptions?$|\b(?:only|one|sole|with the|is the|is an|are the) exceptions?\b"
)
_PERMISSION = re.compile(
    r"\b(?:is|are|stays?|remains?) (?:still |also |perfectly |always |of course )?"
    r"(?:fine|ok|okay|allowed|acceptable|permitted|harmless|welcome|safe|fair game)\b|\b(?:you )?(?:may|can) (?!not)"
)
_APPOSITION = re.compile(
    rf"(?:like |such as |no |the )?{RUN}(?:,? (?:etc|and so on|and friends|and the like|\.\.\.|…))?"
)


class Clause(NamedTuple):
    text: str
    role: str  # ban, contrast, exception, permission or plain
    sentence: int
    apposition: str = ""  # The marks in "wildcard imports (§0)".


def _role(text: str, follows: Clause | None) -> str:
    if _EXCEPTION.search(text):
        return "exception"
    is_label = follows and text.startswith("never") and "§" not in follows.text
    if follows and follows.role == "plain" and _CONTRAST.match(text) and not is_label:
        return "contrast"
    if text.startswith(("rather than", "instead of", "in place of")):
        return "plain" if follows or "," not in text else "contrast"
    if re.search(r"\b(?:does|did|will) not\b(?! use| allow)|\bnot (?:supported|available)\b|\bit never\b", text):
        return "plain"  # It describes; it does not forbid.
    if re.match(r"(?:always )?(?:use|run|call|enable)\b[^,]* do not\b", text):
        return "plain"  # In "use §0 on jobs that do not conflict", the negation is not about §0.
    if NEGATION.search(text) or re.search(r"\bleave\b.* to (?:a human|humans|me|us|the user|the humans)\b", text):
        return "ban"
    if re.search(rf"\b(?:leave|keep) (?:\w+ )?{RUN} (?:\w+ )?(?:out|off)\b", text):
        return "ban"
    return "permission" if _PERMISSION.search(text) else "plain"


def split(text: str) -> list[Clause]:
    asides: list[str] = []

    def lift(found: re.Match[str]) -> str:
        asides.append(found[1].strip())
        return f" ¶{len(asides) - 1:03}"

    text = re.sub(r" ?\(([^()]*)\)", lift, text.replace("¶", " "))
    clauses: list[Clause] = []
    for number, sentence in enumerate(re.split(r"(?<=[.!?]) ", text)):
        conditional = False
        for piece in filter(None, (each.strip(" ,") for each in _CUT.split(sentence))):
            own = [asides[int(at)] for at in re.findall(r"¶(\d{3})", piece)]
            piece = re.sub(r" ?¶\d{3}", "", piece)
            # "If the build is red, do not push": the condition stays with what it governs.
            governed = f"if {piece}" if conditional else piece
            opens = re.match(
                r"(?:if|when|whenever|while|during|unless|once|until|on|for|in(?! place)|inside|within"
                r"|under(?! no)|after|before|with)\b",
                piece,
            )
            conditional = bool(opens and not NEGATION.search(piece) and "," not in piece)
            if opens and conditional and opens[0] in ("in", "inside", "within", "under", "for"):
                conditional = False
                clauses.append(Clause(piece, "scope", number))
                continue
            previous = clauses[-1] if clauses and clauses[-1].sentence == number else None
            listed = [aside for aside in own if _APPOSITION.fullmatch(aside)]
            clauses.append(
                Clause(governed, _role(piece, previous), number, ", ".join(re.findall(MARK, " ".join(listed))))
            )
            for aside in (each for each in own if each not in listed and not each.startswith("like ")):
                clauses += [each._replace(sentence=number, role=_aside_role(each)) for each in split(aside)]
    return clauses


def _aside_role(clause: Clause) -> str:
    qualifies = re.match(r"(?:if|when|while|in|for|on|during|where|only)\b", clause.text) and " is " not in clause.text
    qualifies = qualifies or clause.text.endswith(" only")
    return "exception" if qualifies else "aside" if clause.role == "plain" else clause.role


def leftover(text: str, *vocabularies: frozenset[str]) -> list[str]:
    """The words that no vocabulary accounts for. A clause with any is not understood."""
    words = re.findall(r"[^\W_][\w'+#-]*", re.sub(MARK, " ", text))
    return [word for word in words if not any(each & _forms(word) for each in vocabularies)]


def _forms(word: str) -> set[str]:
    root = re.sub(r"(?:ing|ed|es|s)$", "", word)
    return {word, word.removesuffix("s"), root, root + "e", root[:-1] if root[-1:] == root[-2:-1] else root}


def mentions_any(text: str, vocabulary: frozenset[str]) -> bool:
    return any(vocabulary & _forms(word) for word in re.findall(r"[\w-]+", text))
