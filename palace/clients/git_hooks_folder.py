"""Give a repository its own folder of hooks, where `core.hooksPath` names one that other repositories use too."""

import json
import os
import re
import shlex

from palace import files, spelling
from palace.clients.install.edits import Edits
from palace.errors import PalaceError
from palace.git import Git

# It stands first in the repository's config, so that a hook manager's later setting wins.
_INCLUDE = b"[include]\n\tpath = palace-hooks/config\n"
# These are passed on even if the shared folder has none yet.
_USUAL_HOOKS = (
    *("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-merge-commit", "pre-rebase"),
    *("post-checkout", "post-merge", "post-rewrite", "pre-push", "applypatch-msg", "pre-applypatch", "post-applypatch"),
)


def _git_folder(root: str) -> str:
    return spelling.real(os.path.join(root, Git(root)("rev-parse", "--git-common-dir")))


def own_folder(root: str) -> str:
    return os.path.join(_git_folder(root), "palace-hooks")


def shared_folder(root: str) -> str:
    """The one that git would use without Palace's setting, if that lies outside the repository."""
    listed = Git(root).maybe("config", "--show-scope", "--type=path", "--get-all", "core.hooksPath") or ""
    settings = (line.partition("\t") for line in listed.splitlines())
    folders = [(scope, spelling.real(os.path.join(root, path))) for scope, _, path in settings]
    others = [(scope, folder) for scope, folder in folders if folder != own_folder(root)]
    scope, folder = others[-1] if others else ("", root)
    if any(files.is_within(folder, inside) for inside in (root, os.path.dirname(_git_folder(root)))):
        return ""
    if scope not in ("global", "system"):
        raise PalaceError(
            f"This repository's core.hooksPath is {folder}, which others may use too. "
            "Add `palace check --hook --staged` to the pre-commit hook there, or unset it."
        )
    return folder


def forwarders(shared: str) -> dict[str, bytes]:
    """By name, the hooks that run those of the shared folder."""
    present = [name for name in os.listdir(shared) if "." not in name] if os.path.isdir(shared) else []
    paths = {name: shlex.quote(os.path.join(shared, name).replace(os.sep, "/")) for name in (*_USUAL_HOOKS, *present)}
    return {name: os.fsencode(f'#!/bin/sh\n[ ! -x {path} ] || exec {path} "$@"\n') for name, path in paths.items()}


def _quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def point_git_there(edits: Edits, root: str) -> None:
    """Only while the repository stays in its place: once it is moved, the shared hooks run as before."""
    folder, config = own_folder(root), os.path.join(_git_folder(root), "config")
    place = re.sub(r"[*?[\\]", r"\\\g<0>", os.path.dirname(_git_folder(root)).replace(os.sep, "/"))
    condition = f"[includeIf {_quoted(f'gitdir:{place}/')}]\n\tpath = hooks-path\n"
    setting = f"[core]\n\thooksPath = {_quoted(folder.replace(os.sep, '/'))}\n"
    edits.set_bytes(os.path.join(folder, "config"), os.fsencode(condition))
    edits.set_bytes(os.path.join(folder, "hooks-path"), os.fsencode(setting))
    if _INCLUDE not in (settings := edits.read(config) or b""):
        edits.set_bytes(config, _INCLUDE + settings)


def remove(edits: Edits, root: str) -> None:
    folder, config = own_folder(root), os.path.join(_git_folder(root), "config")
    if not os.path.isdir(folder):
        return
    header, line = _INCLUDE.splitlines(keepends=True)
    edits.set_bytes(config, (edits.read(config) or b"").replace(line, b"").replace(header + b"[", b"["))
    for path in (os.path.join(folder, name) for name in os.listdir(folder)):
        if path in edits.created:
            edits.set_bytes(path, None)
