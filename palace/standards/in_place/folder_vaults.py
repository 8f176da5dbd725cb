"""A joined vault that is a folder of the repository binds as it stands in the checkout at hand."""

import os

from palace import cache, files
from palace.config import Config
from palace.project import Project
from palace.standards.rulebook import Rulebook, cache_path


def moved_vaults(config: Config, here: Project) -> dict[str, str]:
    """The folder vaults that were joined in another checkout, each with its place in this one."""
    places = {
        entry["vault"]: os.path.realpath(os.path.join(here.root, entry["path"]))
        for entry in config.joined_in(here)
        if entry["path"]
    }
    return {
        alias: place
        for alias, place in places.items()
        if place != config.vaults[alias].path and files.is_within(place, here.root)
    }


def with_vaults_at(places: dict[str, str], stored: Rulebook) -> Rulebook:
    cache_file = cache_path(f"rulebook-{files.fingerprint(places)}")
    made_from, plain = cache.load(cache_file) or (None, ())
    if made_from == stored.sources and (cached := Rulebook.from_plain(plain)).is_current():
        return cached
    rulebook = _read(places, stored)
    cache.save(cache_file, (stored.sources, rulebook.plain()))
    return rulebook


def _read(places: dict[str, str], stored: Rulebook) -> Rulebook:
    from palace.journal.database import Journal
    from palace.standards.library import Library  # Importing it takes longer than a whole call that passes.

    vaults = {
        alias: vault._replace(path=places.get(alias, vault.path)) for alias, vault in stored.config.vaults.items()
    }
    projects = [entry for entry in stored.config.projects if "given_by" not in entry]
    library = Library(Journal(in_memory=True), instead=stored.config._replace(vaults=vaults, projects=projects))
    rulebook = library.rulebook
    for vault in map(library.vault, places):
        rulebook.sources |= vault.folders | {vault.file(path): stamp for path, stamp in vault.notes.items()}
        if not vault.available:  # A branch from before the folder came has no such rules, and that is no fault.
            rulebook.problems = [problem for problem in rulebook.problems if problem.vault != vault.alias]
    return rulebook
