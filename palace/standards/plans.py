"""What an agent asks to change in the notes, worked out and not yet written."""

from collections.abc import Mapping
from typing import NamedTuple

from palace.errors import Problem
from palace.standards import changes
from palace.standards.changes import NoteChange
from palace.standards.library import Library


class Plan(NamedTuple):
    vault: str
    changes: list[NoteChange]
    result: Mapping[str, object]  # What the agent is told.
    approval: str = ""  # Why the user must agree first, if they must.
    problems: tuple[Problem, ...] = ()


def planned(library: Library, wanted: list[NoteChange], result: Mapping[str, object], *problems: Problem) -> Plan:
    reasons = [changes.needs_approval(library, change) for change in wanted]
    return Plan(wanted[-1].vault, wanted, result, next(filter(None, reasons), ""), problems)
