"""`ran`: a command succeeded after the last relevant change."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import cast, get_args

from palace.checks.kinds.base import Check, Texts, listed
from palace.checks.kinds.command import require_programs
from palace.checks.kinds.gate import GateCheck, GateKind, GateStanding, GateState, moments_in_words, relevant_changes
from palace.checks.shell import tools
from palace.checks.shell.commands import Command, commands_in, parse_pattern, trigger_for_runs_of
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import Work
from palace.journal.records import Run, RunStatus

_BEST_FIRST = get_args(GateState)


class RanCheck(GateCheck, total=False):
    command: Texts


def _really_runs(command: Command, pattern: str) -> bool:
    """Launchers count for nothing, in the line or in the gate."""
    innermost = shlex.join(commands_in(pattern)[-1].words) if any(parse_pattern(pattern).launched()) else pattern
    fitting = [wanted for wanted in (pattern, innermost) if command.fits(wanted, any_manager=True)]
    if not fitting or command.only_asks(fitting[0]):
        return False
    added = command.options.keys() - parse_pattern(fitting[0]).options.keys()
    return added.isdisjoint(tools.PROVES_NOTHING.get(command.family, "").split())


def _status_in(run: Run, pattern: str) -> RunStatus | None:
    """What one line's run says about a command; None if it did not run it."""
    try:
        commands = [command for command in commands_in(run.line) if _really_runs(command, pattern)]
    except Unparsable:
        return None
    if not commands:
        return None
    return run.status if any(command.decisive for command in commands) else "unknown"


def _standing_of_part(command: str, changes: dict[str, float], runs: list[Run]) -> GateStanding:
    for run in sorted(runs, key=lambda run: -run.at):
        if not (status := _status_in(run, command)):
            continue
        if later := [path for path, at in changes.items() if at > run.at]:
            return GateStanding("stale", f"{later[0]} changed after `{run.line}` ran", f"Run `{command}` again.")
        if status == "unknown":
            return GateStanding(
                status, f"the exit status of `{run.line}` was hidden", f"Run `palace run -- {command}`."
            )
        if status == "failed":
            return GateStanding(status, f"`{run.line}` failed", f"Mend what fails, then run `{command}` again.")
        return GateStanding(status, f"`{run.line}` passed")
    return GateStanding("not_run", f"`{command}` has not run", f"Run `{command}`.")


def _parts(command: str) -> list[str]:
    return [part.strip() for part in re.sub(r"^cd \S+ *&&", "", command).split("&&")]


def gates_met_by(commands: list[Command], checks: Iterable[Check]) -> Iterator[str]:
    """What the gates ask for that these commands run."""
    gates = (cast(RanCheck, check) for check in checks if check.get("outcome") != "remind")
    wanted = (part for gate in gates for command in gate["command"] for part in _parts(command))
    return (part for part in wanted if any(_really_runs(command, part) for command in commands))


def standing_of(command: str, changes: dict[str, float], runs: list[Run]) -> GateStanding:
    """A command that has several parts passes when each of them has."""
    standings = [_standing_of_part(part, changes, runs) for part in _parts(command)]
    unmet = [standing for standing in standings if standing.state != "passed"]
    if not unmet:
        return standings[0]
    if unmet == standings and unmet[0].state == "not_run":
        return unmet[0]._replace(fix=f"Run `{command}`.")
    return unmet[0]._replace(fix=" ".join(standing.fix for standing in unmet))


class RanKind(GateKind[RanCheck]):
    keys = RanCheck
    needs = ("command",)
    tried_on = ()

    def triggers(self, check: RanCheck) -> list[str]:
        run = (command for line in check["command"] for command in commands_in(line))
        return [*super().triggers(check), *map(trigger_for_runs_of, run)]

    def standing(self, check: RanCheck, work: Work) -> GateStanding:
        """Any one of its commands will do."""
        changes = relevant_changes(check, work)
        standings = [standing_of(command, changes, work.runs) for command in check["command"]]
        return min(standings, key=lambda standing: _BEST_FIRST.index(standing.state))

    def demands(self, check: RanCheck) -> list[str]:
        return check["command"]

    def describe(self, check: RanCheck) -> str:
        after = f"a change to {listed(check['when'])}" if "when" in check else "the last change"
        return f"requires {listed(check['command'])} to succeed after {after}{moments_in_words(check)}"

    def verify(self, check: RanCheck, default_languages: Sequence[str]) -> None:
        require_programs("command", check["command"])

    def bare_example(self, text: str) -> Work:
        return Work({}, [Run(text, 1, "passed")], {})


KIND = RanKind()
