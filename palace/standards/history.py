"""Keep each standard's last good text, and a record of how it changed."""

from typing import NamedTuple

from palace.journal import events, last_good, slots
from palace.journal.database import Journal
from palace.journal.events import Details
from palace.journal.last_good import Remembered
from palace.redact import excerpt
from palace.standards.compile import Compiled
from palace.vault.folder import Vault


class LineChanges(NamedTuple):
    added: list[str]
    removed: list[str]


def explain_next_change(journal: Journal, key: str, why: str) -> None:
    """Whoever compiles the note next records the change; this gives it the reason."""
    slots.CHANGE_REASONS.put(journal, key, why)


def line_changes(before: str, after: str, limit: int = 10) -> LineChanges:
    old, new = (dict.fromkeys(filter(None, map(str.strip, text.split("\n")))) for text in (before, after))
    added = [excerpt(line) for line in new if line not in old]
    removed = [excerpt(line) for line in old if line not in new]
    return LineChanges(added[:limit], removed[:limit])


def remember(
    journal: Journal, vault: Vault, known: dict[str, Remembered], good: dict[str, Compiled], gone: list[str]
) -> None:
    moved_from = {known[path].digest: path for path in gone}
    changes: list[Details] = []
    kept = {}
    for path, compiled in good.items():
        standard, text = compiled.standard, compiled.self_contained
        before = last_good.text_of(journal, vault.root, path) if path in known else None
        now = Remembered(standard.digest, standard.binding if standard.active else standard.status)
        if before != text or now != known[path]:  # An upgrade may give the same text another digest.
            kept[path] = (now, text)
        if before == text:
            continue
        change = Details(standard=standard.key, binding=now.binding, change="added")
        if before is not None:
            lines = line_changes(before, text)
            change |= {"change": "edited", "added": lines.added, "removed": lines.removed}
        elif old_path := moved_from.pop(now.digest, None):
            change |= {"change": "renamed", "was": old_path}
            events.follow_rename(journal, f"{vault.alias}:{old_path}", standard.key)
        changes.append(change)
    renamed = {change.get("was") for change in changes}
    changes += [Details(standard=f"{vault.alias}:{path}", change="removed") for path in gone if path not in renamed]
    last_good.keep(journal, vault.root, kept)
    last_good.forget(journal, vault.root, gone)
    explained = slots.CHANGE_REASONS.keys(journal)
    for change in changes:
        key = change["standard"]
        change["why"] = slots.CHANGE_REASONS.take(journal, key) if key in explained else ""
    events.record(journal, "standard", *changes)
