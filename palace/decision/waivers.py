"""The user's say: one action allowed, a rule muted, a project paused."""

import re
import time
from typing import TYPE_CHECKING, NamedTuple

from palace import files
from palace.errors import PalaceError
from palace.journal import slots
from palace.journal.database import Journal
from palace.standards.scope import Scope

if TYPE_CHECKING:
    from palace.journal.events import Details, EventKind
    from palace.journal.records import Refusal, Waiver

PAUSED_HERE = "Palace is paused in this project. `palace resume` turns it on."
EVERYWHERE = "*"
_ID_CHARACTERS = 6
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

    def mute(self, rule_id: str, everywhere: bool, duration: str | None) -> str:
        """Returns the rule's text."""
        standards = self._scope.rulebook.standards
        owners = [(standard, rule) for standard in standards for rule in standard.rules if rule.id == rule_id]
        if not owners:
            raise PalaceError(f"No rule has the id {rule_id!r}. `palace lint --all` lists the ids.")
        standard, rule = owners[0]
        slots.MUTED.put(self._journal, f"{rule_id} {EVERYWHERE if everywhere else self._here}", _lasting(duration))
        self._journal.insist()
        self._record("waived", {"standard": standard.key, "rule": rule_id, "project": self._scope.name, "how": "mute"})
        return rule.text

    def unmute(self, rule_id: str) -> bool:
        undone = [slots.MUTED.take(self._journal, f"{rule_id} {where}") for where in (self._here, EVERYWHERE)]
        self._journal.insist()
        return any(undone)

    def _refusal_id(self, action: str) -> str:
        return files.fingerprint(action, self._here)[:_ID_CHARACTERS]

    def register_refusal(self, action: str, refusal: "Refusal") -> str:
        """Keep a refusal for `palace allow`, and return its id. `action` identifies the tool call."""
        refusal_id = self._refusal_id(action)
        slots.REFUSALS.put(self._journal, refusal_id, refusal)
        return refusal_id

    def allow(self, refusal_id: str) -> str:
        """Returns what the refused action was."""
        refusal = slots.REFUSALS.get(self._journal, refusal_id)
        self._journal.insist()
        if not refusal:
            raise PalaceError(f"There is no refusal {refusal_id!r}. `palace log` lists the recent ones.")
        if slots.ALLOWED.add(self._journal, refusal_id, True):
            waiver: Details = {
                "project": refusal["project"],
                "how": "allow",
                "refusal": refusal_id,
                "what": refusal["what"],
            }
            for standard, rule in refusal["rules"] or [("", "")]:
                self._record("waived", waiver | {"standard": standard, "rule": rule})
        self._journal.insist()
        return refusal["what"]

    def use_allowance(self, action: str) -> bool:
        return bool(slots.ALLOWED.take(self._journal, self._refusal_id(action)))


class Mute(NamedTuple):
    rule_id: str
    project: str  # `*` for all.
    until: float | None


def mutes(journal: Journal) -> list[Mute]:
    """The mutes that hold now, in any project."""
    holding = []
    for key, waiver in slots.MUTED.all(journal).items():
        rule_id, _, project = key.partition(" ")
        if _holds(waiver):
            holding.append(Mute(rule_id, project, waiver["until"]))
    return holding


def is_on(journal: Journal, scope: Scope) -> bool:
    """Whether Palace is neither off nor paused in a project."""
    return scope.enabled and not Waivers(journal, scope).paused
