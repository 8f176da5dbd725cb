"""Pair a checkout's rule files with their notes, and read those that have changed."""

import os
import posixpath
import time
from collections.abc import Iterable

from palace import cache, files, globs
from palace.project import Project
from palace.standards import check_notes
from palace.standards.in_place import nearness, privacy, rewording
from palace.standards.in_place.checkout import Checkout, Enforced
from palace.standards.in_place.compiling import FileReading, read_file
from palace.standards.loading import turn_to_compile
from palace.standards.model import ASLEEP, Standard
from palace.standards.rulebook import cache_path

# An inferred check only warns, so what is not inferred in this time waits for the next call.
_INFERRING_SECONDS = 2.5
_PATIENCE_SECONDS = 4


def read_checkout(enforced: Enforced, origins: list[str]) -> Checkout:
    """`origins` are the rule files that the checkout has. One process reads, and others use its work."""
    deadline = time.monotonic() + _INFERRING_SECONDS
    name = f"rule-files-{files.fingerprint(enforced.project.root)}"
    with turn_to_compile(_PATIENCE_SECONDS, name):
        earlier = {key: FileReading.from_plain(plain) for key, plain in (cache.load(cache_path(name)) or {}).items()}
        readings = _read_all(enforced, origins, earlier, deadline)
        if readings != earlier:
            cache.save(cache_path(name), {key: reading.plain() for key, reading in readings.items()})
    return _put_together(enforced, list(readings.values()))


def _read_all(
    enforced: Enforced, origins: list[str], earlier: dict[str, FileReading], deadline: float
) -> dict[str, FileReading]:
    readings: dict[str, FileReading] = {}
    originals: dict[str, str] = {}  # A text's digest: the first file that has it.

    def take(note: Standard, may_be_a_copy: bool) -> None:
        known = originals if may_be_a_copy else {}
        reading = earlier.get(note.key)
        if not (reading and reading.is_current(note, known)):
            reading = read_file(enforced.project, note, known, deadline)
        if reading.digest:
            originals.setdefault(reading.digest, note.follows)
        readings[note.key] = reading

    for note in enforced.notes:
        take(note, may_be_a_copy=False)
    if not _is_a_namesake(enforced.project, list(readings.values())):
        for note in _notes_to_be(enforced, origins):
            take(note, may_be_a_copy=True)
    return readings


def _is_a_namesake(here: Project, readings: list[FileReading]) -> bool:
    """Whether the notes are another repository's: they name only the end of this one's name, and none of its rules."""
    own_names = {f"project:{globs.escape(name).lower()}" for name in here.names}
    named = {context for reading in readings for context in reading.note.contexts}
    is_only_a_guess = named.isdisjoint(own_names) and all(context.startswith("project:") for context in named)
    has_checks = any(reading.asleep for reading in readings)
    return is_only_a_guess and has_checks and not any(reading.awake for reading in readings)


def _notes_to_be(enforced: Enforced, origins: list[str]) -> list[Standard]:
    """The empty note that each rule file would get which has none yet."""
    binding = [note for note in enforced.notes if note.active and note.vault in enforced.binding_vaults]
    models = [note for note in binding if not note.stands_alone]
    if not models:
        return []
    model = min(models, key=lambda note: enforced.binding_vaults.index(note.vault))
    followed = {note.follows for note in enforced.notes if note.vault in enforced.binding_vaults}
    new = _likeliest_original_first(enforced.project.root, set(origins) - followed)
    private = privacy.private_files(enforced.project.root, new) if model.vault in enforced.teams_vaults else set()
    folder = posixpath.dirname(model.path)
    if posixpath.basename(folder) != check_notes.FOLDER:
        folder = f"Standards/{check_notes.FOLDER}"
    taken = {note.path.casefold() for note in enforced.notes}
    notes = []
    for origin in new:
        vault = enforced.own_vault if origin in private else model.vault
        notes.append(check_notes.note_to_be(enforced.project, origin, vault, folder, taken))
        taken.add(notes[-1].path.casefold())
    return notes


def _likeliest_original_first(root: str, origins: Iterable[str]) -> list[str]:
    prose = (origin for origin in origins if not origin.endswith(".editorconfig"))
    return sorted(prose, key=lambda origin: (os.path.islink(os.path.join(root, origin)), origin))


def _put_together(enforced: Enforced, readings: list[FileReading]) -> Checkout:
    stamps = {path: stamp for reading in readings for path, stamp in reading.stamps.items()}
    if any(reading.is_partial for reading in readings):
        stamps[enforced.project.root] = None  # The root has a stamp, so the next call reads on.
    stored = {note.key for note in enforced.notes}
    if _is_a_namesake(enforced.project, [reading for reading in readings if reading.note.key in stored]):
        return Checkout([note._replace(status=ASLEEP) for note in enforced.notes], stamps=stamps)
    kept = [reading for reading in readings if reading.note.key in stored or not reading.left_out]
    standards = nearness.with_exceptions([reading.standard for reading in kept])
    return Checkout(
        standards=standards,
        sleepers=rewording.sleepers([reading for reading in kept if reading.note.active]),
        left_out={reading.note.follows: reading.left_out for reading in readings if reading.left_out},
        problems=[problem for reading in kept for problem in reading.problems],
        unreadable=[reading.note.key for reading in kept if reading.is_unreadable],
        sources={reading.note.key: list(reading.stamps) for reading in kept},
        stamps=stamps,
    )
