"""Plain data in files that are quick to load and safe to lose."""

import marshal
import os
import time
import zlib
from contextlib import suppress
from typing import Any

from palace import saving
from palace.errors import PalaceError

_CHECKSUM_BYTES = 4
_DAY = 86400


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


def save(path: str, value: Any) -> None:
    """A cache that cannot be written only costs time."""
    data = marshal.dumps(value)
    with suppress(PalaceError):
        saving.write(path, _checksum(data) + data, 0o600, durable=False)


def load(path: str) -> Any:
    """What `save` kept; None if it is missing or damaged."""
    try:
        with open(path, "rb") as file:
            checksum = file.read(_CHECKSUM_BYTES)
            data = file.read()
        return marshal.loads(data) if _checksum(data) == checksum else None
    except (OSError, ValueError, EOFError):
        return None


def load_all(folder: str) -> list[Any]:
    """What the sound files in a folder hold."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return list(filter(None, (load(os.path.join(folder, name)) for name in names)))


def sweep(folder: str, days: float, keeping: str = "") -> None:
    """Remove the folders in this one that nothing has written to for so long, but for the one that holds `keeping`."""
    import shutil

    oldest = time.time() - days * _DAY
    with suppress(OSError):
        for entry in os.scandir(folder):
            if entry.is_dir() and entry.stat().st_mtime < oldest and not keeping.startswith(entry.path):
                shutil.rmtree(entry.path)
