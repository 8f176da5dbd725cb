"""What a note holds only for finding one's way in it, or for tools: tables of contents, comments, badges, anchors."""

import re
from itertools import dropwhile

from palace.vault.markup import strip_comments

_LINK_WITHIN = r"\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]\(#[^)\n]*\)|\[\[#[^\]\n]*\]\]"
_BADGE = (
    r"\[!\[[^\]\n]*\]\([^)\n]*\)\](?:\([^)\n]*\)|\[[^\]\n]*\])|!\[[^\]\n]*\]\([^)\n]*(?:shields\.io|badge)[^)\n]*\)"
)
_ANCHOR = r"<a (?:id|name)=[^<>\n]*>\s*</a>"
_CONTENTS = r"(?i:(?:table of )?contents|toc)"
_WAYFINDING = re.compile(rf"{_LINK_WITHIN}|{_BADGE}|{_ANCHOR}")
_CONTENTS_TITLE = re.compile(rf"\s*(?:#+ +|<summary>|\[+_?|\*\*){_CONTENTS}(?:\W*|</summary>|_\]\])\s*")
_SIGN_OF_CLUTTER = re.compile(rf"\]\(#|\[\[#|!\[[^\[]|<a |<!--|{_CONTENTS}")
_LONGEST_LINE = 5000


def is_clutter(line: str) -> bool:
    """Whether nothing but such links and anchors stands in it."""
    if len(line) > _LONGEST_LINE or not ("](" in line or "[[#" in line or "<a " in line):
        return False
    rest, found = _WAYFINDING.subn("", line)
    return bool(found) and not re.search(r"[^\W\d_]", rest)


def _without_comments(text: str) -> str:
    """One that opens a line and never closes hides the rest."""
    prose = strip_comments(text).prose if "<!--" in text else ""
    last_end = prose.rfind("-->") + len("-->")
    if unclosed := re.compile(r"(?m)^[ \t]*<!--").search(prose, last_end if "-->" in prose else 0):
        text = text[: unclosed.start()]
    cuts = [at for comment in re.finditer(r"(?s)<!--.*?-->", prose[:last_end]) for at in comment.span()]
    return "".join(text[start:end] for start, end in zip([0, *cuts[1::2]], [*cuts[::2], None], strict=True))


def without_clutter(text: str) -> str:
    """Code stays as it is."""
    if not _SIGN_OF_CLUTTER.search(text):
        return _tidied(text.split("\n"))
    text = _without_comments(text)
    kept: list[str] = []
    is_under_contents = False
    for line, prose in zip(text.split("\n"), strip_comments(text).prose.split("\n"), strict=False):
        is_under_contents &= not line.strip() or "|" in line or is_clutter(prose)
        is_under_contents |= bool(_CONTENTS_TITLE.fullmatch(prose))
        if not (is_under_contents or is_clutter(prose)):
            kept.append(re.sub(_ANCHOR, "", line) if "<a " in prose else line)
    return _tidied(kept)


def _tidied(lines: list[str]) -> str:
    text = "\n".join(dropwhile(lambda line: not line.strip(), lines))
    return re.sub(r"\n\s*\n(?:\s*\n)+", "\n\n", text).rstrip()
