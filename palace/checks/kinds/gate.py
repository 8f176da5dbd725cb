"""What the kinds that are quality gates share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, TypeVar, get_args

from palace import globs
from palace.checks.kinds.base import Check, Kind, ListKey, Names, covers, listed
from palace.checks.subjects import CannotCheck, File, Finding, Moment, Work

if TYPE_CHECKING:
    from palace.checks.examples import Example

GateState = Literal["passed", "failed", "unknown", "stale", "not_run"]

_BEFORE = ListKey(
    commas=True,
    choices={moment: moment for moment in get_args(Moment)},
    about="finish (the default), commit, push or pr",
)
_MOMENTS = {"finish": "the end of a turn", "commit": "a commit", "push": "a push", "pr": "a pull request"}


class GateCheck(Check, total=False):
    when: Names
    only_new: bool  # Only a new file makes it due.
    gate: str
    before: Annotated[list[str], _BEFORE]


class GateStanding(NamedTuple):
    state: GateState
    evidence: str
    fix: str = ""
    is_unconfirmed: bool = False  # It ran, but a pipe cut its result off. That stops nobody.
    last_failure: float = 0  # When it last ran, if it surely failed then.
    was_run_by_palace: bool = False


GateKeys = TypeVar("GateKeys", bound=GateCheck)


class GateKind(Kind[GateKeys, Work | File]):
    looks_at = Work.TRIGGER
    takes_steps = True

    def standing(self, check: GateKeys, work: Work) -> GateStanding:
        raise NotImplementedError

    def demands(self, check: GateKeys) -> list[str]:
        """The commands or globs that it asks for. A gate with no name is named after them."""
        raise NotImplementedError

    def bare_example(self, text: str) -> Work:
        raise NotImplementedError

    def triggers(self, check: GateKeys) -> list[str]:
        names = [Work.trigger_before(moment) for moment in moments_of(check)]
        if check.get("outcome") == "remind":
            # The end of a turn takes no context, so that reminder comes with the first relevant edit.
            return ["file" if name == Work.TRIGGER else name for name in names]
        return names

    def find(self, check: GateKeys, subject: Work | File) -> list[Finding]:
        if isinstance(subject, File):
            return [Finding(subject.path)] if subject.action and is_relevant(check, subject.path) else []
        # With no change known, a push or a pull request still needs a gate that is about everything.
        unconditional = not subject.knows_changes and (
            subject.moment == "finish" or check.keys().isdisjoint(("when", "paths", "only_new"))
        )
        if not (unconditional or relevant_changes(check, subject)):
            return []
        standing = self.standing(check, subject)
        if standing.is_unconfirmed:
            raise CannotCheck(standing.evidence)
        return [] if standing.state == "passed" else [Finding(standing.evidence, fix=standing.fix)]

    def fix_for(self, check: GateKeys, finding: Finding, rule: str) -> str:
        return f"{finding.fix} {check.get('fix', '')}".strip()

    def examples(self, check: GateKeys, example: "Example", default_languages: Sequence[str]) -> list[Work]:
        if not example.steps:
            return [self.bare_example(example.text)]
        from palace.checks.milestones import replay

        *along_the_way, at_the_end = replay(example.steps)
        due = [work for work in along_the_way if work.moment in moments_of(check)]
        # A bad example may leave out the commit or the push that it stops short of.
        return [*due, at_the_end] if "finish" in moments_of(check) or (example.is_bad and not due) else due


def moments_of(check: GateCheck) -> list[str]:
    return check.get("before", ["finish"])


def moments_in_words(check: GateCheck) -> str:
    return f", before {' or '.join(_MOMENTS[moment] for moment in check['before'])}" if "before" in check else ""


def is_relevant(check: GateCheck, path: str) -> bool:
    return covers(check, path) and ("when" not in check or globs.matches(path, check["when"]))


def relevant_changes(check: GateCheck, work: Work) -> dict[str, float]:
    changes = {path: at for path, at in work.changed.items() if is_relevant(check, path)}
    if check.get("only_new"):
        return {path: at for path, at in changes.items() if work.actions.get(path) == "create"}
    return changes


def cause_in_words(check: GateCheck) -> str:
    files = listed(check["when"]) if "when" in check else "file"
    if check.get("only_new"):
        return f"a new {files}"
    return files if "when" in check else "any file"
