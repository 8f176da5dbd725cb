"""The hook's own faults. None stops the agent, and none passes in silence."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from palace import crash_log, files, folders
from palace.errors import PalaceError

_ERROR_CHARACTERS = 200


@contextmanager
def surviving(notices: list[str]) -> Iterator[None]:
    """End the block at an error, and add a notice of it for the user."""
    try:
        yield
    except PalaceError as error:
        notices.append(f"Palace: {error}")
    except Exception as error:
        crash_log.add(error)
        notices.append(
            f"Palace: the hook failed ({error!r:.{_ERROR_CHARACTERS}}), so this may not have been checked. "
            "Run `palace doctor`."
        )


def not_yet_told(session: str, faults: list[str]) -> list[str]:
    """The faults that are new in a conversation. This works even when the journal is the fault."""
    return [fault for fault in dict.fromkeys(faults) if _claim(files.fingerprint(session, fault, folders.state()))]


def _claim(name: str) -> bool:
    import tempfile

    for place in (folders.state("calls", "told"), None):
        with suppress(OSError):
            place = place or tempfile.gettempdir()
            os.makedirs(place, 0o700, exist_ok=True)
            try:
                # An empty file can usually still be made on a full disk.
                os.close(os.open(os.path.join(place, f"palace-{name}"), os.O_CREAT | os.O_EXCL, 0o600))
            except FileExistsError:
                return False
            return True
    return True
