"""Find out what each call of an agent changed.

The files that a call names are compared before and after it. git is asked about the rest: around a call that writes
files by hand without naming them, and else only when the answer is needed, such as at the end of the turn.
"""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from palace import files
from palace.actions.action import Action, shell_action
from palace.checks.gather import WorkingFolder
from palace.checks.shell.commands import Command
from palace.journal import clock, slots
from palace.tracking import authorship, open_calls, snapshots
from palace.tracking.change_log import Change, ChangeLog
from palace.tracking.open_calls import OpenCall
from palace.tracking.session import Session

_CLOCK_TICK = 0.01


class Tracker:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._journal = session.journal
        self._name = session.name
        self._log = ChangeLog(session)
        self._programs = slots.PROGRAMS_RAN.of(session.name)

    def before_call(self, call_id: str, action: Action) -> None:
        """Note how things stand, so that what the call changes can be told afterwards."""
        roots = _roots(action, _needs_git)
        roots += [root for root in _roots(action, authorship.is_a_program) if not snapshots.exists(self._name, root)]
        for touch in action.touched[: open_calls.MAX_NAMED_FILES]:
            if touch.how != "stage" and self._was_left_by_a_program(touch.path):
                roots += _root_around(action, touch.path)
        self._scan(roots)
        open_calls.begin(self._name, call_id, action, clock.peek(self._journal))

    def after_call(self, call_id: str, action: Action, call: OpenCall, in_background: bool) -> list[str]:
        """Record what the call changed, and return those files."""
        goes_on = in_background or any(command.source.then == "&" for command in action.commands)
        changed = self._record_call(action, call, has_ended=not goes_on)
        if goes_on:
            open_calls.keep_open(self._name, call_id, call | {"in_background": True})
        return changed

    @contextmanager
    def around_a_program(self, root: str, at: float) -> Iterator[None]:
        """Take what changes within the block for the work of a program that ran for the agent."""
        self._scan([root])
        began = time.time()
        yield
        self._programs.put(self._journal, str(at), (at, began, time.time()))
        self._scan([root])

    def catch_up(self, starts_turn: bool = False) -> None:
        """Record what programs, and calls that have not ended, changed so far."""
        session = self._session
        for call_id, call in open_calls.still_open(self._name).items():
            action = shell_action(WorkingFolder(session.root or None, call["cwd"], session.places), call["line"])
            # A call from an earlier turn, such as a server's, is no reason to doubt every edit of the user's.
            if call["at"] > (slots.RESTED.get(self._journal, self._name) or 0):
                self._record_call(action, call, has_ended=False)
            else:
                self._record_named_files(action, call, has_ended=False)
            open_calls.keep_open(self._name, call_id, call)
        roots = [session.root] if starts_turn and session.root else []
        if self._programs.keys(self._journal):
            roots += snapshots.roots(self._name)
        self._scan(roots)

    def hand_over(self, new_turn: bool) -> list[str]:
        """Take what changes from now on for the user's. Returns the commands of whose end the client said nothing."""
        calls = open_calls.still_open(self._name)
        if not new_turn and any(call["in_background"] for call in calls.values()):
            return []
        if calls:
            slots.RESTED.put(self._journal, self._name, clock.tick(self._journal))
        self._programs.clear(self._journal)
        snapshots.drop_others(self._name, self._session.root)
        for call_id, call in calls.items():
            may_still_run = call["in_background"] and time.time() - call["began"] <= open_calls.BACKGROUND_SECONDS
            if new_turn and not may_still_run:
                open_calls.end(self._name, call_id)
        return [call["line"] for call in calls.values() if call["line"] and not call["in_background"]]

    def _scan(self, roots: list[str], commands: list[Command] | None = None, at: float = 0) -> list[str]:
        if not roots:
            return []
        from palace.tracking.scanning import Scan  # Most calls never ask git.

        scan = Scan(self._session, self._program_running_at, commands or [], at)
        return [path for root in dict.fromkeys(roots) for path in scan.record_changes(root)]

    def _program_running_at(self, moment: float) -> float | None:
        """The logical time of the agent's latest program that ran at this moment of the clock."""
        spans = self._programs.all(self._journal).values()
        running = (at for at, began, ended in spans if began - _CLOCK_TICK <= moment <= (ended or moment))
        return max(running, default=None)

    def _was_left_by_a_program(self, path: str) -> bool:
        stamp = files.stamp(path)
        if not stamp or self._program_running_at(files.changed_at(stamp)) is None:
            return False
        return not self._log.is_up_to_date(path)

    def _record_call(self, action: Action, call: OpenCall, has_ended: bool) -> list[str]:
        brings_work = any(map(authorship.brings_work, action.commands))
        may_write_anywhere = any(authorship.is_a_program(command) or _needs_git(command) for command in action.commands)
        if may_write_anywhere and not brings_work:
            ended = time.time() if has_ended else None
            self._programs.put(self._journal, str(call["at"]), (call["at"], call["began"], ended))
        changed = self._record_named_files(action, call, has_ended)
        if brings_work:
            self._log.follow_git(call["at"])
        writes_last = any(map(authorship.writes_unnamed_files, _after_the_programs(action)))
        at = self._logical_time_of_write(call, writes_last)
        return changed + self._scan(_roots(action, _needs_git), action.commands, at)

    def _logical_time_of_write(self, call: OpenCall, follows_the_programs: bool) -> float:
        """When a write counts as made, for deciding whether a test run is stale.

        In `sed -i … && make test` the write comes first, so the run holds. In the other order it is stale.
        """
        return clock.tick(self._journal, call["at"]) if follows_the_programs else call["at"]

    def _record_named_files(self, action: Action, call: OpenCall, has_ended: bool) -> list[str]:
        named = call["files"].items()
        changed = [path for path, (stamp, _) in named if files.stamp(path) != stamp and not os.path.isdir(path)]
        if not changed:
            return []
        sources = filter(None, map(self._log.record_of, call["sources"]))
        own_lines = Counter(line for record in sources for line in record["wrote"])
        carried = list((Counter(call["carried"]) - own_lines).elements())
        programs = list(filter(authorship.is_a_program, action.commands))
        logs = {touch.path for touch in action.folder.touched(programs)}
        written_last = {touch.path for touch in action.folder.touched(_after_the_programs(action))}
        for path in changed:
            stamp, lines = call["files"][path]
            was_checked = call["expected"].get(path) is not None
            wrote_alone = has_ended and not programs and not was_checked
            change = Change(
                path,
                existed=stamp is not None,
                before=lines or carried,
                at=self._logical_time_of_write(call, not programs or path in written_last),
                is_own_line=_any_line if wrote_alone else _line_spelled_out(action, call, path, logs),
                is_own=path not in logs and (has_ended or not os.path.lexists(path)),
                was_checked=was_checked,
            )
            self._log.add(change, since=call["at"])
        for root in {root for path in changed for root in _root_around(action, path)}:
            slots.WORKED_IN.put(self._journal, self._name, root)
        return changed


def _needs_git(command: Command) -> bool:
    """Whether it changes files by hand that only git can name."""
    signs = (authorship.writes_unnamed_files, authorship.deletes_unnamed_files, authorship.brings_work)
    return any(sign(command) for sign in signs)


def _roots(action: Action, is_wanted: Callable[[Command], bool]) -> list[str]:
    projects = map(action.folder.project_of, filter(is_wanted, action.commands))
    return [project.root for project in projects if project]


def _root_around(action: Action, path: str) -> list[str]:
    """That of the innermost project that holds a file, if one does."""
    project = action.folder.places.around(os.path.dirname(path))
    return [project.root] if project else []


def _after_the_programs(action: Action) -> list[Command]:
    programs = [at for at, command in enumerate(action.commands) if authorship.is_a_program(command)]
    return action.commands[max(programs, default=-1) + 1 :]


def _any_line(line: str) -> bool:
    return True


def _line_spelled_out(action: Action, call: OpenCall, path: str, logs: set[str]) -> Callable[[str], bool]:
    """A test for the lines that a call spells out. Others may have written to the file while it ran."""
    known = set(call["expected"].get(path) or call["copied"] or ())
    words = set() if path in logs else authorship.written_words(action.commands)

    def is_spelled_out(line: str) -> bool:
        return not known.isdisjoint(files.line_hashes(line) or ()) or not words.isdisjoint(authorship.words_in(line))

    return is_spelled_out
