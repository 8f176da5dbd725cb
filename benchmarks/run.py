"""Print each figure beside its baseline from the same run. Exits 1 if one misses its target."""

import argparse
import json
import os
import random
import re
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

import history
import psutil
import rule_files
from figures import missed, show
from rig import BIN, Rig, Server, medians, python_file, write

TRIED_RECIPES = """
return-types public-docs no-any no-casts imports-at-top no-relative-imports no-wildcard-imports no-bare-except
no-broad-except no-type-suppressions no-print no-debugger no-todo line-length function-length final-newline no-eval
no-mutable-defaults use-pathlib no-secrets
""".split()
TOPICS = ("daily notes template", "dataview query", "spaced repetition", "dark theme", "publish a website", "git sync")


@contextmanager
def one_core() -> Iterator[None]:
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def hook_calls(rig: Rig, suffix: str = "") -> dict:
    edit = {"file_path": "app.py", "old_string": "return value + 7\n", "new_string": "print(value)\n"}
    calls = {
        "passing a command": lambda: rig.bash("cd src && uv run pytest -q | tail -5"),
        "denying a command": lambda: rig.bash("pip install flask"),
        "checking an edit to 500 lines": lambda: rig.hook("PreToolUse", tool_name="Edit", tool_input=edit),
    }
    rig.open_gate()
    answers = [call() for call in calls.values()]
    assert answers[0] == "" and all("breaks a required" in answer for answer in answers[1:]), answers
    return {name + suffix: call for name, call in calls.items()}


class Benchmarks:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.options = folder, options

    def make_rig(self, name: str, copies: int = 1) -> Rig:
        return Rig(self.folder / name, self.options.vault, self.options.notes, 200, copies)

    @cached_property
    def rig(self) -> Rig:
        return self.make_rig("usual")

    def hook(self) -> None:
        rig, crowded = self.rig, self.make_rig("crowded")
        calls, with_history = hook_calls(rig), hook_calls(crowded, " (full)")
        history.add_events(crowded, 1_000_000)
        prompt = "Can you look at why the orders page is slow? Start with the query in views.py."
        with one_core():
            times = medians(
                40,
                baseline=lambda: rig.run(sys.executable, "-c", "import json, re"),
                prompt=lambda: rig.hook("UserPromptSubmit", prompt=prompt),
                **calls,
                **with_history,
            )
        for name, limit in zip(calls, (2.5, 3, 4), strict=True):
            show(f"Hook {name} / python", times[name], times["baseline"], limit)
        show("Hook on an ordinary prompt / python", times["prompt"], times["baseline"], 3)
        for name in calls:
            show(f"Hook {name}, 1M events / none", times[name + " (full)"], times[name], 1.1)

    def call(self) -> None:
        """The whole cost of a shell call: the hook before it, and the hook after it."""
        small, large = self.rig, Rig(self.folder / "large", None, 0, 200)
        for number in range(50_000):
            write(large.project / f"pkg{number % 250}/m{number}.py", "")
        large.run("sh", "-c", "git add -A && git commit -qm more")
        for rig in (small, large):
            rig.open_gate()
        with one_core():
            times = medians(
                40,
                baseline=lambda: small.run(sys.executable, "-c", "import json, re"),
                status=lambda: large.run("git", "status", "--porcelain"),
                small=partial(small.whole_call, "uv run pytest -q"),
                large=partial(large.whole_call, "uv run pytest -q"),
            )
        show("A whole call / python", times["small"], times["baseline"], 5)
        show(
            "The same in 50,000 files / that and a git status",
            times["large"],
            5 * times["baseline"] + times["status"],
            1,
        )

    def handler(self) -> None:
        """The same hooks, answered by the running server: at rest, during an index build and during a trial."""
        rig = self.make_rig("handler")
        for number in range(2000):
            write(rig.project / f"pkg/m{number}.py", python_file(100))
        rig.run("sh", "-c", "git add -A && git commit -qm more")
        rig.open_gate()
        passing = "cd src && uv run pytest -q | tail -5"
        with Server(rig) as server:
            assert "breaks a required" in server.hook("PreToolUse", "pip install flask")
            assert server.hook("PreToolUse", passing) == ""

            def hook_while(is_busy: Callable[[], bool]) -> float:
                times = []
                while is_busy():
                    times.append(medians(1, hook=partial(server.hook, "PreToolUse", passing))["hook"])
                    time.sleep(0.05)
                return statistics.median(times)

            building = hook_while(lambda: not server.indexed())
            rule = server("rules", path="Standard 0")["rules"][-1]["rule_id"]
            checks = [{"check": "recipe", "use": use} for use in TRIED_RECIPES]
            server.begin("set_checks", path="Standard 0", checks=[{"rule_id": rule, "check": checks}])
            trying = hook_while(lambda: server.is_busy)
            calls = iter(range(100, 0, -1))
            resting = hook_while(lambda: bool(next(calls, 0)))
            times = medians(
                100,
                baseline=lambda: rig.run(sys.executable, "-c", "import json, re"),
                before=partial(server.hook, "PreToolUse", passing),
                both=partial(server.whole_call, "uv run pytest -q"),
            )
            show("The server's hook before a passing command / python", times["before"], times["baseline"], 0.3)
            show("The server's two hooks of a call / python", times["both"], times["baseline"], 0.7)
            show("The server's hook during an index build / at rest", building, resting, 2)
            show("The server's hook during a trial / at rest", trying, resting, 2)
            show("The server after those / 150 MB", megabytes(server), 150, 1, "MB")

    def files(self) -> None:
        rule_files.measure(self.folder)

    def cold(self) -> None:
        rig = Rig(self.folder / "cold", None, 0, 2000)
        calls = next(count for count in range(1, 20) if "breaks a required" in rig.bash("pip install flask"))
        show("Calls until 2,000 uncached standards are checked / 3", calls, 3, 1, "calls")

    def start(self) -> None:
        rig = self.rig

        def first_standards() -> None:
            with Server(rig) as server:
                assert server("standards")["standards"]

        def first_verdict() -> None:
            with Server(rig) as server:
                assert server("standards_validate", command="pip install flask")["violations"]

        def forget() -> None:
            shutil.rmtree(rig.cache, ignore_errors=True)
            for path in rig.journal.parent.glob("journal.db*"):
                path.unlink()

        sdk = "import mcp.server.mcpserver"
        times = medians(
            7,
            sdk=lambda: rig.run(sys.executable, "-c", sdk),
            forget=forget,
            cold=first_standards,
            forget_again=forget,
            verdict=first_verdict,
            warm=first_standards,
        )
        show("Spawn to first standards, warm / SDK import", times["warm"], times["sdk"], 1.75)
        show("Spawn to first standards, cold / SDK import", times["cold"], times["sdk"], 2.5)
        print(f"Spawn to first verdict, cold / SDK import: {times['verdict'] / times['sdk']:.2f}x (no limit)")

    def server(self) -> None:
        rig = self.rig
        shutil.rmtree(rig.cache, ignore_errors=True)
        with Server(rig) as server:
            building = []
            while not server.indexed():
                building.append(medians(1, call=lambda: server("standards"))["call"])
                time.sleep(0.2)
            at_rest = medians(30, call=lambda: server("standards"))["call"]
            show("palace_standards while indexing / at rest", statistics.median(building), at_rest, 3)
            times = medians(60, vaults=lambda: server("vaults"), standards=lambda: server("standards"))
            show("palace_standards / palace_vaults", times["standards"], times["vaults"], 5)
            self.checks(server)
            self.search(server, "Search over MCP / FTS5 in process")
            listed = [[tool["name"], tool["description"], tool["inputSchema"]] for tool in server.tools()]
            show("Tool list / its budget", len(json.dumps(listed)), 12_000, 1, "chars")
            self.freshness(server)
        if self.options.semantic:
            rig.run(BIN / "palace", "warmup")
        with Server(rig) as server:
            self.search(
                server, "Search with the model too / FTS5" if self.options.semantic else "Search after a restart / FTS5"
            )
            self.rest(server)

    def checks(self, server: Server) -> None:
        texts = iter([f"{python_file(500)}print({number})\n" for number in range(100)])
        times = medians(
            100,
            vaults=lambda: server("vaults"),
            command=lambda: server("standards_validate", command="cd api && sudo pip install flask | tee log"),
            file=lambda: server("standards_validate", file="new.py", content=next(texts)),
        )
        show("Checking a command / palace_vaults", times["command"], times["vaults"], 3)
        show("Checking a 500-line file / palace_vaults", times["file"], times["vaults"], 3)

    def search(self, server: Server, title: str) -> None:
        notes = sorted(self.rig.vault.rglob("*.md"))
        db = sqlite3.connect(":memory:")
        db.execute("CREATE VIRTUAL TABLE notes USING fts5(title, body, tokenize='porter unicode61')")
        db.executemany(
            "INSERT INTO notes VALUES (?, ?)", ((path.stem, path.read_text("utf-8", "replace")) for path in notes)
        )
        chance, own, theirs = random.Random(4), [], []
        sql = "SELECT title, snippet(notes, 1, '', '', '…', 30) FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10"
        for path in chance.sample(notes, 200):
            # Two or three words in a row, as they stand in a note.
            words = re.findall(r"[A-Za-z]{4,}", path.read_text("utf-8", "replace")) or ["note"]
            start = chance.randrange(max(len(words) - 2, 1))
            query = words[start : start + chance.randint(2, 3)]
            times = medians(
                1,
                own=lambda query=query: server("search", query=" ".join(query)),
                theirs=lambda query=query: db.execute(sql, (" ".join(f'"{word}"' for word in query),)).fetchall(),
            )
            own.append(times["own"])
            theirs.append(times["theirs"])
        show(title, statistics.median(own), statistics.median(theirs), 5)
        own, theirs = [], []
        for topic in TOPICS:
            times = medians(
                7,
                own=partial(server, "search", query=topic),
                theirs=lambda topic=topic: db.execute(sql, (topic,)).fetchall(),
                empty=partial(server, "vaults"),
            )
            own.append(times["own"])
            theirs.append(times["theirs"] + times["empty"])
        show(f"{title} and an empty call, for a topic", statistics.median(own), statistics.median(theirs), 3)
        print(f"  of those, {TOPICS[0]!r}: {own[0] / theirs[0]:.2f}x")

    def freshness(self, server: Server) -> None:
        began = time.perf_counter()
        write(note := self.rig.vault / "Fresh/New.md", "xylophonist")
        while not server("search", query="xylophonist")["results"]:
            time.sleep(0.02)
        show("A new note reaches search / 2 s", time.perf_counter() - began, 2, 1)
        note.unlink()

    def rest(self, server: Server) -> None:
        process = psutil.Process(server.process.pid)
        time.sleep(65 if self.options.semantic else 3)  # The model's process leaves after a minute.
        before = sum(process.cpu_times()[:4])
        time.sleep(60)
        show("Resting server, share of a core / 1%", (sum(process.cpu_times()[:4]) - before) / 60 * 100, 1, 1, "%")
        show("Resting server and its children / 150 MB", megabytes(server), 150, 1, "MB")

    def diff(self) -> None:
        times = {}
        self.rig.run(BIN / "palace", "search", "note")  # So that no indexer runs beside it.
        for count in (100, 1000):
            for number in range(count):
                write(self.rig.project / f"pkg/m{number}.py", python_file(50) + "print(1)\n")
            self.rig.run("git", "add", "-A")
            with Server(self.rig) as server:
                times |= medians(9, **{str(count): lambda server=server: server("standards_validate", diff="HEAD")})
        show("A 1,000-file diff / 100 files", times["1000"], times["100"], 12)
        self.rig.run("git", "reset", "--hard")

    def trial(self) -> None:
        times = {}
        for name, files in (("few", 200), ("many", 2000)):
            rig = Rig(self.folder / f"trial-{name}", None, 0, 0)
            blocks = (
                f"- Rule {use}.\n  ```palace-check\n  {{check: recipe, use: {use}}}\n  ```\n" for use in TRIED_RECIPES
            )
            write(rig.vault / "Rules.md", "---\nai_binding: required\n---\n" + "".join(blocks))
            for number in range(files):
                write(rig.project / f"pkg/m{number}.py", f"import os\n{python_file(100)}")
            rig.run("sh", "-c", "git add -A && git commit -qm more")
            trying = partial(rig.run, BIN / "palace", "try", "--json")
            first = json.loads(trying())["trials"][0]["rule_id"]
            times |= medians(3, **{name: trying, f"{name}, one": partial(trying, "--rule", first)})
        show("A trial of 20 checks / of one", times["many"], times["many, one"], 3)
        show("A trial on ten times the files", times["many"], times["few"], 12)

    def scale(self) -> None:
        rigs, seconds, memory = {"one": self.make_rig("one"), "ten": self.make_rig("ten", 10)}, {}, {}
        for name, rig in rigs.items():
            seconds |= medians(1, **{name: lambda rig=rig: rig.run(BIN / "palace", "search", "note")})
            with Server(rig) as server:
                server("standards")
                assert server("search", query="standard")["index_complete"]
                time.sleep(5)
                memory[name] = megabytes(server)
        show("Ten times the vault: indexing", seconds["ten"], seconds["one"], 12, "s")
        show("Ten times the vault: memory", memory["ten"], memory["one"], 3, "MB")
        calls = hook_calls(rigs["one"])
        with one_core():
            times = medians(30, **calls, **hook_calls(rigs["ten"], " (ten)"))
        for name in calls:
            show(f"Ten times the vault: hook {name}", times[name + " (ten)"], times[name], 2)

    def report(self) -> None:
        history.measure_report(self.folder)

    def learn(self) -> None:
        history.measure_reading(self.folder, "learn", standards=200)

    def audit(self) -> None:
        history.measure_reading(self.folder, "audit", standards=10)

    def imports(self) -> None:
        folder = self.options.rule_files
        texts = (
            {
                path.name: path.read_text("utf-8")
                for path in sorted(folder.rglob("*"))
                if path.name.endswith((".mdc", ".instructions.md"))
            }
            if folder
            else {}
        )
        texts = texts or {
            f"r{n}.mdc": "".join(f"- Never call `old{n}.f{k}()`.\n" for k in range(30)) for n in range(448)
        }
        seconds = {}
        for name, step in (("quarter", 4), ("all", 1)):
            rig, chosen = Rig(self.folder / name, None, 0, 1), list(texts)[::step]
            for file in chosen:
                folder = ".cursor/rules" if file.endswith(".mdc") else ".github/instructions"
                write(rig.project / folder / file, texts[file])
            seconds |= medians(1, **{name: lambda rig=rig: rig.run(BIN / "palace", "import", ".")})
            again = json.loads(rig.run(BIN / "palace", "import", ".", "--json"))["notes"]
            assert {row["outcome"] for row in again} == {"unchanged"} and len(again) == len(chosen) == len(
                list(rig.vault.rglob("*.md"))
            ) - 1
        show(f"Importing {len(texts)} rule files / a quarter of them", seconds["all"], seconds["quarter"], 4.8)


def megabytes(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(member.memory_info().rss for member in (process, *process.children(recursive=True))) / 1e6


def main() -> None:
    parts = (
        "hook",
        "call",
        "handler",
        "files",
        "cold",
        "start",
        "server",
        "diff",
        "trial",
        "report",
        "learn",
        "audit",
        "imports",
        "scale",
    )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", nargs="?", type=Path, help="a vault to copy; by default one is generated")
    parser.add_argument("--notes", type=int, default=6500, help="the size of a generated vault")
    parser.add_argument("--rule-files", type=Path, help="a folder of .mdc and .instructions.md files to import")
    parser.add_argument("--semantic", action="store_true", help="also download and use the embedding model")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="palace-bench-") as folder:
        benchmarks = Benchmarks(Path(folder), options)
        for part in options.only:
            getattr(benchmarks, part)()
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
