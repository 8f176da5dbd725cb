"""Export again whenever a rule changes, to the targets in `settings.auto_export`."""

import os
from functools import partial

from palace.errors import PalaceError
from palace.git import Git
from palace.project import Project
from palace.rule_files.exporting import Export, is_personal, is_shared
from palace.rule_files.targets import TARGETS
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.scope import Scope


def _may_go_to_user_file(library: Library, standard: Standard, file: str) -> bool:
    """A user-level file may be a link into a repository of dotfiles."""
    folder, name = os.path.split(os.path.realpath(file))
    return not (is_personal(library, standard) and os.path.isfile(file) and Git(folder).maybe("ls-files", "--", name))


def _automatic_exports(library: Library, scope: Scope, name: str) -> list[Export]:
    """Global rules go to the user-level file, where there is one. Personal rules never enter git."""
    has_user_level = name in TARGETS and bool(TARGETS[name].user_file or TARGETS[name].user_folder)

    def belongs_in_project(root: str, standard: Standard, file: str) -> bool:
        if has_user_level and not standard.contexts:
            return False
        return not (is_personal(library, standard) and is_shared(root, file))

    exports = []
    if has_user_level:
        exports.append(Export(library, scope, [name], user=True, keep=partial(_may_go_to_user_file, library)))
    if scope.project:
        exports.append(Export(library, scope, [name], keep=partial(belongs_in_project, scope.project.root)))
    return exports


def keep_current(library: Library, project: Project | None) -> list[str]:
    """Export to the targets in `auto_export`. Returns lines for the user."""
    scope, told = Scope(library.rulebook, project), []
    if not scope.enabled or any(not problem.path for problem in library.rulebook.problems):
        return []  # A missing vault is no reason to empty anyone's files.
    for name in library.config.settings["auto_export"]:
        try:
            exports = _automatic_exports(library, scope, name)
            if written := [file for export in exports for file in export.write()]:
                told.append(f"Palace updated {', '.join(written)}.")
            told += [f"Palace: {problem}" for export in exports for problem in export.problems]
        except PalaceError as error:
            told.append(f"Palace could not export to {name}: {error}")
    return told
