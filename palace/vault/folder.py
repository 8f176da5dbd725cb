"""One vault on disk: which notes it has, which are ignored, and what a link points at."""

import json
import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property

import regex

from palace import files, globs, spelling
from palace.config import VaultConfig
from palace.config_file import VaultFile, read_model
from palace.errors import PalaceError, Problem, Unreadable
from palace.files import Stamp
from palace.vault import icloud
from palace.vault.note import Note, fold
from palace.vault.properties import as_flag

OWN_FOLDER = "Palace"
STATUS_NOTE = f"{OWN_FOLDER}/Status.md"
REVIEW_NOTE = f"{OWN_FOLDER}/Review.md"
SETTINGS_FILES = (".palace.yaml", ".obsidian/app.json", ".obsidian/templates.json")

_CONFLICT_COPY = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}|\([^()]*conflicted copy[^()]*\)"
    r"|(?-i:-(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8})(?:-\d+)?\.md$|-[^-]+['’]s i?Mac[^-]*\.md$",  # OneDrive adds the machine.
    re.I,
)


def is_conflict_copy(path: str) -> bool:
    return bool(_CONFLICT_COPY.search(posixpath.basename(path)))


def _is_a_note(path: str) -> bool:
    return path.lower().endswith(".md")


def _plain(path: str) -> str:
    """The path with composed accents, and with nothing that is not text."""
    if path.isascii():
        return path
    return unicodedata.normalize("NFC", os.fsencode(path).decode("utf-8", "replace"))


class Vault:
    """A snapshot, made by `scan`. Notes are named by their NFC path, with forward slashes."""

    def __init__(self, config: VaultConfig) -> None:
        self.config = config
        self.alias = config.alias
        self.root = config.path
        self.notes: dict[str, Stamp] = {}
        self.evicted: set[str] = set()  # The notes that iCloud has taken off this disk.
        self.folders: dict[str, Stamp] = {}
        self.problems: list[Problem] = []
        self.available = False
        self.is_empty = True  # Its folder holds nothing at all, or is missing.
        self._on_disk: dict[str, str] = {}
        self._hidden: dict[str, bool] = {}
        self.settings = VaultFile()
        self._settings_stamps: dict[str, Stamp] = {}
        self._templates: list[str] = []
        self._excluded: list[str] = []
        self.settings_fault = ""

    def scan(self, earlier: "Vault | None" = None) -> "Vault":
        self._read_settings(earlier)
        self.available = os.path.isdir(self.root)
        self.folders[self.root] = files.stamp(self.root)
        if not self.available:
            self.report("", f"The vault's folder {self.root} is missing. Restore it, or mend the config.")
        queue = [("", self.root)] if self.available else []
        for prefix, folder in queue:
            self.folders[folder] = files.stamp(folder)
            try:
                queue += self._scan_folder(prefix, folder)
            except OSError as error:
                self.available = self.available and bool(prefix)
                self.report(prefix, f"This folder cannot be listed ({error.strerror}). Mend its permissions.")
        return self

    def _scan_folder(self, prefix: str, folder: str) -> list[tuple[str, str]]:
        """Add the folder's notes, and return the folders below it, each with its prefix."""
        if self._is_marked(folder):
            self.is_empty = False
            return []
        below = []
        for entry in list(os.scandir(folder)):
            self.is_empty = self.is_empty and spelling.is_a_file_managers(entry.name)
            if entry.name.startswith("."):
                self._note_placeholder(_plain(prefix + icloud.name_behind(entry.name)))
                continue
            path = _plain(prefix + entry.name)
            if entry.is_symlink():
                self._note_link(path, entry.path)
            elif entry.is_dir():
                if not self.hides(path + "/"):
                    below.append((path + "/", entry.path))
            elif _is_a_note(path) and entry.is_file() and not self.hides(path):
                self._add_note(path, entry)
        return below

    def _is_marked(self, folder: str) -> bool:
        """Whether the folder holds the marker file that makes it ignored."""
        name = self.settings.ignore.marker_file
        marker = os.path.join(folder, name)
        return bool(name) and (os.path.lexists(marker) or icloud.is_evicted(marker))

    def _add_note(self, path: str, entry: os.DirEntry[str]) -> None:
        with suppress(OSError):  # It has just been moved or deleted.
            self.notes[path] = files.stamp_of(entry.stat())
            if not path.isascii():
                self._on_disk[path] = entry.path

    def _note_placeholder(self, path: str) -> None:
        if _is_a_note(path) and not self.hides(path) and icloud.is_evicted(self.file(path)):
            self.evicted.add(path)

    def _note_link(self, path: str, link: str) -> None:
        # A link inside the vault only repeats notes that the scan finds anyway.
        matters = os.path.isdir(link) or _is_a_note(path)
        if matters and not self.contains(link) and not self.hides(path + "/"):
            self.report(path, "This link leaves the vault, so it is not read. Add its folder as a vault.")

    def report(self, path: str, message: str) -> None:
        self.problems.append(Problem(self.alias, path, None, message))

    def _read_settings(self, earlier: "Vault | None") -> None:
        paths = [os.path.join(self.root, name) for name in SETTINGS_FILES]
        self._settings_stamps = {path: files.stamp(path) for path in [*paths, *map(icloud.placeholder_for, paths)]}
        if earlier and earlier._settings_stamps == self._settings_stamps:
            self.settings = earlier.settings
            self.settings_fault = earlier.settings_fault
            self._templates = earlier._templates
            self._excluded = earlier._excluded
            self._hidden = earlier._hidden
        else:
            try:
                if evicted := next(filter(icloud.is_evicted, paths), None):
                    raise PalaceError(f"iCloud has taken {evicted} off this disk. Download it.")
                self.settings = read_model(paths[0], VaultFile) if os.path.lexists(paths[0]) else VaultFile()
                templater = os.path.join(self.root, ".obsidian/plugins/templater-obsidian/data.json")
                named = _obsidian_setting(paths[2], "folder") + _obsidian_setting(templater, "templates_folder")
                self._templates = [fold(name).strip("/") + "/" for name in named if name.strip("/")]
                self._excluded = _obsidian_setting(paths[1], "userIgnoreFilters")
            except PalaceError as error:  # What should be ignored is unknown, so little may be shown.
                self.settings_fault = str(error)
        if self.settings_fault:
            self.report(".palace.yaml", f"{self.settings_fault} Until then, only this vault's standards can be read.")

    @property
    def watched(self) -> dict[str, Stamp]:
        return self._settings_stamps

    @property
    def writable(self) -> bool:
        return "ro" not in (self.config.mode, self.settings.mode, self.settings.vault.mode)

    @property
    def standards_folder(self) -> str:
        return str(self.settings.structure.get("standards") or "Standards").strip("/")

    def is_template(self, path: str) -> bool:
        folded = fold(path)
        return folded.startswith(tuple(self._templates)) or "/templates/" in f"/{folded}"

    def hides(self, path: str) -> bool:
        """Whether the path alone makes a note, or a folder ending in a slash, ignored."""
        if path not in self._hidden:
            folded = fold(path)
            self._hidden[path] = (
                "/." in f"/{path}"
                or folded.startswith(tuple(self._templates))
                or globs.matches(folded, map(fold, self.settings.ignore.patterns))
                or any(_excludes(entry, folded) for entry in self._excluded)
            )
        return self._hidden[path]

    def _is_under_a_marker(self, path: str) -> bool:
        """Whether a folder above the file holds the marker file."""
        names = path.split("/")[:-1]
        return any(self._is_marked(os.path.join(self.root, *names[:depth])) for depth in range(len(names) + 1))

    def excludes(self, path: str) -> bool:
        """Whether a file is ignored for another reason than being a template, which a team shares."""
        folded = fold(path)
        patterns = [fold(pattern) for pattern in self.settings.ignore.patterns]
        filters = self._excluded
        if self.is_template(path):
            patterns = [pattern for pattern in patterns if "templates" not in pattern]
            filters = [entry for entry in filters if not self.is_template(entry.rstrip("/") + "/")]
        is_filtered = any(_excludes(entry, folded) for entry in filters)
        return is_filtered or globs.matches(folded, patterns) or self._is_under_a_marker(path)

    def ignores(self, note: Note) -> bool:
        """Whether the note's own text asks to be ignored."""
        ignore = self.settings.ignore
        return as_flag(note.get(ignore.frontmatter_key), False) or any(map(note.has_tag, ignore.tags))

    def contains(self, path: str) -> bool:
        return (os.path.realpath(path) + os.sep).startswith(os.path.join(self.root, ""))

    def file(self, path: str) -> str:
        return self._on_disk.get(path) or os.path.join(self.root, *path.split("/"))

    def read(self, path: str, decode: files.Decoder = files.decode) -> Note:
        return Note(path, decode(files.read_bytes(self.file(path))))

    def holds_as_utf8(self, note: Note) -> bool:
        """Whether the note's file, read as UTF-8, is just the note's text."""
        return files.is_utf8(files.bytes_or_none(self.file(note.path)) or b"", note.text)

    def inside(self, path: str) -> str:
        """A path given from outside, checked and made plain."""
        plain = unicodedata.normalize("NFC", path.strip().replace("\\", "/"))
        cause = None
        if plain.startswith("/") or re.match(r"[A-Za-z]:/", plain):
            cause = "is absolute"
        elif ".." in plain.split("/") or "\0" in plain:
            cause = "leaves the vault"
        elif not all(self.contains(self.file(plain + ending)) for ending in ("", ".md")):
            cause = "goes through a link that leaves the vault"
        if cause:
            raise PalaceError(f"The path {path!r} {cause}. Give a path from the root of vault {self.alias!r}.")
        return posixpath.normpath(plain)

    def through_link(self, path: str) -> str | None:
        """The note that a symbolic link inside the vault leads to."""
        real = spelling.from_folder(self.root, os.path.realpath(self.file(path)))
        return real if real in self.notes else None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path in self.notes:
            names[fold(path.rpartition("/")[2][:-3])].append(path)
        return names

    def has_name(self, name: str) -> bool:
        return fold(name) in self._by_name

    def has_evicted(self, target: str) -> bool:
        """Whether a link names a note that iCloud has taken off this disk."""
        ending = f"/{fold(target).removesuffix('.md')}.md"
        return any(f"/{fold(path)}".endswith(ending) for path in self.evicted)

    def resolve(self, target: str, source: str = "") -> str | None:
        """The note that a link in `source` opens: by path, then beside the source, then the shortest."""
        if not target:
            return source or None
        if target in self.notes:
            return target
        wanted = fold(target).removesuffix(".md").strip("/")
        beside = posixpath.normpath(posixpath.join(fold(posixpath.dirname(source)), wanted))
        candidates = {fold(path[:-3]): path for path in self._by_name.get(wanted.rpartition("/")[2], ())}
        ending = sorted((len(key), path) for key, path in candidates.items() if key.endswith("/" + wanted))
        return candidates.get(wanted) or candidates.get(beside) or (ending[0][1] if ending else None)


def _obsidian_setting(path: str, key: str) -> list[str]:
    if not os.path.lexists(path):
        return []
    try:
        settings = json.loads(files.read_text(path).strip() or "{}")
        value = settings.get(key) or []
    except (Unreadable, ValueError, AttributeError, RecursionError) as error:
        raise PalaceError(f"{path} cannot be read as JSON ({error}). Mend or delete it.") from error
    if key not in settings and (misspelt := get_close_matches(key, settings, 1, 0.85)):
        raise PalaceError(f"{path}: `{misspelt[0]}` ignores nothing. Write `{key}`.")
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str | None) for item in items):
        raise PalaceError(f"{path}: `{key}` holds something other than paths. Mend it.")
    return list(filter(None, items))


def _excludes(entry: str, folded: str) -> bool:
    """Obsidian's "Excluded files": a pattern between slashes, or else a prefix."""
    if len(entry) > 2 and entry[0] == entry[-1] == "/":
        with suppress(regex.error, TimeoutError):
            return bool(regex.search(entry[1:-1], folded, regex.I, timeout=0.05))
    return folded.startswith(fold(entry))
