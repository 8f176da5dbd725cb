"""Install and uninstall, and remember where, so that `uninstall --all` and `doctor` find every place."""

import json
import os
import shutil
import time
from typing import Any

from palace import files, folders
from palace.errors import one_of
from palace.hooks.install import agents, git_hooks
from palace.hooks.install.edits import Edits
from palace.vault.write import locked

CLIENTS = (*agents.AGENTS, "git")
_PROGRAMS = {"claude-code": "claude", "codex": "codex", "cursor": "cursor", "gemini": "gemini"}

Place = tuple[str, str | None]  # A client, and the project; None for the user.


def _record_path() -> str:
    return folders.state("installs.json")


def record() -> dict[str, Any]:
    try:
        return {"places": [], "created": [], "theirs": {}, "at": {}} | dict(
            json.loads(files.text_or_none(_record_path()) or "{}")
        )
    except (ValueError, TypeError):
        return {"places": [], "created": [], "theirs": {}, "at": {}}


def clients_in_use() -> list[str]:
    return [
        client
        for client in agents.AGENTS
        if os.path.isdir(agents.files_of(client, None).home)
        or (client in _PROGRAMS and shutil.which(_PROGRAMS[client]))
    ]


def known_places(project: str | None) -> list[Place]:
    """Wherever Palace may be installed: for the user, in this project, and in the projects on record."""
    places: list[Place] = [(client, None) for client in agents.AGENTS]
    if project:
        in_git = os.path.exists(os.path.join(project, ".git"))
        places += [
            (client, project) for client in CLIENTS if client != "claude-desktop" and (in_git or client != "git")
        ]
    places += [(client, root) for client, root in record()["places"] if not root or os.path.isdir(root)]
    return list(dict.fromkeys(places))


def apply(places: list[Place], *, install: bool, skill: bool = False, dry_run: bool = False) -> Edits:
    known = record()
    edits = Edits(known["created"], known["theirs"], install)
    for client, project in places:
        if client not in CLIENTS:
            raise one_of("client", client, CLIENTS)
        if client == "git":
            git_hooks.plan(edits, project or os.getcwd(), install=install)
        else:
            agents.plan(edits, client, project, install=install, skill=skill)
    if dry_run or not edits.planned:
        return edits
    with locked(_record_path()):
        known = record()
        others = [place for place in known["places"] if tuple(place) not in places]
        known["created"] = list({*known["created"], *edits.to_create()})
        known["theirs"] |= edits.theirs
        known["at"] |= {client: time.time() for client, _ in places if install}
        # On record first: after a kill, `uninstall --all` still finds what was begun.
        files.write_atomically(_record_path(), json.dumps(known | {"places": others + places}).encode())
        edits.write()
        if not install:
            known |= {"places": others, "created": list(filter(os.path.lexists, known["created"]))}
            files.write_atomically(_record_path(), json.dumps(known).encode())
    return edits
