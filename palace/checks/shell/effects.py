"""The files that a command touches, and whether it changes anything at all."""

import posixpath
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from palace.checks.shell import tools
from palace.checks.shell.commands import Command
from palace.checks.shell.simple import UNKNOWN, moved
from palace.checks.subjects import Moment

How = Literal["write", "delete", "stage", "read"]

_OPERANDS_ARE: dict[str, How] = {
    **dict.fromkeys(("tee", "touch", "truncate"), "write"),
    **dict.fromkeys(("rm", "rmdir", "unlink", "shred", "trash", "git rm"), "delete"),
    "git add": "stage",
}
_COPIERS = ("cp", "mv", "ln", "install", "git mv")
_VERBS: dict[str, Literal["create", "edit"]] = {
    "create": "create",
    "new": "create",
    "edit": "edit",
    "update": "edit",
    "pulls": "edit",
}
_MILESTONES: dict[str, Moment] = {"commit": "commit", "push": "push"}
_TRANSPARENT = ("xargs", "env", "time", "timeout", "command", "rtk", "")  # What they wrap is judged by itself.


class Touch(NamedTuple):
    path: str
    how: How


def touched(command: Command, is_folder: Callable[[str], bool]) -> Iterator[Touch]:
    """The files that the command names, from where the line starts."""
    is_outermost = not command.wrapper or command.wrapper.source is not command.source
    # The shell opens a redirection where it stands, whatever folder the program then works in.
    found = [Touch(moved(command.source.folder, path), "write") for path in command.source.outputs if is_outermost]
    named = _named(command, lambda path: is_folder(command.locate(path)))
    found += [Touch(command.locate(path), how) for path, how in named if path]
    return (touch for touch in found if not (UNKNOWN in touch.path or "{}" in touch.path or touch.path[:5] == "/dev/"))


def read_by(command: Command) -> Iterator[Touch]:
    """The files whose content the command would show, from where the line starts."""
    named = list(command.source.inputs)
    if command.family in tools.FILE_READERS:
        named += command.operands
    elif command.family in tools.FILTERING_READERS and not edits_in_place(command):
        has_script = command.has_option("-e", "--expression", "--regexp", "-f", "--files")
        named += command.operands if has_script else command.operands[1:]
    return (Touch(command.locate(path), "read") for path in named if path != "-" and UNKNOWN not in path)


def pull_request_verb(command: Command) -> Literal["create", "edit"] | None:
    if command.family not in ("gh", "glab") or command.only_asks(""):
        return None
    noun, verb = [*command.operands, "", ""][:2]
    if noun == "api" and command.has_option("--field", "--raw-field", "--input") and "GET" not in command.words:
        *_, parent, last = ["", *verb.split("/")]
        return "create" if last == "pulls" else _VERBS.get(parent)
    return _VERBS.get(verb) if noun in ("pr", "mr") else None


def repository_made(command: Command) -> str | None:
    """The folder of a new repository or worktree, from where the line starts."""
    subcommand, *names = command.operands or [""]
    if command.family != "git" or command.only_asks(""):
        return None
    if subcommand == "init":
        return command.locate(names[0] if names else ".")
    if subcommand == "clone" and names:
        return command.locate(names[1] if names[1:] else posixpath.basename(names[0].rstrip("/")).removesuffix(".git"))
    return command.locate(names[1]) if subcommand == "worktree" and names[:1] == ["add"] and names[1:] else None


def milestone_of(command: Command) -> Moment | None:
    """The moment that gates may come before."""
    if command.family != "git":
        return "pr" if pull_request_verb(command) == "create" else None
    if command.only_asks("") or command.has_option("--delete"):
        return None
    return _MILESTONES.get(command.subcommand)


def _named(command: Command, is_folder: Callable[[str], bool]) -> Iterator[Touch]:
    if command.only_asks(""):
        return
    program, operands = command.family, command.operands
    if program == "git" and "--cached" not in command.options:
        program, operands = f"git {command.subcommand}", operands[1:]
    if how := _OPERANDS_ARE.get(program):
        yield from (Touch(path, how) for path in operands)
    elif program in _COPIERS and operands:
        yield from _copied(command, operands, is_folder, moves=program.endswith("mv"))
    else:
        yield from (Touch(path, "write") for path in _outputs(command))


def _copied(command: Command, operands: list[str], is_folder: Callable[[str], bool], moves: bool) -> Iterator[Touch]:
    into = command.options.get("--target-directory", [])
    *sources, target = operands + into
    into_folder = into or len(sources) > 1 or target.endswith("/") or is_folder(target)
    for source in sources:
        name = posixpath.basename(source.rstrip("/"))
        yield Touch(posixpath.join(target, name) if into_folder else target, "write")
        if moves:
            yield Touch(source, "delete")


def _outputs(command: Command) -> list[str]:
    if edits_in_place(command):
        script_options = ("--expression", "-f") if command.family == "sed" else ("-e", "-E")
        paths = [operand for operand in command.operands if operand]  # BSD sed takes -i ''.
        return paths if command.has_option(*script_options) else paths[1:]
    if command.family == "dd":
        return [operand.removeprefix("of=") for operand in command.operands if operand.startswith("of=")]
    if command.family == "curl":
        return [path for path in command.options.get("--output", ()) if path != "-"]
    return []


def writes_through_links(command: Command) -> bool:
    """The others put a new file in the link's place."""
    return command.family not in ("mv", "ln", "install", "git") and not edits_in_place(command)


def edits_in_place(command: Command) -> bool:
    return {"sed": "--in-place", "perl": "-i"}.get(command.family) in command.options


def only_reads(command: Command) -> bool:
    """Whether the command surely changes nothing."""
    family = command.family
    if any(not output.startswith("/dev/") for output in command.source.outputs):
        return False
    if family == "git":
        return _git_only_reads(command) and "--output" not in command.options
    if family in _TRANSPARENT or (family in tools.SHELLS and command.script()):
        return True
    if family == "uniq":
        return len(command.operands) < 2  # A second operand is its output.
    if command.words[1:] in (["--version"], ["--help"]):
        return True
    return family in tools.READERS and not command.has_option(*tools.WRITING_OPTIONS.get(family, "").split())


def _git_only_reads(command: Command) -> bool:
    return command.subcommand in tools.GIT_READERS or bool(command.reading_forms())


def applies_a_patch(command: Command) -> bool:
    is_git_apply = command.family == "git" and command.subcommand == "apply"
    return is_git_apply or command.family in ("apply_patch", "applypatch", "patch")
