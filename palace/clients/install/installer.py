"""Install and uninstall, and remember where, so that `uninstall --all` and `doctor` find every installation."""

import json
import os
import time
from contextlib import suppress
from typing import NamedTuple, TypedDict

from palace import files, folders, saving
from palace.clients import client_named, every_client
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


def _record_path() -> str:
    return folders.state("installs.json")


def record() -> InstallRecord:
    known = InstallRecord(places=[], created=[], theirs={}, at={})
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


def plan(installation: Installation, *, install: bool, skill: bool = False) -> Edits:
    known = record()
    edits = Edits(known["created"], known["theirs"], install)
    client_named(installation.client).plan(edits, installation.project, skill=skill)
    return edits


def apply(installation: Installation, *, install: bool, skill: bool = False) -> Edits:
    edits = plan(installation, install=install, skill=skill)
    if not edits.planned:
        return edits
    with locked(_record_path()):
        known = record()
        others = [other for other in known["places"] if other != installation]
        known["places"] = [*others, installation]
        known["created"] = list({*known["created"], *edits.to_create()})
        known["theirs"] |= edits.theirs
        if install:
            known["at"][installation.client] = time.time()
        _save(known)  # On record first: after a kill, `uninstall --all` still finds what was begun.
        edits.write()
        if not install:
            _save(known | {"places": others, "created": list(filter(os.path.lexists, known["created"]))})
    return edits
