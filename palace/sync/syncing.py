"""Keep a vault and its remote in step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from palace.conversation.state import leave_notice
from palace.errors import PalaceError
from palace.git import GitFailed
from palace.journal.records import SyncState
from palace.standards import history
from palace.standards.library import Library
from palace.sync.cloning import Unreachable, remote_failure
from palace.sync.merging import Conflict, merge
from palace.sync.outgoing import local_changes, refuse_unsafe, unpushed
from palace.sync.repository import Busy, Repository, Tree, TreeEdit, difference, edited
from palace.sync.status import note_failure, note_success
from palace.sync.work_tree import WorkTree
from palace.vault.write import Locked, locked

_PUSH_TRIES = 5
_STATE_AFTER: dict[type[PalaceError], SyncState] = {Busy: "busy", Unreachable: "offline"}
_LOST_RACE = ("fetch first", "non-fast-forward", "cannot lock ref", "failed to update ref")


@dataclass
class SyncResult:
    vault: str
    state: SyncState = "current"
    pulled: list[str] = field(default_factory=list)
    pushed: list[str] = field(default_factory=list)
    new_files: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"conflicts": [conflict._asdict() for conflict in self.conflicts]}


class _Demand(NamedTuple):
    """What a required standard asks for, and where."""

    content: str
    digest: str
    applies_to: tuple[str, ...]
    paths: tuple[str, ...]


class Sync:
    """One run for one vault, under the lock that writes take too."""

    def __init__(self, library: Library, alias: str) -> None:
        if not library.config.vault(alias).sync:
            raise PalaceError(
                f"Vault {alias!r} does not have `sync: true`, so Palace runs no git in it. Set that in the config."
            )
        self._library, self._alias = library, alias
        self._repository = Repository(library.vault(alias))
        self._work_tree = WorkTree(self._repository)
        self._result = SyncResult(alias)
        self._by_the_user = False

    def run(self, *, push: bool, on_new_files: Callable[[list[str]], object] = len) -> SyncResult:
        repository, journal, root = self._repository, self._library.journal, self._repository.vault.root
        self._by_the_user, wait = push, 60 if push else 0
        try:
            with locked(root, wait):
                self._work_tree.finish_move()
                repository.require_idle()
            if repository.branch:
                # The network is used outside the lock, so that a slow remote never holds up a write.
                with locked(root + "\0network", wait):
                    self._exchange(push and repository.vault.writable, on_new_files)
            else:
                self._result.state = "pinned"
        except Locked:
            raise  # Another Palace process is doing this very work.
        except PalaceError as error:
            note_failure(journal, root, _STATE_AFTER.get(type(error), "stopped"), str(error))
            raise
        note_success(journal, root, self._result.state, "".join(self._result.notices[-1:]))
        return self._result

    def _exchange(self, push: bool, on_new_files: Callable[[list[str]], object]) -> None:
        repository, result = self._repository, self._result
        for tries_left in reversed(range(_PUSH_TRIES)):
            theirs = repository.fetch()
            with locked(repository.vault.root, wait=30):
                repository.require_idle()
                if push and repository.vault.settings_fault:
                    with suppress(PalaceError):
                        self._integrate(theirs, commits=False)  # The team may have mended the settings.
                head = self._integrate(theirs, commits=push)
            if not push or not head or head == theirs:
                return
            own, remote = repository.tree(head), repository.tree(theirs)
            result.pushed = list(difference(remote, own))
            if new_files := [path for path in own if path not in remote and path not in result.new_files]:
                result.new_files += new_files
                on_new_files(new_files)
            try:
                repository.git("push", "--quiet", "--", repository.remote, f"{head}:{repository.upstream}")
                return
            except GitFailed as error:
                if not tries_left or not any(words in str(error) for words in _LOST_RACE):
                    doing = f"push vault {self._alias!r} (your changes are committed locally)"
                    raise remote_failure(doing, error) from None

    def _integrate(self, theirs: str | None, *, commits: bool) -> str | None:
        """Bring in the remote's commits and, if `commits`, commit the local changes. Returns the new head."""
        repository = self._repository
        head = repository.commit_of("HEAD")
        behind = not repository.contains(head, theirs)
        if not behind and not commits:
            return head
        demands = self._demands()
        repository.vault = self._library.vault(self._alias)
        committed = repository.tree(head)
        local = self._outgoing(head, theirs, committed) if commits else {}
        if theirs and behind:
            new = self._pull(head, theirs, local, commits=commits)
            self._announce(demands, f"{head}..{theirs}" if head else theirs)
            return new
        if not local:
            return head
        ours = edited(committed, local)
        self._work_tree.refuse_twins(ours)
        new = repository.make_commit(ours, [head], _message(local))
        self._work_tree.move(head, new, local, {})
        return new

    def _outgoing(self, head: str | None, theirs: str | None, committed: Tree) -> TreeEdit:
        """The uncommitted changes that go to the team. Raises if anything in a push should not."""
        repository = self._repository
        if fault := repository.vault.settings_fault:
            raise PalaceError(f"{fault} Nothing was pushed, since that file says which notes are private.")
        local = local_changes(repository, self._work_tree, committed)
        standards = self._library.rulebook.standards
        active = {standard.path for standard in standards if standard.vault == self._alias and standard.active}
        staying = [path for path in repository.git.dirty(repository.prefix or ".") if path not in local]
        self._result.held_back = sorted(active & {path.removeprefix(repository.prefix) for path in staying})
        versions = unpushed(repository, head, theirs) + list(edited({}, local).items())
        refuse_unsafe(repository, versions, repository.tree(theirs))
        return local

    def _pull(self, head: str | None, theirs: str, local: TreeEdit, *, commits: bool) -> str:
        repository = self._repository
        forward = repository.contains(theirs, head)
        base = head if forward else repository.git.maybe("merge-base", head or "", theirs)
        if not forward and not (commits and base):
            raise PalaceError(
                f"Vault {self._alias!r} has commits of its own, so it was not updated. Run `palace sync`, "
                "or `git pull` there."
            )
        committed, remote = repository.tree(head), repository.tree(theirs)
        ours = edited(committed, local)
        merged, conflicts = merge(repository, repository.tree(base), ours, remote)
        incoming = list(difference(ours, merged))
        self._work_tree.refuse_twins(merged)
        self._refuse_moving_code(incoming, conflicts)
        if not commits:
            self._refuse_overwriting(incoming, committed)
        if forward and merged == remote:
            new = theirs
        else:
            # Uncommitted changes go on top of the remote's; only the user's own commits need a merge.
            parents: list[str | None] = [theirs] if forward else [head, theirs]
            new = repository.make_commit(merged, parents, _message(difference(remote, merged)))
        for path in incoming:
            key = f"{self._alias}:{path.removeprefix(repository.prefix)}"
            history.explain_next_change(self._library.journal, key, "came by sync")
        self._work_tree.move(head, new, local, {copy: ours[path] for path, copy in conflicts if copy})
        self._result.pulled += incoming
        self._result.conflicts += conflicts
        return new

    def _refuse_moving_code(self, incoming: list[str], conflicts: list[Conflict]) -> None:
        """Files outside the vault are the user's code. They move only when the user asks, and only if untouched."""
        repository = self._repository
        if not (outside := {path for path in incoming if not path.startswith(repository.prefix)}):
            return
        touched = {*repository.git.dirty(), *(conflict.path for conflict in conflicts)}
        if not self._by_the_user or outside & touched:
            raise PalaceError(
                f"The remote also changed {min(outside)}, outside vault {self._alias!r}. Run `git pull` in "
                f"{repository.top}."
            )

    def _refuse_overwriting(self, incoming: list[str], committed: Tree) -> None:
        dirty = set(self._repository.git.dirty())
        for path, entry in self._work_tree.entries(incoming, committed).items():
            # A file that is ignored is not listed as dirty; nor is one whose name only changes its case.
            unknown = path not in committed and entry not in committed.values()
            if entry != committed.get(path) and (path in dirty or unknown):
                step = "Run `palace sync`" if self._repository.vault.writable else "Undo or move that edit"
                raise PalaceError(
                    f"{path} was edited here and on the remote, so vault {self._alias!r} was not updated. {step}."
                )

    def _demands(self) -> dict[str, _Demand]:
        return {
            standard.path: _Demand(standard.content, standard.digest, standard.applies_to, standard.paths)
            for standard in self._library.refresh().standards
            if standard.vault == self._alias and standard.required and standard.active
        }

    def _announce(self, before: dict[str, _Demand], commits: str) -> None:
        """Say which required standards the remote changed, and who changed them."""
        after = self._demands()
        for path in sorted(before.keys() | after.keys()):
            old, new = before.get(path), after.get(path)
            if old == new:
                continue
            verb = "changed"
            if not (old and new):
                verb = "added" if new else "removed"
            lines = history.line_changes(old.content if old else "", new.content if new else "", limit=3)
            shown = [f"+ {line}" for line in lines.added] + [f"- {line}" for line in lines.removed]
            notice = f"{self._authors(path, commits)} {verb} the required standard {self._alias}:{path}."
            self._result.notices.append(" ".join([notice, *shown])[:500])

    def _authors(self, path: str, commits: str) -> str:
        entry = self._library.catalogs[self._alias].entries.get(path)
        embedded = [note for note, _ in entry.embedded] if entry else []
        sources = [self._repository.prefix + note for note in (path, *embedded)]
        names = self._repository.git("log", "--format=%an", commits, "--", *sources).splitlines()
        return ", ".join(dict.fromkeys(names)) or "The team"


def _message(edit: TreeEdit) -> str:
    if not edit:
        return "Merge the team's changes"
    if len(edit) > 1:
        return f"Update {len(edit)} notes"
    return f"Update {min(edit).rpartition('/')[2].removesuffix('.md')}"


def fetch_quietly(library: Library, alias: str) -> None:
    """For a server: only ever fast-forward. A failure stays in the vault's sync state."""
    with suppress(PalaceError):
        for notice in Sync(library, alias).run(push=False).notices:
            leave_notice(library.journal, f"Palace: {notice}")
