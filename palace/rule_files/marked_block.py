"""The one block that Palace owns in another tool's file."""

import re

from palace import files
from palace.errors import PalaceError
from palace.rule_formats.exported import BEGIN, BLOCK, END
from palace.vault.properties import read_frontmatter


class HandEdited(PalaceError):
    """Its message is the next step."""


def _digest(inner: str) -> str:
    return files.fingerprint(*inner.split())


class MarkedFile:
    """A file's text, parted around the block or around where it would go."""

    def __init__(self, text: str, comment: str, owns_header: bool) -> None:
        """`comment` opens a comment, if the file is not Markdown. In a file of its own, Palace owns the frontmatter."""
        self._text, self._comment = text, comment
        self.block = BLOCK.search(text)
        self._header = text[: read_frontmatter(text).body_start] if self.block and owns_header else ""

    def require_untouched(self, force: bool) -> None:
        if {self._text.count(BEGIN), self._text.count(END)} != {1 if self.block else 0}:
            raise HandEdited("Remove the stray palace:begin or palace:end line.")
        if self.block and not force and self.block["digest"] != _digest(self._header + self.block["inner"]):
            raise HandEdited("Move the edit into a note, then export with --force.")

    def _around(self) -> tuple[str, str]:
        text = self._text
        if self.block:
            return text[len(self._header) : self.block.start()], text[self.block.end() :]
        if self._comment and (section := re.search(r"(?m)^\[", text)):
            return text[: section.start()], text[
                section.start() :
            ]  # In settings the last word wins, and is the user's.
        return files.with_blank_line(text), ""

    def holding(self, header: str, inner: str) -> str:
        """With nothing inside, the block goes."""
        before, after = self._around()
        opening = f"{BEGIN} {_digest(header + inner)} Written by `palace export`; edit the notes, not this block. -->"
        block = f"{self._comment}{opening}\n{inner}\n{self._comment}{END}\n" if inner else ""
        return header + before + block + after
