"""Which project a folder belongs to. Reads git's files directly: running git costs the hook too much."""

import os
import posixpath
from typing import NamedTuple

from palace import files, folders
from palace.languages import MANIFESTS, language_of

_MAX_FOLDERS = 400
_NOT_SOURCE = frozenset(["node_modules", "venv", "vendor", "target", "dist", "build", "__pycache__"])


class Project(NamedTuple):
    root: str
    name: str  # `owner/repo`, or the root folder's name

    def is_named(self, pattern: str) -> bool:
        from palace.globs import fits_name

        parts = self.name.lower().split("/")
        return any(fits_name("/".join(parts[at:]), pattern.lower()) for at in range(len(parts)))


def _ancestors(folder: str) -> list[str]:
    chain = [folder]
    while (parent := os.path.dirname(chain[-1])) != chain[-1]:
        chain.append(parent)
    return chain


def find_repository(path: str) -> Project | None:
    for folder in _ancestors(os.path.realpath(path)):
        if os.path.exists(os.path.join(folder, ".git")):
            common = _common_folder(folder)
            main_root = os.path.dirname(common) if os.path.basename(common) == ".git" else folder
            return Project(folder, _origin(common) or os.path.basename(main_root))
    return None


def find_project(folder: str) -> Project | None:
    """The project around a folder. The home folder and the file system's root are no projects."""
    if repository := find_repository(folder):
        return repository
    home = os.path.realpath(os.path.expanduser("~"))
    chain = _ancestors(os.path.realpath(folder))[:-1]
    chain = chain[: chain.index(home)] if home in chain else chain
    roots = (parent for parent in chain if any(os.path.exists(os.path.join(parent, name)) for name in MANIFESTS))
    root = next(roots, chain[0] if chain else None)
    return Project(root, os.path.basename(root)) if root else None


def client_folder() -> str | None:
    """The folder that the agent's client says it was started in. Several clients set this one variable."""
    return os.environ.get("CLAUDE_PROJECT_DIR") or None


def git_folder(root: str) -> str:
    own = os.path.join(root, ".git")
    pointer = files.utf8_or_none(own) or ""
    return os.path.join(root, pointer[7:].strip()) if pointer.startswith("gitdir:") else own


def _common_folder(root: str) -> str:
    """The git folder that a repository's worktrees share."""
    own = git_folder(root)
    return os.path.normpath(os.path.join(own, (files.utf8_or_none(os.path.join(own, "commondir")) or "").strip()))


def _origin(common: str) -> str:
    section = ""
    for line in (files.utf8_or_none(os.path.join(common, "config")) or "").splitlines():
        key, _, value = (part.strip() for part in line.partition("="))
        if key.startswith("["):
            section = key
        elif section == '[remote "origin"]' and key == "url":
            path = value.strip('"').rstrip("/").removesuffix(".git").rpartition("@")[2]
            return "/".join(path.replace(":", "/").replace("\\", "/").split("/")[-2:])
    return ""


def current_branch(folder: str) -> str | None:
    repository = find_repository(folder)
    head = files.utf8_or_none(os.path.join(git_folder(repository.root), "HEAD")) if repository else None
    return (head or "").partition("refs/heads/")[2].strip() or None


def default_branch(folder: str) -> str | None:
    """The one that `origin` named when it was cloned."""
    if not (repository := find_repository(folder)):
        return None
    head = files.utf8_or_none(os.path.join(_common_folder(repository.root), "refs", "remotes", "origin", "HEAD"))
    return (head or "").partition("refs/remotes/origin/")[2].strip() or None


def relative(root: str, path: str) -> str | None:
    """`path` from `root` with forward slashes, or None if it lies outside. Reads Windows paths anywhere."""
    windows = root[1:2] == ":" or root.startswith("\\\\")
    if windows:
        root, path = root.replace("\\", "/"), path.replace("\\", "/")
    root = posixpath.normpath(root).rstrip("/") + "/"
    path = posixpath.normpath(path if windows and path[1:2] == ":" else posixpath.join(root, path))
    head = path[: len(root)]
    return path[len(root) :] if head == root or (windows and head.lower() == root.lower()) else None


def languages_in(root: str) -> frozenset[str]:
    """Languages with a manifest or a file in the project's first 400 folders, nearest first."""
    cache = folders.cache("projects", files.fingerprint(root))
    known = files.load_cached(cache)
    if known and all(files.stamp(folder) == stamp for folder, stamp in known[0]):
        return frozenset(known[1])
    queue, stamps, found = [root], [], set()
    for folder in queue:
        stamps.append((folder, files.stamp(folder)))
        try:
            entries = list(os.scandir(folder))
        except OSError:
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                found |= {language_of(entry.name), MANIFESTS.get(entry.name)}
            elif len(queue) < _MAX_FOLDERS and entry.name[0] != "." and entry.name not in _NOT_SOURCE:
                queue.append(entry.path)
    languages = frozenset(filter(None, found))
    files.save_cached(cache, (stamps, languages))
    return languages
