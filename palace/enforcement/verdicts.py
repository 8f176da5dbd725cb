"""Turn violations into a refusal or a warning, and keep each open until it is fixed."""

from typing import Literal

from palace import files
from palace.checks.shell.commands import Command
from palace.conversation.state import Conversation
from palace.enforcement.waivers import Waivers
from palace.journal import slots
from palace.journal.events import Details
from palace.journal.records import OpenViolation
from palace.redact import excerpt, is_sensitive
from palace.standards.validation import Assessment, Violation

_SHOWN = 5


def identity(violation: Violation) -> str:
    """The same for one finding, wherever its line moves."""
    return files.fingerprint(violation.rule.id, violation.file, violation.finding.evidence)


def _paragraph(conversation: Conversation, violation: Violation) -> str:
    standard, rule = violation.standard, violation.rule
    where = f" ({violation.location[-200:]})" if violation.location else ""
    return (
        f"Rule {rule.id}, from “{standard.title[:80]}”: {rule.text[:400]}\n"
        f"Found: {violation.finding.actual[:200]}{where}\n"
        f"Fix: {violation.fix[:400]}\n"
        f"Note: {standard.key[-150:]} {conversation.scope.rulebook.link_to(standard.vault, standard.path)[:500]}"
    )


def explain(conversation: Conversation, violations: list[Violation], room: int = 4000) -> str:
    paragraphs: list[str] = []
    for violation in violations[:_SHOWN]:
        paragraph = _paragraph(conversation, violation)
        room -= len(paragraph.encode("utf-8", "replace"))
        if room < 0 and paragraphs:
            break
        paragraphs.append(paragraph)
    if more := len(violations) - len(paragraphs):
        paragraphs.append(f"And {more} more; palace_standards_validate lists them all.")
    return "\n\n".join(paragraphs)


def record(
    conversation: Conversation, kind: Literal["blocked", "warned"], violations: list[Violation], occasion: Details
) -> None:
    """One event for each rule, however often one action breaks it."""
    first_of_rule = {violation.rule.id: violation for violation in reversed(violations)}
    for violation in first_of_rule.values():
        standard, rule, file = violation.standard.key, violation.rule.id, violation.file or ""
        found = "" if file and is_sensitive(file) else excerpt(violation.finding.actual, 120)
        conversation.record(kind, occasion | {"standard": standard, "rule": rule, "file": file, "found": found})
        still_open = OpenViolation(
            standard=standard, rule=rule, file=file, found=found, kind=kind, about=_menders(violation)
        )
        if "when" in occasion:
            still_open["when"] = occasion["when"]
        slots.OPEN_VIOLATIONS.of(conversation.session).put(conversation.journal, identity(violation), still_open)


def _menders(violation: Violation) -> list[str]:
    """A later command mends a blocked one if it runs the same program, or one that the rule names."""
    program = violation.finding.actual.partition(" ")[0] if isinstance(violation.subject, Command) else "git"
    return [program, *(word.strip("`.,;") for word in f"{violation.rule.text[:400]} {violation.fix[:200]}".split())]


def open_violations(conversation: Conversation) -> dict[str, OpenViolation]:
    return slots.OPEN_VIOLATIONS.of(conversation.session).all(conversation.journal)


def settle(conversation: Conversation, key: str) -> None:
    if fixed := slots.OPEN_VIOLATIONS.of(conversation.session).take(conversation.journal, key):
        conversation.record("fixed", {"standard": fixed["standard"], "rule": fixed["rule"]})


def settle_retried(conversation: Conversation, written: set[str | None], programs: set[str]) -> None:
    """A blocked action counts as fixed once the agent has written that file, or run such a program, another way."""
    for key, blocked in open_violations(conversation).items():
        retried = blocked["file"] in written if blocked["file"] else not programs.isdisjoint(blocked["about"])
        if retried and blocked["kind"] == "blocked" and "when" not in blocked:
            settle(conversation, key)


def unsilenced(conversation: Conversation, waivers: Waivers, violations: list[Violation]) -> list[Violation]:
    if not violations:
        return []
    quiet = slots.SILENCED.of(conversation.session).keys(conversation.journal)
    quiet |= set(filter(waivers.is_muted, {violation.rule.id for violation in violations}))
    return [violation for violation in violations if quiet.isdisjoint((violation.rule.id, identity(violation)))]


def silence(conversation: Conversation, violations: list[Violation]) -> None:
    """What the user allowed is not raised again at the end of the turn."""
    journal, session = conversation.journal, conversation.session
    for violation in violations:
        if violation.file:
            slots.SILENCED.of(session).put(journal, identity(violation), True)
        slots.OPEN_VIOLATIONS.of(session).take(journal, identity(violation))


def unwarned(conversation: Conversation, violations: list[Violation]) -> list[Violation]:
    return [violation for violation in violations[:50] if conversation.first_time(f"warned {identity(violation)}")]


def report_unchecked(conversation: Conversation, assessment: Assessment, unreadable: str = "") -> None:
    """A check that did not run lets the action through, and says so."""
    messages = [str(problem)[:400] for problem in assessment.problems[:3]]
    fresh = [text for text in messages if conversation.first_time_this_turn(f"unchecked {files.fingerprint(text)}")]
    if fresh := list(filter(None, [*fresh, unreadable])):
        conversation.reply.context.append(text := f"Palace: {' '.join(fresh)}")
        if assessment.required_missed or unreadable:
            conversation.reply.notices.append(text)
