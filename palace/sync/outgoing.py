"""What may leave this machine in a push, and what may not."""

import os
import unicodedata
from pathlib import PurePosixPath

from palace import files
from palace.errors import PalaceError, Unreadable
from palace.redact import NOT_SECRET, secret_line
from palace.standards.evidence import without_evidence
from palace.sync.repository import Repository, Tree, TreeEdit, TreeEntry
from palace.sync.work_tree import WorkTree
from palace.vault import icloud
from palace.vault.folder import OWN_FOLDER, REVIEW_NOTE, STATUS_NOTE, Vault, is_conflict_copy
from palace.vault.note import Note, has_conflict_markers
from palace.vault.properties import as_text

_SHARED_SETTINGS = (
    ".palace.yaml",
    ".gitignore",
    ".obsidian/app.json",
    ".obsidian/templates.json",
    ".obsidian/types.json",
)
_PRIVATE = (f"{OWN_FOLDER}/Observations/", f"{OWN_FOLDER}/Reports/", STATUS_NOTE, REVIEW_NOTE)

FileVersion = tuple[str, TreeEntry]  # A path, and one of its states.


def _note_at(vault: Vault, path: str) -> Note | None:
    text = files.text_or_none(vault.file(path)) if path.lower().endswith(".md") else None
    return None if text is None else Note(path, text)


def _is_confidential(vault: Vault, path: str) -> bool:
    """Whether nothing that is written in a file may leave, even if the team has an earlier version of it."""
    if path not in _SHARED_SETTINGS and vault.excludes(path):
        return True
    if not (note := _note_at(vault, path)) or vault.is_template(path):
        return False
    is_a_lesson = as_text(note.get("source")).lower() in ("learned", "captured")
    quotes_the_user = is_a_lesson and without_evidence(note.text) != note.text.rstrip()
    return quotes_the_user or vault.ignores(note)


def _is_private(vault: Vault, path: str) -> bool:
    """Whether a file that the team does not have is for this machine's user alone."""
    if is_conflict_copy(path) or path.startswith(_PRIVATE) or _is_confidential(vault, path):
        return True
    is_a_note = path.lower().endswith(".md") and not path.startswith(".") and os.path.isfile(vault.file(path))
    if not is_a_note or vault.is_template(path):
        return False
    name = unicodedata.normalize("NFC", path)
    if name not in vault.notes or not (note := _note_at(vault, name)):
        return True
    is_unaccepted = as_text(note.get("status")).lower() == "proposed" and bool(note.get("ai_binding"))
    return is_unaccepted or as_text(note.get("type")).lower() in ("observation", "palace-report")


def _may_add(vault: Vault, path: str) -> bool:
    """Whether a file that git does not track yet is meant for the team."""
    if path in _SHARED_SETTINGS or (path.startswith(".github/workflows/") and "palace" in path):
        return True
    is_note = path.lower().endswith(".md") and "/." not in f"/{path}"
    return (is_note and not _is_private(vault, path)) or (path.endswith(".base") and not vault.hides(path))


def _may_update(vault: Vault, path: str) -> bool:
    """Whether a change to a file that git tracks is meant for the team. Obsidian rewrites its state all the time."""
    if path.startswith(".obsidian/"):
        return False
    is_deleted = not os.path.lexists(vault.file(path))
    return is_deleted or not _is_confidential(vault, path)


def _require_gitignores(repository: Repository, new_files: list[str]) -> None:
    for folder in {folder for path in new_files for folder in PurePosixPath(path).parents}:
        gitignore = os.path.normpath(os.path.join(repository.top, folder, ".gitignore"))
        if icloud.is_evicted(gitignore):
            raise PalaceError(
                f"iCloud has taken {gitignore} off this disk. Download it. Nothing was pushed, since that file says "
                "which notes are private."
            )


def confidential_changes(repository: Repository) -> list[str]:
    """The files that hold text which stays on this machine."""
    changed = [path.removeprefix(repository.prefix) for path in repository.uncommitted(repository.prefix)]
    written = [path for path in changed if not path.startswith(".obsidian/")]
    return [repository.prefix + path for path in written if _is_confidential(repository.vault, path)]


def local_changes(repository: Repository, work_tree: WorkTree, committed: Tree) -> TreeEdit:
    """The uncommitted changes that are meant for the team."""
    vault = repository.vault
    chosen = []
    for path in repository.uncommitted(repository.prefix):
        inner = path.removeprefix(repository.prefix)
        if _may_add(vault, inner) or (path in committed and _may_update(vault, inner)):
            chosen.append(path)
    # A submodule or a nested repository is not this vault's to commit.
    chosen = [path for path in chosen if not os.path.exists(os.path.join(repository.top, path, ".git"))]
    _require_gitignores(repository, [path for path in chosen if path not in committed])
    entries = work_tree.entries(chosen, committed)
    return {path: entries.get(path) for path in chosen if entries.get(path) != committed.get(path)}


def _text_in(content: bytes) -> str:
    try:
        return files.decode(content)
    except Unreadable:
        return ""


def refuse_unsafe(repository: Repository, outgoing: list[FileVersion], remote: Tree) -> None:
    shared = {path: remote[path] for path, _ in outgoing if path in remote}
    shared_contents = dict(zip(shared, repository.contents(list(shared.items())), strict=True))
    for (path, _), content in zip(outgoing, repository.contents(outgoing), strict=True):
        must_stay = _is_confidential if path in remote else _is_private
        if must_stay(repository.vault, path.removeprefix(repository.prefix)):
            raise PalaceError(
                f"An unpushed commit holds {path}, which is private, so nothing was synced. Take it out, or "
                "push with git."
            )
        text, shared_lines = _text_in(content), set(_text_in(shared_contents.get(path, b"")).split("\n"))
        if number := secret_line("\n".join("" if line in shared_lines else line for line in text.split("\n"))):
            raise PalaceError(
                f"{path}:{number} seems to hold a secret, so nothing was synced. Remove it, also from any "
                f"unpushed commit. If it is none, write {NOT_SECRET} on its line."
            )
        if path.lower().endswith(".md") and has_conflict_markers(text):
            raise PalaceError(f"{path} holds git conflict markers, so nothing was synced. Resolve them.")


def unpushed(repository: Repository, head: str | None, theirs: str | None) -> list[FileVersion]:
    """Every version of every file in the commits that a push would send."""
    if not head:
        return []
    versions = repository.versions_since(theirs, head)
    if outside := next((path for path, _ in versions if not path.startswith(repository.prefix)), None):
        raise PalaceError(
            f"Unpushed commits change {outside}, outside the vault. Push or move those yourself, then sync."
        )
    return [(path, entry) for path, entry in versions if entry]
