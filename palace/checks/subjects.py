"""What checks look at, and what they find."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from palace.languages import languages_in_file

if TYPE_CHECKING:
    from palace.checks.code import Code
    from palace.journal.records import Run

Block = dict[str, Any]  # The keys of a check block as they were written or inferred, before they are verified.
FileAction = Literal["create", "modify", "delete", "stage", "read"]
Moment = Literal["finish", "commit", "push", "pr"]
BranchAction = Literal["create", "commit", "push"]


STAGING = "staging"  # The trigger of a check on what is committed. It tells whether git is worth asking.
ELSEWHERE = "elsewhere"  # That of a check that may be about a file outside the project.


class CannotCheck(Exception):
    """The check did not run. That is never a pass."""


class Finding:
    """`actual` is shown. `evidence` is the offending text alone, which an edit nearby leaves the same."""

    def __init__(
        self,
        actual: str,
        line: int | None = None,
        last_line: int = 0,
        evidence: str = "",
        fix: str = "",
        is_certain: bool = True,
    ) -> None:
        self.actual = actual
        self.line = line
        self.last_line = last_line or line
        self.evidence = evidence or actual
        self.fix = fix  # Where the finding itself shows what to write.
        self.is_certain = is_certain  # If not, it can only warn.


class Subject:
    def triggers(self) -> set[str]:
        """Names for what it is and holds. A check runs only if it is filed under one of them."""
        raise NotImplementedError

    def as_read(self) -> str:
        """How Palace took an example, where its author may have meant otherwise."""
        return ""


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
        self.is_from_a_diff = False  # Which does not tell who wrote it.
        self.code: Code | None = None  # Shared by the checks, so that the text is parsed once.
        self.findings: dict[str, list[Finding]] = {}  # By check, since many standards have the same one.
        self._earlier: File | None = None

    def earlier(self) -> "File":
        """The file as it was before the change."""
        self._earlier = self._earlier or File(self.path, None, self.before)
        return self._earlier

    def triggers(self) -> set[str]:
        if self.action == "read":
            return {"read", *(f"read {name}" for name in self.path.split("/"))}
        names = {"file", *(f"file {name}" for name in self.path.split("/"))}
        if self.unreadable or self.text is not None:
            names |= {"content", *(f"content in {language}" for language in languages_in_file(self.path))}
            if self.path.lower().endswith((".json", ".jsonc", ".toml", ".yaml", ".yml")):
                names.add("content that is data")
        if self.unreadable:
            names.add("content that is unread")
        elif self.text is not None:
            names |= {f"content {word}" for word in set(re.findall(r"\w+", " ".join(set(self.text.split()))))}
        return names


class FileElsewhere(Subject):
    """A file by its place on the machine: from `~/`, from `/`, and from the project's root through `../`."""

    def __init__(self, spellings: list[str], action: FileAction, is_in_the_project: bool) -> None:
        self.spellings = spellings
        self.action = action
        self.is_in_the_project = is_in_the_project

    def triggers(self) -> set[str]:
        return {ELSEWHERE}


class Commit(Subject):
    def __init__(self, message: str | None, name: str = "") -> None:
        self.message = message
        self.name = name  # Of one that exists already.

    def triggers(self) -> set[str]:
        return {"commit"}


class Branch(Subject):
    def __init__(self, name: str, action: BranchAction, why_stale: Callable[[], str] | None = None) -> None:
        self.name = name
        self.action = action
        self.why_stale = why_stale  # For a new one: how its base lags behind the trunk, if it does.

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


class PullRequest(Subject):
    """`fields` has those of title, body and base that it sets."""

    def __init__(self, fields: dict[str, str], is_new: bool, is_draft: bool = False) -> None:
        self.fields = fields
        self.is_new = is_new
        self.is_draft = is_draft

    def triggers(self) -> set[str]:
        return {"pr"}

    def as_read(self) -> str:
        return ", ".join(f"{field} {text[:60]!r}" for field, text in self.fields.items() if "\0" not in text)


class ToolUse(Subject):
    def __init__(self, name: str) -> None:
        self.name = name

    def triggers(self) -> set[str]:
        parts = self.name.lower().split("__")
        servers = ("__".join(parts[:length]) + "__" for length in range(1, len(parts)))
        return {"tool", *(f"tool {name}" for name in (self.name.lower(), *servers))}


class Contents:
    """What is known of the texts of the changed files: here, only the versions that are given."""

    def __init__(self, versions: dict[str, tuple[str, str]] | None = None) -> None:
        self._versions = {} if versions is None else versions

    def versions_of(self, path: str) -> tuple[str, str]:
        """The file as it was last committed, and as it is now. Empty where there is none."""
        return self._versions.get(path, ("", ""))

    def from_the_root(self, folder: str) -> str:
        """A folder that a command names, which may be absolute."""
        return folder

    def is_anothers(self, run: "Run") -> bool:
        """Whether another conversation made a run."""
        return False

    def unseen_by(self, run: "Run", work: "Work") -> list[str]:
        """The files that are no longer as a run found them."""
        return work.changed_after(run)


class Work(Subject):
    """What quality gates look at: when each file last changed, and the commands that ran."""

    TRIGGER = "work"

    def __init__(
        self,
        changed: dict[str, float],
        runs: list["Run"],
        actions: dict[str, FileAction],
        moment: Moment = "finish",
        contents: Contents | None = None,
    ) -> None:
        self.changed = changed
        self.runs = runs
        self.actions = actions  # What was done to each file. Before a commit or later, on the whole branch.
        self.moment = moment
        self.contents = contents or Contents()
        self.knows_changes = bool(changed)
        self.foreseen: set[str] = set()  # The files that a line is only about to change.
        self.strangers: list[str] = []  # Those that a commit would carry, and that the agent did not change.
        self.covers: Callable[[str], bool] = bool
        self.folder = ""  # The one that the standard at hand is about, if any.

    @classmethod
    def trigger_before(cls, moment: str) -> str:
        return cls.TRIGGER if moment == "finish" else f"{cls.TRIGGER} before {moment}"

    def triggers(self) -> set[str]:
        return {self.trigger_before(self.moment)}

    def add(self, path: str, action: FileAction, at: float) -> None:
        self.changed[path] = at
        self.knows_changes = True
        self.foreseen.add(path)
        self.actions.setdefault(path, action)

    def changed_after(self, run: "Run") -> list[str]:
        return [path for path, at in self.changed.items() if at > run.at]

    def unseen_by(self, run: "Run") -> list[str]:
        return list(filter(self.covers, self.contents.unseen_by(run, self)))

    def at(self, moment: Moment) -> "Work":
        """A copy, to which more can be added."""
        from copy import copy  # Few calls get as far as a gate.

        other = copy(self)
        other.moment = moment
        other.changed = dict(self.changed)
        other.runs = list(self.runs)
        other.actions = dict(self.actions)
        other.foreseen = set(self.foreseen)
        return other

    def only(self, covers: Callable[[str], bool], folder: str) -> "Work":
        """With just the changes that a standard is about."""
        narrowed = self.at(self.moment)
        narrowed.changed = {path: at for path, at in self.changed.items() if covers(path)}
        narrowed.covers = covers
        narrowed.folder = folder
        return narrowed


class EditAfterReading(Subject):
    """A file that is about to be changed, beside those that the conversation has read."""

    TRIGGER = "edit after reading"

    def __init__(self, path: str, is_unread: Callable[[str], bool]) -> None:
        self.path = path
        self.is_unread = is_unread

    def triggers(self) -> set[str]:
        return {self.TRIGGER}
