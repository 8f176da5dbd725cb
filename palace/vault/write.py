"""Every write to a vault: under its lock, backed up, atomic, and never over a newer version."""

import itertools
import os
import posixpath
import re
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from palace import files, folders, saving
from palace.errors import PalaceError
from palace.vault.folder import Vault

_NAME_BYTES = 70
_RESERVED = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")


class Locked(PalaceError):
    """Another process holds the lock."""


@contextmanager
def locked(root: str, wait: float = 10) -> Iterator[None]:
    """The one lock that writes and sync share. It lies outside the vault, and one thread may nest it."""
    path = folders.state("locks", files.fingerprint(root))
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        lock = FileLock(path, is_singleton=True)
        lock.acquire(timeout=wait)
    except Timeout as error:
        raise Locked(f"Another Palace process is writing to {root}. Try again in a moment.") from error
    except OSError as error:
        raise PalaceError(f"Cannot lock {path}: {error.strerror}. Make that folder writable.") from error
    try:
        yield
    finally:
        lock.release()


def version_of(data: bytes) -> str:
    return files.fingerprint(data.hex())


def safe_name(text: str) -> str:
    """A file name that links can reach and that every system accepts."""
    plain = re.sub(r"[^\w ,+&()'.-]+", " ", unicodedata.normalize("NFC", text).replace("`", ""))
    name = " ".join(word for word in plain.replace("..", " ").split() if word.strip("."))
    if len(name.encode()) > _NAME_BYTES:
        name = name.encode()[:_NAME_BYTES].decode(errors="ignore").rsplit(" ", 1)[0]
    name = re.sub(r"(?i)conflicted copy|sync-conflict", "conflict", name).strip(" .,-") or "Note"
    return f"Note {name}" if _RESERVED.match(name) else name


def free_path(vault: Vault, folder: str, title: str) -> str:
    """A path for a new note, which differs from its neighbours by more than letter case."""
    place = vault.file(vault.inside(folder))
    taken = (
        {unicodedata.normalize("NFC", name).casefold() for name in os.listdir(place)} if os.path.isdir(place) else set()
    )
    stem = safe_name(title)
    names = (stem if number == 1 else f"{stem} {number}" for number in itertools.count(1))
    # A namesake anywhere in the vault could take over the links to the other note.
    free = (
        name
        for name in names
        if f"{name}.md".casefold() not in taken and (folder == ".trash" or not vault.has_name(name))
    )
    return posixpath.join(folder, f"{next(free)}.md")


def keep_backup(path: str, data: bytes) -> str:
    moment = time.strftime("%Y%m%d-%H%M%S")
    backup = folders.state("backups", f"{moment}-{os.urandom(3).hex()}-{os.path.basename(path)[-80:]}")
    saving.write(backup, data, 0o600)
    return backup


def replace_with_backup(path: str, old: bytes | None, new: bytes | None, mode: int | None = None) -> None:
    """Change a file of the user's that still holds `old`, and keep that among the backups."""
    if old is not None:
        keep_backup(path, old)
    saving.replace(path, old, new, mode)


def require_writable(vault: Vault) -> None:
    if not vault.writable:
        raise PalaceError(f"Vault {vault.alias!r} is read-only. Name an rw vault, or use `palace share`.")
    if not (vault.available and os.path.isdir(vault.root)):
        raise PalaceError(f"The folder of vault {vault.alias!r}, {vault.root}, is missing or away. Restore it.")


def _outdated(path: str) -> PalaceError:
    return PalaceError(
        f"{path} has changed since that version, so nothing was written. "
        "Read it again with palace_read and use its new `version`."
    )


def current_bytes(vault: Vault, path: str, version: str | None) -> bytes | None:
    """The note's bytes, if it is at `version`. A version of None expects no note."""
    file = vault.file(vault.inside(path))
    data = files.read_bytes(file) if os.path.lexists(file) else None
    if (None if data is None else version_of(data)) != version:
        raise _outdated(path)
    return data


def write_note(vault: Vault, path: str, text: str, version: str | None) -> tuple[str, str | None]:
    """Store `text`; return the new version and the backup's path."""
    require_writable(vault)
    with locked(vault.root):
        old = current_bytes(vault, path, version)
        data = files.respell(old or b"", text)
        if len(data) > files.MAX_FILE_BYTES:
            raise PalaceError(f"{path} would pass the limit of {files.MAX_FILE_BYTES:,} bytes. Split it.")
        backup = None if old is None else keep_backup(path, old)
        try:
            saving.replace(vault.file(path), old, data)
        except saving.ChangedMeanwhile:
            raise _outdated(path) from None
    return version_of(data), backup


def trash_note(vault: Vault, path: str, version: str | None) -> str:
    require_writable(vault)
    with locked(vault.root):
        current_bytes(vault, path, version)
        target = free_path(vault, ".trash", posixpath.basename(path)[:-3])
        try:
            os.makedirs(vault.file(".trash"), exist_ok=True)
            os.rename(vault.file(path), vault.file(target))
        except OSError as error:
            raise PalaceError(f"Cannot move {path} to .trash: {error.strerror}. It is unchanged.") from error
    return target
