"""`palace doctor`: prove the set-up by running it."""

import os
import shutil
import time
from collections.abc import Iterator

import typer

from palace import crash_log, folders, saving
from palace.cli.output import Json, count, echo, here, show_json
from palace.clients import claude_plugin, client_named
from palace.clients.base import Diagnosis
from palace.clients.install import installer
from palace.config import Config
from palace.decision.waivers import PAUSED_HERE, Waivers
from palace.errors import PalaceError, Unreadable
from palace.journal import upkeep
from palace.project import Project, find_project
from palace.search import meaning
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.sync.project_file import what_waits
from palace.sync.status import sync_problems
from palace.sync.weakening import weakened
from palace.vault.folder import Vault, is_conflict_copy
from palace.vault.note import NOT_FOR_OBSIDIAN

_RECENT_SECONDS = 7 * 86400
_COLOURS = {"ok": "green", "fault": "red"}


def _remarks_on_note(vault: Vault, path: str) -> Iterator[str]:
    try:
        note = vault.read(path)
        if vault.ignores(note):
            return
        if note.fault:
            yield f"{path}:{note.fault.line}: {note.fault.message}"
        if not vault.holds_as_utf8(note):
            yield f"{path}: {NOT_FOR_OBSIDIAN}"
    except Unreadable as error:
        yield f"{path}: This note is not read: {error}."
    if is_conflict_copy(path):
        yield f"{path}: An unresolved conflict copy. Merge it into its note, then delete it."


def _vault(library: Library, vault: Vault) -> Iterator[Diagnosis]:
    alias, rulebook = vault.alias, library.rulebook
    if vault.available:
        standards = sum(standard.vault == alias for standard in rulebook.standards)
        yield Diagnosis("ok", f"Vault {alias}: {count(len(vault.notes), 'note')}, {count(standards, 'standard')}.")
    # An agent can run this command too, so it names only notes that are exposed.
    exposed = [path for path in vault.notes if library.access().shows(vault, path, None)]
    if any("/private/" in f"/{path.lower()}" for path in exposed):
        remark = "`ignore.patterns` replaces the defaults, so private/ is readable. List it too."
        yield Diagnosis("note", f"Vault {alias}: {remark}")
    reported = {problem.path for problem in rulebook.problems if problem.vault == alias}
    for path in exposed:
        if path not in reported:
            yield from (Diagnosis("note", f"{alias}:{remark}") for remark in _remarks_on_note(vault, path))


def _machine(library: Library) -> Iterator[Diagnosis]:
    fault = upkeep.fault_of(library.journal)
    yield Diagnosis("fault", fault) if fault else Diagnosis("ok", "The journal is sound.")
    try:
        saving.write(probe := folders.cache("probe"), b"probe", durable=False)
        os.unlink(probe)
    except PalaceError as error:
        yield Diagnosis("fault", f"The cache cannot be written, so every start is slow. {error}")
    crashed_at = crash_log.last_written()
    if crashed_at and time.time() - crashed_at < _RECENT_SECONDS:
        day = time.strftime("%Y-%m-%d %H:%M", time.localtime(crashed_at))
        yield Diagnosis("note", f"The hook crashed on {day}. Please report that, with {crash_log.path()}.")
    if not shutil.which("git"):
        yield Diagnosis("fault", "git is not on PATH, so sync and the end-of-turn check cannot work. Install it.")
    if not shutil.which("palace"):
        yield Diagnosis(
            "note", "`palace` is not on PATH, so an agent's `palace run` will fail. Add its folder to PATH."
        )
    if meaning.is_installed() and not meaning.is_ready(library.config.settings["embedding_model"]):
        yield Diagnosis("note", "Search by meaning is installed, but has no model yet. Run `palace warmup`.")


def _clients(library: Library, scope: Scope) -> list[Diagnosis]:
    found: list[Diagnosis] = []
    for client, project in installer.possible_installations(scope.project.root if scope.project else None):
        try:
            found += client_named(client).diagnose(library, project)
        except (PalaceError, AttributeError, TypeError) as error:
            found.append(Diagnosis("fault", f"{client}: its settings cannot be read: {error}"))
    if claude_plugin.is_enabled(scope.root or os.getcwd()):
        found.append(Diagnosis("ok", "claude-code: the plugin is enabled."))
    return found or [Diagnosis("note", "No client is connected. Run `palace install claude-code`, or name another.")]


def _joining(project: Project | None, config: Config | None) -> Iterator[Diagnosis]:
    if waiting := what_waits(project, config):
        yield Diagnosis("fault", waiting)


def _diagnoses() -> Iterator[Diagnosis]:
    try:
        library, scope = here()
    except PalaceError as error:
        yield Diagnosis("fault", str(error))
        yield from _joining(find_project(os.getcwd()), None)
        return
    yield from _joining(scope.project, library.config)
    if Waivers(library.journal, scope).paused:
        yield Diagnosis("note", PAUSED_HERE)
    yield from (Diagnosis("note", str(problem)) for problem in weakened(library))
    problems = library.rulebook.problems + sync_problems(library.journal, library.config)
    yield from (Diagnosis("fault", str(problem)) for problem in problems)
    for vault in library.vaults.values():
        yield from _vault(library, vault)
    yield from _machine(library)
    yield from _clients(library, scope)


def doctor(as_json: Json = False) -> None:
    """Check the vaults, start each installed server, fire each hook, and name every fault with its fix.

    Example: palace doctor
    """
    diagnoses = list(_diagnoses())
    faults = sum(diagnosis.level == "fault" for diagnosis in diagnoses)
    if as_json:
        show_json({"healthy": not faults, "findings": [diagnosis._asdict() for diagnosis in diagnoses]})
    else:
        for level, message in diagnoses:
            echo(f"{level:<5}  {message}", _COLOURS.get(level))
        echo(f"{count(faults, 'fault')}." if faults else "No faults.")
    raise typer.Exit(1 if faults else 0)
