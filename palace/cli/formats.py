"""The options and the output that `check` and `lint` share."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from palace.cli.output import echo, here
from palace.config_file import NotConfigured
from palace.errors import PalaceError, one_of
from palace.journal.database import Journal
from palace.project import find_project
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.sync import project_file

_FORMATS = ("text", "json", "github")

VaultOption = Annotated[Path | None, typer.Option("--vault", help="Use this checked-out vault, and no config.")]
Format = Annotated[str, typer.Option("--format", help="text, json or github.")]


def chosen_format(style: str, as_json: bool, *others: str) -> str:
    if style not in (*_FORMATS, *others):
        raise one_of("format", style, (*_FORMATS, *others))
    return "json" if as_json else style


def opened(vault: Path | None) -> tuple[Library, Scope]:
    if vault and not vault.is_dir():
        raise PalaceError(f"--vault: {vault} is not a folder. Give the path of a checked-out vault.")
    try:
        return here(str(vault.resolve()) if vault else None)
    except NotConfigured:
        project = find_project(os.getcwd())
        if not (project and (config := project_file.as_config(project))):
            raise
    for entry in project_file.read(project):
        if entry["url"]:
            echo(f"Not read: {project_file.describe(entry)}. `palace join --yes` fetches it.", "yellow", error=True)
    library = Library(Journal(in_memory=True), instead=config)
    return library, Scope(library.rulebook, project)


def annotation(level: str, file: str | None, line: int | None, message: str) -> str:
    """A GitHub workflow command. Its own separators must not come from a note."""

    def escaped(text: str, reserved: str) -> str:
        return re.sub(f"[%\r\n{reserved}]", lambda found: f"%{ord(found[0]):02X}", text)

    where = {"file": file, "line": line} if file else {}
    fields = ",".join(f"{key}={escaped(str(value), ':,')}" for key, value in where.items() if value)
    return f"::{level} {fields}::{escaped(message, '')}"
