"""Codex's transcripts. Its events hold the user's words alone; its messages also hold AGENTS.md and hooks' text."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from urllib.parse import urlparse
from urllib.request import url2pathname

from palace.actions.file_edit import FileEdit
from palace.transcripts.steps import OUTPUT_CHARACTERS, Step, TranscriptRecord, text_in, time_of

_SHELLS = ("shell", "shell_command", "exec_command")
_EXIT_CODE = re.compile(r'(?:exited with code|Exit code:|"exit_code":) ?(-?\d+)')


def _line_of(command: str | list[str]) -> str:
    if isinstance(command, str):
        return command
    return command[2] if command[1:2] in (["-lc"], ["-c"]) else shlex.join(command)


def _edit_of(path: str, diff: str, is_new: bool = False) -> FileEdit:
    """The lines of a diff stand for the file."""
    lines = diff.split("\n")
    before, after = ("".join(f"{line[1:]}\n" for line in lines if line[:1] in (sign, " ")) for sign in "-+")
    return FileEdit(path, "write", None if is_new else before, after)


def _change(path: str, change: TranscriptRecord) -> FileEdit:
    if change["type"] == "update":
        return _edit_of(change.get("move_path") or path, change["unified_diff"])
    return FileEdit(path, "delete") if change["type"] == "delete" else FileEdit(path, "write", None, change["content"])


def _patched(patch: str) -> Iterator[FileEdit]:
    for verb, path, diff in re.findall(r"(?ms)^\*\*\* (\w+) File: ([^\n]+)\n(.*?)(?=^\*\*\* (?!Move|End of))", patch):
        yield FileEdit(path, "delete") if verb == "Delete" else _edit_of(path, diff, is_new=verb == "Add")


def _ended(call: Step, code: int | None, output: str) -> Step:
    call = call._replace(output=output[-OUTPUT_CHARACTERS:])
    return call if code is None else call._replace(status="failed" if code else "passed")


class CodexRecords:
    """Later versions record each call as one item. Earlier ones record only what the model sent and got."""

    def __init__(self) -> None:
        self._place = Step("place")
        self._open_calls: dict[str, Step] = {}
        self._records_items = False

    def __call__(self, record: TranscriptRecord) -> Iterator[Step]:
        kind = record["type"]
        payload = record.get("payload", {})
        self._place = self._place._replace(at=time_of(record))
        if kind == "session_meta":
            branch = (payload.get("git") or {}).get("branch") or ""
            self._place = self._place._replace(cwd=payload["cwd"], session=payload["id"], branch=branch)
            yield self._place._replace(kind="delegated") if isinstance(payload.get("source"), dict) else self._place
        elif kind == "event_msg":
            self._records_items |= "item" in payload
            yield from self._item(payload["item"]) if "item" in payload else self._event(payload)
        elif kind == "response_item" and not self._records_items:
            yield from self._exchange(payload)

    def _event(self, event: TranscriptRecord) -> Iterator[Step]:
        if event["type"] in ("user_message", "agent_message"):
            yield self._place._replace(
                kind="prompt" if event["type"] == "user_message" else "reply", text=event["message"]
            )
        elif event["type"] in ("task_complete", "turn_aborted"):
            yield self._place._replace(kind="stop" if event["type"] == "task_complete" else "interrupt")

    def _item(self, item: TranscriptRecord) -> Iterator[Step]:
        call = self._place._replace(kind="call", call_id=item.get("id", ""))
        if item.get("status") == "declined":
            call = call._replace(status="declined")
        if item["type"] in ("UserMessage", "AgentMessage"):
            yield self._place._replace(
                kind="prompt" if item["type"] == "UserMessage" else "reply", text=text_in(item["content"])
            )
        elif item["type"] == "CommandExecution":
            cwd = url2pathname(urlparse(item["cwd"]).path) if item["cwd"].startswith("file:") else item["cwd"]
            call = call._replace(tool="Bash", line=_line_of(item["command"]), cwd=cwd)
            yield _ended(call, item.get("exit_code"), item.get("aggregated_output") or "")
        elif item["type"] == "FileChange":
            yield call._replace(tool="apply_patch", edits=tuple(_change(*pair) for pair in item["changes"].items()))

    def _exchange(self, sent: TranscriptRecord) -> Iterator[Step]:
        call = self._place._replace(kind="call")
        if sent.get("name") in _SHELLS:
            given = json.loads(sent["arguments"])
            cwd = os.path.join(call.cwd, given.get("workdir") or "")
            line = _line_of(given.get("cmd") or given["command"])
            self._open_calls[sent["call_id"]] = call._replace(tool="Bash", line=line, cwd=os.path.normpath(cwd))
        elif sent.get("name") == "apply_patch":
            yield call._replace(tool="apply_patch", edits=tuple(_patched(sent["input"])))
        elif sent.get("call_id") in self._open_calls:
            output = text_in(sent["output"])
            code = _EXIT_CODE.search(output)
            yield _ended(self._open_calls.pop(sent["call_id"]), int(code[1]) if code else None, output)
