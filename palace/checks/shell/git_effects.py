"""The commit messages and the branches of a shell line."""

from collections.abc import Callable

from palace.checks.shell.commands import Command
from palace.checks.shell.simple import UNKNOWN
from palace.checks.subjects import Branch, Commit

Lookup = Callable[[str], str | None]

_CREATING_OPTIONS = ("-b", "-B", "--orphan", "--create", "--force-create")
_BRANCH_KEEPERS = frozenset(["--force", "-t", "--track", "--no-track", "-q", "--move", "-M", "--copy", "-C", "-c"])
_FOLLOW_UPS = ("--fixup", "--squash")  # git writes their subject itself.


def unknown(_: str) -> None:
    return None


def git_subjects(commands: list[Command], read: Lookup = unknown, branch_at: Lookup = unknown) -> list[Commit | Branch]:
    """`read` gives a file's text, and `branch_at` the branch that a folder is on."""
    found: list[Commit | Branch] = []
    switched: dict[str, str] = {}
    for command in commands:
        if command.family != "git" or command.only_asks(""):
            continue
        folder, created = command.folder, _new_branch(command)
        if created and not _tracks(command, created):
            found.append(Branch(created, "create"))
        if destination := _switches_to(command, created):
            switched[folder] = destination
        elif command.subcommand in ("commit", "push"):
            current = switched.get(folder) or (None if UNKNOWN in folder else branch_at(folder))
            found += _branches_written(command, current)
        if command.subcommand == "commit" and _gives_message(command):
            found.append(Commit(_message(command, commands, read)))
    return [subject for subject in found if not (isinstance(subject, Branch) and UNKNOWN in subject.name)]


def _new_branch(command: Command) -> str | None:
    if command.subcommand in ("checkout", "switch", "worktree"):
        return next((name for option in _CREATING_OPTIONS for name in command.options.get(option, ())), None)
    names = command.operands[1:]
    if command.subcommand == "branch" and names and command.options.keys() <= _BRANCH_KEEPERS:
        return names[-1] if command.has_option("--move", "-M", "--copy") else names[0]
    return None


def _tracks(command: Command, created: str) -> bool:
    """`dev` from `origin/dev` is somebody else's name."""
    return command.subcommand != "worktree" and any(name.endswith(f"/{created}") for name in command.operands[1:])


def _switches_to(command: Command, created: str | None) -> str | None:
    names = command.operands[1:]
    if command.subcommand in ("checkout", "switch") and "--" not in command.words:
        return created or next(iter(names), None)
    renames_current = command.subcommand == "branch" and len(names) == 1 and command.has_option("--move", "-M")
    return created if renames_current else None


def _branches_written(command: Command, current: str | None) -> list[Branch]:
    if command.subcommand == "commit":
        return [Branch(current, "commit")] if current else []
    refspecs = command.operands[2:]
    if not refspecs and "--tags" not in command.options:
        refspecs = ["HEAD"]
    targets = [refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for refspec in refspecs]
    names = [current if target in ("HEAD", "@") else target for target in targets]
    return [Branch(name, "push") for name in names if name]


def _gives_message(command: Command) -> bool:
    return command.has_option("--message", "--file") and not command.has_option(*_FOLLOW_UPS)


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
