"""Put the vaults' catalogs together as one rulebook."""

import os

from palace import files, folders
from palace.config import Config, ProjectConfig
from palace.errors import Problem
from palace.files import Stamp
from palace.standards.catalog import NO_FILES_STAMP, Catalog
from palace.standards.model import Standard, narrowest_first
from palace.standards.overrides import resolve_overrides
from palace.standards.rulebook import Rulebook
from palace.vault import icloud
from palace.vault.folder import Vault


def assemble(
    config: Config,
    config_stamp: Stamp,
    config_problems: list[Problem],
    vaults: dict[str, Vault],
    catalogs: dict[str, Catalog],
) -> Rulebook:
    sources = {folders.config_file(): config_stamp}
    problems = list(config_problems)
    if not vaults:
        problems.append(Problem.general("The configuration lists no vault. Run `palace init`."))
    projects = list(config.projects)
    standards: list[Standard] = []
    embedded: dict[str, list[str]] = {}
    unreadable: list[str] = []
    for alias, vault in vaults.items():
        catalog = catalogs[alias]
        sources |= _sources_in(vault, catalog)
        problems += vault.problems
        if catalog.unread:
            message = f"{catalog.unread:,} notes are not read yet, so their rules are not checked. Palace reads on."
            problems.append(Problem(alias, "", None, message))
        for shared in vault.settings.projects:
            projects.append(ProjectConfig(match=shared.match, contexts=shared.contexts, given_by=alias))
        for path, entry in sorted(catalog.entries.items()):
            key = f"{alias}:{path}"
            problems += entry.problems
            standards += filter(None, [entry.standard])
            if entry.hides_required_rules:
                unreadable.append(key)
            for note in (note for note, _ in entry.embedded if note != path):
                embedded.setdefault(f"{alias}:{note}", []).append(key)
    standards, faults = resolve_overrides(sorted(standards, key=narrowest_first), vaults)
    return Rulebook(config._replace(projects=projects), standards, problems + faults, sources, embedded, unreadable)


def _sources_in(vault: Vault, catalog: Catalog) -> dict[str, Stamp]:
    """The files whose change would change the vault's standards, each with its stamp."""
    sources = vault.watched | {vault.file(path): None for path in catalog.vanished}
    # A new standard is likeliest at the top, or beside the others. To look at every folder would cost a hook too much.
    likely = {vault.root, *(os.path.dirname(vault.file(path)) for path in catalog.entries)}
    sources |= {folder: vault.folders[folder] for folder in sorted(likely) if folder in vault.folders}
    if catalog.unread:
        sources[vault.root] = NO_FILES_STAMP
    for path, entry in catalog.entries.items():
        for note in (path, *(note for note, _ in entry.embedded)):
            sources[vault.file(note)] = vault.notes.get(note)
        if path in vault.evicted:
            placeholder = icloud.placeholder_for(vault.file(path))
            sources[placeholder] = files.stamp(placeholder)
    return sources
