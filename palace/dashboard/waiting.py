"""What waits for the user's yes, in plain words."""

from collections.abc import Iterator
from typing import NamedTuple

from palace import files
from palace.checks import engine
from palace.dashboard.trials import trial_of
from palace.journal import slots
from palace.journal.records import Batch, TriedCheck
from palace.learning import review
from palace.standards import batches, trial_results
from palace.standards.library import Library
from palace.standards.model import Rule, Standard, outcome_of
from palace.vault.markup import as_written

_SAMPLES = 3
_MOST_RULES = 30


class WaitingItem(NamedTuple):
    id: str
    vault: str
    title: str
    seal: str  # It changes with whatever a yes would agree to.
    details: list[str]  # Lines of a Markdown list.


def as_code(text: str) -> str:
    return f"`{' '.join(text.replace('`', chr(39)).split())}`"


def bullets_about(check: TriedCheck) -> Iterator[str]:
    """To stand under its rule."""
    yield f"  - {as_written(check['reading'][:1].upper() + check['reading'][1:])}"
    if trial := check["trial"]:
        yield f"  - Trial: {trial_results.in_words(trial)}"
        for sample in trial["samples"][:_SAMPLES]:
            yield f"    - {as_written(sample['where'])}: {as_code(sample['actual'])}"


def bullets_of(library: Library, standard: Standard, rule: Rule) -> list[str]:
    lines = [f"- {as_written(rule.text, keeps_links=not standard.follows)}"]
    if rule.fault:
        lines.append(f"  - **Broken.** {as_written(rule.fault)}")
    if rule.checks:
        reading = "; ".join(engine.describe_with(outcome_of(standard, rule, check), check) for check in rule.checks)
        lines += bullets_about(TriedCheck(reading=reading, trial=trial_of(library.journal, standard, rule)))
    return lines


def _of_a_batch(name: str, batch: Batch) -> WaitingItem:
    vault, _, path = batch["standard"].partition(":")
    details = []
    for item in batch["items"]:
        details.append(f"- {as_written(item['text'])}")
        for check in item.get("tried") or [TriedCheck(reading=item["reading"], trial=item["trial"])]:
            details += bullets_about(check)
        details += [f"  - Until now: {as_written(item['was'])}"] if item["was"] else []
        details += [f"  - Clash: {as_written(clash)}" for clash in item.get("clashes", ())]
    title = f"A change that {batches.REASONS[batch['origin']]}: {as_written(path.removesuffix('.md'))}"
    return WaitingItem(name, vault, title, name, details)


def _of_a_lesson(library: Library, lesson: review.ProposedLesson) -> WaitingItem:
    quotes = list(dict.fromkeys(seen["quote"] for seen in lesson["sightings"]))[-_SAMPLES:]
    said = [f"- You said: “{as_written(quote)}”" for quote in quotes]
    if note := library.rulebook.find(lesson["note"] or ""):
        rules = [line for rule in note.rules[:_MOST_RULES] for line in bullets_of(library, note, rule)]
        more = [f"- And {len(note.rules) - _MOST_RULES:,} more rules."] if note.rules[_MOST_RULES:] else []
        title = f"Make it {note.binding}, for {as_written(', '.join(note.applies_to))}: {as_written(note.title)}"
        seal = files.fingerprint(note.digest, note.binding, note.applies_to, note.paths, note.overrides)
        return WaitingItem(lesson["id"], note.vault, title, seal, [*rules, *more, *said])
    check = [line[2:] for line in bullets_about(lesson["check"])] if lesson["check"] else []
    seal = files.fingerprint(lesson["rule"], lesson["check"] and lesson["check"]["reading"])
    title = f"A lesson for {as_written(lesson['sightings'][-1]['project'])}: {as_written(lesson['rule'])}"
    return WaitingItem(lesson["id"], library.config.default, title, seal, [*check, *said])


def waiting_items(library: Library) -> list[WaitingItem]:
    items = [_of_a_batch(name, batch) for name, batch in batches.waiting(library.journal).items()]
    for name, waiting in slots.AWAITING.all(library.journal).items():
        details = [f"- {as_code(line)}" for line in waiting["shown"].split("\n") if line.strip("+- ")]
        title = f"A change that {as_written(waiting['reason'])}"
        items.append(WaitingItem(name, waiting["changes"][0][0], title, name, details))
    return items + [_of_a_lesson(library, one) for one in review.proposals(library) if one["status"] == "proposed"]
