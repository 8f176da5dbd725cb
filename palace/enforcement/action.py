"""A tool call, in terms that are the same for every client."""

import os
from typing import TYPE_CHECKING

from palace import files
from palace.checks.engine import Subject
from palace.checks.shell.commands import Command, commands_in, only_reads
from palace.checks.shell.reader import Unparsable
from palace.checks.subjects import File
from palace.languages import language_of
from palace.standards.gather import Place, with_content

if TYPE_CHECKING:
    from palace.enforcement.patch import Change

# Palace's own commands that change nothing an acknowledgment is about.
_PALACE_READERS = frozenset(["ack", "standards", "search", "check", "lint", "log", "doctor", "report", ""])
_INTERPRETERS = ("python", "node", "ruby", "perl", "php", "deno", "bun")


class Action:
    def __init__(self, place: Place, identity: str, what: str) -> None:
        self.place = place
        self.identity = identity  # The same for a second try of the same call.
        self.what = what
        self.line = ""
        self.commands: list[Command] = []
        self.changes: list[Change] = []  # By absolute path.
        self.touched: list[tuple[str, str]] = []
        self.only_reads = False
        self.unreadable = ""

    @classmethod
    def shell(cls, place: Place, line: str) -> "Action":
        action = cls(place, files.fingerprint(line), line)
        action.line = line
        try:
            action.commands = commands_in(line)
        except Unparsable as error:
            action.unreadable = f"this command was not checked: {error}"
            return action
        action.touched = place.touched(action.commands)
        action.only_reads = all(
            only_reads(each)
            or (
                each.program == "palace"
                and (each.subcommand in _PALACE_READERS or each.operands == ["vault", "list"])
                and not each.source.outputs
            )
            for each in action.commands
        )
        return action

    @classmethod
    def files(cls, place: Place, changes: list["Change"]) -> "Action":
        for change in changes:
            change.path = place.absolute(change.path)
        identity = files.fingerprint(*(part for each in changes for part in (each.path, each.after)))
        action = cls(place, identity, "changing " + ", ".join(place.locate(each.path) or each.path for each in changes))
        action.changes = changes
        action.touched = [(each.path, each.action) for each in changes]
        return action

    def palace_commands(self, name: str) -> list[Command]:
        return [each for each in self.commands if each.program == "palace" and each.subcommand == name]

    def scripted_files(self) -> list[str]:
        """The files that an inline script, such as `python -c`, names, if it writes at all."""
        scripts = " ".join(
            " ".join([*each.words[1:], each.source.stdin or ""])
            for each in self.commands
            if each.family in _INTERPRETERS
            and (each.source.stdin or not each.options.keys().isdisjoint(("-c", "-e", "-r")))
        )[:20_000]
        if not any(
            sign in scripts.lower().replace('"', "'")
            for sign in ("write", "append", "'w", "'a'", "unlink", "remove", "put_contents")
        ):
            return []
        words = dict.fromkeys(scripts.replace('"', "'").split("'"))
        paths = (
            self.place.absolute(word)
            for word in words
            if "." in word.strip(".") and "\n" not in word and len(word) < 500
        )
        return [path for path in paths if language_of(path) or os.path.isfile(path)]

    def runs_in_project(self) -> bool:
        places = (
            os.path.join(each.source.folder, *each.options.get("-C", [])[:1] * (each.family == "make"), "x")
            for each in self.commands[-1:]
        )
        return all(self.place.locate(place) or "\0" in place for place in places)

    def written_paths(self) -> list[str]:
        """From the project's root."""
        return list(filter(None, (self.place.locate(path) for path, how in self.touched if how == "write")))

    def subjects(self) -> list[Subject]:
        subjects = self.place.subjects_of(self.commands, self.touched) if self.commands else []
        for change in self.changes:
            if path := self.place.locate(change.path):
                done = "delete" if change.action == "delete" else "modify" if os.path.lexists(change.path) else "create"
                subjects.append(
                    File(path, done, before=change.before if done == "delete" else None)
                    if change.after is None
                    else with_content(path, done, change.after, change.before)
                )
        return subjects
