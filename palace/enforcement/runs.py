"""The outcomes of commands, as the hook or `palace run` saw them. Palace itself runs none."""

import re
import shlex

from palace import files
from palace.enforcement.action import Action
from palace.journal import Journal
from palace.redact import redact

_STATUS_LINE = re.compile(r"^palace run: exit status (\d+)\s*$", re.M)
_MAX_LINE = 2000


def status_line(code: int) -> str:
    return f"palace run: exit status {code}"


def outcomes(action: Action, status: str, output: str) -> list[tuple[str, str]]:
    """Each command line that ran, with passed, failed or unknown. `status` is the client's word on it."""
    wrappers = action.palace_commands("run")
    wrapped = [each for each in action.commands if each.wrapper in wrappers]
    codes = _STATUS_LINE.findall(output)[-len(wrapped) :] if wrapped else []
    told = [
        (shlex.join(each.words), "failed" if int(code) else "passed")
        for each, code in zip(wrapped, codes, strict=False)
    ]
    return told if len(told) == len(wrapped) and told and status == "unknown" else [(action.line, status), *told]


def record(journal: Journal, owner: str, ran: list[tuple[str, str]], at: float) -> None:
    """`owner` is a session, or a project's root where no hook knows the session."""
    rows = {
        files.fingerprint(line): (redact(line), at + order / 1e6, status)
        for order, (line, status) in enumerate(ran)
        if len(line) <= _MAX_LINE
    }
    journal.marks.put(f"runs {owner}", rows)


def recorded(journal: Journal, *owners: str) -> list[tuple[str, float, str]]:
    return [tuple(run) for owner in owners for run in journal.marks.all(f"runs {owner}").values()]
