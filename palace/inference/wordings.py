"""The reader's data: lists of names and words, and wordings, which are patterns over a sentence's tokens.

In a wording, a word stands for any of its forms. `(a|b)` is a choice, `[a]` may be missing, and `*` and `+` repeat.
`§` is any named thing, `¶` a path, `#` a number and `~` any word. Text in backticks is a named thing spelled just so,
and text in single quotes is a word or a named thing in any case. `^` and `$` are the phrase's ends, `…` is all the
rest, and what follows `>` must be there but is not taken. `@name` is another wording. Each line is an alternative.
"""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import regex
import yaml

from palace.english.stems import stem

_PIECE = re.compile(r"`[^`]+`|'[^']+'|@[\w-]+|\w+|\S")
_SIGNS = {
    "(": "(?:",
    "[": "(?:",
    "]": ")?",
    ">": "(?=",
    "§": r"(?:[§¶]\S* )",
    "¶": r"(?:¶\S* )",
    "#": r"(?:\d+ )",
    "~": r"(?:\w+ )",
    "…": ".*",
    **{sign: sign for sign in ")|*+^$"},
}


@cache
def table(name: str) -> Any:
    text = Path(__file__).with_name("data").joinpath(f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def names(kind: str) -> frozenset[str]:
    return frozenset(table("names")[kind].split())


@lru_cache(maxsize=20_000)
def root(word: str) -> str:
    # Twice, so that "docstrings" and "docstring" meet.
    return str(table("words")["roots"].get(word) or stem(stem(word)))


@cache
def vocabulary(kinds: str) -> frozenset[str]:
    """The words that a reader may pass over, with those that any sentence may hold."""
    return frozenset(root(word) for kind in ("plain", *kinds.split()) for word in table("words")[kind].split())


def _spelled(text: str) -> str:
    return re.escape(text.replace(" ", "·")).replace("…", r"\S*")


def _piece(piece: str) -> str:
    if piece in _SIGNS:
        return _SIGNS[piece]
    if piece[0] == "@":
        return _source(table("wordings")[piece[1:]])
    if piece[0] == "`":
        return f"(?:[§¶]{_spelled(piece[1:-1])} )"
    if piece[0] == "'":
        as_words = " ".join(map(root, re.findall(r"\w+[+#]*", piece.lower())))
        return f"(?:(?:{re.escape(as_words)}|[§¶](?i:{_spelled(piece[1:-1])})) )"
    return f"(?:{re.escape(root(piece))} )"


def _line(line: str) -> str:
    """A look-ahead lasts to the end of its alternative."""
    source, looks_ahead = "", [False]
    for piece in [*_PIECE.findall(line), ""]:
        if piece in ("|", ")", "]", "") and looks_ahead[-1]:
            source, looks_ahead[-1] = source + ")", False
        if piece == ">":
            looks_ahead[-1] = True
        elif piece in ("(", "["):
            looks_ahead.append(False)
        elif piece in (")", "]"):
            looks_ahead.pop()
        source += _piece(piece) if piece else ""
    return source


@cache
def _source(wording: str) -> str:
    lines = wording.strip().replace("|\n", "|").splitlines()
    return f"(?:{'|'.join(map(_line, lines))})"


@cache
def compiled(wording: str) -> regex.Pattern[str]:
    """Of the matches that start first, it finds the longest."""
    return regex.compile(rf"(?<![^ ]){_source(wording)}", regex.POSIX)


@cache
def words_in(wording: str) -> frozenset[str]:
    found: set[str] = set()
    for piece in _PIECE.findall(wording):
        if piece[0] == "@":
            found |= words_in(table("wordings")[piece[1:]])
        elif piece[0] != "`":
            found |= set(map(root, re.findall(r"\w+", piece.lower())))
    return frozenset(found)


@cache
def every_word() -> frozenset[str]:
    idioms = [idiom for family in table("idioms").values() for idiom in family]
    wordings = [*table("wordings").values(), *(idiom.get(key, "") for idiom in idioms for key in ("bans", "demands"))]
    lists = " ".join(kind for kind, words in table("words").items() if isinstance(words, str))
    return vocabulary(lists).union(*map(words_in, [*wordings, *table("names")["files by kind"]]))
