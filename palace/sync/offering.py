"""Offer changes to a team on a branch; a personal note goes through a temporary clone."""

import os
import posixpath
import re
import tempfile
from typing import TypedDict

from palace import files
from palace.errors import PalaceError
from palace.git import Git, GitFailed
from palace.redact import secret_line
from palace.standards.evidence import without_evidence
from palace.standards.library import Library
from palace.sync.cloning import clone, remote_failure
from palace.sync.repository import Repository, TreeEdit, edited
from palace.vault.embeds import Expansion
from palace.vault.folder import Vault
from palace.vault.note import Note, join_lines
from palace.vault.properties import compose_note
from palace.vault.write import safe_name

_PERSONAL = (
    "lesson",
    "confidence",
    "supersedes",
    "superseded_by",
    "overrides",
    "source",
    "imported_from",
    "imported_digest",
)


class Shared(TypedDict):
    vault: str
    path: str
    branch: str
    direct: bool


def _for_the_team(vault: Vault, note: Note) -> str:
    """Without quotes, comments, and links back into the personal vault."""
    if note.fault:
        raise PalaceError(f"{note.path}:{note.fault.line}: {note.fault.message}")
    values = {key: value for key, value in note.properties.items() if key.lower() not in _PERSONAL}
    if str(note.get("status")).lower() == "proposed":
        values = {key: value for key, value in values.items() if key.lower() != "status"}
    text = compose_note(values, without_evidence(join_lines(Expansion(vault, note).lines)))
    if line := secret_line(text):
        raise PalaceError(f"{note.path} seems to hold a secret, near line {line}. Remove it first.")
    return text


def _branch_name(about: str, identity: object) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", about.lower()).strip("-")[:40].strip("-") or "note"
    return f"palace/{slug}-{files.fingerprint(identity)[:4]}"


def push_to_new_branch(repository: Repository, parent: str, edit: TreeEdit, message: str) -> str:
    """Returns the branch. The same changes come to the same one, so offering them twice pushes once."""
    branch = _branch_name(message, sorted(edit.items()))
    try:
        if not repository.git("ls-remote", "--", repository.remote, f"refs/heads/{branch}"):
            commit = repository.make_commit(edited(repository.tree(parent), edit), [parent], message)
            repository.push(commit, f"refs/heads/{branch}")
    except GitFailed as error:
        raise remote_failure(f"push the branch {branch}", error) from None
    return branch


def share(library: Library, source: Vault, note: Note, alias: str, direct: bool) -> Shared:
    team = library.vault(alias)
    if not team.config.sync:
        raise PalaceError(f"Vault {alias!r} does not have `sync: true`, so it has no remote to offer a note to.")
    text, origin = _for_the_team(source, note), Repository(team)
    url = origin.git("remote", "get-url", origin.remote)
    url = os.path.join(origin.top, url) if os.path.isdir(os.path.join(origin.top, url)) else url
    path = posixpath.join(team.standards_folder, safe_name(note.name) + ".md")
    with tempfile.TemporaryDirectory(prefix="palace-") as folder:
        root = os.path.join(os.path.realpath(folder), "team")
        tracked = origin.branch and origin.commit_of(origin.tracking)
        clone(url, root, origin.upstream.removeprefix("refs/heads/") if tracked else None)
        # The user's identity may be set for the vault's repository alone.
        for key in ("user.name", "user.email"):
            if value := origin.git.maybe("config", key):
                Git(root)("config", key, value)
        copy = Repository(Vault(team.config._replace(path=root)))
        head = copy.commit_of("HEAD")
        # The filters, such as encryption with its key, are set up in the vault's own repository alone.
        stored = origin.git.raw("cat-file", "blob", origin.store(text.encode(), origin.prefix + path).blob)
        tree, entry = copy.tree(head), copy.store(stored)
        if (existing := tree.get(origin.prefix + path)) and (direct or existing == entry):
            raise PalaceError(f"{alias} already has {path}. Rename your note, or offer it on a branch.")
        commit = copy.make_commit(tree | {origin.prefix + path: entry}, [head], f"Add standard: {note.title}"[:72])
        branch = str(copy.branch) if direct else _branch_name(note.name, commit)
        try:
            copy.push(commit, f"refs/heads/{branch}")
        except GitFailed as error:
            raise remote_failure(f"push to {alias!r}", error) from None
    return {"vault": alias, "path": path, "branch": branch, "direct": direct}
