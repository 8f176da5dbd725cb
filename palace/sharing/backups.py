"""One archive of the config, the journal and the notes that Palace wrote."""

import hashlib
import json
import os
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing, suppress
from typing import Any

from palace import files, folders
from palace.config import Config
from palace.config_file import ConfigFile, load_config, read_model, resolve
from palace.errors import PalaceError
from palace.journal import MIGRATIONS, journal_path
from palace.standards.library import Library
from palace.vault.folder import OWN_FOLDER, Vault
from palace.vault.write import keep_backup, locked

FORMAT = 1
MAX_ARCHIVE_BYTES = 2_000_000_000
_MANIFEST, _CONFIG, _JOURNAL = "manifest.json", "config.yaml", "journal.db"


def _copy_database(source: str, target: str) -> None:
    """Through SQLite itself, which is safe beside running servers."""
    with closing(sqlite3.connect(source, timeout=10)) as old, closing(sqlite3.connect(target, timeout=10)) as new:
        old.backup(new)


def back_up(library: Library, target: str) -> list[str]:
    if os.path.lexists(target):
        raise PalaceError(f"{target} exists. Name a new file.")
    contents = {_CONFIG: files.read_bytes(folders.config_file())} if os.path.exists(folders.config_file()) else {}
    for alias, vault in library.vaults.items():
        written = {
            each.path
            for each in library.rulebook.standards
            if each.vault == alias and (each.is_lesson or each.source.startswith("imported"))
        }
        with locked(vault.root):
            for path in (each for each in vault.notes if each in written or each.startswith(OWN_FOLDER + "/")):
                contents[f"vaults/{alias}/{path}"] = files.read_bytes(vault.file(path))
    with tempfile.TemporaryDirectory(prefix="palace-") as folder:
        if os.path.exists(journal_path()):
            try:
                _copy_database(journal_path(), copy := os.path.join(folder, _JOURNAL))
            except sqlite3.Error as error:
                raise PalaceError(f"Cannot copy the journal ({error}). Run `palace doctor`.") from error
            contents[_JOURNAL] = files.read_bytes(copy, MAX_ARCHIVE_BYTES)
        manifest = {
            "format": FORMAT,
            "files": {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()},
        }
        with zipfile.ZipFile(staged := os.path.join(folder, "backup.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in {_MANIFEST: json.dumps(manifest).encode(), **contents}.items():
                archive.writestr(name, data)
        files.write_atomically(target, files.read_bytes(staged, MAX_ARCHIVE_BYTES), 0o600)
    return list(_verified(target))


def _verified(path: str) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_ARCHIVE_BYTES:
                raise ValueError(f"it unpacks to over the limit of {MAX_ARCHIVE_BYTES:,} bytes")
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] > FORMAT:
                raise ValueError("a newer Palace wrote it")
            contents = {name: archive.read(name) for name in manifest["files"]}
            if {*archive.namelist()} != {_MANIFEST, *contents}:
                raise ValueError("it holds files that its manifest does not list")
        for name, data in contents.items():
            if hashlib.sha256(data).hexdigest() != manifest["files"][name]:
                raise ValueError(f"{name} does not match its checksum")
            if name not in (_CONFIG, _JOURNAL) and not (
                name.startswith("vaults/") and name.count("/") > 1 and name.lower().endswith(".md")
            ):
                raise ValueError(f"{name} is no file that Palace backs up")
    except (OSError, ValueError, KeyError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise PalaceError(
            f"{path} is not a sound Palace backup ({error}). Nothing was restored; use another copy."
        ) from error
    return contents


def _destinations(contents: dict[str, bytes], config: Config) -> dict[str, str]:
    places = {_CONFIG: folders.config_file()} if _CONFIG in contents else {}
    vaults = {alias: Vault(entry).scan() for alias, entry in config.vaults.items()}
    for name in (each for each in contents if each.startswith("vaults/")):
        _, alias, path = name.split("/", 2)
        vault = vaults[config.vault(alias).alias]
        if "/." in f"/{path}":
            raise PalaceError(f"The archive names {name}, which leaves the vault's notes. Nothing was restored.")
        places[name] = vault.file(vault.inside(path))
        if not vault.writable:  # Its notes come back with its next sync.
            del places[name]
    return places


def _has_history(path: str) -> bool:
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as db:
        rows = (
            "SELECT 1 FROM decisions UNION ALL SELECT 1 FROM sightings UNION ALL SELECT 1 FROM events WHERE kind "
            "!= 'standard'"
        )
        return bool(db.execute(rows).fetchone())
    return True


def restore(path: str, overwrite: bool) -> dict[str, Any]:
    contents = _verified(path)
    with tempfile.TemporaryDirectory(prefix="palace-") as folder:
        for name in contents.keys() & {_CONFIG, _JOURNAL}:
            files.write_atomically(os.path.join(folder, name), contents[name], durable=False)
        takes_config = _CONFIG in contents and (overwrite or not os.path.exists(folders.config_file()))
        config = (
            resolve(read_model(os.path.join(folder, _CONFIG), ConfigFile), folders.config_file())
            if takes_config
            else load_config()
        )
        places = _destinations(contents, config)
        differing = {
            name: file
            for name, file in places.items()
            if not os.path.exists(file) or files.read_bytes(file) != contents[name]
        }
        kept = [] if overwrite else [name for name, file in differing.items() if os.path.exists(file)]
        restored = [name for name in differing if name not in kept]
        if _JOURNAL in contents:
            in_use = os.path.exists(journal_path()) and _has_history(journal_path())
            (kept if in_use and not overwrite else restored).append(_JOURNAL)
        if _JOURNAL in restored:
            _restore_journal(os.path.join(folder, _JOURNAL), folder)
        for name in (each for each in restored if each != _JOURNAL):
            if os.path.exists(places[name]):
                keep_backup(places[name], files.read_bytes(places[name]))
            files.write_atomically(places[name], contents[name])
    return {"restored": restored, "kept": kept}


def _restore_journal(source: str, scratch: str) -> None:
    target = journal_path()
    try:
        with closing(sqlite3.connect(source)) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] > len(MIGRATIONS):
                raise sqlite3.Error("a newer Palace wrote it")
        if os.path.exists(target):
            _copy_database(target, old := os.path.join(scratch, "old.db"))
            keep_backup(target, files.read_bytes(old, MAX_ARCHIVE_BYTES))
        else:
            files.write_atomically(target, b"", 0o600)
        _copy_database(source, target)
    except sqlite3.Error as error:
        raise PalaceError(f"Cannot restore the journal ({error}). Nothing was restored.") from error
