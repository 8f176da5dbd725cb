"""What Palace says to one event of a conversation."""

from collections.abc import Sequence
from typing import NamedTuple

SEND_BACK = "Palace: the work is not finished yet."


class Reply(NamedTuple):
    refusal: str = ""  # Stops the tool call.
    question: str = ""  # The call runs only if the user agrees.
    send_back: str = ""  # Stops the turn from ending.
    context: Sequence[str] = ()  # For the model.
    notices: Sequence[str] = ()  # For the user.

    def all_for_the_agent(self) -> str:
        """For a client that shows a hook's message to nobody: the agent is asked to pass the notices on."""
        return "\n\n".join([*self.context, *(f"Tell the user: {notice}" for notice in self.notices)])


GO_ON = Reply()
