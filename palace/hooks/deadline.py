"""The time within which a one-shot hook answers, whatever happens."""

import time

SECONDS = 8

_extra_seconds = 0.0


def extend_by(seconds: float) -> None:
    """For work that is known to take longer."""
    global _extra_seconds
    _extra_seconds += seconds


def wait_out() -> float:
    """Sleep until the time is up. Returns how long that was."""
    began = time.monotonic()
    while (left := began + SECONDS + _extra_seconds - time.monotonic()) > 0:
        time.sleep(left)
    return SECONDS + _extra_seconds
