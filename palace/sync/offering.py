"""Offer changes, or a personal note, to a team. The vault's own files and branch stay as they are."""

import posixpath
import re
from typing import TypedDict

from palace import files
from palace.errors import PalaceError
from palace.git import GitFailed
from palace.redact import secret_line
from palace.standards.evidence import without_evidence
from palace.standards.library import Library
from palace.sync.cloning import remote_failure
from palace.sync.committing import make_commit, past_pre_commit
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
_SUBJECT_CHARACTERS = 72
_SLUG_CHARACTERS = 40
_NETWORK_WAIT = 60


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
    slug = re.sub(r"[^a-z0-9]+", "-", about.lower()).strip("-")[:_SLUG_CHARACTERS].strip("-") or "note"
    return f"palace/{slug}-{files.fingerprint(identity)[:4]}"


def push_to_new_branch(repository: Repository, parent: str, edit: TreeEdit, message: str) -> str:
    """Returns the branch. The same changes come to the same one, so offering them twice pushes once."""
    branch = _branch_name(message, sorted(edit.items()))
    try:
        if not repository.git("ls-remote", "--", repository.remote, f"refs/heads/{branch}"):
            commit = make_commit(repository, edited(repository.tree(parent), edit), [parent], message)
            repository.push(commit, f"refs/heads/{branch}")
    except GitFailed as error:
        raise remote_failure(f"push the branch {branch}", error) from None
    return branch


def _newest_of_the_team(repository: Repository) -> str | None:
    """Fetch the team's branch. A vault that is pinned, or on a branch of its own, takes the remote's default one."""
    if not (repository.branch and repository.commit_of(repository.tracking)):
        repository.upstream = repository.default_branch() or repository.upstream
    with repository.network_lock(_NETWORK_WAIT):
        return repository.fetch()


def share(library: Library, source: Vault, note: Note, alias: str, direct: bool) -> Shared:
    """Push one personal note to the team's vault: on a new branch, or if `direct` on the team's own."""
    team = library.vault(alias)
    if not team.config.sync:
        raise PalaceError(f"Vault {alias!r} does not have `sync: true`, so it has no remote to offer a note to.")
    text = _for_the_team(source, note)
    repository = Repository(team)
    path = posixpath.join(team.standards_folder, safe_name(note.name) + ".md")
    tracked_path = repository.prefix + path
    entry = repository.store(text.encode(), tracked_path)
    theirs = _newest_of_the_team(repository)
    tree = repository.tree(theirs)
    if tracked_path in tree and (direct or tree[tracked_path] == entry):
        raise PalaceError(f"{alias} already has {path}. Rename your note, or offer it on a branch.")
    committed = repository.tree(repository.commit_of("HEAD"))
    edit = past_pre_commit(repository, committed, {tracked_path: entry}, is_on_disk=False)
    subject = f"Add standard: {note.title}"[:_SUBJECT_CHARACTERS]
    commit = make_commit(repository, edited(tree | {tracked_path: entry}, edit), [theirs], subject)
    branch = repository.upstream.removeprefix("refs/heads/") if direct else _branch_name(note.name, commit)
    try:
        repository.push(commit, f"refs/heads/{branch}")
    except GitFailed as error:
        raise remote_failure(f"push to {alias!r}", error) from None
    return {"vault": alias, "path": path, "branch": branch, "direct": direct}
