"""Deliver the standards, and refuse to act until the required ones are acknowledged."""

import time

from palace.standards.conversation import Conversation
from palace.standards.model import Standard
from palace.standards.receipts import Piece, Receipts, record_delivery

# Clients cut a hook's text at about 10,000 characters or bytes.
ROOM = 9400
_FRAME = 1100  # For the words around the standards.
_PATIENCE = 3
_BATCH_SECONDS = 2


def size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def _section(piece: Piece) -> str:
    standard, number = piece
    parts = standard.detail.parts
    label = f", part {number + 1} of {len(parts)}" * (len(parts) > 1)
    label += f", for {', '.join(standard.paths)[:200]}" * bool(standard.paths)
    body = parts[number] if number else parts[0].removeprefix(f"# {standard.title}\n").strip()
    return f"## {standard.title[:100]} ({standard.key[-150:]}{label})\n{body}"


class Gate:
    def __init__(self, conversation: Conversation) -> None:
        self._talk = conversation
        self._mode = conversation.scope.rulebook.config.settings["gate"]
        self._receipts = Receipts(conversation.journal, conversation.key)

    def _due(self, paths: list[str]) -> list[Standard]:
        """The unacknowledged required standards. One that is limited to paths waits for a write there."""
        scope = self._talk.scope.about(paths)
        return [
            standard
            for standard in self._receipts.outstanding(scope.standards)
            if not standard.paths or any(scope.covers(standard, path) for path in paths)
        ]

    def _pack(self, standards: list[Standard], room: int, strict: bool) -> str:
        """As much outstanding text as fits, with its token and with word of the rest."""
        taken: list[Piece] = []
        sections: list[str] = []
        left: dict[str, str] = {}
        for standard in standards:
            # Once something is left over, the rest need not even be unpacked.
            for piece in [] if left else self._receipts.missing([standard]):
                if not left and size(section := _section(piece)) + 2 <= room - _FRAME:
                    room -= size(section) + 2
                    sections.append(section)
                    taken.append(piece)
                else:
                    left[standard.key] = standard.title
            left |= {standard.key: standard.title} if left else {}
        if taken:
            token = self._receipts.issue(taken, owned=True)
            shown = [standard for standard, number in taken if not number]
            self._record_delivery(shown, whole=True)
            if strict:
                sections.append(
                    f'To confirm that you will follow these, call palace_acknowledge with tokens ["{token}"], '
                    f"or run this shell command: palace ack {token}"
                )
            else:
                self._receipts.accept(token)
        if left:
            titles = "; ".join(title[:40] for title in list(left.values())[:5]).encode()[:250].decode(errors="ignore")
            sections.append(
                f"{len(left)} more required standards did not fit ({titles}). Call palace_standards to get "
                "them; otherwise they come with your next action."
            )
        return "\n\n".join(sections)

    def _record_delivery(self, shown: list[Standard], *, whole: bool) -> None:
        talk = self._talk
        record_delivery(
            talk.journal, shown, whole=whole, session=talk.session, agent=talk.agent, project=talk.scope.name
        )

    def open_conversation(self, forgets: bool) -> str:
        """The text for a conversation's start. `forgets` if its context was compacted or is new."""
        if forgets:
            self.void()
        if self._mode == "off":
            return ""
        text = ""
        if due := self._due([]):
            text = "Palace: the user's required standards. Follow them in all that you do here.\n\n"
            text += self._pack(due, ROOM, self._mode == "strict" and self._talk.journal.usable)
        return "\n\n".join(filter(None, [text, self._summaries(ROOM - size(text)) if forgets else ""]))

    def void(self) -> None:
        self._receipts.void()
        self._talk.marks.take("refusals", self._talk.key)
        self._talk.marks.clear(f"said {self._talk.key}")

    def _summaries(self, room: int) -> str:
        standards = self._talk.scope.standards
        # What the user said in person comes first, so that it is never the part that does not fit.
        recommended = sorted(
            (each for each in standards if each.binding == "recommended"), key=lambda each: not each.is_lesson
        )
        lines, shown = [], []
        for standard in recommended:
            line = f"- {standard.summary}" if standard.is_lesson else f"- {standard.title[:100]}: {standard.summary}"
            line += f" (for {', '.join(standard.paths)[:100]})" * bool(standard.paths)
            if size(line) + 1 <= room - 400:
                room -= size(line) + 1
                lines.append(line)
                shown.append(standard)
        self._record_delivery(shown, whole=False)
        if lines:
            lines.insert(0, "Palace: the user's recommended standards (palace_read gives one in full):")
        if len(shown) < len(recommended):
            lines.append(
                f"{len(recommended) - len(shown)} more recommended standards did not fit: call palace_standards."
            )
        if limited := sum(bool(each.required and each.paths) for each in standards):
            lines.append(f"{limited} required standards cover only some files, and come before you write one.")
        return "\n".join(lines)

    def acknowledge(self, tokens: list[str]) -> list[str]:
        """Returns the tokens that count for nothing here."""
        before = len(self._receipts.covered)
        refused = [token for token in tokens[:100] if not self._receipts.accept(token)]
        if len(self._receipts.covered) > before:
            self._talk.marks.take("refusals", self._talk.key)
            self._talk.record("acknowledged")
        return refused

    def refusal(self, paths: list[str], room: int = ROOM) -> str:
        """Why an action that writes `paths` may not run yet; empty if it may."""
        talk = self._talk
        if self._mode == "off" or not (due := self._due(paths)) or not talk.journal.usable:
            return ""
        count, last = talk.marks.get("refusals", talk.key, (0, 0))
        if self._mode == "strict" and count < _PATIENCE:
            text = self._pack(due, room, strict=True)
            if time.time() - last >= _BATCH_SECONDS:
                talk.marks.put("refusals", {talk.key: (count + 1, time.time())})
            # With nowhere to record an acknowledgment, the gate could never open.
            return (
                f"Palace: before you act, read and acknowledge these required standards.\n\n{text}"
                * talk.journal.usable
            )
        if self._mode == "strict":
            if talk.first_time("gave way"):
                talk.record("unacknowledged")
                talk.reply.notices.append(
                    f"Palace: the agent did not acknowledge the required standards after {_PATIENCE} refusals, "
                    "so the gate has opened. Its actions are still checked."
                )
            due = [standard for standard in due if talk.first_time(f"shown {standard.digest}")]
        if not due:
            return ""
        text = f"Palace: these required standards apply too.\n\n{self._pack(due, room - 1500, strict=False)}"
        present = {standard.key for standard in talk.scope.standards if not standard.paths}
        if self._mode == "deliver" and any(standard.key not in present for standard in due):
            # Context only reaches the model after the call, which is too late for a first write.
            return f"{text}\n\nNow make the same call again, keeping to these." * talk.journal.usable
        talk.reply.context.append(text)
        return ""
