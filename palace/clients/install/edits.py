"""Planned changes to clients' files: shown, backed up, and written only when every file could be read."""

import copy
import difflib
import os
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from palace import files, jsonc
from palace.clients.base import MAX_SETTINGS_BYTES, ClientSettings
from palace.clients.install import toml_tables
from palace.errors import PalaceError, Unreadable
from palace.vault.write import replace_with_backup


class Edits:
    def __init__(self, created: list[str], theirs: dict[str, list[str]], installing: bool) -> None:
        self.created = created  # The files and folders that Palace made.
        self.theirs = theirs  # In each file, the entries like Palace's own that the user already had.
        self.installing = installing
        self.planned: dict[str, tuple[bytes | None, bytes | None]] = {}
        self.programs: set[str] = set()

    @staticmethod
    def read(path: str) -> bytes | None:
        try:
            return files.bytes_or_none(path, MAX_SETTINGS_BYTES)
        except Unreadable as error:
            raise PalaceError(f"{path}: {error}. Nothing was changed.") from error

    def set_bytes(self, path: str, new: bytes | None) -> None:
        if (old := self.read(path)) != new:
            self.planned[path] = (old, new)

    def _as_planned(self, path: str) -> bytes | None:
        """A client may keep its server and its hooks in one file."""
        return self.planned[path][1] if path in self.planned else self.read(path)

    def set_text(self, path: str, text: str | None) -> None:
        self.set_bytes(path, None if text is None else files.respell(self.read(path) or b"", text))

    def change(self, path: str, change: Callable[[ClientSettings], object], *, comments: bool = False) -> None:
        """Apply `change` to a JSON or TOML file's data."""
        old, toml = self._as_planned(path), path.endswith(".toml")
        if not self.installing and b"palace" not in (old or b"").replace(b"\0", b""):
            return
        try:
            text = files.decode(old or b"")
            data: Any = tomllib.loads(text) if toml else jsonc.loads(text, comments)
            before = copy.deepcopy(data)
            change(data)
            if data == before:
                return
            new_text = (toml_tables if toml else jsonc).dumps(text, data)
        except (ValueError, Unreadable, AttributeError, TypeError, RecursionError) as error:
            raise PalaceError(
                f"Cannot read {path} as settings ({error}). Mend it, then try again; nothing was changed."
            ) from error
        emptied = new_text.strip() in ("", "{}") or "".join(new_text.split()) == '{"version":1}'
        self.set_text(path, None if emptied and path in self.created else new_text)

    def diff(self) -> str:
        lines: list[str] = []
        for path, versions in self.planned.items():
            old, new = ((data or b"").decode(errors="replace").splitlines() for data in versions)
            lines += difflib.unified_diff(old, new, path, path, lineterm="", n=2)
        return "\n".join(lines)

    def to_create(self) -> list[str]:
        made = []
        for path in (file for file, (old, _) in self.planned.items() if old is None):
            while not os.path.lexists(path):
                made.append(path)
                path = os.path.dirname(path)
        return made

    def write(self) -> None:
        for path, (old, _) in self.planned.items():
            if self.read(path) != old:
                raise PalaceError(f"{path} changed meanwhile. Nothing was changed; try again.")
        for path, (old, new) in self.planned.items():
            replace_with_backup(path, old, new, 0o755 if path in self.programs else None)
            if new is None:
                self._remove_emptied_folders(path)

    def _remove_emptied_folders(self, path: str) -> None:
        with suppress(OSError):
            while (path := os.path.dirname(path)) in self.created:
                os.rmdir(path)
