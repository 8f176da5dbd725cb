"""`palace vault`, and the starter vault."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from palace import folders, saving
from palace.cli.config_edit import edit_config
from palace.cli.output import Json, agrees, as_rows, echo, here, show_json, table, warn
from palace.config import Config, VaultConfig
from palace.config_file import load_config
from palace.errors import PalaceError
from palace.globs import split_list
from palace.journal.database import Journal
from palace.project import client_folder, find_project
from palace.sync import cloning, project_file
from palace.sync.status import VaultStatus, describe_vaults, note_success
from palace.sync.weakening import weakened
from palace.vault.folder import REVIEW_NOTE, STATUS_NOTE
from palace.vault.write import locked

app = typer.Typer(help="Add, list and remove vaults.\n\nExample: palace vault list", no_args_is_help=True)


def configured() -> Config | None:
    return load_config() if os.environ.get("PALACE_VAULTS") or os.path.exists(folders.config_file()) else None


def free_alias(config: Config | None, root: str, also_taken: Collection[str] = ()) -> str:
    taken = {*(config.vaults if config else ()), *also_taken}
    named = re.sub(r"[\s:,]+", "-", os.path.basename(root).lower())
    return next(alias for alias in ("personal", named, *(f"{named}-{n}" for n in range(2, 99))) if alias not in taken)


def missing_starter_files(root: str) -> list[str]:
    template = Path(folders.shipped("vault_template"))
    names = (str(path.relative_to(template)) for path in template.rglob("*") if path.is_file())
    # In a vault that Obsidian already manages, its settings are the user's.
    managed = os.path.isdir(os.path.join(root, ".obsidian"))
    return sorted(
        name
        for name in names
        if not os.path.lexists(os.path.join(root, name)) and not (managed and name.startswith(".obsidian"))
    )


def copy_starter_files(root: str, names: list[str]) -> None:
    for name in names:
        saving.write(os.path.join(root, name), Path(folders.shipped("vault_template"), name).read_bytes())


def create_personal_vault(*, starter: bool = True, taken: Collection[str] = ()) -> str:
    root, here = folders.data("vault"), find_project(client_folder() or os.getcwd())
    starter = starter and not (here and os.path.exists(project_file.path_in(here.root)))
    with locked(folders.config_file()):  # Several servers may start at once.
        known = configured()
        if not (known and any(vault.path == os.path.realpath(root) for vault in known.vaults.values())):
            names = [] if os.path.exists(root) else missing_starter_files(root)
            # Someone who joins a team gets the team's rules, not the starter ones beside them.
            copy_starter_files(root, [name for name in names if starter or not name.startswith("Standards" + os.sep)])
            register({"path": root, "alias": free_alias(known, root, taken), "default": True, "status_note": True})
    return root


def _sources(data: dict[str, Any]) -> list[str]:
    value = (data.get("cross_vault") or {}).get("standards_source") or []
    return split_list(value) if isinstance(value, str) else list(value)


def _set_sources(data: dict[str, Any], sources: list[str]) -> None:
    if sources != _sources(data):
        data["cross_vault"] = (data.get("cross_vault") or {}) | {"standards_source": sources}


def register(entry: dict[str, Any], *, source: bool = False, dry_run: bool = False) -> Config:
    def add(data: dict[str, Any]) -> None:
        data["vaults"] = [*(data.get("vaults") or []), entry]
        if source:
            _set_sources(data, [*_sources(data), entry["alias"]])

    return edit_config(add, dry_run=dry_run)


def offer_status_note(root: str, yes: bool) -> None:
    vaults = list(load_config().vaults.values())
    at = next(at for at, vault in enumerate(vaults) if vault.path == root)
    if vaults[at].status_note or vaults[at].mode == "ro" or os.environ.get("PALACE_VAULTS"):
        return
    if agrees(f"Keep {STATUS_NOTE} and {REVIEW_NOTE}, to see and approve rules in Obsidian?", yes, False):
        edit_config(lambda data: data["vaults"][at].update(status_note=True))
        echo(f"Palace keeps {STATUS_NOTE} and {REVIEW_NOTE} there.")
    else:
        echo(f"To see in {STATUS_NOTE} which rules are checked, give the vault `status_note: true` in the config.")


def _root_for(place: str, alias: str, path: Path | None, ref: str | None) -> str:
    if cloning.is_url(place):
        return os.path.realpath(os.path.expanduser(path or folders.data("vaults", alias)))
    if path or ref:
        raise PalaceError("--path and --ref are for a git URL. Leave them out for a folder.")
    if not os.path.isdir(root := os.path.realpath(os.path.expanduser(place))):
        raise PalaceError(f"{root} is not a folder. Mend the path, or create a vault with `palace init`.")
    return root


def _consequences(alias: str, after: Config, stopped: list[str]) -> list[str]:
    notes = [
        f"The standards in {name!r} no longer bind. To keep them, list it in standards_source." for name in stopped
    ]
    if alias not in after.binding_vaults():
        notes.append("Its standards do not bind, as it is not in standards_source; it is only searched.")
    return notes


@app.command()
def add(
    place: Annotated[str, typer.Argument(metavar="PATH_OR_GIT_URL", help="A folder, or a repository to clone.")],
    alias: Annotated[str, typer.Option(help="The vault's name in Palace.")],
    mode: Annotated[str, typer.Option(help="rw or ro.")] = "rw",
    standards_source: Annotated[
        bool, typer.Option("--standards-source", help="Make its standards bind first.")
    ] = False,
    path: Annotated[Path | None, typer.Option(help="Where to clone a URL.")] = None,
    ref: Annotated[str | None, typer.Option(help="Pin a clone to a branch or tag.")] = None,
    expose: Annotated[str, typer.Option(help="What agents may read: all or standards.")] = "all",
    default: Annotated[bool, typer.Option("--default", help="Make it the default vault.")] = False,
    as_json: Json = False,
) -> None:
    """Register a folder, or clone a git URL and keep it current.

    Example: palace vault add git@example.com:acme/standards.git --alias team --standards-source
    """
    before, cloned = configured(), cloning.is_url(place)
    root = _root_for(place, alias, path, ref)
    for other in before.vaults.values() if before else ():
        if other.path == root:
            raise PalaceError(f"{root} is already the vault {other.alias!r}.")
    given = {"path": root, "alias": alias, "mode": mode, "expose": expose, "sync": cloned, "ref": ref or ""}
    usual = VaultConfig._field_defaults
    entry = {key: value for key, value in given.items() if value != usual.get(key)}
    register(entry, source=standards_source, dry_run=True)
    notes = []
    if cloned:
        cloning.clone(place, root, ref)
        note_success(Journal(), root, "current", "")
        if not default and not (before and before.vaults):
            notes.append(f"Your own lessons go to a new personal vault, {create_personal_vault(starter=False)}.")
    after = register(entry, source=standards_source)
    if default:
        after = edit_config(lambda data: _make_default(data, alias))
    stopped = [name for name in (before.binding_vaults() if before else []) if name not in after.binding_vaults()]
    notes += _consequences(alias, after, stopped)
    if as_json:
        show_json({"alias": alias, "path": root, "stopped_binding": stopped, "notes": notes})
    else:
        echo("\n".join([f"Added {root} as {alias!r}.", *notes]))
        offer_status_note(root, yes=False)


def _make_default(data: dict[str, Any], alias: str) -> None:
    for entry in data["vaults"]:
        if entry.get("default") or entry.get("alias") == alias:
            entry["default"] = entry.get("alias") == alias


@app.command("list")
def list_vaults(as_json: Json = False) -> None:
    """Show each vault, what it holds, and whether it binds here.

    Example: palace vault list --json
    """
    library, scope = here()
    vaults = describe_vaults(library, scope)
    problems = scope.problems() + weakened(library)
    if as_json:
        show_json({"vaults": vaults, "problems": as_rows(problems)})
    else:
        table(["Vault", "Mode", "Binds", "Notes", "Standards", "Sync", "Path"], map(_cells, vaults))
        warn(problems)


def _cells(vault: VaultStatus) -> list[object]:
    name = f"{vault['alias']} (default)" if vault["default"] else vault["alias"]
    binds = "yes" if vault["binds"] else "no"
    return [name, vault["mode"], binds, vault["notes"], vault["standards"], vault["sync"]["state"], vault["path"]]


@app.command()
def remove(alias: Annotated[str, typer.Argument(help="The vault's name in Palace.")]) -> None:
    """Stop using a vault. Its files stay where they are.

    Example: palace vault remove team
    """
    before = load_config()
    vault = before.vault(alias)

    def drop(data: dict[str, Any]) -> None:
        del data["vaults"][list(before.vaults).index(alias)]
        _set_sources(data, [source for source in _sources(data) if source != alias])
        if data.get("joined"):
            data["joined"] = [entry for entry in data["joined"] if entry.get("vault", entry["alias"]) != alias]
        for project in data.get("projects") or ():
            if project.get("vault") == alias:
                del project["vault"]

    after = edit_config(drop)
    echo(f"Removed {alias!r}. Its files are still in {vault.path}.")
    for name in after.binding_vaults():
        if name not in before.binding_vaults():
            echo(f"The standards in {name!r} now bind.")
    if after.default not in ("", before.default):
        echo(f"The default vault is now {after.default!r}.")
