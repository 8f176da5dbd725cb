"""Tell the user of the hook's own faults once in a conversation, even when the journal is the fault."""

import os
import tempfile
from contextlib import suppress

from palace import files, folders


def not_yet_told(session: str, faults: list[str]) -> list[str]:
    return [fault for fault in dict.fromkeys(faults) if _claim(files.fingerprint(session, fault, folders.state()))]


def _claim(name: str) -> bool:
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
