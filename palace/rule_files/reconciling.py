"""Give a rule file's new words the checks that bind now, and list what would change a check."""

from difflib import SequenceMatcher
from typing import Any, NamedTuple

from palace.checks import engine
from palace.checks.schema import JUDGEMENT
from palace.errors import PalaceError
from palace.journal.records import BatchItem
from palace.standards import rewriting
from palace.standards.likeness import stance
from palace.standards.model import RETAINED_HEADING, Rule
from palace.standards.rewriting import EditableNote
from palace.standards.rules import read_rules
from palace.vault.note import Note

_REWORDED = 0.5


class Known(NamedTuple):
    """A rule as it binds now."""

    rule: Rule
    blocks: list[str]  # As written; empty if its checks are inferred.

    @property
    def is_checked(self) -> bool:
        return bool(self.rule.checks or self.rule.fault)

    def binds_like(self, other: "Known") -> bool:
        return _in_force(self.rule) == _in_force(other.rule)

    def pinned(self) -> list[str]:
        """Blocks that keep its checks as they are, wherever the rule now stands."""
        return self.blocks or list(map(rewriting.source_of, _in_force(self.rule) or [{"check": JUDGEMENT}]))

    def pinned_for(self, new: Rule) -> list[str]:
        """A new "should" above the rule would make its blocks only warn."""
        softened = new.soft and not self.rule.soft and self.is_checked
        return [
            f"{block.rstrip()}\noutcome: block\n" if softened and "outcome:" not in block else block
            for block in self.pinned()
        ]


class Followed(NamedTuple):
    body: str
    items: list[BatchItem]


def _in_force(rule: Rule) -> list[dict[str, Any]]:
    return [{"outcome": "warn", **check} if rule.soft else dict(check) for check in rule.checks]


def rules_in(body: str) -> dict[str, Rule]:
    return {rule.id: rule for rule in read_rules(Note("", "\n" + body).lines).rules}


def known_rules(text: str) -> dict[str, Known]:
    blocks = EditableNote(text).blocks()
    return {rule.id: Known(rule, blocks.get(rule.id, [])) for rule in read_rules(Note("", text).lines).rules}


def _reading(rule: Rule) -> str:
    return "; ".join(map(engine.describe, rule.checks))


def _offer(rule: Rule, old: Rule | None = None) -> BatchItem:
    """What the rule file itself says; or for a reworded rule, the check that was written for it."""
    carries_over = old is not None and not rule.explicit and (old.explicit or not rule.checks)
    source = old if old and carries_over else rule
    checks = [dict(check) for check in source.checks]
    return BatchItem(
        rule_id=rule.id,
        text=rule.text,
        blocks=checks if carries_over or rule.explicit else [],
        checks=checks,
        removes=False,
        was=f"“{old.text[:200]}”: {_reading(old)}" if old else "",
        reading=_reading(source) or "left to judgement",
        trial=None,
    )


def _removal(rule: Rule) -> BatchItem:
    return _offer(rule) | {"removes": True, "was": _reading(rule), "reading": "none: the rule is gone from the file"}


def _earlier_wording(rule: Rule, gone: list[Rule]) -> Rule | None:
    related = [old for old in gone if stance(old.text).topic & stance(rule.text).topic]
    scored = [(SequenceMatcher(None, rule.text[:300].lower(), old.text[:300].lower()).ratio(), old) for old in related]
    likeness, nearest = max(scored, key=lambda pair: pair[0], default=(0, None))
    return nearest if likeness >= _REWORDED else None


def reconcile(prose: str, own: dict[str, Known], siblings: dict[str, Known], elsewhere: set[str]) -> Followed:
    """`siblings` are the rules of the project's other following notes; `elsewhere`, those that have moved there."""
    new, known = rules_in(prose), siblings | own
    gone = {name: old for name, old in own.items() if old.is_checked and name not in new and name not in elsewhere}
    reworded = [old.rule for old in gone.values()]
    pins, items = {}, []
    for rule in new.values():
        if old := known.get(rule.id):
            differs = _in_force(rule) != _in_force(old.rule)
            if old.blocks or differs:
                pins[rule.id] = old.pinned_for(rule)
            if differs and (rule.explicit or not old.blocks):
                items.append(_offer(rule) | {"was": _reading(old.rule)})
        elif (earlier := _earlier_wording(rule, reworded)) or rule.checks:
            pins[rule.id] = [f"check: {JUDGEMENT}\n"] if rule.checks else []
            items.append(_offer(rule, earlier))
    body = EditableNote("\n" + prose).with_blocks(pins).strip("\n") + "\n"
    if gone:
        retained = "".join(f"- {old.rule.text}\n" for old in gone.values())
        body += f"\n{RETAINED_HEADING}\n" + EditableNote("\n" + retained).with_blocks(
            {name: old.pinned() for name, old in gone.items()}
        )
    after = rules_in(body)
    staying = [name for name, old in own.items() if old.rule.checks and name not in elsewhere]
    if not all(name in after and after[name].checks for name in staying):
        raise PalaceError("that would switch a check off. Close the code block or comment that the file leaves open")
    return Followed(body, items + [_removal(old.rule) for old in gone.values()])


def prose_of(note: Note) -> str:
    """Its words, without the blocks, and without the rules that `reconcile` retained."""
    body = EditableNote(note.text).without_blocks()[note.body_start :]
    prose, _, last_section = body.partition(f"\n{RETAINED_HEADING}\n")
    retained = {f"- {known.rule.text}" for known in known_rules(note.text).values() if known.is_checked}
    added_by_hand = "\n".join(line for line in last_section.split("\n") if line not in retained)
    return "\n\n".join(filter(None, (prose.strip("\n"), added_by_hand.strip("\n"))))
