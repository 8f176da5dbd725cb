"""Put violations, and checks that did not run, into words for the agent."""

from palace import files
from palace.conversation.state import Conversation
from palace.decision.verdict import Verdict, Violation

_MAX_EXPLAINED = 5
_MAX_MISSES_TOLD = 3
# So that no one field of a violation crowds out the others.
_TITLE_CHARACTERS = 80
_KEY_CHARACTERS = 150
_SHORT_CHARACTERS = 200
_LONG_CHARACTERS = 400
_LINK_CHARACTERS = 500


def size(text: str) -> int:
    """As clients count it against their limit."""
    return len(text.encode("utf-8", "replace"))


def _paragraph(violation: Violation) -> str:
    standard = violation.standard
    rule = violation.rule
    where = f" ({violation.location[-_SHORT_CHARACTERS:]})" if violation.location else ""
    link = violation.scope.rulebook.link_to(standard.vault, standard.path)
    return (
        f"Rule {rule.id}, from “{standard.title[:_TITLE_CHARACTERS]}”: {rule.text[:_LONG_CHARACTERS]}\n"
        f"Found: {violation.actual[:_SHORT_CHARACTERS]}{where}\n"
        f"Fix: {violation.fix[:_LONG_CHARACTERS]}\n"
        f"Note: {standard.key[-_KEY_CHARACTERS:]} {link[:_LINK_CHARACTERS]}"
    )


def explain(violations: list[Violation], room: int) -> str:
    """A paragraph for each violation that fits in `room` bytes, and for the first in any case."""
    paragraphs: list[str] = []
    for violation in violations[:_MAX_EXPLAINED]:
        paragraph = _paragraph(violation)
        room -= size(paragraph)
        if room < 0 and paragraphs:
            break
        paragraphs.append(paragraph)
    if more := len(violations) - len(paragraphs):
        paragraphs.append(f"And {more} more; palace_standards_validate lists them all.")
    return "\n\n".join(paragraphs)


def tell_of_misses(conversation: Conversation, verdict: Verdict) -> None:
    """Tell the agent, once a turn, of each rule whose check did not run; and the user too, if one is required."""
    misses = [miss for miss in verdict.misses if miss.rule_id]
    messages = list(dict.fromkeys(str(miss.problem)[:_LONG_CHARACTERS] for miss in misses))[:_MAX_MISSES_TOLD]
    fresh = [text for text in messages if conversation.first_time_this_turn(f"unchecked {files.fingerprint(text)}")]
    if not fresh:
        return
    text = f"Palace: {' '.join(fresh)}"
    conversation.tell_agent(text)
    if any(miss.is_required for miss in misses):
        conversation.tell_user(text)
