"""What may leave this machine in a push, and what may not."""

import os
import unicodedata

from palace import files, globs
from palace.errors import PalaceError, Unreadable
from palace.redact import NOT_SECRET, secret_line
from palace.standards.evidence import without_evidence
from palace.sync.repository import Entry, Repository, Tree, TreeEdit
from palace.sync.work_tree import WorkTree
from palace.vault.folder import OWN_FOLDER, STATUS_NOTE, Vault, is_conflict_copy
from palace.vault.note import Note, has_conflict_markers
from palace.vault.properties import as_text

_SHARED_SETTINGS = (
    ".palace.yaml",
    ".gitignore",
    ".obsidian/app.json",
    ".obsidian/templates.json",
    ".obsidian/types.json",
)
_PRIVATE = (f"{OWN_FOLDER}/Observations/", f"{OWN_FOLDER}/Reports/", STATUS_NOTE)

Version = tuple[str, Entry]  # A path, and one of its states.


def _is_private(vault: Vault, path: str) -> bool:
    """Whether a note is for this machine's user alone."""
    if not path.lower().endswith(".md") or path.startswith(".") or not os.path.isfile(vault.file(path)):
        return is_conflict_copy(path)
    if is_conflict_copy(path) or path.startswith(_PRIVATE):
        return True
    if vault.is_template(path):
        patterns = [pattern.lower() for pattern in vault.settings.ignore.patterns]
        return globs.matches(path.lower(), [pattern for pattern in patterns if "templates" not in pattern])
    name = unicodedata.normalize("NFC", path)
    if name not in vault.notes or (text := files.text_or_none(vault.file(name))) is None:
        return True
    note = Note(name, text)
    kind, status, source = (as_text(note.get(key)).lower() for key in ("type", "status", "source"))
    quotes = source in ("learned", "captured") and without_evidence(text) != text.rstrip()
    unaccepted = status == "proposed" and note.get("ai_binding")
    return bool(vault.ignores(note) or unaccepted or quotes or kind in ("observation", "palace-report"))


def _may_add(vault: Vault, path: str) -> bool:
    """Whether a file that git does not track yet is meant for the team."""
    if path in _SHARED_SETTINGS or (path.startswith(".github/workflows/") and "palace" in path):
        return True
    is_note = path.lower().endswith(".md") and "/." not in f"/{path}"
    return (is_note and not _is_private(vault, path)) or (path.endswith(".base") and not vault.hides(path))


def _may_update(vault: Vault, path: str) -> bool:
    """Obsidian rewrites its own state all the time, and a note marked as ignored since is no longer the team's."""
    text = files.text_or_none(vault.file(path)) if path.lower().endswith(".md") else None
    return not path.startswith(".obsidian/") and not (text and vault.ignores(Note(path, text)))


def local_changes(repository: Repository, work_tree: WorkTree, committed: Tree) -> TreeEdit:
    vault, chosen = repository.vault, []
    for path in repository.git.dirty(repository.prefix or "."):
        inner = path.removeprefix(repository.prefix)
        if _may_add(vault, inner) or (path in committed and _may_update(vault, inner)):
            chosen.append(path)
    # A submodule or a nested repository is not this vault's to commit.
    chosen = [path for path in chosen if not os.path.exists(os.path.join(repository.top, path, ".git"))]
    entries = work_tree.entries(chosen, committed)
    return {path: entries.get(path) for path in chosen if entries.get(path) != committed.get(path)}


def _text_in(content: bytes) -> str:
    try:
        return files.decode(content)
    except Unreadable:
        return ""


def refuse_unsafe(repository: Repository, outgoing: list[Version], remote: Tree) -> None:
    shared = {path: remote[path] for path, _ in outgoing if path in remote}
    shared_contents = dict(zip(shared, repository.contents(list(shared.items())), strict=True))
    for (path, _), content in zip(outgoing, repository.contents(outgoing), strict=True):
        if path not in remote and _is_private(repository.vault, path.removeprefix(repository.prefix)):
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


def unpushed(repository: Repository, head: str | None, theirs: str | None) -> list[Version]:
    """Every version of every file in the commits that a push would send."""
    if not head:
        return []
    versions = repository.versions_since(theirs, head)
    if outside := next((path for path, _ in versions if not path.startswith(repository.prefix)), None):
        raise PalaceError(
            f"Unpushed commits change {outside}, outside the vault. Push or move those yourself, then sync."
        )
    return [(path, entry) for path, entry in versions if entry]
