"""Tell the user, once, what a checkout's rule files do to their checks, and offer a reworded rule its old one."""

from palace import files
from palace.journal import slots
from palace.journal.database import Journal
from palace.standards.in_place.checkout import Sleeper
from palace.standards.scope import Scope

_MOST_QUOTED = 3
_RULE_CHARACTERS = 100


def _is_news(journal: Journal, scope: Scope, *what: str) -> bool:
    key = files.fingerprint(scope.name, *what)
    return not slots.TOLD_OF_RULES.get(journal, key) and slots.TOLD_OF_RULES.add(journal, key, True)


def _quoted(texts: list[str]) -> str:
    more = f" and {len(texts) - _MOST_QUOTED} more" if texts[_MOST_QUOTED:] else ""
    return ", ".join(f"“{text[:_RULE_CHARACTERS]}”" for text in texts[:_MOST_QUOTED]) + more


def _sleepers(scope: Scope) -> list[Sleeper]:
    sleepers = scope.checkout.sleepers if scope.checkout else []
    return [sleeper for sleeper in sleepers if sleeper.key.partition(":")[0] in scope.vaults]


def offer_old_checks(journal: Journal, scope: Scope) -> int:
    """Put each in `palace review`, once. Returns how many are new there."""
    with_heirs = [sleeper for sleeper in _sleepers(scope) if sleeper.heir_id]
    new = [sleeper for sleeper in with_heirs if _is_news(journal, scope, "offer", sleeper.heir_key, sleeper.heir_id)]
    if not new:
        return 0
    from palace.rule_files.offering import offer  # It is slow to import, and seldom needed.

    return sum(offer(journal, scope, sleeper) for sleeper in new)


def news_of_sleepers(journal: Journal, scope: Scope) -> list[str]:
    new = [sleeper for sleeper in _sleepers(scope) if _is_news(journal, scope, "asleep", sleeper.key, sleeper.rule_id)]
    lines = []
    if new:
        origins = ", ".join(dict.fromkeys(sleeper.origin for sleeper in new[:_MOST_QUOTED]))
        rules = _quoted([sleeper.text for sleeper in new])
        lines.append(f"Palace: in this checkout {origins} does not have {rules}, so the check sleeps here.")
    if offer_old_checks(journal, scope):
        lines.append("Palace: a reworded rule is offered its old check in `palace review`.")
    return lines


def news_of_unconfirmed(journal: Journal, scope: Scope) -> list[str]:
    new = [
        rule.text
        for standard in scope.standards
        if standard.follows and standard.triggers
        for rule in standard.rules
        if rule.unconfirmed and rule.checks and _is_news(journal, scope, "unconfirmed", standard.key, rule.id)
    ]
    return (
        [f"Palace can check {_quoted(new)}. That only warns until you confirm it with `palace enforce`."] if new else []
    )
