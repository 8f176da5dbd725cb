"""Ask git what has changed in a repository since Palace last looked, and whose change that is."""

import os
from collections.abc import Callable

from palace import files
from palace.checks.shell.commands import Command
from palace.conversation.state import Conversation
from palace.enforcement import baseline, hands
from palace.enforcement.baseline import Baseline, Before
from palace.enforcement.ledger import Change, Ledger, stamp_of
from palace.git import Git, GitFailed
from palace.journal import clock, slots

_MAX_CHANGES = 500


class Survey:
    def __init__(
        self,
        conversation: Conversation,
        program_running_at: Callable[[float], float | None],
        commands: list[Command],
        at: float,
    ) -> None:
        """`commands` are those of a call that began just after the last look, and `at` is its count."""
        self._conversation, self._ledger = conversation, Ledger(conversation)
        self._program_running_at, self._at = program_running_at, at
        self._words = hands.written_words(commands) if any(map(hands.writes_unnamed_files, commands)) else set()
        self._deletes = any(map(hands.deletes_unnamed_files, commands))
        self._brings_work = any(map(hands.brings_work, commands))

    def look(self, root: str, unseen: Baseline | None = None) -> list[str]:
        """Returns the files that changed. `unseen` is how the repository stood if Palace has not looked before."""
        conversation = self._conversation
        if not os.path.exists(os.path.join(root, ".git")):
            return []
        git, earlier = conversation.git(root), baseline.load(conversation.session, root) or unseen
        try:
            now = baseline.take(conversation.session, git, clock.tick(conversation.journal), earlier)
            changed = self._attribute(git, earlier, now) if earlier and not self._brings_work else []
        except GitFailed as error:
            baseline.drop(conversation.session, root)
            conversation.not_checked(f"what commands change in {root} is not checked: {error}.")
            return []
        for submodule in (path for path in now["files"] if os.path.exists(os.path.join(path, ".git"))):
            was_clean = earlier is not None and submodule not in earlier["files"]
            changed += self.look(
                submodule, Baseline(root=submodule, at=0, head="HEAD", files={}) if was_clean else None
            )
        if changed:
            slots.WORKED_IN.put(conversation.journal, conversation.session, root)
        return changed

    def _began_at(self, path: str) -> float | None:
        """The count of the program that was running when the file changed. With none, the change is the user's."""
        stamp = files.stamp(path) or files.stamp(os.path.dirname(path))
        if self._at:
            return self._at
        return self._program_running_at(stamp[1] / 1e9) if stamp else None

    def _is_news(self, path: str) -> bool:
        record = self._ledger.record_of(path)
        return not (os.path.isdir(path) or (record and record["stamp"] == stamp_of(path)))

    def _attribute(self, git: Git, earlier: Baseline, now: Baseline) -> list[str]:
        differing = baseline.differing(git, earlier, now)
        counts = {path: at for path in differing[: 10 * _MAX_CHANGES] if (at := self._began_at(path))}
        paths = list(filter(self._is_news, counts))
        if len(paths) > _MAX_CHANGES or len(differing) > 10 * _MAX_CHANGES:
            self._conversation.not_checked(
                f"{len(differing):,} files changed in {git.folder}, and only the first {_MAX_CHANGES} are checked. "
                "Add what is generated to .gitignore."
            )
        paths = paths[:_MAX_CHANGES]
        for path, before in zip(paths, baseline.as_they_were(git, earlier, paths), strict=True):
            self._note(path, before, counts[path], earlier["at"])
        return paths

    def _note(self, path: str, before: Before, at: float, since: float) -> None:
        record = self._ledger.record_of(path)
        lines = self._ledger.last_seen(path) if record and record["noted"] > since else before.lines
        if lines is None:
            self._conversation.not_checked(
                f"a change to {path} is not checked: it is one of over {baseline.MAX_FILES_READ} uncommitted files."
            )
            return
        change = Change(
            path,
            before.existed,
            lines,
            at,
            is_own_line=lambda line: not self._words.isdisjoint(hands.words_in(line)),
            is_own=self._deletes and not os.path.lexists(path),
        )
        self._ledger.note(change, since)
