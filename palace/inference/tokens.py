"""A rule's text as tokens: words, punctuation, asides in brackets, and the things that it names."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from palace.english import words
from palace.inference.wordings import names, root, table

_PIECE = re.compile(
    r"""(?P<fence>`+)(?P<ticks>.+?)(?P=fence)
    |!?\[(?P<link>(?:`[^`]*`|[^\[\]])*)\]\([^)]*\)
    |["“](?P<quotes>[^"”]*)["”] | (?<!\w)'(?P<single>[^']+)'(?!\w)
    |<!--.*?--> | </?[A-Z]+>
    |(?P<plain>[^\s(),;`"“”]*\w\(\) | [^\s(),;`"“”]+ | [(),;])""",
    re.VERBOSE,
)
_CODE = re.compile(
    r"FLUSH\w+|--[a-z][\w=-]+|@[\w-]+|[\w.]+\(\)|[a-z]+_[a-z_]+|\w{2,}(?:\.[A-Za-z_]\w+)+|[a-z]+(?:[A-Z][a-z]+){2,}"
)
_DASHES = ("-", "--", "–", "—", "→", "->", "=")


class Token(NamedTuple):
    word: str  # What a wording matches: a word's root, or a named thing behind `§`, or a path behind `¶`.
    text: str
    style: Literal["word", "ticks", "quotes", "bare", "aside"] = "word"
    inner: tuple["Token", ...] = ()

    @property
    def is_named(self) -> bool:
        return self.style in ("ticks", "quotes", "bare")


def looks_like_path(text: str) -> bool:
    if not re.fullmatch(r"[\w.*/{},@~\[\]+-]+", text) or text.startswith(("@", "-", "~", "/usr", "/etc", "//")):
        return False
    name = text.rstrip("/").rpartition("/")[2]
    has_ending = "." in name and name.rpartition(".")[2] in names("endings")
    is_hidden = re.fullmatch(r"\.(?:env\S*|git\w*|venv|\w+(?:rc|ignore|config))|\*[\w.*-]*\.[\w*]+", name)
    return bool(has_ending or is_hidden or "/" in text or text in names("files"))


def named(text: str, style: Literal["ticks", "quotes", "bare"]) -> Token:
    return Token(("¶" if looks_like_path(text) else "§") + "·".join(text.split()), text, style)


@cache
def _respellings() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern, re.I), plain) for pattern, plain in table("words")["respelled"].items()]


def _is_bare_name(text: str) -> bool:
    """A program, a path or code that stands without backticks. "and/or" is no path."""
    if text.lower() in names("products"):
        return False
    is_two_words = re.fullmatch(r"[\w-]+(?:/[\w-]+)+", text) and text.partition("/")[0] not in names("folders")
    is_known = (
        text.lower() in names("programs") or text.lower() in table("names")["libraries"] or text in names("calls")
    )
    return is_known or bool(_CODE.fullmatch(text)) or (looks_like_path(text) and not is_two_words and text != "/")


def _plain_tokens(piece: str) -> Iterator[Token]:
    if piece in _DASHES or piece in ("(", ")", ",", ";"):
        yield Token("—" if piece in _DASHES else piece, piece)
        return
    parts = re.fullmatch(r"(?:[*_]+(?![.*/_]))?(.*?)((?:(?<![/.])[*_]+|[.:!?][*_]*)*)", piece)
    text, closing = parts.groups() if parts else (piece, "")
    if _is_bare_name(text):
        yield named(text.lower() if text.lower() in names("programs") else text, "bare")
    else:
        spaced = re.sub(r"(?<=\d)(?=[a-z]{3})", " ", text.replace("/", " or ").replace("&", " and "))
        found = words.tokens(" and " if text == "+" else re.sub(r"(?<=\d)\+", "", spaced))
        yield from (Token(root(word), word) for word in found if word[0].isalnum())
    if sign := closing.strip("*_")[:1]:
        yield Token("." if sign == "!" else sign, sign)


def _continues(command: Token, piece: str) -> bool:
    """Whether the next piece is a flag or subcommand of a program that stands without backticks."""
    program, *arguments = command.text.split()
    argument = piece.rstrip(".:!?*")
    if command.style == "bare" and program in names("programs"):
        if re.fullmatch(r"--?[A-Za-z][\w=-]*|\d{3}|FLUSH\w+", argument):
            return True
    elif program.lower() not in names("programs with subcommands"):
        return False
    return argument in names("subcommands") and len(arguments) < 2 and " -" not in command.text


def _flat_tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for piece in _PIECE.finditer(text):
        plain, quoted = piece["plain"], piece["quotes"] or piece["single"] or ""
        if piece["ticks"] and piece["ticks"].strip():
            found.append(named(piece["ticks"].strip(), "ticks"))
        elif piece["link"] or quoted.startswith("`"):
            found += _flat_tokens(piece["link"] or quoted)
        elif quoted.strip():
            found.append(named(quoted, "quotes"))
        elif plain and found and _continues(found[-1], plain):
            found[-1] = named(f"{found[-1].text} {plain.rstrip('.:!?*')}", "bare")
            found += _plain_tokens(plain[len(plain.rstrip(".:!?*")) :] or "*")
        elif plain:
            found += _plain_tokens("or" if plain == "/" else plain)
    return found


@lru_cache(maxsize=4096)
def tokens_of(text: str) -> tuple[Token, ...]:
    for pattern, plain in _respellings():
        text = pattern.sub(plain, text)
    levels: list[list[Token]] = [[]]
    for token in _flat_tokens(text):
        if token.word == "(":
            levels.append([])
        elif token.word == ")" and len(levels) > 1:
            inner = tuple(levels.pop())
            levels[-1].append(Token("()", "", "aside", inner))
        else:
            levels[-1].append(token)
    return tuple(token for level in levels for token in level)
