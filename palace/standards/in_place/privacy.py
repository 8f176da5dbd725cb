"""What of a project's rule files is this user's alone, and so goes into no team's vault."""

import os
from collections.abc import Collection

from palace import project
from palace.config import Config
from palace.git import Git
from palace.rule_formats.reading import on_disk
from palace.standards.in_place.rule_ids import rule_ids
from palace.standards.model import Standard


def private_files(root: str, paths: Collection[str]) -> set[str]:
    """Those that git ignores, or that link to such a file, and those that their name marks as personal."""
    real = {path: project.relative(root, os.path.realpath(os.path.join(root, path))) for path in paths}
    asked = [name for name in {*real, *real.values()} if name and _is_in_a_real_folder(root, name)]
    ignored = Git(root).ignored(asked) if asked else set()
    return {path for path, target in real.items() if not target or ".local." in path or {path, target} & ignored}


def _is_in_a_real_folder(root: str, path: str) -> bool:
    """git refuses to speak of a path behind a link."""
    folder = os.path.dirname(os.path.normpath(os.path.join(root, path)))
    return os.path.realpath(folder) == folder


def kept_from_the_vault(config: Config, standard: Standard, wanted: Collection[str]) -> set[str]:
    """Those of a rule file's rules, by id, that its note may not list: the vault is a team's, and they are personal."""
    if not (standard.root and wanted and config.is_a_teams(standard.vault)):
        return set()
    return set(wanted) & private_rule_ids(standard)


def private_rule_ids(standard: Standard) -> set[str]:
    """The rules that come from a private file, also through an import."""
    root = standard.root

    def unless_private(file: str) -> str | None:
        path = project.relative(root, file)
        return on_disk(file) if path and os.path.isfile(file) and not private_files(root, [path]) else None

    return {rule.id for rule in standard.rules} - rule_ids(root, standard, unless_private)
