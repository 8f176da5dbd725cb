"""How Palace reads each rule, and what is wrong with the standards themselves."""

import os
from collections.abc import Iterator
from typing import Literal, TypedDict

from palace import globs
from palace.checks import engine
from palace.checks.diffs import project_files
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check
from palace.errors import Problem
from palace.languages import NAMES
from palace.standards import clashes
from palace.standards.access import Access
from palace.standards.conflicts import Deadlock, conflicts_of, each_once
from palace.standards.library import Library
from palace.standards.model import INERT_STATUSES, Rule, Standard, token_cost
from palace.standards.reach import covers_no_file
from palace.standards.scope import Scope
from palace.standards.status import IN_FORCE
from palace.vault.markup import Link

HowChecked = Literal["explicit", "inferred", "judgement", "broken"]


class RuleReading(TypedDict):
    rule_id: str
    line: int
    text: str
    how: HowChecked
    reading: str
    checks: list[Check]


def how_checked(rule: Rule) -> HowChecked:
    if rule.fault:
        return "broken"
    if not rule.checks:
        return "judgement"
    return "explicit" if rule.explicit else "inferred"


def reading_of(rule: Rule) -> RuleReading:
    return {
        "rule_id": rule.id,
        "line": rule.line,
        "text": rule.text,
        "how": how_checked(rule),
        "reading": rule.fault or engine.describe_all(rule.checks),
        "checks": rule.checks,
    }


def topics_of(standard: Standard) -> list[str]:
    """The `applies_to` words that look as if they narrowed the scope, and do not."""
    return [word for word in standard.applies_to if ":" not in word and word.lower() not in (*NAMES, "all")]


def problems(scope: Scope) -> list[Problem]:
    standards = sorted(scope.rulebook.standards, key=lambda standard: standard.key)
    return [*scope.rulebook.problems, *(idle for standard in standards for idle in _idle_checks(standard))]


def contradictions_in(scope: Scope) -> Iterator[tuple[Problem, bool]]:
    """Each, and whether it is only a remark: a long guide's sentence may mean less than it says by itself."""
    standards = sorted(scope.rulebook.standards, key=lambda standard: standard.key)
    active = [standard for standard in standards if standard.active and standard.vault in scope.vaults]
    for (standard, rule), (other_standard, other) in clashes.contradictions(active):
        are_checked = rule.checks and other.checks
        if not (are_checked and Deadlock(standard, rule, other_standard, other).is_settled(scope.stored.config)):
            message = f"“{rule.text}” contradicts “{other.text}” in {other_standard.key}:{other.line}."
            is_a_remark = not are_checked and (standard.is_long or other_standard.is_long)
            yield Problem(standard.vault, standard.path, rule.line, message), is_a_remark


def opening_cost(standard: Standard) -> int:
    """The tokens that a required standard adds to a conversation's start."""
    return token_cost(standard.outline) if standard.is_outlined else standard.tokens


def remarks(library: Library, scope: Scope) -> Iterator[Problem]:
    """What is worth knowing, and is no fault."""
    standards = sorted(scope.rulebook.standards, key=lambda standard: -standard.tokens)
    for standard in standards:
        where = standard.vault, standard.path, None
        if (
            standard.required
            and standard.active
            and standard.is_long
            and not (standard.is_outlined or standard.follows)
        ):
            advice = "With `delivery: outline`, agents get its headings, and read what they need."
            yield Problem(*where, f"It costs each conversation about {standard.tokens:,} tokens. {advice}")
        if standard.active and standard.status not in IN_FORCE:
            inert = ", ".join(INERT_STATUSES)
            yield Problem(*where, f"It binds, whatever the status {standard.status!r} means. These do not: {inert}.")
    for standard in standards:
        yield from _dead_links(library.access(), standard, scope)


def conflicts_in(scope: Scope) -> list[tuple[Problem, bool]]:
    """Each check that refuses what another rule asks for here, and whether the project's rule settles that."""
    config = scope.stored.config
    binding = [standard for standard in scope.standards if standard.binding != "optional"]
    conflicts = [conflict for standard in binding for conflict in conflicts_of(standard, standard.rules, binding)]
    return [
        (
            Problem(found.wanting.vault, found.wanting.path, found.rule.line, found.in_words(config)),
            found.is_settled(config),
        )
        for found in each_once(conflicts)
    ]


def out_of_reach(scope: Scope) -> Iterator[Problem]:
    """The checks that cover no file of this project."""
    for standard in scope.standards:
        for rule in standard.rules:
            if covers_no_file(rule, scope.root, scope.languages()):
                message = (
                    f"The check of rule {rule.id} covers no file of {scope.name}, so here it is left to judgement."
                )
                yield Problem(standard.vault, standard.path, rule.line, message)


def _idle_checks(standard: Standard) -> Iterator[Problem]:
    for rule in standard.rules:
        for check in rule.checks:
            if cause := kind_of(check).switched_off(check):
                yield Problem(standard.vault, standard.path, rule.line, f"This check is switched off: {cause}.")


def _names_a_note(link: Link) -> bool:
    has_other_ending = "." in link.target[-5:].replace(".md", "")
    return not (link.embed or link.is_attachment or ":" in link.target or has_other_ending)


def _leads_into_the_repository(link: Link, standard: Standard, scope: Scope) -> bool:
    """The repository that a note was imported from may be out of reach, so its links are taken on trust."""
    is_a_file_here = scope.project is not None and os.path.exists(os.path.join(scope.project.root, link.target))
    return link.is_markdown and (standard.source.startswith("imported") or is_a_file_here)


def _dead_links(access: Access, standard: Standard, scope: Scope) -> Iterator[Problem]:
    if not (note := access.peek(standard.key)):
        return
    vault = access.vaults[standard.vault]
    for link in filter(_names_a_note, note.links):
        if _leads_into_the_repository(link, standard, scope):
            continue
        target = vault.resolve(link.target, note.path)
        linked = access.peek(f"{vault.alias}:{target}") if link.anchor else None
        if not target or (linked and linked.part(link.anchor) is None):
            line = (
                note.text.count(
                    "\n", 0, max(note.text.find(f"({link.target}" if link.is_markdown else f"[[{link.target}"), 0)
                )
                + 1
            )
            shown = f"{link.target}#{link.anchor}".rstrip("#")
            yield Problem(vault.alias, note.path, line, f"The link [[{shown}]] leads nowhere yet.")


def about_rule_files(scope: Scope) -> Iterator[Problem]:
    """The checks that sleep in this checkout, and the rule files that it has and that are no standard."""
    if not scope.checkout:
        return
    for sleeper in scope.checkout.sleepers:
        alias, _, path = sleeper.key.partition(":")
        yield Problem(
            alias, path, None, f"The check of “{sleeper.text}” sleeps: {sleeper.origin} does not have it here."
        )
    for origin, why in scope.checkout.left_out.items():
        yield Problem("", origin, None, f"It is left out: {why}.")


def _expected_globs(standard: Standard) -> Iterator[tuple[int | None, str]]:
    yield from ((None, glob) for glob in standard.paths)
    for rule in standard.rules:
        for check in rule.checks if rule.explicit else ():
            yield from ((rule.line, glob) for glob in kind_of(check).expected_globs(check))


def idle_globs(scope: Scope) -> Iterator[Problem]:
    """Globs that limit a standard or a written check to no file of this project."""
    root = scope.project.root if scope.project else None
    if not root or any(vault.path == root for vault in scope.rulebook.config.vaults.values()):
        return
    paths = project_files(root)
    for standard in scope.standards:
        for line, glob in _expected_globs(standard):
            if not any(globs.matches(path, [glob]) for path in paths):
                yield Problem(standard.vault, standard.path, line, f"The glob {glob} matches nothing in {scope.name}.")
