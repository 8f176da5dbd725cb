"""A piece of work to judge: a turn, or a change in git."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from palace.checks.subjects import File


class RanCommand(NamedTuple):
    line: str  # On one line, with its secrets masked.
    status: str


class WorkToJudge(NamedTuple):
    files: Sequence[File]  # Each with its text before and after.
    request: str = ""
    commands: Sequence[RanCommand] = ()
    last_message: str = ""
    earlier_paths: Sequence[str] = ()  # What the conversation's earlier turns changed.
    own_lines: Mapping[str, set[int]] = {}  # By path, the hashes of the agent's lines, where others wrote there too.
