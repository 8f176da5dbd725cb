"""Plan changes to single rules, leaving every other line of their note as it is."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from palace.errors import PalaceError
from palace.standards import changes
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.standards.rulebook import Scope
from palace.vault.properties import compose_note
from palace.vault.write import free_path

Blocks = Sequence[Mapping[str, object]]


def block(check: Mapping[str, object], indent: str = "  ") -> str:
    """A palace-check block, to stand under a bullet."""
    text = yaml.safe_dump(dict(check), sort_keys=False, allow_unicode=True, width=10**6)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "".join(f"{indent}{line}\n" for line in [f"{fence}palace-check", *text.splitlines(), fence])


def _with_bullet(library: Library, standard: Standard, rule: Rule, checks: Blocks | None, why: str) -> NoteChange:
    text, version = changes.open_note(library.vault(standard.vault), standard.path)
    lines = text.removesuffix("\n").split("\n")
    bullet = re.match(r"\s*(?:[-*+]|\d+[.)]) +(?=(.*))", lines[rule.line - 1]) if rule.line <= len(lines) else None
    if not bullet or bullet[1].split()[0] not in rule.text:
        raise PalaceError(f"Rule {rule.id} is not a bullet of {standard.path} itself. Change it in Obsidian.")
    indent, end = " " * bullet.end(), rule.line
    while end < len(lines) and lines[end].startswith(indent) and not re.match(r"\s*(?:```|[-*+] )", lines[end]):
        end += 1
    rest = "".join(line + "\n" for line in lines[end:])
    rest = re.sub(r"(?s)\A(?:\s*(`{3,})palace-check\n.*?\1[ \t]*\n)+", "", rest)
    kept = lines[: rule.line - 1] if checks is None else lines[:end]
    new = "".join(line + "\n" for line in kept) + "".join(block(check, indent) for check in checks or ()) + rest
    return NoteChange(standard.vault, standard.path, version, new, why)


def with_checks(library: Library, standard: Standard, rule: Rule, checks: Blocks) -> NoteChange:
    return _with_bullet(library, standard, rule, checks, f"a suggestion changed the check of rule {rule.id}")


def without_rule(library: Library, standard: Standard, rule: Rule, why: str) -> NoteChange:
    if len(standard.rules) == 1:
        return changes.with_properties(library, standard, {"status": "deprecated"}, why)
    return _with_bullet(library, standard, rule, None, why)


def new_standard(library: Library, scope: Scope, title: str, values: dict[str, Any], body: str) -> NoteChange:
    vault = library.vault(scope.lessons_vault)
    path = free_path(vault, vault.standards_folder, title)
    return NoteChange(vault.alias, path, None, compose_note({"type": "standard", **values}, body), "from a suggestion")
