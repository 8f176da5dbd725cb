"""Whose changes are tracked, and where."""

from typing import NamedTuple

from palace.budget import Budget
from palace.journal.database import Journal
from palace.places import Places


class Session(NamedTuple):
    """One client's conversation, with its subagents."""

    name: str
    journal: Journal
    places: Places

    @property
    def root(self) -> str:
        """Of the project that it works in; empty if there is none."""
        return self.places.home.root if self.places.home else ""

    @property
    def budget(self) -> Budget:
        return self.places.budget
