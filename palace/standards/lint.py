"""What is wrong with the standards themselves."""

import os
from collections.abc import Iterator
from itertools import combinations

from palace import globs
from palace.errors import Problem
from palace.git import Git
from palace.languages import NAMES
from palace.standards.access import Access
from palace.standards.likeness import RuleSet
from palace.standards.model import Rule, Standard
from palace.standards.rulebook import Scope

_MAX_PROJECT_FILES = 100_000


def topics_of(standard: Standard) -> list[str]:
    """The `applies_to` words that look as if they narrowed the scope, and do not."""
    return [word for word in standard.applies_to if ":" not in word and word.lower() not in (*NAMES, "all")]


def dead_links(access: Access, standard: Standard) -> Iterator[Problem]:
    vault, note = access.vaults[standard.vault], access.peek(standard.key)
    for link in note.links if note else ():
        if note and not (
            link.embed or link.is_attachment or ":" in link.target or "." in link.target[-5:].replace(".md", "")
        ):
            target = vault.resolve(link.target, note.path)
            linked = access.peek(f"{vault.alias}:{target}")
            if not target or (link.anchor and linked and linked.part(link.anchor) is None):
                line = note.text.count("\n", 0, max(note.text.find(f"[[{link.target}"), 0)) + 1
                shown = f"{link.target}#{link.anchor}".rstrip("#")
                yield Problem(vault.alias, note.path, line, f"The link [[{shown}]] leads nowhere. Mend or remove it.")


def project_files(root: str) -> list[str]:
    listed = Git(root).maybe("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is not None:
        return listed.split("\0")[:_MAX_PROJECT_FILES]
    walked = (os.path.relpath(os.path.join(folder, name), root) for folder, _, names in os.walk(root) for name in names)
    return [path.replace(os.sep, "/") for path, _ in zip(walked, range(_MAX_PROJECT_FILES), strict=False)]


def idle_globs(scope: Scope) -> Iterator[Problem]:
    """Globs that limit a standard or a written check to no file of this project."""
    root = scope.project.root if scope.project else None
    if not root or any(vault.path == root for vault in scope.rulebook.config.vaults.values()):
        return
    paths = project_files(root)
    for standard in scope.standards:
        limits: list[tuple[int | None, str]] = [(None, glob) for glob in standard.paths]
        written = [(rule.line, check) for rule in standard.rules if rule.explicit for check in rule.checks]
        limits += [(line, glob) for line, check in written for glob in check.get("paths", ())]
        protected = [(line, check) for line, check in written if check["check"] == "path" and "actions" not in check]
        for line, glob in limits + [(line, glob) for line, check in protected for glob in check["forbid"]]:
            if not any(globs.matches(path, [glob]) for path in paths):
                yield Problem(standard.vault, standard.path, line, f"The glob {glob} matches nothing in {scope.name}.")


def _can_meet(first: Standard, second: Standard) -> bool:
    groups = ((first.languages, second.languages), (first.contexts, second.contexts), (first.paths, second.paths))
    apart = any(own and other and not {*own} & {*other} for own, other in groups)
    return not apart and first.key not in second.overrides and second.key not in first.overrides


Pair = tuple[Standard, Rule, Standard, Rule]


def clashes(standards: list[Standard]) -> tuple[list[Pair], list[Pair]]:
    """The pairs of rules that contradict each other, and those that repeat each other."""
    binding = [each for each in standards if each.binding != "optional"]
    rules = RuleSet([(standard, rule) for standard in binding for rule in standard.rules])
    contradictions = [pair for pair in rules.contradictions() if _can_meet(pair[0], pair[2])]
    duplicates = [
        (*first, *second)
        for group in rules.repeats()
        for first, second in combinations(group[:5], 2)
        if _can_meet(first[0], second[0])
    ]
    return contradictions, duplicates


def contradiction_problems(standards: list[Standard]) -> list[Problem]:
    return [
        Problem(
            first.vault,
            first.path,
            rule.line,
            f"“{rule.text}” contradicts “{other.text}” in {second.key}:{other.line}.",
        )
        for first, rule, second, other in clashes(standards)[0]
    ]
