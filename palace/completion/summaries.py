"""Read how a run ended from the runner's own summary."""

import re
from functools import cache
from pathlib import Path

from palace.journal.records import RunStatus

_COLOURS = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
# What a task runner or a container puts before each line, such as `[lint] ` or `web:test: `.
_PREFIX = re.compile(r"(?m)^(?:\[(?!INFO\]|ERROR\])[\w:@/.-]+\] |[\w@/.-]+:[\w:-]+: |[\w-]+ +\| )")


# A task runner says so when a task fails. Most name the task.
_TASK_FAILED = re.compile(
    r"(?m)^(?:g?make(?:\[\d+\])?: \*\*\* \[.*\] Error \d+$|\[\S+\] ERROR task failed|error: script \S+ exited with"
    r"|error: Recipe \S+ failed|task: Failed to run task|npm (?:error|ERR!) |\s*ELIFECYCLE|error Command failed with).*"
)


@cache
def _summaries() -> list[dict[str, str]]:
    import yaml  # Most runs give their status, and need none of this.

    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    return list(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)).values())


def without_colours(output: str) -> str:
    return _COLOURS.sub("", output).replace("\r\n", "\n")


def status_in(output: str, sort: str = "", task: str = "") -> RunStatus | None:
    """None if there is no summary. Where several runs share the output, `sort` and `task` pick one's own."""
    output = without_colours(output)
    if any(task in line for line in _TASK_FAILED.findall(output)):
        return "failed"
    plain = _PREFIX.sub("", output)
    summaries = [summary for summary in _summaries() if sort in ("", summary.get("sort"))]
    if any(re.search(summary["failed"], plain, re.M) for summary in summaries):
        return "failed"
    return "passed" if any(re.search(summary["passed"], plain, re.M) for summary in summaries) else None
