"""The commit messages and the branches of a shell line, following git's state from command to command."""

import posixpath
from collections.abc import Callable, Iterator
from functools import partial

from palace.checks.shell.commands import Command
from palace.checks.shell.simple import UNKNOWN
from palace.checks.subjects import Branch, Commit
from palace.globs import fits_name

Lookup = Callable[[str], str | None]

_CREATING_OPTIONS = ("-b", "-B", "--orphan", "--create", "--force-create")
_BRANCH_KEEPERS = frozenset(["--force", "--track", "--no-track", "-q", "--move", "--copy"])
_FOLLOW_UPS = ("--fixup", "--squash")  # git writes their subject itself.
_MAKES_NO_COMMIT = ("--no-commit", "--squash", "--quit", "--skip")
_CATCHING_UP = ("pull", "merge", "rebase", "reset")
_NAMES_BEFORE_THE_BASE = {"branch": 2, "worktree": 3}
_LEAVES_FOR_ANOTHER = ("bisect", "symbolic-ref")
_CHECK_OUT_A_REQUEST = (["pr", "checkout"], ["mr", "checkout"], ["co"])


def unknown(_: str) -> None:
    return None


class Checkouts:
    """What is known of the repositories before the line runs: here, nothing. Folders are from where it starts."""

    def root_of(self, folder: str) -> str:
        return posixpath.normpath(folder)

    def branch_at(self, folder: str) -> str | None:
        return None

    def branch_named(self, folder: str, name: str) -> str | None:
        """The branch that checking this out would switch to."""
        return name

    def is_path(self, folder: str, name: str) -> bool:
        return name == "."

    def local_branches(self, folder: str) -> list[str]:
        return []

    def pushed_to(self, folder: str, branch: str) -> str:
        """The remote's branch, where a push names none."""
        return branch

    def why_stale(self, folder: str, base: str, has_fetched: bool) -> str:
        """How a new branch's base lags behind the remote's trunk. In an example, it does unless it was just fetched."""
        return "" if has_fetched and base.startswith("origin/") else f"{base} may be behind"


class _Heads:
    """The branch of each work tree, as the line has left it so far. None where that cannot be known."""

    def __init__(self, known: Checkouts) -> None:
        self.known = known
        self._history: dict[str, list[str | None]] = {}
        self._created: set[str] = set()

    def at(self, folder: str) -> str | None:
        if UNKNOWN in folder:
            return None
        history = self._history.get(self.known.root_of(folder))
        return history[-1] if history else self.known.branch_at(folder)

    def _move(self, command: Command, folder: str, branch: str | None) -> None:
        if UNKNOWN in folder:  # It may be any of them.
            self._history = {root: [None] for root in (*self._history, self.known.root_of(""))}
            return
        history = self._history.setdefault(self.known.root_of(folder), [self.at(folder)])
        history.append(None if command.source.conditional else branch)

    def follow(self, command: Command, created: str | None) -> None:
        folder, subcommand, names = command.folder, command.subcommand, command.operands[1:]
        self._created |= {created or ""}
        if command.family != "git":
            if command.operands[:2] in _CHECK_OUT_A_REQUEST or command.operands[:1] in _CHECK_OUT_A_REQUEST:
                self._move(command, folder, None)
        elif subcommand in ("checkout", "switch"):
            if created or not self._restores_files(command):
                self._move(command, folder, created or self._destination(command, names))
        elif subcommand == "worktree" and names[:1] == ["add"] and names[1:]:
            branch = self._destination(command, names[2:]) if names[2:] else posixpath.basename(names[1].rstrip("/"))
            self._move(command, command.locate(names[1]), None if command.has_option("--detach") else created or branch)
        elif subcommand == "branch" and created and command.has_option("--move"):
            if names[:-1] in ([], [self.at(folder)]):
                self._move(command, folder, created)
        elif subcommand in _LEAVES_FOR_ANOTHER or (subcommand == "rebase" and len(names) > 1) or created:
            self._move(command, folder, created if subcommand == "stash" else self._stays(command))

    def _stays(self, command: Command) -> str | None:
        return self.at(command.folder) if command.subcommand == "branch" else None

    def _restores_files(self, command: Command) -> bool:
        names = command.operands[1:]
        if command.subcommand == "switch" or command.has_option("--detach"):
            return False
        if len(names) != 1 or command.has_option("--patch", "--ours", "--theirs") or "--" in command.words[:-1]:
            return True
        return self.known.is_path(command.folder, names[0]) and not self._is_branch(command.folder, names[0])

    def _is_branch(self, folder: str, name: str) -> bool:
        return name in self._created or name in self.known.local_branches(folder)

    def _destination(self, command: Command, names: list[str]) -> str | None:
        if not names or command.has_option("--detach") or UNKNOWN in command.folder + names[0]:
            return None
        if command.has_option("--track"):
            return names[0].partition("/")[2]
        if names[0] == "-" and (history := self._history.get(self.known.root_of(command.folder))):
            return history[-2]
        return names[0] if names[0] in self._created else self.known.branch_named(command.folder, names[0])


def git_subjects(
    commands: list[Command],
    read: Lookup = unknown,
    known: Checkouts | None = None,
    concerns: Callable[[Command], bool] = bool,
) -> list[Commit | Branch]:
    """Those of the commands that it `concerns`. `read` gives a file's text."""
    found: list[Commit | Branch] = []
    heads = _Heads(known or Checkouts())
    acting = [command for command in commands if command.family in ("git", "gh", "glab") and not command.only_asks("")]
    last_write = max((at for at, command in enumerate(acting) if _writes_to_a_branch(command)), default=0)
    for at, command in enumerate(acting):
        created = _new_branch(command)
        if concerns(command):
            if created and not _tracks(command, created):
                found.append(Branch(created, "create", partial(_why_stale, command, acting[:at], heads.known)))
            found += _branches_written(command, heads) if _writes_to_a_branch(command) else []
            found += [Commit(_message(command, commands, read))] if _gives_message(command) else []
        if at < last_write:  # Following a checkout may mean asking git.
            heads.follow(command, created)
    return [subject for subject in found if not (isinstance(subject, Branch) and UNKNOWN in subject.name)]


def _new_branch(command: Command) -> str | None:
    names = command.operands[1:]
    if command.family != "git":
        return None
    if command.subcommand in ("checkout", "switch", "worktree"):
        return next((name for option in _CREATING_OPTIONS for name in command.options.get(option, ())), None)
    if command.subcommand == "branch" and names and command.options.keys() <= _BRANCH_KEEPERS:
        return names[-1] if command.has_option("--move", "--copy") else names[0]
    return names[1] if command.operands[:2] == ["stash", "branch"] and names[1:] else None


def _why_stale(command: Command, earlier: list[Command], known: Checkouts) -> str:
    done = {other.subcommand for other in earlier}
    takes_no_base = command.has_option("--move", "--copy", "--orphan") or command.subcommand == "stash"
    if takes_no_base or not done.isdisjoint(_CATCHING_UP):
        return ""
    names = command.operands[_NAMES_BEFORE_THE_BASE.get(command.subcommand, 1) :]
    visited = [other.operands[-1] for other in earlier if other.subcommand in ("checkout", "switch")]
    base = next(iter([*names, *visited[-1:]]), "HEAD")
    return "" if UNKNOWN in base + command.folder else known.why_stale(command.folder, base, "fetch" in done)


def _tracks(command: Command, created: str) -> bool:
    """`dev` from `origin/dev` is somebody else's name."""
    sources = command.operands[3:] if command.subcommand == "worktree" else command.operands[1:]
    return any(name.endswith(f"/{created}") for name in sources)


def _writes_to_a_branch(command: Command) -> bool:
    if command.family != "git":
        return False
    if command.subcommand in ("merge", "cherry-pick", "revert", "am"):
        return not command.has_option(*_MAKES_NO_COMMIT)
    return command.subcommand in ("commit", "push")


def _branches_written(command: Command, heads: _Heads) -> list[Branch]:
    current = heads.at(command.folder)
    if command.subcommand == "push":
        return [Branch(name, "push") for name in _pushed(command, current, heads.known) if name]
    merged = command.operands[1:] if command.subcommand == "merge" else ["work"]
    catches_up = all(name.endswith(f"/{current}") or name in ("@{u}", "@{upstream}", "FETCH_HEAD") for name in merged)
    return [Branch(current, "commit")] if current and not catches_up else []


def _pushed(command: Command, current: str | None, known: Checkouts) -> Iterator[str | None]:
    refspecs = command.operands[2:]
    if command.has_option("--all", "--mirror"):
        refspecs = ["*"]
    elif not refspecs and current and "--tags" not in command.options:
        yield known.pushed_to(command.folder, current)
    for refspec in refspecs:
        target = refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/").removeprefix("heads/")
        if "*" in target:
            yield from (name for name in known.local_branches(command.folder) if fits_name(name, target))
        else:
            yield current if target in ("HEAD", "@") else target


def _gives_message(command: Command) -> bool:
    is_commit = command.family == "git" and command.subcommand in ("commit", "commit-tree")
    return is_commit and command.has_option("--message", "--file") and not command.has_option(*_FOLLOW_UPS)


def text_of_file(path: str, command: Command, line: list[Command], read: Lookup) -> str | None:
    """What a file that the command reads will hold by then; None if only running the line would tell."""
    if path in ("-", "/dev/stdin"):
        return command.source.input()
    writer = next((other.source for other in line if path in other.source.outputs), None)
    return writer.printed() if writer else read(command.locate(path))


def _message(command: Command, line: list[Command], read: Lookup) -> str | None:
    from_files = [text_of_file(path, command, line, read) for path in command.options.get("--file", ())]
    paragraphs = [*command.options.get("--message", ()), *from_files]
    if any(paragraph is None or UNKNOWN in paragraph for paragraph in paragraphs):
        return None
    given = command.options.get("--trailer", ())
    trailers = [trailer if ":" in trailer else trailer.replace("=", ": ", 1) for trailer in given]
    if "--signoff" in command.options:
        trailers.append("Signed-off-by: the committer")
    return "\n\n".join(paragraph.strip("\n") for paragraph in [*paragraphs, "\n".join(trailers)] if paragraph)
