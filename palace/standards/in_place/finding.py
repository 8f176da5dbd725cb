"""Find a checkout's rule files. A call that follows another pays one `stat` for each folder that is watched."""

import os
import posixpath
from typing import NamedTuple

from palace import files, project
from palace.budget import HURRIED_GIT_SECONDS, Budget
from palace.files import Stamp
from palace.project import Project
from palace.rule_formats import names

# So many folders are watched, nearest first. Beyond them count those where git tracks a rule file, or work is done.
MAX_WATCHED_FOLDERS = 400

FolderListing = tuple[
    Stamp, list[str], list[str]
]  # A folder's stamp, its rule files, and the folders worth looking into.


class Found(NamedTuple):
    """Paths are from the project's root."""

    listings: dict[str, FolderListing] = {}
    index_stamp: Stamp = None  # Of git's index, when git was last asked.

    @property
    def origins(self) -> list[str]:
        return sorted(origin for _, origins, _ in self.listings.values() for origin in origins)


def tracked_rule_files(root: str) -> list[str]:
    listed = Budget(HURRIED_GIT_SECONDS).git(root).maybe("ls-files", "-z") or ""
    return [path for path in listed.split("\0") if names.rank(path) is not None]


def skipped_folder(path: str) -> str:
    """The folder on the way to a file in which Palace looks for no rules; empty if there is none."""
    parts = path.split("/")[:-1]
    for depth, (parent, name) in enumerate(zip(["", *parts], parts, strict=False)):
        if not names.may_hold_rules(parent, name):
            return "/".join(parts[: depth + 1])
    return ""


def look_through(here: Project, earlier: Found) -> Found:
    """Only the folders that have changed since `earlier` are listed again."""
    listings: dict[str, FolderListing] = {}
    queue = [""]
    for folder in queue:
        if len(listings) < MAX_WATCHED_FOLDERS or names.is_in_a_tools_folder(folder):
            listings[folder] = _listing(here.root, folder, earlier)
            queue += listings[folder][2]
    if len(listings) == len(queue):
        return Found(listings)
    far = [folder for folder, (_, origins, _) in earlier.listings.items() if origins]
    far += _folders_down_to(project.relative(here.root, here.folder or here.root) or "")
    index_stamp = files.stamp(os.path.join(project.git_folder(here.root), "index"))
    if index_stamp != earlier.index_stamp:
        far += map(posixpath.dirname, tracked_rule_files(here.root))
    for folder in sorted(set(far) - listings.keys()):
        if not skipped_folder(f"{folder}/"):
            listings[folder] = _listing(here.root, folder, earlier)
    return Found(listings, index_stamp)


def _folders_down_to(folder: str) -> list[str]:
    parts = folder.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]


def _listing(root: str, folder: str, earlier: Found) -> FolderListing:
    place = f"{root}/{folder}"
    stamp = files.stamp(place)
    if (known := earlier.listings.get(folder)) and known[0] == stamp:
        return known
    files.settle(stamp)
    try:
        entries = {posixpath.join(folder, entry.name): entry for entry in os.scandir(place)}
    except OSError:
        entries = {}
    if f"{folder}/.git" in entries:
        return stamp, [], []  # It is another repository.
    origins = [path for path, entry in entries.items() if names.rank(path) is not None and not os.path.isdir(entry)]
    below = [path for path, entry in entries.items() if _is_worth_a_look(root, path, entry)]
    return stamp, sorted(origins), sorted(below)


def _is_worth_a_look(root: str, path: str, entry: os.DirEntry[str]) -> bool:
    if not names.may_hold_rules(posixpath.basename(posixpath.dirname(path)), entry.name):
        return False
    if not entry.is_symlink():
        return entry.is_dir()
    # A tool's folder may link to rules that lie elsewhere in the project. No link is followed from behind another.
    parent = os.path.normpath(os.path.dirname(entry.path))
    target = os.path.realpath(entry.path)
    stays_inside = files.is_within(target, root) and not files.is_within(parent, target)
    is_the_first = os.path.realpath(parent) == parent
    return names.is_in_a_tools_folder(path) and os.path.isdir(target) and stays_inside and is_the_first
