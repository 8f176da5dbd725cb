"""One file, before and after an edit."""

from typing import Literal, NamedTuple


class FileEdit(NamedTuple):
    path: str
    how: Literal["write", "delete"]
    before: str | None = None
    after: str | None = None  # None if the file is deleted, or if the new text cannot be worked out.
    unreadable: str = ""  # Why the old text is missing, so that what the edit adds cannot be told.
