"""Work out how each gate's command in a line ended, where the line's own status does not say."""

import re
import shlex
from collections.abc import Iterator

from palace.checks.shell.commands import Command
from palace.checks.shell.simple import UNKNOWN, Simple, moved
from palace.completion import summaries
from palace.completion.quality import name_for
from palace.journal.records import Run, RunStatus
from palace.tracking.authorship import is_a_program

_KEEP_THE_END = ("tail", "tee", "cat")
_HEADS_OWN_LINES = 10


def _pipeline_of(command: Command) -> list[Simple]:
    """The command, and the filters that its output goes through."""
    outer = next((level for level in command.chain() if level.source.then == "|"), command)
    pipeline = [outer.source]
    for simple in outer.neighbours:
        if simple.fed_by is pipeline[-1]:
            pipeline.append(simple)
    return pipeline


def _would_show_a_failure(stage: Simple, output: str) -> bool:
    program, *arguments = stage.words or [""]
    if program == "head":
        counts = re.findall(r"\d+", " ".join(arguments))
        return "-c" not in arguments and len(output.strip().splitlines()) < int([*counts, _HEADS_OWN_LINES][0])
    if program in ("grep", "egrep", "rg"):
        return "-v" not in arguments and "fail" in " ".join(arguments).lower()
    return program in _KEEP_THE_END


def _echoed_status(command: Command, output: str) -> RunStatus | None:
    """As in `make test; echo "exit: $?"`."""
    line = command.neighbours
    following = line[line.index(command.source) + 1 :][:1] if command.source in line else []
    printed = following[0].printed() if following and command.source.then in (";", "\n") else None
    if not printed or printed.count(UNKNOWN) != 1 or "$?" not in command.line:
        return None
    before, _, after = map(re.escape, printed.partition(UNKNOWN))
    codes = re.findall(rf"(?m)^{before}(\d+){after}$", output)
    if len(codes) != 1:
        return None
    return "passed" if codes == ["0"] else "failed"


def _status_of(command: Command, whole: Run, output: str, is_alone: bool, tells_status: bool) -> RunStatus | None:
    """None if the line's own status says all that is known."""
    if command.decisive and (whole.status == "passed" or (whole.status == "failed" and is_alone)):
        return None
    _, *filters = pipeline = _pipeline_of(command)
    if is_alone:
        status = summaries.status_in(output)
    else:
        status = summaries.status_in(output, name_for(command.words), command.words[-1])
    if status == "failed" or (status and all(_would_show_a_failure(stage, output) for stage in filters)):
        return status
    if not filters:
        return _echoed_status(command, output)
    surely_ran = whole.status == "passed" or is_alone
    is_only_piped = tells_status and pipeline[-1].then != "||"
    return "unconfirmed" if surely_ran and is_only_piped else None


def results_of(gated: list[Command], line: list[Command], whole: Run, output: str, tells_status: bool) -> Iterator[Run]:
    """A run for each of the `gated` commands of a line, where the output tells more than `whole` does."""
    programs = {command.source for command in line if is_a_program(command)}
    by_source = {command.source: command for command in gated}
    statuses = {
        source: _status_of(command, whole, output, len(programs) <= 1, tells_status)
        for source, command in by_source.items()
    }
    for command in (by_source[source] for source, status in statuses.items() if status in ("passed", "failed")):
        statuses = statuses | {source: "passed" for source in command.runs_only_after() if source in by_source}
    for source, status in statuses.items():
        if status:
            yield whole._replace(
                line=shlex.join(source.words), status=status, folder=moved(whole.folder, source.folder)
            )
