"""A server's background chores: fetch synced vaults, keep generated files current, group sightings."""

import logging
import math
import threading
import time

from palace.conversation.state import leave_notice
from palace.dashboard import notes as dashboard
from palace.dashboard.ticked import has_a_tick
from palace.dashboard.trials import try_fresh_blocks
from palace.journal import events, slots, upkeep
from palace.journal.database import Journal
from palace.learning import lessons
from palace.project import Project, find_project
from palace.rule_files.auto_export import keep_current
from palace.search.indexer import Indexer
from palace.server.keeper import Keeper
from palace.server.tuning import give_back_free_memory
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.sync import syncing

log = logging.getLogger(__name__)

_LOOK_SECONDS = 0.5
_TRIM_SECONDS = 5


def _periodic_chores(keeper: Keeper, indexer: Indexer) -> None:
    library = keeper.library
    for alias, vault in library.config.vaults.items():
        if vault.sync:
            syncing.fetch_quietly(library, alias)
            keeper.hint()
    upkeep.prune(library.journal, library.config.settings["history_days"])
    if library.config.learns and lessons.wordings(library.journal) and indexer.meaning:
        lessons.regroup(library.journal, indexer.meaning.similarities)


class _Dashboards:
    """Writes the status and review notes again when what they show has changed."""

    def __init__(self, project: Project | None) -> None:
        self._project = project
        self._shown: object = None
        self._written_at = 0.0
        self._tried: object = None

    def keep(self, library: Library) -> None:
        if not any(vault.status_note for vault in library.config.vaults.values()):
            return
        journal = library.journal
        state = library.rulebook, upkeep.mark_of_the_waiting(journal)
        has_catches = events.read(journal, "blocked", "warned", since=self._written_at, limit=1)
        if state != self._shown or has_catches or has_a_tick(library.config):
            self._shown = state
            self._written_at = time.time()
            dashboard.keep_current(library)
        if library.rulebook is not self._tried and (project := self._project or _latest_project(journal)):
            self._tried = library.rulebook
            if try_fresh_blocks(journal, Scope(library.rulebook, project)):
                dashboard.keep_current(library)


def _latest_project(journal: Journal) -> Project | None:
    return next((find_project(root) for root in reversed(slots.ACTIVE_SESSION.all(journal)) if root), None)


def keep_house(keeper: Keeper, indexer: Indexer, project: Project | None, stopping: threading.Event) -> None:
    fetched_at = trimmed_at = -math.inf
    exported = None
    dashboards = _Dashboards(project)
    while not stopping.wait(_LOOK_SECONDS):
        try:
            library = keeper.ready_library()
            dashboards.keep(library)
            if time.monotonic() - fetched_at >= library.config.settings["sync_interval"]:
                fetched_at = time.monotonic()
                _periodic_chores(keeper, indexer)
            if time.monotonic() - trimmed_at >= _TRIM_SECONDS:
                trimmed_at = time.monotonic()
                give_back_free_memory()
            if library.rulebook is not exported:
                exported = library.rulebook
                for notice in keep_current(library, project):
                    log.info("%s", notice)
                    leave_notice(library.journal, notice)
        except Exception:
            log.exception("A background chore failed; it will be tried again.")
