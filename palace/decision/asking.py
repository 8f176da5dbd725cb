"""Ask for a verdict from outside a hook, as `palace check` and palace_standards_validate do."""

from palace import files
from palace.actions.action import Action, shell_action
from palace.checks.gather import WorkingFolder
from palace.checks.subjects import Branch, Commit, Subject, VaultNote
from palace.decision.deciding import Actor
from palace.errors import PalaceError, one_of
from palace.journal import slots
from palace.journal.database import Journal
from palace.places import Places
from palace.standards.model import Standard
from palace.standards.scope import Scope
from palace.vault.note import Note, fold
from palace.vault.properties import as_list

_STANDARDS_LISTED = 30


def root_of(scope: Scope) -> str:
    """The project's root, for a subject that needs one."""
    if not scope.project:
        raise PalaceError("No project is known here. Start in its folder, or send X-Palace-Project.")
    return scope.root


def action_in(
    scope: Scope,
    cwd: str,
    subjects: list[Subject],
    command: str | None = None,
    commit_message: str | None = None,
    branch: str | None = None,
) -> Action:
    """One action that holds the subjects, and whichever of the rest are given."""
    folder = WorkingFolder(scope.root or None, cwd, Places(scope.project))
    action = Action(folder) if command is None else shell_action(folder, command)
    if commit_message is not None:
        action = action.with_given(Commit(files.normalise(commit_message)))
    if branch is not None:
        name = branch.strip().removeprefix("refs/heads/")
        action = action.with_given(Branch(name, "create"), Branch(name, "commit"))
    return action.with_given(*subjects)


def latest_actor(journal: Journal, scope: Scope, cwd: str) -> Actor:
    """The conversation that last worked in the project: the one whose hook the answer should agree with."""
    session = slots.ACTIVE_SESSION.get(journal, scope.root) or ""
    return Actor(journal, session, slots.STARTED_IN.get(journal, session) or cwd)


def only_named(scope: Scope, names: list[str], vault: str | None) -> Scope:
    """The scope with just the named standards, or with those of one vault."""
    if vault:
        scope.rulebook.config.vault(vault)
    elif not names:
        return scope
    known = [standard for standard in scope.visible if vault in (None, standard.vault)]
    keys = {key for name in names for key in _keys_named(name, known)}

    def is_chosen(standard: Standard) -> bool:
        return standard.key in keys if names else standard.vault == vault

    return scope.narrowed(lambda _, standards: list(filter(is_chosen, standards)))


def _keys_named(name: str, known: list[Standard]) -> set[str]:
    wanted = fold(name).removesuffix(".md")
    keys = {standard.key for standard in known if wanted in (fold(standard.path[:-3]), fold(standard.key[:-3]))}
    if not keys:
        raise one_of("standard", name, [standard.path for standard in known[:_STANDARDS_LISTED]])
    return keys


def note_subject(note: Note) -> VaultNote:
    filled = [key for key, value in note.properties.items() if as_list(value)]
    if note.tags:
        filled.append("tags")
    lines, head = dict(note.lines), note.text[: note.body_start]
    # Lines that held only a comment stay as empty ones, so that line numbers are the file's.
    numbers = range(head.count("\n") + 1, max(lines, default=0) + 1)
    visible = head + "\n".join(lines.get(number, "") for number in numbers)
    return VaultNote(note.path, filled, note.tags, [heading.text for heading in note.headings], visible)
