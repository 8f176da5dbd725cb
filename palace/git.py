"""Run the git program: never interactive, always within a deadline."""

import os
import signal
import subprocess
from collections.abc import Callable, Mapping
from contextlib import suppress

from palace.errors import PalaceError
from palace.redact import redact

HOOK_SECONDS = 3.5  # Twice this is still within the hook's own deadline.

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


class Git:
    def __init__(
        self,
        folder: str,
        timeout: float = 30,
        not_checked: Callable[[str], object] = str,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        """`not_checked` hears when an answer that was optional is missing because git is slow or cannot run."""
        self.folder, self.timeout, self._not_checked = folder, timeout, not_checked
        inherited = {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}
        self._environment = inherited | _UNATTENDED | dict(variables or {})

    def raw(self, *arguments: str, stdin: bytes | None = None, accept: range = range(1)) -> bytes:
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
                output, errors = process.communicate(stdin, self.timeout)
            except subprocess.TimeoutExpired:
                with suppress(OSError, AttributeError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
                raise GitUnavailable(f"git {arguments[0]} gave no answer in {self.timeout:g} s") from None
        if process.returncode not in accept:
            said = " ".join(redact((errors or output).decode("utf-8", "replace")).split())
            raise GitFailed(said[:600] or f"git {arguments[0]} failed")
        return output

    def __call__(self, *arguments: str, stdin: bytes | None = None) -> str:
        return os.fsdecode(self.raw(*arguments, stdin=stdin)).rstrip("\n")

    def maybe(self, *arguments: str) -> str | None:
        """The output, or None if git says no."""
        try:
            return self(*arguments)
        except GitUnavailable as error:
            self._not_checked(f"rules that depend on git's state are not checked: {error}.")
        except GitFailed:
            pass
        return None

    def ignored(self, paths: list[str]) -> set[str]:
        asking = Git(self.folder, self.timeout, variables=WITH_GLOBS)
        try:
            listed = asking.raw("check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(paths)), accept=range(2))
        except GitFailed:
            return set()
        return set(os.fsdecode(listed).split("\0"))

    def state(self) -> tuple[str, list[str]]:
        """The commit that is checked out, if there is one, and the files that differ from it."""
        fields = self.fields("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames", "-uall")
        columns = {"1": 8, "u": 10, "?": 1}  # How many stand before the path.
        head = fields[0].rpartition(" ")[2]
        paths = [field.split(" ", columns[field[0]])[-1] for field in fields if field[0] in columns]
        return "" if head == "(initial)" else head, paths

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


def merge_lines(ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """Both sides' edits together; None if they touch the same lines, or are not text."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="palace-") as folder:
        for name, content in (("ours", ours), ("base", base), ("theirs", theirs)):
            with open(os.path.join(folder, name), "wb") as file:
                file.write(content)
        try:
            return Git(folder).raw("merge-file", "-p", "ours", "base", "theirs")
        except GitFailed:
            return None
