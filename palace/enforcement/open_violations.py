"""Keep each violation that was raised open until it is fixed or allowed."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from palace import files
from palace.checks.shell.commands import Command
from palace.checks.subjects import Branch, Commit, PullRequest, Subject, Work
from palace.conversation.state import Conversation
from palace.decision.verdict import Violation
from palace.journal import slots
from palace.redact import excerpt, is_sensitive

if TYPE_CHECKING:
    from palace.journal.events import Details
    from palace.journal.records import OpenViolation

_FOUND_CHARACTERS = 120
_RULE_CHARACTERS = 400
_FIX_CHARACTERS = 200
_MAX_WARNINGS = 50
_DEEDS: dict[str, tuple[str, ...]] = {
    "create": ("git switch", "git checkout", "git branch"),
    "commit": ("git commit",),
    "push": ("git push",),
    "pr": ("gh pr",),
}


def identity(violation: Violation) -> str:
    """The same for one finding, wherever its line moves."""
    return files.fingerprint(violation.rule.id, violation.file, violation.finding.evidence)


def record(
    conversation: Conversation, kind: Literal["blocked", "warned"], violations: list[Violation], occasion: "Details"
) -> None:
    """Open the violations, with one event for each rule, however often one action breaks it."""
    first_of_rule = {violation.rule.id: violation for violation in reversed(violations)}
    for violation in first_of_rule.values():
        file = violation.file or ""
        is_secret = bool(file) and is_sensitive(file)
        found = "" if is_secret else excerpt(violation.actual, _FOUND_CHARACTERS)
        details: Details = {"standard": violation.standard.key, "rule": violation.rule.id, "file": file, "found": found}
        conversation.under(violation.scope).record(kind, occasion | details)
        opened: OpenViolation = {
            "standard": violation.standard.key,
            "rule": violation.rule.id,
            "file": file,
            "found": found,
            "kind": kind,
            "about": _menders(violation),
        }
        if "when" in occasion:
            opened["when"] = occasion["when"]
        slots.OPEN_VIOLATIONS.of(conversation.session).put(conversation.journal, identity(violation), opened)


def _deed_of(command: Command) -> str:
    return f"{command.family} {command.subcommand}".strip()


def _refused_deeds(subject: Subject) -> tuple[str, ...]:
    if isinstance(subject, Command):
        return (_deed_of(subject),)
    if isinstance(subject, Work):
        return _DEEDS.get(subject.moment, ())
    if isinstance(subject, Branch):
        return _DEEDS[subject.action]
    if isinstance(subject, Commit):
        return _DEEDS["commit"]
    return _DEEDS["pr"] if isinstance(subject, PullRequest) else ()


def _menders(violation: Violation) -> list[str]:
    """What a later command may do to mend a refused one: the same deed, or what the rule says to use instead."""
    deeds = _refused_deeds(violation.subject)
    if not isinstance(violation.subject, Command):
        return list(deeds)
    advice = f"{violation.rule.text[:_RULE_CHARACTERS]} {violation.fix[:_FIX_CHARACTERS]}"
    named = re.findall(r"(?:`|\b(?i:use) )([\w-]+)(?: ([a-z][\w-]*))?", advice)
    own = violation.subject.family
    return [*deeds, *(f"{program} {then}" if program == own else program for program, then in named)]


def still_open(conversation: Conversation) -> dict[str, "OpenViolation"]:
    return slots.OPEN_VIOLATIONS.of(conversation.session).all(conversation.journal)


def settle(conversation: Conversation, key: str) -> None:
    if fixed := slots.OPEN_VIOLATIONS.of(conversation.session).take(conversation.journal, key):
        conversation.record("fixed", {"standard": fixed["standard"], "rule": fixed["rule"]})


def settle_retried(conversation: Conversation, written: set[str | None], succeeded: list[Command]) -> None:
    """Count a blocked action as fixed once the agent has done it another way."""
    deeds = {name for command in succeeded for name in (command.family, _deed_of(command))}
    for key, raised in still_open(conversation).items():
        was_refused = raised["kind"] == "blocked" and "when" not in raised
        is_retried = raised["file"] in written if raised["file"] else not deeds.isdisjoint(raised["about"])
        if was_refused and is_retried:
            settle(conversation, key)


def allow(conversation: Conversation, violations: Iterable[Violation]) -> None:
    """Close what the user has allowed, so that it is not raised again at the end of the turn."""
    for violation in violations:
        if violation.file:
            slots.SILENCED.of(conversation.session).put(conversation.journal, identity(violation), True)
        slots.OPEN_VIOLATIONS.of(conversation.session).take(conversation.journal, identity(violation))


def unsilenced(conversation: Conversation, violations: list[Violation]) -> list[Violation]:
    """Without those that the user has allowed, or whose lesson they have contradicted in this session."""
    quiet = slots.SILENCED.of(conversation.session).keys(conversation.journal) if violations else set()
    return [violation for violation in violations if quiet.isdisjoint((violation.rule.id, identity(violation)))]


def unwarned(conversation: Conversation, violations: list[Violation]) -> list[Violation]:
    """Those that the conversation has not been warned of. From now on it has."""
    first_few = violations[:_MAX_WARNINGS]
    return [violation for violation in first_few if conversation.first_time(f"warned {identity(violation)}")]
