"""Move a vault's files to another commit, in one step that the next sync can finish after a kill.

git reads and writes the files, so that its filters, line ends and rules of letter case hold.
"""

import json
import os
import re
import time
from collections.abc import Iterable

from palace import files, folders, saving
from palace.errors import PalaceError
from palace.git import Git, GitFailed
from palace.sync.repository import ANY_SIZE, Repository, Tree, TreeEdit, TreeEntry, difference, edited, set_entries
from palace.vault import icloud
from palace.vault.write import keep_backup


def conflict_name(path: str) -> str:
    """Obsidian Sync's own form, which Palace never lets bind and never pushes."""
    stem, ending = os.path.splitext(path)
    return f"{stem} (Conflicted copy palace {time.strftime('%Y%m%d%H%M')}-{os.urandom(2).hex()}){ending}"


def original_name(copy: str) -> str:
    return re.sub(r" \(Conflicted copy palace [^()]*\)(?=[^/]*$)", "", copy)


class WorkTree:
    def __init__(self, repository: Repository) -> None:
        self._repository, self._git = repository, repository.git
        self._ignores_case = self._git.maybe("config", "--bool", "core.ignorecase") == "true"
        self._intent = folders.state("syncing", files.fingerprint(repository.top))

    def entries(self, paths: Iterable[str], committed: Tree) -> Tree:
        """Those of the files that exist, as `git add` would record them."""
        with self._repository.scratch_index() as (index, _):
            return self._repository.tree(self._add(index, paths, committed))

    def state_of(self, paths: list[str], committed: Tree) -> TreeEdit:
        """How those files differ from the committed ones."""
        known = {self._name_on_disk(path): path for path in committed}
        # Where a name only changes its case, the file is there once, under the name that git knows.
        names = {known.get(self._name_on_disk(path), path) for path in paths}
        names = {path for path in names if not os.path.exists(os.path.join(self._file(path), ".git"))}
        names = {path for path in names if not icloud.is_evicted(self._file(path))}
        found = self.entries(names, committed)
        return {path: found.get(path) for path in names if found.get(path) != committed.get(path)}

    def refuse_twins(self, tree: Tree) -> None:
        """On this disk two such names are one file, whose text would then be pushed over the other's."""
        spellings: dict[str, str] = {}
        for path in tree:
            twin = spellings.setdefault(self._name_on_disk(path), path)
            if twin != path and path.startswith(self._repository.prefix):
                raise PalaceError(
                    f"{twin} and {path} differ only in letter case, which this disk cannot tell apart, so nothing "
                    "was synced. Rename one of them."
                )

    def move(self, old: str | None, new: str | None, seen: TreeEdit, copies: Tree, wanted: Tree | None = None) -> None:
        """Go from commit `old` to `new`. `seen` is how the files differ from `old`; `copies` are to be kept too.

        `wanted` is how the files are to stand, where that is not as in `new`.
        """
        repository = self._repository
        files_then = repository.write_tree(wanted) if wanted is not None else new
        moving = difference(edited(repository.tree(old), seen), repository.tree(files_then))
        self._refuse_folders_in_the_way(moving)
        self._try_filters(edited({}, moving))
        intent = {"old": old, "new": new, "seen": seen, "copies": copies, "files": files_then}
        saving.write(self._intent, json.dumps(intent).encode())
        self.finish_move()

    def finish_move(self) -> None:
        if not (text := files.text_or_none(self._intent)):
            return
        repository, intent = self._repository, json.loads(text)
        old, new, head = intent["old"], intent["new"], repository.commit_of("HEAD")
        if head in (old, new):
            repository.require_idle()
            before, after = repository.tree(old), repository.tree(new)
            seen = {path: entry and TreeEntry(*entry) for path, entry in intent["seen"].items()}
            for copy, entry in intent["copies"].items():
                if not os.path.lexists(self._file(copy)):
                    self._keep_copy(copy, repository.content(original_name(copy), TreeEntry(*entry)))
            self._check_out(edited(before, seen), repository.tree(intent.get("files", new)))
            if new != old:
                self._update_index(difference(before, after))
                self._git("update-ref", "-m", "palace sync", "HEAD", new, head or "")
        os.unlink(self._intent)

    def _file(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._repository.top, path))

    def _name_on_disk(self, path: str) -> str:
        return path.casefold() if self._ignores_case else path

    def _exists(self, path: str) -> bool:
        file = self._file(path)
        folder = os.path.dirname(file)
        behind_link = os.path.normcase(os.path.realpath(folder)) != os.path.normcase(folder)
        return not behind_link and (os.path.isfile(file) or os.path.islink(file))

    def _add(self, index: Git, paths: Iterable[str], committed: Tree) -> str:
        """Put the files that exist into the index, and return its tree."""
        present = list(filter(self._exists, paths))
        # git goes by a file's earlier entry for its mode and its line ends.
        set_entries(index, {path: committed[path] for path in present if path in committed})
        index("update-index", "--add", "-z", "--stdin", stdin=os.fsencode("".join(f"{path}\0" for path in present)))
        return index("write-tree")

    def _refuse_folders_in_the_way(self, moving: TreeEdit) -> None:
        """To make room for a file, git would delete a folder of ignored notes."""
        leaving = {self._file(path) for path, entry in moving.items() if not entry}
        for path, entry in moving.items():
            if entry and entry.is_file and not os.path.islink(self._file(path)):
                held = {os.path.join(folder, name) for folder, _, names in os.walk(self._file(path)) for name in names}
                if held - leaving:
                    raise PalaceError(f"The remote has a file {path}, which is a folder here. Rename that folder.")

    def _try_filters(self, incoming: Tree) -> None:
        """git removes a file before it runs the filter for the new one, so a failure must come earlier."""
        for path in self._repository.filtered([path for path, entry in incoming.items() if entry.is_file]):
            try:
                self._repository.content(path, incoming[path])
            except GitFailed as error:
                raise PalaceError(f"git's filter fails on {path} ({error}). Mend it, then sync again.") from None

    def _check_out(self, expected: Tree, wanted: Tree) -> None:
        repository, moving = self._repository, difference(expected, wanted)
        # Where a name only changes its case, the file is there once, under the name that git knows.
        names = {self._name_on_disk(path): path for path in sorted(moving, key=expected.__contains__)}
        with repository.scratch_index() as (index, _):
            found = self._add(index, names.values(), expected)
            accounted_for = {
                (self._name_on_disk(path), tree[path].blob)
                for tree in (expected, wanted)
                for path in moving.keys() & tree.keys()
            }
            for path, entry in repository.tree(found).items():
                if (self._name_on_disk(path), entry.blob) not in accounted_for:
                    # It was saved while the sync ran, or git does not track it.
                    content = repository.content(path, entry)
                    keep_backup(path, content)
                    self._keep_copy(conflict_name(path), content)
            index("read-tree", "-m", "-u", "--no-recurse-submodules", found, repository.write_tree(moving))
        os.makedirs(repository.vault.root, exist_ok=True)  # git removes a folder with its last file.

    def _keep_copy(self, path: str, content: bytes) -> None:
        # Another git program, such as the obsidian-git plugin, would commit and push the copies.
        exclusions = self._file(self._git("rev-parse", "--git-path", "info/exclude"))
        pattern, excluded = "*(Conflicted copy palace *", files.text_or_none(exclusions) or ""
        if pattern not in excluded:
            saving.write(exclusions, f"{excluded}\n{pattern}\n".encode())
        saving.write(self._file(path), content)

    def _update_index(self, edit: TreeEdit) -> None:
        # Through a copy: a kill then leaves no index.lock behind, which would look like another program's.
        real = os.path.join(self._repository.folder, "index")
        with self._repository.scratch_index() as (index, copy):
            if os.path.exists(real):
                saving.write(copy, files.read_bytes(real, ANY_SIZE), durable=False)
            set_entries(index, edit)
            index.maybe("update-index", "-q", "--refresh")
            if os.path.exists(copy):
                saving.write(real, files.read_bytes(copy, ANY_SIZE))
