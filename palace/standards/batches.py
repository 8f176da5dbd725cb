"""Changes to the checks of one note, which wait together for one yes.

A batch names rules and not lines, so it still applies after other edits to its note.
"""

import time
from collections.abc import Collection

from palace import files
from palace.errors import PalaceError, one_of
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import Batch, BatchItem, BatchOrigin
from palace.standards import changes, rewriting, trial_results
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import RETAINED_HEADING, Standard
from palace.standards.rewriting import EditableNote
from palace.vault import write

REASONS: dict[BatchOrigin, str] = {
    "agent": "changes the checks of a required standard",
    "source": "follows its rule file",
    "trial": "lets checks block that most recent commits would break",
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


def keep(journal: Journal, standard: str, origin: BatchOrigin, items: list[BatchItem]) -> str:
    """Make these the note's batch, and return its id. Of two items for one rule, the later counts."""
    batch = Batch(
        standard=standard, origin=origin, items=list({item["rule_id"]: item for item in items}.values()), at=time.time()
    )
    if items:
        slots.BATCHES.put(journal, f"{origin} {standard}", batch)
    else:
        slots.BATCHES.take(journal, f"{origin} {standard}")
    journal.insist()
    return id_of(batch)


def describe(standard: str, items: list[BatchItem]) -> str:
    lines = [standard]
    for item in items:
        lines += ["", f"{item['rule_id']}  {item['text'][:300]}"]
        if item["was"]:
            lines.append(f"    now:   {item['was']}")
        lines.append(f"    check: {item['reading']}")
        if trial := item["trial"]:
            lines.append(f"    trial: {trial_results.in_words(trial)}")
            lines += [f"           {sample['where']}: {sample['actual'][:100]}" for sample in trial["samples"][:3]]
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


def _still_fitting(text: str, items: list[BatchItem]) -> list[BatchItem]:
    note = EditableNote(text)
    blocks = note.blocks()
    return [
        item
        for item in items
        if note.has(item["rule_id"]) and item.get("replaces") in (None, blocks.get(item["rule_id"], []))
    ]


def applied(text: str, items: list[BatchItem]) -> str:
    """A note's text, with those of the items whose rules are as they were."""
    if not (items := _still_fitting(text, items)):
        return text
    sources = {item["rule_id"]: list(map(rewriting.source_of, item["blocks"])) for item in items}
    text = EditableNote(text).with_blocks(sources)
    for item in items:
        if item["removes"]:
            text = EditableNote(text).without_rule(item["rule_id"])
    if text.rstrip().endswith(RETAINED_HEADING):
        text = text.rstrip().removesuffix(RETAINED_HEADING).rstrip() + "\n"
    return text


def change_for(library: Library, standard: Standard, items: list[BatchItem], why: str) -> NoteChange:
    text, version = changes.open_note(library.vault(standard.vault), standard.path)
    return NoteChange(standard.vault, standard.path, version, applied(text, items), why)


def accept(library: Library, batch: Batch, drop: Collection[str] = (), warn: Collection[str] = ()) -> str:
    items = chosen(batch["items"], drop, warn)
    if not (standard := library.rulebook.find(batch["standard"])):
        raise PalaceError(f"{batch['standard']} is gone, or no longer a standard. Restore it, or reject this change.")
    vault = library.vault(standard.vault)
    with write.locked(vault.root):
        fitting = _still_fitting(changes.open_note(vault, standard.path)[0], items)
        changes.apply(library, change_for(library, standard, fitting, "the user approved its checks"))
    reject(library.journal, batch)
    stale = [f"“{item['text'][:80]}”" for item in items if item not in fitting]
    left_out = f" Left out, since the rule or its check has changed meanwhile: {', '.join(stale)}." if stale else ""
    return f"Approved {len(items) - len(stale)} of {len(batch['items'])} for {standard.key}.{left_out}"


def reject(journal: Journal, batch: Batch) -> None:
    keep(journal, batch["standard"], batch["origin"], [])
