"""The user's say: a rule muted, a project paused."""

import re
import time
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple, cast

from palace import globs
from palace.errors import PalaceError
from palace.journal import slots
from palace.journal.database import Journal
from palace.standards.scope import Scope

if TYPE_CHECKING:
    from palace.checks.gather import WorkingFolder
    from palace.decision.verdict import Violation
    from palace.journal.events import Details, EventKind
    from palace.journal.records import Waiver

PAUSED_HERE = "Palace is paused in this project. `palace resume` turns it on."
EVERYWHERE = "*"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def seconds_in(duration: str) -> float:
    if not (found := re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhdw])[a-z]*", duration.strip().lower())):
        raise PalaceError(f"Cannot read the duration {duration!r}. Write it like 30m, 2h, 7d or 1w.")
    return float(found[1]) * _SECONDS[found[2]]


def _lasting(duration: str | None) -> "Waiver":
    return {"until": time.time() + seconds_in(duration) if duration else None}


def _holds(waiver: "Waiver | None") -> bool:
    return waiver is not None and (not waiver["until"] or waiver["until"] > time.time())


class Waivers:
    def __init__(self, journal: Journal, scope: Scope) -> None:
        self._journal = journal
        self._scope = scope
        self._here = scope.name or "no project"

    def _record(self, kind: "EventKind", *entries: "Details") -> None:
        from palace.journal import events  # The hook only reads waivers.

        events.record(self._journal, kind, *entries)

    @property
    def paused(self) -> bool:
        return _holds(slots.PAUSED.get(self._journal, self._here))

    def pause(self, duration: str | None) -> None:
        slots.PAUSED.put(self._journal, self._here, _lasting(duration))
        self._journal.insist()
        self._record("paused", {"project": self._scope.name})

    def resume(self) -> bool:
        was_paused = bool(slots.PAUSED.take(self._journal, self._here))
        self._journal.insist()
        self._record("resumed", {"project": self._scope.name})
        return was_paused

    def is_muted(self, rule_id: str) -> bool:
        return any(_holds(slots.MUTED.get(self._journal, f"{rule_id} {where}")) for where in (self._here, EVERYWHERE))

    def muted_paths(self, rule_id: str) -> list[str]:
        """The globs of the files for which a rule is muted here."""
        places = (
            slots.MUTED_PATHS.get(self._journal, f"{rule_id} {where}") or {} for where in (self._here, EVERYWHERE)
        )
        return [glob for muted in places for glob, waiver in muted.items() if _holds(waiver)]

    def is_muted_for(self, rule_id: str, paths: Collection[str]) -> bool:
        """Whether a rule is muted, or else for every one of these files."""
        if self.is_muted(rule_id):
            return True
        muted = self.muted_paths(rule_id)
        return bool(muted and paths) and all(globs.matches(path, muted) for path in paths)

    def silences(self, violation: "Violation", folder: "WorkingFolder") -> bool:
        from palace.checks.kinds.gate import GateCheck, relevant_changes  # A prompt's hook needs none of these.
        from palace.checks.shell.commands import Command
        from palace.checks.subjects import Work

        rule_id, subject = violation.rule.id, violation.subject
        if isinstance(subject, Command):
            return self.is_muted(rule_id) or subject.reaches(self.muted_paths(rule_id), folder.locate)
        if isinstance(subject, Work):
            return self.is_muted_for(rule_id, relevant_changes(cast(GateCheck, violation.check), subject))
        return self.is_muted_for(rule_id, [violation.file] if violation.file else [])

    def mute(self, rule_id: str, everywhere: bool, duration: str | None, paths: Collection[str] = ()) -> str:
        """With `paths`, only for the files that fit those globs. Returns the rule's text."""
        standards = self._scope.rulebook.standards
        owners = [(standard, rule) for standard in standards for rule in standard.rules if rule.id == rule_id]
        if not owners:
            raise PalaceError(f"No rule has the id {rule_id!r}. `palace lint --all` lists the ids.")
        standard, rule = owners[0]
        key = f"{rule_id} {EVERYWHERE if everywhere else self._here}"
        if paths:
            earlier = slots.MUTED_PATHS.get(self._journal, key) or {}
            slots.MUTED_PATHS.put(self._journal, key, earlier | dict.fromkeys(paths, _lasting(duration)))
        else:
            slots.MUTED.put(self._journal, key, _lasting(duration))
        self._journal.insist()
        self._record("waived", {"standard": standard.key, "rule": rule_id, "project": self._scope.name, "how": "mute"})
        return rule.text

    def unmute(self, rule_id: str, paths: Collection[str] = ()) -> bool:
        """Undo the rule's mutes for these globs, or with none all its mutes. Returns whether there was one."""
        was_muted = False
        for key in (f"{rule_id} {where}" for where in (self._here, EVERYWHERE)):
            earlier = slots.MUTED_PATHS.take(self._journal, key) or {}
            if kept := {glob: waiver for glob, waiver in earlier.items() if paths and glob not in paths}:
                slots.MUTED_PATHS.put(self._journal, key, kept)
            was_muted |= kept != earlier
            was_muted |= not paths and slots.MUTED.take(self._journal, key) is not None
        self._journal.insist()
        return was_muted


class Mute(NamedTuple):
    rule_id: str
    project: str  # `*` for all.
    until: float | None
    path: str = ""  # A glob, if it is only for some files.


def mutes(journal: Journal) -> list[Mute]:
    """The mutes that hold now, in any project."""
    stored = [(key, "", waiver) for key, waiver in slots.MUTED.all(journal).items()]
    stored += [(key, *pair) for key, muted in slots.MUTED_PATHS.all(journal).items() for pair in muted.items()]
    holding = []
    for key, glob, waiver in stored:
        rule_id, _, project = key.partition(" ")
        if _holds(waiver):
            holding.append(Mute(rule_id, project, waiver["until"], glob))
    return holding


def is_on(journal: Journal, scope: Scope) -> bool:
    """Whether Palace is neither off nor paused in a project."""
    return scope.enabled and not Waivers(journal, scope).paused
