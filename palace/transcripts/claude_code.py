"""Claude Code's transcripts."""

import re
from collections.abc import Iterator

from palace.actions.file_edit import FileEdit
from palace.transcripts.steps import OUTPUT_CHARACTERS, Step, TranscriptRecord, text_in, time_of

_NEVER_RAN = re.compile(r"The user doesn't want|Permission|.*hook error|Palace (?:blocked|stopped)")
_NOT_TYPED = re.compile(
    r"\s*(?:<(?:local-command|system-reminder|bash-|task-notification)|Caveat: |Stop hook feedback)"
)


def _edit_of(given: TranscriptRecord, result: TranscriptRecord) -> FileEdit:
    """Without the file as it was, the replaced piece stands for it."""
    before = result.get("originalFile")
    if "content" in given:
        return FileEdit(given["file_path"], "write", before, given["content"])
    pieces = given.get("edits", [given])
    after = before = before or "\n".join(piece["old_string"] for piece in pieces)
    for piece in pieces:
        after = after.replace(piece["old_string"], piece["new_string"], -1 if piece.get("replace_all") else 1)
    return FileEdit(given["file_path"], "write", before, after)


def _call(place: Step, use: TranscriptRecord, answer: TranscriptRecord, result: TranscriptRecord) -> Step:
    given = use["input"]
    output = text_in(answer.get("content"))
    step = place._replace(kind="call", call_id=use["id"], tool=use["name"], output=output[-OUTPUT_CHARACTERS:])
    if answer.get("is_error"):
        step = step._replace(status="declined" if _NEVER_RAN.match(output) else "failed")
    elif not given.get("run_in_background"):
        step = step._replace(status="passed")
    if use["name"] == "Bash":
        return step._replace(line=given["command"])
    if use["name"] in ("Edit", "MultiEdit", "Write"):
        return step._replace(edits=(_edit_of(given, result),))
    return step._replace(reads=given["file_path"]) if use["name"] == "Read" else step


class ClaudeRecords:
    """A call is one step, when its result comes."""

    def __init__(self) -> None:
        self._open_calls: dict[str, TranscriptRecord] = {}

    def __call__(self, record: TranscriptRecord) -> Iterator[Step]:
        kind = record["type"]
        if kind not in ("user", "assistant", "progress", "attachment", "system"):
            return
        place = Step("place", time_of(record), record["cwd"], record.get("gitBranch") or "", record["sessionId"])
        yield place
        if record.get("subtype") in ("stop_hook_summary", "turn_duration"):
            yield place._replace(kind="stop")
        elif kind == "attachment" and record["attachment"].get("commandMode") == "prompt":
            yield from self._prompt(place, text_in(record["attachment"]["prompt"]))
        elif kind == "progress" and record["data"].get("type") == "agent_progress":
            yield from self._message(place, record["data"]["message"] | {"isSidechain": True})
        elif kind in ("user", "assistant"):
            yield from self._message(place, record)

    def _message(self, place: Step, record: TranscriptRecord) -> Iterator[Step]:
        content = record["message"]["content"]
        parts = content if isinstance(content, list) else []
        self._open_calls |= {part["id"]: part for part in parts if part["type"] == "tool_use"}
        answers = [part for part in parts if part["type"] == "tool_result"]
        result = record["toolUseResult"] if isinstance(record.get("toolUseResult"), dict) else {}
        for answer in answers:
            use = self._open_calls.pop(answer.get("tool_use_id"), None)
            if use and not text_in(answer.get("content")).startswith("<tool_use_error>"):
                yield _call(place, use, answer, result)
        if answers or any(record.get(flag) for flag in ("isMeta", "isSidechain", "isCompactSummary")):
            return
        if record["type"] == "user":
            yield from self._prompt(place, text_in(content))
        elif text := text_in(content):
            yield place._replace(kind="reply", text=text)

    def _prompt(self, place: Step, text: str) -> Iterator[Step]:
        if text.startswith("[Request interrupted"):
            yield place._replace(kind="interrupt")
        elif text and not _NOT_TYPED.match(text):
            yield place._replace(kind="prompt", text=text)
