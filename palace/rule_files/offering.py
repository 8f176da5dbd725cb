"""Offer a sleeping check to the rule that its own has become."""

from palace import files
from palace.checks import engine
from palace.journal.database import Journal
from palace.journal.records import BatchItem
from palace.standards import batches, check_notes
from palace.standards.in_place import privacy
from palace.standards.in_place.checkout import Sleeper
from palace.standards.model import Rule
from palace.standards.scope import Scope


def offer(journal: Journal, scope: Scope, sleeper: Sleeper) -> bool:
    """False if the check could not be stored there anyway."""
    standard = scope.rulebook.find(sleeper.heir_key)
    config = scope.rulebook.config
    if not standard or config.vault(standard.vault).mode == "ro":
        return False
    if privacy.kept_from_the_vault(config, standard, [sleeper.heir_id]):
        return False
    heir = next(rule for rule in standard.rules if rule.id == sleeper.heir_id)
    blocks = check_notes.as_strict_as(Rule(heir.id, heir.text, soft=sleeper.is_soft), sleeper.checks)
    item = BatchItem(
        rule_id=heir.id,
        text=heir.text,
        blocks=blocks,
        checks=blocks,
        removes=False,
        was=f"asleep, under “{sleeper.text}”",
        reading=engine.describe_all(sleeper.checks),
        trial=None,
    )
    items = batches.made_for(files.text_or_none(scope.rulebook.file_of(standard)) or "", [item])
    batches.add(journal, standard, "source", items)
    return True
