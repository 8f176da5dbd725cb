"""Run users' regular expressions under a time limit."""

from functools import lru_cache
from typing import Any

from palace.checks.subjects import CannotCheck, Finding

TIMEOUT_SECONDS = 0.25
MAX_MATCHES = 1000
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
    runs, depth, in_set, characters = [""], 0, False, iter(pattern.removeprefix("(?i)"))
    if any(f"(?{flag}" in pattern.removeprefix("(?i)") for flag in "ixafVu#") or "\\Q" in pattern:
        return ""
    for char in characters:
        if char == "\\" and next(characters, "") in tuple("xuUNpPgL0123456789"):
            return ""
        if char == "|" and not depth and not in_set:
            return ""
        if char in "?*{":
            runs[-1] = runs[-1][:-1]
        if (char.isalnum() or char == "_") and not depth and not in_set:
            runs[-1] += char
        else:
            runs.append("")
        if char in "[]":
            in_set = char == "["
        elif not in_set:
            depth += (char in "({") - (char in ")}")
    return "" if "[]" in pattern or "[^]" in pattern or "[[" in pattern else max(runs, key=len)


@lru_cache(maxsize=2)
def _lowered(text: str) -> str:
    return text.lower()


@lru_cache(maxsize=2)
def _words(text: str) -> str:
    """Each word once: far shorter to search than the text."""
    return " ".join(set(text.split()))


def may_hold(text: str, letters: str) -> bool:
    return letters in _words(text)


def spans(pattern: str, text: str) -> list[tuple[int, int]]:
    needed = needed_text(pattern)
    if not (needed.lower() in _lowered(_words(text)) if pattern.startswith("(?i)") else may_hold(text, needed)):
        return []
    try:
        matches = compiled(pattern).finditer(text, timeout=TIMEOUT_SECONDS)
        return [match.span() for match, _ in zip(matches, range(MAX_MATCHES), strict=False)]
    except TimeoutError as error:
        raise CannotCheck(f"the pattern {pattern!r} took over {TIMEOUT_SECONDS} s; simplify it") from error


def any_found(patterns: list[str], text: str) -> bool:
    return any(spans(pattern, text) for pattern in patterns)


def finding_at(text: str, start: int, end: int) -> Finding:
    """A finding that quotes the whole lines around a match."""
    last = max(start, end - 1)
    line, line_end = text.count("\n", 0, start) + 1, text.find("\n", last)
    quoted = text[max(text.rfind("\n", 0, start) + 1, start - 80) : len(text) if line_end < 0 else line_end]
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
