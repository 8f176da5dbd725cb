"""The other subjects of a shell line: commit messages, branches, and the files that it touches."""

import posixpath
from collections.abc import Callable, Iterator

from palace.checks.shell.commands import Command
from palace.checks.shell.reader import UNKNOWN
from palace.checks.subjects import Branch, Commit

_CREATING_OPTIONS = ("-b", "-B", "--orphan", "--create", "--force-create")
_BRANCH_KEEPERS = frozenset(["--force", "-t", "--track", "--no-track", "-q", "--move", "-M", "--copy", "-C", "-c"])
_FOLLOW_UPS = frozenset(["--fixup", "--squash"])  # git writes their subject itself.
_WRITE_OPERANDS = frozenset(["tee", "touch", "truncate"])
_DELETE_OPERANDS = frozenset(["rm", "rmdir", "unlink", "shred", "trash"])


def _folder(command: Command) -> str:
    moved = command.options.get("-C", []) if command.family == "git" and command.words[1:2] == ["-C"] else []
    return posixpath.join(command.source.folder, *moved[:1])


def _place(command: Command, path: str) -> str:
    return path if path.startswith("~") else posixpath.join(_folder(command), path)


def touched(command: Command, is_folder: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Each (path, action) that the command names, from where the line starts: write, delete or stage."""
    for path, action in _named(command, lambda path: is_folder(_place(command, path))):
        place = _place(command, path)
        if path and UNKNOWN not in place and "{}" not in path and not place.startswith("/dev/"):
            yield place, action


def _named(command: Command, is_folder: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    program, operands, options = command.family, command.operands, command.options
    if not command.wrapper or command.wrapper.source is not command.source:
        yield from ((output, "write") for output in command.source.outputs)
    if command.only_asks(""):
        return
    if program == "git" and command.subcommand in ("rm", "mv", "add") and "--cached" not in options:
        program, operands = command.subcommand, operands[1:]
        if program == "add":
            yield from ((path, "stage") for path in operands)
    if program in _WRITE_OPERANDS or program in _DELETE_OPERANDS:
        yield from ((path, "write" if program in _WRITE_OPERANDS else "delete") for path in operands)
    elif edits_in_place(command):
        scripted = {"--expression", "-f", "-e", "-E"} & options.keys() - ({"-E"} if program == "sed" else set())
        paths = [operand for operand in operands if operand]  # BSD sed takes -i ''.
        yield from ((path, "write") for path in (paths if scripted else paths[1:]))
    elif program in ("cp", "mv", "ln", "install") and operands:
        into = options.get("--target-directory")
        *sources, target = operands + (into or [])
        folder = into or len(sources) > 1 or target.endswith("/") or is_folder(target)
        for source in sources:
            yield (
                posixpath.join(target, posixpath.basename(source.rstrip("/"))) if folder else target,
                "write",
            )
            if program == "mv":
                yield source, "delete"
    elif program == "dd":
        yield from ((each[3:], "write") for each in operands if each.startswith("of="))
    elif program == "curl":
        yield from ((path, "write") for path in options.get("--output", ()) if path != "-")


def edits_in_place(command: Command) -> bool:
    return {"sed": "--in-place", "perl": "-i"}.get(command.family) in command.options


def git_subjects(
    commands: list[Command], read: Callable[[str], str | None], branch_at: Callable[[str], str | None]
) -> list[Commit | Branch]:
    found: list[Commit | Branch] = []
    switched: dict[str, str] = {}
    for command in commands:
        if command.family != "git" or command.only_asks(""):
            continue
        folder, action = _folder(command), command.subcommand
        created = _new_branch(command)
        if created and not any(each.endswith(f"/{created}") for each in command.operands[1:] if action != "worktree"):
            found.append(Branch(created, "create"))  # `dev` from `origin/dev` is somebody else's name.
        if action in ("checkout", "switch") and "--" not in command.words and (created or command.operands[1:]):
            switched[folder] = created or command.operands[1]
        elif (
            action == "branch" and created and len(command.operands) == 2 and {"--move", "-M"} & command.options.keys()
        ):
            switched[folder] = created
        elif action in ("commit", "push"):
            current = switched.get(folder) or (None if UNKNOWN in folder else branch_at(folder))
            names = _pushed(command, current) if action == "push" else [current]
            found += [Branch(name, action) for name in names if name]
        if (
            action == "commit"
            and {"--message", "--file"} & command.options.keys()
            and not _FOLLOW_UPS & command.options.keys()
        ):
            found.append(Commit(_message(command, commands, read)))
    return [each for each in found if not (isinstance(each, Branch) and UNKNOWN in each.name)]


def _new_branch(command: Command) -> str | None:
    if command.subcommand in ("checkout", "switch", "worktree"):
        return next((name for option in _CREATING_OPTIONS for name in command.options.get(option, ())), None)
    names = command.operands[1:]
    if command.subcommand == "branch" and names and command.options.keys() <= _BRANCH_KEEPERS:
        return names[-1] if {"--move", "-M", "--copy"} & command.options.keys() else names[0]
    return None


def _pushed(command: Command, current: str | None) -> list[str | None]:
    refspecs = command.operands[2:]
    if not refspecs:
        return [] if "--tags" in command.options else [current]
    targets = [refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for refspec in refspecs]
    return [current if target in ("HEAD", "@") else target for target in targets]


def _message(command: Command, line: list[Command], read: Callable[[str], str | None]) -> str | None:
    paragraphs: list[str | None] = list(command.options.get("--message", ()))
    for path in command.options.get("--file", ()):
        source = command.source
        writer = next((each.source for each in line if path in each.source.outputs), None)
        if path in ("-", "/dev/stdin"):
            paragraphs.append(source.stdin or (source.fed_by.printed() if source.fed_by else None))
        else:
            paragraphs.append(writer.printed() if writer else read(_place(command, path)))
    trailers = [
        each.replace("=", ": ", 1) if ":" not in each else each for each in command.options.get("--trailer", ())
    ]
    trailers += ["Signed-off-by: the committer"] * ("--signoff" in command.options)
    if any(each is None or UNKNOWN in each for each in paragraphs):
        return None
    return "\n\n".join(each.strip("\n") for each in [*paragraphs, "\n".join(trailers)] if each)
