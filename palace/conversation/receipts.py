"""Tokens: random receipts for delivered text, and the acknowledgments that they add up to."""

import os
import re
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from palace.journal import slots
from palace.journal.database import Journal
from palace.standards.model import LEVELS, Standard, token_cost

if TYPE_CHECKING:
    from palace.journal.events import Details

# In place of a part's number. To acknowledge an outline is to acknowledge its whole standard.
SUMMARY = -1
OUTLINE = -2
_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


class Piece(NamedTuple):
    standard: Standard
    number: int  # Of one of its parts, or `SUMMARY` or `OUTLINE`.

    @property
    def text(self) -> str:
        if self.number == SUMMARY:
            return self.standard.summary
        return self.standard.outline if self.number == OUTLINE else self.standard.detail.parts[self.number]

    @property
    def is_first(self) -> bool:
        return self.number <= 0

    @property
    def name(self) -> str:
        return f"{self.standard.digest}/{self.number}"


def new_token() -> str:
    return "P" + "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in os.urandom(9))


def pieces_of(standard: Standard) -> list[Piece]:
    return [Piece(standard, number) for number in range(len(standard.detail.parts))]


class Receipts:
    """What one conversation has acknowledged. Holds `digest` for a whole standard and `digest/N` for a part."""

    def __init__(self, journal: Journal, conversation: str) -> None:
        self._journal, self._conversation = journal, conversation
        self._acknowledged = slots.ACKNOWLEDGED.of(conversation)
        self.covered = self._acknowledged.keys(journal)
        self.from_hook = False  # Whether a token that it accepted came from the hook.

    def outstanding(self, standards: list[Standard]) -> list[Standard]:
        return [standard for standard in standards if standard.required and standard.digest not in self.covered]

    def missing(self, standard: Standard) -> list[Piece]:
        pieces = [Piece(standard, OUTLINE)] if standard.is_outlined else pieces_of(standard)
        return [piece for piece in pieces if piece.name not in self.covered]

    def issue(self, pieces: list[Piece], *, owned: bool, rest: Sequence[Piece] = ()) -> str:
        """A token for the pieces. The server does not know its conversation, so its tokens have no owner."""
        token, owner = new_token(), self._conversation if owned else None
        covers = [
            (standard.digest, number, 0 if number == OUTLINE else len(standard.detail.parts))
            for standard, number in pieces
        ]
        left = [(standard.digest, number) for standard, number in rest]
        slots.RECEIPTS.put(self._journal, token, {"owner": owner, "at": time.time(), "covers": covers, "rest": left})
        return token

    def cover(self, standards: list[Standard]) -> None:
        """They need no token, since the agent has their text from its client."""
        self._acknowledged.put_all(self._journal, {standard.digest: 1 for standard in standards})
        self.covered |= {standard.digest for standard in standards}

    def accept(self, token: str, *, any_owner: bool = False) -> bool:
        """Count a token, unless it is made up, another conversation's, or from before a compaction."""
        journal = self._journal
        receipt = slots.RECEIPTS.get(journal, token.strip().upper())
        if not receipt or receipt["at"] < (slots.CONTEXT_BEGAN.get(journal, self._conversation) or 0):
            return False
        if receipt["owner"] not in (None, self._conversation) and not any_owner:
            return False
        new = {f"{digest}/{number}" for digest, number, _ in receipt["covers"]}
        if any_owner and receipt["owner"]:
            self.from_hook = True
            new |= slots.ACKNOWLEDGED.of(receipt["owner"]).keys(journal)
        self._acknowledged.put_all(journal, dict.fromkeys(new, 1))
        # Read again after writing: parallel calls may each bring a part of one standard.
        self.covered = self._acknowledged.keys(journal) | new
        whole = {
            digest
            for digest, _, count in receipt["covers"]
            if all(f"{digest}/{number}" in self.covered for number in range(count))
        }
        self._acknowledged.put_all(journal, dict.fromkeys(whole, 1))
        self.covered |= whole
        return True

    def void(self) -> None:
        self._acknowledged.clear(self._journal)
        slots.CONTEXT_BEGAN.put(self._journal, self._conversation, time.time())
        self.covered = set()


def short_ones_first(standards: list[Standard]) -> list[Standard]:
    """Within each level, so that a long one never pushes them out of a message."""
    return sorted(standards, key=lambda standard: (LEVELS.index(standard.binding), standard.is_long))


def hint_for(piece: Piece) -> str:
    """How to read what the piece only names; empty if it names nothing."""
    standard = piece.standard
    if piece.number == OUTLINE:
        return (
            f"Only its headings. Before work that one bears on, read it: palace_read, path `{standard.key}`, section."
        )
    if piece.number >= 0 and "[[" in piece.text and re.search(r"\[\[[^#\s\]$]", piece.text):
        return f"Read a [[linked note]] with palace_read, in the vault `{standard.vault}`."
    return ""


def record_delivery(journal: Journal, pieces: list[Piece], columns: "Details") -> None:
    """One event for each standard that begins among these, with its cost."""
    from palace.journal import events

    deliveries = []
    for piece in (piece for piece in pieces if piece.is_first):
        tokens = piece.standard.tokens if piece.number == 0 else token_cost(piece.text)
        deliveries.append(columns | {"standard": piece.standard.key, "tokens": tokens})
    events.record(journal, "delivered", *deliveries)
