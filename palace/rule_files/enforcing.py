"""Plan the notes that make a project's rule files binding, and that confirm their inferred checks."""

import math
import os
from collections.abc import Collection, Mapping
from functools import partial
from typing import NamedTuple

from palace import files, globs, project
from palace.checks import engine
from palace.checks.kinds.base import Check
from palace.checks.schema import JUDGEMENT
from palace.decision import trials
from palace.decision.rule_trials import RuleTrial, try_rules
from palace.errors import PalaceError, Problem
from palace.journal.records import BatchItem
from palace.progress import Progress
from palace.project import Project
from palace.rule_files import migrating, telling
from palace.rule_files.importing import last_imported
from palace.rule_files.migrating import Migration
from palace.rule_formats.reading import RuleFileReader
from palace.standards import batches, changes, check_notes, conflicts, history, trial_results
from palace.standards.changes import NoteChange
from palace.standards.editing import source_of
from palace.standards.in_place import finding, nearness, privacy
from palace.standards.in_place.compiling import IN_PLACE, read_file
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.standards.scope import Scope
from palace.standards.triggers import with_rules
from palace.vault import write
from palace.vault.properties import set_properties


class CheckedRule(NamedTuple):
    rule: Rule
    tried: RuleTrial

    @property
    def is_doubtful(self) -> bool:
        """A new check that most recent commits would break is more likely a misreading than a rule."""
        blocks = not self.rule.soft and any(check.get("outcome", "block") == "block" for check in self.rule.checks)
        return blocks and not self.rule.explicit and trial_results.breaks_most_commits(self.tried.whole)


class PlannedNote(NamedTuple):
    change: NoteChange  # The note, before the checks that the yes confirms.
    migration: Migration | None
    standard: Standard  # The rule file, with the checks that it has so far.
    checked: list[CheckedRule]
    for_judgement: list[Rule]  # They get an empty block: to win over a check in a file above, or to lose their own.
    remarks: list[str]


class Enforcement:
    """Finds the rule files on creation, and only reads them. It writes their notes when told to."""

    def __init__(self, library: Library, here: Project, path: str, alias: str | None) -> None:
        self._library = library
        self._project = here
        self._scope = Scope(library.rulebook, here)
        self._alias = library.vault(alias).alias if alias else None
        self._is_whole = path == here.root
        self._known = [
            note for note in library.rulebook.standards if note.contexts and not self._scope.is_foreign(note)
        ]
        self._taken = {note.casefold() for vault in library.vaults.values() for note in vault.notes}
        self._originals: dict[str, str] = {}
        self.left_out: dict[str, str] = {}
        self.problems: list[Problem] = []
        telling.offer_old_checks(library.journal, self._scope)
        origins = self._origins_at(path)
        self._private = privacy.private_files(here.root, origins)
        drafts = list(filter(None, map(self._draft, origins)))
        if not drafts:
            causes = "".join(f" {origin} is left out: {why}." for origin, why in self.left_out.items())
            raise PalaceError(
                f"There is no AGENTS.md, CLAUDE.md or other rule file at {path}.{causes} Write one, or name it."
            )
        self.notes = drafts

    def try_rules(self, rules: list[tuple[Standard, Rule]], progress: Progress) -> list[RuleTrial]:
        running = partial(trials.try_checks, self._library.journal, self._scope, progress=progress)
        return try_rules(self._project.root, rules, running)

    def settle(self, written: Mapping[str, Mapping[str, list[Check]]], progress: Progress) -> None:
        """Give the rules the checks that were `written` for them, by standard and rule id, and try them all."""
        drafts = [_with_checks(note, written.get(note.standard.key, {})) for note in self.notes]
        self.notes = self._with_overrulings(self._tried(drafts, progress))
        for note in self.notes:
            for rule, _ in note.checked:
                note.remarks.extend(
                    conflicts.in_words_for(self._scope, note.standard, rule._replace(unconfirmed=False))
                )

    def _origins_at(self, path: str) -> list[str]:
        """Those that have a note come first, and links last, so that a copy is known for one."""
        root = self._project.root
        if os.path.isfile(path):
            return [project.relative(root, path) or ""]
        followed = {note.follows for note in self._known if note.follows}
        found = {*finding.look_through(self._project, finding.Found()).origins, *finding.tracked_rule_files(root)}
        origins = []
        for origin in sorted(found | followed):
            if not (files.is_within(file := os.path.join(root, origin), path) and os.path.lexists(file)):
                continue
            if origin.endswith(".editorconfig"):
                self.left_out[origin] = "editors apply it themselves; `palace import` makes rules of it"
            elif origin not in followed and (folder := finding.skipped_folder(origin)):
                self.left_out[origin] = f"it lies in {folder}/; name the file to enforce it"
            else:
                origins.append(origin)
        return sorted(origins, key=lambda origin: (origin not in followed, os.path.islink(os.path.join(root, origin))))

    def _notes_of(self, origin: str) -> list[Standard]:
        """What an earlier `enforce` or `import` made of the file, in any vault."""
        made = (note for note in self._known if origin == (note.follows or note.source.removeprefix("imported from ")))
        return sorted(made, key=lambda note: not note.follows)

    def _vault_for(self, origin: str) -> str | None:
        """None if the file is personal, and there is only a team's vault."""
        config = self._library.config
        beside = [note for note in (*self._notes_of(origin), *self._known) if note.follows]
        in_use = [note.vault for note in beside if self._library.vault(note.vault).writable]
        aliases = filter(None, [self._alias, *in_use, self._scope.lessons_vault, config.default])
        return next((alias for alias in aliases if origin not in self._private or not config.is_a_teams(alias)), None)

    def _draft(self, origin: str) -> PlannedNote | None:
        if not (alias := self._vault_for(origin)):
            self.left_out[origin] = "it is yours alone, and you have no vault that is not a team's"
            return None
        vault = self._library.vault(alias)
        write.require_writable(vault)
        old = next((note for note in self._notes_of(origin) if note.vault == alias), None)
        migration = self._migration(old, origin) if old and (old.old_copy or not old.follows) else None
        if old:
            change = self._renewed(old, migration)
        else:
            folder = f"{vault.standards_folder}/{check_notes.FOLDER}"
            new = check_notes.note_to_be(self._project, origin, alias, folder, self._taken)
            text = check_notes.blank_text(new._replace(stands_alone=not self._is_whole))
            change = NoteChange(alias, new.path, None, text, "enforced")
        note = changes.preview(self._library, change, as_it_is=True)
        assert note
        reading = read_file(self._project, note, {} if old and old.follows else self._originals, math.inf)
        self.problems += reading.problems
        if reading.left_out or not reading.digest:
            self.left_out[origin] = reading.left_out or "it has no rules of its own"
            return None
        self._originals.setdefault(reading.digest, origin)
        self._taken.add(change.path.casefold())
        return PlannedNote(change, migration, reading.standard, [], [], self._remarks(origin, alias, migration))

    def _migration(self, old: Standard, origin: str) -> Migration | None:
        library = self._library
        sources = RuleFileReader(self._project.root, IN_PLACE).read(os.path.join(self._project.root, origin))
        copied = migrating.copied_by_1_1(library, old) if old.old_copy else last_imported(library.vault(old.vault), old)
        return migrating.plan(library, old, sources[0], copied) if sources else None

    def _renewed(self, old: Standard, migration: Migration | None) -> NoteChange:
        text, version = changes.open_note(self._library.vault(old.vault), old.path)
        values: dict[str, object] = {"alone": None} if self._is_whole and old.stands_alone else {}
        if not old.follows:
            title = f"{self._project.name.rpartition('/')[2]}: {old.source.removeprefix('imported from ')}"
            values |= {
                "title": title,
                "ai_binding": "required",
                "status": "active",
                "alone": not self._is_whole or None,
            }
        if not Scope(self._library.rulebook, self._project._replace(former_names=())).admits(old.contexts):
            values["applies_to"] = [*old.applies_to, f"project:{globs.escape(self._project.shared_name)}"]
        text = (migration.checks.text or "") if migration else text
        return NoteChange(old.vault, old.path, version, set_properties(text, values, old.path), "enforced")

    def _remarks(self, origin: str, alias: str, migration: Migration | None) -> list[str]:
        remarks = [
            f"{note.key} follows this file too. Its checks are taken over; delete it, or each rule is there twice."
            for note in self._notes_of(origin)
            if note.follows and note.vault != alias
        ]
        if migration and migration.additions:
            remarks.append(f"What was added to the note by hand goes to {migration.additions.key}.")
        return remarks

    def _to_check(self, standard: Standard) -> list[Rule]:
        """Its rules that have a check, or that the yes gives one."""
        others = [note for note in self._notes_of(standard.follows) if note.follows and note.vault != standard.vault]
        written = {rule.id: rule for note in others for rule in note.rules if rule.explicit}
        offered = {
            item["rule_id"]: item["checks"] for item in batches.items_of(self._library.journal, standard.key, "source")
        }
        rules = [
            written[rule.id]._replace(unconfirmed=True) if rule.unconfirmed and rule.id in written else rule
            for rule in standard.rules
            if not rule.unconfirmed or offered.get(rule.id, rule.checks) == rule.checks
        ]
        new = [rule.id for rule in rules if rule.unconfirmed and rule.checks]
        private = privacy.kept_from_the_vault(self._library.config, standard, new)
        if private:
            message = (
                f"{len(private)} checks come from a git-ignored import, so they stay out of the vault, and only warn."
            )
            self.problems.append(Problem("", standard.follows, None, message))
        return [rule for rule in rules if rule.checks and rule.id not in private]

    def _tried(self, drafts: list[PlannedNote], progress: Progress) -> list[PlannedNote]:
        to_check = [(draft, self._to_check(draft.standard)) for draft in drafts]
        tried = iter(self.try_rules([(draft.standard, rule) for draft, rules in to_check for rule in rules], progress))
        return [draft._replace(checked=[CheckedRule(rule, next(tried)) for rule in rules]) for draft, rules in to_check]

    def _with_overrulings(self, notes: list[PlannedNote]) -> list[PlannedNote]:
        by_key = {note.change.key: note for note in notes}
        standards = [note.standard for note in notes]
        standards += [other for other in self._scope.standards if other.follows and other.key not in by_key]
        for nearer, rule, farther, overruled in nearness.overrulings(standards, lambda rule: rule.unconfirmed):
            if nearer.key in by_key and not privacy.kept_from_the_vault(self._library.config, nearer, [rule.id]):
                note = by_key[nearer.key]
                note.remarks.append(f"Here “{rule.text}” wins over “{overruled.text}” in {farther.follows}.")
                note.for_judgement.extend([] if rule.checks else [rule])
        return notes

    def scope_to_be(self) -> Scope:
        """The project's scope as the yes would leave it."""
        planned = [
            with_rules(note.standard, [rule._replace(unconfirmed=False) for rule in note.standard.rules])
            for note in self.notes
        ]
        keys = {standard.key for standard in planned}
        standards = [*nearness.with_exceptions(planned), *(own for own in self._scope.standards if own.key not in keys)]
        return self._scope.narrowed(lambda there, _: standards if there.root == self._project.root else [])

    def write(self, drop: Collection[str] = (), warn: Collection[str] = ()) -> None:
        """The new checks of the rules in `drop` are left out, and those in `warn` only warn."""
        for note in self.notes:
            with write.locked(self._library.vault(note.change.vault).root):
                self._write(note, drop, warn)
        project.remember_names(self._project)
        self._library.refresh()

    def _write(self, note: PlannedNote, drop: Collection[str], warn: Collection[str]) -> None:
        library, change = self._library, note.change
        vault = library.vault(change.vault)
        confirmed = [checked for checked in note.checked if checked.rule.unconfirmed and checked.rule.id not in drop]
        dropped = [checked.rule for checked in note.checked if checked.rule.unconfirmed and checked.rule.id in drop]
        sources = {rule.id: [f"check: {JUDGEMENT}\n"] for rule in (*note.for_judgement, *dropped)}
        for checked in confirmed:
            softening = {"outcome": "warn"} if checked.is_doubtful or checked.rule.id in warn else {}
            blocks = [
                source_of(block | softening) for block in check_notes.as_strict_as(checked.rule, checked.rule.checks)
            ]
            sources[checked.rule.id] = list(dict.fromkeys([*sources.get(checked.rule.id, ()), *blocks]))
        text = check_notes.with_blocks(change.text or "", sources, {rule.id: rule.text for rule in note.standard.rules})
        version = change.version
        if note.migration:
            write.current_bytes(vault, change.path, version)
            migrating.apply(library, note.migration)
            version = changes.open_note(vault, change.path)[1]
        if version is None or text != changes.open_note(vault, change.path)[0]:
            history.explain_next_change(library.journal, change.key, change.why)
            write.write_note(vault, change.path, text, version)
        offers = batches.items_of(library.journal, change.key, "source")
        batches.keep(library.journal, change.key, "source", batches.still_fitting(text, offers))
        if doubtful := [_confirmation(checked) for checked in confirmed if checked.is_doubtful]:
            batches.add(library.journal, note.standard, "trial", batches.made_for(text, doubtful))


def _with_checks(note: PlannedNote, written: Mapping[str, list[Check]]) -> PlannedNote:
    rules = [
        rule._replace(checks=written[rule.id], unconfirmed=True, explicit=False, fault="")
        if rule.id in written
        else rule
        for rule in note.standard.rules
    ]
    emptied = [rule for rule in rules if written.get(rule.id) == []]
    return note._replace(standard=with_rules(note.standard, rules), for_judgement=emptied) if written else note


def _confirmation(checked: CheckedRule) -> BatchItem:
    rule = checked.rule
    checks = check_notes.as_strict_as(rule, rule.checks)
    return BatchItem(
        rule_id=rule.id,
        text=rule.text,
        blocks=checks,
        checks=checks,
        removes=False,
        was="it only warns",
        reading=engine.describe_all(rule.checks),
        trial=checked.tried.whole,
        tried=checked.tried.checks,
    )
