"""Where a crash in the hook leaves its traceback, since a client shows none."""

import os
import time
from contextlib import suppress

import palace
from palace import files, folders, saving
from palace.errors import PalaceError
from palace.redact import redact

_KEPT_CHARACTERS = 100_000


def path() -> str:
    return folders.state("crashes.log")


def add(error: BaseException) -> None:
    """Append the traceback, with secrets masked. The oldest give way."""
    import traceback

    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')}, Palace {palace.__version__}"
    entry = redact("".join(traceback.format_exception(error)))
    log = f"{files.utf8_or_none(path()) or ''}{heading}\n{entry}\n"
    with suppress(PalaceError):
        saving.write(path(), log[-_KEPT_CHARACTERS:].encode("utf-8", "replace"), 0o600, durable=False)


def last_written() -> float | None:
    with suppress(OSError):
        return os.path.getmtime(path())
    return None
