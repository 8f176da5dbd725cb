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


GO_ON = Reply()
