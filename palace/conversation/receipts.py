"""Tokens: random receipts for delivered text, and the acknowledgments that they add up to."""

import os
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from palace.journal import slots
from palace.journal.database import Journal
from palace.standards.model import Standard

if TYPE_CHECKING:
    from palace.journal.events import Details

_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


class Piece(NamedTuple):
    standard: Standard
    number: int  # Of one of its parts.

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
        return [piece for piece in pieces_of(standard) if piece.name not in self.covered]

    def issue(self, pieces: list[Piece], *, owned: bool, rest: Sequence[Piece] = ()) -> str:
        """A token for the pieces. The server does not know its conversation, so its tokens have no owner."""
        token, owner = new_token(), self._conversation if owned else None
        covers = [(standard.digest, number, len(standard.detail.parts)) for standard, number in pieces]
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


def token_cost(text: str) -> int:
    """A rough count of model tokens: four bytes each."""
    return (len(text.encode("utf-8", "replace")) + 3) // 4


def record_delivery(journal: Journal, standards: list[Standard], columns: "Details", *, whole: bool) -> None:
    """One event for each standard, with its cost. Those that are not required came as a summary, unless `whole`."""
    from palace.journal import events

    deliveries = []
    for standard in standards:
        text = standard.content if whole or standard.required else standard.summary
        deliveries.append(columns | {"standard": standard.key, "tokens": token_cost(text)})
    events.record(journal, "delivered", *deliveries)
