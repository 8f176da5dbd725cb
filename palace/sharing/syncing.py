"""Keep a vault and its remote in step."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from palace.errors import PalaceError
from palace.git import GitFailed
from palace.sharing.cloning import Unreachable, note_sync, remote_failure
from palace.sharing.merging import merge
from palace.sharing.outgoing import local_changes, refuse_unsafe, unpushed
from palace.sharing.repository import Busy, Entry, Repository, Tree
from palace.standards import history
from palace.standards.conversation import leave_notice
from palace.standards.library import Library
from palace.vault.write import Locked, locked

_PUSH_TRIES = 5


def _announce(library: Library, repository: Repository, old: str | None, new: str, before: dict[str, Any]) -> list[str]:
    """Say which required standards the remote changed, and who changed them."""
    alias, lines = repository.vault.alias, []
    after = _required(library, alias)
    for path in sorted(path for path in before.keys() | after.keys() if before.get(path) != after.get(path)):
        span, embedded = f"{old}..{new}" if old else new, library.catalogs[alias].entries.get(path)
        files_of = [
            repository.prefix + each for each in (path, *(note for note, _ in (embedded.embedded if embedded else ())))
        ]
        authors = ", ".join(dict.fromkeys(repository.git("log", "--format=%an", span, "--", *files_of).splitlines()))
        difference = history.line_changes(before.get(path, ("",))[0], after.get(path, ("",))[0], limit=3)
        what = [f"+ {line}" for line in difference["added"]] + [f"- {line}" for line in difference["removed"]]
        verb = "added" if path not in before else "removed" if path not in after else "changed"
        lines.append(
            f"{authors or 'The team'} {verb} the required standard {alias}:{path}. {' '.join(what)}".strip()[:500]
        )
    return lines


def _required(library: Library, alias: str) -> dict[str, Any]:
    standards = (each for each in library.refresh().standards if each.vault == alias and each.required and each.active)
    return {each.path: (each.content, each.digest, each.applies_to, each.paths) for each in standards}


class Sync:
    """One run for one vault, under the lock that writes take too."""

    def __init__(self, library: Library, alias: str) -> None:
        self.library, self.alias = library, alias
        self.result: dict[str, Any] = {
            "vault": alias,
            "pulled": [],
            "pushed": [],
            "new_files": [],
            "conflicts": [],
            "notices": [],
            "held_back": [],
        }
        if not library.config.vault(alias).sync:
            raise PalaceError(
                f"Vault {alias!r} does not have `sync: true`, so Palace runs no git in it. Set that in the config."
            )
        self._asked = False
        self.repository = Repository(library.vault(alias))

    def run(self, *, push: bool, on_new_files: Callable[[list[str]], object] = len) -> dict[str, Any]:
        repository, journal, root = self.repository, self.library.journal, self.repository.vault.root
        self._asked = push
        try:
            with locked(root, wait=60 if push else 0):
                repository.recover()
                repository.require_idle()
            if not repository.branch:
                note_sync(journal, root, "pinned", reached=True)
                return self.result | {"state": "pinned"}
            # The network is used outside the lock, so that a slow remote never holds up a write.
            with locked(root + "\0network", wait=60 if push else 0):
                self._exchange(push and repository.vault.writable, on_new_files)
        except Locked:
            raise  # Another Palace process is doing this very work.
        except PalaceError as error:
            state = "busy" if isinstance(error, Busy) else "offline" if isinstance(error, Unreachable) else "stopped"
            note_sync(journal, root, state, str(error), reached=False)
            raise
        changes = {"last_change": self.result["notices"][-1]} if self.result["notices"] else {}
        note_sync(journal, root, "current", reached=True, **changes)
        return self.result | {"state": "current"}

    def _exchange(self, push: bool, on_new_files: Callable[[list[str]], object]) -> None:
        repository = self.repository
        for tries_left in reversed(range(_PUSH_TRIES)):
            theirs = repository.fetch()
            with locked(repository.vault.root, wait=30):
                repository.require_idle()
                head = self._integrate(theirs, push)
            if not push or not head or head == theirs:
                return
            own, remote = repository.tree(head), repository.tree(theirs)
            self.result["pushed"] = sorted(
                path for path in own.keys() | remote.keys() if own.get(path) != remote.get(path)
            )
            if new_files := [path for path in own if path not in remote and path not in self.result["new_files"]]:
                self.result["new_files"] += new_files
                on_new_files(new_files)
            try:
                repository.git("push", "--quiet", "--", repository.remote, f"{head}:{repository.upstream}")
                return
            except GitFailed as error:
                lost_race = any(
                    word in str(error)
                    for word in ("fetch first", "non-fast-forward", "cannot lock ref", "failed to update ref")
                )
                if not (lost_race and tries_left):
                    raise remote_failure(
                        f"push vault {self.alias!r} (your changes are committed locally)", error
                    ) from None

    def _integrate(self, theirs: str | None, commits: bool) -> str | None:
        """Bring in the remote's commits and, if `commits`, commit the local changes. Returns the new head."""
        repository, library = self.repository, self.library
        head = repository.commit_of("HEAD")
        behind = not repository.contains(head, theirs)
        if not behind and not commits:
            return head
        required = _required(library, self.alias)
        repository.vault = library.vault(self.alias)
        committed, remote = repository.tree(head), repository.tree(theirs)
        local = local_changes(repository, committed) if commits else {}
        if commits:
            dirty = (
                path[len(repository.prefix) :]
                for path in repository.git.dirty(repository.prefix or ".")
                if path not in local
            )
            lessons = {each.path for each in library.rulebook.standards if each.vault == self.alias and each.active}
            self.result["held_back"] = [path for path in dirty if path in lessons]
        ours = {path: entry for path, entry in (committed | local).items() if entry}
        if commits:
            refuse_unsafe(
                repository, unpushed(repository, head, theirs) + [(p, e) for p, e in local.items() if e], remote
            )
        merged, copies, new = ours, dict[str, Entry](), head
        if behind:
            forward = repository.contains(theirs, head)
            base = head if forward else repository.git.maybe("merge-base", head or "", theirs or "")
            if not forward and not (commits and base):
                raise PalaceError(
                    f"Vault {self.alias!r} has commits of its own, so it was not updated. Run `palace sync`, "
                    "or `git pull` there."
                )
            merged, copies, conflicts = merge(repository, repository.tree(base), ours, remote)
            incoming = [path for path in merged.keys() | ours.keys() if merged.get(path) != ours.get(path)]
            self._refuse_overwriting(incoming, conflicts, committed, local, commits)
            self.result["pulled"] += sorted(incoming)
            self.result["conflicts"] += [
                {
                    "path": path,
                    "copy": next((each for each in copies if each.startswith(path.rpartition(".")[0] + " (")), None),
                }
                for path in conflicts
            ]
            # Uncommitted changes go on top of the remote's; only the user's own commits need a merge.
            parents = [theirs] if forward else [head, theirs]
            new = (
                theirs
                if forward and merged == remote
                else repository.make_commit(merged, parents, _message(merged, remote))
            )
        elif local:
            new = repository.make_commit(merged, [head], _message(merged, committed))
        if new and new != head:
            for path in self.result["pulled"]:
                history.explain_next_change(
                    library.journal, f"{self.alias}:{path[len(repository.prefix) :]}", "came by sync"
                )
            repository.move_to(head, new, local, copies)
            self.result["notices"] += (
                _announce(library, repository, head, theirs, required) if behind and theirs else []
            )
        return new

    def _refuse_overwriting(
        self, incoming: list[str], conflicts: list[str], committed: Tree, local: dict[str, Entry | None], commits: bool
    ) -> None:
        repository = self.repository
        # Files outside the vault are the user's code. They move only when the user asks, and only if untouched.
        outside = {path for path in incoming if not path.startswith(repository.prefix)}
        if outside and (not self._asked or outside & {*repository.git.dirty()} or outside & {*conflicts}):
            raise PalaceError(
                f"The remote also changed {min(outside)}, outside vault {self.alias!r}. Run `git pull` in "
                f"{repository.top}."
            )
        on_disk = repository.on_disk([path for path in incoming if path not in local])
        edited = [path for path, entry in on_disk.items() if entry and entry[1] != committed.get(path, ("", ""))[1]]
        if edited and not commits:
            step = "Run `palace sync`" if repository.vault.writable else "Undo or move that edit"
            raise PalaceError(
                f"{edited[0]} was edited here and on the remote, so vault {self.alias!r} was not updated. {step}."
            )


def _message(tree: Tree, before: Tree) -> str:
    paths = sorted(path for path in tree.keys() | before.keys() if tree.get(path) != before.get(path))
    what = paths[0].rpartition("/")[2].removesuffix(".md") if len(paths) == 1 else f"{len(paths)} notes"
    return f"Update {what}" if paths else "Merge the team's changes"


def fetch_quietly(library: Library, alias: str) -> None:
    """For a server: only ever fast-forward. A failure stays in the vault's sync state."""
    with suppress(PalaceError):
        for notice in Sync(library, alias).run(push=False)["notices"]:
            leave_notice(library.journal, f"Palace: {notice}")
