"""Make a commit as the user's own `git commit` would: past their pre-commit hook, and with their signature."""

import os

from palace.errors import PalaceError
from palace.git import WITH_GLOBS, Git, GitFailed
from palace.sync.repository import Repository, Tree, TreeEdit, edited, set_entries

PRE_COMMIT_SECONDS = 300


def past_pre_commit(repository: Repository, committed: Tree, edit: TreeEdit, is_on_disk: bool = True) -> TreeEdit:
    """The edit as the vault's pre-commit hook leaves it, which may format files. Raises if the hook refuses.

    Unless the edit `is_on_disk`, the hook runs in a copy: in the vault it would read, and stage, another text.
    """
    hooks = os.path.join(repository.top, repository.git("rev-parse", "--git-path", "hooks"))
    if not edit or not os.access(os.path.join(hooks, "pre-commit"), os.X_OK):
        return edit
    with repository.scratch_index() as (index, index_file):
        set_entries(index, edited(committed, edit))
        # The hook is the user's own program, so it gets their locale and git's usual reading of patterns.
        variables = WITH_GLOBS | {"GIT_INDEX_FILE": index_file, "LC_ALL": os.environ.get("LC_ALL", "")}
        folder = repository.top
        if not is_on_disk:
            folder = os.path.join(os.path.dirname(index_file), "copy", "")
            index("checkout-index", "--all", f"--prefix={folder}")
            variables |= {"GIT_DIR": repository.folder, "GIT_WORK_TREE": folder}
        git = Git(folder, PRE_COMMIT_SECONDS, variables=variables)
        git.maybe("update-index", "-q", "--refresh")
        try:
            git.raw("-c", f"core.hooksPath={hooks}", "hook", "run", "pre-commit")
        except GitFailed as error:
            raise PalaceError(
                f"The vault's pre-commit hook did not pass ({error}), so nothing was pushed. "
                "Mend what it objects to, then try again."
            ) from None
        staged = repository.tree(index("write-tree"))
    return {path: staged.get(path) for path in edit if staged.get(path) != committed.get(path)}


def make_commit(repository: Repository, tree: Tree, parents: list[str | None], message: str) -> str:
    """Store a commit, and return its name. No ref moves."""
    git = repository.git
    has_email = git.maybe("config", "user.email") or os.environ.get("GIT_AUTHOR_EMAIL")
    if not has_email or git.maybe("var", "GIT_AUTHOR_IDENT") is None:
        raise PalaceError(
            'git does not know who you are. Run `git config --global user.name "…"` and the same for user.email.'
        )
    arguments = ["commit-tree", repository.write_tree(tree), "-m", message]
    for parent in filter(None, parents):
        arguments += ["-p", parent]
    if git.maybe("config", "--bool", "commit.gpgsign") != "true":
        return git(*arguments)
    try:
        return git(*arguments, "-S")
    except GitFailed as error:
        raise PalaceError(
            f"git could not sign the commit ({error}), so nothing was pushed. Palace asks for no passphrase: "
            "unlock your key in its agent, then try again."
        ) from None
