"""What checks look at, and what they find."""

from typing import Any

# A check as compiled: the keys of its block, with each value that may be a list as one.
Check = dict[str, Any]


class CannotCheck(Exception):
    """The check did not run. That is never a pass."""


class Finding:
    """`actual` is shown. `evidence` is the offending text alone, which an edit nearby leaves the same."""

    def __init__(self, actual: str, line: int | None = None, last_line: int = 0, evidence: str = "") -> None:
        self.actual = actual
        self.line = line
        self.last_line = last_line or line
        self.evidence = evidence or actual


class File:
    """A file in the project, by its path from the root. `action` is create, modify, delete or stage."""

    def __init__(self, path: str, action: str | None, text: str | None = None, before: str | None = None) -> None:
        self.path = path
        self.action = action
        self.text = text
        self.before = before
        self.unreadable = ""  # Why the content is missing, where it should have been checked.
        self.parsed: dict[str, Any] = {}  # Shared by the checks, so that the text is parsed once.


class Commit:
    def __init__(self, message: str | None) -> None:
        self.message = message


class Branch:
    """`action` is create, commit or push."""

    def __init__(self, name: str, action: str) -> None:
        self.name = name
        self.action = action


class VaultNote:
    def __init__(self, path: str, properties: list[str], tags: list[str], sections: list[str], text: str) -> None:
        self.path = path
        self.properties = properties
        self.tags = tags
        self.sections = sections
        self.text = text


class Finish:
    """The end of a task: when each file last changed, and each command's time and outcome."""

    def __init__(self, changed: dict[str, float], runs: list[tuple[str, float, str]]) -> None:
        self.changed = changed
        self.runs = runs
