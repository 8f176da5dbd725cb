"""Keep a vault and its remote in step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from palace import spelling
from palace.conversation.state import leave_notice
from palace.errors import PalaceError
from palace.git import GitFailed
from palace.journal.records import SyncState
from palace.standards import history
from palace.standards.library import Library
from palace.sync.cloning import Refused, Unreachable, remote_failure
from palace.sync.committing import make_commit, past_pre_commit
from palace.sync.merging import Conflict, merge, merge_file
from palace.sync.offering import push_to_new_branch
from palace.sync.outgoing import confidential_changes, local_changes, refuse_unsafe, unpushed
from palace.sync.repository import Busy, Repository, Tree, TreeEdit, difference, edited
from palace.sync.status import note_failure, note_success
from palace.sync.work_tree import WorkTree
from palace.vault.write import Locked, locked

_PUSH_TRIES = 5
_NOTICE_CHARACTERS = 500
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
    branch: str = ""  # Where the changes were offered.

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
        self._own_commit = ""  # The one that this run made.

    def run(
        self,
        *,
        push: bool,
        on_new_files: Callable[[list[str]], object] = len,
        offer: Callable[[str], bool] | None = None,
    ) -> SyncResult:
        """With `offer`, the changes to the paths that it accepts go to a new branch, and not to the team's."""
        repository, journal, root = self._repository, self._library.journal, self._repository.vault.root
        self._by_the_user, wait = push, 60 if push else 0
        try:
            with locked(root, wait):
                self._work_tree.finish_move()
                repository.require_idle()
            if repository.branch:
                with repository.network_lock(wait):
                    if offer:
                        self._offer(offer)
                    else:
                        self._exchange(push and repository.vault.writable, on_new_files)
            else:
                self._result.state = "pinned"
        except Locked:
            raise  # Another Palace process is doing this very work.
        except Refused as error:
            note_success(journal, root, "current", "")  # The team's changes have arrived all the same.
            step = (
                "" if offer else " Your changes are kept here; `palace sync --branch` offers them for a pull request."
            )
            raise Refused(f"{error}{step}") from None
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
                repository.push(head, repository.upstream)
                return
            except GitFailed as error:
                if not tries_left or not any(words in str(error) for words in _LOST_RACE):
                    raise self._push_failure(error, head, theirs) from None

    def _push_failure(self, error: GitFailed, head: str, theirs: str | None) -> PalaceError:
        repository, failure = self._repository, remote_failure(f"push vault {self._alias!r}", error)
        if not isinstance(failure, Refused):
            return type(failure)(f"{failure} Your changes are committed locally.")
        if theirs and head == self._own_commit and repository.parents_of(head) == [theirs]:
            # That commit can never be pushed, so its changes become plain edits again.
            with locked(repository.vault.root, wait=30):
                self._work_tree.move(head, theirs, {}, {}, wanted=repository.tree(head))
        return failure

    def _offer(self, accepts: Callable[[str], bool]) -> None:
        repository, theirs = self._repository, self._repository.fetch()
        if not theirs:
            raise PalaceError(f"The remote of vault {self._alias!r} is empty. Run `palace sync` to start it.")
        with locked(repository.vault.root, wait=30):
            head = self._integrate(theirs, commits=False)
            committed, remote = repository.tree(head), repository.tree(theirs)
            ours = edited(committed, self._outgoing(head, theirs, committed))
            merged = merge(repository, self._base(head, theirs), ours, theirs).tree
        changes = difference(remote, merged)
        if edit := {path: entry for path, entry in changes.items() if accepts(path.removeprefix(repository.prefix))}:
            self._result.branch = push_to_new_branch(repository, theirs, edit, _message(edit))
            self._result.pushed = list(edit)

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
            try:
                return self._pull(head, theirs, local) if commits else self._follow(head, theirs)
            finally:
                self._announce(demands, f"{head}..{theirs}" if head else theirs)
        if not local:
            return head
        ours = edited(committed, local)
        self._work_tree.refuse_twins(ours)
        self._own_commit = make_commit(repository, ours, [head], _message(local))
        self._work_tree.move(head, self._own_commit, local, {})
        return self._own_commit

    def _outgoing(self, head: str | None, theirs: str | None, committed: Tree) -> TreeEdit:
        """The uncommitted changes that go to the team. Raises if anything in a push should not."""
        repository = self._repository
        if fault := repository.vault.settings_fault:
            raise PalaceError(f"{fault} Nothing was pushed, since that file says which notes are private.")
        chosen = local_changes(repository, self._work_tree, committed)
        local = past_pre_commit(repository, committed, chosen)
        standards = self._library.rulebook.standards
        active = {standard.path for standard in standards if standard.vault == self._alias and standard.active}
        staying = [path for path in repository.uncommitted(repository.prefix) if path not in chosen]
        self._result.held_back = sorted(active & {path.removeprefix(repository.prefix) for path in staying})
        versions = unpushed(repository, head, theirs) + list(edited({}, local).items())
        refuse_unsafe(repository, versions, repository.tree(theirs))
        return local

    def _base(self, head: str | None, theirs: str) -> str | None:
        if head and not (base := self._repository.git.maybe("merge-base", head, theirs)):
            raise PalaceError(f"Vault {self._alias!r} shares no history with its remote. Clone it again.")
        return base if head else None

    def _pull(self, head: str | None, theirs: str, local: TreeEdit) -> str:
        repository, base = self._repository, self._base(head, theirs)
        committed, remote = repository.tree(head), repository.tree(theirs)
        merged, conflicts, copies = merge(repository, base, edited(committed, local), theirs)
        self._work_tree.refuse_twins(merged)
        self._refuse_moving_code(list(difference(edited(committed, local), merged)), conflicts)
        private, private_merged = self._merge_private_edits(committed, merged)
        new = theirs
        if merged != remote:
            # Uncommitted changes go on top of the remote's; only the user's own commits need a merge.
            parents: list[str | None] = [theirs] if base == head else [head, theirs]
            new = self._own_commit = make_commit(repository, merged, parents, _message(difference(remote, merged)))
        layout = self._work_tree.entries(filter(_is_layout, merged), committed)
        self._move(head, new, {**local, **layout, **private}, copies, merged | layout | private_merged)
        self._result.conflicts += conflicts
        return new

    def _merge_private_edits(self, committed: Tree, incoming: Tree) -> tuple[Tree, Tree]:
        """The confidential files that the team has changed too: as they are now, and with the team's change.

        In a conflict the team's version would take the note's place, and what is written there next would be pushed.
        """
        repository = self._repository
        paths = [path for path in confidential_changes(repository) if incoming.get(path) != committed.get(path)]
        private = self._work_tree.entries(paths, committed)
        merged: Tree = {}
        for path, own in private.items():
            both = merge_file(repository, path, own, committed.get(path), incoming[path]) if path in incoming else None
            if not both:
                raise _private_conflict(path)
            merged[path] = both
        return private, merged

    def _follow(self, head: str | None, theirs: str) -> str | None:
        """Bring in the team's changes around the local ones, and commit nothing.

        The branch stays behind while it has commits of its own or a note is in conflict, so git still sees both.
        """
        repository, base = self._repository, self._base(head, theirs)
        committed, remote = repository.tree(head), repository.tree(theirs)
        notes = [
            path for path in repository.uncommitted(repository.prefix) if path in committed or path.endswith(".md")
        ]
        seen = self._work_tree.state_of([*notes, *difference(repository.tree(base), remote)], committed)
        ours = edited(committed, seen)
        merged, conflicts, _ = merge(repository, base, ours, theirs)
        clashing = [conflict.path for conflict in conflicts]
        wanted = edited(merged, {path: ours.get(path) for path in clashing + list(filter(_is_layout, ours))})
        clashing = [path for path in clashing if not _is_layout(path)]
        if any(conflict.copy and conflict.path not in ours for conflict in conflicts):
            wanted |= {path: entry for path, entry in ours.items() if path not in remote and path not in merged}
        if moved := [
            path for path in confidential_changes(repository) if path in seen and path in ours.keys() - wanted
        ]:
            raise _private_conflict(moved[0])
        self._work_tree.refuse_twins(wanted)
        self._refuse_moving_code(list(difference(ours, wanted)), conflicts)
        has_own_commits = base != head and merge(repository, base, committed, theirs)[:2] != (remote, [])
        new = head if clashing or has_own_commits else theirs
        self._move(head, new, seen, {}, wanted)
        if clashing:
            step = "Run `palace sync`" if repository.vault.writable else "Undo or move that edit"
            raise PalaceError(f"{clashing[0]} was edited here and on the remote, so it was not updated. {step}.")
        return new

    def _move(self, head: str | None, new: str | None, seen: TreeEdit, copies: Tree, wanted: Tree) -> None:
        repository = self._repository
        incoming = list(difference(edited(repository.tree(head), seen), wanted))
        for path in incoming:
            key = f"{self._alias}:{path.removeprefix(repository.prefix)}"
            history.explain_next_change(self._library.journal, key, "came by sync")
        if incoming or copies or new != head:
            self._work_tree.move(head, new, seen, copies, wanted)
        self._result.pulled += incoming

    def _refuse_moving_code(self, incoming: list[str], conflicts: list[Conflict]) -> None:
        """Files outside the vault are the user's code. They move only when the user asks, and only if untouched."""
        repository = self._repository
        if not (outside := {path for path in incoming if not path.startswith(repository.prefix)}):
            return
        touched = {*repository.uncommitted(), *(conflict.path for conflict in conflicts)}
        if not self._by_the_user or outside & touched:
            raise PalaceError(
                f"The remote also changed {min(outside)}, outside vault {self._alias!r}. Run `git pull` in "
                f"{repository.top}."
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
            self._result.notices.append(" ".join([notice, *shown])[:_NOTICE_CHARACTERS])

    def _authors(self, path: str, commits: str) -> str:
        entry = self._library.catalogs[self._alias].entries.get(path)
        embedded = [note for note, _ in entry.embedded] if entry else []
        sources = [self._repository.prefix + note for note in (path, *embedded)]
        return ", ".join(self._repository.authors(commits, sources)) or "The team"


def _private_conflict(path: str) -> PalaceError:
    return PalaceError(
        f"{path} is private here, and the team has changed or moved its own version, so nothing was synced. "
        "Rename your note, then sync again."
    )


def _is_layout(path: str) -> bool:
    """Obsidian's record of the open panes, and a file manager's, is each person's own, even if it was committed."""
    return "/.obsidian/workspace" in f"/{path}" or spelling.is_a_file_managers(path)


def _message(edit: TreeEdit) -> str:
    if not edit:
        return "Merge the team's changes"
    if len(edit) > 1:
        return f"Update {len(edit)} notes"
    return f"Update {min(edit).rpartition('/')[2].removesuffix('.md')}"


def fetch_quietly(library: Library, alias: str) -> None:
    """For a server: it never commits or pushes. A failure stays in the vault's sync state."""
    with suppress(PalaceError):
        for notice in Sync(library, alias).run(push=False).notices:
            leave_notice(library.journal, f"Palace: {notice}")
