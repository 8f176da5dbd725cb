"""Cut a note into the passages that search ranks. Each belongs to one section."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from palace.search.terms import terms
from palace.vault.clutter import without_clutter
from palace.vault.markup import plain_heading
from palace.vault.note import Note, join_lines

_PASSAGE_CHARACTERS = 1200
_SHORT_NOTE_CHARACTERS = 2000

SectionTerms = tuple[tuple[Any, ...], str]  # A `Passage`, and its terms between spaces.


class Passage(NamedTuple):
    section: str  # An anchor; empty before the first heading, and for a whole note.
    headings: list[str]  # From the highest, without the note's title.
    start: int  # Indexes into the note's lines.
    end: int

    @property
    def is_the_decision(self) -> bool:
        """In a decision record, this is what its title is about."""
        return len(self.headings) == 1 and self.headings[0].lower() in ("decision", "decision outcome")

    def text_in(self, note: Note) -> str:
        return without_clutter(join_lines(note.lines[self.start : self.end]))


def sections_of(note: Note) -> Iterator[Passage]:
    """Each without the sections below it."""
    headings = [heading for heading in note.headings if (heading.level, heading.text) != (1, note.title)]
    starts = [heading.start for heading in headings]
    yield Passage("", [], 0, starts[0] if starts else len(note.lines))
    for heading, end in zip(headings, [*starts[1:], len(note.lines)], strict=False):
        trail = [own for own in (*note.headings_above(heading), heading) if own in headings]
        yield Passage(note.anchor_of(heading), [plain_heading(own.text) for own in trail], heading.start, end)


def sections_with_terms(note: Note) -> list[SectionTerms]:
    """As plain data, for the index. The heading's terms come a second time, so that they count for more."""
    return [
        (tuple(section), " ".join([*set(terms(section.text_in(note))), *set(terms(" ".join(section.headings[-1:])))]))
        for section in sections_of(note)
    ]


def _pieces_of(section: Passage, note: Note) -> Iterator[Passage]:
    start = section.start
    size = 0
    for at in range(section.start, section.end):
        size += len(note.lines[at].text)
        if size > _PASSAGE_CHARACTERS and not note.lines[at].text.strip():
            yield section._replace(start=start, end=at)
            start = at
            size = 0
    yield section._replace(start=start)


def passages_of(note: Note) -> list[tuple[Passage, str]]:
    """Each with its text, and first the one that stands for the note. A short note is one, to keep the index small."""
    whole = Passage("", [], 0, len(note.lines))
    if len(text := whole.text_in(note)) <= _SHORT_NOTE_CHARACTERS:
        return [(whole, text)]
    pieces = (piece for section in sections_of(note) for piece in _pieces_of(section, note))
    return [
        (piece, own)
        for piece in sorted(pieces, key=lambda piece: not piece.is_the_decision)
        if (own := piece.text_in(note))
    ]
