"""Parse a standard's Markdown as its author meant it, where a strict parser would not."""

import re
from typing import TYPE_CHECKING

from palace.vault.markup import strip_comments
from palace.vault.note import block_parser

if TYPE_CHECKING:
    from markdown_it.token import Token

CHECK_FENCE = r"(?i:palace[ _-]?checks?)"
_MARKERS = re.compile(r"^[\s>*+#.)\d-]+")
_BULLET = r"(?:[-*+]|\d+[.)])[ \t]+"
_MAX_REPAIRS = 4


def continuation_of(line: str) -> str:
    """What a further line starts with, to stay in this line's quote and list item."""
    opening = re.match(rf"(?:[ \t>]|{_BULLET})*", line.replace("\xa0", " "))
    return re.sub(r"[^>\t]", " ", opening[0]) if opening else ""


def _without_html_comments(source: str) -> str:
    """A rule that is commented out is withdrawn."""
    prose = strip_comments(source).prose if "<!--" in source else ""
    for comment in re.finditer(rf"(?ms)^[ \t>]*(?:{_BULLET})?(<!--.*?(?:-->|\Z))", prose):
        start, end = comment.span(1)
        source = source[:start] + re.sub(r"[^\n]", " ", comment[1]) + source[end:]
    return source


def _indent_like_the_text_above(lines: list[str], start: int, end: int) -> None:
    above = next((line for line in reversed(lines[:start]) if line.strip()), "")
    excess = lines[start][: len(lines[start]) - len(lines[start].lstrip(" \t"))]
    lines[start:end] = [continuation_of(above) + line.removeprefix(excess) for line in lines[start:end]]


def _repair(lines: list[str], token: "Token") -> bool:
    """A list or a check block that is indented too far is not meant as code, or as part of a paragraph."""
    first, last = token.map or (0, 0)
    for at in range(first, last):
        opens_block = re.fullmatch(rf"[ \t]+(`{{3,}}) ?{CHECK_FENCE}\s*", lines[at])
        if opens_block:
            closing = (end for end in range(at + 1, len(lines)) if lines[end].strip() == opens_block[1])
            _indent_like_the_text_above(lines, at, next(closing, last - 1) + 1)
            return True
        if at == first and token.type == "code_block" and re.match(rf"[ \t]+{_BULLET}", lines[at]):
            _indent_like_the_text_above(lines, first, last)
            return True
    return False


def parse(texts: list[str]) -> list["Token"]:
    # Pasted text has no-break spaces where Markdown needs plain ones.
    plain = (_MARKERS.sub(lambda found: found[0].replace("\xa0", " "), text) for text in texts)
    lines = _without_html_comments("\n".join(plain)).split("\n")
    for _ in range(_MAX_REPAIRS):
        tokens = block_parser().parse("\n".join(lines))
        repaired = [_repair(lines, token) for token in tokens if token.type in ("code_block", "paragraph_open")]
        if not any(repaired):
            break
    return tokens
