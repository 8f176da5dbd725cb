"""One agent's conversation, as the hook sees it."""

from typing import TYPE_CHECKING, NamedTuple

from palace.config import Config
from palace.journal import slots
from palace.journal.database import Journal
from palace.places import Places
from palace.standards.scope import Scope
from palace.tracking.session import Session

if TYPE_CHECKING:
    from palace.journal.events import Details, EventKind


class Conversation(NamedTuple):
    journal: Journal
    scope: Scope
    places: Places
    session: str
    key: str  # Subagents share their parent's session, but not its context.
    agent: str  # The client, and the kind of subagent.
    # What is remarked along the way. Whether the agent is stopped is never decided through these.
    for_agent: list[str]
    for_user: list[str]

    @property
    def config(self) -> Config:
        return self.scope.stored.config

    @property
    def root(self) -> str:
        return self.scope.root

    @property
    def tracked(self) -> Session:
        """The session, as change tracking knows it."""
        return Session(self.session, self.journal, self.places)

    def under(self, scope: Scope) -> "Conversation":
        """The same conversation, under the rules of another project, or of none."""
        return self._replace(scope=scope)

    def tell_agent(self, *texts: str) -> None:
        self.for_agent.extend(texts)

    def tell_user(self, *texts: str) -> None:
        self.for_user.extend(texts)

    def first_time_this_turn(self, what: str) -> bool:
        turn = slots.TURN.get(self.journal, self.session)
        return self.first_time(f"{what} {turn['at'] if turn else ''}")

    def first_time(self, what: str) -> bool:
        """True once in a conversation. With no journal, always: repeating beats silence."""
        return slots.SAID.of(self.key).add(self.journal, what, True) or not self.journal.usable

    def has_said(self, what: str) -> bool:
        return bool(slots.SAID.of(self.key).get(self.journal, what))

    def claim_project(self) -> None:
        """Tell the server whose work is meant in this project."""
        slots.ACTIVE_SESSION.put(self.journal, self.root, self.session)

    def columns(self) -> "Details":
        return {"session": self.session, "agent": self.agent, "project": self.scope.name}

    def record(self, kind: "EventKind", *entries: "Details") -> None:
        """Add one event for each entry."""
        from palace.journal import events  # A call that passes records nothing.

        turn = slots.TURN.get(self.journal, self.session)
        shared = self.columns() | {"category": turn["category"] if turn else "other"}
        events.record(self.journal, kind, *(shared | entry for entry in entries))


def leave_notice(journal: Journal, text: str, about: str = "") -> None:
    """Keep a message for the user until a hook can show it. One `about` a waiting change lapses with that."""
    slots.NOTICES.put(journal, text, about or True)


def _still_holds(journal: Journal, about: bool | str | None) -> bool:
    if isinstance(about, str):
        return bool(slots.BATCHES.get(journal, about) or slots.AWAITING.get(journal, about))
    return bool(about)


def take_notices(journal: Journal) -> list[str]:
    return [text for text in slots.NOTICES.all(journal) if _still_holds(journal, slots.NOTICES.take(journal, text))]
