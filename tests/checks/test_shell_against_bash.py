"""The reader finds the commands that bash really runs, with their arguments."""

import os
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from box import write
from shell_lines import STUBS, Lines

from palace.checks.shell.commands import commands_in

LINES = 20_000 if os.environ.get("STRESS") == "full" else 150
# One write, so that the stubs of a pipeline do not interleave.
STUB = '#!/bin/sh\nall=${0##*/}; for word; do all="$all\x1f$word"; done; printf "%s\x1e" "$all" >> "$LOG"\n'


def disagreement(seed, folder):
    line, log = Lines(random.Random(seed)).script(2), write(folder / f"{seed}.log", "")
    variables = {"PATH": f"{folder}/bin:{os.environ['PATH']}", "LOG": str(log), "LC_ALL": "C.UTF-8"}
    done = subprocess.run(["bash", "-c", line], env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    ran = sorted(log.read_text("utf-8").split("\x1e")[:-1])
    log.unlink()
    read = sorted("\x1f".join(command.words) for command in commands_in(line) if command.program in STUBS)
    patterns = [re.escape(words).replace("\0", ".*") for words in read]
    agrees = len(ran) == len(read) and all(map(re.fullmatch, patterns, ran))
    # Bash 5.2 fails to parse a few valid substitutions, such as an array with an escaped quote, and runs only the rest.
    if re.search("unexpected EOF|syntax error", done.stderr):
        agrees = all(any(re.fullmatch(pattern, words) for pattern in patterns) for words in ran)
    return None if agrees else {"seed": seed, "line": line, "bash": ran, "palace": read, "said": done.stderr}


def test_property_the_reader_agrees_with_bash(tmp_path):
    for stub in STUBS:
        write(tmp_path / "bin" / stub, STUB).chmod(0o755)
    with ThreadPoolExecutor(2) as pool:
        found = filter(None, pool.map(disagreement, range(LINES), [tmp_path] * LINES))
        assert sorted(found, key=lambda case: len(case["line"]))[:3] == []
