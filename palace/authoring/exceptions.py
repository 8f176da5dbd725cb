"""List a project's exceptions: the lines that a comment excuses, and the files for which a rule is muted."""

from typing import Literal, TypedDict

from palace.decision.exceptions import excuse_in
from palace.decision.waivers import EVERYWHERE, mutes
from palace.git import Git
from palace.journal.database import Journal
from palace.redact import excerpt
from palace.standards.scope import Scope


class ListedException(TypedDict):
    kind: Literal["comment", "mute"]
    rule_id: str
    where: str  # A file and its line, or a glob.
    reason: str


def exceptions_in(journal: Journal, scope: Scope) -> list[ListedException]:
    searching = ("grep", "--untracked", "-I", "-n", "-z", "--no-column", "--no-color", "-F", "palace-allow")
    found = []
    for row in (Git(scope.root).maybe(*searching) or "").splitlines() if scope.root else ():
        path, _, rest = row.partition("\0")
        number, _, line = rest.partition("\0")
        if excuse := excuse_in(line):
            reason = excerpt(excuse.reason)
            found.append(
                ListedException(kind="comment", rule_id=excuse.rule_id, where=f"{path}:{number}", reason=reason)
            )
    for mute in mutes(journal):
        if mute.path and mute.project in (scope.name, EVERYWHERE):
            found.append(ListedException(kind="mute", rule_id=mute.rule_id, where=mute.path, reason=""))
    return found
