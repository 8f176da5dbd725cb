"""What the hook notices of the user: what they say, and what they undo.

Most prompts hold nothing to learn, so whatever learning needs is imported only when one does.
"""

from typing import TYPE_CHECKING

from palace import files, spelling
from palace.conversation.state import Conversation
from palace.english.rivals import TOOL_NAMES
from palace.english.words import tokens
from palace.journal import slots
from palace.learning.detection import Message

if TYPE_CHECKING:
    from palace.journal.sightings import Signal


def _sight(conversation: Conversation, lesson: str, signal: "Signal", rule: str, quote: str) -> bool:
    """Record a sighting, and promote its lesson if it is due. Returns whether a note was written."""
    from palace.learning import lessons, ripening

    lessons.sight(conversation, lesson, signal, rule, quote)
    return ripening.promote_if_due(conversation, lesson, signal)


def notice_prompt(conversation: Conversation, prompt: str, unrun: list[str]) -> bool:
    """`unrun` are the commands that the agent asked to run, and that never ran. Returns whether a note was written."""
    journal, session = conversation.journal, conversation.session
    interrupted = slots.INTERRUPTED.get(journal, session) and slots.INTERRUPTED.take(journal, session)
    message = Message(prompt)
    _silence_contraries(conversation, message)
    if message.asks_to_remember:
        conversation.tell_agent(
            "Palace: the user wants this to be remembered. Store it with palace_capture, so that it holds in every "
            "later conversation and can be checked."
        )
    if message.rule:
        return _notice_rule(conversation, message.rule, reminds=not message.asks_to_remember)
    if refused := unrun[-1] if unrun else interrupted:
        return _notice_refusal(conversation, message.typed[:500], refused)
    return False


def _notice_rule(conversation: Conversation, said: str, reminds: bool) -> bool:
    from palace.learning import lessons
    from palace.redact import excerpt
    from palace.standards import likeness

    rule = excerpt(said, 300)
    if not likeness.stance(rule).topic:
        return False
    lesson = lessons.lesson_for(conversation.journal, rule)
    if known := lessons.rule_that_says(conversation.scope, rule):
        conversation.record("corrected", {"standard": known.standard.key, "rule": known.rule.id, "lesson": lesson})
        lessons.sight(conversation, lesson, "explicit", rule, said)
        return False
    conversation.record("corrected", {"lesson": lesson})
    if _sight(conversation, lesson, "explicit", rule, said):
        return True
    if reminds and not lessons.decision(conversation.journal, lesson) and conversation.first_time(f"reminded {lesson}"):
        conversation.tell_agent(
            "Palace: if the user has just stated a lasting rule, and not a direction for this task alone, "
            "store it with palace_capture, so that they need not say it again."
        )
    return False


def _silence_contraries(conversation: Conversation, message: Message) -> None:
    """A direction against a lesson silences it for this conversation. To mention its subject does not."""
    standards = conversation.scope.rulebook.standards
    learned = [standard for standard in standards if standard.is_lesson and standard.triggers and not standard.required]
    for said in message.directions if learned else ():
        from palace.standards import likeness

        rules = (rule for standard in learned for rule in standard.rules)
        contrary = [rule.id for rule in rules if not likeness.may_agree(said, rule.text)]
        slots.SILENCED.of(conversation.session).put_all(conversation.journal, dict.fromkeys(contrary, True))


def _notice_refusal(conversation: Conversation, said: str, refused: str) -> bool:
    if "`" not in said and TOOL_NAMES.isdisjoint(tokens(said)) and "git" not in said:
        return False  # It names no command, and loading the reader would spend the prompt's budget.
    from palace.checks.shell.commands import commands_in
    from palace.checks.shell.simple import Unparsable
    from palace.inference.phrase import Phrase
    from palace.inference.things import as_command
    from palace.learning.shapes import shape

    try:
        old = [shape(command) for command in commands_in(refused) if command.program not in ("cd", "")]
        named = [shape(commands_in(line)[0]) for line in map(as_command, Phrase.of(said).named) if line]
    except Unparsable:
        return False
    others = [new for new in named if not any(f"{own} ".startswith(f"{new} ") for own in old)]
    if not old or not others or said.rstrip().endswith("?"):
        return False
    rule = f"Use `{others[0]}`, not `{old[0]}`."
    return _sight(conversation, files.fingerprint(rule)[:8], "implicit", rule, said)


def notice_rewrites(conversation: Conversation, lines_by_file: dict[str, int]) -> None:
    for file, lines in lines_by_file.items():
        from palace.redact import is_sensitive

        path = spelling.from_folder(conversation.root or "/", file)
        if not is_sensitive(path) and not path.startswith(".."):
            rule = f"Ask the user before you change `{path}`; they tend to rewrite such edits."
            quote = f"The user undid or rewrote {lines} of the agent's lines in {path} within two minutes."
            _sight(conversation, files.fingerprint(conversation.scope.name, rule)[:8], "implicit", rule, quote)
