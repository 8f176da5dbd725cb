"""Find out what each call of an agent changed.

The files that a call names are compared before and after it. git is asked about the rest: around a call that writes
files by hand without naming them, and else only when the answer is needed, such as at the end of the turn.
"""

import os
import time
from collections import Counter
from collections.abc import Callable

from palace import files
from palace.checks.gather import WorkingFolder
from palace.checks.shell.commands import Command
from palace.conversation.state import Conversation
from palace.enforcement import hands, pending
from palace.enforcement.action import Action
from palace.enforcement.pending import PendingCall
from palace.journal import clock, slots

_BACKGROUND_SECONDS = 3600
_CLOCK_TICK = 0.01


def _needs_git(command: Command) -> bool:
    return hands.writes_unnamed_files(command) or hands.deletes_unnamed_files(command) or hands.brings_work(command)


def _roots(action: Action, wanted: Callable[[Command], bool]) -> list[str]:
    projects = (action.folder.project_of(command) for command in action.commands if wanted(command))
    return list(dict.fromkeys(found.root for found in projects if found))


class Tracker:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation, self._journal, self._session = conversation, conversation.journal, conversation.session
        self._busy = slots.PROGRAMS_RAN.of(self._session)

    def _look(self, roots: list[str], commands: list[Command] | None = None, at: float = 0) -> list[str]:
        if not roots:
            return []
        from palace.enforcement.survey import Survey  # Most calls never ask git.

        survey = Survey(self._conversation, self._program_running_at, commands or [], at)
        return [path for root in roots for path in survey.look(root)]

    def _program_running_at(self, changed_at: float) -> float | None:
        """The count at which that program began."""
        spans = self._busy.all(self._journal).values()
        running = (at for at, began, ended in spans if began - _CLOCK_TICK <= changed_at <= (ended or changed_at))
        return max(running, default=None)

    def before_call(self, call_id: str, action: Action) -> None:
        roots = _roots(action, _needs_git)
        roots += [root for root in _roots(action, hands.is_a_program) if not pending.has_baseline(self._session, root)]
        for path, how in action.touched[: pending.MAX_NAMED_FILES]:
            if how != "stage" and self._was_left_by_a_program(path):
                roots += [found.root for found in action.folder.places.owners(path)[:1]]
        self._look(list(dict.fromkeys(roots)))
        pending.begin(self._session, call_id, action, clock.peek(self._journal))

    def _was_left_by_a_program(self, path: str) -> bool:
        if not (stamp := files.stamp(path)) or self._program_running_at(stamp[1] / 1e9) is None:
            return False
        record = slots.CHANGED_FILES.of(self._session).get(self._journal, path)
        return not record or record["stamp"] != list(stamp)

    def after_call(self, call_id: str, action: Action, call: PendingCall, in_background: bool) -> list[str]:
        """Record what the call changed, and return those files."""
        goes_on = in_background or any(command.source.then == "&" for command in action.commands)
        changed = self._settle(action, call, has_ended=not goes_on)
        if goes_on:
            still = call | {"files": pending.states_of(list(call["files"])), "in_background": True}
            pending.keep(self._session, call_id, still)
        return changed

    def _settle(self, action: Action, call: PendingCall, has_ended: bool) -> list[str]:
        brings_work = any(map(hands.brings_work, action.commands))
        if not brings_work and any(hands.is_a_program(command) or _needs_git(command) for command in action.commands):
            self._busy.put(
                self._journal, f"{call['at']}", (call["at"], call["began"], time.time() if has_ended else None)
            )
        changed = self._note_named_files(action, call, has_ended)
        if brings_work:
            from palace.enforcement.ledger import Ledger

            Ledger(self._conversation).follow_git(call["at"])
        at = self._count_of_a_write(action, call, None)
        return changed + self._look(_roots(action, _needs_git), action.commands, at)

    def _count_of_a_write(self, action: Action, call: PendingCall, path: str | None) -> float:
        """A write before a line's programs does not make their run stale, but one after them does."""
        programs = [at for at, command in enumerate(action.commands) if hands.is_a_program(command)]
        later = action.commands[max(programs, default=-1) + 1 :]
        is_later = path in dict(action.folder.touched(later)) if path else any(map(hands.writes_unnamed_files, later))
        return clock.tick(self._journal, call["at"]) if is_later or (not programs and path) else call["at"]

    def _note_named_files(self, action: Action, call: PendingCall, has_ended: bool) -> list[str]:
        named = call["files"].items()
        changed = [path for path, (stamp, _) in named if files.stamp(path) != stamp and not os.path.isdir(path)]
        if not changed:
            return []
        from palace.enforcement.ledger import Change, Ledger

        ledger = Ledger(self._conversation)
        own = Counter(line for record in map(ledger.record_of, call["sources"]) if record for line in record["wrote"])
        carried = list((Counter(call["carried"]) - own).elements())
        programs = list(filter(hands.is_a_program, action.commands))
        logs = {path for path, _ in action.folder.touched(programs)}
        for path in changed:
            stamp, lines = call["files"][path]
            is_alone = has_ended and not programs and call["expected"].get(path) is None
            change = Change(
                path,
                existed=stamp is not None,
                before=lines or carried,
                at=self._count_of_a_write(action, call, path),
                is_own_line=(lambda line: True) if is_alone else _explainer(action, call, path, logs),
                is_own=path not in logs and (has_ended or not os.path.lexists(path)),
                was_checked=call["expected"].get(path) is not None,
            )
            ledger.note(change, since=call["at"])
        for owner in {found.root for path in changed for found in action.folder.places.owners(path)[:1]}:
            slots.WORKED_IN.put(self._journal, self._session, owner)
        return changed

    def catch_up(self, starts_turn: bool = False) -> None:
        """Record what programs, and calls that have not ended, changed so far."""
        for call_id, call in pending.still_open(self._session).items():
            folder = WorkingFolder(self._conversation.root or None, call["cwd"], self._conversation.places)
            action = Action.shell(folder, call["line"])
            # A call from an earlier turn, such as a server's, is no reason to doubt every edit of the user's.
            if call["at"] > (slots.RESTED.get(self._journal, self._session) or 0):
                self._settle(action, call, has_ended=False)
            else:
                self._note_named_files(action, call, has_ended=False)
            pending.keep(self._session, call_id, call | {"files": pending.states_of(list(call["files"]))})
        roots = [self._conversation.root] if starts_turn and self._conversation.root else []
        if self._busy.keys(self._journal):
            from palace.enforcement import baseline

            roots += baseline.roots(self._session)
        self._look(list(dict.fromkeys(roots)))

    def rest(self, new_turn: bool) -> list[str]:
        """What changes from now on is the user's. Returns the commands that never ran, as far as the client says."""
        calls = pending.still_open(self._session)
        if not new_turn and any(call["in_background"] for call in calls.values()):
            return []
        if calls:
            slots.RESTED.put(self._journal, self._session, clock.tick(self._journal))
        self._busy.clear(self._journal)
        pending.drop_baselines(self._session, but=self._conversation.root)
        for call_id, call in calls.items() if new_turn else ():
            if not call["in_background"] or time.time() - call["began"] > _BACKGROUND_SECONDS:
                pending.end(self._session, call_id)
        return [call["line"] for call in calls.values() if call["line"] and not call["in_background"]]


def _explainer(action: Action, call: PendingCall, path: str, logs: set[str]) -> Callable[[str], bool]:
    """Others may have written to the file while the call ran. Its own lines are those that it spells out."""
    known = set(call["expected"].get(path) or call["copied"] or ())
    words = set() if path in logs else hands.written_words(action.commands)
    return lambda line: (files.line_hashes(line) or [0])[0] in known or not words.isdisjoint(hands.words_in(line))
