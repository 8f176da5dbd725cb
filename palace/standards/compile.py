"""One note to one standard."""

import json
import re
from typing import NamedTuple

from palace import files, languages
from palace.errors import Problem
from palace.standards import frontmatter, old_copies, status
from palace.standards.headings import outline_of
from palace.standards.model import LONG_TOKENS, Rule, Standard, file_checks, pack, token_cost
from palace.standards.named import comes_back, names_in
from palace.standards.rules import read_rules
from palace.standards.triggers import triggers_of
from palace.vault.clutter import without_clutter
from palace.vault.embeds import Expansion
from palace.vault.folder import Vault
from palace.vault.note import Note, join_lines
from palace.vault.properties import as_flag, as_list, as_text

PART_BYTES = 2600
SUMMARY_CHARACTERS = 200


class Compiled(NamedTuple):
    standard: Standard
    problems: list[Problem]
    expansion: Expansion
    self_contained: str  # The note's text with its embeds filled in.


def compile_standard(vault: Vault, note: Note, binding: str, infers: bool = True) -> Compiled:
    """Inference takes most of the time, and changes neither the text nor its digest."""
    applies_to = tuple(re.sub(r"\s*:\s*", ":", value, count=1) for value in as_list(note.get("applies_to"))) or ("all",)
    lowered = [value.lower() for value in applies_to]
    named = () if "all" in lowered else tuple(dict.fromkeys(filter(None, map(languages.NAMES.get, lowered))))
    contexts = tuple(value for value in lowered if value.startswith(("project:", "client:")))
    expansion = Expansion(vault, note)
    wants_inference = as_flag(note.get("infer_checks"), True)
    rules, served, faults = read_rules(expansion.lines, named, infers and wants_inference)
    written = join_lines(served)
    explicit = [rule.checks for rule in rules if rule.explicit]
    standard = Standard(
        vault=vault.alias,
        path=note.path,
        title=note.title,
        binding=binding,
        status=status.status_of(note) or "active",
        successor=status.successor_of(note),
        is_outlined=as_text(note.get("delivery")).lower() == "outline",
        priority=frontmatter.priority_of(note) or 0,
        applies_to=applies_to,
        languages=named,
        contexts=contexts,
        paths=tuple(as_list(note.get("paths"))),
        domain=tuple(as_list(note.get("domain"))),
        overrides=tuple(as_list(note.get("overrides"))),
        overridable=as_flag(note.get("overridable"), False),
        kind=as_text(note.get("kind")).lower(),
        source=as_text(note.get("source")),
        lesson=as_text(note.get("lesson")),
        follows=as_text(note.get("follows")) if contexts else "",
        stands_alone=as_flag(note.get("alone"), False),
        old_copy=old_copies.state_of(note, written),
        infers_checks=wants_inference,
        digest=files.fingerprint(*written.split(), json.dumps(explicit), wants_inference),
        packed=b"",
        filed=b"",
    )
    standard = with_text(standard, written, rules)
    faults = frontmatter.faults_of_standard(note) + faults
    problems = [Problem(vault.alias, note.path, *fault) for fault in faults] + expansion.problems
    return Compiled(standard, problems, expansion, note.text[: note.body_start] + join_lines(expansion.lines))


def with_text(standard: Standard, text: str, rules: list[Rule]) -> Standard:
    """The standard with the same properties, and another text."""
    content = without_clutter(text)
    triggers = triggers_of(rules)
    tokens = token_cost(content)
    outline = outline_of(content) if standard.is_outlined or tokens > LONG_TOKENS else ""
    return standard._replace(
        summary=_summary(content, rules),
        triggers=frozenset(triggers),
        packed=pack(_parts(content), rules),
        filed=file_checks(rules, triggers),
        tokens=tokens,
        is_outlined=standard.is_outlined and bool(outline),
        outline=outline,
        names=frozenset(name for rule in rules if comes_back(standard, rule) for name in names_in(rule)),
    )


def _summary(content: str, rules: list[Rule]) -> str:
    blocks = (re.sub(r"(?m)^\s*(?:#+ .*|>|[-*+] )", "", block) for block in content.split("\n\n"))
    first = next((" ".join(block.split()) for block in blocks if block.strip() and "```" not in block), "")
    first = first or (rules[0].text if rules else "")
    return first if len(first) <= SUMMARY_CHARACTERS else first[: SUMMARY_CHARACTERS - 1] + "…"


def fitting(text: str, room: int) -> int:
    """How many leading characters fit in `room` bytes of JSON, ending at a line where there is one."""
    length = min(len(text), room)
    while (size := len(json.dumps(text[:length]))) > room:
        length = length * room // size - 1
    return length if length == len(text) else text.rfind("\n", length // 2, length) + 1 or length


def _parts(content: str) -> list[str]:
    parts, start = [], 0
    while start < len(content):
        end = start + fitting(content[start : start + PART_BYTES + 1], PART_BYTES)
        parts.append(content[start:end])
        start = end
    return parts or [""]
