"""What a gate's output says has failed, and whether it had failed before the agent began."""

import math
import re
from collections import Counter

from palace import files
from palace.completion.summaries import without_colours
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import GateResult
from palace.project import clone_id
from palace.redact import redact

_NAMES_A_FAILURE = re.compile(
    r"^\W*(?:\[\S+\] )?(?:FAIL(?:ED)?\b:? +\S|ERROR\b:? +\S|--- FAIL: |\(fail\) |not ok |[✕✗×●] "
    r"|error(?:\[\w+\])?: |panic: )"
    r"|\S\.\w+[:(]\d+[:,)].*[a-z]|^\s+\d+:\d+\s+error\b|\.\.\. FAILED$|^\s*\d+\) \w|^\w*(?:Error|Exception)\b"
)
# These stand under any failure, and so tell none from another.
_SAYS_NO_MORE = re.compile(
    r"make(?:\[\d+\])?: \*\*\*|ERROR task failed|script \S+ exited|^\s+at |could not compile|test failed, to"
)
_DRIFTING = re.compile(
    r"(?<![\w\[-])\d[\d.]*(?:m?s)?\b|0x[\da-f]+|/(?:tmp|var/folders)/\S+"
)  # Lines, times, addresses.
_RESULTS_KEPT = 10
_MOST_FAILURES = 2000
_LINES_AFTER_A_FAILURE = 4
_LAST_LINES = 12
_LINE_CHARACTERS = 300
_EXCERPT_CHARACTERS = 2500


def _is_a_failure(line: str) -> bool:
    return bool(_NAMES_A_FAILURE.search(line)) and not _SAYS_NO_MORE.search(line)


def _lines_of(output: str) -> list[str]:
    return [line[:_LINE_CHARACTERS].rstrip() for line in redact(without_colours(output)).splitlines() if line.strip()]


def _hash_of(line: str) -> str:
    return files.fingerprint(_DRIFTING.sub("", line).split())


def failures_in(output: str) -> list[str]:
    """A hash for each failure of a run that failed. Where none can be made out, each line stands for one."""
    lines = _lines_of(output)
    named = list(filter(_is_a_failure, lines))
    return list(map(_hash_of, named or lines or [""]))[-_MOST_FAILURES:]


def telling_part(output: str, old_failures: list[str]) -> str:
    """The new failures, each with the lines below it, and the end. Secrets are masked."""
    lines = _lines_of(output)
    ending = "\n".join(lines[-_LAST_LINES:])[-_EXCERPT_CHARACTERS // 2 :]
    earlier = lines[:-_LAST_LINES]
    starts = [at for at, line in enumerate(earlier) if _is_a_failure(line) and _hash_of(line) not in old_failures]
    shown = sorted(
        {at for start in starts for at in range(start, min(start + _LINES_AFTER_A_FAILURE + 1, len(earlier)))}
    )
    failures = "\n".join(earlier[at] for at in shown)[: _EXCERPT_CHARACTERS - len(ending)]
    return f"{failures}\n…\n{ending}".lstrip() if earlier else ending


class GateHistory:
    """The latest results of one gate's command in a repository, whoever ran it."""

    def __init__(self, journal: Journal, root: str, command: str) -> None:
        self._journal = journal
        self._slot = slots.GATE_RESULTS.of(clone_id(root))
        self._key = files.fingerprint(command)

    def _results(self) -> list[GateResult]:
        return self._slot.get(self._journal, self._key) or []

    def add(self, at: float, failures: list[str], first_change: float) -> None:
        """The last result before `first_change` is kept however many follow."""
        results = [*self._results(), GateResult(at=at, failures=failures)]
        before = [result for result in results[:-_RESULTS_KEPT] if result["at"] < first_change]
        self._slot.put(self._journal, self._key, [*before[-1:], *results[-_RESULTS_KEPT:]])

    def failures_before(self, moment: float) -> list[str]:
        """Those of the last run before then."""
        earlier = [result for result in self._results() if result["at"] < moment]
        return max(earlier, key=lambda result: result["at"])["failures"] if earlier else []

    def has_only_old_failures(self, first_change: float) -> bool:
        """Whether the latest run failed, and just as one did before the agent's first change."""
        results = self._results()
        latest = results[-1]["failures"] if results else []
        return bool(latest) and Counter(latest) <= Counter(self.failures_before(first_change))


def first_change_of(journal: Journal, session: str) -> float:
    """When the agent first changed a file since the user last spoke; infinity if it has not."""
    return slots.FIRST_CHANGE.get(journal, session) or math.inf
