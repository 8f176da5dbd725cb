"""The rules that the user has muted."""

import time
from typing import NamedTuple

from palace.journal import slots
from palace.journal.database import Journal


class Mute(NamedTuple):
    rule_id: str
    project: str  # `*` for all.
    until: float | None


def mutes(journal: Journal) -> list[Mute]:
    stored = [
        Mute(key[: key.index(" ")], key.partition(" ")[2], waiver["until"])
        for key, waiver in slots.MUTED.all(journal).items()
    ]
    return [mute for mute in stored if not mute.until or mute.until > time.time()]
