"""Plan the changes behind palace_update and palace_forget. Planning writes nothing."""

import json
import re
from typing import Any, NamedTuple

from palace.errors import PalaceError
from palace.learning.wording import as_markdown, one_line, scope_in_words
from palace.redact import redact, secret_line
from palace.standards import changes
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.plans import Plan, planned
from palace.vault import write
from palace.vault.folder import Vault
from palace.vault.note import Line, Note
from palace.vault.properties import set_properties


class Update(NamedTuple):
    properties: dict[str, Any]
    add_rules: list[str]
    replace: dict[str, str] | None  # `old` and `new`.


def _lines_of_rules(note: Note) -> list[Line]:
    """Its Requirements, or else all that comes before its Evidence."""
    for heading in note.headings:
        if heading.text.lower() in ("requirements", "rules"):
            return note.part(heading.text) or []
    evidence = (heading.start for heading in note.headings if heading.text.lower() == "evidence")
    return note.lines[: next(evidence, None)]


def _with_rules(text: str, path: str, rules: list[str]) -> str:
    filled = [line for line in _lines_of_rules(Note(path, text)) if line.text.strip()]
    source, bullets = text.split("\n"), [f"- {as_markdown(rule)}" for rule in rules]
    at = filled[-1].number if filled else len(text.removesuffix("\n").split("\n"))
    if filled and not re.match(r"[-*+] |\s", filled[-1].text):
        bullets.insert(0, "")  # A new list.
    return "\n".join([*source[:at], *bullets, *source[at:]])


def _replaced(text: str, path: str, old: str, new: str) -> str:
    if (times := text.count(old) if old else 0) != 1:
        raise PalaceError(f"`old` occurs {times} times in {path}. Quote text that occurs exactly once.")
    return text.replace(old, new)


def _text_to_update(vault: Vault, path: str, version: str, update: Update) -> str:
    if not any(update):
        raise PalaceError("Give at least one of properties, add_rules and replace.")
    if update.replace and update.replace.keys() != {"old", "new"}:
        raise PalaceError("`replace` needs exactly the keys old and new.")
    write.require_writable(vault)
    write.current_bytes(vault, path, version)
    text = changes.open_note(vault, path)[0]
    if fault := Note(path, text).fault:
        raise PalaceError(f"{path}:{fault.line}: {fault.message} Nothing was written.")
    if secret_line(json.dumps(update.properties)):
        raise PalaceError("A property seems to hold a secret, so nothing was written.")
    return text


def plan_update(library: Library, vault: Vault, path: str, version: str, update: Update) -> Plan:
    text = _text_to_update(vault, path, version, update)
    rules = list(map(one_line, update.add_rules))
    stored = list(rules)
    if update.replace:
        old, new = (update.replace[key].replace("\r\n", "\n") for key in ("old", "new"))
        text = _replaced(text, path, old, redact(new))
        stored.append(redact(new))
    if rules:
        text = _with_rules(text, path, rules)
    if update.properties:
        text = set_properties(text, update.properties, path)
        stored += [f"{key}: {value}" for key, value in update.properties.items()]
    change = NoteChange(vault.alias, path, version, text, "updated by an agent")
    after = changes.preview(library, change)
    if after and not all(any(as_markdown(added) in rule.text for rule in after.rules) for added in rules):
        raise PalaceError(f"A rule added at the end of {path} would not be read as one. Place it with `replace`.")
    result = {"path": path, "vault": vault.alias, "stored": "\n".join(stored)[:8000], "scope": scope_in_words(after)}
    return planned(library, [change], result)


def plan_forget(library: Library, vault: Vault, path: str, version: str) -> Plan:
    change = NoteChange(vault.alias, path, version, None, "forgotten at an agent's call")
    return planned(library, [change], {"path": path, "vault": vault.alias})
