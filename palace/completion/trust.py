"""The commands that the user lets Palace run: each exactly, in one folder of one repository, on this machine."""

from collections.abc import Iterator

from palace import files
from palace.completion.quality import commands_of, folder_of
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import TrustedCommand
from palace.project import clone_id
from palace.standards.model import Rule, Standard
from palace.standards.scope import Scope

RUNNING_SECONDS = 300  # For all the gates at one turn's end.
WHAT_IT_MEANS = "It runs as you, outside the client's sandbox, on code that the agent wrote."


def runnable_in(scope: Scope, standard: Standard, rule: Rule) -> Iterator[TrustedCommand]:
    """What trusting a rule would let Palace run. Of a gate's several commands, that is the first."""
    for check in rule.checks:
        if commands_of(check) and check.get("outcome") != "remind":
            yield TrustedCommand(
                clone=clone_id(scope.root),
                project=scope.name,
                command=commands_of(check)[0],
                folder=folder_of(standard, check),
                rule_id=rule.id,
                standard=standard.key,
            )


def in_words(trusted: TrustedCommand) -> str:
    where = "" if trusted["folder"] == "." else f" in {trusted['folder']}/"
    return f"`{trusted['command']}`{where}"


class Trust:
    def __init__(self, journal: Journal, root: str) -> None:
        self._journal = journal
        self._clone = clone_id(root)

    def _stored(self) -> dict[str, TrustedCommand]:
        everywhere = slots.TRUSTED.all(self._journal)
        return {key: trusted for key, trusted in everywhere.items() if trusted["clone"] == self._clone}

    def listed(self) -> list[TrustedCommand]:
        return list(self._stored().values())

    def covers(self, command: str, folder: str) -> bool:
        return any((trusted["command"], trusted["folder"]) == (command, folder) for trusted in self.listed())

    def grant(self, wanted: list[TrustedCommand]) -> None:
        keys = [files.fingerprint(self._clone, trusted["folder"], trusted["command"]) for trusted in wanted]
        slots.TRUSTED.put_all(self._journal, dict(zip(keys, wanted, strict=True)))
        self._journal.insist()

    def withdraw(self, rule_id: str, present: list[TrustedCommand]) -> list[TrustedCommand]:
        """Take back what was trusted for a rule, and the commands that it has now. Returns those."""
        commands = [(trusted["command"], trusted["folder"]) for trusted in present]
        withdrawn = []
        for key, trusted in self._stored().items():
            if trusted["rule_id"] == rule_id or (trusted["command"], trusted["folder"]) in commands:
                slots.TRUSTED.take(self._journal, key)
                withdrawn.append(trusted)
        self._journal.insist()
        return withdrawn
