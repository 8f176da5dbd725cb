"""Each standard's last good text, and a record of how it changed."""

from typing import NamedTuple

from palace.journal import Journal
from palace.redact import excerpt
from palace.standards.model import Standard
from palace.vault.folder import Vault


class Remembered(NamedTuple):
    digest: str
    binding: str  # The level, or the status of a note that does not bind.


def remembered(journal: Journal, root: str) -> dict[str, Remembered]:
    rows = journal.run("SELECT path, digest, binding FROM last_good WHERE vault = ?", root)
    return {path: Remembered(*rest) for path, *rest in rows}


def last_good_text(journal: Journal, root: str, path: str) -> str | None:
    rows = journal.run("SELECT text FROM last_good WHERE vault = ? AND path = ?", root, path)
    return rows[0][0] if rows else None


def explain_next_change(journal: Journal, key: str, why: str) -> None:
    """Whoever compiles the note next records the change; this gives it the reason."""
    journal.marks.put("why", {key: why})


def line_changes(before: str, after: str, limit: int = 10) -> dict[str, list[str]]:
    old, new = (dict.fromkeys(filter(None, map(str.strip, text.split("\n")))) for text in (before, after))
    return {
        "added": [excerpt(line) for line in new if line not in old][:limit],
        "removed": [excerpt(line) for line in old if line not in new][:limit],
    }


def remember(
    journal: Journal,
    vault: Vault,
    known: dict[str, Remembered],
    good: dict[str, tuple[Standard, str]],
    gone: list[str],
) -> None:
    reasons = journal.marks.all("why")
    moved_from = {known[path].digest: path for path in gone}
    events, rows = [], []
    for path, (standard, text) in good.items():
        now = Remembered(standard.digest, standard.binding if standard.active else standard.status)
        before = last_good_text(journal, vault.root, path) if path in known else None
        if before == text:
            continue
        rows.append((vault.root, path, *now, text))
        event: dict[str, object] = {"standard": standard.key, "binding": now.binding, "change": "added"}
        if before is not None:
            event |= {"change": "edited", **line_changes(before, text)}
        elif old := moved_from.pop(now.digest, None):
            event |= {"change": "renamed", "was": old}
            journal.run("UPDATE events SET standard = ? WHERE standard = ?", standard.key, f"{vault.alias}:{old}")
        events.append(event)
    renamed = {event.get("was") for event in events}
    events += [{"standard": f"{vault.alias}:{path}", "change": "removed"} for path in gone if path not in renamed]
    journal.run_many("INSERT OR REPLACE INTO last_good VALUES (?, ?, ?, ?, ?)", list(rows))
    journal.run_many("DELETE FROM last_good WHERE vault = ? AND path = ?", [(vault.root, path) for path in gone])
    for event in events:
        event["why"] = journal.marks.take("why", str(event["standard"])) if event["standard"] in reasons else ""
    if events:
        journal.record("standard", *events)
