"""Tell where the user has already spoken for what a rule would stop, so that they are asked about it instead."""

import posixpath
from collections.abc import Iterator
from typing import Any, cast

from palace.checks.rule_objects import longest_word
from palace.checks.shell.commands import Command, parse_pattern
from palace.checks.subjects import Branch, Commit, File
from palace.conversation.state import Conversation
from palace.decision.verdict import Violation
from palace.enforcement.listening import hashed
from palace.english.requests import stems_in
from palace.journal import slots
from palace.journal.records import UsersWord
from palace.standards.likeness import stance

SAYS_NOTHING = stems_in("git run npm pnpm yarn bun uv make just mise go cargo exec python m file")
_COMMON_FLAGS = stems_in("force all hard global delete recursive yes interactive")


def _names_of_command(pattern: str) -> Iterator[set[str]]:
    wanted = parse_pattern(pattern.rpartition(" | ")[2])
    flags = stems_in(" ".join(wanted.options))
    act = stems_in(" ".join(wanted.operands)) or stems_in(wanted.program)
    yield flags if flags and not flags <= _COMMON_FLAGS else act | flags
    yield stems_in(pattern)


def _names_of(violation: Violation) -> Iterator[set[str]]:
    """The sets of words, any one of which names the banned action."""
    subject = violation.subject
    yield stance(violation.rule.text.partition(". ")[0]).opposes - SAYS_NOTHING
    if isinstance(subject, Command):
        for pattern in filter(subject.fits, cast(dict[str, Any], violation.check).get("forbid", ())):
            yield from _names_of_command(pattern)
        yield stems_in(" ".join(subject.words)) if subject.options or "forbid" in violation.check else set()
    elif isinstance(subject, Branch):
        yield stems_in(subject.name if subject.action == "create" else f"{subject.action} {subject.name}")
    elif isinstance(subject, Commit):
        yield stems_in(subject.message or "") | stems_in("message")
    elif isinstance(subject, File) and violation.check["check"] in ("path", "filename"):
        verb = {"stage": "commit", "delete": "delete"}.get(subject.action or "", "")
        yield stems_in(f"{verb} {posixpath.basename(subject.path.rstrip('/'))}")
    elif isinstance(subject, File) and violation.finding.line:
        banned = violation.finding.evidence.partition("(")[0]
        # An everyday word, such as "any" or "print", is in many a request by chance.
        is_distinct = len(stems_in(banned)) > 1 or longest_word(banned) != longest_word(banned).lower()
        yield stems_in(banned) if is_distinct else set()


def word_of(conversation: Conversation) -> UsersWord:
    """What the user has said in this turn."""
    word = slots.USERS_WORD.get(conversation.journal, conversation.session)
    return word or UsersWord(answered=[], asked=[], declined=[])


def speaks_for(word: UsersWord, violation: Violation) -> bool:
    """Whether the user has answered a refusal by this rule, or asked for what it bans."""
    if violation.rule.id in word["answered"]:
        return True
    names = [hashed(stems) for stems in _names_of(violation) if stems]
    return any(name <= set(wish) for name in names for wish in word["asked"])
