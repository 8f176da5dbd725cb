"""Every command that a line would run, seen through wrappers, and matched against patterns."""

import posixpath
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

from palace.checks.shell import reader, tools
from palace.checks.shell.reader import UNKNOWN, Simple
from palace.checks.subjects import Subject
from palace.globs import fits_name, matches

_HARMLESS = ("--help", "-help", "--version", "--dry-run", "--abort")


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")
    return name.partition("@")[0] or name


def _spellings(table: dict[str, str], *keys: str) -> dict[str, str]:
    return {pair.partition("=")[0]: pair.partition("=")[2] for key in keys for pair in table.get(key, "").split()}


class Command(Subject):
    """A program with its operands and its options in their usual spelling."""

    def __init__(self, words: list[str], source: Simple | None = None, wrapper: "Command | None" = None) -> None:
        self.words = words
        self.source = source or Simple("", False)
        self.wrapper = wrapper
        self.program = program_name(words[0]) if words else ""
        self.family = self.program.rstrip("0123456789.") or self.program  # pip3 is pip.
        self.operands: list[str] = []
        self.options: dict[str, list[str]] = {}
        self.leading = 0  # How many operands come before the first option.
        self.decisive = False  # The whole line cannot succeed unless this does.
        self.decisive_within = False  # Its simple command cannot.
        self.neighbours: list[Simple] = []  # The simple commands of its own script.
        self.line = ""  # That script, as it was typed.
        self._read_arguments()

    def __str__(self) -> str:
        shown = (word if word and " " not in word and "\n" not in word else repr(word) for word in self.words)
        return " ".join(shown).replace(UNKNOWN, "…").replace("\\x00", "…")

    @property
    def subcommand(self) -> str:
        return "".join(self.operands[:1])

    @property
    def folder(self) -> str:
        """Where it runs, from where the line starts."""
        moved = self.options.get("-C", []) if self.family == "git" and self.words[1:2] == ["-C"] else []
        return posixpath.join(self.source.folder, *moved[:1])

    def locate(self, path: str) -> str:
        """A path that it names, from where the line starts."""
        return path if path.startswith("~") else posixpath.join(self.folder, path)

    def is_palace(self, subcommand: str) -> bool:
        return self.program == "palace" and self.subcommand == subcommand

    def has_option(self, *names: str) -> bool:
        return not self.options.keys().isdisjoint(names)

    def triggers(self) -> set[str]:
        return {"command", f"command {self.program}", f"command {self.family}"}

    def as_read(self) -> str:
        flags = [f"{name}={values[-1]}" if values else name for name, values in self.options.items()]
        return f"the program `{self.program}` with the arguments {self.operands} and the flags {flags}".replace(
            "\\x00", "…"
        )

    def reaches(self, globs: list[str], locate: Callable[[str], str | None] = posixpath.normpath) -> bool:
        """Whether it runs in, or names, a folder or file that fits."""
        named = (".", *self.operands, *(value for values in self.options.values() for value in values))
        paths = filter(None, (locate(posixpath.join(self.source.folder, name)) for name in named[:50]))
        return bool(globs) and any(matches(path, globs) or matches(path + "/", globs) for path in paths)

    def runs_only_after(self) -> list[Simple]:
        """The simple commands that have succeeded if this one runs at all."""
        proven = []
        for level in self.chain():
            if level.source in level.neighbours:
                up_to_it = level.neighbours[: level.neighbours.index(level.source) + 1]
                proven += _proven(up_to_it, last_runs=True)[:-1]
        return proven

    def lacks(self, arguments: list[str]) -> list[str]:
        """Those of these flags and arguments that it does not carry, in any spelling."""
        return [argument for argument in arguments if not self._carries(parse_pattern(f"x {argument}").words[1:])]

    def _carries(self, words: list[str]) -> bool:
        subcommands = self.operands[: min(self.leading, 2)]  # They decide what a short flag means.
        wanted = Command([self.program, *subcommands, *words])
        loose = self.operands + [value for values in self.options.values() for value in values]
        operands_held = all(
            any(_same_operand(own, operand) for own in loose) for operand in wanted.operands[len(subcommands) :]
        )
        return operands_held and all(self._has_values(name, values) for name, values in wanted.options.items())

    def script(self) -> str | None:
        """Shell text that it runs."""
        if self.family == "eval":
            return " ".join(self.words[1:])
        if self.family not in tools.SHELLS:
            return None
        if "-c" in self.options:
            return next((operand for operand in self.operands if operand != "pipefail"), None)
        return None if self.operands else self.source.input()

    def _read_arguments(self) -> None:
        arguments = iter(self.words[1:])
        for word in arguments:
            if word == "--":
                self.operands += arguments
            elif word.startswith("-") and word != "-":
                self._read_option(word, arguments)
            elif not (self.family == "cargo" and word.startswith("+")):
                usual = {} if self.operands else _spellings(tools.SUBCOMMAND_SPELLINGS, self.family)
                self.operands.append(usual.get(word, word))
                if not self.options:
                    self.leading += 1
        if self.family == "git" and self.subcommand == "push":
            for sign, option in (("+", "--force"), (":", "--delete")):
                if any(refspec.startswith(sign) for refspec in self.operands):
                    self.options.setdefault(option, [])

    def _read_option(self, word: str, following: Iterator[str]) -> None:
        keys = (self.family, f"{self.family} {self.subcommand}", " ".join([self.family, *self.operands[:2]]))
        # git's own -c and -C stop at its subcommand.
        own = keys[1:] if self.family == "git" and self.operands else keys
        valued = [option for key in own for option in tools.VALUED.get(key, "").split()]
        usual = _spellings(tools.FLAG_SPELLINGS, *keys)
        for name, value in self._split_option(word, valued):
            values = self.options.setdefault(usual.get(name, name), [])
            if value is not None:
                values.append(value)
            elif name in valued:
                values += islice(following, 1)

    def _split_option(self, word: str, valued: list[str]) -> list[tuple[str, str | None]]:
        name, equals, value = word.partition("=")
        if word.startswith("--") or self.family in tools.LONG_WITH_ONE_DASH:
            return [(name, value if equals else None)]
        options: list[tuple[str, str | None]] = []
        for at, letter in enumerate(word[1:40], 2):
            if f"-{letter}" in valued or not word[at : at + 1].isalnum():
                return [*options, (f"-{letter}", word[at:].removeprefix("=") or None)]
            options.append((f"-{letter}", None))
        return options

    def fits(self, pattern: str) -> bool:
        """Whether it runs the pattern's program with at least the pattern's subcommands, flags and arguments."""
        feeder, _, last = pattern.rpartition(" | ")
        if feeder:
            feeding = _unwrap(self.source.fed_by, 0) if self.source.fed_by else []
            return self.fits(last) and any(command.fits(feeder) for command in feeding)
        wanted = parse_pattern(pattern)
        if wanted.program == "*":
            return self.family not in tools.TEXT_TOOLS and self.fits(self.family + pattern[1:])
        return (
            wanted.program in (self.program, self.family)
            and self._has_operands(wanted)
            and all(self._has_values(name, values) for name, values in wanted.options.items())
        )

    def _has_operands(self, wanted: "Command") -> bool:
        operands = self.operands
        if self.family in ("npm", "pnpm", "yarn") and _script_name(self) and _script_name(self) == _script_name(wanted):
            # `npm run test` is `npm test`.
            operands = operands[1:] if self.subcommand == "run" else operands
            operands = ["run", *operands] if wanted.subcommand == "run" else operands
        ordered = min(wanted.leading, self._subcommand_depth())
        loose = operands[ordered:] + [value for name in wanted.options for value in self.options.get(name, ())]
        return (
            len(operands) >= ordered
            and all(map(_same_operand, operands, wanted.operands[:ordered]))
            and all(any(_same_operand(own, operand) for own in loose) for operand in wanted.operands[ordered:])
        )

    def _subcommand_depth(self) -> int:
        if self.family in tools.NO_SUBCOMMAND:
            return 0
        return 1 if self.family == "git" else 2

    def _has_values(self, option: str, values: list[str]) -> bool:
        if option not in self.options:
            return False
        return all(any(_same_operand(own, value) for own in self.options[option] or self.operands) for value in values)

    def only_asks(self, pattern: str) -> bool:
        """`--help` and dry runs do nothing that a ban is about, unless it names them."""
        if self.program == "git" and self.operands[:2] in (["stash", "list"], ["stash", "show"]):
            return self.operands[1] not in pattern
        asked = (flag for flag in _HARMLESS if self.options.get(flag, ["none"]) != ["none"])
        return any(flag not in pattern and (flag != "--version" or not self.operands) for flag in asked)

    def chain(self) -> list["Command"]:
        return [self, *self.wrapper.chain()] if self.wrapper else [self]


def _script_name(command: Command) -> str:
    return "".join(command.operands[1:2]) if command.subcommand == "run" else command.subcommand


def _same_operand(own: str, wanted: str) -> bool:
    if wanted.isdigit() and own.isdigit():
        return own.lstrip("0") == wanted.lstrip("0")
    if wanted.isupper():
        own = own.upper()
    if wanted == "*":
        return own == "*"
    return fits_name(own.rstrip("/") or own, wanted.rstrip("/") or wanted)


@lru_cache(maxsize=4096)
def parse_pattern(pattern: str) -> Command:
    found = reader.read(pattern)
    return Command(found[-1].words if found else [])


def _after_options(words: list[str], valued: str, operands: int) -> list[str]:
    at = 0
    while at < len(words) and (words[at].startswith("-") or "=" in words[at] or operands):
        if words[at] == "--":
            return words[at + 1 :]
        if operands and not words[at].startswith("-"):
            operands -= 1
        at += 2 if words[at] in valued.split() else 1
    return words[at:]


def _python_module(words: list[str]) -> list[str]:
    for at, word in enumerate(words[1:], 1):
        if word == "-m":
            return words[at + 1 :]
        if word.startswith("-m"):
            return [word[2:], *words[at + 1 :]]
        if not word.startswith("-"):
            break
    return []


def _run_by_find(words: list[str]) -> list[list[str]]:
    starts = [at + 1 for at, word in enumerate(words) if word in ("-exec", "-execdir", "-ok")][:20]
    ends = [at for at, word in enumerate(words) if word in (";", "+")] + [len(words)]
    return [words[start : min(end for end in ends if end >= start)] for start in starts]


def _wrapped(command: Command) -> list[list[str]]:
    """The commands that this one runs from its own arguments."""
    words, family = command.words, command.family
    if family in ("python", "py"):
        return [_python_module(words)]
    if family in ("pnpm", "yarn") and command.subcommand in tools.NODE_PROGRAMS:
        return [words[words.index(command.subcommand) :]]
    if family == "env" and words[1:2] == ["-S"]:
        return [" ".join(words[2:]).split()]
    if family in tools.SHELLS and command.operands and not command.has_option("-c", "-n"):
        return [words[words.index(command.operands[0]) :]]  # A script.
    if family == "find":
        return _run_by_find(words)
    if family == "command" and words[1:2] in (["-v"], ["-V"], ["-pv"], ["-pV"]):
        return []
    for length in (3, 2, 1):
        if known := tools.WRAPPERS.get(" ".join([family, *words[1:length]])):
            return [_after_options(words[length:], *known)]
    return []


def _unwrap(
    simple: Simple, depth: int, wrapper: Command | None = None, words: list[str] | None = None
) -> list[Command]:
    if depth > reader.MAX_NESTING:
        raise reader.Unparsable(f"it nests deeper than the limit of {reader.MAX_NESTING}")
    command = Command(words or simple.words, simple, wrapper)
    command.decisive = command.decisive_within = True
    found = [command]
    for inner in filter(None, _wrapped(command)):
        found += _unwrap(simple, depth + 1, command, inner)
    if script := command.script():
        found += commands_in(script, simple.folder, depth + 1, command)
    return found


def commands_in(line: str, folder: str = "", depth: int = 0, wrapper: Command | None = None) -> list[Command]:
    """Wrappers and what they wrap, in order. Raises `Unparsable`."""
    simples = reader.read(line, folder, depth)
    found, proven = [], set(_proven(simples, last_runs=False))
    for simple in simples:
        for command in _unwrap(simple, depth, wrapper):
            if command.source is simple:
                command.neighbours, command.line = simples, line
            command.decisive_within = command.decisive
            command.decisive = command.decisive and simple in proven
            found.append(command)
    return found


def _proven(simples: list[Simple], last_runs: bool) -> list[Simple]:
    """Those that ran and succeeded, if the line does; or, with `last_runs`, if it gets as far as its last command."""
    settings = [word for simple in simples if simple.words[:1] == ["set"] for word in simple.words]
    carries = ("&&", "|") if "pipefail" in settings else ("&&",)
    exits_on_error = any(word[:1] == "-" and word[1:2] != "-" and "e" in word for word in settings)
    plain = [simple for simple in simples if not simple.conditional or (last_runs and simple is simples[-1])]
    proven, rest_proven = list[Simple](), True
    for at in reversed(range(len(plain))):
        then, before = plain[at].then, plain[at - 1].then if at else ""
        if plain[at] is simples[-1]:
            rest_proven = last_runs or then in ("", ";", "\n")
        elif last_runs and then == "|" and len(proven) == len(plain) - at - 1 and plain[at + 1] is simples[-1]:
            continue  # It only feeds the last command, so what came before it still counts.
        else:
            rest_proven = (then in carries and rest_proven) or (exits_on_error and then in (";", "\n"))
        if rest_proven and (before != "||" or (last_runs and plain[at] is simples[-1])):
            proven.append(plain[at])
    return proven[::-1]
