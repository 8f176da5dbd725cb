"""One note, read as Obsidian reads it."""

import posixpath
import re
import unicodedata
from functools import cache, cached_property, lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from palace.vault import markup
from palace.vault.markup import GAP, Link
from palace.vault.properties import as_list, as_text, read_frontmatter

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

NOT_FOR_OBSIDIAN = (
    "This note is not UTF-8, so Obsidian cannot read it, and Palace may have misread it. Save it as UTF-8."
)
_LIST_ITEM = r"\s*(?:[-*+]|\d+[.)]) "


class Line(NamedTuple):
    number: int
    text: str


class Heading(NamedTuple):
    level: int
    text: str
    start: int  # An index into the note's lines.


@cache
def block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")


def fold(name: str) -> str:
    """The form in which names are compared."""
    return unicodedata.normalize("NFC", name).casefold()


def has_conflict_markers(text: str) -> bool:
    if "<<<<<<<" not in text:
        return False
    lines = iter(markup.strip_comments(text).prose.split("\n"))
    return all(any(line.partition(" ")[0] == sign * 7 for line in lines) for sign in "<=>")


@lru_cache(maxsize=4096)
def _heading_key(text: str) -> str:
    return " ".join(re.findall(r"\w+", fold(markup.plain_heading(text)))) or text.strip()


def _uncommented(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_uncommented, value))
    return re.sub(r"(?s)%%.*?%%", "", value).strip() if isinstance(value, str) else value


class Note:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.properties, self.body_start, self.fault = read_frontmatter(text)
        if "%%" in text[: self.body_start]:
            self.properties = {key: _uncommented(value) for key, value in self.properties.items()}
        self._by_key = {key.strip().lower(): value for key, value in self.properties.items()}
        self._stripped = markup.strip_comments(text[self.body_start :])
        self._first_line = text.count("\n", 0, self.body_start) + 1

    def get(self, key: str) -> Any:
        return self._by_key.get(key.lower())

    def line_of(self, key: str) -> int:
        found = re.search(rf"(?im)^\W?{re.escape(key)}\W?\s*:", self.text)
        return self.text.count("\n", 0, found.start()) + 1 if found else 1

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)[:-3]

    @property
    def open_comment_line(self) -> int | None:
        line = self._stripped.open_comment
        return line and line + self._first_line - 1

    @cached_property
    def lines(self) -> list[Line]:
        """The body without its comments, under the line numbers of the file."""
        return [
            Line(number, line.replace(GAP, "").rstrip() if GAP in line else line)
            for number, line in enumerate(self._stripped.text.split("\n"), self._first_line)
            if GAP not in line or line.replace(GAP, "").strip()
        ]

    @cached_property
    def body(self) -> str:
        return join_lines(self.lines)

    @cached_property
    def prose(self) -> str:
        """The body with its code blanked."""
        return self._stripped.prose.replace(GAP, "")

    @cached_property
    def title(self) -> str:
        heading = re.search(r"\A\s*# +(\S.*)", self._stripped.text.replace(GAP, ""))
        return (as_text(self.get("title")) or (heading[1].strip() if heading else self.name))[:300]

    @property
    def aliases(self) -> list[str]:
        value = self.get("aliases") or self.get("alias")
        return [as_text(alias) for alias in value if alias] if isinstance(value, list) else as_list(value)

    @cached_property
    def tags(self) -> list[str]:
        listed = [word.lstrip("#") for item in as_list(self.get("tags") or self.get("tag")) for word in item.split()]
        return list(dict.fromkeys(fold(tag) for tag in listed + markup.find_tags(self.prose) if tag))

    def has_tag(self, tag: str) -> bool:
        wanted = fold(tag).strip("#/ ") + "/"
        return any(f"{own}/".startswith(wanted) for own in self.tags)

    @cached_property
    def links(self) -> list[Link]:
        values = " ".join(item for value in self.properties.values() for item in as_list(value))
        return markup.find_links(values) + markup.find_links(self.prose)

    @cached_property
    def headings(self) -> list[Heading]:
        tokens = block_parser().parse("\n".join(line.text for line in self.lines))
        return [
            Heading(int(token.tag[1]), tokens[at + 1].content, token.map[0])
            for at, token in enumerate(tokens)
            if token.type == "heading_open" and token.map
        ]

    def part(self, anchor: str) -> list[Line] | None:
        """The lines under `Heading#Subheading` or of the block `^id`; None if there is no such part."""
        if anchor.startswith("^"):
            return self._block(anchor)
        start, end = 0, len(self.lines)
        names = [anchor] if self._find_heading(anchor, start, end) else anchor.split("#")
        for name in filter(str.strip, names):
            if not (heading := self._find_heading(name, start, end)):
                return None
            later = (
                other.start for other in self.headings if other.start > heading.start and other.level <= heading.level
            )
            start, end = heading.start, next(later, len(self.lines))
        return self.lines[start:end]

    def _find_heading(self, name: str, start: int, end: int) -> Heading | None:
        fitting = (heading for heading in self.headings if _heading_key(heading.text) == _heading_key(name))
        return next((heading for heading in fitting if start <= heading.start < end), None)

    def _block(self, block_id: str) -> list[Line] | None:
        ends = (at for at, line in enumerate(self.lines) if line.text.split()[-1:] == [block_id])
        if (end := next(ends, None)) is None:
            return None
        last = Line(self.lines[end].number, self.lines[end].text.rstrip().removesuffix(block_id).rstrip())
        start = end
        if not last.text:  # An id on a line of its own names the whole block above it.
            while start and not self.lines[start - 1].text.strip():
                start -= 1
        while start and self.lines[start - 1].text.strip() and not self.lines[start - 1].text.startswith("#"):
            if last.text and re.match(_LIST_ITEM, self.lines[start].text):
                break
            start -= 1
        return _dedented([*self.lines[start:end], last, *self._nested_under(start, end)])

    def _nested_under(self, start: int, end: int) -> list[Line]:
        """What follows a list item's own lines, and is indented further."""
        opening = self.lines[start].text
        if not re.match(_LIST_ITEM, opening):
            return []
        below = self.lines[end + 1 :]
        return list(takewhile(lambda line: not line.text.strip() or _indent_of(line.text) > _indent_of(opening), below))

    def anchor_of(self, heading: Heading) -> str:
        """The shortest anchor that opens this heading, and no namesake."""
        own = markup.plain_heading(heading.text)
        if self._find_heading(own, 0, len(self.lines)) == heading:
            return own
        return "#".join(
            markup.plain_heading(one.text).replace("#", "") for one in (*self.headings_above(heading), heading)
        )

    def headings_above(self, heading: Heading) -> list[Heading]:
        chain = [heading]
        for earlier in reversed(self.headings[: self.headings.index(heading)]):
            if earlier.level < chain[0].level:
                chain.insert(0, earlier)
        return chain[:-1]


def _indent_of(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _dedented(lines: list[Line]) -> list[Line]:
    indent = re.match(r"\s*", lines[0].text)
    return [line._replace(text=line.text.removeprefix(indent[0] if indent else "")) for line in lines]


def join_lines(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines).strip("\n").rstrip()
