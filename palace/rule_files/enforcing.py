"""Make a project's own rule files required standards that follow them. The files themselves are only read."""

import os
from typing import Any, NamedTuple

from palace import files
from palace.checks import engine
from palace.checks.kinds.base import listed
from palace.decision import trials
from palace.decision.trials import Candidate
from palace.errors import PalaceError, Problem
from palace.journal import slots
from palace.journal.records import BatchItem, Trial
from palace.progress import Progress
from palace.project import Project
from palace.rule_files import following, reconciling
from palace.rule_files.importing import note_body
from palace.rule_files.reading import ReadOptions, RuleFile, RuleFileReader
from palace.standards import batches, changes, rewriting, trial_results
from palace.standards.changes import NoteChange
from palace.standards.library import Library
from palace.standards.model import RETAINED_HEADING, Rule, Standard
from palace.standards.rewriting import EditableNote
from palace.standards.scope import Scope
from palace.vault import write
from palace.vault.folder import Vault
from palace.vault.note import Note
from palace.vault.properties import compose_note, set_properties

_MOST_LOSSES_SHOWN = 20


class CheckedRule(NamedTuple):
    rule: Rule
    trial: Trial

    @property
    def is_doubtful(self) -> bool:
        """An inferred check that most recent commits would break is more likely a misreading than a rule."""
        blocks = not self.rule.soft and all(check.get("outcome", "block") == "block" for check in self.rule.checks)
        return blocks and not self.rule.explicit and trial_results.breaks_most_commits(self.trial)


class PlannedNote(NamedTuple):
    source: RuleFile
    change: NoteChange
    standard: Standard  # As it will be.
    checked: list[CheckedRule]
    remarks: list[str]
    waiting: list[BatchItem]  # What the file changed about checks that somebody wrote.


class _Draft(NamedTuple):
    change: NoteChange
    waiting: list[BatchItem]


def _written(items: list[BatchItem]) -> list[BatchItem]:
    return [item for item in items if item["blocks"]]


def _inferred(items: list[BatchItem]) -> list[BatchItem]:
    return [item for item in items if not item["blocks"]]


def _own_rule_files(project: Project, path: str, for_a_team: bool) -> tuple[list[RuleFile], list[Problem]]:
    reader = RuleFileReader(project.root, ReadOptions(inline_rule_files=False))
    found = [file for file in reader.find(path) if files.is_within(file, project.root)]
    by_text: dict[str, RuleFile] = {}
    for source in (source for file in found for source in reader.read(file)):
        is_personal = for_a_team and ".local." in source.origin
        if (
            source.always
            and not is_personal
            and not source.origin.endswith(".editorconfig")
            and reconciling.rules_in(source.text)
        ):
            by_text.setdefault(f"{source.paths} {following.digest_of(source.text)}", source)
    return list(by_text.values()), reader.problems


class Enforcement:
    """Plans on creation, and writes only when told to."""

    def __init__(
        self, library: Library, project: Project, path: str, alias: str | None, progress: Progress | None = None
    ) -> None:
        self._library, self._project, self._scope = library, project, Scope(library.rulebook, project)
        self.vault: Vault = library.vault(alias or self._scope.lessons_vault)
        write.require_writable(self.vault)
        sources, self.problems = _own_rule_files(project, path, library.config.is_a_teams(self.vault.alias))
        if not sources:
            cause = f" {self.problems[0]}" if self.problems else ""
            raise PalaceError(
                f"There is no AGENTS.md, CLAUDE.md or other rule file at {path}.{cause} Write one, or name it."
            )
        self._follower = following.Follower(library, self._scope)
        planned = [(source, self._draft(source)) for source in sources]
        standards = list(filter(None, (changes.preview(library, draft.change, as_it_is=True) for _, draft in planned)))
        candidates = [
            Candidate(standard, rule.checks) for standard in standards for rule in standard.rules if rule.checks
        ]
        tried = iter(trials.try_checks(library.journal, self._scope, candidates, progress=progress))
        self.notes = [
            PlannedNote(
                source,
                change,
                standard,
                [CheckedRule(rule, next(tried)) for rule in standard.rules if rule.checks],
                self._losses(source, change) + self._copies(source),
                waiting,
            )
            for (source, (change, waiting)), standard in zip(planned, standards, strict=True)
        ]

    @property
    def binds(self) -> bool:
        return self.vault.alias in self._scope.vaults

    def _losses(self, source: RuleFile, change: NoteChange) -> list[str]:
        """What a note that is there already has, and would have no longer."""
        if not (old := self._existing(source)):
            return []
        before, after = Note(old.path, changes.open_note(self.vault, old.path)[0]), Note(old.path, change.text or "")
        kept = {line.strip() for line in after.text.split("\n")} | {"", RETAINED_HEADING}
        lines = EditableNote(before.text).without_blocks()[before.body_start :].split("\n")
        lost = [line.strip() for line in lines if line.strip() not in kept]
        remarks = [f"Not in the file, so it leaves the note (a backup is kept): {line[:150]}" for line in lost]
        if len(remarks) > _MOST_LOSSES_SHOWN:
            remarks[_MOST_LOSSES_SHOWN:] = [f"So do {len(remarks) - _MOST_LOSSES_SHOWN} more lines."]
        if before.get("paths") and before.get("paths") != after.get("paths"):
            remarks.append(f"The note covers only {listed(old.paths)} now. It takes the file's own reach.")
        return remarks

    def _copies(self, source: RuleFile) -> list[str]:
        return [
            f"{standard.key} follows this file too. Delete one of the two notes, or each rule is there twice."
            for standard in self._scope.visible
            if standard.follows == source.origin and standard.contexts and standard.vault != self.vault.alias
        ]

    def _existing(self, source: RuleFile) -> Standard | None:
        """The note that an earlier `enforce` or `import` made of this file."""
        made_from_it = (
            standard for standard in self._scope.visible if standard.source == f"imported from {source.origin}"
        )
        return next(
            (standard for standard in made_from_it if standard.vault == self.vault.alias and standard.contexts), None
        )

    def _draft(self, source: RuleFile) -> _Draft:
        name, body = self._project.name.rpartition("/")[2], note_body(source.text)
        values = {
            "title": f"{name}: {source.origin}",
            "ai_binding": "required",
            "status": "active",
            "paths": source.paths or None,
            "follows": source.origin,
        }
        if old := self._existing(source):
            return self._renewed(old, body, values)
        blocks = {rule: known.blocks for rule, known in self._follower.known_elsewhere().items() if known.blocks}
        woven = EditableNote("\n" + body).with_blocks(blocks).strip("\n") + "\n"
        values |= following.digests_for(body)
        identity = {
            "type": "standard",
            "applies_to": [f"project:{self._project.shared_name}"],
            "source": f"imported from {source.origin}",
            "import_id": files.fingerprint(self._project.shared_name, source.origin, ""),
        }
        title = f"{name} {source.origin.removesuffix(os.path.splitext(source.origin)[1]).replace('/', ' ')}"
        path = write.free_path(self.vault, f"{self.vault.standards_folder}/Projects", title)
        text = compose_note(identity | {key: value for key, value in values.items() if value}, woven)
        return _Draft(NoteChange(self.vault.alias, path, None, text, "enforced"), [])

    def _renewed(self, old: Standard, source: str, values: dict[str, Any]) -> _Draft:
        """The yes to the plan covers inferred checks. A written one changes in `palace review`, rule by rule."""
        text, version = changes.open_note(self.vault, old.path)
        text = batches.applied(text, _inferred(batches.items_of(self._library.journal, old.key, "source")))
        items: list[BatchItem] = []
        if not old.follows or self._follower.is_behind(old):
            note = Note(old.path, text)
            prose = following.with_hand_edits(self._library, old, note, source) or source
            own, siblings = reconciling.known_rules(text), self._follower.known_elsewhere(old.key)
            try:
                body, items = reconciling.reconcile(prose, own, siblings, set())
            except PalaceError as error:
                raise PalaceError(f"{old.key} cannot follow {values['follows']}: {str(error).rstrip('.')}.") from error
            text = batches.applied(text[: note.body_start] + body, _inferred(items))
            values = values | following.digests_for(source)
        text = set_properties(text, values, old.path)
        return _Draft(NoteChange(self.vault.alias, old.path, version, text, "enforced"), _written(items))

    def write(self) -> None:
        for note in self.notes:
            doubtful = [checked for checked in note.checked if checked.is_doubtful]
            warnings = {
                rule.id: [rewriting.source_of(check | {"outcome": "warn"}) for check in rule.checks]
                for rule, _ in doubtful
            }
            text = EditableNote(note.change.text or "").with_blocks(warnings) if warnings else note.change.text
            if note.change.version is None or text != changes.open_note(self.vault, note.change.path)[0]:
                changes.apply(self._library, note.change._replace(text=text), as_it_is=True)
            earlier = batches.items_of(self._library.journal, note.change.key, "source")
            batches.keep(self._library.journal, note.change.key, "source", _written(earlier))
            self._follower.queue(note.standard, note.waiting)
            slots.FOLLOWED_TEXT.put(self._library.journal, note.change.key, note_body(note.source.text))
            if doubtful:
                items = batches.made_for(text or "", list(map(_confirmation, doubtful)))
                batches.keep(self._library.journal, note.change.key, "trial", items)


def _confirmation(checked: CheckedRule) -> BatchItem:
    rule, reading = checked.rule, "; ".join(map(engine.describe, checked.rule.checks))
    checks = [dict(check) for check in rule.checks]
    return BatchItem(
        rule_id=rule.id,
        text=rule.text,
        blocks=checks,
        checks=checks,
        removes=False,
        was="it only warns",
        reading=reading,
        trial=checked.trial,
    )
