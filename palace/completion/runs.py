"""How commands ended, as the hook or `palace run` saw it."""

import os
import re
import shlex

from palace import files, spelling
from palace.checks.shell.commands import Command
from palace.checks.shell.simple import moved
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import Run, RunStatus
from palace.redact import redact

_STATUS_LINE = re.compile(r"^palace run: exit status (\d+)\s*$", re.M)
_MAX_LINE = 20_000


def status_line(code: int) -> str:
    return f"palace run: exit status {code}"


def status_of(code: int) -> RunStatus:
    return "failed" if code else "passed"


def runs_in(whole: Run, commands: list[Command], output: str) -> list[Run]:
    """A line's run, and that of each command whose status `palace run` told. `whole` is the client's word."""
    wrapped = [command for command in commands if command.wrapper and command.wrapper.is_palace("run")]
    codes = _STATUS_LINE.findall(output)[-len(wrapped) :] if wrapped else []
    told = [
        whole._replace(
            line=shlex.join(command.words),
            status=status_of(int(code)),
            folder=moved(whole.folder, command.source.folder),
        )
        for command, code in zip(wrapped, codes, strict=False)
    ]
    tells_all = told and len(told) == len(wrapped)
    return told if tells_all and whole.status == "unknown" else [whole, *told]


def record(journal: Journal, session: str, root: str, runs: list[Run]) -> None:
    """The session is empty where no hook knows it. A run whose files are known holds for other sessions too."""
    by_line = {
        files.fingerprint(run.line, run.folder): run._replace(line=redact(run.line), at=run.at + order / 1e6)
        for order, run in enumerate(runs)
        if len(run.line) <= _MAX_LINE
    }
    slots.RUNS.of(f"{session} {root}".lstrip()).put_all(journal, by_line)
    slots.RUNS.of(root).put_all(journal, {key: run for key, run in by_line.items() if run.saw})


def folder_in(root: str, folder: str) -> str:
    """A folder from the project's root."""
    return spelling.from_folder(root, spelling.real(folder))


def recorded(journal: Journal, session: str, root: str) -> list[Run]:
    owners = (f"{session} {root}", root)
    runs = (run for owner in owners for run in slots.RUNS.of(owner).all(journal).values())
    return list({(run.line, run.at): run for run in runs}.values())


def lines_run_in(journal: Journal, root: str) -> list[str]:
    """The commands that any session ran in a project, each once."""
    started = slots.STARTED_IN.all(journal)
    sessions = [session for session, folder in started.items() if files.is_within(os.path.realpath(folder), root)]
    sessions += [session for session, worked_in in slots.WORKED_IN.all(journal).items() if worked_in == root]
    sessions.append(slots.ACTIVE_SESSION.get(journal, root) or "")
    runs = (run for session in dict.fromkeys(sessions) for run in recorded(journal, session, root))
    return list(dict.fromkeys(run.line for run in runs))
