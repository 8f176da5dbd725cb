"""Which lines of which files a conversation's own tool calls changed."""

import os
import time
from collections import Counter
from typing import Any

from palace import files, project
from palace.checks.shell import effects, tools
from palace.enforcement.action import Action
from palace.enforcement.calls import Call, line_hashes
from palace.errors import Unreadable
from palace.git import Git, GitFailed
from palace.languages import language_of
from palace.standards.conversation import Conversation

_MAX_DIRTY_FILES = 500
_CLOCK_TICK = 0.01
_REWRITE_SECONDS = 120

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

    def _baselines(self, paths: list[str]) -> list[tuple[bool, list[int] | None]]:
        """Whether each file was there before, and its lines: from the snapshot, or else as committed."""
        stamps = self._marks.get("stamps", self._talk.session, {})
        names = [f"HEAD:{project.relative(self._talk.root, path)}" for path in paths]
        try:
            blobs = self._git.blobs(names, files.MAX_FILE_BYTES) if self._git and paths else []
        except GitFailed:
            return []
        return [
            (bool(stamps[path]), self._marks.get(self._seen, path)) if path in stamps else (blob is not None, _hashes_of(blob))
            for path, blob in zip(paths, blobs, strict=True)
        ]

    def after_call(self, action: Action, call: Call) -> list[str]:
        """Record what the call changed, and return those files."""
        changed = {
            path: (stamp is not None, lines, True)
            for path, (stamp, lines) in call["files"].items()
            if files.stamp(path) != stamp and not os.path.isdir(path)
        }
        if action.line:
            dirty = self._dirty()
            brings = any(_brings_work(each.family, each.operands) for each in action.commands)
            stamps = self._marks.get("stamps", self._talk.session, {})
            others = [
                path
                for path in ([] if brings else dirty)
                if path not in call["files"]
                and list(stamp := files.stamp(path) or ()) != stamps.get(path)
                and (not stamp or stamp[1] / 1e9 >= call["at"] - _CLOCK_TICK)
            ]
            # `xargs sed -i` is the agent's own hand, though it names no file. Any other program is a generator.
            by_hand = any(effects.edits_in_place(each) and not action.place.touched([each]) for each in action.commands)
            changed |= {path: (*before, by_hand) for path, before in zip(others, self._baselines(others), strict=False)}
            self.snapshot(dirty)
            if brings:
                self._forget_lost_lines()
        else:
            self.snapshot(list({*self._marks.get("stamps", self._talk.session, {}), *changed}))
        # A command's own output does not make it stale, but a write after it in the same line does.
        writes_last = not action.commands or bool(action.place.touched(action.commands[-1:]) and len(action.commands) > 1)
        for path, (existed, before, sure) in changed.items():
            first: Record = {"wrote": [], "generated": [], "existed": existed, "original": before and files.fingerprint(before)}
            record: Record = {"sure": False, "by_shell": False} | (self._marks.get(self._changed, path) or first)
            # An edit that Palace could not work out beforehand is as unchecked as a shell's.
            record["by_shell"] |= bool(action.line or call["unchecked"])
            record["at"] = time.time() if writes_last else call["at"]
            self._note(path, record, before or call["carried"], sure)
        return list(changed)

    def _note(self, path: str, record: Record, before: list[int], sure: bool) -> None:
        present = Counter(line_hashes(files.text_or_none(path)) or ())
        record["wrote" if sure else "generated"] += (present - Counter(before)).elements()
        record["wrote"] = list((Counter[int](record["wrote"]) & present).elements())
        record |= {"stamp": files.stamp(path), "sure": record["sure"] or sure, "noted": time.time()}
        self._marks.put(self._changed, {path: record})

    def records(self) -> dict[str, Record]:
        return self._marks.all(self._changed)

    def ignored(self, paths: list[str]) -> set[str]:
        inside = [path for path in paths if project.relative(self._talk.root, path)]
        if not self._git or not inside:
            return set()
        try:
            git = Git(self._talk.root, timeout=2, GIT_LITERAL_PATHSPECS="0")
            listed = git.raw("check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(inside)), accept=range(2))
        except GitFailed:
            return set()
        return set(os.fsdecode(listed).split("\0"))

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

    def _forget_lost_lines(self) -> None:
        """What the agent's own checkout or stash took away was not undone by the user."""
        for path, record in self.records().items():
            if list(stamp := files.stamp(path) or ()) != (record["stamp"] or []):
                present = Counter(line_hashes(files.text_or_none(path)) or ())
                wrote = list((Counter[int](record["wrote"]) & present).elements())
                self._marks.put(self._changed, {path: record | {"wrote": wrote, "stamp": stamp or None}})


def _hashes_of(blob: bytes | None) -> list[int] | None:
    try:
        return None if blob is None else line_hashes(files.decode(blob))
    except Unreadable:
        return None


def _brings_work(program: str, operands: list[str]) -> bool:
    return (program == "git" and "".join(operands[:1]) in tools.GIT_BRINGERS) or (program, operands[:2]) == ("gh", ["pr", "checkout"])


def work_in(root: str, records: dict[str, Record]) -> dict[str, float]:
    """When each project file last changed. Caches and reports that a program left behind do not count."""
    named = ((project.relative(root, path), record) for path, record in records.items())
    return {path: record["at"] for path, record in named if path and (record["sure"] or language_of(path))}
