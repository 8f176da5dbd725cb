"""Tell cheaply whether a box is ticked in a review note. Every hook asks."""

import os

from palace import files
from palace.config import Config

REVIEW_TYPE = "palace-review"
TICKED = ("\n- [x] ", "\n- [X] ")


def has_a_tick(config: Config) -> bool:
    for vault in config.vaults.values():
        text = files.utf8_or_none(os.path.join(vault.path, "Palace", "Review.md")) if vault.status_note else None
        if text and any(tick in text for tick in TICKED) and REVIEW_TYPE in text:
            return True
    return False
