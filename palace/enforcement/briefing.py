"""Deliver the standards, and refuse to act until the required ones are acknowledged."""

import time

from palace.conversation.loaded import already_loaded, for_other_clients
from palace.conversation.receipts import OUTLINE, SUMMARY, Piece, Receipts, hint_for, record_delivery, short_ones_first
from palace.conversation.state import Conversation
from palace.enforcement.explaining import size
from palace.journal import slots
from palace.journal.records import Reminders
from palace.standards.model import Standard

# Clients cut a hook's text at about 10,000 characters or bytes.
ROOM = 9400
_FRAME = 1100  # For the words around the standards.
_PATIENCE = 3
_MAX_TOKENS = 100
_MAX_TITLES = 5
_TITLES_BYTES = 250
_SHORT_CHARACTERS = 40
_LABEL_CHARACTERS = 100
_LONG_LABEL_CHARACTERS = 200
_AFTER_SUMMARIES_BYTES = 400
_BESIDE_AN_ADDITION_BYTES = 1500
_BATCH_SECONDS = 2  # Calls that the agent makes side by side count as one refusal.


def _section(piece: Piece) -> str:
    standard, number = piece
    parts = standard.detail.parts
    labels = [standard.key[-_LONG_LABEL_CHARACTERS:]]
    if len(parts) > 1 and number != OUTLINE:
        labels.append(f"part {number + 1} of {len(parts)}")
    if standard.paths:
        labels.append(f"for {', '.join(standard.paths)[:_LONG_LABEL_CHARACTERS]}")
    body = piece.text if number else piece.text.removeprefix(f"# {standard.title}\n").strip()
    heading = f"## {standard.title[:_LABEL_CHARACTERS]} ({', '.join(labels)})"
    return "\n".join(filter(None, [heading, hint_for(piece), body]))


def _summary(standard: Standard) -> str:
    if standard.is_outlined:
        return _section(Piece(standard, OUTLINE))
    line = (
        f"- {standard.summary}" if standard.is_lesson else f"- {standard.title[:_LABEL_CHARACTERS]}: {standard.summary}"
    )
    return f"{line} (for {', '.join(standard.paths)[:_LABEL_CHARACTERS]})" if standard.paths else line


def _first_that_fit(pieces: list[Piece], room: int) -> list[Piece]:
    for at, piece in enumerate(pieces):
        room -= size(_section(piece)) + 2
        if room < _FRAME:
            return pieces[:at]
    return pieces


def _word_of(left_over: list[Piece], token: str) -> str:
    standards = list({piece.standard.key: piece.standard for piece in left_over}.values())
    titles = "; ".join(standard.title[:_SHORT_CHARACTERS] for standard in standards[:_MAX_TITLES])
    titles = titles.encode()[:_TITLES_BYTES].decode(errors="ignore")
    cursor = f' with cursor "0.{token}"' if token else ""
    return (
        f"{len(standards)} more required standards did not fit ({titles}). First call palace_standards{cursor} to get "
        "them, and then pass all the tokens that you have in one call. With no such tool, they come a part at a time."
    )


class Briefing:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._journal = conversation.journal
        self._mode = conversation.config.settings["gate"]
        self._receipts = Receipts(conversation.journal, conversation.key)

    def _due(self, paths: list[str]) -> list[Standard]:
        """The unacknowledged required standards. One that is limited to paths waits for a write there."""
        scope = self._conversation.scope.about(paths)
        withheld = {standard.key for standard in self._for_other_clients()}
        return [
            standard
            for standard in short_ones_first(self._receipts.outstanding(scope.standards))
            if standard.key not in withheld
            and (not standard.paths or any(scope.covers(standard, path) for path in paths))
        ]

    def _for_other_clients(self) -> list[Standard]:
        return for_other_clients(self._conversation.scope.standards, self._conversation.agent.partition("/")[0])

    def _fitting(self, standards: list[Standard], room: int) -> tuple[list[Piece], list[Piece]]:
        """The outstanding pieces that fit, and those that are left over.

        Where not all fit, what was sent before goes last: the agent has it, and only its token is missing.
        """
        sent = slots.SENT.of(self._conversation.key).keys(self._journal)
        pieces = [piece for standard in standards for piece in self._receipts.missing(standard)]
        taken = _first_that_fit(pieces, room)
        if len(taken) < len(pieces) and (unsent := [piece for piece in pieces if piece.name not in sent]):
            pieces, taken = unsent, _first_that_fit(unsent, room)
        return taken, pieces[len(taken) :]

    def _pack(self, standards: list[Standard], room: int, strict: bool) -> str:
        """As much outstanding text as fits, with its token and with word of the rest."""
        taken, left_over = self._fitting(standards, room)
        sections = list(map(_section, taken))
        token = ""
        if taken:
            token = self._receipts.issue(taken, owned=True, rest=left_over)
            slots.SENT.of(self._conversation.key).put_all(self._journal, {piece.name: True for piece in taken})
            record_delivery(self._journal, taken, self._conversation.columns())
            if strict:
                sections.append(
                    f'To confirm that you will follow these, call palace_acknowledge with tokens ["{token}"], '
                    f"or run this shell command: palace ack {token}"
                )
            else:
                self._receipts.accept(token)
        if left_over:
            sections.append(_word_of(left_over, token))
        return "\n\n".join(sections)

    def open_conversation(self, forgets: bool, loaded: list[str]) -> str:
        """The text for a conversation's start.

        `forgets` if its context was compacted or is new. `loaded` are the rule files that the client puts there itself.
        """
        if forgets:
            self.void(loaded)
        if self._mode == "off":
            return ""
        required = ""
        if due := self._due([]):
            required = "Palace: the user's required standards. Follow them in all that you do here.\n\n"
            required += self._pack(due, ROOM, self._mode == "strict" and self._journal.usable)
        summaries = self._summaries(ROOM - size(required)) if forgets else ""
        return "\n\n".join(filter(None, [required, summaries]))

    def void(self, loaded: list[str]) -> None:
        self._receipts.void()
        self._receipts.cover(already_loaded(self._conversation.scope.standards, loaded) + self._for_other_clients())
        slots.SENT.of(self._conversation.key).clear(self._journal)
        slots.REMINDERS.take(self._journal, self._conversation.key)
        slots.SAID.of(self._conversation.key).clear(self._journal)

    def _summaries(self, room: int) -> str:
        standards = self._conversation.scope.standards
        recommended = [standard for standard in standards if standard.binding == "recommended"]
        recommended = [standard for standard in recommended if standard.digest not in self._receipts.covered]
        # What the user said in person comes first, so that it is never the part that does not fit.
        recommended.sort(key=lambda standard: (not standard.is_lesson, standard.is_outlined))
        shown = []
        for standard in recommended:
            if (needed := size(_summary(standard)) + 1) <= room - _AFTER_SUMMARIES_BYTES:
                room -= needed
                shown.append(standard)
        pieces = [Piece(standard, OUTLINE if standard.is_outlined else SUMMARY) for standard in shown]
        record_delivery(self._journal, pieces, self._conversation.columns())
        lines = list(map(_summary, shown))
        if shown:
            lines.insert(0, "Palace: the user's recommended standards (palace_read gives one in full):")
        if left_over := len(recommended) - len(shown):
            lines.append(f"{left_over} more recommended standards did not fit: call palace_standards.")
        return "\n".join(lines)

    def acknowledge(self, tokens: list[str]) -> None:
        """Count the tokens, and tell the agent if one counts for nothing here."""
        before = len(self._receipts.covered)
        refused = [token for token in tokens[:_MAX_TOKENS] if not self._receipts.accept(token)]
        if len(self._receipts.covered) > before:
            slots.REMINDERS.take(self._journal, self._conversation.key)
            self._conversation.record("acknowledged", {})
            self._send_next_part()
        if refused:
            self._conversation.tell_agent(
                f"Palace: {refused[0][:_SHORT_CHARACTERS]!r} is not a token of this conversation, so it acknowledges "
                "nothing. Use the one that came with the standards, or call palace_standards."
            )

    def _send_next_part(self) -> None:
        """It rides on the acknowledgment, which saves the agent a refusal."""
        if self._mode == "strict" and (due := self._due([])):
            self._conversation.tell_agent(f"Palace: more required standards.\n\n{self._pack(due, ROOM, strict=True)}")

    def refusal(self, paths: list[str], room: int = ROOM) -> str:
        """Why an action that writes `paths` may not run yet; empty if it may."""
        if self._mode == "off" or not (due := self._due(paths)) or not self._journal.usable:
            return ""
        text = self._demand(due, room) if self._mode == "strict" else self._deliver(due, room)
        if not self._journal.usable:
            return ""  # An acknowledgment could not be stored, so the refusals would never end.
        return text

    def _demand(self, due: list[Standard], room: int) -> str:
        conversation = self._conversation
        reminders = slots.REMINDERS.get(self._journal, conversation.key) or Reminders(0, 0)
        if reminders.times >= _PATIENCE:
            self._give_way(due, room)
            return ""
        text = self._pack(due, room, strict=True)
        if time.time() - reminders.last_at >= _BATCH_SECONDS:
            slots.REMINDERS.put(self._journal, conversation.key, Reminders(reminders.times + 1, time.time()))
        return f"Palace: before you act, read and acknowledge these required standards.\n\n{text}"

    def _give_way(self, due: list[Standard], room: int) -> None:
        conversation = self._conversation
        if conversation.first_time("gave way"):
            conversation.record("unacknowledged", {})
            conversation.tell_user(
                f"Palace: the agent did not acknowledge the required standards after {_PATIENCE} refusals, "
                "so the gate has opened. Its actions are still checked."
            )
        if unseen := [standard for standard in due if conversation.first_time(f"shown {standard.digest}")]:
            conversation.tell_agent(self._as_addition(unseen, room))

    def _deliver(self, due: list[Standard], room: int) -> str:
        text = self._as_addition(due, room)
        present = {standard.key for standard in self._conversation.scope.standards if not standard.paths}
        if any(standard.key not in present for standard in due):
            # Context only reaches the model after the call, which is too late for a first write.
            return f"{text}\n\nNow make the same call again, keeping to these."
        self._conversation.tell_agent(text)
        return ""

    def _as_addition(self, standards: list[Standard], room: int) -> str:
        text = self._pack(standards, room - _BESIDE_AN_ADDITION_BYTES, strict=False)
        return f"Palace: these required standards apply too.\n\n{text}"
