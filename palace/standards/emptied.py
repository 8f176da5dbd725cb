"""Notice a vault that had standards and now holds nothing at all, as the mount point of a drive that is away."""

import os
from contextlib import suppress

from palace.journal import slots
from palace.journal.database import Journal
from palace.vault.folder import Vault


def _device_of(folder: str) -> int:
    with suppress(OSError):
        return os.stat(folder).st_dev
    return 0


def remember_device(journal: Journal, vault: Vault, has_standards: bool) -> None:
    if has_standards and not vault.is_empty:
        slots.VAULT_DEVICES.put(journal, vault.root, _device_of(vault.root))
    elif not vault.is_empty:
        slots.VAULT_DEVICES.take(journal, vault.root)


def notice_if_emptied(journal: Journal, vault: Vault) -> None:
    """Name such a vault. If its folder is now on another device, the notes are only away, and still bind."""
    if not (vault.available and vault.is_empty):
        return
    if (known := slots.VAULT_DEVICES.get(journal, vault.root)) is None:
        return
    vault.available = known == _device_of(vault.root)
    consequence = "none of its rules is checked" if vault.available else "its required standards bind as they last were"
    vault.report(
        "",
        f"The vault's folder {vault.root} has turned empty, so {consequence}. Connect its drive, or restore its "
        "notes. If it is meant to be empty, put any note in it or run `palace vault remove`.",
    )
