"""Which lines of which files a conversation's own tool calls changed."""

import os
import time
from collections import Counter
from typing import NamedTuple

from palace import files, project
from palace.checks.shell import effects, tools
from palace.checks.shell.commands import Command
from palace.checks.shell.simple import UNKNOWN
from palace.conversation.state import Conversation
from palace.enforcement.action import Action
from palace.enforcement.pending import PendingCall
from palace.errors import Unreadable
from palace.git import Git, GitFailed
from palace.journal import slots
from palace.journal.records import ChangedFile

_MAX_DIRTY_FILES = 500
_CLOCK_TICK = 0.01
_REWRITE_SECONDS = 120
_HANDS = frozenset(["", "git", "cp", "mv", "rm", "touch", "tee", "mkdir", "xargs", "set", "export"])


class _Before(NamedTuple):
    """A file that a call changed, as it was until then."""

    existed: bool
    lines: list[int] | None
    sure: bool  # Whether the agent itself changed it, and not a program.


def _lines_of(path: str) -> list[int] | None:
    return files.line_hashes(files.utf8_or_none(path))


def _stamp_of(path: str) -> list[int]:
    return list(files.stamp(path) or ())


class Tracker:
    def __init__(self, conversation: Conversation) -> None:
        self._journal, self._session, self._root = conversation.journal, conversation.session, conversation.root
        self._changed = slots.CHANGED_FILES.of(self._session)
        self._uncommitted = slots.UNCOMMITTED_LINES.of(self._session)
        in_git = self._root and os.path.exists(os.path.join(self._root, ".git"))
        self._git = Git(self._root, timeout=2) if in_git else None

    def _absolute(self, paths: list[str]) -> list[str]:
        return [os.path.normpath(os.path.join(self._root, path)) for path in paths[:_MAX_DIRTY_FILES]]

    def _dirty(self) -> list[str]:
        try:
            return self._absolute(self._git.dirty()) if self._git else []
        except GitFailed:
            return []

    def _stamps(self) -> dict[str, list[int]]:
        return slots.UNCOMMITTED_STAMPS.get(self._journal, self._session) or {}

    def snapshot(self, dirty: list[str] | None = None) -> None:
        """Note the uncommitted work as it stands, so that it is not taken for the agent's later."""
        dirty = self._dirty() if dirty is None else dirty
        known, now = self._stamps(), {path: _stamp_of(path) for path in dirty}
        if now != known:
            fresh = [path for path in dirty if now[path] != known.get(path)]
            self._uncommitted.put_all(self._journal, {path: _lines_of(path) for path in fresh})
            slots.UNCOMMITTED_STAMPS.put(self._journal, self._session, now)

    def _unnamed_changes(self, git: Git, action: Action, call: PendingCall, dirty: list[str]) -> dict[str, _Before]:
        """Files that changed while the call ran."""
        commits = sum(command.words[:1] == ["git"] and command.subcommand == "commit" for command in action.commands)
        base, stamps = f"HEAD~{commits}", self._stamps()

        def changed_meanwhile(path: str) -> bool:
            if path in call["files"] or (stamp := _stamp_of(path)) == stamps.get(path):
                return False
            return stamp[1] / 1e9 >= call["at"] - _CLOCK_TICK if stamp else path in dirty

        try:
            committed = git.fields("diff", "--name-only", "-z", base, "HEAD") if commits else []
            paths = list(filter(changed_meanwhile, dict.fromkeys([*dirty, *self._absolute(committed)])))
            blobs = git.blobs([f"{base}:{project.relative(self._root, path)}" for path in paths], files.MAX_FILE_BYTES)
        except GitFailed:
            return {}
        by_hand = any(_writes_unnamed_files(action, command) for command in action.commands)
        return {
            path: _Before(bool(stamps[path]), self._uncommitted.get(self._journal, path), by_hand)
            if path in stamps
            else _Before(blob is not None, _hashes_of(blob), by_hand)
            for path, blob in zip(paths, blobs, strict=True)
        }

    def _changes(self, action: Action, call: PendingCall) -> dict[str, _Before]:
        logs = {
            action.folder.absolute(os.path.join(command.source.folder, name))
            for command in filter(_is_a_program, action.commands)
            for name in command.source.outputs
        }
        changed = {
            path: _Before(stamp is not None, lines, path not in logs)
            for path, (stamp, lines) in call["files"].items()
            if files.stamp(path) != stamp and not os.path.isdir(path)
        }
        dirty = self._dirty() if action.line else list({*self._stamps(), *changed})
        if any(map(_brings_work, action.commands)):
            self._follow_git(call["at"])
        elif action.line and self._git:
            changed |= self._unnamed_changes(self._git, action, call, dirty)
        self.snapshot(dirty)
        return changed

    def after_call(self, action: Action, call: PendingCall) -> list[str]:
        """Record what the call changed, and return those files."""
        changed = self._changes(action, call)
        programs = [at for at, command in enumerate(action.commands) if _is_a_program(command)]
        # A program's own output does not make its run stale, but a write after it in the same line does.
        afterwards = {path for path, _ in action.folder.touched(action.commands[max(programs, default=-1) + 1 :])}
        sources = filter(None, (self._changed.get(self._journal, path) for path in call["sources"]))
        own_lines = Counter(line for source in sources for line in source["wrote"])
        carried = list((Counter(call["carried"]) - own_lines).elements())
        for path, before in changed.items():
            record = self._changed.get(self._journal, path) or _first_record(before)
            # An edit that Palace could not work out beforehand is as unchecked as a shell's.
            record["by_shell"] |= bool(action.line or call["unchecked"])
            record["at"] = time.time() if path in afterwards or not programs else call["at"]
            self._note(path, record, before.lines or carried, before.sure)
        if self._root and any(project.relative(self._root, path) for path in changed):
            slots.WORKED_IN.put(self._journal, self._session, self._root)
        return list(changed)

    def _note(self, path: str, record: ChangedFile, before: list[int], sure: bool) -> None:
        present = Counter(_lines_of(path))
        (record["wrote"] if sure else record["generated"]).extend((present - Counter(before)).elements())
        record["wrote"] = list((Counter(record["wrote"]) & present).elements())
        record |= {"stamp": _stamp_of(path) or None, "sure": record["sure"] or sure, "noted": time.time()}
        self._changed.put(self._journal, path, record)

    def rewritten_by_user(self) -> dict[str, int]:
        """Files in which the agent's lines were undone within two minutes, each with the count of lines."""
        found = {}
        for path, record in self._changed.all(self._journal).items():
            stamp = _stamp_of(path)
            if stamp == (record["stamp"] or []) or record.get("rewritten") == record["noted"]:
                continue
            lost = Counter(filter(None, record["wrote"])) - Counter(_lines_of(path))
            changed_at = stamp[1] / 1e9 if stamp else time.time()
            if lost and changed_at - record["noted"] <= _REWRITE_SECONDS:
                found[path] = lost.total()
            self._changed.put(self._journal, path, record | {"rewritten": record["noted"]})
        return found

    def _follow_git(self, at: float) -> None:
        """What the agent's own checkout or stash did to its files is a change, but not the user's rewrite."""
        for path, record in self._changed.all(self._journal).items():
            if (stamp := _stamp_of(path)) != (record["stamp"] or []):
                self._changed.put(self._journal, path, record | {"stamp": stamp or None, "at": at})


def _first_record(before: _Before) -> ChangedFile:
    original = files.fingerprint(before.lines) if before.lines else None
    return ChangedFile(
        wrote=[],
        generated=[],
        existed=before.existed,
        original=original,
        sure=False,
        by_shell=False,
        at=0,
        noted=0,
        stamp=None,
    )


def _hashes_of(blob: bytes | None) -> list[int] | None:
    try:
        return None if blob is None else files.line_hashes(files.decode_utf8(blob))
    except Unreadable:
        return None


def _is_a_program(command: Command) -> bool:
    """As opposed to a reader, or the agent's own hand on a file."""
    return command.family not in tools.READERS and command.family not in _HANDS and not effects.edits_in_place(command)


def _writes_unnamed_files(action: Action, command: Command) -> bool:
    """`xargs sed -i` is the agent's own hand, though it names no file. Any other program is a generator."""
    patches = (command.family == "patch" or command.words[:2] == ["git", "apply"]) and command.source.stdin
    prints = command.family in ("echo", "printf", "cat") and UNKNOWN in "".join(command.source.outputs)
    writes = effects.edits_in_place(command) or prints
    return bool(patches or (writes and not action.folder.touched([command])))


def _brings_work(command: Command) -> bool:
    if command.family != "git":
        return command.words[:3] == ["gh", "pr", "checkout"]
    only_branches = len(command.operands) == 1 and command.has_option("-b", "--create")
    return command.subcommand in tools.GIT_BRINGERS and not only_branches
