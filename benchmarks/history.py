"""How the commands that read history scale: the report, learning and the audit."""

import json
import random
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from figures import show
from rig import BIN, Rig, medians, python_file, write

_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def add_events(rig: Rig, count: int) -> None:
    chance, now = random.Random(3), time.time()
    kinds = ["delivered"] * 12 + ["blocked", "warned", "fixed", "run", "gate", "used", "start", "acknowledged"]
    data = json.dumps(
        {"category": "fix", "tokens": 90, "gates": 1, "passed": 1, "seconds": 1, "name": "python", "state": "passed"}
    )
    rows = (
        (
            now - 86400 * 90 * (1 - at / count),
            chance.choice(kinds),
            f"s{at // 200}",
            f"v:Standards/Standard {chance.randrange(200)}.md",
            data,
        )
        for at in range(count)
    )
    columns = "at, kind, session, standard, data, agent, project, rule"
    with closing(sqlite3.connect(rig.journal)) as db, db:
        db.executemany(f"INSERT INTO events ({columns}) VALUES (?, ?, ?, ?, ?, 'codex', 'shop', '')", rows)


def _turn(prompt: str, project: Path, name: str) -> Iterator[tuple[str, object]]:
    """Who speaks, and what: the prompt, a file written, a command with 20 KB of output, and a reply."""
    calls = (
        ("Write", {"file_path": str(project / f"{name}.py"), "content": python_file(20)}, "Written."),
        ("Bash", {"command": f"pip install {name}"}, "output " * 3000),
    )
    yield "user", prompt
    for tool, given, output in calls:
        yield "assistant", [{"type": "tool_use", "id": tool + name, "name": tool, "input": given}]
        yield "user", [{"type": "tool_result", "tool_use_id": tool + name, "content": output}]
    yield "assistant", [{"type": "text", "text": "Done."}]


def _write_transcripts(rig: Rig, count: int) -> None:
    """Conversations of Claude Code, each with ten turns that open with one of the practice messages."""
    lines = (Path(__file__).parent / "sets/practice/prompts.jsonl").read_text("utf-8").splitlines()
    chance = random.Random(5)
    texts = [json.loads(line)["text"] for line in lines]
    for number in range(count):
        records = []
        for text in chance.sample(texts, 10):
            name = f"module{chance.randrange(10**6)}"
            for speaker, content in _turn(f"{text} Then tidy {name}.", rig.project, name):
                place = {"cwd": str(rig.project), "sessionId": f"s{number}"}
                records.append(json.dumps({"type": speaker, "message": {"content": content}, **place}))
        write(rig.home / f".claude/projects/shop/s{number}.jsonl", "\n".join(records))


def measure_report(folder: Path) -> None:
    rig = Rig(folder / "report", None, 0, 200)
    rig.open_gate()
    times = {}
    for name, count in (("small", 100_000), ("large", 900_000)):
        add_events(rig, count)
        times |= medians(3, **{name: lambda: rig.run(BIN / "palace", "report", "--html", "report.html")})
    show("A report over 1,000,000 events / 100,000", times["large"], times["small"], 12)


def measure_reading(folder: Path, command: str, standards: int) -> None:
    seconds = {}
    memory = {}
    for conversations in (100, 1000):
        rig = Rig(folder / f"{command}-{conversations}", None, 0, standards)
        _write_transcripts(rig, conversations)
        began = time.perf_counter()
        memory[conversations] = float(rig.run(sys.executable, "-c", _PEAK_MEMORY, BIN / "palace", command))
        seconds[conversations] = time.perf_counter() - began
    show(f"`palace {command}` on ten times the conversations: time", seconds[1000], seconds[100], 12, "s")
    show(f"`palace {command}` on ten times the conversations: memory", memory[1000], memory[100], 2, "MB")
