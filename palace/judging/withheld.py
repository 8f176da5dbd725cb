"""The files whose text the judge is never shown: what a program generated, and what is private."""

import os
import re
from collections.abc import Sequence

from palace import files, globs, spelling
from palace.checks.subjects import File
from palace.git import Git
from palace.redact import is_sensitive
from palace.standards.scope import Scope
from palace.vault.folder import Vault
from palace.vault.note import Note

_GENERATED_FILES = (
    *("*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "go.sum", "*.min.js", "*.min.css", "*.map", "*.snap", "*.svg"),
    *("*.pb.go", "*_pb2.py", "*.generated.*", "node_modules/", "vendor/", "__snapshots__/"),
)
_GENERATED_MARK = re.compile(
    r"(?im)^\W*(?:@generated|code generated .*do not edit|(?:this \w+ (?:is|was) )?auto(?:matically |-)?generated\b)"
)
_HEAD_CHARACTERS = 500


def _marked_in_git(root: str, paths: Sequence[str]) -> set[str]:
    git = Git(root)
    with git.optional():
        fields = git.fields("check-attr", "-z", "--stdin", "linguist-generated", stdin=os.fsencode("\0".join(paths)))
        return {path for path, value in zip(fields[::3], fields[2::3], strict=True) if value in ("set", "true")}
    return set()


def _is_generated(file: File) -> bool:
    head = (file.text or file.before or "")[:_HEAD_CHARACTERS]
    return globs.matches(file.path, _GENERATED_FILES) or bool(_GENERATED_MARK.search(head))


def _ignored_notes(scope: Scope, changed: Sequence[File]) -> set[str]:
    """Where the project is a vault, or holds one."""
    ignored = set()
    for config in scope.stored.config.vaults.values():
        inside = [file for file in changed if files.is_within(os.path.join(scope.root, file.path), config.path)]
        vault = Vault(config).scan() if inside else None
        for file in inside:
            path = spelling.from_folder(config.path, os.path.join(scope.root, file.path))
            versions = (Note(path, text) for text in (file.before, file.text) if text and path.lower().endswith(".md"))
            if vault and (vault.settings_fault or vault.excludes(path) or any(map(vault.ignores, versions))):
                ignored.add(file.path)
    return ignored


def withheld_paths(scope: Scope, changed: Sequence[File]) -> set[str]:
    by_their_look = {file.path for file in changed if file.is_binary or is_sensitive(file.path) or _is_generated(file)}
    marked = _marked_in_git(scope.root, [file.path for file in changed])
    return by_their_look | marked | _ignored_notes(scope, changed)
