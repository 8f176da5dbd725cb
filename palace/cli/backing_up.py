"""`palace backup` and `restore`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from palace import backups
from palace.cli.output import Json, count, echo, here, show_json


def backup(
    file: Annotated[Path | None, typer.Argument(help="By default, palace-backup-DATE.zip here.")] = None,
    as_json: Json = False,
) -> None:
    """Archive the config, the journal and the notes that Palace wrote.

    Example: palace backup ~/palace.zip
    """
    target = (file or Path(time.strftime("palace-backup-%Y%m%d-%H%M%S.zip"))).absolute()
    names = backups.back_up(here()[0], str(target))
    if as_json:
        show_json({"archive": str(target), "files": names})
    else:
        echo(f"Wrote and verified {target}: {count(len(names), 'file')}.")


def restore(
    file: Annotated[Path, typer.Argument(help="An archive that `palace backup` wrote.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files that differ; each is backed up first.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Bring back what a backup holds. Exits 1 if it kept a file that differs.

    Example: palace restore ~/palace.zip
    """
    result = backups.restore(str(file), overwrite)
    if as_json:
        show_json(result)
    else:
        echo(f"Restored {count(len(result['restored']), 'file')}.")
        for name in result["kept"]:
            echo(f"Kept your {name}; --overwrite replaces it.")
        for alias in result["not_cloned"]:
            echo(
                f"The vault {alias!r} is not on this machine. Run `palace vault remove {alias}`, clone it with "
                "`palace vault add` or `palace join`, and restore again for notes that you had not synced."
            )
    raise typer.Exit(1 if result["kept"] else 0)
