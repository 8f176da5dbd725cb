"""Plan the changes behind palace_capture, palace_update and palace_forget. Planning writes nothing."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from palace.checks.blocks import read_block
from palace.errors import PalaceError, Problem, one_of
from palace.learning import notes, sightings
from palace.learning.wording import as_markdown, as_said
from palace.redact import redact, secret_line
from palace.standards import changes, likeness
from palace.standards.changes import Change
from palace.standards.library import Library
from palace.standards.model import LEVELS, Standard
from palace.standards.rulebook import Scope
from palace.vault import write
from palace.vault.folder import Vault
from palace.vault.note import Note
from palace.vault.properties import set_properties

MAX_RULE_CHARACTERS = 1000
_SIMILAR_MEANING = 0.5

Similarities = Callable[[str, list[str]], list[float]]


class Plan(NamedTuple):
    changes: list[Change]
    result: dict[str, Any]
    approval: str  # Why the user must agree first, if they must.
    problems: tuple[Problem, ...] = ()


def _planned(library: Library, planned: list[Change], result: dict[str, Any], *problems: Problem) -> Plan:
    reasons = [changes.needs_approval(library, change) for change in planned]
    return Plan(planned, result, next(filter(None, reasons), ""), problems)


def require_learning(library: Library) -> None:
    if not library.config.learns:
        raise PalaceError("PALACE_LEARN=0 has turned learning off, so nothing was stored. Tell the user.")


def one_line(rule: str) -> str:
    if len(rule) > MAX_RULE_CHARACTERS:
        raise PalaceError(f"A rule may have {MAX_RULE_CHARACTERS} characters. State one rule, briefly.")
    line = " ".join(redact(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]", " ", rule)).split())
    if not line:
        raise PalaceError("The rule is empty. Give it in one sentence.")
    return line


def _scope_of(standard: Standard | None) -> str:
    return ", ".join(standard.contexts) if standard and standard.contexts else "global"


def _proven(check: dict[str, Any] | None) -> tuple[dict[str, Any] | None, list[Problem]]:
    try:
        if check and not (check.get("bad") and check.get("good")):
            raise PalaceError("It needs `bad` and `good` examples.")
        if check and secret_line(str(check)):
            raise PalaceError("It seems to hold a real secret.")
        return (read_block(check) if check else None), []
    except PalaceError as error:
        return None, [Problem("", "", None, f"The check was not kept: {error} The rule is stored without it.")]


def similar_rules(scope: Scope, rule: str, similarities: Similarities | None) -> list[dict[str, Any]]:
    rules = [(standard, each) for standard in scope.standards for each in standard.rules][:3000]
    meanings = similarities(rule, [each.text for _, each in rules]) if similarities and rules else [0.0] * len(rules)
    found = []
    for (standard, each), meaning in zip(rules, meanings, strict=True):
        contradicts, shared = likeness.opposite(rule, each.text), likeness.overlap(rule, each.text)
        if contradicts or likeness.same(rule, each.text) or shared > 0.6 or meaning >= _SIMILAR_MEANING:
            relation = "contradicts" if contradicts else "similar"
            entry = {"path": standard.path, "vault": standard.vault, "rule": each.text[:300], "relation": relation}
            found.append((contradicts, shared + meaning, entry))
    return [entry for *_, entry in sorted(found, key=lambda row: row[:2], reverse=True)[:5]]


def _standard_named(library: Library, scope: Scope, name: str) -> Standard:
    alias, colon, path = name.partition(":")
    for vault in [library.vault(alias)] if colon and alias in library.vaults else library.vaults.values():
        target = (path if colon and alias in library.vaults else name).strip("[] ")
        found = scope.rulebook.find(f"{vault.alias}:{vault.resolve(vault.inside(target))}")
        if found and not scope.is_foreign(found):
            return found
    raise PalaceError(
        f"`replaces`: there is no standard {name!r} here. Give a path from `similar` or palace_standards."
    )


class Capture(NamedTuple):
    rule: str
    kind: str = "other"
    topics: tuple[str, ...] = ()
    context: str = ""
    project_scoped: bool = False
    binding: str = "recommended"
    check: dict[str, Any] | None = None
    replaces: str | None = None
    vault: str | None = None


def plan_capture(library: Library, scope: Scope, wanted: Capture, similarities: Similarities | None = None) -> Plan:
    require_learning(library)
    rule = one_line(wanted.rule)
    for what, value, known in (("kind", wanted.kind, notes.KINDS), ("binding", wanted.binding, LEVELS)):
        if value not in known:
            raise one_of(what, value, known)
    topics = list(
        dict.fromkeys(" ".join(redact(topic).lower().split())[:40] for topic in wanted.topics if topic.strip())
    )
    if len(topics) > 3:
        raise PalaceError("Give one to three topics.")
    if wanted.project_scoped and not scope.project:
        raise PalaceError("No project is known here, so a project-scoped rule is refused. Ask if it should be global.")
    vault = library.vault(wanted.vault or scope.lessons_vault)
    write.require_writable(vault)
    applies_to = notes.scope_value(scope.name if wanted.project_scoped else "")
    for standard in scope.standards:
        reaches = (wanted.project_scoped or not standard.contexts) and not standard.paths
        strong = LEVELS.index(standard.binding) <= LEVELS.index(wanted.binding)
        for each in standard.rules if reaches and strong and not wanted.replaces else ():
            if as_said(each.text).casefold().rstrip(".") == as_said(rule).casefold().rstrip(".") and (
                each.checks or not wanted.check
            ):
                known_note = {
                    "path": standard.path,
                    "vault": standard.vault,
                    "stored": as_said(each.text),
                    "scope": _scope_of(standard),
                }
                return Plan([], known_note | {"enforced": bool(each.checks), "similar": [], "duplicate": True}, "")
    check, problems = _proven(wanted.check)
    properties: dict[str, Any] = {
        "ai_binding": wanted.binding,
        "applies_to": applies_to,
        "domain": topics,
        "kind": wanted.kind,
        "source": "captured",
    }
    properties["lesson"] = sightings.lesson_for(library.journal, rule)
    old = _standard_named(library, scope, wanted.replaces) if wanted.replaces else None
    if old and len(old.rules) > 1:
        raise PalaceError(f"{old.path} holds other rules too. Change just the one with palace_update's `replace`.")
    links, ends = notes.replacement(library, old, vault.alias, applies_to) if old else ({}, False)
    context = [redact(wanted.context[:500])] if wanted.context.strip() and not vault.config.sync else None
    change = notes.new_note(vault, rule, properties | links, "captured from the user", check=check, evidence=context)
    standard_to_be = changes.preview(library, change)
    if vault.alias not in scope.vaults:
        problems.append(
            Problem(vault.alias, change.path, None, "This vault does not bind here, so neither will the rule.")
        )
    result = {
        "path": change.path,
        "vault": vault.alias,
        "stored": rule,
        "scope": _scope_of(standard_to_be),
        "enforced": bool(
            standard_to_be and standard_to_be.triggers and wanted.binding != "optional" and vault.alias in scope.vaults
        ),
        "similar": [each for each in similar_rules(scope, rule, similarities) if not old or each["path"] != old.path],
        "duplicate": False,
    }
    return _planned(
        library, [*([notes.deprecation(library, old, change)] if old and ends else []), change], result, *problems
    )


def remember_lessons(library: Library, plan: Plan) -> None:
    """After a capture: its rule is not learned again, even once its note is gone."""
    for standard in filter(None, (library.rulebook.find(change.key) for change in plan.changes)):
        if standard.lesson and standard.source == "captured":
            projects = standard.values_of("project:")
            state = {
                "status": "learned",
                "superseded": not standard.active,
                "vault": standard.vault,
                "projects": projects,
            }
            sightings.decide(library.journal, standard.lesson, rule=standard.summary, captured=True, **state)


def _with_rules(text: str, path: str, rules: list[str]) -> str:
    """Add bullets at the end of Requirements, or else after the note's last rule."""
    note = Note(path, text)
    headings = [each for each in note.headings if each.text.lower() in ("requirements", "rules")]
    evidence = [each.start for each in note.headings if each.text.lower() == "evidence"]
    lines = (note.part(headings[0].text) if headings else note.lines[: evidence[0]] if evidence else note.lines) or []
    filled = [line for line in lines if line.text.strip()]
    source = text.split("\n")
    at = filled[-1].number if filled else len(source) - (not source[-1])
    bullets = [f"- {as_markdown(rule)}" for rule in rules]
    in_list = filled and re.match(r"[-*+] |\s", filled[-1].text)
    source[at:at] = ([] if in_list or not filled else [""]) + bullets
    return "\n".join(source)


def plan_update(
    library: Library,
    vault: Vault,
    path: str,
    version: str,
    properties: dict[str, Any],
    add_rules: list[str],
    replace: tuple[str, str] | None,
) -> Plan:
    if not (properties or add_rules or replace):
        raise PalaceError("Give at least one of properties, add_rules and replace.")
    write.require_writable(vault)
    write.current_bytes(vault, path, version)
    text = changes.open_note(vault, path)[0]
    if fault := Note(path, text).fault:
        raise PalaceError(f"{path}:{fault[0]}: {fault[1]} Nothing was written.")
    if secret_line(json.dumps(properties)):
        raise PalaceError("A property seems to hold a secret, so nothing was written.")
    stored = [one_line(rule) for rule in add_rules]
    if replace:
        old, new = replace[0].replace("\r\n", "\n"), redact(replace[1].replace("\r\n", "\n"))
        if (times := text.count(old) if old else 0) != 1:
            raise PalaceError(f"`old` occurs {times} times in {path}. Quote text that occurs exactly once.")
        text = text.replace(old, new)
    text = _with_rules(text, path, stored) if stored else text
    text = set_properties(text, properties, path) if properties else text
    change = Change(vault.alias, path, version, text, "updated by an agent")
    after = changes.preview(library, change)
    if after and not all(any(as_markdown(rule) in each.text for each in after.rules) for rule in stored):
        raise PalaceError(f"A rule added at the end of {path} would not be read as one. Place it with `replace`.")
    said = [*stored, *([new] if replace else []), *(f"{key}: {value}" for key, value in properties.items())]
    return _planned(
        library,
        [change],
        {"path": path, "vault": vault.alias, "stored": "\n".join(said)[:8000], "scope": _scope_of(after)},
    )


def plan_forget(library: Library, vault: Vault, path: str, version: str) -> Plan:
    return _planned(
        library,
        [Change(vault.alias, path, version, None, "forgotten at an agent's call")],
        {"path": path, "vault": vault.alias},
    )
