"""`ran`: a command succeeded on the files as they are now."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast, get_args

from palace.checks.kinds.base import Check, Texts, listed
from palace.checks.kinds.command import require_programs
from palace.checks.kinds.gate import (
    GateCheck,
    GateKind,
    GateStanding,
    GateState,
    cause_in_words,
    is_relevant,
    moments_in_words,
)
from palace.checks.shell import effects
from palace.checks.shell.commands import Command, commands_in
from palace.checks.shell.sameness import really_runs, triggers_for_runs_of
from palace.checks.shell.simple import UNKNOWN, Unparsable, moved
from palace.checks.subjects import CannotCheck, Work
from palace.journal.records import Run, RunStatus

_BEST_FIRST = get_args(GateState)
_MOST_TELLING_FIRST = {"passed": 0, "failed": 0, "unconfirmed": 1, "unknown": 2}
_RUNS_WEIGHED = 10


class RanCheck(GateCheck, total=False):
    command: Texts
    exact: bool  # A run with further arguments does not count.
    folder: str  # Where it must run, from the project's root.


class _Attempt(NamedTuple):
    """What one line's run says about a command in it."""

    run: Run
    status: RunStatus
    is_its_own: bool  # If not, the status may be that of another command of the line.


def _counts_in(folder: str, check: RanCheck, work: Work) -> bool:
    """For a folder's own rule file, a run counts in that folder, below it and above it, but not beside it."""
    folder = posixpath.normpath(folder or ".")
    if "folder" in check:
        return folder == posixpath.normpath(check["folder"])
    is_anywhere = not work.folder or UNKNOWN in folder or any("cd " in command for command in check["command"])
    both = [posixpath.normpath(f"/{path}") for path in (folder, work.folder)]
    return is_anywhere or posixpath.commonpath(both) in both


def _attempt_in(run: Run, check: RanCheck, pattern: str, work: Work) -> _Attempt | None:
    try:
        line = commands_in(run.line)
    except Unparsable:
        return None
    commands = [
        command
        for command in line
        if really_runs(command, pattern, check.get("exact", False))
        and _counts_in(work.contents.from_the_root(moved(run.folder, command.folder)), check, work)
    ]
    if not commands:
        return None
    if not any(command.decisive for command in commands):
        return _Attempt(run, "unknown", is_its_own=False)
    deciding = {command.source for command in line if command.decisive and not effects.only_reads(command)}
    return _Attempt(run, run.status, is_its_own=len(deciding) <= 1)


def _standing_after(attempt: _Attempt, command: str) -> GateStanding:
    line = attempt.run.line
    if attempt.status == "passed":
        return GateStanding("passed", f"`{line}` passed")
    if attempt.status == "failed":
        fix = f"Mend what fails, then run `{command}` again."
        return GateStanding("failed", f"`{line}` failed", fix, was_run_by_palace=attempt.run.by_palace)
    fix = f"Run `palace run -- {command}`."
    if attempt.status == "unconfirmed":
        evidence = f"the run of `{line}` is unconfirmed, since a pipe cut its result off"
        return GateStanding("unknown", evidence, fix, is_unconfirmed=True)
    return GateStanding("unknown", f"the exit status of `{line}` was hidden", fix)


def _standing_of_part(check: RanCheck, command: str, work: Work) -> GateStanding:
    latest_first = sorted(work.runs, key=lambda run: -run.at)
    attempts = [attempt for run in latest_first if (attempt := _attempt_in(run, check, command, work))][:_RUNS_WEIGHED]
    own = [attempt for attempt in attempts if not work.contents.is_anothers(attempt.run)]

    def unseen_by(attempt: _Attempt) -> list[str]:
        return [path for path in work.unseen_by(attempt.run) if is_relevant(check, path)]

    if holding := [attempt for attempt in attempts if not unseen_by(attempt)]:
        last = min(holding, key=lambda attempt: _MOST_TELLING_FIRST[attempt.status])
        standing = _standing_after(last, command)
    elif own:
        last = own[0]
        evidence = f"{unseen_by(last)[0]} changed after `{last.run.line}` ran"
        standing = GateStanding("stale", evidence, f"Run `{command}` again.")
    else:
        return GateStanding("not_run", f"`{command}` has not run", f"Run `{command}`.")
    surely_failed = last in own and last.status == "failed" and last.is_its_own
    return standing._replace(last_failure=last.run.at) if surely_failed else standing


def parts_of(command: str) -> list[str]:
    return [part.strip() for part in re.sub(r"^cd \S+ *&&", "", command).split("&&")]


def gates_met_by(commands: list[Command], checks: Iterable[Check]) -> Iterator[tuple[str, Command]]:
    """What the gates ask for that these commands run, each with the command that does."""
    gates = (cast(RanCheck, check) for check in checks if check.get("outcome") != "remind")
    wanted = dict.fromkeys(part for gate in gates for command in gate["command"] for part in parts_of(command))
    return ((part, command) for part in wanted for command in commands if really_runs(command, part))


def standing_of(check: RanCheck, command: str, work: Work) -> GateStanding:
    """A command that has several parts passes when each of them has."""
    standings = [_standing_of_part(check, part, work) for part in parts_of(command)]
    unmet = [standing for standing in standings if standing.state != "passed"]
    if not unmet:
        return standings[0]
    if unmet == standings and unmet[0].state == "not_run":
        return unmet[0]._replace(fix=f"Run `{command}`.")
    worst = min(unmet, key=lambda standing: standing.is_unconfirmed)
    return worst._replace(fix=" ".join(standing.fix for standing in unmet))


def _rank(standing: GateStanding) -> tuple[int, bool]:
    return _BEST_FIRST.index(standing.state), not standing.is_unconfirmed


class RanKind(GateKind[RanCheck]):
    keys = RanCheck
    needs = ("command",)
    tried_on = ()

    def triggers(self, check: RanCheck) -> list[str]:
        run = (command for line in check["command"] for command in commands_in(line))
        return [*super().triggers(check), *sorted({name for command in run for name in triggers_for_runs_of(command)})]

    def standing(self, check: RanCheck, work: Work) -> GateStanding:
        """Any one of its commands will do."""
        best = min((standing_of(check, command, work) for command in check["command"]), key=_rank)
        return best._replace(fix=f"{best.fix}{_manner_in_words(check, ' Run it')}") if best.fix else best

    def demands(self, check: RanCheck) -> list[str]:
        return check["command"]

    def describe(self, check: RanCheck) -> str:
        after = f"a change to {cause_in_words(check)}" if "when" in check or "only_new" in check else "the last change"
        manner = _manner_in_words(check, ", run").rstrip(".")
        return f"requires {listed(check['command'])} to succeed after {after}{moments_in_words(check)}{manner}"

    def verify(self, check: RanCheck, default_languages: Sequence[str]) -> None:
        require_programs("command", check["command"])
        if re.match(r"[/\\~]|\w:|\.\.(?:/|$)", posixpath.normpath(check.get("folder", "."))):
            raise CannotCheck("`folder` must be a folder of the project, from its root")

    def bare_example(self, text: str) -> Work:
        return Work({}, [Run(text, 1, "passed")], {})


def _manner_in_words(check: RanCheck, opening: str) -> str:
    manners = [f"in `{check['folder']}`"] if "folder" in check else []
    if check.get("exact"):
        manners.append("with no further arguments")
    return f"{opening} {' and '.join(manners)}." if manners else ""


KIND = RanKind()
