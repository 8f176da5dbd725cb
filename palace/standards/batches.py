"""Changes to the checks of one note, which wait together for one yes.

A batch names rules and not lines, so it still applies after other edits to its note.
"""

import time
from collections.abc import Collection
from typing import Any

from palace import files
from palace.checks.schema import JUDGEMENT
from palace.errors import PalaceError, one_of
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import Batch, BatchItem, BatchOrigin, TriedCheck
from palace.standards import changes, check_notes, editing, rewriting, trial_results
from palace.standards.changes import NoteChange
from palace.standards.editing import EditableNote
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.vault import write
from palace.vault.note import Note

_RULE_CHARACTERS = 300
_SHORT_CHARACTERS = 100
_MAX_SAMPLES = 3
REASONS: dict[BatchOrigin, str] = {
    "agent": "changes the checks of a required standard",
    "source": "goes with a change to its rule file",
    "trial": "lets checks block that most recent commits would break",
    "corrections": "checks a rule that you had to correct",
}


def id_of(batch: Batch) -> str:
    """It changes with the contents, so that a yes is for what was shown."""
    return files.fingerprint(
        batch["standard"], batch["origin"], *(item["rule_id"] + str(item["blocks"]) for item in batch["items"])
    )[:8]


def waiting(journal: Journal) -> dict[str, Batch]:
    return {id_of(batch): batch for batch in slots.BATCHES.all(journal).values()}


def items_of(journal: Journal, standard: str, origin: BatchOrigin) -> list[BatchItem]:
    batch = slots.BATCHES.get(journal, f"{origin} {standard}")
    return batch["items"] if batch else []


def keep(journal: Journal, standard: str, origin: BatchOrigin, items: list[BatchItem], blank: str = "") -> str:
    """Make these the note's batch, and return its id. Of two items for one rule, the later counts."""
    batch = Batch(
        standard=standard, origin=origin, items=list({item["rule_id"]: item for item in items}.values()), at=time.time()
    )
    if blank:
        batch["blank"] = blank
    if items:
        slots.BATCHES.put(journal, f"{origin} {standard}", batch)
    else:
        slots.BATCHES.take(journal, f"{origin} {standard}")
    journal.insist()
    return id_of(batch)


def add(journal: Journal, standard: Standard, origin: BatchOrigin, items: list[BatchItem]) -> str:
    """Put these into the note's batch, and return its id."""
    blank = check_notes.blank_text(standard) if standard.follows else ""
    return keep(journal, standard.key, origin, items_of(journal, standard.key, origin) + items, blank)


def describe(standard: str, items: list[BatchItem]) -> str:
    lines = [standard]
    for item in items:
        lines += ["", f"{item['rule_id']}  {item['text'][:_RULE_CHARACTERS]}"]
        if item["was"]:
            lines.append(f"    now:   {item['was']}")
        for check in item.get("tried") or [TriedCheck(reading=item["reading"], trial=item["trial"])]:
            lines += [f"    {line}" for line in trial_results.lines_about(check, _MAX_SAMPLES)]
        lines += [f"    clash: {clash}" for clash in item.get("clashes", ())]
    return "\n".join(lines)


def chosen(items: list[BatchItem], drop: Collection[str], warn: Collection[str]) -> list[BatchItem]:
    """Without the dropped ones, and with those that are only to warn."""
    ids = [item["rule_id"] for item in items]
    if unknown := {*drop, *warn} - {*ids}:
        raise one_of("rule id", min(unknown), ids)
    kept = []
    for item in items:
        if item["rule_id"] in warn:
            blocks = [{**block, "outcome": "warn"} for block in item["checks"]]
            kept.append(item | {"blocks": blocks, "removes": False} if blocks else item)
        elif item["rule_id"] not in drop:
            kept.append(item)
    return kept


def made_for(text: str, items: list[BatchItem]) -> list[BatchItem]:
    """Each item notes its rule's blocks in this text, so that it never replaces one that was written later."""
    blocks = EditableNote(text).blocks()
    return [item | {"replaces": blocks.get(item["rule_id"], [])} for item in items]


def still_fitting(text: str, items: list[BatchItem]) -> list[BatchItem]:
    note = EditableNote(text)
    blocks = note.blocks()
    takes_any_rule = bool(Note("", text).get("follows"))
    return [
        item
        for item in items
        if (note.has(item["rule_id"]) or (takes_any_rule and not item["removes"]))
        and item.get("replaces") in (None, blocks.get(item["rule_id"], []))
    ]


def applied(text: str, items: list[BatchItem]) -> str:
    """A note's text, with those of the items whose rules are as they were."""
    if not (items := still_fitting(text, items)):
        return text
    sources = {item["rule_id"]: list(map(editing.source_of, _blocks_of(item))) for item in items}
    text = check_notes.with_blocks(text, sources, {item["rule_id"]: item["text"] for item in items})
    for item in items:
        if item["removes"]:
            text = EditableNote(text).without_rule(item["rule_id"])
    return text


def _blocks_of(item: BatchItem) -> list[dict[str, Any]]:
    """An item that Palace 1.1 left waiting may have only the checks that it would infer."""
    return item["blocks"] or item["checks"] or [{"check": JUDGEMENT}]


def change_for(library: Library, standard: Standard, items: list[BatchItem], why: str) -> NoteChange:
    text, version = rewriting.text_of(library, standard)
    return NoteChange(standard.vault, standard.path, version, applied(text, items), why)


def accept(library: Library, batch: Batch, drop: Collection[str] = (), warn: Collection[str] = ()) -> str:
    items = chosen(batch["items"], drop, warn)
    key = batch["standard"]
    alias, _, path = key.partition(":")
    is_there = library.rulebook.find(key) is not None
    if not (is_there or batch.get("blank")):
        raise PalaceError(f"{key} is gone, or no longer a standard. Restore it, or reject this change.")
    vault = library.vault(alias)
    with write.locked(vault.root):
        text, version = changes.open_note(vault, path) if is_there else (batch["blank"], None)
        fitting = still_fitting(text, items)
        changes.apply(library, NoteChange(alias, path, version, applied(text, fitting), "the user approved its checks"))
    reject(library.journal, batch)
    stale = [f"“{item['text'][:_SHORT_CHARACTERS]}”" for item in items if item not in fitting]
    left_out = f" Left out, since the rule or its check has changed meanwhile: {', '.join(stale)}." if stale else ""
    return f"Approved {len(items) - len(stale)} of {len(batch['items'])} for {key}.{left_out}"


def reject(journal: Journal, batch: Batch) -> None:
    keep(journal, batch["standard"], batch["origin"], [])
