"""Which lines of which files a conversation's own tool calls changed."""

import os
import time
from collections import Counter
from typing import Any

from palace import files, project
from palace.checks.shell import effects, tools
from palace.checks.shell.commands import Command
from palace.checks.shell.reader import UNKNOWN
from palace.enforcement.action import Action
from palace.enforcement.calls import Call, line_hashes
from palace.errors import Unreadable
from palace.git import Git, GitFailed
from palace.languages import language_of
from palace.standards.conversation import Conversation

_MAX_DIRTY_FILES = 500
_CLOCK_TICK = 0.01
_REWRITE_SECONDS = 120
_HANDS = frozenset(["", "git", "cp", "mv", "rm", "touch", "tee", "mkdir", "xargs", "set", "export"])

# at, stamp, action, the hashes of the lines that the agent `wrote` and of those `generated`, and `sure`,
# which says whether the agent itself touched the file.
Record = dict[str, Any]


class Tracker:
    def __init__(self, talk: Conversation) -> None:
        self._talk, self._marks = talk, talk.marks
        self._changed, self._seen = f"changed {talk.session}", f"seen {talk.session}"
        self._git = Git(talk.root, timeout=2) if talk.root and os.path.exists(os.path.join(talk.root, ".git")) else None

    def _dirty(self) -> list[str]:
        try:
            dirty = self._git.dirty() if self._git else []
        except GitFailed:
            return []
        return [os.path.normpath(os.path.join(self._talk.root, path)) for path in dirty[:_MAX_DIRTY_FILES]]

    def snapshot(self, dirty: list[str] | None = None) -> None:
        """Note the uncommitted work as it stands, so that it is not taken for the agent's later."""
        dirty = self._dirty() if dirty is None else dirty
        stamps = self._marks.get("stamps", self._talk.session, {})
        now = {path: list(files.stamp(path) or ()) for path in dirty}
        if now != stamps:
            fresh = [path for path in dirty if now[path] != stamps.get(path)]
            self._marks.put(self._seen, {path: line_hashes(files.text_or_none(path)) for path in fresh})
            self._marks.put("stamps", {self._talk.session: now})

    def _unnamed_changes(
        self, action: Action, call: Call, dirty: list[str]
    ) -> dict[str, tuple[bool, list[int] | None]]:
        """Files that changed while the call ran: whether each was there before, and its lines then."""
        commits = sum(each.words[:1] == ["git"] and each.subcommand == "commit" for each in action.commands)
        base, root = f"HEAD~{commits}", self._talk.root
        stamps = self._marks.get("stamps", self._talk.session, {})
        try:
            committed = self._git.fields("diff", "--name-only", "-z", base, "HEAD") if self._git and commits else []
            paths = [
                path
                for path in dict.fromkeys(
                    [*dirty, *(os.path.normpath(os.path.join(root, each)) for each in committed[:_MAX_DIRTY_FILES])]
                )
                if path not in call["files"]
                and list(stamp := files.stamp(path) or ()) != stamps.get(path)
                and (stamp[1] / 1e9 >= call["at"] - _CLOCK_TICK if stamp else path in dirty)
            ]
            blobs = (
                self._git.blobs([f"{base}:{project.relative(root, path)}" for path in paths], files.MAX_FILE_BYTES)
                if self._git
                else []
            )
        except GitFailed:
            return {}
        return {
            path: (bool(stamps[path]), self._marks.get(self._seen, path))
            if path in stamps
            else (blob is not None, _hashes_of(blob))
            for path, blob in zip(paths, blobs, strict=True)
        }

    def after_call(self, action: Action, call: Call) -> list[str]:
        """Record what the call changed, and return those files."""
        programs = [at for at, each in enumerate(action.commands) if _is_a_program(each)]
        logs = {
            action.place.absolute(os.path.join(action.commands[at].source.folder, name))
            for at in programs
            for name in action.commands[at].source.outputs
        }
        changed = {
            path: (stamp is not None, lines, path not in logs)
            for path, (stamp, lines) in call["files"].items()
            if files.stamp(path) != stamp and not os.path.isdir(path)
        }
        dirty = self._dirty() if action.line else list({*self._marks.get("stamps", self._talk.session, {}), *changed})
        if any(map(_brings_work, action.commands)):
            self._follow_git(call["at"])
        elif action.line:
            by_hand = any(_writes_unnamed_files(action, each) for each in action.commands)
            changed |= {path: (*before, by_hand) for path, before in self._unnamed_changes(action, call, dirty).items()}
        self.snapshot(dirty)
        # A program's own output does not make its run stale, but a write after it in the same line does.
        afterwards = {path for path, _ in action.place.touched(action.commands[max(programs, default=-1) + 1 :])}
        own_lines = Counter(
            line for path in call["sources"] for line in self._marks.get(self._changed, path, {}).get("wrote", ())
        )
        carried = list((Counter[int](call["carried"]) - own_lines).elements())
        for path, (existed, before, sure) in changed.items():
            first: Record = {
                "wrote": [],
                "generated": [],
                "existed": existed,
                "original": before and files.fingerprint(before),
            }
            record: Record = {"sure": False, "by_shell": False} | (self._marks.get(self._changed, path) or first)
            # An edit that Palace could not work out beforehand is as unchecked as a shell's.
            record["by_shell"] |= bool(action.line or call["unchecked"])
            record["at"] = time.time() if path in afterwards or not programs else call["at"]
            self._note(path, record, before or carried, sure)
        if changed and self._talk.root and any(project.relative(self._talk.root, path) for path in changed):
            self._marks.put("worked in", {self._talk.session: self._talk.root})
        return list(changed)

    def _note(self, path: str, record: Record, before: list[int], sure: bool) -> None:
        present = Counter(line_hashes(files.text_or_none(path)) or ())
        record["wrote" if sure else "generated"] += (present - Counter(before)).elements()
        record["wrote"] = list((Counter[int](record["wrote"]) & present).elements())
        record |= {"stamp": files.stamp(path), "sure": record["sure"] or sure, "noted": time.time()}
        self._marks.put(self._changed, {path: record})

    def records(self) -> dict[str, Record]:
        return self._marks.all(self._changed)

    def rewritten_by_user(self) -> list[tuple[str, int]]:
        """Files in which the agent's lines were undone within two minutes, each with the count of lines."""
        found = []
        for path, record in self.records().items():
            stamp = files.stamp(path)
            if list(stamp or ()) == (record["stamp"] or []) or record.get("rewritten") == record["noted"]:
                continue
            lost = Counter(filter(None, record["wrote"])) - Counter(line_hashes(files.text_or_none(path)) or ())
            moment = stamp[1] / 1e9 if stamp else time.time()
            if lost and moment - record["noted"] <= _REWRITE_SECONDS:
                found.append((path, lost.total()))
            self._marks.put(self._changed, {path: record | {"rewritten": record["noted"]}})
        return found

    def _follow_git(self, at: float) -> None:
        """What the agent's own checkout or stash did to its files is a change, but not the user's rewrite."""
        for path, record in self.records().items():
            if list(stamp := files.stamp(path) or ()) != (record["stamp"] or []):
                self._marks.put(self._changed, {path: record | {"stamp": stamp or None, "at": at}})


def _hashes_of(blob: bytes | None) -> list[int] | None:
    try:
        return None if blob is None else line_hashes(files.decode(blob))
    except Unreadable:
        return None


def _is_a_program(command: Command) -> bool:
    """As opposed to a reader, or the agent's own hand on a file."""
    return command.family not in tools.READERS and command.family not in _HANDS and not effects.edits_in_place(command)


def _writes_unnamed_files(action: Action, command: Command) -> bool:
    """`xargs sed -i` is the agent's own hand, though it names no file. Any other program is a generator."""
    patches = (command.family == "patch" or command.words[:2] == ["git", "apply"]) and command.source.stdin
    writes = effects.edits_in_place(command) or (
        command.family in ("echo", "printf", "cat") and UNKNOWN in "".join(command.source.outputs)
    )
    return bool(patches or (writes and not action.place.touched([command])))


def _brings_work(command: Command) -> bool:
    only_branches = len(command.operands) == 1 and not command.options.keys().isdisjoint(("-b", "--create"))
    return (
        command.family == "git" and command.subcommand in tools.GIT_BRINGERS and not only_branches
    ) or command.words[:3] == ["gh", "pr", "checkout"]


def lasting(root: str, records: dict[str, Record]) -> dict[str, Record]:
    """Records by their path in the project, without the files that git ignores or that are as they were."""
    inside = {
        path: record
        for file, record in records.items()
        if (path := project.relative(root, file)) and not _is_undone(file, record)
    }
    try:
        git = Git(root, timeout=2, GIT_LITERAL_PATHSPECS="0")
        listed = (
            git.raw("check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(inside)), accept=range(2))
            if inside
            else b""
        )
    except GitFailed:
        listed = b""
    return {path: record for path, record in inside.items() if path not in os.fsdecode(listed).split("\0")}


def _is_undone(file: str, record: Record) -> bool:
    if not record["existed"]:
        return not os.path.lexists(file)
    return bool(record["original"] == files.fingerprint(line_hashes(files.text_or_none(file))))


def work_in(records: dict[str, Record]) -> dict[str, float]:
    """When each file last changed. Logs, caches and reports that a program left behind do not count."""
    return {path: record["at"] for path, record in records.items() if record["sure"] or language_of(path)}
