"""Change config.yaml."""

import os
from collections.abc import Callable
from typing import Any

import yaml
from pydantic import ValidationError

from palace import files, folders
from palace.config import Config
from palace.config_file import ConfigFile, explain, read_model, resolve
from palace.errors import PalaceError
from palace.vault.write import locked, replace_with_backup
from palace.yaml_edit.splicing import edited_yaml


def edit_config(change: Callable[[dict[str, Any]], object], *, dry_run: bool = False) -> Config:
    """Apply `change` to the file's data. A result that would not load is refused."""
    if os.environ.get("PALACE_VAULTS"):
        raise PalaceError("PALACE_VAULTS is set, and it wins over the config file. Edit or unset it.")
    path = folders.config_file()
    with locked(path):
        original = files.bytes_or_none(path)
        if original is not None:
            read_model(path, ConfigFile)
        changed = edited_yaml(path, b"version: 1\n" if original is None else original, change, is_own=True)
        try:
            config = resolve(ConfigFile.model_validate(yaml.safe_load(files.decode(changed)) or {}), path)
        except ValidationError as error:
            raise PalaceError(
                f"{explain(error)}. An alias has no spaces, slashes or colons; a mode is rw or ro."
            ) from error
        if changed != original and not dry_run:
            replace_with_backup(path, original, changed)
    return config


def set_for_project(name: str, key: str, value: object) -> None:
    """Set a key in the project's own entry, which comes before any that has a wider `match`."""

    def change(config: dict[str, Any]) -> None:
        config["projects"] = config.get("projects") or []
        if entry := next((entry for entry in config["projects"] if entry.get("match") == name), None):
            entry[key] = value
        else:
            config["projects"].insert(0, {"match": name, key: value})

    edit_config(change)
