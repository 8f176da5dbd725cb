"""`Palace/Status.md`: how each rule stands, for reading in Obsidian."""

import re
from contextlib import suppress

from palace import files, saving
from palace.authoring import lint
from palace.decision.waivers import mutes
from palace.errors import PalaceError
from palace.standards import batches
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.vault.folder import STATUS_NOTE
from palace.vault.properties import compose_note

_TYPE = "palace-status"
_OPENING = "Palace writes this note, and replaces any edit. To change a rule, follow the link to its standard."


def _cell(text: str) -> str:
    """It stays text: no link, tag, comment or column comes of it."""
    pieces = re.split(r"(`[^`|]+`)", " ".join(text.split())[:300])
    pieces[::2] = [re.sub(r"([\\`*_\[\]<>|#%$!~=])", r"\\\1", piece) for piece in pieces[::2]]
    return "".join(pieces)


def _state(rule: Rule, muted: set[str], waiting: set[str]) -> str:
    how = lint.how_checked(rule)
    if how == "broken":
        return "**Broken**"
    if rule.id in waiting:
        return "**Waiting** in `palace review`"
    if how == "judgement":
        return "Left to judgement"
    return "Muted" if rule.id in muted else f"Checked ({how})"


def _section(standard: Standard, muted: set[str], waiting: set[str]) -> str:
    checked = sum(bool(rule.checks) for rule in standard.rules)
    level = standard.binding if standard.active else standard.status
    lines = [
        f"## [[{standard.path[:-3]}]]",
        "",
        f"{level.capitalize()}; {checked} of {len(standard.rules)} rules checked.",
    ]
    if standard.rules:
        lines += ["", "| Rule | State | How |", "|---|---|---|"]
    for rule in sorted(standard.rules, key=lambda rule: not (rule.checks or rule.fault or rule.id in waiting)):
        lines.append(
            f"| {_cell(rule.text)} | {_state(rule, muted, waiting)} | {_cell(lint.reading_of(rule)['reading'])} |"
        )
    return "\n".join(lines)


def _text(library: Library, alias: str) -> str:
    muted = {mute.rule_id for mute in mutes(library.journal) if not mute.path}
    pending = batches.waiting(library.journal).values()
    sections = []
    for standard in sorted(library.rulebook.standards, key=lambda standard: standard.path):
        waiting = {item["rule_id"] for batch in pending if batch["standard"] == standard.key for item in batch["items"]}
        if standard.vault == alias:
            sections.append(_section(standard, muted, waiting))
    problems = [f"- {_cell(str(problem))}" for problem in library.rulebook.problems if problem.vault == alias]
    if problems:
        sections.insert(0, "\n".join(["## Problems", "", *problems]))
    # It names every project's rules, so agents do not get to read it.
    properties = {"type": _TYPE, library.vault(alias).settings.ignore.frontmatter_key: True}
    return compose_note(properties, "\n\n".join(["# Palace status", _OPENING, *sections]))


def keep_current(library: Library) -> None:
    """In each vault that asks for it. A note of the user's own under that name is left alone."""
    for alias, vault in library.vaults.items():
        if vault.config.status_note and vault.writable and vault.available:
            path, text = vault.file(STATUS_NOTE), _text(library, alias)
            old = files.utf8_or_none(path)
            if old != text and (files.stamp(path) is None or f"type: {_TYPE}" in (old or "")[:200]):
                with suppress(PalaceError):  # A full disk must not stop the work that it reports on.
                    saving.write(path, text.encode("utf-8", "replace"), durable=False)
