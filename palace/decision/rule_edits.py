"""A change that takes a checked rule out of its rule file puts the check to sleep. That is the user's decision."""

import os
import re
from collections.abc import Iterator

from palace.actions.action import Action
from palace.checks.kinds.base import Check
from palace.checks.subjects import File, Finding, Subject
from palace.decision.verdict import Violation
from palace.files import is_within
from palace.standards.in_place.checkout import Checkout
from palace.standards.model import INERT_STATUSES, Rule, Standard
from palace.standards.scope import Scope

_ASKING: Check = {
    "check": "path",
    "outcome": "ask",
    "fix": "Keep the rule's words, unless the user wants them changed.",
}
_NAMING: Check = {"check": "path", "outcome": "warn", "fix": "If the rule was only reworded, run `palace review`."}
_APPENDS = re.compile(r">>|\btee +(?:-a|--append)\b")
_REWRITES = re.compile(r"""write_?(?:text|bytes|File)|["']w|unlink|remove|put_contents|File\.write""")  # In a script.

_TextsByPath = dict[str, str | None]  # By absolute path. None stands for no file.


def checks_put_to_sleep(scope: Scope, action: Action, subjects: list[Subject]) -> Iterator[Violation]:
    """An edit that is yet to be made is asked about, and one in a diff is named."""
    changed = [subject for subject in subjects if isinstance(subject, File) and subject.action in ("modify", "delete")]
    if not (changed and scope.checkout):
        return
    for standard in scope.checkout.standards:
        if standard.status in INERT_STATUSES or standard.vault not in scope.vaults:
            continue
        sources = scope.checkout.sources.get(standard.key, ())
        own = {path: file for file in changed for path in sources if _reaches(scope.root, file, path)}
        for rule in _lost_rules(scope.checkout, action, standard, own) if own else ():
            file = next(iter(own.values()))
            yield Violation(
                scope, standard, rule, _NAMING if file.is_from_a_diff else _ASKING, file, _finding(file, rule)
            )


def _reaches(root: str, file: File, source: str) -> bool:
    """A deleted folder takes its files along."""
    path = os.path.normpath(os.path.join(root, file.path))
    return source == path or (file.action == "delete" and is_within(source, path))


def _is_known(file: File) -> bool:
    """Whether what becomes of it can be told."""
    return file.text is not None or file.action == "delete"


def _finding(file: File, rule: Rule) -> Finding:
    verb = "removes or rewords" if _is_known(file) else "may remove or reword"
    return Finding(f"the change to {file.path} {verb} rule {rule.id}, which puts its check to sleep")


def _lost_rules(checkout: Checkout, action: Action, standard: Standard, own: dict[str, File]) -> list[Rule]:
    """The checked rules that the change to a standard's own files takes out."""
    checked = {rule.id: rule for rule in standard.rules if rule.checks and not rule.unconfirmed}
    for sleeper in checkout.sleepers:
        if sleeper.key == standard.key:
            checked.setdefault(sleeper.rule_id, Rule(sleeper.rule_id, sleeper.text))
    before: _TextsByPath = {path: file.before for path, file in own.items() if file.is_from_a_diff}
    after: _TextsByPath = {path: file.text for path, file in own.items() if _is_known(file) or _overwrites(action)}
    if not (checked and after):
        return []
    root = action.folder.root or ""
    is_renamed = None in before.values()  # A diff shows no old text then.
    earlier = set(checked) if is_renamed else _ids_with(root, standard, before)
    lost = earlier - _ids_with(root, standard, after)
    return [rule for rule in checked.values() if rule.id in lost]


def _overwrites(action: Action) -> bool:
    """Whether a line whose result cannot be worked out may take words out. git only brings a committed text back."""
    is_only_git = all(command.family in ("git", "cd") for command in action.commands)
    keeps_its_text = action.scripted_files() and not action.touched and not _REWRITES.search(action.line)
    return not (is_only_git or keeps_its_text or _APPENDS.search(action.line))


def _ids_with(root: str, standard: Standard, texts: _TextsByPath) -> set[str]:
    from palace.rule_formats.reading import on_disk  # Only an edit to a rule file pays for these.
    from palace.standards.in_place.rule_ids import rule_ids

    def text_of(file: str) -> str | None:
        known = next((path for path in (file, os.path.realpath(file)) if path in texts), None)
        return texts[known] if known else on_disk(file)

    return rule_ids(root, standard, text_of)
