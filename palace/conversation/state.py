"""One agent's conversation, as the hook sees it, and what Palace has to say in it."""

from typing import TYPE_CHECKING

from palace import files
from palace.journal import slots
from palace.journal.database import Journal
from palace.places import Places
from palace.project import Project
from palace.standards.rulebook import Scope

if TYPE_CHECKING:
    from palace.git import Git
    from palace.journal.events import Details, EventKind
    from palace.standards.library import Library

SEND_BACK = "Palace: the work is not finished yet."


class Reply:
    def __init__(self) -> None:
        self.refusal = ""  # Stops the tool call.
        self.allowed = False  # The user let this very call through.
        self.can_ask = False  # Whether the client would put a question to the user.
        self.question = ""  # The call runs only if the user agrees.
        self.send_back = ""  # Stops the turn from ending.
        self.context: list[str] = []  # For the model.
        self.notices: list[str] = []  # For the user.


class Conversation:
    def __init__(
        self, journal: Journal, scope: Scope, client: str, session: str, agent_id: str = "", agent_type: str = ""
    ) -> None:
        self.journal, self.scope = journal, scope
        self.config = scope.rulebook.config
        self.session = session
        self.key = f"{session}/{agent_id}"  # Subagents share their parent's session, but not its context.
        self.agent = f"{client}/{agent_type or 'subagent'}" if agent_id else client
        self.root = scope.project.root if scope.project else ""
        self.reply = Reply()
        self.library: Library | None = None  # Only where the vaults were read for this event.
        self.places = Places(scope.project, self.not_checked)

    def elsewhere(self, project: Project | None) -> "Conversation":
        """The same conversation, under the rules of another project, or of none."""
        if project == self.scope.project:
            return self
        other = Conversation.__new__(Conversation)
        # A command in a scratch folder is still in the languages that the agent works in.
        scope = Scope(self.scope.rulebook, project, () if project else self.scope.languages())
        vars(other).update(vars(self), scope=scope, root=project.root if project else "")
        return other

    def git(self, folder: str) -> "Git":
        from palace.git import HOOK_SECONDS, Git

        return Git(folder, HOOK_SECONDS, self.not_checked)

    def not_checked(self, what: str) -> None:
        """Tell the user, once a turn."""
        if self.first_time_this_turn(f"unchecked {files.fingerprint(what)}"):
            self.reply.notices.append(f"Palace: {what}")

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


def leave_notice(journal: Journal, text: str) -> None:
    """Keep a message for the user until a hook can show it."""
    slots.NOTICES.put(journal, text, True)


def take_notices(journal: Journal) -> list[str]:
    return [text for text in slots.NOTICES.all(journal) if slots.NOTICES.take(journal, text)]
