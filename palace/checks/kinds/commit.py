"""`commit`: a commit message."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from palace.checks.kinds.base import Check, Kind, Regexes, phrases
from palace.checks.patterns import any_found, finding_at, spans
from palace.checks.shell.commands import commands_in
from palace.checks.shell.git_effects import git_subjects
from palace.checks.subjects import CannotCheck, Commit, Finding

if TYPE_CHECKING:
    from palace.checks.examples import Example


CONVENTIONAL = r"\A[A-Za-z]+(?:\([^()\n]+\))?!?: \S"
CONVENTIONAL_ADVICE = "as `type(scope): summary`, such as `fix(cart): round the total`."
_WRITTEN_BY_GIT = (
    "Merge branch ",
    "Merge pull request ",
    "Merge remote",
    "Merge tag ",
    'Revert "',
    "fixup! ",
    "squash! ",
    "amend! ",
)


class CommitCheck(Check, total=False):
    match: Regexes
    forbid: Regexes
    format: Literal["conventional"]
    max_subject: int


class CommitKind(Kind[CommitCheck, Commit]):
    keys = CommitCheck
    needs = ("match", "forbid", "format", "max_subject")
    tried_on = ("commits",)
    looks_at = "commit"

    def find(self, check: CommitCheck, commit: Commit) -> list[Finding]:
        if commit.message is None:
            raise CannotCheck("the commit message is only known once the command runs")
        message = commit.message.strip()
        subject = message.partition("\n")[0]
        found = [
            finding_at(message, *span) for pattern in check.get("forbid", ()) for span in spans(pattern, message)[:1]
        ]
        if subject.startswith(_WRITTEN_BY_GIT) or (subject.startswith("Merge ") and " into " in subject):
            return found
        if "format" in check and not spans(CONVENTIONAL, subject):
            found.append(
                Finding(f"{subject!r} is not `type(scope): summary`", 1, fix=f"Write the subject {CONVENTIONAL_ADVICE}")
            )
        elif "match" in check and not any_found(check["match"], message):
            found.append(Finding(f"the message {subject!r}", 1))
        if "max_subject" in check and len(subject) > check["max_subject"]:
            fix = f"Shorten the subject to {check['max_subject']} characters, and put the rest in the body."
            found.append(Finding(f"the subject has {len(subject)} characters, over {check['max_subject']}", 1, fix=fix))
        return found

    def describe(self, check: CommitCheck) -> str:
        parts = phrases({"matches": check.get("match"), "does not match": check.get("forbid")})
        if "format" in check:
            parts.append("is a Conventional Commit")
        if "max_subject" in check:
            parts.append(f"has a subject of at most {check['max_subject']} characters")
        return "a commit message " + " and ".join(parts)

    def advice(self, check: CommitCheck, finding: Finding) -> str:
        return "Reword the commit message."

    def examples(self, check: CommitCheck, example: "Example", default_languages: Sequence[str]) -> list[Commit]:
        if example.text.startswith("git "):
            return [subject for subject in git_subjects(commands_in(example.text)) if isinstance(subject, Commit)]
        return [Commit(example.text)]


KIND = CommitKind()
