"""What goes wrong, in words that name the cause and the next step."""

from collections.abc import Iterable
from typing import NamedTuple


class PalaceError(Exception):
    """An expected failure. Its message is shown to the user or the agent as it is."""


class Unreadable(PalaceError):
    """A file that cannot be read as text."""


class NotText(Unreadable):
    """A binary file."""


class NoteFault(NamedTuple):
    """What is wrong at a line of the note in hand."""

    line: int | None
    message: str


class Problem(NamedTuple):
    """A fault that does not stop the answer, but must not pass in silence."""

    vault: str
    path: str
    line: int | None
    message: str

    @classmethod
    def general(cls, message: str) -> "Problem":
        """One that lies in no vault."""
        return cls("", "", None, message)

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.vault, self.path, self.line) if part)
        return f"{place}: {self.message}" if place else self.message


def one_of(what: str, value: str, accepted: Iterable[str]) -> PalaceError:
    """The error for a value outside a known list."""
    return PalaceError(f"Unknown {what} {value!r}. Use one of: {', '.join(accepted) or '(there are none)'}.")
