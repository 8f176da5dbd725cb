"""What a server's calls share, and the work that it does in the background."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from palace.conversation.receipts import new_token
from palace.journal.database import Journal
from palace.project import Project, client_folder, find_project
from palace.search.indexer import Indexer
from palace.server.forms import OpenForms
from palace.server.housekeeping import keep_house
from palace.server.keeper import Keeper
from palace.standards.library import Library

_HEAD_START_SECONDS = 0.3  # The client's first questions come before any background work.
_STOPPING_SECONDS = 2
_CALLS_REMEMBERED = 1000


class SharedState:
    def __init__(self, shared: bool) -> None:
        self.journal = Journal()
        self.keeper = Keeper(self.journal)
        self.shared = shared  # Over HTTP, the working directory says nothing about the caller.
        self.name = f"server-{new_token()}"
        self.latest_calls: deque[str] = deque(maxlen=_CALLS_REMEMBERED)  # Those that a hook has announced.
        self.forms = OpenForms()
        self.roots_go_unanswered = False  # Then no later call waits for them.
        self._indexer = Indexer(self.keeper.library)
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    @property
    def library(self) -> Library:
        return self.keeper.ready_library()

    @property
    def indexer(self) -> Indexer:
        self.keeper.ready_library()
        return self._indexer

    def start(self) -> None:
        stopping = self._stopping
        for work in (
            partial(self.keeper.watch, stopping),
            partial(self.keeper.keep, stopping, self._indexer.hint),
            partial(self._indexer.keep, stopping),
            partial(keep_house, self.keeper, self._indexer, self.own_project(), stopping),
        ):
            thread = threading.Thread(target=self._after_the_head_start, args=(work,), daemon=True)
            thread.start()
            self._threads.append(thread)

    def _after_the_head_start(self, work: Callable[[], None]) -> None:
        if not self._stopping.wait(_HEAD_START_SECONDS):
            work()

    def stop(self) -> None:
        self._stopping.set()
        self.keeper.hint()
        self._indexer.stop()
        deadline = time.monotonic() + _STOPPING_SECONDS
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def own_project(self) -> Project | None:
        try:
            return None if self.shared else find_project(client_folder() or os.getcwd())
        except FileNotFoundError:
            return None
