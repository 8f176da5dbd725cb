"""Find the rule that a sleeping check's rule has become."""

import re
from difflib import SequenceMatcher

from palace.rule_formats.names import folder_of
from palace.standards.in_place.checkout import Sleeper
from palace.standards.in_place.compiling import FileReading
from palace.standards.likeness import opposite, stance
from palace.standards.model import Rule

_LEAST_LIKENESS = 0.5
_COMPARED_CHARACTERS = 300


def sleepers(readings: list[FileReading]) -> list[Sleeper]:
    found = []
    for reading in readings:
        note = reading.note
        gone = {rule.id: rule for rule in note.rules if rule.id in reading.asleep} if reading.asleep else {}
        for rule in gone.values():
            heir = _heir_of(rule, reading, readings)
            found.append(Sleeper(note.key, note.follows, rule.id, rule.text, rule.soft, rule.checks, *heir))
    return found


def _without_a_block(reading: FileReading) -> list[Rule]:
    return [rule for rule in reading.standard.rules if rule.unconfirmed]


def _heir_of(old: Rule, own: FileReading, readings: list[FileReading]) -> tuple[str, str]:
    """Its new wording in its own file; or else the same words in another file about the same folder."""
    scored = [(_likeness(old.text, rule.text), rule.id) for rule in _without_a_block(own)]
    likeness, nearest = max(scored, default=(0, ""))
    if likeness >= _LEAST_LIKENESS:
        return own.note.key, nearest
    for other in readings:
        is_about_the_same = other.standard.folder == folder_of(own.note.follows)
        if is_about_the_same and any(rule.id == old.id for rule in _without_a_block(other)):
            return other.note.key, old.id
    return "", ""


def _likeness(old: str, new: str) -> float:
    """From 0 to 1. A rule that names other things, or says the opposite, is another rule."""
    names_the_same = all(name in new for name in re.findall(r"`([^`]+)`", old))
    if not names_the_same or stance(old).topic.isdisjoint(stance(new).topic) or opposite(old, new):
        return 0
    return SequenceMatcher(None, old[:_COMPARED_CHARACTERS].lower(), new[:_COMPARED_CHARACTERS].lower()).ratio()
