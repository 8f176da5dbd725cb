"""Try the blocks that the user has just written in a note, so that the status note can show what they hit."""

import time

from palace import files
from palace.decision.trials import Candidate, try_checks_aside
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import Trial
from palace.standards.model import Rule, Standard
from palace.standards.scope import Scope

_FRESH_SECONDS = 3600
_MOST_AT_ONCE = 50


def _key(standard: Standard, rule: Rule) -> str:
    return files.fingerprint(standard.key, standard.paths, standard.languages, rule.checks)


def trial_of(journal: Journal, standard: Standard, rule: Rule) -> Trial | None:
    return slots.TRIALS.get(journal, _key(standard, rule))


def try_fresh_blocks(journal: Journal, scope: Scope) -> bool:
    """On the scope's project. Returns whether there were any."""

    def is_fresh(standard: Standard) -> bool:
        stamp = files.stamp(scope.stored.file_of(standard))
        return bool(stamp and time.time() - files.changed_at(stamp) < _FRESH_SECONDS) and not standard.follows

    tried = slots.TRIALS.keys(journal)
    untried = {
        key: Candidate(standard, rule.checks)
        for standard in filter(is_fresh, scope.visible)
        for rule in standard.rules
        if rule.explicit and rule.checks and (key := _key(standard, rule)) not in tried
    }
    if keys := list(untried)[:_MOST_AT_ONCE]:
        trials = try_checks_aside(scope, [untried[key] for key in keys])
        slots.TRIALS.put_all(journal, dict(zip(keys, trials, strict=True)))
    return bool(keys)
