"""Run users' regular expressions under a time limit."""

import re
from bisect import bisect_left
from functools import lru_cache
from typing import Any

from palace.checks.subjects import CannotCheck, Finding

TIMEOUT_SECONDS = 0.25
MAX_MATCHES = 50_000
# An escape, a plain set, a count, a group's opening, or one character.
_PIECE = re.compile(r"(?s)\\.|\[\^?(?:[^\[\]\\]|\\.)+\]|\{[\d,]+\}|\((?:\?(?:[:=!>]|<[=!]|P?<\w+>)|[?*]|)|.")
# What only the regex engine can make out: flags, comments, named and numbered characters, nested sets, fuzzy counts.
_OBSCURE = re.compile(r"\\[xuUNpPgLQ\d]|[\[{]\Z|\([?*]\Z")
_ONLY_SPACE = " "  # The evidence of a match with no letters, such as the end of a file.


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> Any:
    import regex

    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise CannotCheck(f"the pattern {pattern!r} does not compile ({error})") from error


@lru_cache(maxsize=4096)
def needed_text(pattern: str) -> str:
    """Letters that every match holds. Most patterns are ruled out by them without being compiled."""
    pieces = _PIECE.findall(pattern.removeprefix("(?i)"))
    runs, depth = [""], 0
    for piece in pieces:
        if _OBSCURE.match(piece) or (piece == "|" and not depth):
            return ""
        if piece[0] in "?*{":
            runs[-1] = runs[-1][:-1]
        if piece.isascii() and (piece.isalnum() or piece == "_") and not depth:
            runs[-1] += piece
        else:
            runs.append("")
        depth += (piece[0] == "(") - (piece == ")")
    return max(runs, key=len)


@lru_cache(maxsize=2)
def _lowered(text: str) -> str:
    return text.lower()


@lru_cache(maxsize=2)
def _words(text: str) -> str:
    """Each word once: far shorter to search than the text."""
    return " ".join(set(text.split()))


def may_hold(text: str, letters: str) -> bool:
    return letters in _words(text)


def _is_ruled_out(pattern: str, text: str) -> bool:
    if not pattern.startswith("(?i)"):
        return not may_hold(text, needed_text(pattern))
    # Outside ASCII, letters such as the Kelvin sign match others without regard to case.
    return text.isascii() and needed_text(pattern).lower() not in _lowered(_words(text))


def spans(pattern: str, text: str) -> list[tuple[int, int]]:
    if _is_ruled_out(pattern, text):
        return []
    try:
        matches = compiled(pattern).finditer(text, timeout=TIMEOUT_SECONDS)
        found = [match.span() for match, _ in zip(matches, range(MAX_MATCHES + 1), strict=False)]
    except TimeoutError as error:
        raise CannotCheck(f"the pattern {pattern!r} took over {TIMEOUT_SECONDS} s; simplify it") from error
    if len(found) > MAX_MATCHES:
        raise CannotCheck(f"the pattern {pattern!r} matches more than the limit of {MAX_MATCHES:,} times")
    return found


def any_found(patterns: list[str], text: str) -> bool:
    return any(spans(pattern, text) for pattern in patterns)


@lru_cache(maxsize=2)
def _line_ends(text: str) -> list[int]:
    return [found.start() for found in re.finditer("\n", text)]


def finding_at(text: str, start: int, end: int) -> Finding:
    """A finding that quotes the whole lines around a match."""
    last = max(start, end - 1)
    line, line_end = bisect_left(_line_ends(text), start) + 1, text.find("\n", last, last + 2000)
    quoted = text[
        max(text.rfind("\n", max(start - 80, 0), start) + 1, start - 80) : last + 2000 if line_end < 0 else line_end
    ]
    # A formatter changes spacing, quotes and last commas; that makes no violation new.
    evidence = "".join(text[start : _call_end(text, end)][:2000].split()).replace("'", '"').replace(",)", ")")
    return Finding(" ".join(quoted[:2000].split()), line, line + text.count("\n", start, last), evidence or _ONLY_SPACE)


def _call_end(text: str, end: int) -> int:
    """Where a match names a call, its arguments tell it from other calls of the same function."""
    depth = int(text[end - 1 : end] == "(")
    for at, char in enumerate(text[end : end + 2000] if depth or text[end : end + 1] == "(" else "", end):
        depth += (char == "(") - (char == ")")
        if not depth:
            return at + 1
    return end
