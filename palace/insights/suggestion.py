"""Something to change, with its evidence, and the change itself where it is mechanical."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, TypedDict

from palace import files
from palace.errors import PalaceError
from palace.journal import slots
from palace.standards import changes
from palace.standards.changes import NoteChange
from palace.standards.library import Library

OFTEN = 3

Priority = Literal["high", "medium", "low"]


class SuggestionRow(TypedDict):
    id: str
    kind: str
    priority: Priority
    standard: str
    subject: str
    evidence: Mapping[str, object]
    change: str
    applicable: bool


class Suggestion(NamedTuple):
    kind: str
    priority: Priority
    subject: str
    evidence: Mapping[str, object]
    change: str
    plan: Callable[[], NoteChange] | None = None  # None if a person has to make the change.
    standard: str = ""

    @property
    def id(self) -> str:
        return files.fingerprint(self.kind, self.subject)[:8]

    def row(self) -> SuggestionRow:
        return {
            "id": self.id,
            "kind": self.kind,
            "priority": self.priority,
            "standard": self.standard,
            "subject": self.subject,
            "evidence": self.evidence,
            "change": self.change,
            "applicable": bool(self.plan),
        }

    def answer(self, library: Library, accepted: bool) -> str:
        """Apply it or drop it. Either way it is not offered again."""
        done = self._apply(library) if accepted else "It will not be suggested again."
        slots.SUGGESTIONS.put(library.journal, self.id, accepted)
        library.journal.insist()
        return done

    def _apply(self, library: Library) -> str:
        if not self.plan:
            raise PalaceError(f"Palace cannot make this change for you. {self.change}")
        change = self.plan()
        backup = changes.apply(library, change).get("backup")
        return f"Changed {change.key}; the old text is in {backup}." if backup else f"Created {change.key}."
