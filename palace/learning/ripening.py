"""The hook's step from a sighting to a note. The vaults are opened only when a lesson is due."""

from palace.conversation.state import Conversation
from palace.journal.sightings import Signal
from palace.learning import lessons


def promote_if_due(conversation: Conversation, lesson: str, signal: Signal) -> bool:
    """Returns whether a note was written."""
    if not lessons.is_due(conversation.journal, lesson, signal, conversation.scope.name):
        return False
    from palace.learning.promotion import note_of, promote
    from palace.standards.library import Library

    library = Library(conversation.journal)
    if not (told := promote(library, conversation.scope.project, lesson)):
        return False
    conversation.tell_user(told)
    if signal == "explicit" and (note := note_of(library, lesson)) and not note.active:
        conversation.tell_agent(
            f"Palace: the user has now said this in three conversations: “{note.summary}” If it is a lasting rule, "
            "store it with palace_capture: one sentence that stands alone, a `check` if a program can judge it, "
            f"and `replaces: {note.path}`. If it is not, do nothing."
        )
    return True
