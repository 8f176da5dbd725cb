"""The notes that hold lessons, and how a new lesson replaces an old one."""

import time
from typing import Any

from palace.learning.wording import as_markdown
from palace.standards import changes, likeness, rewriting
from palace.standards.changes import Change
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.standards.rulebook import Scope
from palace.vault import write
from palace.vault.folder import OWN_FOLDER, Vault
from palace.vault.properties import compose_note

KINDS = ("convention", "instruction", "correction", "preference", "other")
PROPOSALS_FOLDER = f"{OWN_FOLDER}/Proposals"


def scope_value(project: str) -> list[str]:
    return [f"project:{project}" if project else "all"]


def new_note(
    vault: Vault,
    rule: str,
    properties: dict[str, Any],
    why: str,
    *,
    check: dict[str, Any] | None = None,
    evidence: list[str] | None = None,
) -> Change:
    """A standard with one rule. The rule is its first paragraph, and so its summary."""
    proposed = properties.get("status") == "proposed"
    path = write.free_path(vault, PROPOSALS_FOLDER if proposed else f"{vault.standards_folder}/Learned", rule)
    body = f"- {as_markdown(rule)}\n"
    body += rewriting.block(check) if check else ""
    if evidence:
        body += "\n## Evidence\n\n" + "\n".join(f"> {as_markdown(quote)}\n" for quote in evidence)
    values = {"type": "standard", **properties, "created": time.strftime("%Y-%m-%d")}
    return Change(vault.alias, path, None, compose_note(values, body), why)


def link_to(path: str) -> str:
    return f"[[{path[:-3]}]]"


def replacement(library: Library, old: Standard, vault: str, applies_to: list[str]) -> tuple[dict[str, Any], bool]:
    """The new note's properties for replacing `old`, and whether the old one is to be deprecated.

    A lesson for one project does not end a global one: it overrides it there.
    """
    link = link_to(old.path) if old.vault == vault else f"{old.vault}:{old.path[:-3]}"
    ends = library.vault(old.vault).writable and (applies_to == ["all"] or bool(old.contexts))
    return {"supersedes" if ends else "overrides": [link]}, ends


def deprecation(library: Library, old: Standard, new: Change) -> Change:
    values = {"status": "deprecated", "superseded_by": link_to(new.path) if new.vault == old.vault else new.key}
    return changes.with_properties(library, old, values, f"superseded by {new.path}")


def related(scope: Scope, rule: str) -> tuple[list[tuple[Standard, Rule]], list[tuple[Standard, Rule]]]:
    """The rules in force that say the same, and those that say the opposite."""
    rules = [(standard, each) for standard in scope.standards for each in standard.rules]
    return (
        [pair for pair in rules if likeness.same(rule, pair[1].text)],
        [pair for pair in rules if likeness.opposite(rule, pair[1].text)],
    )
