"""One rule file and its note, to one standard."""

import os
import time
from collections import defaultdict
from typing import Any, NamedTuple

from palace import cache, files
from palace.errors import Problem, Unreadable
from palace.files import Stamp
from palace.inference import infer
from palace.inference.statement import Statement
from palace.project import Project
from palace.rule_formats import names
from palace.rule_formats.reading import ReadOptions, RuleFile, RuleFileReader, as_note_text, on_disk
from palace.standards import old_copies
from palace.standards.compile import with_text
from palace.standards.in_place.nearness import from_the_root
from palace.standards.model import ASLEEP, Rule, Standard
from palace.standards.outline import Outline
from palace.standards.rulebook import cache_path
from palace.standards.rules import rules_in
from palace.vault.note import Line, Note, join_lines

IN_PLACE = ReadOptions(in_place=True)
_NO_RULES = "it has no rules of its own"
_ON_REQUEST = "its client loads it only on request"


class FileReading(NamedTuple):
    note: Standard
    standard: Standard
    problems: list[Problem]
    stamps: dict[str, Stamp]  # Of each file that was read, or looked for.
    digest: str = ""  # Of its words and its reach. Copies have the same.
    left_out: str = ""  # Why it gives no rules.
    awake: list[str] = []  # The ids of the note's checked rules that the file has,
    asleep: list[str] = []  # and of those that it has not.
    is_unreadable: bool = False
    is_partial: bool = False  # Time ran out before all its checks were inferred.

    def plain(self) -> tuple[Any, ...]:
        return tuple(self.note), tuple(self.standard), list(map(tuple, self.problems)), *self[3:]

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> "FileReading":
        note, standard, problems, *rest = plain
        return cls(Standard(*note), Standard(*standard), [Problem(*row) for row in problems], *rest)

    def is_current(self, note: Standard, originals: dict[str, str]) -> bool:
        is_unchanged = all(files.stamp(path) == stamp for path, stamp in self.stamps.items())
        is_a_copy_as_before = not self.digest or self.left_out == _as_a_copy(self.digest, originals)
        return is_unchanged and is_a_copy_as_before and self.note == note and not self.is_partial


class _Inferrer:
    """Infers each statement's checks, and remembers them, so that a changed line costs one inference."""

    def __init__(self, cache_file: str, deadline: float) -> None:
        self._cache_file = cache_file
        self._deadline = deadline
        self._known = cache.load(cache_file) or {}
        self._used: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        self.ran_out_of_time = False

    def read(self, statement: Statement) -> infer.Reading:
        key = tuple(statement._replace(line=0, siblings=0))
        if key not in self._known:
            if time.monotonic() > self._deadline:
                self.ran_out_of_time = True
                return infer.Reading([], [])
            self._known[key] = tuple(infer.read(statement))
        self._used[key] = self._known[key]
        return infer.Reading(*self._known[key])

    def save(self) -> None:
        cache.save(self._cache_file, self._used)


def _as_a_copy(digest: str, originals: dict[str, str]) -> str:
    return f"it says the same as {originals[digest]}" if digest in originals else ""


def lines_of(source: RuleFile) -> list[Line]:
    """As a note's lines, with the file's own numbers."""
    lines = Note("", "\n" + as_note_text(source.text)).lines
    return [line._replace(number=line.number + source.first_line - 2) for line in lines]


def read_file(here: Project, note: Standard, originals: dict[str, str], deadline: float) -> FileReading:
    """`originals` are the files that it is left out for if it only repeats one, by their digests."""
    stamps: dict[str, Stamp] = {}

    def stamped(file: str) -> str | None:
        stamps[file] = stamps[os.path.realpath(file)] = files.stamp(file)
        files.settle(stamps[file])
        return on_disk(file)

    file = os.path.normpath(os.path.join(here.root, note.follows))
    stamps[file] = files.stamp(file)
    reader = RuleFileReader(here.root, IN_PLACE, stamped)
    asleep = FileReading(note, note._replace(status=ASLEEP) if note.active else note, [], stamps)
    asleep = asleep._replace(asleep=[rule.id for rule in note.rules if rule.checks])
    if not (files.is_within(file, here.root) and os.path.lexists(file)):
        if note.old_copy:  # It still has the text, and binds as it did.
            return FileReading(note, note, [], stamps)
        return asleep._replace(left_out="it is not in this checkout")
    try:
        sources = reader.read_or_raise(file)
    except Unreadable as error:
        problem = Problem(note.vault, note.path, None, f"{note.follows} is not read, so nothing checks it: {error}.")
        return asleep._replace(left_out=str(error), problems=[problem], is_unreadable=True, asleep=[])
    if not (sources and sources[0].always):
        return asleep._replace(left_out=_ON_REQUEST if sources else _NO_RULES)
    digest = files.fingerprint(sources[0].paths, *sources[0].text.split())
    if left_out := _as_a_copy(digest, originals):
        return asleep._replace(left_out=left_out, digest=digest)
    inferrer = _Inferrer(cache_path(f"inferred-{files.fingerprint(here.name, note.follows)}"), deadline)
    reading = _compiled(note, sources[0], inferrer)
    inferrer.save()
    unread = [
        Problem(note.vault, note.path, None, f"{os.path.relpath(problem.path, here.root)}: {problem.message}")
        for problem in reader.problems
    ]
    if not reading.standard.rules:
        return asleep._replace(left_out=_NO_RULES)
    standard = reading.standard._replace(root=here.root)
    return reading._replace(standard=standard, stamps=stamps, digest=digest, problems=[*reading.problems, *unread])


def _compiled(note: Standard, source: RuleFile, inferrer: _Inferrer) -> FileReading:
    folder = names.folder_of(note.follows)
    checked: dict[str, list[Rule]] = defaultdict(list)
    for rule in note.rules:
        if rule.explicit or (note.old_copy and rule.checks):
            checked[rule.id].append(rule if rule.explicit else from_the_root(folder, rule))
    lines = lines_of(source)
    outline = Outline(lines, takes_every_sentence=True, whole_paragraphs=checked.keys())
    in_file, served, faults = rules_in(outline, lines, note.languages, inferrer.read if note.infers_checks else None)
    ids = {rule.id for rule in in_file}
    added = [rule for rule in note.rules if rule.id not in ids and old_copies.may_be_an_addition(note, rule)]
    rules = [
        _with_its_checks(rule, checked[rule.id]) if rule.id in checked else _offered(folder, rule) for rule in in_file
    ]
    text = "\n\n".join([join_lines(served), *(f"- {rule.text}" for rule in added)])
    standard = with_text(note, text, rules + added)._replace(
        paths=note.paths or tuple(source.paths),
        folder=folder,
        digest=files.fingerprint(note.key),  # An agent acknowledges a file once, also if it is then edited.
    )
    holding = ids | {rule.id for rule in added}
    with_checks = [rule_id for rule_id, alike in checked.items() if any(rule.checks for rule in alike)]
    return FileReading(
        note,
        standard,
        [Problem(note.vault, note.path, None, f"{note.follows}:{line}: {message}") for line, message in faults],
        stamps={},
        awake=[rule_id for rule_id in with_checks if rule_id in ids],
        asleep=[rule_id for rule_id in with_checks if rule_id not in holding],
        is_partial=inferrer.ran_out_of_time,
    )


def _with_its_checks(in_file: Rule, in_note: list[Rule]) -> Rule:
    """The note alone says what is checked and how strictly, whatever stands around the rule in the file."""
    checks = [check for rule in in_note for check in rule.checks]
    source = next((rule for rule in in_note if rule.fault), in_note[0])
    return source._replace(text=in_file.text, line=in_file.line, context=in_file.context, checks=checks)


def _offered(folder: str, rule: Rule) -> Rule:
    """Whoever edits the file could add a check this way, so a block in it counts no more than an inference."""
    return from_the_root(folder, rule)._replace(explicit=False, unconfirmed=True, fault="", fault_trigger="")
