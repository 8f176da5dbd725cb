"""Read the notes in a second process while the server imports its SDK. With no cache, each takes over a second."""

import marshal
import os
import sys
from typing import Any, NamedTuple

from palace.standards.library import Library
from palace.standards.rulebook import cache_path


class Sketch(NamedTuple):
    catalogs: dict[str, Any] | None = None
    journal_set_aside: str = ""  # Only the process that sets a damaged journal aside knows of it.


class Sketcher:
    """Make it before any thread or database connection. It forks, since a fresh Python would take back the gain."""

    def __init__(self) -> None:
        self._child = 0
        if sys.platform == "linux" and not os.path.exists(cache_path("catalogs")):
            self._from_child, to_parent = os.pipe()
            self._child = os.fork()
            if not self._child:
                self._sketch(to_parent)
            os.close(to_parent)

    def _sketch(self, to_parent: int) -> None:
        exit_code = 1
        try:
            os.close(self._from_child)  # So that the write fails, and does not hang, if the server is gone.
            library = Library(infers=False)
            with open(to_parent, "wb") as pipe:
                pipe.write(marshal.dumps((library.plain_catalogs(), library.journal.set_aside)))
            exit_code = 0
        finally:
            os._exit(exit_code)

    def result(self) -> Sketch:
        """Empty if there is no child, or it failed. The server then reads the notes itself, and names any fault."""
        if not self._child:
            return Sketch()
        with open(self._from_child, "rb") as pipe:
            sent = pipe.read()
        _, status = os.waitpid(self._child, 0)
        return Sketch() if status else Sketch(*marshal.loads(sent))
