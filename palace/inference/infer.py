"""From statements to checks. A rule gets a check only where a reader accounts for every word of a directive."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

from palace.checks import patterns
from palace.checks.kinds.base import Check
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import Block, CannotCheck
from palace.inference import neighbours
from palace.inference.directive import Directive, directives_in
from palace.inference.phrase import Phrase
from palace.inference.readers import branches, code, commands, filenames, gates, messages, notes, paths
from palace.inference.statement import Statement, whole_text
from palace.inference.ways_out import sentences_around, way_out_in

MAX_RULE_CHARACTERS = 1000
_MERGED_KEYS = ("forbid", "protect", "calls", "imports", "code", "comments")


class DirectiveReader(NamedTuple):
    read: Callable[[Directive], list[Block]]
    vocabulary: str
    takes_scope: bool = False
    moments: tuple[str, ...] = ()  # Those that it reads, or that change nothing for it.


READERS = (
    DirectiveReader(gates.read, "gates", takes_scope=True, moments=("commit", "push", "pr", "finish", "change")),
    DirectiveReader(branches.read_protection, "protection"),
    DirectiveReader(messages.read, "messages"),
    DirectiveReader(branches.read_naming, "branches"),
    DirectiveReader(commands.read, "commands", takes_scope=True),
    DirectiveReader(paths.read, "paths", takes_scope=True),
    DirectiveReader(filenames.read, "filenames", takes_scope=True),
    DirectiveReader(code.read, "code", takes_scope=True),
)


class Reading(NamedTuple):
    checks: list[Block]
    unread: list[str]  # Where there is no check: the words that stood in the way.


StatementReader = Callable[[Statement], Reading]


def _fits(reader: DirectiveReader, directive: Directive) -> bool:
    moments = {*directive.moment.before, *(["change"] if directive.moment.after_change else [])}
    has_places = directive.scope.places or directive.scope.exceptions
    return moments <= {*reader.moments} and (reader.takes_scope or not has_places)


def _attempts(directive: Directive) -> Iterator[Reading]:
    """What each reader that has something to say makes of the subject, alone and then behind its title."""
    label = Phrase(directive.setting.label)
    labelled = [label + directive.subject] if label and not label.named else []
    for subject in [directive.subject, *labelled]:
        # A gate's purpose and a generator's name may be in any words.
        if subject.strange_words() and not directive.moment and "generated" not in subject.words:
            continue
        for reader in (reader for reader in READERS if _fits(reader, directive)):
            attempt = directive.about(subject)
            if checks := reader.read(attempt):
                yield Reading(checks, attempt.subject.unread(reader.vocabulary) + directive.conditions)


def _fix_of(directive: Directive) -> Block:
    """A ban's fix, where its rule tells one to use one other thing."""
    at = directive.rule.index(directive.clause)
    advising = [clause.phrase for clause in directive.rule[max(at - 1, 0) : at + 2] if clause is not directive.clause]
    named = [token.text for phrase in advising for token in phrase.find("@use-this").named]
    return {"fix": f"Use `{named[0]}` instead."} if directive.bans and len(named) == 1 else {}


def _read(directive: Directive) -> Reading:
    near_misses = []
    for checks, unread in _attempts(directive):
        if not unread:
            outcome = {"outcome": "ask"} if directive.needs_consent else {}
            return Reading([check | _fix_of(directive) | outcome for check in checks], [])
        near_misses.append(unread)
    unread = directive.subject.strange_words() or directive.subject.unread()
    return Reading([], min(near_misses, key=len, default=unread + directive.conditions))


def _merged(checks: list[Block]) -> list[Block]:
    """One check for bans that differ only in what they name."""
    merged: dict[str, Block] = {}
    for check in checks:
        rest = {key: value for key, value in check.items() if key not in _MERGED_KEYS}
        into = merged.setdefault(repr(rest), rest)
        for key in (key for key in _MERGED_KEYS if key in check):
            into[key] = list(dict.fromkeys([*into.get(key, ()), *check[key]]))
    return list(merged.values())


def _is_an_order(directive: Directive) -> bool:
    """As opposed to a reason, or to advice on what to do in the place of a banned thing."""
    phrase = directive.clause.phrase
    is_advice = phrase.has("@use-this") or any(clause.phrase.has("^ if") for clause in directive.earlier[-1:])
    return directive.bans or (phrase.has("(^ [always] @verb|must)") and not is_advice)


def _within_its_paragraph(statement: Statement, directives: list[Directive], readings: list[Reading]) -> list[Block]:
    """The checks, as far as the rest of the rule and of its paragraph lets them stand."""
    checks = [check for reading in readings for check in reading.checks]
    if not checks:
        return []
    unread = [directive for directive, reading in zip(directives, readings, strict=True) if not reading.checks]
    before, after = sentences_around(statement)
    if any(phrase.has("@sets-a-condition") for phrase in before):
        return []
    way_out = way_out_in([*before, *(directive.clause.phrase for directive in unread), *after])
    if way_out == "other":
        return []
    more: Block = {}
    if way_out == "the user's word":
        more["outcome"] = "ask"
    if any(map(_is_an_order, unread)):
        more["partial"] = True
    return _merged([check | more for check in checks])


def read(statement: Statement) -> Reading:
    text = whole_text(statement)
    if not statement.infers or len(text) > MAX_RULE_CHARACTERS:
        return Reading([], [])
    if any("requirement" in heading.lower() for heading in statement.headings) and (note := notes.read(text)):
        return Reading([note], [])
    try:
        directives = directives_in(statement)
        readings = list(map(_read, directives))
        checks = _within_its_paragraph(statement, directives, readings)
        for pattern in (pattern for check in checks for pattern in check.get("match", ())):
            patterns.compiled(pattern)
    except (Unparsable, CannotCheck):
        return Reading([], [])
    if checks:
        return Reading(checks, [])
    return Reading([], list(dict.fromkeys(word for reading in readings for word in reading.unread)))


def checks_of(statement: Statement) -> list[Block]:
    return read(statement).checks


def read_all(statements: list[Statement], read: StatementReader = read) -> list[tuple[list[Check], list[str]]]:
    """Each statement's checks and unread words, in the light of the others."""
    readings = list(map(read, neighbours.with_qualifications(statements)))
    checks = neighbours.reconciled(statements, [reading.checks for reading in readings])
    return [(cast(list[Check], own), reading.unread) for own, reading in zip(checks, readings, strict=True)]
