"""One archive of the config, the journal and the notes that Palace wrote."""

import hashlib
import json
import os
import tempfile
import zipfile
import zlib
from typing import TypedDict

from palace import files, folders, saving
from palace.config import Config
from palace.config_file import ConfigFile, load_config, read_model, resolve
from palace.errors import PalaceError
from palace.journal import upkeep
from palace.journal.database import journal_path
from palace.standards.library import Library
from palace.vault.folder import OWN_FOLDER, Vault
from palace.vault.write import keep_backup, locked, replace_with_backup

FORMAT = 1
MAX_ARCHIVE_BYTES = 2_000_000_000
_MANIFEST, _CONFIG, _JOURNAL = "manifest.json", "config.yaml", "journal.db"

ArchivedFiles = dict[str, bytes]  # By their names in the archive.


class Restored(TypedDict):
    restored: list[str]
    kept: list[str]  # The user's own differ, and stay.
    not_cloned: list[str]  # Synced vaults that are not on this machine, whose notes were left out.


def _own_notes(library: Library, vault: Vault) -> ArchivedFiles:
    standards = (standard for standard in library.rulebook.standards if standard.vault == vault.alias)
    written = {standard.path for standard in standards if standard.is_lesson or standard.source.startswith("imported")}
    paths = [path for path in vault.notes if path in written or path.startswith(OWN_FOLDER + "/")]
    with locked(vault.root):
        return {f"vaults/{vault.alias}/{path}": files.read_bytes(vault.file(path)) for path in paths}


def _journal_bytes(scratch: str) -> bytes:
    upkeep.copy(journal_path(), copy := os.path.join(scratch, "copy.db"))
    return files.read_bytes(copy, MAX_ARCHIVE_BYTES)


def back_up(library: Library, target: str) -> list[str]:
    if os.path.lexists(target):
        raise PalaceError(f"{target} exists. Name a new file.")
    contents = {_CONFIG: files.read_bytes(folders.config_file())} if os.path.exists(folders.config_file()) else {}
    for vault in library.vaults.values():
        contents |= _own_notes(library, vault)
    with tempfile.TemporaryDirectory(prefix="palace-") as scratch:
        if os.path.exists(journal_path()):
            contents[_JOURNAL] = _journal_bytes(scratch)
        checksums = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
        with zipfile.ZipFile(staged := os.path.join(scratch, "backup.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, "files": checksums}))
            for name, data in contents.items():
                archive.writestr(name, data)
        saving.write(target, files.read_bytes(staged, MAX_ARCHIVE_BYTES), 0o600)
    return list(_verified(target))


def _is_note(name: str) -> bool:
    return name.startswith("vaults/") and name.count("/") > 1 and name.lower().endswith(".md")


def _unpacked(archive: zipfile.ZipFile) -> ArchivedFiles:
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
        if name not in (_CONFIG, _JOURNAL) and not _is_note(name):
            raise ValueError(f"{name} is no file that Palace backs up")
    return contents


def _verified(path: str) -> ArchivedFiles:
    try:
        with zipfile.ZipFile(path) as archive:
            return _unpacked(archive)
    except (OSError, ValueError, KeyError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise PalaceError(
            f"{path} is not a sound Palace backup ({error}). Nothing was restored; use another copy."
        ) from error


def _not_cloned(config: Config) -> list[str]:
    """Notes written there would pass for the team's whole vault, and stand in the way of its clone."""
    return [alias for alias, vault in config.vaults.items() if vault.sync and not os.path.isdir(vault.path)]


def _destinations(contents: ArchivedFiles, config: Config) -> dict[str, str]:
    destinations = {_CONFIG: folders.config_file()} if _CONFIG in contents else {}
    vaults = {alias: Vault(entry).scan() for alias, entry in config.vaults.items()}
    for name in filter(_is_note, contents):
        _, alias, path = name.split("/", 2)
        vault = vaults[config.vault(alias).alias]
        if "/." in f"/{path}":
            raise PalaceError(f"The archive names {name}, which leaves the vault's notes. Nothing was restored.")
        file = vault.file(vault.inside(path))
        # A read-only one's notes come back with its next sync.
        if vault.writable and vault.alias not in _not_cloned(config):
            destinations[name] = file
    return destinations


def _config_after(contents: ArchivedFiles, overwrite: bool, scratch: str) -> Config:
    if _CONFIG not in contents or (os.path.exists(folders.config_file()) and not overwrite):
        return load_config()
    saving.write(staged := os.path.join(scratch, _CONFIG), contents[_CONFIG], durable=False)
    return resolve(read_model(staged, ConfigFile), folders.config_file())


def _restore_file(file: str, data: bytes, overwrite: bool) -> bool:
    present = files.bytes_or_none(file)
    if present is not None and not overwrite:
        return False
    replace_with_backup(file, present, data)
    return True


def _restore_journal(data: bytes, overwrite: bool, scratch: str) -> bool:
    target = journal_path()
    if os.path.exists(target) and upkeep.has_history(target) and not overwrite:
        return False
    saving.write(staged := os.path.join(scratch, _JOURNAL), data, durable=False)
    upkeep.require_restorable(staged)
    if os.path.exists(target):
        keep_backup(target, _journal_bytes(scratch))
    else:
        saving.write(target, b"", 0o600)
    upkeep.copy(staged, target)
    return True


def restore(path: str, overwrite: bool) -> Restored:
    contents = _verified(path)
    with tempfile.TemporaryDirectory(prefix="palace-") as scratch:
        config = _config_after(contents, overwrite, scratch)
        destinations = _destinations(contents, config)
        differing = {name: file for name, file in destinations.items() if files.bytes_or_none(file) != contents[name]}
        # The journal goes first, since it can still be refused.
        journal = {_JOURNAL: _restore_journal(contents[_JOURNAL], overwrite, scratch)} if _JOURNAL in contents else {}
    done = {name: _restore_file(file, contents[name], overwrite) for name, file in differing.items()} | journal
    return {
        "restored": [name for name in done if done[name]],
        "kept": [name for name in done if not done[name]],
        "not_cloned": _not_cloned(config),
    }
