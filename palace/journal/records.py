"""The shapes of the values in the slots. Their field names and order are a released format."""

from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

RunStatus = Literal["passed", "failed", "unknown", "unconfirmed"]  # The last, if a pipe cut the result off.
Coverage = Literal["covered", "gap", "unconfirmed"]
LessonStatus = Literal["seen", "proposed", "learned", "rejected"]
SyncState = Literal["current", "pinned", "busy", "offline", "stopped"]
BatchOrigin = Literal["agent", "source", "trial", "corrections"]


class Turn(TypedDict):
    at: float
    category: str


class Receipt(TypedDict):
    owner: str | None  # The conversation; None for a server's token.
    at: float
    covers: list[tuple[str, int, int]]  # A standard's digest, the number of a part, and how many parts it has.
    rest: NotRequired[list[tuple[str, int]]]  # What did not fit beside it: digests, and numbers of parts.


class Reminders(NamedTuple):
    """How often an agent was refused for want of an acknowledgment."""

    times: int
    last_at: float


class Refusal(TypedDict):
    what: str
    rules: list[tuple[str, str]]  # A standard's key, and a rule's id.
    project: str
    parts: NotRequired[list[str]]  # A hash of each command of the line that changes anything.
    stops: NotRequired[list[str]]  # Each rule that stopped it, with the hash of the command that broke it.


class UsersWord(TypedDict):
    answered: list[str]  # The ids of the rules whose refusal the message came after.
    asked: list[list[str]]  # Hashes of the stems of each thing that it asks for,
    declined: list[str]  # and of what it waves aside.


class OpenViolation(TypedDict):
    """One that was raised, and is not yet known to be fixed."""

    standard: str
    rule: str
    file: str
    found: str
    kind: Literal["blocked", "warned"]
    about: list[str]  # The programs, or programs with their subcommands, that would mend it.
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
    stirred: NotRequired[float]  # Like `at`, but also for a change that may be somebody else's.
    rewritten: NotRequired[float]  # The `noted` of the change that the user was seen to undo.


class SeenFiles(TypedDict):
    """A repository's files, as a run found them."""

    session: str
    head: str
    uncommitted: dict[str, str | None]  # A hash for each path; None if it is not known what the run saw.


class Run(NamedTuple):
    line: str
    at: float
    status: RunStatus
    folder: str = ""  # Where the line began, from the project's root.
    saw: SeenFiles | None = None  # Kept only for a gate's command.
    by_palace: bool = False


class BackgroundRun(TypedDict):
    root: str
    run: list[Any]  # The fields of a `Run`.


class GateResult(TypedDict):
    at: float
    failures: list[str]  # A hash of each; empty for a pass.


class TrustedCommand(TypedDict):
    clone: str
    project: str
    command: str
    folder: str
    rule_id: str
    standard: str


class GateToRun(TypedDict):
    root: str
    folder: str
    command: str
    name: str
    rule_id: str
    required: bool


class GateRound(TypedDict):
    """The trusted gates that Palace is to run at one turn's end."""

    at: float
    gates: list[GateToRun]
    is_awaited: bool  # Whether the client holds the turn open meanwhile.


class TurnDecided(TypedDict):
    """What the first hook at a turn's end leaves to the second."""

    round: GateRound
    has_ended: bool  # Unless a gate or the judge sends the agent back.


class RaisedFinding(TypedDict):
    root: str
    project: str
    standard: str
    rule_id: str
    rule: str
    file: str
    line: int | None
    quote: str
    is_added: bool
    why: str
    sends_back: bool


class Requirement(TypedDict):
    text: str
    status: Coverage
    basis: Literal["claimed", "verified", "judged"]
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

    failed: str | None
    edited: bool


class Waiver(TypedDict):
    until: float | None


class AwaitingApproval(TypedDict):
    changes: list[tuple[str, str, str | None, str | None, str]]  # The fields of each `NoteChange`.
    reason: str
    shown: str
    at: float


class TrialCount(TypedDict):
    tried: int
    hit: int
    sampled_from: NotRequired[int]  # How many there are, if only some were tried.
    not_checked: NotRequired[int]
    why_not: NotRequired[str]  # The first of those, with its cause.


class Sample(TypedDict):
    where: str
    actual: str


class Trial(TypedDict):
    files: TrialCount
    commits: TrialCount
    commands: TrialCount
    samples: list[Sample]


class TriedCheck(TypedDict):
    reading: str  # It starts with the outcome.
    trial: Trial | None


class WrittenChecks(TypedDict):
    """What the user's agent made of one rule."""

    checks: list[dict[str, Any]] | None  # Those that were proved. None leaves the rule as Palace reads it.
    given: Any  # As the agent wrote them.
    doubts: list[str]  # Why the agent is to look at them again; empty once it has.


class BatchItem(TypedDict):
    rule_id: str
    text: str
    blocks: list[dict[str, Any]]  # What to write under the rule.
    checks: list[dict[str, Any]]  # What then runs.
    removes: bool  # Whether the rule itself goes.
    was: str
    reading: str
    trial: Trial | None
    tried: NotRequired[list[TriedCheck]]  # Each check by itself.
    clashes: NotRequired[list[str]]  # With other rules, in words.
    replaces: NotRequired[list[str]]  # The blocks that stood under the rule when this was proposed.


class Batch(TypedDict):
    standard: str
    origin: BatchOrigin
    items: list[BatchItem]
    at: float
    blank: NotRequired[str]  # For a rule file: how its note starts, if it has none by then.


class Lesson(TypedDict, total=False):
    """What became of a group of sightings."""

    rule: str
    status: LessonStatus
    vault: str
    projects: list[str]
    superseded: bool
    captured: bool


class DrawnLesson(TypedDict):
    """One that the user's agent drew from past conversations."""

    rule: str
    project: str
    check: dict[str, Any] | None  # Proved by its examples.
    tried: TriedCheck | None


class DrawnFrom(TypedDict):
    messages: list[str]  # A hash of each that the agent has read.
    is_merged: bool  # Whether it has seen all the lessons together.


class AuditSample(TypedDict):
    conversation: str
    where: str
    actual: str
    why: NotRequired[str]  # The judge's reason.


class AuditedRule(TypedDict):
    rule_id: str
    standard: str
    vault: str
    requirement: str
    applied: int
    broken: int
    samples: list[AuditSample]
    weeks: dict[str, int]  # How often it was broken, by each week's Monday.
    judged: bool  # Then its figures are of the judged turns only.


class JudgedSample(TypedDict):
    turns: int
    sent_back: int
    questions: int
    tokens: int
    seconds: float
    not_judged: list[str]


class AuditReport(TypedDict):
    conversations: int
    rules: list[AuditedRule]
    judge: NotRequired[JudgedSample]
