"""Install and uninstall, and remember where, so that `uninstall --all` and `doctor` find every installation."""

import json
import os
import time
from contextlib import suppress
from typing import NamedTuple, TypedDict

from palace import files, folders, saving
from palace.clients import client_named, every_client
from palace.clients.base import InstallChoices
from palace.clients.install.edits import Edits
from palace.vault.write import locked


class Installation(NamedTuple):
    client: str
    project: str | None  # None for the user.


class InstallRecord(TypedDict):
    places: list[Installation]
    created: list[str]  # The files and folders that Palace made.
    theirs: dict[str, list[str]]  # In each file, the entries like Palace's own that the user already had.
    at: dict[str, float]  # When each client was last installed.
    command_hooks: list[str]  # The clients that the user installed with --command-hooks.


def _record_path() -> str:
    return folders.state("installs.json")


def record() -> InstallRecord:
    known = InstallRecord(places=[], created=[], theirs={}, at={}, command_hooks=[])
    with suppress(ValueError, TypeError):
        known.update(json.loads(files.utf8_or_none(_record_path()) or "{}"))
        known["places"] = [Installation(*place) for place in known["places"]]
    return known


def _save(known: InstallRecord) -> None:
    saving.write(_record_path(), json.dumps(known).encode())


def possible_installations(project: str | None) -> list[Installation]:
    """Wherever Palace may be installed: for the user, in this project, and in the projects on record."""
    found = [Installation(client.name, None) for client in every_client() if "user" in client.scopes]
    found += [Installation(client.name, project) for client in every_client() if project and client.fits(project)]
    found += [known for known in record()["places"] if not known.project or os.path.isdir(known.project)]
    return list(dict.fromkeys(found))


def earlier_choices(client: str) -> InstallChoices:
    """What `install` does when it is told nothing."""
    return InstallChoices(command_hooks=client in record()["command_hooks"])


def plan(installation: Installation, choices: InstallChoices | None) -> Edits:
    """The changes that install with these choices, or with None those that uninstall."""
    known = record()
    edits = Edits(known["created"], known["theirs"], installing=choices is not None)
    client_named(installation.client).plan(edits, installation.project, choices or InstallChoices())
    return edits


def apply(installation: Installation, choices: InstallChoices | None) -> Edits:
    """Make the changes that `plan` gives."""
    edits = plan(installation, choices)
    with locked(_record_path()):
        known = record()
        if not installation.project:
            _remember_choices(known, installation.client, choices)
        if not edits.planned:
            return edits
        others = [other for other in known["places"] if other != installation]
        known["places"] = [*others, installation]
        known["created"] = list({*known["created"], *edits.to_create()})
        known["theirs"] |= edits.theirs
        if edits.installing:
            known["at"][installation.client] = time.time()
        _save(known)  # On record first: after a kill, `uninstall --all` still finds what was begun.
        edits.write()
        if not edits.installing:
            _save(known | {"places": others, "created": list(filter(os.path.lexists, known["created"]))})
    return edits


def _remember_choices(known: InstallRecord, client: str, choices: InstallChoices | None) -> None:
    is_chosen = choices is not None and choices.command_hooks
    if is_chosen != (client in known["command_hooks"]):
        known["command_hooks"] = sorted({*known["command_hooks"]} ^ {client})
        _save(known)
