"""`palace vault`, and the starter vault."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from palace import files, folders
from palace.cli.config_edit import edit_config
from palace.cli.output import Json, here, say, show_json, table, warn
from palace.config import Config
from palace.config_file import load_config
from palace.errors import PalaceError
from palace.globs import split_list
from palace.sharing import cloning
from palace.sharing.status import describe_vaults
from palace.vault.write import locked

app = typer.Typer(help="Add, list and remove vaults.\n\nExample: palace vault list", no_args_is_help=True)


def configured() -> Config | None:
    return load_config() if os.environ.get("PALACE_VAULTS") or os.path.exists(folders.config_file()) else None


def free_alias(config: Config | None, root: str) -> str:
    taken = config.vaults if config else {}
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
        files.write_atomically(os.path.join(root, name), Path(folders.shipped("vault_template"), name).read_bytes())


def create_personal_vault(*, starter: bool = True) -> str:
    root = folders.data("vault")
    with locked(folders.config_file()):  # Several servers may start at once.
        known = configured()
        if not (known and any(vault.path == os.path.realpath(root) for vault in known.vaults.values())):
            names = [] if os.path.exists(root) else missing_starter_files(root)
            # Someone who joins a team gets the team's rules, not the starter ones beside them.
            copy_starter_files(root, [name for name in names if starter or not name.startswith("Standards" + os.sep)])
            register({"path": root, "alias": free_alias(known, root), "default": True})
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
        _set_sources(data, _sources(data) + [entry["alias"]] * source)

    return edit_config(add, dry_run=dry_run)


@app.command()
def add(
    place: Annotated[str, typer.Argument(metavar="PATH_OR_GIT_URL")],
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
    root = os.path.realpath(os.path.expanduser((path or folders.data("vaults", alias)) if cloned else place))
    if not cloned and (path or ref):
        raise PalaceError("--path and --ref are for a git URL. Leave them out for a folder.")
    if not cloned and not os.path.isdir(root):
        raise PalaceError(f"{root} is not a folder. Mend the path, or create a vault with `palace init`.")
    for other in before.vaults.values() if before else ():
        if other.path == root:
            raise PalaceError(f"{root} is already the vault {other.alias!r}.")
    optional = {"mode": mode != "rw" and mode, "expose": expose != "all" and expose, "sync": cloned, "ref": ref}
    entry = {"path": root, "alias": alias} | {key: value for key, value in optional.items() if value}
    register(entry, source=standards_source, dry_run=True)
    notes = []
    if cloned:
        cloning.clone(place, root, ref)
        if not default and not (before and before.vaults):
            notes.append(f"Your own lessons go to a new personal vault, {create_personal_vault(starter=False)}.")
    after = register(entry, source=standards_source)
    if default:
        after = edit_config(lambda data: _make_default(data, alias))
    stopped = [name for name in (before.binding_vaults() if before else []) if name not in after.binding_vaults()]
    notes += [
        f"The standards in {name!r} no longer bind. To keep them, list it in standards_source." for name in stopped
    ]
    if alias not in after.binding_vaults():
        notes.append("Its standards do not bind, as it is not in standards_source; it is only searched.")
    if as_json:
        show_json({"alias": alias, "path": root, "stopped_binding": stopped, "notes": notes})
    else:
        say("\n".join([f"Added {root} as {alias!r}.", *notes]))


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
    if as_json:
        return show_json({"vaults": vaults, "problems": [each._asdict() for each in scope.problems()]})
    rows = [
        (
            each["alias"] + " (default)" * each["default"],
            each["mode"],
            "yes" if each["binds"] else "no",
            each["notes"],
            each["standards"],
            each["sync"]["state"],
            each["path"],
        )
        for each in vaults
    ]
    table(["Vault", "Mode", "Binds", "Notes", "Standards", "Sync", "Path"], rows)
    return warn(scope.problems())


@app.command()
def remove(alias: str) -> None:
    """Stop using a vault. Its files stay where they are.

    Example: palace vault remove team
    """
    before = load_config()
    vault = before.vault(alias)

    def drop(data: dict[str, Any]) -> None:
        del data["vaults"][list(before.vaults).index(alias)]
        _set_sources(data, [each for each in _sources(data) if each != alias])
        for project in data.get("projects") or ():
            if project.get("vault") == alias:
                del project["vault"]

    after = edit_config(drop)
    say(f"Removed {alias!r}. Its files are still in {vault.path}.")
    for name in (each for each in after.binding_vaults() if each not in before.binding_vaults()):
        say(f"The standards in {name!r} now bind.")
    if after.default not in ("", before.default):
        say(f"The default vault is now {after.default!r}.")
