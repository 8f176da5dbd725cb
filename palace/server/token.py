"""The shared server's bearer token."""

import os
import secrets

from palace import files, folders, saving
from palace.vault.write import locked


def token_path() -> str:
    return folders.state("http-token")


def bearer_token() -> str:
    path = token_path()
    exposed = os.name == "posix" and os.path.exists(path) and os.stat(path).st_mode & 0o077
    if exposed or not (files.text_or_none(path) or "").strip():
        with locked(path):
            token = (files.text_or_none(path) or "").strip() or secrets.token_urlsafe(32)
            saving.write(path, token.encode(), 0o600)
    return files.read_text(path).strip()
