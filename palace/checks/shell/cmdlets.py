"""PowerShell's everyday commands, as the POSIX programs that do the same."""

import shlex
from typing import NamedTuple


class Word(NamedTuple):
    text: str | None  # None if it is only known once the line runs.
    posix: str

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
    "mv": "move-item mv move mi rename-item ren",
    "cd": "set-location cd chdir sl push-location pushd",
    "cat": "get-content cat gc type",
    "touch": "new-item ni",
    "tee": "set-content add-content ac out-file tee-object clear-content",
    "ls": "get-childitem ls dir gci get-item test-path resolve-path get-location get-command",
}
_PROGRAMS = {name: program for program, names in _NAMES.items() for name in names.split()}
_ONLY_PRINTING = frozenset("""
write-output write-host select-object select select-string sls where-object where ? foreach-object % sort-object
measure-object format-table format-list out-string out-null out-host convertfrom-json convertto-json get-date
""".split())  # fmt: skip
_OPAQUE = frozenset("invoke-expression iex start-process saps start invoke-command icm start-job cmd".split())
_PATHS = ("-path", "-literalpath", "-filepath")
_TARGETS = ("-destination", "-newname")
_WITH_A_VALUE = """
-value -encoding -erroraction -itemtype -type -filter -include -exclude -totalcount -tail -first -last
-depth -inputobject
""".split()
_SWITCHES = {"-recurse": "-r", "-force": "-f", "-whatif": "--dry-run"}


def _name(words: list[Word]) -> str:
    return (words[0].text or "").lower()


def is_opaque(words: list[Word]) -> bool:
    name = _name(words).removesuffix(".exe")
    return name in (*_OPAQUE, "pwsh", "powershell") or "]::" in name or any(word.text == "--%" for word in words)


def _abbreviates(given: str, names: list[str] | tuple[str, ...]) -> bool:
    """A parameter may be cut short, and written in any case."""
    return any(name.startswith(given) for name in names)


def _paths_in(word: Word) -> list[str]:
    """A list of paths is written with commas."""
    return [path for path in word.posix.replace("'\\'", "/").replace("\\", "/").split(",") if path]


def _arguments(program: str, words: list[Word]) -> list[str]:
    switches, paths, targets = list[str](), list[str](), list[str]()
    remaining = iter(words)
    for word in remaining:
        given = (word.text or "").lower().partition(":")[0]
        if not given.startswith("-") or given == "-":
            paths += _paths_in(word)
        elif switch := next((short for name, short in _SWITCHES.items() if name.startswith(given)), None):
            switches.append(switch)
        elif given in ("-rf", "-fr"):
            switches.append(given)
        elif _abbreviates(given, _TARGETS):
            targets += _paths_in(next(remaining, Word.of("")))
        elif _abbreviates(given, _WITH_A_VALUE) and not _abbreviates(given, _PATHS):
            next(remaining, None)
    if program == "tee":
        return paths[:1]  # What follows the path is the content.
    return [*switches, *paths, *targets]


def with_slashes(word: Word) -> str:
    """A backslash in a word with no space is a Windows path's."""
    is_path = word.text is not None and "\\" in word.text and not any(map(str.isspace, word.text))
    return shlex.quote(word.text.replace("\\", "/")) if word.text and is_path else word.posix


def as_program(words: list[Word]) -> list[str]:
    name, rest = _name(words), words[1:]
    inner = [word.posix for word in rest if word.text is None and "$(" in word.posix]
    if name in _ONLY_PRINTING:
        return ["echo", *inner]
    if not (program := _PROGRAMS.get(name)):
        # Windows finds a program whatever its case.
        return [shlex.quote(name.replace("\\", "/")) if name else words[0].posix, *map(with_slashes, rest)]
    if program == "touch" and any((word.text or "").lower() == "directory" for word in rest):
        program = "mkdir"
    arguments = _arguments(program, rest)
    # A substitution in a value that was left out still runs.
    return [*(f"value={word}" for word in inner if word not in arguments), program, *arguments]
