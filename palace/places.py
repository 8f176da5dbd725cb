"""Which project each folder and file of one action belongs to."""

import os

from palace import files, project, spelling
from palace.budget import Budget
from palace.project import Project


class Places:
    def __init__(self, home: Project | None, budget: Budget | None = None) -> None:
        """`home` is where the agent works; it need not be a repository."""
        self.home = home
        self.budget = budget or Budget()
        self._coming: list[Project] = []
        self._around: dict[str, Project | None] = {}

    def foresee(self, root: str, worktree_of: Project | None) -> None:
        """A repository or a worktree that the action itself makes."""
        root = spelling.real(root)
        if not os.path.exists(os.path.join(root, ".git")):
            self._coming.append(
                worktree_of._replace(root=root) if worktree_of else Project(root, os.path.basename(root))
            )
            self._around.clear()

    def around(self, folder: str) -> Project | None:
        """The innermost one."""
        if folder not in self._around:
            real = spelling.real(folder)
            known = [project.find_repository(real), self.home, *self._coming]
            holding = [found for found in known if found and files.is_within(real, found.root)]
            self._around[folder] = max(holding, key=lambda found: len(found.root), default=None)
        return self._around[folder]

    def owners(self, path: str) -> list[Project]:
        """A submodule's files also belong to the projects around it."""
        found = list(filter(None, [self.around(os.path.dirname(path))]))
        while found and (outer := project.superproject(found[-1].root)):
            found.append(outer)
        return found
