"""The time that one answer may take, and what went unchecked for lack of it or past a limit."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from palace.git import Git

HURRIED_GIT_SECONDS = 3.5
_UNHURRIED_GIT_SECONDS = 30


class Budget:
    def __init__(self, seconds: float = math.inf) -> None:
        self._deadline = time.monotonic() + seconds
        self.unchecked: list[str] = []  # Each is a sentence for the user.

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def leave_unchecked(self, what: str) -> None:
        if what not in self.unchecked:
            self.unchecked.append(what)

    @contextmanager
    def cut_to(self, seconds: float) -> Iterator[None]:
        """Have no more than this within the block. An unlimited budget stays so."""
        whole = self._deadline
        if whole < math.inf:
            self._deadline = min(whole, time.monotonic() + seconds)
        try:
            yield
        finally:
            self._deadline = whole

    def git(self, folder: str, variables: Mapping[str, str] | None = None) -> "Git":
        from palace.git import Git  # Most calls never ask git, and importing `subprocess` would slow them all.

        timeout = HURRIED_GIT_SECONDS if self._deadline < math.inf else _UNHURRIED_GIT_SECONDS
        return Git(folder, timeout, variables, self._miss_git, self._deadline)

    def _miss_git(self, error: Exception) -> None:
        self.leave_unchecked(f"rules that depend on git's state are not checked: {error}.")
