"""What may leave this machine in a push, and what may not."""

import os
import unicodedata
from contextlib import suppress

from palace import files, globs
from palace.errors import PalaceError, Unreadable
from palace.redact import secret_line
from palace.sharing.repository import Entry, Repository, Tree
from palace.sharing.targets import without_evidence
from palace.vault.folder import OWN_FOLDER, Vault, is_conflict_copy
from palace.vault.note import Note, has_conflict_markers
from palace.vault.properties import as_text

_SHARED_SETTINGS = (
    ".palace.yaml",
    ".gitignore",
    ".obsidian/app.json",
    ".obsidian/templates.json",
    ".obsidian/types.json",
)
_PRIVATE_FOLDERS = (f"{OWN_FOLDER}/Observations/", f"{OWN_FOLDER}/Reports/")


def _is_private(vault: Vault, path: str) -> bool:
    """Whether a note is for this machine's user alone."""
    if not path.lower().endswith(".md") or path.startswith(".") or not os.path.isfile(vault.file(path)):
        return is_conflict_copy(path)
    if is_conflict_copy(path) or path.startswith(_PRIVATE_FOLDERS):
        return True
    if vault.is_template(path):
        return globs.matches(
            path.lower(), [each.lower() for each in vault.settings.ignore.patterns if "templates" not in each.lower()]
        )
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


def local_changes(repository: Repository, committed: Tree) -> dict[str, Entry | None]:
    vault, prefix = repository.vault, repository.prefix
    dirty = [path for path in repository.git.dirty(prefix or ".") if not path.endswith("/")]
    chosen = [
        path
        for path in dirty
        if _may_add(vault, inner := path[len(prefix) :]) or (path in committed and _may_update(vault, inner))
    ]
    entries = repository.on_disk(chosen, store=True)
    kept = {path: entry and (committed.get(path, entry)[0], entry[1]) for path, entry in entries.items()}
    return {path: entry for path, entry in kept.items() if entry != committed.get(path)}


def refuse_unsafe(repository: Repository, outgoing: list[tuple[str, Entry]], known: Tree) -> None:
    contents = repository.read([*(entry for _, entry in outgoing), *(known.get(path) for path, _ in outgoing)])
    for (path, _), data, old in zip(outgoing, contents, contents[len(outgoing) :], strict=False):
        if path not in known and _is_private(repository.vault, path[len(repository.prefix) :]):
            raise PalaceError(
                f"An unpushed commit holds {path}, which is private, so nothing was synced. Take it out, or "
                "push with git."
            )
        with suppress(Unreadable):
            text, shared = files.decode(data or b""), {*(old or b"").decode(errors="replace").splitlines()}
            if line := secret_line("\n".join("" if line in shared else line for line in text.split("\n"))):
                raise PalaceError(
                    f"{path}:{line} seems to hold a secret, so nothing was synced. Remove it, also from any "
                    "unpushed commit."
                )
            if path.lower().endswith(".md") and has_conflict_markers(text):
                raise PalaceError(f"{path} holds git conflict markers, so nothing was synced. Resolve them.")


def unpushed(repository: Repository, head: str | None, theirs: str | None) -> list[tuple[str, Entry]]:
    """Every version of every file in the commits that a push would send."""
    span = [head, *([f"^{theirs}"] if theirs else [])] if head else []
    fields = (
        repository.git.fields("log", "--format=", "--raw", "-z", "--no-abbrev", "--no-renames", *span, "--")
        if span
        else []
    )
    rows = [(path, header.split()) for header, path in zip(fields[::2], fields[1::2], strict=True)]
    if outside := [path for path, _ in rows if not path.startswith(repository.prefix)]:
        raise PalaceError(
            f"Unpushed commits change {outside[0]}, outside the vault. Push or move those yourself, then sync."
        )
    return [(path, (row[1], row[3])) for path, row in rows if row[4] != "D"]
