"""Run another program within a time limit, keep a bounded part of its output, and leave none of its processes behind.

It runs under a supervisor in a session of its own, which clears up even if this process is killed.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import IO, Literal, NamedTuple

import psutil

KEPT_BYTES = 1_000_000  # Of each stream: half from its start, and half from its end.
_CANNOT_START = 127
_SHELL_CANNOT_START = (126, _CANNOT_START)
_KILLED = 137
_MARK = "PALACE_SUPERVISED"
_POLL_SECONDS = 0.1
_CLEARING_SECONDS = 5
_KILLING_ROUNDS = 10

HowItEnded = Literal["exited", "could not start", "was killed", "ran out of time", "was cancelled"]


class ProgramToRun(NamedTuple):
    command: list[str] | str  # Text is run by the shell.
    folder: str
    variables: Mapping[str, str] = {}  # Beside this process's own.
    stdin: str = ""
    merges_streams: bool = True


class Ended(NamedTuple):
    how: HowItEnded
    code: int
    output: str
    errors: str


class _Collector(threading.Thread):
    def __init__(self, stream: IO[bytes] | None) -> None:
        super().__init__(daemon=True)
        self._stream = stream
        self._kept = bytearray()
        self.start()

    def run(self) -> None:
        while self._stream and (chunk := os.read(self._stream.fileno(), KEPT_BYTES // 2)):
            self._kept += chunk
            del self._kept[KEPT_BYTES // 2 : max(len(self._kept) - KEPT_BYTES // 2, 0)]

    def text(self) -> str:
        self.join(_CLEARING_SECONDS)
        return self._kept.decode(errors="replace")


def run(program: ProgramToRun, seconds: float, is_wanted: Callable[[], bool] = lambda: True) -> Ended:
    """`is_wanted` is asked as long as the program runs."""
    deadline = time.monotonic() + seconds
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if program.merges_streams else subprocess.PIPE,
        start_new_session=True,
    ) as supervisor:
        assert supervisor.stdin
        output = _Collector(supervisor.stdout)
        errors = _Collector(supervisor.stderr)
        supervisor.stdin.write(json.dumps(program).encode() + b"\n")
        supervisor.stdin.flush()
        how = _wait_for(supervisor, deadline, is_wanted)
        supervisor.stdin.close()  # The supervisor takes this as the order to clear up.
        return Ended(how, supervisor.wait(), output.text(), errors.text())


def _wait_for(supervisor: "subprocess.Popen[bytes]", deadline: float, is_wanted: Callable[[], bool]) -> HowItEnded:
    while supervisor.poll() is None:
        if time.monotonic() > deadline:
            return "ran out of time"
        if not is_wanted():
            return "was cancelled"
        time.sleep(_POLL_SECONDS)
    if supervisor.returncode in _SHELL_CANNOT_START:
        return "could not start"
    return "was killed" if supervisor.returncode < 0 or supervisor.returncode == _KILLED else "exited"


def _descendants(mark: str) -> set[psutil.Process]:
    """A daemon leaves the family, but still has the mark in its environment, or the supervisor's session."""
    found = set(psutil.Process().children(recursive=True))
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            shares_the_session = hasattr(os, "getsid") and os.getsid(process.pid) == os.getpid()
            is_alive = process.pid != os.getpid() and process.status() != psutil.STATUS_ZOMBIE
            if is_alive and (shares_the_session or process.environ().get(_MARK) == mark):
                found.add(process)
    return found


def _clear_up(mark: str) -> None:
    for _ in range(_KILLING_ROUNDS):  # One may start another while the rest are killed.
        if not (left := _descendants(mark)):
            return
        for process in left:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(_POLL_SECONDS / 2)


def startable(command: list[str]) -> list[str]:
    """Windows finds `npm.cmd` only by its full name."""
    return [shutil.which(command[0]) or command[0], *command[1:]] if os.name == "nt" else command


def _supervise() -> int:
    program = ProgramToRun(*json.loads(sys.stdin.buffer.readline()))
    mark = uuid.uuid4().hex
    try:
        child = subprocess.Popen(
            program.command if isinstance(program.command, str) else startable(program.command),
            shell=isinstance(program.command, str),
            cwd=program.folder,
            env={**os.environ, **program.variables, _MARK: mark},
            stdin=subprocess.PIPE,
        )
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return _CANNOT_START

    def stop_when_told() -> None:
        os.read(sys.stdin.fileno(), 1)
        _clear_up(mark)

    threading.Thread(target=stop_when_told, daemon=True).start()
    child.communicate(program.stdin.encode(errors="replace"))
    _clear_up(mark)
    return child.returncode if child.returncode >= 0 else _KILLED


if __name__ == "__main__":
    sys.exit(_supervise())
