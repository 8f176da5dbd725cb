"""Give rules the checks that an agent wrote: list the rules, prove each check, and try it."""

import textwrap
from collections.abc import Sequence
from functools import partial
from posixpath import normpath
from typing import NamedTuple, NotRequired, TypedDict

from palace import globs
from palace.authoring import lint
from palace.checks import engine
from palace.checks.blocks import BrokenBlock, read_block
from palace.checks.examples import Example
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check, listed
from palace.checks.schema import JUDGEMENT
from palace.decision import trials
from palace.decision.rule_trials import RuleTrial, try_rules
from palace.errors import PalaceError, one_of
from palace.journal.database import Journal
from palace.journal.records import BatchItem, Trial
from palace.redact import secret_line
from palace.standards import batches, check_notes, conflicts, rewriting
from palace.standards.editing import EditableNote
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.standards.scope import Scope
from palace.vault.note import fold

MAX_CHECKS = 100
_MAX_NAMED = 30
_MAX_ERRORS = 10
# In characters.
_LONGEST_READING = 600
_LONGEST_RULE = 1500
_LONGEST_ERROR = 500
_LONGEST_ID = 40


class ListedRule(TypedDict):
    rule_id: str
    standard: str
    vault: str
    line: int
    text: str
    context: str
    how: lint.HowChecked
    reading: str
    paths: NotRequired[list[str]]  # The only files that its standard covers.
    waiting: NotRequired[str]  # The reading of a check that waits for the user's yes.


class Result(TypedDict):
    rule_id: str
    accepted: bool
    errors: list[str]
    reading: str
    trial: Trial | None
    clashes: NotRequired[list[str]]  # The other rules that refuse what it asks for, or the other way round.


class Proposal(NamedTuple):
    standard: Standard
    results: list[Result]
    items: list[BatchItem]  # The accepted ones.


def standards_named(candidates: list[Standard], name: str | None, vault: str | None = None) -> list[Standard]:
    """By a path, `alias:path`, a file's name or a title."""
    candidates = [standard for standard in candidates if vault in (None, standard.vault)]
    if not name:
        return candidates
    wanted = fold(name.strip("[] ")).removesuffix(".md")
    exact = [standard for standard in candidates if wanted in (fold(standard.key[:-3]), fold(standard.path[:-3]))]

    def other_names(standard: Standard) -> tuple[str, ...]:
        return (
            standard.title.removesuffix(".md"),
            standard.path[:-3].rpartition("/")[2],
            standard.follows.removesuffix(".md"),
        )

    if found := exact or [standard for standard in candidates if wanted in map(fold, other_names(standard))]:
        return found
    raise one_of("standard", name, [standard.path for standard in candidates[:_MAX_NAMED]])


def _shortened(reading: str) -> str:
    return textwrap.shorten(reading, _LONGEST_READING, placeholder=" …")


def _listed(standard: Standard, rule: Rule, waiting: str | None) -> ListedRule:
    shown = ListedRule(
        rule_id=rule.id,
        standard=standard.path,
        vault=standard.vault,
        line=rule.line,
        text=rule.text[:_LONGEST_RULE],
        context=rule.context,
        how=lint.how_checked(rule),
        reading=_shortened(lint.reading_of(rule)["reading"]),
    )
    if standard.paths:
        shown["paths"] = list(standard.paths[:_MAX_NAMED])
    return shown | {"waiting": _shortened(waiting)} if waiting else shown


def is_settled(standard: Standard, rule: Rule) -> bool:
    """Whether somebody chose its blocks. Those that `palace enforce` writes of its inferences have no examples."""
    was_inferred = standard.follows and rule.checks and not any("bad" in check for check in rule.checks)
    return rule.explicit and not (rule.fault or was_inferred)


def list_rules(journal: Journal, standards: list[Standard], with_blocks: bool) -> list[ListedRule]:
    waiting = {
        (batch["standard"], item["rule_id"]): item["reading"]
        for batch in batches.waiting(journal).values()
        for item in batch["items"]
    }
    return [
        _listed(standard, rule, waiting.get((standard.key, rule.id)))
        for standard in standards
        for rule in standard.rules
        if standard.binding != "optional" and (with_blocks or not is_settled(standard, rule))
    ]


def _proven(block: object, standard: Standard) -> Check | None:
    """Raises `BrokenBlock`, with every fault."""
    if not isinstance(block, dict):
        raise BrokenBlock(["a check is an object, such as {check: command, forbid: pip, bad: pip list, good: uv sync}"])
    causes = ["it seems to hold a real secret; use a made-up one that is shorter"] if secret_line(str(block)) else []
    check = None
    try:
        check = read_block(block, standard.languages)
    except BrokenBlock as error:
        causes += error.causes
    except PalaceError as error:
        causes.append(str(error))
    brings_examples = check is not None and kind_of(check).expand(check) != [check]
    if block.get("check") != JUDGEMENT and not brings_examples and not (block.get("bad") and block.get("good")):
        missing = [f"`{key}`" for key in ("bad", "good") if not block.get(key)]
        causes.append(f"it needs {' and '.join(missing)} examples")
    if check and (cause := kind_of(check).switched_off(check)):
        causes.append(f"it is switched off: {cause}")
    if check and (outside := _bad_paths_outside(check, standard)):
        causes.append(f"its bad example {outside[0]} is outside the standard, which covers {listed(standard.paths)}")
    if causes:
        raise BrokenBlock(causes)
    return check


def _bad_paths_outside(check: Check, standard: Standard) -> list[str]:
    paths = (Example.read(written, is_bad=True).path for written in check.get("bad", ()))
    return [path for path in paths if path and standard.paths and not globs.matches(normpath(path), standard.paths)]


def prove(given: object, standard: Standard) -> tuple[list[Check], list[str]]:
    """The checks that pass their examples, and what is wrong with the others."""
    blocks = given if isinstance(given, list) else [given]
    checks, errors = [], []
    for number, block in enumerate([] if given is None else blocks, 1):
        try:
            checks.append(_proven(block, standard))
        except BrokenBlock as error:
            errors += [f"check {number}: {cause}" if len(blocks) > 1 else cause for cause in error.causes]
    return list(filter(None, checks)), errors


def _rule_errors(rule_id: str, standard: Standard, obstacles: dict[str, str], times_given: int) -> list[str]:
    if not any(rule.id == rule_id for rule in standard.rules):
        return [f"{standard.path} has no rule {rule_id!r}; it may have been reworded. Call palace_rules again"]
    if rule_id in obstacles:
        return [f"this rule {obstacles[rule_id]}"]
    return ["this rule is given twice; put its checks in one list"] if times_given > 1 else []


def _item_for(standard: Standard, rule_id: str, checks: list[Check], tried: RuleTrial | None) -> BatchItem:
    alike = [rule for rule in standard.rules if rule.id == rule_id]  # Rules in the same words share their checks.
    plain = check_notes.as_strict_as(alike[0], checks) if standard.follows else [dict(check) for check in checks]
    return BatchItem(
        rule_id=rule_id,
        text=alike[0].text,
        blocks=plain or [{"check": JUDGEMENT}],
        checks=plain,
        removes=False,
        was="; ".join(dict.fromkeys(lint.reading_of(rule)["reading"] for rule in alike)),
        reading=engine.describe_all(checks) or "left to judgement",
        trial=tried.whole if tried else None,
        tried=tried.checks if tried else [],
    )


def propose(library: Library, scope: Scope, standard: Standard, given: Sequence[tuple[str, object]]) -> Proposal:
    """`given` are rule ids, each with a check, a list of them, or None for judgement."""
    if not 1 <= len(given) <= MAX_CHECKS:
        raise PalaceError(f"Give from 1 to {MAX_CHECKS} entries in `checks`. Call again for more.")
    note = EditableNote(rewriting.text_of(library, standard)[0])
    ids = [rule_id for rule_id, _ in given]
    obstacles = rewriting.why_no_block(library, standard, note, ids)
    results, accepted = [], {}
    for rule_id, blocks in given:
        checks, errors = prove(blocks, standard)
        errors = _rule_errors(rule_id, standard, obstacles, ids.count(rule_id)) + errors
        results.append(
            Result(
                rule_id=rule_id[:_LONGEST_ID],
                accepted=not errors,
                errors=[error[:_LONGEST_ERROR] for error in errors[:_MAX_ERRORS]],
                reading="",
                trial=None,
            )
        )
        if not errors:
            accepted[rule_id] = checks
    to_try = {
        rule.id: (standard, rule._replace(checks=accepted[rule.id]))
        for rule in standard.rules
        if accepted.get(rule.id) and scope.project
    }
    running = partial(trials.try_checks_aside, scope)
    tried = dict(zip(to_try, try_rules(scope.root, list(to_try.values()), running), strict=True))
    items = {rule_id: _item_for(standard, rule_id, checks, tried.get(rule_id)) for rule_id, checks in accepted.items()}
    for result in results:
        if result["accepted"]:
            item = items[result["rule_id"]]
            rule = Rule(item["rule_id"], item["text"], checks=accepted[item["rule_id"]])
            if clashes := conflicts.in_words_for(scope, standard, rule):
                result["clashes"] = item["clashes"] = clashes
            result["reading"] = _shortened(item["reading"])
            result["trial"] = item["trial"]
    return Proposal(standard, results, batches.made_for(note.text, list(items.values())))
