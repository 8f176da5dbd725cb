"""A vault's git repository. Commits are built aside, and the work tree changes only in one recoverable step."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from palace import files, folders
from palace.errors import PalaceError
from palace.git import Git, GitFailed
from palace.sharing.cloning import NETWORK_SECONDS, remote_failure
from palace.vault.folder import Vault, is_conflict_copy
from palace.vault.write import keep_backup

_BUSY = {
    "MERGE_HEAD": "a merge is in progress",
    "CHERRY_PICK_HEAD": "a cherry-pick is in progress",
    "REVERT_HEAD": "a revert is in progress",
    "rebase-merge": "a rebase is in progress",
    "rebase-apply": "a rebase is in progress",
    "index.lock": "another git program is using it (if none is, delete .git/index.lock)",
}
_ANY_SIZE = 2**40

Entry = tuple[str, str]  # A file's mode and its blob.
Tree = dict[str, Entry]


class Busy(PalaceError):
    """Somebody else is at work in the repository."""


class Repository:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        try:
            self.top = os.path.realpath(Git(vault.root)("rev-parse", "--show-toplevel"))
        except GitFailed as error:
            raise PalaceError(
                f"Vault {vault.alias!r} is not a usable git repository ({error}). Clone it, or drop `sync`."
            ) from None
        self.git = Git(self.top, NETWORK_SECONDS, GIT_HTTP_LOW_SPEED_LIMIT="1", GIT_HTTP_LOW_SPEED_TIME="20")
        self.folder = self.git("rev-parse", "--absolute-git-dir")
        inner = os.path.relpath(vault.root, self.top).replace(os.sep, "/")
        self.prefix = "" if inner == "." else inner + "/"
        self.branch = self.git.maybe("symbolic-ref", "--short", "-q", "HEAD")
        self.remote = self.git.maybe("config", f"branch.{self.branch}.remote") or "origin"
        self.upstream = self.git.maybe("config", f"branch.{self.branch}.merge") or f"refs/heads/{self.branch}"
        self.tracking = f"refs/remotes/{self.remote}/{self.upstream.removeprefix('refs/heads/')}"
        self._intent = folders.state("syncing", files.fingerprint(self.top))

    def commit_of(self, name: str) -> str | None:
        return self.git.maybe("rev-parse", "--verify", "-q", f"{name}^{{commit}}")

    def contains(self, commit: str | None, ancestor: str | None) -> bool:
        return not ancestor or bool(
            commit and self.git.maybe("merge-base", "--is-ancestor", ancestor, commit) is not None
        )

    def require_idle(self) -> None:
        for name, cause in _BUSY.items():
            if os.path.exists(os.path.join(self.folder, name)):
                raise Busy(f"Vault {self.vault.alias!r} was left alone: {cause}. Finish that, then sync again.")
        if self.git("ls-files", "--unmerged"):
            raise Busy(f"Vault {self.vault.alias!r} was left alone: it has unresolved conflicts. Resolve them first.")

    def fetch(self) -> str | None:
        """The remote's newest commit; None if it has no such branch yet. A rewritten history is refused."""
        # Any git program may move the tracking branch, so Palace keeps its own mark of where the remote stood.
        mark = self.tracking.replace("refs/remotes/", "refs/palace/", 1)
        last = self.commit_of(mark) or self.commit_of(self.tracking)
        try:
            if last:
                self.git("update-ref", mark, last)
            self.git("fetch", "--no-tags", "--no-auto-gc", "--", self.remote, f"+{self.upstream}:{self.tracking}")
        except GitFailed as error:
            if "couldn't find remote ref" in str(error) and not last:
                return None
            raise remote_failure(f"fetch vault {self.vault.alias!r}", error) from None
        newest = self.commit_of(self.tracking)
        if last and not self.contains(newest, last) and self.contains(self.commit_of("HEAD"), last):
            raise PalaceError(
                f"The remote history of vault {self.vault.alias!r} was rewritten, so the vault is left as it was. "
                f"Ask the team why; to follow it, run `git rebase --onto {self.tracking} {last[:12]}` in {self.top}."
            )
        if newest and newest != last:
            self.git("update-ref", mark, newest)
        return newest

    def keep_copies_out_of_git(self) -> None:
        """Another git program, such as the obsidian-git plugin, would commit and push them."""
        path = os.path.join(self.top, self.git("rev-parse", "--git-path", "info/exclude"))
        if (pattern := "*(Conflicted copy palace *") not in (text := files.text_or_none(path) or ""):
            files.write_atomically(path, f"{text}\n{pattern}\n".encode())

    def tree(self, commit: str | None) -> Tree:
        rows = (row.partition("\t") for row in self.git.fields("ls-tree", "-r", "-z", commit)) if commit else ()
        return {path: (head.split()[0], head.split()[2]) for head, _, path in rows}

    def read(self, entries: list[Entry | None]) -> list[bytes | None]:
        return self.git.blobs([entry[1] if entry else "0" * 40 for entry in entries], _ANY_SIZE)

    def store(self, data: bytes) -> Entry:
        return "100644", self.git("hash-object", "-w", "--stdin", stdin=data)

    def on_disk(self, paths: list[str], *, store: bool = False) -> dict[str, Entry | None]:
        """The entries that the work tree's files would have."""
        found: dict[str, Entry | None] = dict.fromkeys(paths)
        links = [path for path in paths if os.path.islink(os.path.join(self.top, path))]
        found |= {
            path: ("120000", self.store(os.fsencode(os.readlink(os.path.join(self.top, path))))[1]) for path in links
        }
        plain = [path for path in paths if path not in links and os.path.isfile(os.path.join(self.top, path))]
        for start in range(0, len(plain), 100):
            batch = plain[start : start + 100]
            blobs = self.git("hash-object", *["-w"] * store, "--", *batch).split()
            found |= {path: ("100644", blob) for path, blob in zip(batch, blobs, strict=True)}
        return found

    @contextmanager
    def _scratch_index(self) -> Iterator[tuple[Git, str]]:
        with tempfile.TemporaryDirectory(prefix="palace-") as folder:
            path = os.path.join(folder, "index")
            yield Git(self.top, GIT_INDEX_FILE=path), path

    @staticmethod
    def _set_entries(git: Git, entries: dict[str, Entry | None]) -> None:
        # Removals go first, so that a folder can take a file's place.
        ordered = sorted(entries.items(), key=lambda item: item[1] is not None)
        lines = (f"{entry[0]} {entry[1]}\t{path}\0" if entry else f"0 {'0' * 40}\t{path}\0" for path, entry in ordered)
        git("update-index", "-z", "--index-info", stdin=os.fsencode("".join(lines)))

    def make_commit(self, tree: Tree, parents: list[str | None], message: str) -> str:
        if self.git.maybe("var", "GIT_AUTHOR_IDENT") is None or not (
            self.git.maybe("config", "user.email") or os.environ.get("GIT_AUTHOR_EMAIL")
        ):
            raise PalaceError(
                'git does not know who you are. Run `git config --global user.name "…"` and the same for user.email.'
            )
        with self._scratch_index() as (git, _):
            self._set_entries(git, dict(tree))
            written = git("write-tree")
        return self.git(
            "commit-tree", written, *(word for each in parents if each for word in ("-p", each)), "-m", message
        )

    def move_to(self, old: str | None, new: str, seen: dict[str, Entry | None], copies: dict[str, Entry]) -> None:
        """Go from commit `old` to `new`. `seen` has the work tree's entries for the files that differ from `old`.

        What is to be done is written down first, so that the next sync can finish it after a kill.
        """
        if copies:
            self.keep_copies_out_of_git()
        intent = {"old": old, "new": new, "seen": seen, "copies": copies}
        files.write_atomically(self._intent, json.dumps(intent).encode())
        self.recover()

    def recover(self) -> None:
        if not (text := files.text_or_none(self._intent)):
            return
        intent = json.loads(text)
        old, new = intent["old"], intent["new"]
        if self.commit_of("HEAD") in (old, new):
            self.require_idle()
            before, after = self.tree(old), self.tree(new)
            changed = {
                path: after.get(path) for path in before.keys() | after.keys() if before.get(path) != after.get(path)
            }
            seen = {path: entry and tuple(entry) for path, entry in intent["seen"].items()}
            wanted = (
                {path: tuple(entry) for path, entry in intent["copies"].items()}
                | changed
                | {path: after.get(path) for path in seen}
            )
            self._write_files(wanted, before | seen)
            self._update_index(changed)
            self.git(
                "update-ref", "-m", "palace sync", "HEAD", new, *([old or ""] if self.commit_of("HEAD") != new else [])
            )
        os.unlink(self._intent)

    def _write_files(self, wanted: dict[str, Entry | None], expected: dict[str, Entry | None]) -> None:
        now = self.on_disk(list(wanted))
        blobs = {path: (entry or ("", ""))[1] for path, entry in now.items()}
        due = [
            path
            for path, entry in wanted.items()
            if blobs[path] != (entry or ("", ""))[1] and (entry or ("",))[0] != "160000"
        ]
        # Conflict copies come first, since they save what is about to be replaced; then removals.
        due.sort(key=lambda path: (not is_conflict_copy(path), wanted[path] is not None))
        for path, data in zip(due, self.read([wanted[path] for path in due]), strict=True):
            file, entry = os.path.join(self.top, path), wanted[path]
            parts = path.lower().split("/")
            if (
                ".git" in parts
                or ".." in parts
                or os.path.realpath(os.path.dirname(file)) != os.path.dirname(os.path.normpath(file))
            ):
                continue  # A link or a crafted name must not lead a write out of the work tree.
            if now[path] and blobs[path] != (expected.get(path) or ("", ""))[1]:
                self._keep_late_edit(path, file)
            if os.path.islink(file) or (entry is None and now[path]):
                os.unlink(file)
                if os.path.dirname(file) != self.vault.root:
                    with suppress(OSError):
                        os.rmdir(os.path.dirname(file))
            if entry and entry[0] == "120000" and data:
                with suppress(OSError):
                    os.makedirs(os.path.dirname(file), exist_ok=True)
                    os.symlink(os.fsdecode(data), file)
            elif entry and data is not None:
                files.write_atomically(file, data, 0o755 if entry[0] == "100755" else None)

    @staticmethod
    def _keep_late_edit(path: str, file: str) -> None:
        """The file was saved while the sync ran, or git does not track it."""
        data = files.read_bytes(file, _ANY_SIZE)
        keep_backup(path, data)
        files.write_atomically(conflict_name(file), data)

    def _update_index(self, changed: dict[str, Entry | None]) -> None:
        # Through a copy: a kill then leaves no index.lock behind, which would look like another program's.
        real = os.path.join(self.folder, "index")
        with self._scratch_index() as (git, copy):
            if os.path.exists(real):
                files.write_atomically(copy, files.read_bytes(real, _ANY_SIZE), durable=False)
            self._set_entries(git, changed)
            git.maybe("update-index", "-q", "--refresh")
            if os.path.exists(copy):
                files.write_atomically(real, files.read_bytes(copy, _ANY_SIZE))


def conflict_name(path: str) -> str:
    """Obsidian Sync's own form, which Palace never lets bind and never pushes."""
    stem, ending = os.path.splitext(path)
    return f"{stem} (Conflicted copy palace {time.strftime('%Y%m%d%H%M')}-{os.urandom(2).hex()}){ending}"
