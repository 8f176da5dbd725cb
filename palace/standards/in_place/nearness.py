"""A folder's rule file: its paths start in that folder, and there it wins over the files above it."""

import posixpath
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, cast

from palace import globs
from palace.checks.kinds.base import Check
from palace.standards.conflicts import refuses_what_it_wants
from palace.standards.likeness import opposite
from palace.standards.model import Rule, Standard
from palace.standards.triggers import with_rules

_GLOB_KEYS = {"path": ("forbid",), "ran": ("when",), "changed": ("when", "require")}


class Overruling(NamedTuple):
    nearer: Standard
    rule: Rule
    farther: Standard
    overruled: Rule


def from_the_root(folder: str, rule: Rule) -> Rule:
    """The rule of a folder's file, with its checks' paths as the project's root sees them."""
    return rule._replace(checks=[_rebased(folder, check) for check in rule.checks]) if folder else rule


def _rebased(folder: str, check: Check) -> Check:
    rebased: dict[str, Any] = dict(check)
    for key in rebased.keys() & {"paths", "except", *_GLOB_KEYS.get(check["check"], ())}:
        moved = [_rebased_glob(folder, glob) for glob in rebased[key]]
        # What has to change along may well lie outside the folder, so either reading meets such a gate.
        rebased[key] = list(dict.fromkeys([*moved, *rebased[key]])) if key == "require" else moved
    return cast(Check, rebased)


def _rebased_glob(folder: str, glob: str) -> str:
    """A bare name fits at any depth already, and people also write a path from the root."""
    plain = glob.removeprefix("!")
    if "/" not in plain.rstrip("/") or plain.lstrip("/").startswith(f"{folder}/"):
        return glob
    return globs.below(folder, glob)


def _is_nearer(standard: Standard, other: Standard) -> bool:
    """A personal file never weakens a team's, so both must be in one vault."""
    if standard.vault != other.vault or not (standard.active and other.active):
        return False
    if standard.folder == other.folder:
        return posixpath.basename(standard.follows) == "AGENTS.override.md" and standard.key != other.key
    return not other.folder or standard.folder.startswith(f"{other.folder}/")


def _contradicts(rule: Rule, other: Rule) -> bool:
    return opposite(rule.text, other.text) or refuses_what_it_wants(
        rule._replace(unconfirmed=False), other, other.checks
    )


def overrulings(standards: list[Standard], counts: Callable[[Rule], bool]) -> Iterator[Overruling]:
    """Each rule that `counts`, and that contradicts a checked rule of a file above its own."""
    checked = {standard.key: [rule for rule in standard.rules if rule.checks] for standard in standards}
    for nearer in standards:
        above = [(other, rule) for other in standards if _is_nearer(nearer, other) for rule in checked[other.key]]
        for rule in filter(counts, nearer.rules):
            yield from (Overruling(nearer, rule, *farther) for farther in above if _contradicts(rule, farther[1]))


def with_exceptions(standards: list[Standard]) -> list[Standard]:
    """The standards, in which no check holds where a nearer file's confirmed rule contradicts it."""
    exceptions: dict[str, dict[str, list[str]]] = {}
    for nearer, _, farther, overruled in overrulings(standards, lambda rule: not rule.unconfirmed):
        exceptions.setdefault(farther.key, {}).setdefault(overruled.id, []).extend(nearer.paths or ["*"])
    return [
        with_rules(standard, [_except_in(exceptions[standard.key].get(rule.id, []), rule) for rule in standard.rules])
        if standard.key in exceptions
        else standard
        for standard in standards
    ]


def _except_in(places: list[str], rule: Rule) -> Rule:
    if "*" in places:
        return rule._replace(checks=[])
    checks = [check | {"except": [*check.get("except", ()), *places]} for check in rule.checks]
    return rule._replace(checks=cast(list[Check], checks)) if places else rule
