"""`commit`: a commit message."""

from palace.checks.patterns import any_found, finding_at, listed, spans
from palace.checks.subjects import CannotCheck, Check, Commit, Finding

CONVENTIONAL = r"\A[A-Za-z]+(?:\([^()\n]+\))?!?: \S"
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


def find(check: Check, commit: Commit) -> list[Finding]:
    if commit.message is None:
        raise CannotCheck("the commit message is only known once the command runs")
    message = commit.message.strip()
    subject = message.partition("\n")[0]
    found = [finding_at(message, *span) for pattern in check.get("forbid", ()) for span in spans(pattern, message)[:1]]
    if subject.startswith(_WRITTEN_BY_GIT):
        return found
    if check.get("format") and not spans(CONVENTIONAL, subject):
        found.append(Finding(f"{subject!r} is not `type(scope): summary`", 1))
    elif check.get("match") and not any_found(check["match"], message):
        found.append(Finding(f"the message {subject!r}", 1))
    if len(subject) > check.get("max_subject", len(subject)):
        found.append(Finding(f"the subject has {len(subject)} characters, over {check['max_subject']}", 1))
    return found


def describe(check: Check) -> str:
    demands = {"match": "matches", "forbid": "does not match"}
    parts = [f"{verb} {listed(check[key])}" for key, verb in demands.items() if check.get(key)]
    parts += ["is a Conventional Commit"] * bool(check.get("format"))
    parts += [f"has a subject of at most {limit} characters" for limit in [check.get("max_subject")] if limit]
    return "a commit message " + " and ".join(parts)
