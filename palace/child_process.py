"""Call a function in another process, which neither holds this one's interpreter lock nor swells its memory."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar, cast

from palace.errors import PalaceError

_NICENESS = 10

Returned = TypeVar("Returned")


class ChildProcess(Generic[Returned]):
    """It works while `result` waits, at a low priority, and ends with this process at the latest."""

    def __init__(self, function: Callable[..., Returned], *arguments: Any) -> None:
        self._call = pickle.dumps((function, arguments))
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        command = [sys.executable, "-P", "-m", __name__]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors)

    def result(self) -> Returned:
        """Wait for the function's value. Raises `PalaceError` with the last words of a process that failed."""
        with self._errors, self._process as process:
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError):
                process.stdin.write(self._call)
                process.stdin.flush()
            answer = process.stdout.read()
            if process.wait():
                self._errors.seek(0)
                last_line = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise PalaceError(last_line or f"Palace's helper process ended with {process.returncode}. Try again.")
        return cast(Returned, pickle.loads(answer))

    def kill(self) -> None:
        self._process.kill()


def _exit_with_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # The parent sends nothing more, so this returns when its end of the pipe closes.
    os._exit(1)


def _answer_the_parent() -> None:
    with suppress(AttributeError, OSError):
        os.nice(_NICENESS)
    function, arguments = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_the_parent, daemon=True).start()
    try:
        pickle.dump(function(*arguments), sys.stdout.buffer)
    except PalaceError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _answer_the_parent()
