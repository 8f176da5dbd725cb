"""`read`: some files were read before others are changed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace import globs
from palace.checks.gather import files_in_example
from palace.checks.kinds.base import Check, Kind, Names, covers, listed
from palace.checks.subjects import CannotCheck, EditAfterReading, Finding

if TYPE_CHECKING:
    from palace.checks.examples import Example


class ReadCheck(Check, total=False):
    require: Names
    when: Names


class ReadKind(Kind[ReadCheck, EditAfterReading]):
    keys = ReadCheck
    needs = ("require",)
    looks_at = EditAfterReading.TRIGGER
    takes_steps = True
    tried_on = ()

    def find(self, check: ReadCheck, edit: EditAfterReading) -> list[Finding]:
        is_due = covers(check, edit.path) and globs.matches(edit.path, check.get("when", ["**"]))
        unread = [path for path in check["require"] if is_due and path != edit.path and edit.is_unread(path)]
        if not unread:
            return []
        wanted = listed(unread, "and")
        return [Finding(f"changing {edit.path} before reading {wanted}", fix=f"Read {wanted}, then go on.")]

    def describe(self, check: ReadCheck) -> str:
        changed = listed(check["when"]) if "when" in check else "any file"
        return f"requires reading {listed(check['require'], 'and')} before {changed} is changed"

    def advice(self, check: ReadCheck, finding: Finding) -> str:
        return "Read it first."

    def verify(self, check: ReadCheck, default_languages: Sequence[str]) -> None:
        if any("*" in path or path.startswith(("/", "./", "../", "~")) for path in check["require"]):
            raise CannotCheck("`require` names each file in full, from the project's root, such as docs/api.md")

    def expected_globs(self, check: ReadCheck) -> list[str]:
        return super().expected_globs(check) + check["require"]

    def examples(
        self, check: ReadCheck, example: "Example", default_languages: Sequence[str]
    ) -> list[EditAfterReading]:
        if not example.steps:
            raise CannotCheck("it needs steps, such as {read: PATH} and {write: PATH}")
        unread = set(check["require"])
        edits = []
        for step in example.steps:
            shown = [file.path for file in files_in_example(step.get("run", "")) if file.action == "read"]
            unread = unread - {step.get("read", ""), *shown}
            if "write" in step:
                edits.append(EditAfterReading(step["write"], unread.__contains__))
        return edits


KIND = ReadKind()
