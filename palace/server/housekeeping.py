"""A server's background chores: fetch synced vaults, keep exported files current, group sightings."""

import logging
import math
import threading
import time

from palace.authoring import status_note
from palace.conversation.state import leave_notice
from palace.journal import upkeep
from palace.learning import lessons
from palace.project import Project
from palace.rule_files.exporting import keep_current
from palace.search.indexer import Indexer
from palace.server.keeper import Keeper
from palace.sync import syncing

log = logging.getLogger(__name__)

_LOOK_SECONDS = 0.5


def _periodic_chores(keeper: Keeper, indexer: Indexer) -> None:
    library = keeper.library
    for alias, vault in library.config.vaults.items():
        if vault.sync:
            syncing.fetch_quietly(library, alias)
            keeper.hint()
    upkeep.prune(library.journal, library.config.settings["history_days"])
    if library.config.learns and lessons.wordings(library.journal) and indexer.meaning:
        lessons.regroup(library.journal, indexer.meaning.similarities)


def keep_house(keeper: Keeper, indexer: Indexer, project: Project | None, stopping: threading.Event) -> None:
    fetched_at = -math.inf
    exported = None
    while not stopping.wait(_LOOK_SECONDS):
        try:
            library = keeper.ready_library()
            if time.monotonic() - fetched_at >= library.config.settings["sync_interval"]:
                fetched_at = time.monotonic()
                _periodic_chores(keeper, indexer)
            if library.rulebook is not exported:
                exported = library.rulebook
                status_note.keep_current(library)
                for notice in keep_current(library, project):
                    log.info("%s", notice)
                    leave_notice(library.journal, notice)
        except Exception:
            log.exception("A background chore failed; it will be tried again.")
