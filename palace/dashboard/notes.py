"""Keep the status and review notes current, in each vault that asks for them."""

from contextlib import suppress

from palace import files, saving
from palace.dashboard import review_note
from palace.dashboard.status_note import StatusNote
from palace.dashboard.ticked import REVIEW_TYPE
from palace.dashboard.waiting import WaitingItem, waiting_items
from palace.errors import PalaceError
from palace.standards.library import Library
from palace.vault import write
from palace.vault.folder import REVIEW_NOTE, STATUS_NOTE, Vault
from palace.vault.properties import compose_note

_STATUS_TYPE = "palace-status"
_HEAD_CHARACTERS = 200


def _is_palaces(data: bytes | None, kind: str) -> bool:
    """A note of the user's own under that name is left alone."""
    return data is None or f"type: {kind}" in files.decode_utf8(data)[:_HEAD_CHARACTERS]


def _put(vault: Vault, path: str, kind: str, old: bytes | None, body: str) -> None:
    # It names every project's rules, so agents do not get to read it.
    new = compose_note({"type": kind, vault.settings.ignore.frontmatter_key: True}, body).encode("utf-8", "replace")
    if new != old and _is_palaces(old, kind):
        saving.replace(vault.file(path), old, new)


def _keep(library: Library, vault: Vault, shown: list[str]) -> None:
    def waiting() -> list[WaitingItem]:
        return [item for item in waiting_items(library) if item.vault in shown]

    file = vault.file(REVIEW_NOTE)
    old = files.bytes_or_none(file)
    items = waiting()
    if old and _is_palaces(old, REVIEW_TYPE) and review_note.honour_ticks(library, file, files.decode_utf8(old), items):
        items = waiting()
    _put(vault, REVIEW_NOTE, REVIEW_TYPE, old, review_note.body_for(items))
    body = StatusNote(library, vault.alias, shown).body(items)
    _put(vault, STATUS_NOTE, _STATUS_TYPE, files.bytes_or_none(vault.file(STATUS_NOTE)), body)


def keep_current(library: Library) -> None:
    """Ticks are honoured first. A vault that has no such notes is shown in those of the others."""
    hosts = [
        vault for vault in library.vaults.values() if vault.config.status_note and vault.writable and vault.available
    ]
    guests = [alias for alias, vault in library.vaults.items() if vault not in hosts]
    for vault in hosts:
        with suppress(PalaceError), write.locked(vault.root, wait=1):  # A full disk must not stop other work.
            _keep(library, vault, [vault.alias, *guests])
