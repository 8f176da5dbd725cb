"""Tell the user, once, when an edit or an upgrade gives a rule a check or takes one away."""

from difflib import get_close_matches

from palace.journal import slots
from palace.journal.database import Journal
from palace.standards.model import Standard

_NAMED = 2
_KEPT_CHARACTERS = 200
_QUOTED_CHARACTERS = 100


def _told(what: str, standard: Standard, texts: list[str]) -> list[str]:
    if not texts:
        return []
    named = ", ".join(f"“{text[:_QUOTED_CHARACTERS]}”" for text in texts[:_NAMED])
    more = f" and {len(texts) - _NAMED} more" if texts[_NAMED:] else ""
    return [f"Palace {what} {named}{more} ({standard.key}). `palace lint {standard.path!r}` shows why."]


def _changes(standard: Standard, before: dict[str, str]) -> list[str]:
    """`before` has the text of each rule that was checked, by id. A block is the user's own doing."""
    now = {rule.id: rule for rule in standard.rules}
    gone = [text for rule_id, text in before.items() if rule_id not in now]
    inferred = [rule for rule in standard.rules if not rule.explicit]

    def was_checked(rule_id: str) -> bool:
        return rule_id in before or bool(get_close_matches(now[rule_id].text[:_KEPT_CHARACTERS], gone, cutoff=0.55))

    lost = [rule.text for rule in inferred if not rule.checks and was_checked(rule.id)]
    gained = [rule.text for rule in inferred if rule.checks and not was_checked(rule.id)]
    return _told("no longer checks", standard, lost) + _told("now checks", standard, gained)


def note_as_known(journal: Journal, standard: Standard) -> None:
    slots.CHECKED_RULES.put(
        journal, standard.key, {rule.id: rule.text[:_KEPT_CHARACTERS] for rule in standard.rules if rule.checks}
    )


def news(journal: Journal, standards: list[Standard]) -> list[str]:
    known = slots.CHECKED_RULES.all(journal)
    lines = []
    changed = {}
    for standard in (standard for standard in standards if not standard.follows):  # A rule file's differ by branch.
        checked = {rule.id: rule.text[:_KEPT_CHARACTERS] for rule in standard.rules if rule.checks}
        if checked != known.get(standard.key):
            changed[standard.key] = checked
            lines += _changes(standard, known[standard.key]) if standard.key in known else []
    slots.CHECKED_RULES.put_all(journal, changed)
    return lines if journal.usable else []
