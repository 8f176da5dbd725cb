"""Keep the server's process quick to start, quick to answer and small at rest."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_M_ARENA_MAX = -8
_TURN_SECONDS = 0.0002


def share_one_heap() -> None:
    """glibc gives each thread a heap, which stays at its peak: about 15 MB, for threads that take turns anyway."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # Another C library.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    """glibc keeps what reading the vaults has freed."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """What start-up makes is there to stay, so it is not searched for garbage, now or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def take_short_turns() -> None:
    """A hook gives up the interpreter's lock at each of hundreds of system calls, and must get it back at once."""
    sys.setswitchinterval(_TURN_SECONDS)
