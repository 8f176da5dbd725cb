"""Find the rules in a standard's text, and give each its check."""

import re
from typing import NamedTuple

import yaml

from palace import files
from palace.checks import blocks, engine
from palace.checks.subjects import Check
from palace.config_file import yaml_fault
from palace.errors import PalaceError
from palace.standards.model import Rule
from palace.standards.prose import infer
from palace.standards.prose.sentences import Statement, is_directive, sentences
from palace.vault.markup import strip_comments
from palace.vault.note import Line, block_parser
from palace.vault.properties import load_mapping

_NOT_RULES = re.compile(
    r"(?i)\b(?:examples?|references?|resources|see also|further reading|related|sources?|evidence"
    r"|table of contents|changelog|history|background|rationale|for instance|sample)\W*$|^\W*examples?\b"
)
_MARKERS = re.compile(r"^[\s>*+#.)\d-]+")
_QUOTING_CALLOUTS = ("quote", "cite", "example", "question", "faq", "bug", "failure")


class Block(NamedTuple):
    source: str
    first: int  # Indexes into the lines.
    last: int
    owner: int | None  # Index into the statements.


def _walk(lines: list[Line]) -> tuple[list[Statement], list[Block]]:
    # Pasted text has no-break spaces where Markdown needs plain ones.
    source = "\n".join(_MARKERS.sub(lambda found: found[0].replace("\xa0", " "), line.text) for line in lines)
    if "‹!--" in source:  # A rule that is commented out is withdrawn.
        hidden = strip_comments(source).prose
        for comment in re.finditer(r"(?s)‹!--.*?(?:-->|\Z)", hidden):
            source = source[: comment.start()] + re.sub(r"[^\n]", " ", comment[0]) + source[comment.end() :]
    tokens = block_parser().parse(source)
    statements: list[Statement] = []
    found: list[Block] = []
    headings: dict[int, str] = {}
    lists: list[tuple[int, str]] = []  # Each open list, with its lead-in.
    quoted: list[bool] = []
    previous, owner = "", None
    for at, token in enumerate(tokens):
        first, last = token.map or (0, 0)
        if token.type.endswith("list_open"):
            lists.append((at, previous))
        elif token.type.endswith("list_close"):
            lists.pop()
            previous = ""
        elif token.type == "blockquote_open":
            callout = re.match(r"[\s>]*\[!([\w-]+)\]", lines[first].text)
            quoted.append(not callout or callout[1].lower() in _QUOTING_CALLOUTS)
        elif token.type == "blockquote_close":
            quoted.pop()
        elif token.type == "fence":
            previous = ""
            if re.fullmatch(r"(?i)palace[ _-]?checks?", token.info.strip()) and not any(quoted):
                found.append(Block(token.content, first, last, owner))
        elif token.type == "inline" and tokens[at - 1].type == "heading_open":
            level = int(tokens[at - 1].tag[1])
            headings = {depth: text for depth, text in headings.items() if depth < level} | {level: token.content}
            previous, owner = "", None
        elif token.type == "inline" and tokens[at - 1].type == "paragraph_open" and not any(quoted):
            text = re.sub(r"\A\[![\w-]+\][+-]?(?:[^\n`.]*\n| *)|~~[^~]+~~|\A\[[ xX]\] +|\s\^[\w-]+$", "", token.content)
            text = " ".join(text.split())
            bullet = tokens[at - 2].type == "list_item_open"
            governing = (
                tuple(text for _, text in sorted(headings.items())),
                tuple(text for _, text in lists if text),
            )
            above_block = tokens[at + 2 : at + 3] and tokens[at + 2].info.strip().lower() == "palace-check"
            below_title = [heading for depth, heading in headings.items() if depth > 1]
            if text and (above_block or not any(_NOT_RULES.search(each) for each in (*below_title, *governing[1]))):
                said = [text] if bullet or above_block else list(filter(is_directive, sentences(text)))
                for each in said:
                    statements.append(Statement(each, lines[first].number, *governing, lists[-1][0] if bullet else -at))
                owner = len(statements) - 1 if said else owner
            previous = text if bullet or text.rstrip("*_ ").endswith(":") or len(text) < 60 else ""
    leading = {lead for each in statements for lead in each.lead_ins}
    owned = {block.owner for block in found}
    # A lead-in such as "Never:" is no rule by itself.
    return [
        each._replace(text="")
        if each.text in leading and each.text.rstrip("*_ ").endswith(":") and at not in owned
        else each
        for at, each in enumerate(statements)
    ], found


def rule_id(text: str) -> str:
    """From the rule's words alone, so that it outlives edits elsewhere and a renamed note."""
    return files.fingerprint(" ".join(re.sub(r"[*_`]", "", text.lower()).split()).rstrip("."))[:8]


def _named_kind(block: Block) -> str:
    named = re.search(r"(?im)^check: *(\w+)", block.source)
    return named[1].lower() if named and named[1].lower() in blocks.BLOCKS else ""


def _read_block(block: Block, languages: tuple[str, ...]) -> tuple[Check | None, str]:
    try:
        return blocks.read_block(load_mapping(block.source), languages), ""
    except (yaml.YAMLError, ValueError) as error:
        return None, f"invalid YAML ({yaml_fault(error)[1]}). Put patterns and globs in single quotes."
    except PalaceError as error:
        return None, str(error)


class Reading(NamedTuple):
    rules: list[Rule]
    served: list[Line]  # The lines without their check blocks, which only cost the agent tokens.
    faults: list[tuple[int, str]]


def read_rules(lines: list[Line], languages: tuple[str, ...] = (), infers: bool = True) -> Reading:
    statements, found = _walk(lines)
    explicit: dict[int, list[tuple[Check | None, str, int, str]]] = {}
    served: dict[int, Line] = dict(enumerate(lines))
    faults = []
    for block in found:
        check, fault = _read_block(block, languages)
        number, owner = lines[block.first].number, block.owner
        fault = fault and f"This palace-check block does not run: {fault}"
        faults += [(number, fault)] * bool(fault)
        for at in range(block.first, block.last):
            served.pop(at, None)
        if owner is None and (check or fault):
            text = f"This standard {engine.describe(check)}." if check else "A check with no rule above it."
            owner = len(statements)
            statements.append(Statement(text, number, (), (), 0))
            served[block.first] = Line(number, text)
        if owner is not None:
            explicit.setdefault(owner, []).append((check, fault, number, _named_kind(block)))
    open_to_inference = [each for at, each in enumerate(statements) if infers and each.text and at not in explicit]
    inferred = dict(zip(open_to_inference, infer.checks_for(open_to_inference), strict=True))
    rules = []
    for at, statement in enumerate(statements):
        given = explicit.get(at, [])
        checks = [check for check, *_ in given if check] or inferred.get(statement, [])
        text = infer.whole_text(statement)
        broken = next((each[1:] for each in given if each[1]), ("", 0, ""))
        if statement.text:
            rules.append(
                Rule(
                    rule_id(text),
                    text,
                    statement.line,
                    infer.is_soft(statement),
                    checks,
                    bool(given),
                    *broken,
                )
            )
    return Reading(rules, [served[at] for at in sorted(served)], faults)
