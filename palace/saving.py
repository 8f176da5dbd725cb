"""Write files whole or not at all, and never over somebody else's save."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from palace.errors import PalaceError

_WINDOWS_TRIES = 20
_WINDOWS_PAUSE = 0.025


class ChangedMeanwhile(PalaceError):
    """Somebody saved the file after Palace had read it. Their version stands."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed meanwhile, so it was not written. Try again.")


def write(path: str, data: bytes, mode: int | None = None, *, durable: bool = True) -> None:
    """Replace a file in one step, keeping its permissions. A link is written through, not replaced."""
    path = os.path.realpath(path)
    with _staged(path, data, mode, durable) as staged:
        _rename(staged, path)


def replace(path: str, old: bytes | None, new: bytes | None, mode: int | None = None) -> None:
    """Like `write`, for a file that people edit too: it must still hold `old`. None stands for no file.

    Editors take no lock. So the file is compared once the slow flush is over, and again after it has been replaced.
    """
    if new is None:
        with _still_holding(path, old):
            os.unlink(path)
        return
    target = os.path.realpath(path)
    with _staged(target, new, mode, durable=True) as staged, _still_holding(target, old):
        _rename(staged, target)


@contextmanager
def _still_holding(path: str, expected: bytes | None) -> Iterator[None]:
    """Raises `ChangedMeanwhile` if the file differs before the block. A save during the block is put back."""
    if os.path.exists(path) != (expected is not None):
        raise ChangedMeanwhile(path)
    if expected is None:
        yield
        return
    with open(path, "rb") as displaced:
        if displaced.read() != expected:
            raise ChangedMeanwhile(path)
        if os.name == "nt":  # Windows replaces no open file: neither this one, nor one that an editor is saving.
            displaced.close()
            yield
            return
        yield
        displaced.seek(0)
        if (saved := displaced.read()) != expected:
            write(path, saved)
            raise ChangedMeanwhile(path)


@contextmanager
def _staged(path: str, data: bytes, mode: int | None, durable: bool) -> Iterator[str]:
    """A finished file beside `path`, to be renamed over it."""
    folder = os.path.dirname(path)
    staged = os.path.join(folder, f".palace-{os.urandom(6).hex()}.tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        if mode is None and os.path.exists(path):
            mode = stat.S_IMODE(os.stat(path).st_mode)
        with open(staged, "xb") as file:
            if mode is not None:
                os.chmod(staged, mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        yield staged
    except OSError as error:
        raise PalaceError(
            f"Cannot write {path}: {error.strerror}. It is unchanged; free some space or mend "
            "the folder's permissions, then try again."
        ) from error
    finally:
        with suppress(OSError):
            os.unlink(staged)


def _rename(source: str, target: str) -> None:
    # Windows refuses to rename over a file while a reader has it open.
    for _ in range(_WINDOWS_TRIES if os.name == "nt" else 0):
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(_WINDOWS_PAUSE)
    return os.replace(source, target)
