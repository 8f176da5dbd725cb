"""`own`: a commit carries only files that the agent changed."""

from palace.checks.kinds.base import Check
from palace.checks.kinds.gate import GateCheck, GateKind, GateStanding, cause_in_words, is_relevant
from palace.checks.subjects import CannotCheck, File, Finding, Work

_MOST_NAMED = 5


class OwnKind(GateKind[GateCheck]):
    keys = GateCheck
    needs = ("when",)
    tried_on = ()

    def expand(self, check: GateCheck) -> list[Check]:
        return [check | {"before": ["commit"]}]

    def find(self, check: GateCheck, subject: Work | File) -> list[Finding]:
        if isinstance(subject, File) or (standing := self.standing(check, subject)).state == "passed":
            return []
        return [Finding(standing.evidence, fix=standing.fix)]

    def standing(self, check: GateCheck, work: Work) -> GateStanding:
        strangers = [path for path in work.strangers if work.covers(path) and is_relevant(check, path)]
        if not strangers:
            return GateStanding("passed", "no commit carries another's file")
        evidence = f"the commit would carry {', '.join(strangers[:_MOST_NAMED])}, which the agent did not change"
        return GateStanding("failed", evidence, "Stage your own files, by name.")

    def demands(self, check: GateCheck) -> list[str]:
        return ["own files"]

    def describe(self, check: GateCheck) -> str:
        return f"forbids committing {cause_in_words(check)} unless the agent changed it"

    def bare_example(self, text: str) -> Work:
        raise CannotCheck("it needs steps, such as {users: PATH}, {write: PATH} and {run: COMMAND}")


KIND = OwnKind()
