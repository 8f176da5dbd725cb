"""Run the git program: never interactive, always within a deadline."""

import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

from palace.errors import PalaceError
from palace.redact import redact

_MESSAGE_CHARACTERS = 600
_UNCHANGED = "."
# In the porcelain status, how many columns stand before the path, by the sign that starts the line.
_COLUMNS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}

EditKind = Literal["create", "modify", "delete"]

# A git hook inherits these, and they would point every call at the hook's own repository.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}


WITH_GLOBS = {"GIT_LITERAL_PATHSPECS": "0"}


class GitFailed(PalaceError):
    """git exited with an error. The message is git's own, with credentials masked."""


class GitUnavailable(GitFailed):
    """git gave no answer at all."""


def _edit_for(letter: str) -> EditKind:
    """What one of git's status letters means for a file."""
    if letter == "D":
        return "delete"
    return "create" if letter in ("A", "?", "!") else "modify"


class Uncommitted(NamedTuple):
    """A file that differs from the last commit."""

    path: str  # From the repository's root.
    edit: EditKind
    staged: EditKind | None


class Status(NamedTuple):
    head: str  # Empty before the first commit.
    files: list[Uncommitted]


def _uncommitted(line: str) -> Uncommitted:
    sign = line[0]
    columns = line.split(" ", _COLUMNS_BEFORE_PATH[sign])
    path = columns[-1]
    if sign in ("?", "!"):
        return Uncommitted(path, _edit_for(sign), None)
    in_index = columns[1][0]
    in_work_tree = columns[1][1]
    staged = None if in_index == _UNCHANGED else _edit_for(in_index)
    if in_work_tree in (_UNCHANGED, "M"):
        return Uncommitted(path, staged or "modify", staged)
    return Uncommitted(path, _edit_for(in_work_tree), staged)


def _kill_with_its_children(pid: int) -> None:
    """ssh or a credential helper would keep the pipes open."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        return
    import psutil

    with suppress(psutil.Error):
        for process in [*psutil.Process(pid).children(recursive=True), psutil.Process(pid)]:
            with suppress(psutil.Error):
                process.kill()


class Git:
    def __init__(
        self,
        folder: str,
        timeout: float = 30,
        variables: Mapping[str, str] | None = None,
        on_unavailable: Callable[[GitUnavailable], None] | None = None,
        deadline: float = math.inf,
    ) -> None:
        """`timeout` holds for each call, and `deadline`, by the monotonic clock, for all.

        `on_unavailable` hears when an optional answer is missing because git is slow or cannot run.
        """
        self.folder = folder
        self._timeout = timeout
        self._deadline = deadline
        self._on_unavailable = on_unavailable
        inherited = {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}
        self._environment = inherited | _UNATTENDED | dict(variables or {})

    def raw(self, *arguments: str, stdin: bytes | None = None, accept: range = range(1)) -> bytes:
        """The output of one command. `accept` are the exit codes that are no failure."""
        seconds = min(self._timeout, self._deadline - time.monotonic())
        if seconds <= 0:
            raise GitUnavailable("no time was left to ask git")
        try:
            process = subprocess.Popen(
                ["git", "-C", self.folder, *arguments],
                stdin=subprocess.DEVNULL if stdin is None else subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=self._environment,
                start_new_session=True,  # With no terminal, ssh cannot ask for a password.
            )
        except OSError as error:
            raise GitUnavailable(f"Cannot run git ({error.strerror}). Install it and put it on PATH.") from error
        with process:
            try:
                output, errors = process.communicate(stdin, seconds)
            except subprocess.TimeoutExpired:
                _kill_with_its_children(process.pid)
                raise GitUnavailable(f"git {arguments[0]} gave no answer in time") from None
        if process.returncode not in accept:
            said = " ".join(redact((errors or output).decode("utf-8", "replace")).split())
            raise GitFailed(said[:_MESSAGE_CHARACTERS] or f"git {arguments[0]} failed")
        return output

    def __call__(self, *arguments: str, stdin: bytes | None = None) -> str:
        return os.fsdecode(self.raw(*arguments, stdin=stdin)).rstrip("\n")

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Leave the block if git says no, or gives no answer."""
        try:
            yield
        except GitUnavailable as error:
            if self._on_unavailable:
                self._on_unavailable(error)
        except GitFailed:
            pass

    def maybe(self, *arguments: str) -> str | None:
        """The output, or None if git says no."""
        with self.optional():
            return self(*arguments)
        return None

    def ignored(self, paths: list[str]) -> set[str]:
        asking = Git(self.folder, self._timeout, WITH_GLOBS, deadline=self._deadline)
        with suppress(GitFailed):
            listed = asking.raw("check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(paths)), accept=range(2))
            return set(os.fsdecode(listed).split("\0"))
        return set()

    def status(self, *pathspecs: str, untracked: bool = True, ignored: bool = False) -> Status:
        """The commit that is checked out, and the files that differ from it."""
        options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-z"]
        options.append("--untracked-files=all" if untracked else "--untracked-files=no")
        if untracked and ignored:
            options.append("--ignored")
        lines = self.fields("status", *options, "--", *pathspecs)
        head = lines[0].removeprefix("# branch.oid ")
        files = [_uncommitted(line) for line in lines if line[0] in _COLUMNS_BEFORE_PATH]
        return Status("" if head == "(initial)" else head, files)

    def uncommitted(self, *pathspecs: str, untracked: bool = True, ignored: bool = False) -> list[Uncommitted]:
        """The files of `status`; none if git has no answer."""
        with self.optional():
            return self.status(*pathspecs, untracked=untracked, ignored=ignored).files
        return []

    def edits_between(self, *revisions: str) -> dict[str, EditKind]:
        """What happened to each file between two commits; nothing if git has no answer."""
        with self.optional():
            fields = self.fields("diff", "--name-status", "--no-renames", "-z", *revisions, "--")
            return {path: _edit_for(letter) for letter, path in zip(fields[::2], fields[1::2], strict=True)}
        return {}

    def fields(self, *arguments: str, stdin: bytes | None = None) -> list[str]:
        """The output of a command that was given -z."""
        return [field for field in os.fsdecode(self.raw(*arguments, stdin=stdin)).split("\0") if field]

    def blobs(self, names: list[str], limit: int) -> list[bytes | None]:
        """Many objects' contents from two processes; None for one that is missing or over `limit`."""

        def ask(option: str, wanted: list[str]) -> bytes:
            request = os.fsencode("".join(name.replace("\n", " ") + "\n" for name in wanted))
            return self.raw("cat-file", option, stdin=request) if wanted else b""

        heads = [line.split() for line in ask("--batch-check", names).split(b"\n")[:-1]]
        small = {head[0].decode(): int(head[2]) for head in heads if head[1:2] == [b"blob"] and head[2].isdigit()}
        small = {name: size for name, size in small.items() if size <= limit}
        output, position, contents = ask("--batch", list(small)), 0, {}
        for name, size in small.items():
            position = output.index(b"\n", position) + 1
            contents[name.encode()] = output[position : position + size]
            position += size + 1
        return [contents.get(head[0]) for head in heads]
