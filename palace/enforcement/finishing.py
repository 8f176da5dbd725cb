"""The end of a turn: check what was really changed, and whether the quality gates are met."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

from palace import files
from palace.checks import engine, gather
from palace.checks.subjects import File
from palace.conversation.state import SEND_BACK, Conversation
from palace.conversation.work import ChangeTimes, QualityGate, change_times, lasting_changes
from palace.enforcement import verdicts
from palace.enforcement.waivers import Waivers
from palace.git import GitFailed
from palace.journal import clock, slots
from palace.journal.records import ChangedFile
from palace.standards.rulebook import Scope
from palace.standards.validation import Violation, validate

Evaluate = Callable[[Scope, ChangeTimes], list[QualityGate]]
Author = Literal["wrote", "generated"]
_AUTHORS: tuple[Author, ...] = ("wrote", "generated")


class _Found(NamedTuple):
    written: list[Violation]  # By the agent itself.
    generated: list[Violation]  # By a program that it ran.


def _subject(root: str, path: str, record: ChangedFile) -> File | None:
    absolute = os.path.join(root, path)
    if not os.path.lexists(absolute):
        return File(path, "delete") if record["existed"] and not record["stamp"] else None
    file = gather.from_disk(root, path, "modify" if record["existed"] else "create", decode=files.decode_utf8)
    if file.is_binary:
        return File(path, file.action)  # It has no lines to check.
    as_left = list(files.stamp(absolute) or ()) == record["stamp"]
    return file if file.unreadable or as_left or record["wrote"] else None


class _Authorship:
    """Says whose a violation is. Each line that was added accounts for one violation of a rule."""

    def __init__(self, records: dict[str, ChangedFile], subjects: dict[str, File]) -> None:
        self._records, self._subjects = records, subjects
        self._lines: dict[str, list[int]] = {}
        self._unclaimed: dict[tuple[str, str, Author], Counter[int]] = {}

    def of(self, violation: Violation) -> Author | None:
        """None if it was there before, or is the user's."""
        path, finding = violation.file or "", violation.finding
        record = self._records[path]
        if finding.line is None:
            if engine.reads_content(violation.check) and record["existed"]:
                return None
            return "wrote" if record["sure"] else "generated"
        if path not in self._lines:
            self._lines[path] = files.line_hashes(self._subjects[path].text) or []
        # With no old text, a change further down in a long match may be an edit inside an old violation.
        last_line = finding.last_line if self._subjects[path].before is not None else finding.line
        for author in _AUTHORS:
            unclaimed = self._unclaimed.setdefault((path, violation.rule.id, author), Counter(record[author]))
            for line in self._lines[path][finding.line - 1 : last_line]:
                if line and unclaimed[line] > 0:
                    unclaimed[line] -= 1
                    return author
        return None


def _give_old_texts(conversation: Conversation, records: dict[str, ChangedFile], subjects: dict[str, File]) -> None:
    """The committed text tells an edit inside an old violation from a new one, unless the agent committed it."""
    edited = [
        path for path, file in subjects.items() if file.text and records[path]["existed"] and records[path]["by_shell"]
    ]
    with suppress(GitFailed):
        blobs = conversation.git(conversation.root).blobs([f"HEAD:{path}" for path in edited], files.MAX_FILE_BYTES)
        for path, blob in zip(edited, blobs, strict=True):
            text = files.normalise((blob or b"").decode("utf-8", "replace"))
            if files.fingerprint(files.line_hashes(text)) == records[path]["original"]:
                subjects[path].before = text


def _add_violations(
    found: _Found, conversation: Conversation, records: dict[str, ChangedFile], waivers: Waivers
) -> None:
    flagged = verdicts.open_violations(conversation)
    subjects = {path: file for path, record in records.items() if (file := _subject(conversation.root, path, record))}
    _give_old_texts(conversation, records, subjects)
    assessment = validate(conversation.scope.about(subjects), list(subjects.values()))
    verdicts.report_unchecked(conversation, assessment)
    # An edit tool's call was judged on exactly what it added; a changed line may hold an older violation.
    unjudged = [
        violation
        for violation in assessment.violations
        if records[violation.file or ""]["by_shell"] or verdicts.identity(violation) in flagged
    ]
    authorship = _Authorship(records, subjects)
    # A submodule's file is seen from two projects.
    known = {(violation.rule.id, violation.finding.actual) for violation in found.written + found.generated}
    # Of equal lines, the later one is more often the new one.
    for violation in reversed(verdicts.unsilenced(conversation, waivers, unjudged)):
        if (violation.rule.id, violation.finding.actual) not in known and (author := authorship.of(violation)):
            (found.written if author == "wrote" else found.generated).insert(0, violation)


def _settle_mended(conversation: Conversation, found: _Found) -> None:
    present = set(map(verdicts.identity, found.written + found.generated))
    for key, raised in verdicts.open_violations(conversation).items():
        if raised["file"] and key not in present and (raised["kind"] == "warned" or raised.get("when") == "end"):
            verdicts.settle(conversation, key)


def _projects_changed(conversation: Conversation, since: float) -> list[Conversation]:
    records = slots.CHANGED_FILES.of(conversation.session).all(conversation.journal)
    paths = (path for path, record in records.items() if record["noted"] > since)
    owners = {owner.root: owner for path in paths for owner in conversation.places.owners(path)}
    return [there for there in map(conversation.elsewhere, owners.values()) if there.scope.enabled]


def end_turn(conversation: Conversation, evaluate: Evaluate, again: bool) -> list[QualityGate]:
    """`again` if the client says that the agent has already been sent back. Returns the gates."""
    journal, session = conversation.journal, conversation.session
    began = slots.TURN_ENDED.get(journal, session) or 0
    found, gates, unmet = _Found([], []), list[QualityGate](), list[QualityGate]()
    if not (projects := _projects_changed(conversation, began)):
        return []
    for there in projects:
        if (waivers := Waivers(journal, there.scope)).paused:
            continue
        records = lasting_changes(journal, session, there.root)
        _add_violations(found, there, records, waivers)
        this_turn = {path: at for path, at in change_times(records).items() if at > began}
        due = [gate for gate in evaluate(there.scope, change_times(records)) if "finish" in gate.before and this_turn]
        due = [gate._replace(fix=f"In {there.root}: {gate.fix}") for gate in due] if len(projects) > 1 else due
        gates += due
        unmet += [gate for gate in due if gate.is_unmet(this_turn) and not waivers.is_muted(gate.rule)]
    _settle_mended(conversation, found)
    errors = [violation for violation in found.written if violation.blocks]
    if again or not _send_back(conversation, errors, unmet):
        _let_go(conversation, errors, unmet)
    _warn(conversation, found)
    return gates


def _send_back(conversation: Conversation, errors: list[Violation], unmet: list[QualityGate]) -> bool:
    if slots.SENT_BACK.get(conversation.journal, conversation.session):
        return False
    errors = [error for error in errors if conversation.first_time(f"sent back {verdicts.identity(error)}")]
    # A gate with no rule is the registered task, which is asked for once.
    gates = [gate for gate in unmet if gate.required and (gate.rule or conversation.first_time(gate.evidence))]
    if errors or gates:
        slots.SENT_BACK.put(conversation.journal, conversation.session, True)
        verdicts.record(conversation, "blocked", errors, {"when": "end"})
        conversation.reply.send_back = _instructions(conversation, errors, gates)
    return bool(errors or gates)


def _let_go(conversation: Conversation, errors: list[Violation], unmet: list[QualityGate]) -> None:
    slots.TURN_ENDED.put(conversation.journal, conversation.session, clock.tick(conversation.journal))
    slots.SENT_BACK.take(conversation.journal, conversation.session)
    untold = [error for error in errors if conversation.first_time(f"remains {verdicts.identity(error)}")]
    conversation.reply.notices += [f"Palace: still broken: {_brief(error)}" for error in untold[:5]]
    conversation.reply.notices += [f"Palace: the gate {gate.told}" for gate in unmet[:5]]


def _warn(conversation: Conversation, found: _Found) -> None:
    mild = [violation for violation in found.written if not violation.blocks]
    warnings = verdicts.unwarned(conversation, mild + found.generated)
    verdicts.record(conversation, "warned", warnings, {})
    for warning in warnings[:5]:
        origin = " (a program wrote it, or you did)" if warning in found.generated else ""
        conversation.reply.notices.append(f"Palace: warning{origin}: {_brief(warning)}")


def _brief(violation: Violation) -> str:
    return f"{violation.location}: {violation.rule.text[:150]} (rule {violation.rule.id})"


def _instructions(conversation: Conversation, errors: list[Violation], gates: list[QualityGate]) -> str:
    parts = [SEND_BACK]
    if errors:
        parts += [
            "Your changes break required standards. Mend your own lines only.",
            verdicts.explain(conversation, errors),
        ]
    parts += [f"Gate {gate.told}"[:700] for gate in gates[:6]]
    rules = [error.rule.id for error in errors] + [gate.rule for gate in gates if gate.rule]
    way_out = f" The user can silence a rule with `palace mute {rules[0]}`." if rules else ""
    return "\n\n".join([*parts, f"If it cannot be done, say so plainly and stop.{way_out}"])
