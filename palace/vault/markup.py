"""Obsidian's additions to Markdown: comments, links, embeds, tags and block ids."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

# Stands where a comment was, so that line numbers hold and emptied lines can be told from blank ones.
GAP = "\0"

_OPENER = re.compile(
    r"^[ \t>]*(?:[-*+] +|\d{1,9}[.)] +)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})|(?P<ticks>`+)|%%|\\[`%]", re.M
)
_WIKILINK = re.compile(r"(!?)\[\[([^\[\]\n]{1,500})\]\]")
_MARKDOWN_LINK = re.compile(r"(!?)\[[^\[\]\n]{0,300}\]\((?![a-zA-Z][\w+.-]*:)(<[^>\n]{1,500}>|[^\s()]{1,500})\)")
_TAG = re.compile(r"(?<!\S)#((?:[\w/-]|[^\x00-\u206f\u3000-\u303f\uff00-\uffef])+)")
# HTML comments and maths. Prices are no maths: a closing dollar follows a non-space, and no digit follows it.
_HOLDS_NO_TAGS = re.compile(
    r"<!--.{0,5000}?-->|\$\$.{0,5000}?\$\$|(?<![\\$])\$[^\s$][^$\n]{0,500}(?<!\s)\$(?!\d)", re.S
)
_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|mov|webm|base|canvas)$", re.I)


class Link(NamedTuple):
    target: str
    anchor: str
    embed: bool = False
    start: int = 0
    end: int = 0
    is_markdown: bool = False  # `[label](target)`, which may also lead to a file of a code repository.

    @property
    def is_attachment(self) -> bool:
        return bool(_ATTACHMENT.search(self.target))


def _regions(text: str) -> Iterator[tuple[str, int, int]]:
    """Code and comments in order. Whichever opens first hides the other's markers."""
    position = 0
    while opener := _OPENER.search(text, position):
        position = opener.end()
        if fence := opener["fence"]:
            closing = re.compile(rf"\n[ \t>]*{fence[0]}{{{min(len(fence), 99)},}}[ \t]*$", re.M)
            position = closer.end() if (closer := closing.search(text, position)) else len(text)
            yield "code", opener.start("fence"), position
        elif ticks := opener["ticks"]:
            closing = re.compile(rf"(?<!`){ticks[:99]}(?!`)|\n[ \t]*(?:\n|[-*+] )")
            if (closer := closing.search(text, position, position + 2000)) and closer[0][0] == "`":
                position = closer.end()
                yield "code", opener.start(), position
        elif opener[0] == "%%":
            end = text.find("%%", position)
            position = len(text) if end < 0 else end + 2
            yield "open comment" if end < 0 else "comment", opener.start(), position


class Stripped(NamedTuple):
    text: str  # Comments are gaps.
    prose: str  # The same length, with code blanked too.
    open_comment: int | None  # The line of a comment that never closes.


def strip_comments(source: str) -> Stripped:
    text, prose, position, open_comment = [], [], 0, None
    for kind, start, end in _regions(source):
        region = source[start:end]
        if kind == "code":
            kept, blanked = region, "\n".join("`" * len(line) for line in region.split("\n"))
        else:
            kept = blanked = "\n".join([GAP] * (region.count("\n") + 1))
            open_comment = source.count("\n", 0, start) + 1 if kind == "open comment" else None
        text += [source[position:start], kept]
        prose += [source[position:start], blanked]
        position = end
    return Stripped("".join(text) + source[position:], "".join(prose) + source[position:], open_comment)


def parse_link(text: str) -> Link:
    """Read `[[Note#Part|label]]`, with or without its brackets."""
    inner = text.strip().removeprefix("!").removeprefix("[[").removesuffix("]]")
    target, _, anchor = inner.replace("\\|", "|").partition("|")[0].partition("#")
    return Link(target.strip(), anchor.strip())


def find_links(prose: str) -> list[Link]:
    found = [(match, match[2]) for match in _WIKILINK.finditer(prose)]
    found += [(match, unquote(match[2].strip("<>"))) for match in _MARKDOWN_LINK.finditer(prose)]
    links = [
        Link(*parse_link(inner)[:2], bool(match[1]), *match.span(), match.re is _MARKDOWN_LINK)
        for match, inner in found
    ]
    return sorted(links, key=lambda link: link.start)


def find_tags(prose: str) -> list[str]:
    shown = _HOLDS_NO_TAGS.sub(" ", prose.replace(GAP, " "))
    return [tag.strip("/") for tag in _TAG.findall(shown) if not tag.isdigit()]


def plain_heading(text: str) -> str:
    """As it reads, without its tags, its links' targets and its escapes."""
    labelled = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    return " ".join(re.sub(r"</?(?:a|span|code|b|i|sup)\b[^<>]*>|\{#[\w-]+\}|\\", "", labelled).split())


def as_written(text: str, keeps_links: bool = False) -> str:
    """One line for a generated note. Emphasis and code stay, and no embed, tag, comment, column or HTML comes of it."""
    pieces = re.split(r"(`[^`]+`)", " ".join(text.split()))
    signs = r"[`<>#%$=]|!(?=\[)" if keeps_links else r"[`<>#%$=\[\]]"
    for at in range(0, len(pieces), 2):
        between_links = re.split(r"((?<!!)\[\[[^\[\]]+\]\])", pieces[at]) if keeps_links else [pieces[at]]
        between_links[::2] = [re.sub(rf"(?<!\\)({signs})", r"\\\1", piece) for piece in between_links[::2]]
        pieces[at] = "".join(between_links)
    return "".join(pieces)


def as_cell(value: object) -> str:
    return as_written("" if value is None else str(value)).replace("|", r"\|")
