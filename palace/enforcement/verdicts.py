"""Turn violations into a refusal or a warning."""

from palace import files
from palace.enforcement.waivers import Waivers
from palace.standards.conversation import Conversation
from palace.standards.validation import Outcome, Violation

_SHOWN = 5


def identity(violation: Violation) -> str:
    """The same for one finding, wherever its line moves."""
    return files.fingerprint(violation.rule.id, violation.file, violation.finding.evidence)


def explain(talk: Conversation, violations: list[Violation], room: int = 4000) -> str:
    paragraphs: list[str] = []
    for each in violations[:_SHOWN]:
        standard = each.standard
        paragraph = (
            f"Rule {each.rule.id}, from “{standard.title[:80]}”: {each.rule.text[:400]}\n"
            f"Found: {each.finding.actual[:200]}{f' ({each.place[-200:]})' * bool(each.place)}\n"
            f"Fix: {each.fix[:400]}\n"
            f"Note: {standard.key[-150:]} {talk.scope.rulebook.link_to(standard.vault, standard.path)[:500]}"
        )
        room -= len(paragraph.encode("utf-8", "replace"))
        if room < 0 and paragraphs:
            break
        paragraphs.append(paragraph)
    more = len(violations) - len(paragraphs)
    return "\n\n".join(paragraphs + [f"And {more} more; palace_standards_validate lists them all."] * bool(more))


def record(talk: Conversation, kind: str, violations: list[Violation], **data: str) -> None:
    """One event for each rule, however often one action breaks it. Each stays open until it is fixed."""
    from palace.redact import excerpt, is_sensitive

    by_rule = {each.rule.id: each for each in reversed(violations)}
    entries = {
        identity(each): {
            "standard": each.standard.key,
            "rule": each.rule.id,
            "file": each.file or "",
            "found": "" if each.file and is_sensitive(each.file) else excerpt(each.finding.actual, 120),
        }
        for each in by_rule.values()
    }
    if entries:
        talk.record(kind, *entries.values(), **data)
        # A later command mends a blocked one if it runs the same program, or one that the rule names.
        about = {identity(each): _words_about(each) for each in by_rule.values()}
        talk.marks.put(
            f"open {talk.session}",
            {key: entry | {"kind": kind, "about": about[key], **data} for key, entry in entries.items()},
        )


def _words_about(violation: Violation) -> list[str]:
    program = violation.finding.actual.partition(" ")[0] if violation.check["check"] == "command" else "git"
    return [program, *(word.strip("`.,;") for word in f"{violation.rule.text[:400]} {violation.fix[:200]}".split())]


def settle(talk: Conversation, key: str) -> None:
    if entry := talk.marks.take(f"open {talk.session}", key):
        talk.record("fixed", standard=entry["standard"], rule=entry["rule"])


def unsilenced(talk: Conversation, waivers: Waivers, violations: list[Violation]) -> list[Violation]:
    if not violations:
        return []
    quiet = talk.marks.names(f"silenced {talk.session}")
    quiet |= {rule for rule in {each.rule.id for each in violations} if waivers.is_muted(rule)}
    return [each for each in violations if each.rule.id not in quiet and identity(each) not in quiet]


def silence(talk: Conversation, violations: list[Violation]) -> None:
    """What the user allowed is not raised again at the end of the turn."""
    talk.marks.put(f"silenced {talk.session}", {identity(each): True for each in violations if each.file})
    for each in violations:
        talk.marks.take(f"open {talk.session}", identity(each))


def unwarned(talk: Conversation, violations: list[Violation]) -> list[Violation]:
    return [each for each in violations[:50] if talk.first_time(f"warned {identity(each)}")]


def report_unchecked(talk: Conversation, outcome: Outcome, also: str = "") -> None:
    """A check that did not run lets the action through, and says so."""
    messages = [*map(str, outcome.problems[:3]), *[also] * bool(also)]
    if fresh := [message[:400] for message in messages if talk.first_time(f"unchecked {files.fingerprint(message)}")]:
        text = "Palace: " + " ".join(fresh)
        talk.reply.context.append(text)
        talk.reply.notices += [text] * bool(outcome.required_missed or also)
