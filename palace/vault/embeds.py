"""Replace `![[Note]]` and `![[Note#Part]]` with the text that they show."""

import re

from palace import files
from palace.errors import Problem, Unreadable
from palace.vault import markup
from palace.vault.folder import Vault
from palace.vault.markup import Link
from palace.vault.note import NOT_FOR_OBSIDIAN, Line, Note, has_conflict_markers
from palace.vault.properties import as_list

MAX_EMBED_DEPTH = 10
MAX_EMBEDS = 500


class Expansion:
    """A note's lines with its embeds filled in. Embedded lines carry the number of the embedding one."""

    def __init__(self, vault: Vault, note: Note) -> None:
        self._vault, self._root = vault, note
        self._notes = {note.path: note}
        self._count = 0
        self._room = files.MAX_FILE_BYTES
        self.targets: dict[tuple[str, str], str | None] = {}  # (link, source): the note that it opens
        self.embedded: list[tuple[str, str]] = []  # (note, anchor)
        self.problems: list[Problem] = []
        self.damaged = False  # An embedded note exists, but cannot be read.
        self.lines = self._expand(note, note.lines, ((note.path, ""),), None)

    def _expand(
        self, note: Note, lines: list[Line], trail: tuple[tuple[str, str], ...], number: int | None
    ) -> list[Line]:
        result = []
        prose = markup.strip_comments("\n".join(line.text for line in lines)).prose.split("\n")
        for line, masked in zip(lines, prose, strict=False):
            at = number or line.number
            text, shift = line.text, 0
            for link in markup.find_links(masked) if "![" in masked else ():
                if link.embed and not link.is_attachment and self._count <= MAX_EMBEDS:
                    shown = _indented(self._show(link, note, trail, at), line.text[: link.start])
                    text = text[: link.start + shift] + shown + text[link.end + shift :]
                    shift += len(shown) - (link.end - link.start)
            result += [Line(at, piece) for piece in text.split("\n")]
        return result

    def _show(self, link: Link, source: Note, trail: tuple[tuple[str, str], ...], number: int) -> str:
        path = self.targets[link.target, source.path] = self._vault.resolve(link.target, source.path)
        name = f"[[{link.target}#{link.anchor}]]" if link.anchor else f"[[{link.target}]]"
        self._count += 1
        try:
            if path is None and self._vault.has_evicted(link.target):
                self.damaged = True
                raise Unreadable("iCloud has taken it off this disk; download it")
            if path is None:
                raise Unreadable("there is no such note, or it is ignored; mend the link")
            if (path, link.anchor) in trail:
                raise Unreadable("it leads back to itself, a cycle; remove one of the embeds")
            if len(trail) > MAX_EMBED_DEPTH:
                raise Unreadable(f"embeds nest deeper than the limit of {MAX_EMBED_DEPTH}")
            if self._count > MAX_EMBEDS or self._room < 0:
                raise Unreadable(f"the limit is {MAX_EMBEDS} embeds and {files.MAX_FILE_BYTES:,} characters")
            note = self._read(path)
            lines = note.part(link.anchor) if link.anchor else note.lines
            if lines is None:
                raise Unreadable("the note has no such heading or block; mend the link")
        except Unreadable as error:
            problem = Problem(self._vault.alias, self._root.path, number, f"{name} is not embedded: {error}.")
            if problem not in self.problems and (len(self.problems) < 20 or self._count > MAX_EMBEDS):
                self.problems.append(problem)
            return name
        self.embedded.append((path, link.anchor))
        self._room -= sum(len(line.text) + 1 for line in lines)
        expanded = self._expand(note, lines, (*trail, (path, link.anchor)), number)
        return "\n".join(line.text for line in expanded).strip("\n")

    def _read(self, path: str) -> Note:
        if path not in self._notes:
            try:
                note = self._vault.read(path)
                if has_conflict_markers(note.text):
                    raise Unreadable("it holds git conflict markers; resolve them")
            except Unreadable:
                self.damaged = True
                raise
            if self._vault.ignores(note):
                raise Unreadable("there is no such note, or it is ignored; mend the link")
            owners, own = _owners(note), _owners(self._root)
            if owners and note.get("ai_binding") and not (own and own <= owners):
                raise Unreadable(f"it is only for {', '.join(sorted(owners))}; limit this standard to that too")
            if not self._vault.holds_as_utf8(note):
                self.problems.append(Problem(self._vault.alias, path, None, NOT_FOR_OBSIDIAN))
            self._notes[path] = note
        return self._notes[path]


def _owners(note: Note) -> set[str]:
    values = (value.lower().replace(" ", "") for value in as_list(note.get("applies_to")))
    return {value for value in values if value.startswith(("project:", "client:"))}


def _indented(text: str, before: str) -> str:
    """Keep embedded lines inside the quote or list item that holds the embed."""
    prefix = re.match(r"[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?", before)
    return text.replace("\n", "\n" + re.sub(r"[^\t>]", " ", prefix[0] if prefix else ""))
