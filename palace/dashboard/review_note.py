"""`Palace/Review.md`: a task for each thing that waits, and what a tick does."""

import re

from palace import files
from palace.authoring import coverage
from palace.conversation.state import leave_notice
from palace.dashboard.ticked import TICKED
from palace.dashboard.waiting import WaitingItem
from palace.errors import PalaceError
from palace.learning import review
from palace.standards import batches
from palace.standards.library import Library
from palace.tracking import open_calls

_OPENING = (
    "Tick a box to accept that item. To reject or reword one, or to make it required, run `palace review`. "
    "Palace writes this note, and replaces any other edit."
)


def _task(item: WaitingItem) -> str:
    """Obsidian hides the block id."""
    return f"{item.title} (`{item.id}`) ^{item.seal}"


def body_for(items: list[WaitingItem]) -> str:
    tasks = ["\n".join([f"- [ ] {_task(item)}", *(f"  {line}" for line in item.details)]) for item in items]
    return "\n\n".join(["# Review", _OPENING if items else "Nothing waits for your yes.", *tasks])


def _accept(library: Library, item: WaitingItem) -> str:
    if not (batch := batches.waiting(library.journal).get(item.id)):
        return review.accept(library, item.id)
    done = batches.accept(library, batch)
    if standard := library.rulebook.find(batch["standard"]):
        coverage.note_as_known(library.journal, standard)
    return done


def _outcome(library: Library, item: WaitingItem | None, saved_at: float) -> str:
    again = "Tick it again, or run `palace review`."
    if not item:
        return f"A tick in Review.md did not count, since that item has changed or is gone. {again}"
    if open_calls.was_one_open_at(saved_at):
        return f"The tick for {item.id} did not count, since it was made while an agent's call ran. {again}"
    try:
        return f"Accepted in Obsidian: {item.title} {_accept(library, item)}"
    except PalaceError as error:
        return f"The tick for {item.id} did not count: {error}"


def honour_ticks(library: Library, file: str, text: str, items: list[WaitingItem]) -> bool:
    """Each outcome is announced at the next hook. Returns whether there was a tick."""
    ticked = [line[len("- [x] ") :] for line in text.split("\n") if f"\n{line}".startswith(TICKED)]
    by_task = {" ".join(_task(item).split()): item for item in items}
    stamp = files.stamp(file)
    for line in ticked:
        task = " ".join(re.sub(r"✅ *[\d-]+", "", line).split())  # The Tasks plugin adds the date.
        outcome = _outcome(library, by_task.pop(task, None), files.changed_at(stamp) if stamp else 0)
        leave_notice(library.journal, f"Palace: {outcome}")
    return bool(ticked)
