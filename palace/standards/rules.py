"""Find the rules in a standard's text, and give each its check."""

import re
from collections import defaultdict
from typing import NamedTuple

import yaml

from palace import files
from palace.checks import blocks, engine
from palace.checks.kinds import KINDS, kind_named
from palace.checks.kinds.base import Check
from palace.config_file import yaml_fault
from palace.errors import NoteFault, PalaceError
from palace.inference import infer
from palace.inference.statement import Statement, is_soft, whole_text
from palace.standards.model import Rule
from palace.standards.outline import Fence, Outline
from palace.vault.note import Line
from palace.vault.properties import load_mapping

_MOST_UNREAD = 12


class RulesOfNote(NamedTuple):
    rules: list[Rule]
    served: list[Line]  # The lines without their check blocks, which only cost the agent tokens.
    faults: list[NoteFault]


class _Written(NamedTuple):
    """What a block came to: a check, a fault, or neither if it leaves its rule to judgement."""

    check: Check | None
    fault: str = ""
    line: int = 0
    trigger: str = ""


def rule_id(text: str) -> str:
    """From the rule's words alone, so that it outlives edits elsewhere and a renamed note."""
    return files.fingerprint(" ".join(re.sub(r"[*_`]", "", text.lower()).split()).rstrip("."))[:8]


def _straightened(source: str) -> str:
    """Editors curl the quotes around a value."""
    curled = r"(?m)(?<=[:,\[-])( *)(?:“([^\n”]*)”|‘([^\n]*?)’)(?= *(?:$|[,\]}#]))"
    return re.sub(curled, lambda found: found[1] + "'" + (found[2] or found[3] or "").replace("'", "''") + "'", source)


def _read_fence(fence: Fence, line: int, languages: tuple[str, ...]) -> _Written:
    try:
        return _Written(blocks.read_block(load_mapping(_straightened(fence.source)), languages))
    except (yaml.YAMLError, ValueError) as error:
        cause = f"invalid YAML ({yaml_fault(error)[1]}). Put patterns and globs in single quotes."
    except PalaceError as error:
        cause = str(error)
    named = re.search(r"(?im)^check: *(\w+)", fence.source)
    trigger = kind_named(named[1].lower()).looks_at if named and named[1].lower() in KINDS else ""
    return _Written(None, f"This palace-check block does not run: {cause}", line, trigger)


def _context(statement: Statement) -> str:
    titles = " > ".join(title[:200] for title in (*statement.headings[-2:], *statement.lead_ins))
    return f"{titles}\n{statement.code[:600]}".strip()


def _rule(statement: Statement, written: list[_Written], inferred: tuple[list[Check], list[str]]) -> Rule:
    text, (checks, unread) = whole_text(statement), inferred
    broken = next((block for block in written if block.fault), _Written(None))
    return Rule(
        id=rule_id(text),
        text=text,
        line=statement.line,
        soft=is_soft(statement),
        checks=[block.check for block in written if block.check] or checks,
        explicit=bool(written),
        fault=broken.fault,
        fault_line=broken.line,
        fault_trigger=broken.trigger,
        context=_context(statement),
        unread=unread[:_MOST_UNREAD],
    )


def read_rules(lines: list[Line], languages: tuple[str, ...] = (), infers: bool = True) -> RulesOfNote:
    outline = Outline(lines)
    statements, served, faults = outline.statements, dict(enumerate(lines)), []
    written: dict[int, list[_Written]] = defaultdict(list)
    for fence in outline.fences:
        line = lines[fence.lines.start].number
        block = _read_fence(fence, line, languages)
        if block.fault:
            faults.append(NoteFault(line, block.fault))
        for at in fence.lines:
            served.pop(at, None)
        if fence.owner is not None:
            written[fence.owner].append(block)
        elif block.check or block.fault:
            text = f"This standard {engine.describe(block.check)}." if block.check else "A check with no rule above it."
            written[len(statements)].append(block)
            statements.append(Statement(text, line, (), (), 0))
            served[fence.lines.start] = Line(line, text)
    rules_in_words = [statement for at, statement in enumerate(statements) if statement.text and at not in written]
    inferred = dict(zip(rules_in_words, infer.read_all(rules_in_words), strict=True)) if infers else {}
    rules = [
        _rule(statement, written[at], inferred.get(statement, ([], [])))
        for at, statement in enumerate(statements)
        if statement.text
    ]
    return RulesOfNote(rules, [served[at] for at in sorted(served)], faults)
