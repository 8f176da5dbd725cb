"""Logical time: a counter that orders changes and runs, whatever the machine's clock does.

It never goes back. It also keeps up with the clock, so that it can be compared with the times of files.
"""

import time

from palace.journal import slots
from palace.journal.database import Journal

_STEP = 0.001


def peek(journal: Journal) -> float:
    """After all that is recorded, and before the next tick. It writes nothing."""
    return max(time.time(), (slots.COUNTER.get(journal, "") or 0) + _STEP / 2)


def tick(journal: Journal, after: float = 0) -> float:
    count = max(peek(journal), after) + _STEP / 2
    slots.COUNTER.put(journal, "", count)
    return count
