"""`palace join` and `vault pin`."""

import itertools
import os
import re
from typing import Annotated, Any

import typer

from palace import files, folders, project, saving
from palace.cli import vaults
from palace.cli.config_edit import edit_config
from palace.cli.output import Yes, agrees, echo, on_terminal
from palace.config import Config, JoinedVault, VaultConfig
from palace.config_file import load_config
from palace.errors import PalaceError
from palace.git import Git
from palace.journal.database import Journal
from palace.project import Project
from palace.sync import cloning, project_file
from palace.sync.status import note_success
from palace.yaml_edit.splicing import edited_yaml

_NAME_DIGITS = 6


def _this_project() -> Project:
    if not (found := project.find_project(os.getcwd())):
        raise PalaceError("This folder is in no project. Change to the project's folder first.")
    return found


def _remote_of(vault: VaultConfig) -> str:
    git = Git(vault.path)
    remote = git.maybe("config", f"branch.{git.maybe('branch', '--show-current')}.remote") or "origin"
    return git.maybe("config", f"remote.{remote}.url") or ""


def _same_repository(first: str, second: str) -> bool:
    """Over https or ssh, with or without `.git`."""
    plain = (re.sub(r"^\w+://|^[^/@]+@|(?<=//)[^/@]+@|(?:\.git)?/?$", "", url) for url in (first, second))
    return len({re.sub(r"^[^/@]+@", "", url).replace(":", "/") for url in plain}) == 1


def _is_that_vault(vault: VaultConfig, entry: JoinedVault, here: Project) -> bool:
    if entry["path"]:
        return vault.path == project_file.folder_of(here.root, entry["path"])
    return vault.ref == entry["ref"] and _same_repository(_remote_of(vault), entry["url"])


def _with_its_alias_here(entry: JoinedVault, here: Project, config: Config | None) -> JoinedVault:
    """Where another project's vault has the alias, this one gets the project's name after it."""
    if not config or entry["alias"] not in config.vaults:
        return entry
    own = config.joined_in(here)
    earlier = next((other["vault"] for other in own if other["alias"] == entry["alias"]), entry["alias"])
    vault = config.vaults[earlier]
    is_anothers = any(other["vault"] == earlier and other not in own for other in config.joined)
    if _is_that_vault(vault, entry, here) or (vault.only_joined and not is_anothers):
        return entry | {"vault": earlier}
    if not is_anothers:
        raise PalaceError(
            f"The alias {earlier!r} is taken by the vault in {vault.path}. Give yours another in "
            f"{folders.config_file()}, or remove it with `palace vault remove`."
        )
    stem = f"{entry['alias']}-{re.sub(r'[^a-z0-9]+', '-', here.name.rpartition('/')[2].lower())}"
    aliases = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
    return entry | {"vault": next(alias for alias in aliases if alias not in config.vaults)}


def _place_for(entry: JoinedVault, here: Project, config: Config | None) -> str:
    """The folder that the vault has, or will have."""
    if config and (vault := config.vaults.get(entry["vault"])) and _is_that_vault(vault, entry, here):
        return vault.path
    if entry["url"]:
        name = f"{entry['alias']}-{files.fingerprint(entry['url'], entry['ref'])[:_NAME_DIGITS]}"
        return os.path.realpath(folders.data("vaults", name))
    if not os.path.isdir(folder := project_file.folder_of(here.root, entry["path"])):
        raise PalaceError(f"{project_file.NAME} names the folder {entry['path']}, which is not there.")
    return folder


def _as_row(entry: JoinedVault) -> dict[str, object]:
    is_renamed = entry["vault"] != entry["alias"]
    return {key: value for key, value in entry.items() if value and (key != "vault" or is_renamed)}


def _record(here: Project, entries: list[JoinedVault], places: dict[str, str]) -> None:
    """Make these the project's vaults. One that only projects use goes when none does."""
    earlier = load_config().joined_in(here)

    def change(data: dict[str, Any]) -> None:
        others = [row for row in data.get("joined") or () if row["project"] not in {old["project"] for old in earlier}]
        data["joined"] = others + list(map(_as_row, entries))
        known = {row.get("alias"): row for row in data["vaults"]}
        for entry in entries:
            row = known.get(entry["vault"])
            settings = {"path": places[entry["vault"]], "sync": bool(entry["url"]), "ref": entry["ref"]}
            if row and row.get("only_joined"):
                row |= {key: value for key, value in settings.items() if value or key in row}
            elif entry["vault"] not in load_config().vaults:
                added = {"alias": entry["vault"], "only_joined": True} | settings
                data["vaults"].append({key: value for key, value in added.items() if value})
        in_use = {row.get("vault", row["alias"]) for row in data["joined"]}
        data["vaults"] = [row for row in data["vaults"] if row.get("alias") in in_use or not row.get("only_joined")]

    edit_config(change)
    project.remember_names(here)


def join(yes: Yes = False) -> None:
    """Make the vaults that this project names in .palace/project.yaml bind here. Shows them, and asks first.

    Example: palace join
    """
    here, config = _this_project(), vaults.configured()
    wanted = [_with_its_alias_here(entry, here, config) for entry in project_file.read(here)]
    joined = config.joined_in(here) if config else []
    if not (wanted or joined):
        raise PalaceError(f"This project names no vaults. `palace vault pin ALIAS` writes {project_file.NAME}.")
    places = {entry["vault"]: _place_for(entry, here, config) for entry in wanted}
    new, removed = project_file.differences(wanted, joined)
    moved = [entry for entry in wanted if config and not _stands_at(config, entry["vault"], places[entry["vault"]])]
    if not (new or removed or moved):
        echo("You have joined this project's vaults already.")
        return
    for entry in (entry for entry in wanted if entry in new + moved):
        cloned = f", cloned into {places[entry['vault']]}" if not os.path.isdir(places[entry["vault"]]) else ""
        echo(f"To bind in {here.name}: {project_file.describe(entry)}{cloned}")
    for entry in removed:
        echo(f"To stop binding in {here.name}: {project_file.describe(entry)}", "yellow")
    if not agrees("Go ahead?", yes, default=False):
        echo("Nothing was changed." + ("" if on_terminal() else " To go ahead, run this again with --yes."))
        raise typer.Exit(0 if on_terminal() else 1)
    _join(here, wanted, places)


def _stands_at(config: Config, alias: str, place: str) -> bool:
    return alias in config.vaults and config.vaults[alias].path == place and os.path.isdir(place)


def _join(here: Project, wanted: list[JoinedVault], places: dict[str, str]) -> None:
    if os.environ.get("PALACE_VAULTS"):
        raise PalaceError("PALACE_VAULTS is set, and it wins over the config file. Unset it, then join.")
    for entry in wanted:
        if not os.path.isdir(places[entry["vault"]]):
            cloning.clone(entry["url"], places[entry["vault"]], entry["ref"] or None)
            note_success(Journal(), places[entry["vault"]], "current", "")
    if not ((config := vaults.configured()) and config.vaults):
        echo(
            f"Your own lessons go to a new personal vault, {vaults.create_personal_vault(starter=False, taken=places)}."
        )
    _record(here, wanted, places)
    echo(f"Joined. Here, these bind ahead of your own: {', '.join(places) or 'none'}.")


def _entry_for(vault: VaultConfig, here: Project) -> JoinedVault:
    entry = JoinedVault(project=here.shared_name, alias=vault.alias, vault=vault.alias, url="", ref="", path="")
    if files.is_within(vault.path, here.root) and not os.path.exists(os.path.join(vault.path, ".git")):
        return entry | {"path": os.path.relpath(vault.path, here.root).replace(os.sep, "/")}
    if not (url := _remote_of(vault)) or not os.path.exists(os.path.join(vault.path, ".git")):
        raise PalaceError(
            f"Vault {vault.alias!r} is neither a clone nor a folder of this project. Push it somewhere first."
        )
    # A password in the URL is the user's own.
    return entry | {"url": re.sub(r"(?<=^http://)[^/@]+@|(?<=^https://)[^/@]+@", "", url), "ref": vault.ref}


@vaults.app.command()
def pin(alias: Annotated[str, typer.Argument(help="The vault's name in Palace.")]) -> None:
    """Name a vault in this project's .palace/project.yaml, so that whoever clones the project can join it.

    Example: palace vault pin team
    """
    here, config = _this_project(), load_config()
    entry, file = _entry_for(config.vault(alias), here), project_file.path_in(here.root)
    named = [other["alias"] for other in project_file.read(here)]
    if not files.is_within(os.path.realpath(file), here.root):
        raise PalaceError(f"{file} is a link that leaves the project. Remove it first.")

    def change(data: dict[str, Any]) -> None:
        rows = data["vaults"] = data.get("vaults") or []
        row = {key: value for key, value in entry.items() if value and key not in ("project", "vault")}
        rows[slice(named.index(alias), named.index(alias) + 1) if alias in named else slice(len(rows), None)] = [row]

    original = files.bytes_or_none(file)
    saving.replace(file, original, edited_yaml(file, original or b"", change, is_own=True))
    joined = [other for other in config.joined_in(here) if other["vault"] != alias] + [entry]
    _record(here, joined, {other["vault"]: config.vault(other["vault"]).path for other in joined})
    echo(f"{project_file.NAME} now names {project_file.describe(entry)}. Commit it; the others run `palace join`.")
