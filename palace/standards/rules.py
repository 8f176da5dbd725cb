"""Find the rules in a standard's text, and give each its check."""

import re
from collections import defaultdict
from typing import NamedTuple

import yaml

from palace.checks import blocks, engine
from palace.checks.kinds import KINDS, kind_named
from palace.checks.kinds.base import Check
from palace.config_file import yaml_fault
from palace.errors import NoteFault, PalaceError
from palace.inference import infer
from palace.inference.statement import Statement, is_soft, whole_text
from palace.standards.model import Rule
from palace.standards.outline import Fence, Outline, rule_id
from palace.vault.note import Line
from palace.vault.properties import load_mapping

_MOST_UNREAD = 12
_TITLE_CHARACTERS = 200
_CODE_CHARACTERS = 600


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


def _context(statement: Statement, surroundings: str) -> str:
    titles = " > ".join(title[:_TITLE_CHARACTERS] for title in (*statement.headings[-2:], *statement.lead_ins))
    return "\n".join(filter(None, [titles, surroundings, statement.code[:_CODE_CHARACTERS]])).strip()


def _rule(outline: Outline, at: int, written: list[_Written], inferred: tuple[list[Check], list[str]]) -> Rule:
    statement = outline.statements[at]
    checks, unread = inferred
    broken = next((block for block in written if block.fault), _Written(None))
    return Rule(
        id=outline.ids[at],
        text=whole_text(statement),
        line=statement.line,
        soft=is_soft(statement),
        checks=[block.check for block in written if block.check] or checks,
        explicit=bool(written),
        fault=broken.fault,
        fault_line=broken.line,
        fault_trigger=broken.trigger,
        context=_context(statement, outline.surroundings.get(at, "")),
        unread=unread[:_MOST_UNREAD],
    )


def read_rules(lines: list[Line], languages: tuple[str, ...] = (), infers: bool = True) -> RulesOfNote:
    return rules_in(Outline(lines), lines, languages, infer.read if infers else None)


def rules_in(
    outline: Outline, lines: list[Line], languages: tuple[str, ...], read: infer.StatementReader | None
) -> RulesOfNote:
    """`read` infers a statement's checks. With None, only blocks give any."""
    statements = outline.statements
    served = dict(enumerate(lines))
    faults = []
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
            outline.ids.append(rule_id(text))
            served[fence.lines.start] = Line(line, text)
    not_inferred = written.keys() | outline.merely_stated
    orders = [statement for at, statement in enumerate(statements) if statement.text and at not in not_inferred]
    inferred = dict(zip(orders, infer.read_all(orders, read), strict=True)) if read else {}
    rules = [
        _rule(outline, at, written[at], inferred.get(statement, ([], [])))
        for at, statement in enumerate(statements)
        if statement.text
    ]
    return RulesOfNote(rules, [served[at] for at in sorted(served)], faults)
