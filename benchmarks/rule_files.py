"""What the first call costs after one line of an enforced rule file has changed."""

import resource
import statistics
import sys
from pathlib import Path

from figures import show
from rig import BIN, Rig, write

_RUNS = 5
# Parsing a file into its rules, with no inference and no cache. It prints its own processor time.
_READING = """
import sys, time
from palace.rule_formats.reading import RuleFileReader
from palace.standards.in_place.compiling import IN_PLACE, lines_of
from palace.standards.outline import Outline
from palace.standards.rules import rules_in
began = time.process_time()
lines = lines_of(RuleFileReader(sys.argv[1], IN_PLACE).read(sys.argv[2])[0])
rules_in(Outline(lines, takes_every_sentence=True), lines, (), None)
print(time.process_time() - began)
"""


def _rules(area: int) -> str:
    judged = "".join(
        f"- Keep part {part} of area {area} small, and explain any exception in the pull request.\n"
        for part in range(12)
    )
    return f"## Area {area}\n\n- Never run `tool{area}`.\n{judged}\n"


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _enforced(folder: Path, texts: dict[str, str]) -> Rig:
    rig = Rig(folder, None, 0, 1)
    for name, text in texts.items():
        write(rig.project / name, text)
    rig.run("sh", "-c", f"git add -A && git commit -qm rules && {BIN / 'palace'} enforce --yes")
    rig.open_gate()
    return rig


def _first_call_after_a_change(rig: Rig, run: int) -> float:
    file = rig.project / "AGENTS.md"
    write(file, f"{file.read_text()}- Never run `new{run}`.\n")
    before = _children_seconds()
    assert "only warns" in rig.bash(f"new{run}")
    return _children_seconds() - before


def measure(folder: Path) -> None:
    nested = {f"pkg/p{area}/AGENTS.md": _rules(area) for area in range(1, 201)}
    long_text = "".join(map(_rules, range(300_000 // len(_rules(100)))))
    rigs = {
        "one small file": _enforced(folder / "small", {"AGENTS.md": _rules(0)}),
        "200 nested files": _enforced(folder / "nested", {"AGENTS.md": _rules(0), **nested}),
        "a file of 300 KB": _enforced(folder / "long", {"AGENTS.md": long_text}),
    }
    calls: dict[str, list[float]] = {name: [] for name in rigs}
    readings: dict[str, list[float]] = {name: [] for name in rigs}
    for run in range(_RUNS):
        for name, rig in rigs.items():
            calls[name].append(_first_call_after_a_change(rig, run))
            readings[name].append(
                float(rig.run(sys.executable, "-c", _READING, rig.project, rig.project / "AGENTS.md"))
            )
    small = statistics.median(calls.pop("one small file"))
    for name, seconds in calls.items():
        allowed = 2 * small + statistics.median(readings[name])
        show(f"A change among {name} / allowance", statistics.median(seconds), allowed, 1)
