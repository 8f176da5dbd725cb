"""`pr`: a pull or merge request that is made or edited."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from palace.checks import pull_requests
from palace.checks.kinds.base import Check, Kind, Regexes, phrases
from palace.checks.kinds.commit import CONVENTIONAL, CONVENTIONAL_ADVICE
from palace.checks.patterns import any_found, finding_at, spans
from palace.checks.shell.commands import commands_in
from palace.checks.shell.simple import UNKNOWN
from palace.checks.subjects import CannotCheck, Finding, PullRequest

if TYPE_CHECKING:
    from palace.checks.examples import Example


class PrCheck(Check, total=False):
    field: Literal["title", "body", "base"]
    match: Regexes
    forbid: Regexes
    format: Literal["conventional"]
    draft: bool


def _in_field(check: PrCheck, field: str, text: str) -> list[Finding]:
    found = [finding_at(text, *span) for pattern in check.get("forbid", ()) for span in spans(pattern, text)[:1]]
    if found or not ("match" in check or "format" in check):
        if not found and UNKNOWN in text:
            raise CannotCheck(f"the pull request's {field} is only known once the command runs")
        return [
            Finding(f"the {field} has {finding.actual!r}", fix=f"Take that out of the {field}.") for finding in found
        ]
    if UNKNOWN in text:
        raise CannotCheck(f"the pull request's {field} is only known once the command runs")
    if "format" in check and not spans(CONVENTIONAL, text):
        return [Finding(f"the {field} {text[:200]!r}", fix=f"Write the {field} {CONVENTIONAL_ADVICE}")]
    return [Finding(f"the {field} {text[:200]!r}")] if "match" in check and not any_found(check["match"], text) else []


class PrKind(Kind[PrCheck, PullRequest]):
    keys = PrCheck
    needs = ("match", "forbid", "format", "draft")
    looks_at = "pr"

    def find(self, check: PrCheck, request: PullRequest) -> list[Finding]:
        found = []
        if "draft" in check and request.is_new and request.is_draft != check["draft"]:
            fix = (
                "Open it as a draft, with `--draft`."
                if check["draft"]
                else "Open it ready for review, without `--draft`."
            )
            found.append(Finding("a draft" if request.is_draft else "a pull request that is no draft", fix=fix))
        field = check.get("field", "title")
        if field in request.fields and check.keys() & {"match", "forbid", "format"}:
            found += _in_field(check, field, request.fields[field])
        return found

    def describe(self, check: PrCheck) -> str:
        demands = phrases({"matches": check.get("match"), "does not match": check.get("forbid")})
        if "format" in check:
            demands.append("is a Conventional Commit")
        parts = [f"a pull request's {check.get('field', 'title')} {' and '.join(demands)}"] if demands else []
        if "draft" in check:
            parts.append(f"a new pull request is {'a' if check['draft'] else 'no'} draft")
        return " and ".join(parts)

    def advice(self, check: PrCheck, finding: Finding) -> str:
        return f"Change the pull request's {check.get('field', 'title')}."

    def examples(self, check: PrCheck, example: "Example", default_languages: Sequence[str]) -> list[PullRequest]:
        if example.text.startswith(("gh ", "glab ")):
            return pull_requests.in_commands(commands_in(example.text))
        return [PullRequest({check.get("field", "title"): example.text}, is_new=False)]


KIND = PrKind()
