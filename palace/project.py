"""Which project a folder belongs to. Reads git's files directly: running git costs the hook too much."""

import os
import posixpath
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from palace import cache, files, folders, spelling
from palace.budget import HURRIED_GIT_SECONDS, Budget
from palace.globs import fits_name
from palace.languages import MANIFESTS, languages_in_file

if TYPE_CHECKING:
    from palace.git import Git

TRUNK_NAMES = ("main", "master", "trunk", "develop")
_MAX_FOLDERS = 400
_NOT_SOURCE = frozenset(["node_modules", "venv", "vendor", "target", "dist", "build", "__pycache__"])


class Project(NamedTuple):
    root: str
    name: str  # `owner/repo`, or the root folder's name
    upstream: str = ""  # The name of the project that it is a fork of.
    folder: str = ""  # Where in it the work is done.
    former_names: tuple[str, ...] = ()  # Those under which this clone was enforced, before its remote changed.

    @property
    def names(self) -> list[str]:
        return list(filter(None, (self.name, self.upstream, *self.former_names)))

    @property
    def shared_name(self) -> str:
        """The same in a fork as in the project itself."""
        return self.upstream or self.name

    def is_named(self, pattern: str) -> bool:
        names = [name.lower().split("/") for name in self.names]
        return any(fits_name("/".join(parts[at:]), pattern.lower()) for parts in names for at in range(len(parts)))


def _ancestors(folder: str) -> list[str]:
    chain = [folder]
    while (parent := os.path.dirname(chain[-1])) != chain[-1]:
        chain.append(parent)
    return chain


def find_repository(path: str) -> Project | None:
    chain = _ancestors(spelling.real(path))
    for folder in chain:
        if os.path.exists(os.path.join(folder, ".git")):
            common = _common_folder(folder)
            main_root = os.path.dirname(common) if os.path.basename(common) == ".git" else folder
            remotes = _remotes(common)
            name = remotes.get("origin") or os.path.basename(main_root)
            former = tuple(known for known in cache.load(_names_file(common)) or () if known != name)
            return Project(folder, name, remotes.get("upstream", ""), chain[0], former)
    return None


def _birthmark(common: str) -> str:
    """git writes `description` once, so its time tells this clone from a later one in the same place, also if moved."""
    try:
        made = os.stat(os.path.join(common, "description"))
    except OSError:
        return files.fingerprint(common)
    return files.fingerprint(made.st_ino, made.st_mtime_ns)


def _names_file(common: str) -> str:
    return folders.state("clones", _birthmark(common))


def clone_id(root: str) -> str:
    """The same for a repository's worktrees. A copy, a moved one and a later one in its place each have another."""
    common = os.path.realpath(_common_folder(root))
    return files.fingerprint(common, _birthmark(common))


def last_fetched(root: str) -> float:
    """When the repository last heard from a remote. Until the first fetch, that was when it was cloned."""
    common = _common_folder(root)
    signs = (f"{git_folder(root)}/FETCH_HEAD", f"{common}/FETCH_HEAD", f"{common}/refs/remotes/origin/HEAD")
    return max((os.path.getmtime(sign) for sign in signs if os.path.exists(sign)), default=0)


def remember_names(found: Project, more: Iterable[str] = ()) -> None:
    """Let a clone answer to its present names and to these, whatever becomes of its remote."""
    file = _names_file(_common_folder(found.root))
    names = sorted({*found.names, *more})
    if os.path.exists(os.path.join(found.root, ".git")) and cache.load(file) != names:
        cache.save(file, names)


def superproject(root: str) -> Project | None:
    """The repository of which this one is a submodule."""
    outer = find_repository(os.path.dirname(root)) if os.path.dirname(root) != root else None
    if not outer or not (modules := files.utf8_or_none(os.path.join(outer.root, ".gitmodules"))):
        return None
    settings = (line.partition("=") for line in modules.splitlines())
    paths = {value.strip().strip('"') for key, _, value in settings if key.strip() == "path"}
    return outer if relative(outer.root, root) in paths else None


def find_project(folder: str) -> Project | None:
    """The project around a folder. The home folder and the file system's root are no projects."""
    if repository := find_repository(folder):
        return repository
    home = spelling.real(os.path.expanduser("~"))
    chain = _ancestors(spelling.real(folder))[:-1]
    chain = chain[: chain.index(home)] if home in chain else chain
    roots = (parent for parent in chain if any(os.path.exists(os.path.join(parent, name)) for name in MANIFESTS))
    root = next(roots, chain[0] if chain else None)
    return Project(root, os.path.basename(root), folder=chain[0]) if root else None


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


def _remotes(common: str) -> dict[str, str]:
    """Each remote's `owner/repo`."""
    section, found = "", dict[str, str]()
    for line in (files.utf8_or_none(os.path.join(common, "config")) or "").splitlines():
        key, _, value = (part.strip() for part in line.partition("="))
        if key.startswith("["):
            section = key
        elif section.startswith('[remote "') and key == "url":
            path = value.strip('"').rstrip("/").removesuffix(".git").rpartition("@")[2]
            found.setdefault(section[9:-2], "/".join(path.replace(":", "/").replace("\\", "/").split("/")[-2:]))
    return found


def _branch_in(root: str, folder: str, name: str, prefix: str) -> str | None:
    """Where a symbolic ref points. A reftable repository keeps its refs in a format that only git reads."""
    if os.path.isdir(os.path.join(_common_folder(root), "reftable")):
        target = Budget(HURRIED_GIT_SECONDS).git(root).maybe("symbolic-ref", "--quiet", name)
    else:
        target = files.utf8_or_none(os.path.join(folder, name))
    return (target or "").partition(prefix)[2].strip() or None


def current_branch(folder: str) -> str | None:
    if not (repository := find_repository(folder)):
        return None
    return _branch_in(repository.root, git_folder(repository.root), "HEAD", "refs/heads/")


def default_branch(folder: str) -> str | None:
    """The one that `origin` named when it was cloned."""
    if not (repository := find_repository(folder)):
        return None
    prefix = "refs/remotes/origin/"
    return _branch_in(repository.root, _common_folder(repository.root), f"{prefix}HEAD", prefix)


def find_trunk(git: "Git") -> str | None:
    """The full name of the repository's main line: as `origin` has it, or else as it stands here."""
    names = list(filter(None, [default_branch(git.folder), *TRUNK_NAMES]))
    refs = [prefix + name for prefix in ("refs/remotes/origin/", "refs/heads/") for name in names]
    existing = (git.maybe("for-each-ref", "--format=%(refname)", *refs) or "").split()
    return next((ref for ref in refs if ref in existing), None)


def relative(root: str, path: str) -> str | None:
    """`path` from `root` with forward slashes, or None if it lies outside. Reads Windows paths anywhere."""
    windows = root[1:2] == ":" or root.startswith("\\\\")
    if windows:
        root, path = root.replace("\\", "/"), path.replace("\\", "/")
    root = posixpath.normpath(root).rstrip("/") + "/"
    path = posixpath.normpath(path if windows and path[1:2] == ":" else posixpath.join(root, path))
    head = path[: len(root)]
    return path[len(root) :] if head == root or (windows and head.lower() == root.lower()) else None


def languages_in(found: Project) -> frozenset[str]:
    """In a project too large to look through, those of the working folder and its parents count too."""
    languages, is_whole = _languages_below(found.root)
    if is_whole or not relative(found.root, found.folder or found.root):
        return languages
    on_the_way = (folder for folder in _ancestors(found.folder) if relative(found.root, folder))
    manifests = {MANIFESTS[name] for folder in on_the_way for name in MANIFESTS if os.path.exists(f"{folder}/{name}")}
    return languages | manifests | _languages_below(found.folder)[0]


def _languages_below(root: str) -> tuple[frozenset[str], bool]:
    """Those with a manifest or a file in the first 400 folders, nearest first; and whether that is all the folders."""
    cache_file = folders.cache("projects", files.fingerprint(root))
    known = cache.load(cache_file)
    if known and all(files.stamp(folder) == stamp for folder, stamp in known[0]):
        return frozenset(known[1]), len(known[0]) < _MAX_FOLDERS
    queue, stamps, found = [root], [], set()
    for folder in queue:
        stamps.append((folder, files.stamp(folder)))
        try:
            entries = list(os.scandir(folder))
        except OSError:
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                found |= {*languages_in_file(entry.name), MANIFESTS.get(entry.name)}
            elif len(queue) < _MAX_FOLDERS and entry.name[0] != "." and entry.name not in _NOT_SOURCE:
                queue.append(entry.path)
    languages = frozenset(filter(None, found))
    cache.save(cache_file, (stamps, languages))
    return languages, len(stamps) < _MAX_FOLDERS
