"""The notes that hold lessons, and how a new lesson replaces an old one."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from palace.learning.wording import as_markdown
from palace.standards import changes, editing
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.vault import write
from palace.vault.folder import OWN_FOLDER, Vault
from palace.vault.properties import compose_note

KINDS = ("convention", "instruction", "correction", "preference", "other")
PROPOSALS_FOLDER = f"{OWN_FOLDER}/Proposals"


class Replacement(NamedTuple):
    links: dict[str, list[str]]  # The new note's properties that name the old ones.
    ended: list[Standard]  # Those that are to be deprecated.


def scope_value(project: str) -> list[str]:
    return [f"project:{project}" if project else "all"]


def new_note(
    vault: Vault,
    rule: str,
    properties: Mapping[str, object],
    why: str,
    *,
    check: Mapping[str, object] | None = None,
    evidence: list[str] | None = None,
) -> NoteChange:
    """A standard with one rule. The rule is its first paragraph, and so its summary."""
    proposed = properties.get("status") == "proposed"
    path = write.free_path(vault, PROPOSALS_FOLDER if proposed else f"{vault.standards_folder}/Learned", rule)
    body = f"- {as_markdown(rule)}\n"
    if check:
        body += editing.block(check)
    if evidence:
        body += "\n## Evidence\n\n" + "\n".join(f"> {as_markdown(quote)}\n" for quote in evidence)
    values = {"type": "standard", **properties, "created": time.strftime("%Y-%m-%d")}
    return NoteChange(vault.alias, path, None, compose_note(values, body), why)


def link_to(path: str) -> str:
    return f"[[{path[:-3]}]]"


def replacement(library: Library, older: list[Standard], vault: str, applies_to: list[str]) -> Replacement:
    """A lesson for one project does not end a global one: it overrides it there."""
    found = Replacement({}, [])
    for old in older:
        link = link_to(old.path) if old.vault == vault else f"{old.vault}:{old.path[:-3]}"
        if library.vault(old.vault).writable and (applies_to == ["all"] or old.contexts):
            found.links.setdefault("supersedes", []).append(link)
            found.ended.append(old)
        else:
            found.links.setdefault("overrides", []).append(link)
    return found


def with_deprecations(library: Library, ended: list[Standard], new: NoteChange) -> list[NoteChange]:
    """The old rules go first: a crash in between must not leave both in force."""
    planned = []
    for old in ended:
        values = {"status": "deprecated", "superseded_by": link_to(new.path) if new.vault == old.vault else new.key}
        planned.append(changes.with_properties(library, old, values, f"superseded by {new.path}"))
    return [*planned, new]
