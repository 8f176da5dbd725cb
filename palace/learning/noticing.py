"""What the hook notices of the user: what they say, and what they undo."""

import os

from palace import files
from palace.learning.detection import own_words, stated_rule
from palace.standards.conversation import Conversation

# From how many conversations a signal's sightings must come to make a note. Behaviour is counted beforehand.
_ENOUGH = {"explicit": 3, "implicit": 3, "behaviour": 2}


def sight(talk: Conversation, lesson: str, signal: str, rule: str, quote: str) -> bool:
    """Record a sighting, and promote its lesson if it is due. Returns whether a note was written."""
    from palace.learning import sightings

    sightings.add(talk.journal, lesson, signal, talk.session, talk.scope.name, rule, quote)
    return promote_if_due(talk, lesson, signal)


def promote_if_due(talk: Conversation, lesson: str, signal: str) -> bool:
    from palace.learning import sightings

    seen = [
        each
        for each in sightings.of_lesson(talk.journal, lesson)
        if (each.signal, each.project) == (signal, talk.scope.name)
    ]
    decided = sightings.decision(talk.journal, lesson)
    if len({each.session for each in seen}) < _ENOUGH[signal] or talk.scope.name in decided.get("projects", ()):
        return False
    if decided and (signal != "explicit" or decided["status"] == "rejected"):
        return False
    from palace.learning.promotion import promote
    from palace.standards.library import Library

    told = promote(Library(talk.journal), talk.scope.project, lesson)
    talk.reply.notices += [told] * bool(told)
    return bool(told)


def notice_prompt(talk: Conversation, prompt: str, refused: str) -> bool:
    """`refused` is a command that the agent asked to run, and that never ran."""
    said = stated_rule(prompt)
    _silence_contraries(talk, said or own_words(prompt)[:300])
    if not said:
        return bool(refused) and _notice_refusal(talk, own_words(prompt)[:500], refused)
    from palace.learning import sightings
    from palace.redact import excerpt
    from palace.standards import likeness

    rule = excerpt(said, 300)
    if not likeness.stance(rule).topic:
        return False
    lesson = sightings.lesson_for(talk.journal, rule)
    known = next(
        ((each, own) for each in talk.scope.standards for own in each.rules if likeness.same(rule, own.text)), None
    )
    if known:
        talk.record("corrected", standard=known[0].key, rule=known[1].id, lesson=lesson)
        sightings.add(talk.journal, lesson, "explicit", talk.session, talk.scope.name, rule, said)
        return False
    talk.record("corrected", lesson=lesson)
    if sight(talk, lesson, "explicit", rule, said):
        return True
    if not sightings.decision(talk.journal, lesson) and talk.first_time(f"reminded {lesson}"):
        talk.reply.context.append(
            "Palace: if the user has just stated a lasting rule, and not a direction for this task alone, "
            "store it with palace_capture, so that they need not say it again."
        )
    return False


def _silence_contraries(talk: Conversation, said: str) -> None:
    learned = [each for each in talk.scope.rulebook.standards if each.is_lesson and each.triggers and not each.required]
    if learned and not said.rstrip().endswith("?"):
        from palace.standards import likeness

        contrary = [rule.id for each in learned for rule in each.rules if not likeness.may_agree(said, rule.text)]
        talk.marks.put(f"silenced {talk.session}", dict.fromkeys(contrary, True))


def _notice_refusal(talk: Conversation, said: str, refused: str) -> bool:
    from palace.checks.shell.commands import commands_in
    from palace.checks.shell.reader import Unparsable
    from palace.learning.habits import shape
    from palace.standards.prose.sentences import Marked
    from palace.standards.prose.things import as_command

    try:
        old = [shape(each) for each in commands_in(refused) if each.program not in ("cd", "")]
        named = [shape(commands_in(command)[0]) for each in Marked(said).mentions if (command := as_command(each))]
    except Unparsable:
        return False
    others = [each for each in named if not any(f"{own} ".startswith(f"{each} ") for own in old)]
    if not old or not others or said.rstrip().endswith("?"):
        return False
    rule = f"Use `{others[0]}`, not `{old[0]}`."
    return sight(talk, files.fingerprint(rule)[:8], "implicit", rule, said)


def notice_rewrites(talk: Conversation, rewritten: list[tuple[str, int]]) -> None:
    for file, lines in rewritten:
        from palace.redact import is_sensitive

        path = os.path.relpath(file, talk.root or "/").replace(os.sep, "/")
        if not is_sensitive(path) and not path.startswith(".."):
            rule = f"Ask the user before you change `{path}`; they tend to rewrite such edits."
            quote = f"The user undid or rewrote {lines} of the agent's lines in {path} within two minutes."
            sight(talk, files.fingerprint(talk.scope.name, rule)[:8], "implicit", rule, quote)
