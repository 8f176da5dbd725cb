"""What checks look at, and what they find."""

import re
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from palace.checks.code import Code
    from palace.journal.records import Run

Block = dict[str, Any]  # The keys of a check block as they were written or inferred, before they are verified.
FileAction = Literal["create", "modify", "delete", "stage"]
BranchAction = Literal["create", "commit", "push"]


class CannotCheck(Exception):
    """The check did not run. That is never a pass."""


class Finding:
    """`actual` is shown. `evidence` is the offending text alone, which an edit nearby leaves the same."""

    def __init__(self, actual: str, line: int | None = None, last_line: int = 0, evidence: str = "") -> None:
        self.actual = actual
        self.line = line
        self.last_line = last_line or line
        self.evidence = evidence or actual


class Subject:
    def triggers(self) -> set[str]:
        """Names for what it is and holds. A check runs only if it is filed under one of them."""
        raise NotImplementedError


class File(Subject):
    """A file in the project, by its path from the root. With no action, it is looked at as it stands."""

    def __init__(
        self, path: str, action: FileAction | None, text: str | None = None, before: str | None = None
    ) -> None:
        self.path = path
        self.action = action
        self.text = text
        self.before = before
        self.unreadable = ""  # Why the content is missing, where it should have been checked.
        self.is_binary = False
        self.code: Code | None = None  # Shared by the checks, so that the text is parsed once.
        self._earlier: File | None = None

    def earlier(self) -> "File":
        """The file as it was before the change."""
        self._earlier = self._earlier or File(self.path, None, self.before)
        return self._earlier

    def triggers(self) -> set[str]:
        names = {"file", *(f"file {name}" for name in self.path.split("/"))}
        if self.unreadable:
            names |= {"content", "content that is unread"}
        elif self.text is not None:
            words = set(re.findall(r"\w+", " ".join(set(self.text.split()))))
            names |= {"content", *(f"content {word}" for word in words)}
        return names


class Commit(Subject):
    def __init__(self, message: str | None) -> None:
        self.message = message

    def triggers(self) -> set[str]:
        return {"commit"}


class Branch(Subject):
    def __init__(self, name: str, action: BranchAction) -> None:
        self.name = name
        self.action = action

    def triggers(self) -> set[str]:
        return {"branch"}


class VaultNote(Subject):
    def __init__(self, path: str, properties: list[str], tags: list[str], sections: list[str], text: str) -> None:
        self.path = path
        self.properties = properties
        self.tags = tags
        self.sections = sections
        self.text = text

    def triggers(self) -> set[str]:
        return {"note"}


class Work(Subject):
    """What quality gates look at: when each file last changed, and the commands that ran."""

    TRIGGER = "work"

    def __init__(self, changed: dict[str, float], runs: list["Run"]) -> None:
        self.changed = changed
        self.runs = runs

    def triggers(self) -> set[str]:
        return {self.TRIGGER}
