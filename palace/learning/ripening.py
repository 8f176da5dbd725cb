"""The hook's step from a sighting to a note. The vaults are opened only when a lesson is due."""

from palace.conversation.state import Conversation
from palace.journal.sightings import Signal
from palace.learning import lessons


def promote_if_due(conversation: Conversation, lesson: str, signal: Signal) -> bool:
    """Returns whether a note was written."""
    if not lessons.is_due(conversation.journal, lesson, signal, conversation.scope.name):
        return False
    from palace.learning.promotion import promote
    from palace.standards.library import Library

    if told := promote(Library(conversation.journal), conversation.scope.project, lesson):
        conversation.reply.notices.append(told)
    return bool(told)
