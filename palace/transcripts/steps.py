"""What happened in a past conversation, in terms that are the same for every client."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from palace.actions.file_edit import FileEdit
from palace.journal.records import RunStatus

TranscriptRecord = dict[str, Any]
OUTPUT_CHARACTERS = 20_000


class Step(NamedTuple):
    # A `place` only says where the conversation is, and a `delegated` one is a subagent's, in a file of its own.
    kind: Literal["prompt", "reply", "call", "stop", "interrupt", "place", "delegated"]
    at: float = 0
    cwd: str = ""
    branch: str = ""
    session: str = ""
    text: str = ""  # Of a prompt or a reply.
    call_id: str = ""
    tool: str = ""
    line: str = ""  # A shell call's.
    edits: tuple[FileEdit, ...] = ()
    reads: str = ""  # The file that a reading tool names.
    status: RunStatus | Literal["declined"] = "unknown"
    output: str = ""


def time_of(record: TranscriptRecord) -> float:
    return datetime.fromisoformat(record["timestamp"]).timestamp() if "timestamp" in record else 0


def text_in(content: str | list[TranscriptRecord] | None) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content or () if part["type"].lower() in ("text", "input_text"))
