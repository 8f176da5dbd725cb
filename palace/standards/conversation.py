"""One agent's conversation, as the hook sees it, and what Palace has to say in it."""

from typing import Any

from palace.journal import Journal
from palace.standards.rulebook import Scope


class Reply:
    def __init__(self) -> None:
        self.refusal = ""  # Stops the tool call.
        self.send_back = ""  # Stops the turn from ending.
        self.context: list[str] = []  # For the model.
        self.notices: list[str] = []  # For the user.


class Conversation:
    def __init__(
        self, journal: Journal, scope: Scope, client: str, session: str, agent_id: str = "", agent_type: str = ""
    ) -> None:
        self.journal, self.marks, self.scope = journal, journal.marks, scope
        self.session = session
        self.key = f"{session}/{agent_id}"  # Subagents share their parent's session, but not its context.
        self.agent = f"{client}/{agent_type or 'subagent'}" if agent_id else client
        self.root = scope.project.root if scope.project else ""
        self.reply = Reply()

    def first_time(self, what: str) -> bool:
        """True once in a conversation. With no journal, always: repeating beats silence."""
        return self.marks.add(f"said {self.key}", what) or not self.journal.usable

    def record(self, kind: str, *entries: dict[str, Any], **data: Any) -> None:
        turn = self.marks.get("turn", self.session, {})
        shared = {"session": self.session, "agent": self.agent, "project": self.scope.name}
        self.journal.record(kind, *entries, **shared, category=turn.get("category", "other"), **data)


def leave_notice(journal: Journal, text: str) -> None:
    """Keep a message for the user until a hook can show it."""
    journal.marks.put("notice", {text: True})


def take_notices(journal: Journal) -> list[str]:
    return [text for text in journal.marks.all("notice") if journal.marks.take("notice", text)]
