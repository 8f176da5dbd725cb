"""Tokens: random receipts for delivered text, and the acknowledgments that they add up to."""

import os
import time

from palace.journal import Journal
from palace.standards.model import Standard

_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"

# Each piece is a standard and the number of one of its parts.
Piece = tuple[Standard, int]


def new_token() -> str:
    return "P" + "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in os.urandom(9))


class Receipts:
    """What one conversation has acknowledged. Holds `digest` for a whole standard and `digest/N` for a part."""

    def __init__(self, journal: Journal, conversation: str) -> None:
        self._marks = journal.marks
        self.conversation = conversation
        self._scope = f"acknowledged {conversation}"
        self.covered = self._marks.names(self._scope)
        self.from_hook = False  # Whether a token that it accepted came from the hook.

    def outstanding(self, standards: list[Standard]) -> list[Standard]:
        return [each for each in standards if each.binding == "required" and each.digest not in self.covered]

    def missing(self, standards: list[Standard]) -> list[Piece]:
        return [
            (standard, number)
            for standard in self.outstanding(standards)
            for number in range(len(standard.detail.parts))
            if f"{standard.digest}/{number}" not in self.covered
        ]

    def issue(self, pieces: list[Piece], *, owned: bool) -> str:
        """A token for the pieces. The server does not know its conversation, so its tokens have no owner."""
        token = new_token()
        covers = [(each.digest, number, len(each.detail.parts)) for each, number in pieces]
        self._marks.put(
            "token",
            {token: {"owner": self.conversation if owned else None, "at": time.time(), "covers": covers}},
        )
        return token

    def accept(self, token: str, *, any_owner: bool = False) -> bool:
        """Count a token, unless it is made up, another conversation's, or from before a compaction."""
        receipt = self._marks.get("token", token.strip().upper())
        if not receipt or receipt["at"] < self._marks.get("began", self.conversation, 0):
            return False
        if receipt["owner"] not in (None, self.conversation) and not any_owner:
            return False
        new = {f"{digest}/{number}" for digest, number, _ in receipt["covers"]}
        if any_owner and receipt["owner"]:
            self.from_hook = True
            new |= self._marks.names(f"acknowledged {receipt['owner']}")
        self._marks.put(self._scope, dict.fromkeys(new, 1))
        # Read again after writing: parallel calls may each bring a part of one standard.
        self.covered = self._marks.names(self._scope) | new
        whole = {
            digest
            for digest, _, count in receipt["covers"]
            if all(f"{digest}/{n}" in self.covered for n in range(count))
        }
        self._marks.put(self._scope, dict.fromkeys(whole, 1))
        self.covered |= whole
        return True

    def void(self) -> None:
        self._marks.clear(self._scope)
        self._marks.put("began", {self.conversation: time.time()})
        self.covered = set()


def token_cost(text: str) -> int:
    """A rough count of model tokens: four bytes each."""
    return (len(text.encode("utf-8", "replace")) + 3) // 4


def record_delivery(journal: Journal, standards: list[Standard], *, whole: bool, **columns: str) -> None:
    """One event for each standard, with its cost. Those that are not required came as a summary, unless `whole`."""
    costs = {each.key: token_cost(each.content if whole or each.required else each.summary) for each in standards}
    if costs:
        journal.record("delivered", *({"standard": key, "tokens": cost} for key, cost in costs.items()), **columns)
