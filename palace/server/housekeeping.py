"""A server's background chores: fetch synced vaults, keep exported files current, group sightings."""

import logging
import time

from palace.learning import sightings
from palace.project import Project
from palace.search.keeper import Keeper
from palace.sharing import syncing
from palace.sharing.exporting import keep_current
from palace.standards.conversation import leave_notice
from palace.standards.library import Library

log = logging.getLogger(__name__)


def keep_house(library: Library, keeper: Keeper, project: Project | None) -> None:
    fetched_at, exported = float("-inf"), None
    while not keeper.stopping.wait(0.5):
        settings = library.config.settings
        try:
            if time.monotonic() - fetched_at >= settings["sync_interval"]:
                fetched_at = time.monotonic()
                for alias in [alias for alias, vault in library.config.vaults.items() if vault.sync]:
                    syncing.fetch_quietly(library, alias)
                    keeper.hint()
                library.journal.prune(settings["history_days"])
                if library.config.learns and sightings.wordings(library.journal) and keeper.meaning:
                    sightings.regroup(library.journal, keeper.meaning.similarities)
            if library.rulebook is not exported:
                exported = library.rulebook
                for notice in keep_current(library, project):
                    log.info("%s", notice)
                    leave_notice(library.journal, notice)
        except Exception:
            log.exception("A background chore failed; it will be tried again.")
