"""Every stored key. Each comment says what the slot's keys are. The quoted names are a released format.

A session is one client's conversation with its subagents; a conversation is one agent's part of it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from palace.journal.slot import Slot, SlotPerOwner

if TYPE_CHECKING:
    from palace.journal import records

# Sessions
STARTED_IN: Slot[str] = Slot("started")  # A session: the folder that it began in.
WORKED_IN: Slot[str] = Slot("worked in")  # A session: the root of the project that it last changed.
ACTIVE_SESSION: Slot[str] = Slot("active")  # A project's root: the session that acted there last.
TURN: Slot[records.Turn] = Slot("turn")  # A session.
TURN_ENDED: Slot[float] = Slot("ended")  # A session: when its last turn with changes ended.
RESTED: Slot[float] = Slot("rested")  # A session: since when changes are taken for the user's.
SENT_BACK: Slot[bool] = Slot("sent back")  # A session that was sent back in this turn.
SERVER_ANSWERED: Slot[int] = Slot("server answered")  # A session: the process that answered its hooks in this turn.
SUBAGENT_BEGAN: Slot[float] = Slot("subagent began")  # A conversation.
SAID: SlotPerOwner[bool] = SlotPerOwner("said")  # Of a conversation: what is said only once.
# A message that waits for a hook to show it: the key of the batch or the approval that it is about, or else True.
NOTICES: Slot[bool | str] = Slot("notice")

# Acknowledgment
RECEIPTS: Slot[records.Receipt] = Slot("token")  # A token.
ACKNOWLEDGED: SlotPerOwner[int] = SlotPerOwner("acknowledged")  # Of a conversation: `digest`, or `digest/part`.
SENT: SlotPerOwner[bool] = SlotPerOwner("sent")  # Of a conversation: `digest/part`.
CONTEXT_BEGAN: Slot[float] = Slot("began")  # A conversation: when it started, or was last compacted.
REMINDERS: Slot[records.Reminders] = Slot("refusals", record="Reminders")  # A conversation.

# Verdicts
REFUSALS: Slot[records.Refusal] = Slot("refusal")  # A refusal's id.
LATEST_REFUSAL: Slot[str] = Slot("latest refusal")  # A session: the id that `palace allow` in its chat means.
UNANSWERED: Slot[list[str]] = Slot("unanswered")  # A session: the rules that refused since the user last spoke.
USERS_WORD: Slot[records.UsersWord] = Slot("word")  # A session: what the user's latest message said.
DECLINED_CALLS: Slot[dict[str, float]] = Slot("declined")  # A session: each line that never ran, and a logical time.
OPEN_VIOLATIONS: SlotPerOwner[records.OpenViolation] = SlotPerOwner("open")  # Of a session: a violation's identity.
SILENCED: SlotPerOwner[bool] = SlotPerOwner("silenced")  # Of a session: a rule's id, or a violation's identity.

# Work
CHANGED_FILES: SlotPerOwner[records.ChangedFile] = SlotPerOwner("changed")  # Of a session: an absolute path.
UNCOMMITTED_LINES: SlotPerOwner[list[int] | None] = SlotPerOwner("seen")  # Of a session: an absolute path.
FILES_READ: SlotPerOwner[bool] = SlotPerOwner("read")  # Of a session: an absolute path. Kept only where a rule asks.
LAST_WRITER: Slot[str] = Slot("writer")  # An absolute path: the session that wrote to it last.
# Of a session: a call's logical time. That time, and when by the clock the call began and ended.
PROGRAMS_RAN: SlotPerOwner[tuple[float, float, float | None]] = SlotPerOwner("busy")
# Of a root, or of a session, a space and a root: a line's fingerprint.
RUNS: SlotPerOwner[records.Run] = SlotPerOwner("runs", "Run")
BACKGROUND_RUNS: SlotPerOwner[records.BackgroundRun] = SlotPerOwner("background")  # Of a session: the client's task id.
GATE_RESULTS: SlotPerOwner[list[records.GateResult]] = SlotPerOwner(
    "results"
)  # Of a clone: a hash of a gate's command.
GATE_ROUND: Slot[records.GateRound] = Slot("gate round")  # A session. Taking it away cancels the round.
TURN_DECIDED: Slot[records.TurnDecided] = Slot("left to follow")  # A session.
GATE_SEND_BACKS: Slot[int] = Slot("gate send-backs")  # A session: how often a trusted gate sent it back in this turn.
OLD_FAILURES_TOLD: Slot[bool] = Slot("old failures")  # A hash of a root, and of what fails there.
FIRST_CHANGE: Slot[float] = Slot("first change")  # A session: when it first changed a file since the user spoke.
COUNTER: Slot[float] = Slot("counter")  # Only the empty key.
TASK: Slot[records.Task] = Slot("task")  # A project's root.

# The judge
FINDINGS_SENT_BACK: Slot[list[records.RaisedFinding]] = Slot("findings sent back")  # A session.
FINDINGS_TO_TELL: Slot[list[records.RaisedFinding]] = Slot("findings to tell")  # A session.
TASK_JUDGED: Slot[dict[str, list[records.Requirement]]] = Slot("task judged")  # A root: by a hash of the question.

# Learning and insights
TALLIES: Slot[records.Tally] = Slot("habit", record="Tally")  # A lesson's id.
ACTIVITY: Slot[records.Activity] = Slot("doing")  # A conversation.
LEARNED_TODAY: Slot[bool] = Slot("learned today")  # A project's name, a space, and a date.
NEWS_OF_LEARNING: Slot[str] = Slot("news of learning")  # A project's name: a line for its next conversation.
INTERRUPTED: Slot[str] = Slot("interrupted")  # A session: the command that the user stopped.
BACKLOG: Slot[int] = Slot("backlog")  # A vault's alias: how many observations wait.
TOLD_OF_BACKLOG: Slot[bool] = Slot("told of backlog")  # A session.
TOOLS_USED: SlotPerOwner[bool] = SlotPerOwner("used")  # Of a session: a language or a tool.
VERIFICATIONS: SlotPerOwner[int] = SlotPerOwner("habits")  # Of a project's name: a command run after edits.

# Upkeep
TRIALS: Slot[records.Trial] = Slot("trial")  # A hash of a standard's key and reach, and of a rule's checks.
CHANGE_REASONS: Slot[str] = Slot("why")  # A standard's key: the reason for its next change.
SYNC: Slot[records.SyncRecord] = Slot("sync")  # A vault's root.
VAULT_DEVICES: Slot[int] = Slot("device")  # The root of a vault that has standards.
HOOK_RAN: Slot[float] = Slot("hook ran")  # A client's name.
PRUNED: Slot[bool] = Slot("pruned")  # A day's number.

# The user's decisions
PAUSED: Slot[records.Waiver] = Slot("paused", "decisions")  # A project's name.
MUTED: Slot[records.Waiver] = Slot("muted", "decisions")  # A rule's id, a space, and a project's name or `*`.
MUTED_PATHS: Slot[dict[str, records.Waiver]] = Slot("muted paths", "decisions")  # The same keys: by glob.
TRUSTED: Slot[records.TrustedCommand] = Slot("trusted", "decisions")  # A hash of clone, folder and command.
ALLOWED: Slot[bool | str] = Slot("allowed", "decisions")  # A refusal's id: the one session that may, or True for any.
AWAITING: Slot[records.AwaitingApproval] = Slot("awaiting", "decisions")  # An approval's id.
BATCHES: Slot[records.Batch] = Slot("batch", "decisions")  # Its origin, a space, and a standard's key.
FOLLOWED_TEXT: Slot[str] = Slot("followed", "decisions")  # A standard's key: the text that 1.1 copied into it.
TOLD_OF_RULES: Slot[bool] = Slot("told of rules", "decisions")  # A hash of a project's name, a rule, and the news.
CHECKED_RULES: Slot[dict[str, str]] = Slot("checked", "decisions")  # A standard's key: what the user knows is checked.
# A hash of a project's name and a rule file: by rule id.
WRITTEN_CHECKS: Slot[dict[str, records.WrittenChecks]] = Slot("written", "decisions")
REJECTED_IMPORTS: Slot[bool] = Slot("rejected import", "decisions")  # A note's `source`, a space, and its scope.
LESSONS: Slot[records.Lesson] = Slot("lesson", "decisions")  # A lesson's id.
DRAWN: Slot[records.DrawnLesson] = Slot("drawn", "decisions")  # A lesson's id.
DRAWN_FROM: Slot[records.DrawnFrom] = Slot("drawn from", "decisions")  # A project's name.
SUGGESTIONS: Slot[bool] = Slot("suggestion", "decisions")  # A suggestion's id: whether it was accepted.
GATES_OFFERED: Slot[bool] = Slot("offered", "decisions")  # A project's name, a space, and a command.
