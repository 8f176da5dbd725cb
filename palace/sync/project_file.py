"""`.palace/project.yaml`: the vaults that a repository names. Nothing in it is trusted."""

import os
import re

from palace import files
from palace.config import Config, JoinedVault, VaultConfig
from palace.config_file import NamedVault, ProjectFile, read_model, single_vault
from palace.errors import PalaceError
from palace.project import Project
from palace.redact import redact
from palace.sync.cloning import require_plain

NAME = ".palace/project.yaml"
_URL = re.compile(
    r"(?:(?:https?|ssh|git)://(?:[^/@\s]+@)?[\w\[]|file:///|(?:[\w.-]+@)?\w[\w.-]+:(?!//)|/|[A-Za-z]:[\\/])"
)


def path_in(root: str) -> str:
    return os.path.join(root, *NAME.split("/"))


def _verified(root: str, named: NamedVault) -> NamedVault:
    if bool(named.url) == bool(named.path) or (named.path and named.ref):
        raise PalaceError("give it either a `url`, with a `ref` if you like, or a `path`.")
    if named.url:
        require_plain(named.url, named.ref)
        if not _URL.match(named.url) or not named.url.isprintable() or "://-" in named.url:
            raise PalaceError(f"{redact(named.url)!r} is no https, ssh or file URL.")
    elif "\0" in named.path or not files.is_within(folder := folder_of(root, named.path), root):
        raise PalaceError(f"the path {named.path!r} leaves the repository. Name a folder inside it.")
    elif ".git" in os.path.relpath(folder, root).split(os.sep):
        raise PalaceError(f"the path {named.path!r} is git's own. Name a folder of notes.")
    return named


def folder_of(root: str, path: str) -> str:
    return os.path.realpath(os.path.join(root, os.path.expanduser(path)))


def read(project: Project) -> list[JoinedVault]:
    """Raises `PalaceError`, with the cause."""
    if not os.path.lexists(file := path_in(project.root)):
        return []
    entries: list[JoinedVault] = []
    for named in read_model(file, ProjectFile).vaults:
        try:
            if any(entry["alias"] == named.alias for entry in entries):
                raise PalaceError("its alias is there twice. Rename one.")
            named = _verified(project.root, named)
        except PalaceError as error:
            raise PalaceError(f"{file}: the vault {named.alias!r} is refused: {error}") from None
        alias = named.alias
        entries.append(
            JoinedVault(
                project=project.shared_name, alias=alias, vault=alias, url=named.url, ref=named.ref, path=named.path
            )
        )
    return entries


def as_config(project: Project) -> Config | None:
    """For a machine that has none, such as CI's: the vaults that are folders of the repository, read-only."""
    entries = [entry for entry in read(project) if entry["path"]]
    vaults = {
        entry["alias"]: VaultConfig(entry["alias"], folder_of(project.root, entry["path"]), "ro", only_joined=True)
        for entry in entries
    }
    if not vaults:
        return None
    return single_vault(project.root)._replace(vaults=vaults, default=entries[0]["alias"], joined=entries)


def describe(entry: JoinedVault) -> str:
    if entry["path"]:
        return f"{entry['alias']}, the folder {entry['path']}"
    return f"{entry['alias']}, from {redact(entry['url'])}" + (f" at {entry['ref']}" if entry["ref"] else "")


def _as_named(entry: JoinedVault) -> tuple[str, ...]:
    return entry["alias"], entry["url"], entry["ref"], entry["path"]


def differences(wanted: list[JoinedVault], joined: list[JoinedVault]) -> tuple[list[JoinedVault], list[JoinedVault]]:
    """The entries that wait for a yes, and those that the file no longer has."""
    known = set(map(_as_named, joined))
    aliases = {entry["alias"] for entry in wanted}
    new = [entry for entry in wanted if _as_named(entry) not in known]
    return new, [entry for entry in joined if entry["alias"] not in aliases]


def what_waits(project: Project | None, config: Config | None) -> str:
    """What the user should know if the project's file is not what they have said yes to; empty if it is."""
    if not project:
        return ""
    joined = config.joined_in(project) if config else []
    try:
        new, removed = differences(read(project), joined)
    except PalaceError as error:
        return str(error)
    if not (new or removed):
        return ""
    if not joined:
        aliases = ", ".join(entry["alias"] for entry in new)[:200]
        return f"This project's rules ({aliases}) do not bind yet. Run `palace join` to see them and say yes."
    return f"{NAME} has changed. What you joined still binds; run `palace join` to see the change and say yes."
