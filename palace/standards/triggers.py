"""File a standard's checks under the names that set them off. A refusal needs this, so it imports no compiler."""

from palace.checks.kinds import kind_of
from palace.standards.model import BROKEN_BLOCK, Rule, Standard, Triggers, file_checks, pack


def triggers_of(rules: list[Rule]) -> Triggers:
    triggers: Triggers = {}
    for number, rule in enumerate(rules):
        for check in (part for written in rule.checks for part in kind_of(written).expand(written)):
            for name in dict.fromkeys(kind_of(check).triggers(check)):
                triggers.setdefault(name, []).append((number, check))
    if any(rule.fault for rule in rules):
        triggers[BROKEN_BLOCK] = []
    return triggers


def with_rules(standard: Standard, rules: list[Rule]) -> Standard:
    """The standard with the same text and reach, and other rules."""
    triggers = triggers_of(rules)
    return standard._replace(
        triggers=frozenset(triggers), packed=pack(standard.detail.parts, rules), filed=file_checks(rules, triggers)
    )
