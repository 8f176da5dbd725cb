"""PowerShell's everyday commands, as the POSIX programs that do the same."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Word(NamedTuple):
    text: str | None  # None if it is only known once the line runs.
    posix: str
    statements: str = ""  # Those of a script block.

    @classmethod
    def of(cls, text: str) -> "Word":
        return cls(text, shlex.quote(text))

    @classmethod
    def joined(cls, pieces: list["Word"]) -> "Word":
        known = all(piece.text is not None for piece in pieces)
        text = "".join(piece.text or "" for piece in pieces) if known else None
        return cls(text, "".join(piece.posix for piece in pieces))


_NAMES = {
    "rm": "remove-item rm del erase ri rd rmdir",
    "cp": "copy-item cp copy cpi",
    "mv": "move-item mv move mi rename-item ren rni",
    "cd": "set-location cd chdir sl",
    "pushd": "push-location pushd",
    "popd": "pop-location popd",
    "grep": "select-string sls",
    "cat": "get-content cat gc type",
    "touch": "new-item ni",
    "tee": "set-content add-content ac out-file tee-object clear-content",
    "ls": "get-childitem ls dir gci get-item test-path resolve-path get-location get-command",
}
_PROGRAMS = {name: program for program, names in _NAMES.items() for name in names.split()}
_ONLY_PRINTING = frozenset("""
write-output write-host select-object select where-object where ? foreach-object % sort-object
measure-object format-table format-list out-string out-null out-host convertfrom-json convertto-json get-date
""".split())  # fmt: skip
_OPAQUE = frozenset("invoke-expression iex start-process saps start invoke-command icm start-job".split())
_PATH_PART = re.compile(r"^~|[*?]|[^*?]+")
_WRITERS = ("rm", "cp", "mv", "touch", "tee")
_RENAMING = ("rename-item", "ren", "rni")
_FLAGS = {"-recurse": "-r", "-force": "-f", "-whatif": "--dry-run", "-rf": "-rf", "-fr": "-fr"}
_SWITCHES = """
-confirm -verbose -debug -append -nonewline -noclobber -passthru -raw -wait -container -asbytestream -simplematch
-casesensitive -notmatch -quiet -list -allmatches -directory -hidden
""".split()
# The parameters that take a value which matters here, by what they give. Any other's value is skipped.
_ROLES = {
    **dict.fromkeys(("-path", "-literalpath", "-lp", "-pspath", "-filepath"), "path"),
    **dict.fromkeys(("-destination", "-newname"), "target"),
    **dict.fromkeys(("-filter", "-include", "-exclude"), "filter"),
    **dict.fromkeys(("-itemtype", "-type"), "type"),
    "-name": "name",
    "-pattern": "pattern",
}


class Program(NamedTuple):
    words: list[str]
    hides_its_files: bool = False  # It changes files that only a pipe, a filter or a variable names.


def _name(words: list[Word]) -> str:
    return (words[0].text or "").lower()


def is_opaque(words: list[Word]) -> bool:
    name = _name(words).removesuffix(".exe")
    return name in _OPAQUE or "]::" in name or any(word.text == "--%" for word in words)


def _in_full(given: str, names: Iterable[str]) -> str:
    """A parameter may be cut short, and written in any case."""
    return next((name for name in names if name.startswith(given.lower())), "")


def _paths_in(word: Word) -> list[str]:
    """A list of paths is written with commas."""
    if word.text is None:
        return [word.posix if "$(" in word.posix else word.posix.replace("'\\'", "/")]
    paths = filter(None, word.text.replace("\\", "/").split(","))
    return [
        "".join(part if part in ("*", "?", "~") else shlex.quote(part) for part in _PATH_PART.findall(path))
        for path in paths
    ]


def _with_lists_joined(words: list[Word]) -> list[Word]:
    """`a, b` is one value."""
    joined: list[Word] = []
    for word in words:
        is_next_item = joined and word.text and (joined[-1].text or "").endswith(",")
        joined.append(Word.joined([joined.pop(), word]) if is_next_item else word)
    return joined


def _parameters(words: list[Word]) -> dict[str, list[str]]:
    """Their values by role; also `flags`, and the `positional` ones."""
    found: dict[str, list[str]] = defaultdict(list)
    remaining = iter(_with_lists_joined(words))
    for word in remaining:
        given, _, attached = (word.text or "").partition(":")
        if not given.startswith("-") or given == "-":
            found["positional"] += _paths_in(word)
        elif flag := _in_full(given, _FLAGS):
            found["flags"] += [] if attached == "False" else [_FLAGS[flag]]
        elif not _in_full(given, _SWITCHES):
            value = Word.of(attached) if attached else next(remaining, Word.of(""))
            found[_ROLES.get(_in_full(given, _ROLES), "other")] += _paths_in(value)
    return found


def _operands(name: str, given: dict[str, list[str]]) -> list[str]:
    program, paths = _PROGRAMS[name], given["path"] + given["positional"] + given["target"]
    if program == "grep":
        return given["path"] + given["positional"][0 if given["pattern"] else 1 :]
    if program == "tee":
        return paths[:1]  # What follows the path is the content.
    if program == "touch" and given["name"]:
        return [posixpath.join(folder, given["name"][0]) for folder in paths or [""]]
    if name in _RENAMING and len(paths) == 2:
        return [paths[0], f"{paths[0]}/../{paths[1]}"]  # The new name is in the old one's folder.
    return paths


def _some_in(path: str) -> str:
    """A stand-in for the files that a filter picks in this folder."""
    return posixpath.join(posixpath.dirname(path) if "*" in path else path, "…")


def _as_cmdlet(name: str, words: list[Word]) -> Program:
    program, given = _PROGRAMS[name], _parameters(words)
    operands = _operands(name, given)
    if is_filtered := bool(given["filter"]) and program in ("rm", "cp", "mv"):
        sources = operands if program == "rm" else operands[:-1]
        operands = [*map(_some_in, sources), *operands[len(sources) :]]
    if program == "touch" and "directory" in (kind.strip("'").lower() for kind in given["type"]):
        return Program(["mkdir", *operands])
    if program == "grep":
        return Program(["grep", "pattern", *operands])
    too_few = len(operands) < (2 if program in ("cp", "mv") else 1)
    is_hidden = is_filtered or too_few or any("$" in operand for operand in operands)
    return Program([program, *given["flags"], *operands], program in _WRITERS and is_hidden)


def with_slashes(word: Word) -> str:
    """A backslash in a word with no space is a Windows path's."""
    is_path = word.text is not None and "\\" in word.text and not any(map(str.isspace, word.text))
    return shlex.quote(word.text.replace("\\", "/")) if word.text and is_path else word.posix


def as_program(words: list[Word]) -> Program:
    name, rest = _name(words), words[1:]
    inner = [word.posix for word in rest if word.text is None and "$(" in word.posix]
    if name in _ONLY_PRINTING:
        return Program(["echo", *inner])
    if name == "cd..":
        return Program(["cd", ".."])
    if name not in _PROGRAMS:
        # Windows finds a program whatever its case.
        return Program([shlex.quote(name.replace("\\", "/")) if name else words[0].posix, *map(with_slashes, rest)])
    cmdlet = _as_cmdlet(name, rest)
    # A substitution in a value that was left out still runs.
    left_out = [f"value={word}" for word in inner if word not in cmdlet.words]
    return cmdlet._replace(words=left_out + cmdlet.words)
