"""The shapes of the values in the slots. Their field names and order are a released format."""

from typing import Literal, NamedTuple, NotRequired, TypedDict

RunStatus = Literal["passed", "failed", "unknown"]
Coverage = Literal["covered", "gap", "unconfirmed"]
LessonStatus = Literal["seen", "proposed", "learned", "rejected"]
SyncState = Literal["current", "pinned", "busy", "offline", "stopped"]


class Turn(TypedDict):
    at: float
    category: str


class Receipt(TypedDict):
    owner: str | None  # The conversation; None for a server's token.
    at: float
    covers: list[tuple[str, int, int]]  # A standard's digest, the number of a part, and how many parts it has.


class Reminders(NamedTuple):
    """How often an agent was refused for want of an acknowledgment."""

    times: int
    last_at: float


class Refusal(TypedDict):
    what: str
    rules: list[tuple[str, str]]  # A standard's key, and a rule's id.
    project: str


class OpenViolation(TypedDict):
    """One that was raised, and is not yet known to be fixed."""

    standard: str
    rule: str
    file: str
    found: str
    kind: Literal["blocked", "warned"]
    about: list[str]  # The programs that a command mending it may run.
    when: NotRequired[Literal["end"]]  # If it was raised at the end of a turn.


class ChangedFile(TypedDict):
    """What a session's calls did to one file. Lines are kept as hashes."""

    wrote: list[int]  # The lines that the agent added itself.
    generated: list[int]  # The lines that a program added.
    existed: bool
    original: str | None  # The fingerprint of its lines before the first change.
    sure: bool  # Whether the agent itself touched it.
    by_shell: bool  # Whether a change went unchecked beforehand.
    at: float  # When it changed, as far as quality gates go.
    noted: float
    stamp: list[int] | None
    rewritten: NotRequired[float]  # The `noted` of the change that the user was seen to undo.


class Run(NamedTuple):
    line: str
    at: float
    status: RunStatus


class Requirement(TypedDict):
    text: str
    status: Coverage
    basis: Literal["claimed", "verified"]
    reason: NotRequired[str]


class Task(TypedDict):
    requirements: list[str]
    rows: list[Requirement]
    open: list[str]
    at: float
    judged: bool
    session: str


class SyncRecord(TypedDict):
    state: SyncState
    message: str
    at: NotRequired[float]  # When the vault was last as new as its remote.
    last_change: NotRequired[str]


class Tally(NamedTuple):
    """A habit of agents, on its way to becoming sightings."""

    times: int
    waiting: list[tuple[str, str, float]]  # A session, a quote, and when.


class Activity(TypedDict):
    """What an agent did last, as the shapes of its commands."""

    recent: list[str]
    failed: str | None
    failures: dict[str, int]
    edited: bool


class Waiver(TypedDict):
    until: float | None


class AwaitingApproval(TypedDict):
    changes: list[tuple[str, str, str | None, str | None, str]]  # The fields of each `NoteChange`.
    reason: str
    shown: str
    at: float


class Lesson(TypedDict, total=False):
    """What became of a group of sightings."""

    rule: str
    status: LessonStatus
    vault: str
    projects: list[str]
    superseded: bool
    captured: bool
