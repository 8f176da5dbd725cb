"""The user's say: one action allowed, a rule muted, a project paused."""

import re
import time

from palace import files
from palace.errors import PalaceError
from palace.journal import Journal
from palace.standards.rulebook import Scope

EVERYWHERE = "*"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def seconds_in(duration: str) -> float:
    if not (found := re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhdw])[a-z]*", duration.strip().lower())):
        raise PalaceError(f"Cannot read the duration {duration!r}. Write it like 30m, 2h, 7d or 1w.")
    return float(found[1]) * _SECONDS[found[2]]


class Waivers:
    def __init__(self, journal: Journal, scope: Scope) -> None:
        self._journal, self._decisions, self._scope = journal, journal.decisions, scope
        self._here = scope.name or "no project"

    def _holds(self, kind: str, key: str) -> bool:
        decision = self._decisions.get(kind, key)
        return bool(decision) and (decision["until"] or time.time() + 1) > time.time()

    def _decide(self, kind: str, key: str, duration: str | None) -> None:
        self._decisions.put(kind, {key: {"until": duration and time.time() + seconds_in(duration)}})
        self._journal.insist()

    @property
    def paused(self) -> bool:
        return self._holds("paused", self._here)

    def pause(self, duration: str | None) -> None:
        self._decide("paused", self._here, duration)
        self._journal.record("paused", project=self._scope.name)

    def resume(self) -> bool:
        was_paused = bool(self._decisions.take("paused", self._here))
        self._journal.insist()
        self._journal.record("resumed", project=self._scope.name)
        return was_paused

    def is_muted(self, rule_id: str) -> bool:
        return any(self._holds("muted", f"{rule_id} {place}") for place in (self._here, EVERYWHERE))

    def silences(self, rule_id: str) -> bool:
        return self.paused or self.is_muted(rule_id)

    def mute(self, rule_id: str, everywhere: bool, duration: str | None) -> str:
        """Returns the rule's text."""
        standards = self._scope.rulebook.standards
        owners = [(standard, rule) for standard in standards for rule in standard.rules if rule.id == rule_id]
        if not owners:
            raise PalaceError(f"No rule has the id {rule_id!r}. `palace lint` lists the ids.")
        self._decide("muted", f"{rule_id} {EVERYWHERE if everywhere else self._here}", duration)
        self._journal.record("waived", standard=owners[0][0].key, rule=rule_id, project=self._scope.name, how="mute")
        return owners[0][1].text

    def unmute(self, rule_id: str) -> bool:
        undone = [self._decisions.take("muted", f"{rule_id} {place}") for place in (self._here, EVERYWHERE)]
        self._journal.insist()
        return any(undone)

    def register_refusal(self, action: str, what: str, rules: list[tuple[str, str]]) -> str:
        """The refusal's id. `action` identifies the tool call, and `rules` are (standard, rule id)."""
        refusal_id = files.fingerprint(action, self._here)[:6]
        self._journal.marks.put("refusal", {refusal_id: {"what": what, "rules": rules, "project": self._scope.name}})
        return refusal_id

    def allow(self, refusal_id: str) -> str:
        """Returns what the refused action was."""
        refusal = self._journal.marks.get("refusal", refusal_id)
        self._journal.insist()
        if not refusal:
            raise PalaceError(f"There is no refusal {refusal_id!r}. `palace log` lists the recent ones.")
        if self._decisions.add("allowed", refusal_id):
            entries = [{"standard": standard, "rule": rule} for standard, rule in refusal["rules"]]
            self._journal.record(
                "waived", *entries, project=refusal["project"], how="allow", refusal=refusal_id, what=refusal["what"]
            )
        self._journal.insist()
        return str(refusal["what"])

    def use_allowance(self, action: str) -> bool:
        return bool(self._decisions.take("allowed", files.fingerprint(action, self._here)[:6]))
