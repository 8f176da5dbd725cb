"""Give a repository its own folder of hooks, where `core.hooksPath` names one that other repositories use too."""

import json
import os
import re

from palace import files, spelling
from palace.clients.install.edits import Edits
from palace.errors import PalaceError
from palace.git import Git

# It runs the hook that git would have run, wherever the user's setting has that by then.
FORWARDER = b"""\
#!/bin/sh
setting() { git config "$1" --includes --type=path core.hooksPath; }
folder=$(setting --global || setting --system || echo "$(git rev-parse --git-common-dir)/hooks")
[ ! -x "$folder/${0##*/}" ] || exec "$folder/${0##*/}" "$@"
"""
# These are passed on even if the shared folder has none yet.
_USUAL_HOOKS = (
    *("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-merge-commit", "pre-rebase"),
    *("post-checkout", "post-merge", "post-rewrite", "pre-push", "applypatch-msg", "pre-applypatch", "post-applypatch"),
)
_INCLUDED = "\tpath = palace-hooks/config\n"
_INCLUDE = re.compile(rb'\[includeIf "gitdir:.*"\]\n' + _INCLUDED.encode())


def _git_folder(root: str) -> str:
    return spelling.real(os.path.join(root, Git(root)("rev-parse", "--git-common-dir")))


def own_folder(root: str) -> str:
    return os.path.join(_git_folder(root), "palace-hooks")


def shared_folder(root: str) -> str:
    """The one that git would use without Palace's setting, if that lies outside the repository."""
    git_folder = _git_folder(root)
    listed = Git(root).maybe("config", "--show-scope", "--type=path", "--get-all", "core.hooksPath") or ""
    settings = [
        ("local", "", os.path.join(git_folder, "hooks")),
        *(line.partition("\t") for line in listed.splitlines()),
    ]
    folders = [(scope, spelling.real(os.path.join(root, path))) for scope, _, path in settings]
    scope, folder = [(scope, folder) for scope, folder in folders if folder != own_folder(root)][-1]
    main_checkout = os.path.dirname(git_folder) if os.path.basename(git_folder) == ".git" else git_folder
    if files.is_within(folder, root) or files.is_within(folder, main_checkout):
        return ""
    if scope not in ("global", "system"):
        raise PalaceError(
            f"This repository's hooks are in {folder}, which others may use too, so nothing was changed. "
            "Add `palace check --hook --staged` to the pre-commit hook there."
        )
    return folder


def hooks_to_forward(shared: str) -> list[str]:
    present = [name for name in os.listdir(shared) if "." not in name] if os.path.isdir(shared) else []
    return sorted({*_USUAL_HOOKS, *present})


def _quoted(value: str) -> str:
    return json.dumps(value.replace(os.sep, "/"), ensure_ascii=False)


def point_git_there(edits: Edits, root: str) -> None:
    """The setting stands first, so that a hook manager's later one wins. It lapses if the repository is moved."""
    folder, config = own_folder(root), os.path.join(_git_folder(root), "config")
    edits.set_bytes(os.path.join(folder, "config"), os.fsencode(f"[core]\n\thooksPath = {_quoted(folder)}\n"))
    place = re.sub(r"[*?[]", r"[\g<0>]", _git_folder(root))
    includes = "".join(f"[includeIf {_quoted(f'gitdir:{place}{below}')}]\n{_INCLUDED}" for below in ("", "/worktrees/"))
    edits.set_bytes(config, os.fsencode(includes) + _INCLUDE.sub(b"", edits.read(config) or b""))


def point_git_back(edits: Edits, root: str) -> None:
    config = os.path.join(_git_folder(root), "config")
    edits.set_bytes(config, _INCLUDE.sub(b"", edits.read(config) or b""))
    edits.set_bytes(os.path.join(own_folder(root), "config"), None)
