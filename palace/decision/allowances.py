"""A refusal, and the user's leave to go ahead with it once."""

from collections.abc import Sequence

from palace import files
from palace.actions.action import Action
from palace.checks.shell import effects
from palace.checks.shell.commands import Command
from palace.decision.verdict import Violation
from palace.errors import PalaceError
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import Refusal
from palace.standards.scope import Scope

_ID_CHARACTERS = 6


def _fingerprint(action: Action, command: Command) -> str:
    return files.fingerprint(action.folder.absolute(command.folder), *command.source.assigned, *command.words)


def _parts_of(action: Action) -> list[str]:
    return [_fingerprint(action, command) for command in action.commands if not effects.only_reads(command)]


def _stops_in(action: Action, violations: Sequence[Violation]) -> list[str]:
    """Each rule that stops an action, with the command that breaks it where there is one."""
    return [
        f"{found.rule.id} {_fingerprint(action, found.subject) if isinstance(found.subject, Command) else ''}"
        for found in violations
    ]


class Allowances:
    def __init__(self, journal: Journal, scope: Scope) -> None:
        self._journal = journal
        self._scope = scope

    def _id_of(self, action: Action) -> str:
        return files.fingerprint(action.identity, self._scope.name or "no project")[:_ID_CHARACTERS]

    def register(self, action: Action, what: str, violations: Sequence[Violation]) -> str:
        """Keep a refusal for `palace allow`, and return its id."""
        refusal = Refusal(
            what=what,
            rules=list(dict.fromkeys((found.standard.key, found.rule.id) for found in violations)),
            project=(violations[0].scope if violations else self._scope).name,
            parts=_parts_of(action),
            stops=_stops_in(action, violations),
        )
        slots.REFUSALS.put(self._journal, self._id_of(action), refusal)
        return self._id_of(action)

    def latest(self) -> str:
        """The id of the project's latest refusal."""
        refusals = slots.REFUSALS.all(self._journal)
        self._journal.insist()
        own = [refusal_id for refusal_id, refusal in refusals.items() if refusal["project"] == self._scope.name]
        if not own:
            raise PalaceError("Nothing has been refused in this project. `palace log` lists the recent refusals.")
        return own[-1]

    def allow(self, refusal_id: str, session: str = "") -> str:
        """Returns what the refused action was. With `session`, only that one may go ahead."""
        from palace.journal import events  # The hook mostly only reads allowances.

        refusal = slots.REFUSALS.get(self._journal, refusal_id)
        self._journal.insist()
        if not refusal:
            raise PalaceError(f"There is no refusal {refusal_id!r}. `palace log` lists the recent ones.")
        if not slots.ALLOWED.get(self._journal, refusal_id):
            waiver = events.Details(project=refusal["project"], how="allow", refusal=refusal_id, what=refusal["what"])
            rules = refusal["rules"] or [("", "")]
            events.record(self._journal, "waived", *(waiver | {"standard": key, "rule": rule} for key, rule in rules))
        slots.ALLOWED.put(self._journal, refusal_id, session or True)
        self._journal.insist()
        return refusal["what"]

    def use(self, action: Action, violations: Sequence[Violation], session: str) -> bool:
        """Spend the allowance for an action, or for a line of which it is a part."""
        open_ids = [key for key, holder in slots.ALLOWED.all(self._journal).items() if holder in (True, session)]
        if self._id_of(action) in open_ids:
            return bool(slots.ALLOWED.take(self._journal, self._id_of(action)))
        parts, stops = set(_parts_of(action)), set(_stops_in(action, violations))
        for refusal_id in open_ids if parts and stops else ():
            refusal = slots.REFUSALS.get(self._journal, refusal_id)
            if refusal and parts <= set(refusal.get("parts", ())) and stops <= set(refusal.get("stops", ())):
                return self._spend_part(refusal_id, refusal, stops)
        return False

    def _spend_part(self, refusal_id: str, refusal: Refusal, used: set[str]) -> bool:
        """What else the line was refused for stays allowed, for a retry of its own."""
        if left := [stop for stop in refusal["stops"] if stop not in used]:
            slots.REFUSALS.put(self._journal, refusal_id, refusal | {"stops": left})
            return True
        return bool(slots.ALLOWED.take(self._journal, refusal_id))
