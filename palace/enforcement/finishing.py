"""The end of a turn: check what was really changed, and whether the gates are met."""

import os
import time
from collections import Counter

from palace import files
from palace.checks.engine import Subject
from palace.checks.subjects import File
from palace.enforcement import quality, verdicts
from palace.enforcement.calls import line_hashes
from palace.enforcement.tracking import Record, Tracker, lasting, work_in
from palace.enforcement.waivers import Waivers
from palace.standards import gather
from palace.standards.conversation import Conversation
from palace.standards.validation import Violation, validate


def _subject(root: str, path: str, record: Record) -> File | None:
    if not os.path.lexists(os.path.join(root, path)):
        return File(path, "delete") if record["existed"] and not record["stamp"] else None
    file = gather.from_disk(root, path, "modify" if record["existed"] else "create")
    if file.unreadable:  # A binary file has no lines to check.
        return File(path, file.action) if "binary" in file.unreadable else file
    return file if list(files.stamp(os.path.join(root, path)) or ()) == record["stamp"] or record["wrote"] else None


def _author(violation: Violation, record: Record, lines: list[int], unclaimed: dict[str, Counter[int]]) -> str | None:
    """`wrote`, `generated`, or None if the violation was there before or is the user's."""
    finding = violation.finding
    if finding.line is None:
        about_text = violation.check["check"] == "text"
        return None if about_text and record["existed"] else "wrote" if record["sure"] else "generated"
    for author in ("wrote", "generated"):
        counts = unclaimed.setdefault(f"{violation.file} {violation.rule.id} {author}", Counter(record[author]))
        for line in lines[finding.line - 1 : finding.last_line]:
            if line and counts[line] > 0:
                counts[line] -= 1
                return author
    return None


def _violations(talk: Conversation, by_path: dict[str, Record], waivers: Waivers) -> dict[str, list[Violation]]:
    flagged = talk.marks.names(f"open {talk.session}")
    subjects = {path: file for path, record in by_path.items() if (file := _subject(talk.root, path, record))}
    checked: list[Subject] = list(subjects.values())
    outcome = validate(talk.scope.about(subjects), checked)
    # An edit tool's call was judged on exactly what it added; a changed line may hold an older violation.
    outcome.violations = [
        each
        for each in outcome.violations
        if by_path[each.file or ""]["by_shell"] or verdicts.identity(each) in flagged
    ]
    verdicts.report_unchecked(talk, outcome)
    found: dict[str, list[Violation]] = {"wrote": [], "generated": []}
    unclaimed: dict[str, Counter[int]] = {}
    lines = {path: line_hashes(subjects[path].text) or [] for path in {each.file or "" for each in outcome.violations}}
    # Of equal lines, the later one is more often the new one.
    for each in reversed(verdicts.unsilenced(talk, waivers, outcome.violations)):
        path = each.file or ""
        if author := _author(each, by_path[path], lines[path], unclaimed):
            found[author].insert(0, each)
    return found


def end_turn(talk: Conversation, waivers: Waivers, again: bool) -> list[quality.GateState]:
    """`again` if the client says that the agent has already been sent back. Returns the gates."""
    tracker, marks, reply = Tracker(talk), talk.marks, talk.reply
    records = tracker.records()
    began = marks.get("ended", talk.session, 0)
    if not talk.root or not any(record["noted"] > began for record in records.values()):
        return []
    records = lasting(talk.root, records)
    found = _violations(talk, records, waivers)
    present = {verdicts.identity(each) for each in found["wrote"] + found["generated"]}
    for key, entry in marks.all(f"open {talk.session}").items():
        if entry["file"] and key not in present and (entry["kind"] == "warned" or entry.get("when") == "end"):
            verdicts.settle(talk, key)
    errors = [each for each in found["wrote"] if each.blocks]
    mild = verdicts.unwarned(talk, [each for each in found["wrote"] if not each.blocks] + found["generated"])
    verdicts.record(talk, "warned", mild)
    worked = work_in({path: record for path, record in records.items() if record["noted"] > began})
    gates = quality.evaluate(talk.journal, talk.scope, work_in(records), talk.session) if worked else []
    unmet = [
        gate for gate in gates if gate.state != "passed" and gate.concerns(worked) and not waivers.is_muted(gate.rule)
    ]
    may_send = not again and not marks.get("sent back", talk.session)
    new_errors = [each for each in errors if may_send and talk.first_time(f"sent back {verdicts.identity(each)}")]
    demanded = [
        gate for gate in unmet if may_send and gate.required and (gate.name != "spec" or talk.first_time(gate.evidence))
    ]
    if new_errors or demanded:
        marks.put("sent back", {talk.session: True})
        verdicts.record(talk, "blocked", new_errors, when="end")
        reply.send_back = _instructions(talk, new_errors, demanded)
    else:
        marks.put("ended", {talk.session: time.time()})
        marks.take("sent back", talk.session)
        told = [each for each in errors if talk.first_time(f"remains {verdicts.identity(each)}")]
        reply.notices += [f"Palace: still broken: {_brief(each)}" for each in told[:5]]
        reply.notices += [
            f"Palace: the gate “{gate.name}” is {gate.state}: {gate.evidence}. {gate.fix}" for gate in unmet[:5]
        ]
    for each in mild[:5]:
        origin = " (a program wrote it, or you did)" * (each in found["generated"])
        reply.notices.append(f"Palace: warning{origin}: {_brief(each)}")
    return gates


def _brief(violation: Violation) -> str:
    return f"{violation.place}: {violation.rule.text[:150]} (rule {violation.rule.id})"


def _instructions(talk: Conversation, errors: list[Violation], gates: list[quality.GateState]) -> str:
    parts = ["Palace: the work is not finished yet."]
    if errors:
        parts += ["Your changes break required standards. Mend your own lines only.", verdicts.explain(talk, errors)]
    parts += [f"Gate “{gate.name}” is {gate.state}: {gate.evidence}. {gate.fix}"[:700] for gate in gates[:6]]
    muted = [each.rule.id for each in errors[:1]] + [gate.rule for gate in gates if gate.rule]
    way_out = f" The user can silence a rule with `palace mute {muted[0]}`." if muted else ""
    return "\n\n".join([*parts, f"If it cannot be done, say so plainly and stop.{way_out}"])
