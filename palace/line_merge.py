"""Merge two edits of one text."""

import tempfile
from pathlib import Path

from palace.git import Git, GitFailed


def merge_lines(ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """Both sides' edits together; None if they touch the same lines, or are not text."""
    with tempfile.TemporaryDirectory(prefix="palace-") as folder:
        for name, content in (("ours", ours), ("base", base), ("theirs", theirs)):
            Path(folder, name).write_bytes(content)
        try:
            return Git(folder).raw("merge-file", "-p", "ours", "base", "theirs")
        except GitFailed:
            return None
