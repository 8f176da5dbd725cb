"""`kept`: the changed files still hold as many of something as when they were committed."""

from collections import Counter

from palace.checks import patterns
from palace.checks.kinds.base import Regexes, listed
from palace.checks.kinds.gate import (
    GateCheck,
    GateKind,
    GateStanding,
    cause_in_words,
    moments_in_words,
    relevant_changes,
)
from palace.checks.subjects import CannotCheck, Work

_QUOTED_CHARACTERS = 120


class KeptCheck(GateCheck, total=False):
    match: Regexes


def _lines_with(pattern: str, text: str) -> list[str]:
    starts = (start for start, _ in patterns.spans(pattern, text))
    return [text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0].strip() for start in starts]


class KeptKind(GateKind[KeptCheck]):
    """It counts over all the files together, so that moving or rewording something loses nothing."""

    keys = KeptCheck
    needs = ("match",)
    tried_on = ("commits",)

    def standing(self, check: KeptCheck, work: Work) -> GateStanding:
        versions = {path: work.contents.versions_of(path) for path in relevant_changes(check, work)}
        for pattern in check["match"]:
            before = [(path, line) for path, (old, _) in versions.items() for line in _lines_with(pattern, old)]
            after = Counter(line for _, new in versions.values() for line in _lines_with(pattern, new))
            if (lost := len(before) - after.total()) > 0:
                gone = Counter(line for _, line in before) - after
                path, line = next((path, line) for path, line in before if line in gone)
                evidence = f"{lost} fewer than were committed, such as `{line[:_QUOTED_CHARACTERS]}` in {path}"
                return GateStanding("failed", evidence, "Put back what is gone.")
        return GateStanding("passed", "nothing is gone")

    def demands(self, check: KeptCheck) -> list[str]:
        return ["kept"]

    def describe(self, check: KeptCheck) -> str:
        return f"forbids fewer matches of {listed(check['match'])} in {cause_in_words(check)}{moments_in_words(check)}"

    def bare_example(self, text: str) -> Work:
        raise CannotCheck("it needs steps, such as {write: PATH, before: TEXT, text: TEXT}")


KIND = KeptKind()
