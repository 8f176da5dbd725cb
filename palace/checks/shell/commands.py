"""Every command that a line would run, seen through wrappers, and matched against patterns."""

from functools import lru_cache

from palace.checks.shell import reader, tools
from palace.checks.shell.reader import UNKNOWN, Simple
from palace.globs import fits_name

_HARMLESS = ("--help", "-help", "--version", "--dry-run", "--abort")


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")
    return name.partition("@")[0] or name


def _spellings(table: dict[str, str], *keys: str) -> dict[str, str]:
    return {pair.partition("=")[0]: pair.partition("=")[2] for key in keys for pair in table.get(key, "").split()}


class Command:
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
        self._read_arguments()

    def __str__(self) -> str:
        shown = (word if word and " " not in word and "\n" not in word else repr(word) for word in self.words)
        return " ".join(shown).replace(UNKNOWN, "…").replace("\\x00", "…")

    @property
    def subcommand(self) -> str:
        return "".join(self.operands[:1])

    def _read_arguments(self) -> None:
        arguments = iter(self.words[1:])
        for word in arguments:
            if word == "--":
                self.operands += arguments
            elif word.startswith("-") and word != "-":
                keys = (self.family, f"{self.family} {self.subcommand}")
                # git's own -c and -C stop at its subcommand.
                own = keys[1:] if self.family == "git" and self.operands else keys
                valued = [option for key in own for option in tools.VALUED.get(key, "").split()]
                usual = _spellings(tools.FLAG_SPELLINGS, *keys)
                for name, value in self._split_option(word, valued):
                    given = next(arguments, "") if value is None and name in valued else value
                    values = self.options.setdefault(usual.get(name, name), [])
                    values += [] if given is None else [given]
            elif not (self.family == "cargo" and word.startswith("+")):
                usual = {} if self.operands else _spellings(tools.SUBCOMMAND_SPELLINGS, self.family)
                self.operands.append(usual.get(word, word))
                self.leading += not self.options
        if self.family == "git" and self.subcommand == "push":
            if any(each.startswith("+") for each in self.operands):
                self.options.setdefault("--force", [])
            if any(each.startswith(":") for each in self.operands):
                self.options.setdefault("--delete", [])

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
            fed_by = self.source.fed_by
            return bool(fed_by and self.fits(last) and any(each.fits(feeder) for each in _unwrap(fed_by, 0)))
        wanted = parse_pattern(pattern)
        if wanted.program == "*":
            return self.family not in tools.TEXT_TOOLS and self.fits(self.family + pattern[1:])
        if wanted.program not in (self.program, self.family):
            return False
        operands = self.operands
        if self.family in ("npm", "pnpm", "yarn") and _script_name(self) and _script_name(self) == _script_name(wanted):
            # `npm run test` is `npm test`.
            operands = ["run"] * (wanted.subcommand == "run") + operands[self.subcommand == "run" :]
        ordered = 0 if self.family in tools.NO_SUBCOMMAND else min(wanted.leading, 1 if self.family == "git" else 2)
        loose = operands[ordered:] + [value for name in wanted.options for value in self.options.get(name, ())]
        return (
            len(operands) >= ordered
            and all(map(_same_operand, operands, wanted.operands[:ordered]))
            and all(any(_same_operand(own, each) for own in loose) for each in wanted.operands[ordered:])
            and all(self._has_option(name, values) for name, values in wanted.options.items())
        )

    def _has_option(self, name: str, values: list[str]) -> bool:
        if name not in self.options:
            return False
        return all(any(_same_operand(own, each) for own in self.options[name] or self.operands) for each in values)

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
        operands -= not words[at].startswith("-") and operands > 0
        at += 1 + (words[at] in valued.split())
    return words[at:]


def _wrapped(command: Command) -> list[list[str]]:
    """The commands that this one runs from its own arguments."""
    words, family = command.words, command.family
    if family in ("python", "py") and (at := next((at for at, word in enumerate(words) if word.startswith("-m")), 0)):
        module = [words[at][2:]] * (words[at] != "-m") + words[at + 1 :]
        return [module] if all(word.startswith("-") for word in words[1:at]) else []
    if family in ("pnpm", "yarn") and command.subcommand in tools.NODE_PROGRAMS:
        return [words[words.index(command.subcommand) :]]
    if family == "env" and words[1:2] == ["-S"]:
        return [" ".join(words[2:]).split()]
    if family in tools.SHELLS and "-c" not in command.options and "-n" not in command.options and command.operands:
        return [words[words.index(command.operands[0]) :]]  # A script.
    if family == "find":
        starts = [at + 1 for at, word in enumerate(words) if word in ("-exec", "-execdir", "-ok")][:20]
        ends = [at for at, word in enumerate(words) if word in (";", "+")] + [len(words)]
        return [words[start : min(end for end in ends if end >= start)] for start in starts]
    if family == "command" and words[1:2] in (["-v"], ["-V"], ["-pv"], ["-pV"]):
        return []
    for length in (3, 2, 1):
        if known := tools.WRAPPERS.get(" ".join([family, *words[1:length]])):
            return [_after_options(words[length:], *known)]
    return []


def _script(command: Command) -> str | None:
    """Shell text that this command runs."""
    if command.family == "eval":
        return " ".join(command.words[1:])
    if command.family not in tools.SHELLS:
        return None
    if "-c" in command.options:
        return next((each for each in command.operands if each != "pipefail"), None)
    source = command.source
    return None if command.operands else source.stdin or (source.fed_by.printed() if source.fed_by else None)


def _unwrap(
    simple: Simple, depth: int, wrapper: Command | None = None, words: list[str] | None = None
) -> list[Command]:
    if depth > reader.MAX_NESTING:
        raise reader.Unparsable(f"it nests deeper than the limit of {reader.MAX_NESTING}")
    command = Command(words or simple.words, simple, wrapper)
    command.decisive = True
    found = [command]
    for inner in filter(None, _wrapped(command)):
        found += _unwrap(simple, depth + 1, command, inner)
    if script := _script(command):
        found += commands_in(script, simple.folder, depth + 1, command)
    return found


def commands_in(line: str, folder: str = "", depth: int = 0, wrapper: Command | None = None) -> list[Command]:
    """Wrappers and what they wrap, in order. Raises `Unparsable`."""
    simples = reader.read(line, folder, depth)
    found = []
    for simple, decisive in zip(simples, _decisive(simples), strict=True):
        for command in _unwrap(simple, depth, wrapper):
            command.decisive = command.decisive and decisive
            found.append(command)
    return found


def _decisive(simples: list[Simple]) -> list[bool]:
    """For each command: does the line's success prove that it ran and succeeded?"""
    settings = [word for simple in simples if simple.words[:1] == ["set"] for word in simple.words]
    carries = ("&&", "|") if "pipefail" in settings else ("&&",)
    exits_on_error = any(word[:1] == "-" and word[1:2] != "-" and "e" in word for word in settings)
    plain = [simple for simple in simples if not simple.conditional]
    proven, rest_proven = set(), True
    for at in reversed(range(len(plain))):
        then, before = plain[at].then, plain[at - 1].then if at else ""
        if plain[at] is simples[-1]:
            rest_proven = then in ("", ";", "\n")
        else:
            rest_proven = (then in carries and rest_proven) or (exits_on_error and then in (";", "\n"))
        if rest_proven and before != "||":
            proven.add(plain[at])
    return [simple in proven for simple in simples]


def only_reads(command: Command) -> bool:
    """Whether the command surely changes nothing."""
    options, family = command.options, command.family
    if any(not output.startswith("/dev/") for output in command.source.outputs):
        return False
    if family == "git":
        lists = command.subcommand in ("branch", "tag", "remote") and len(command.operands) == 1
        listed = command.operands[:2] in (["stash", "list"], ["stash", "show"], ["worktree", "list"])
        listed = listed or (command.subcommand == "config" and not options.keys().isdisjoint(("--get", "--list", "-l")))
        return (command.subcommand in tools.GIT_READERS or lists or listed) and "--output" not in options
    if family in ("xargs", "env", "time", "timeout", "command", "") or (family in tools.SHELLS and _script(command)):
        return True  # What it wraps is judged by itself.
    writes = {
        "sed": ("--in-place",),
        "sort": ("-o",),
        "tree": ("-o",),
        "rg": ("--pre",),
        "find": ("-delete", "-fprint"),
        "awk": ("-i",),
        "fd": ("-x", "-X", "--exec"),
    }
    if command.words[1:] in (["--version"], ["--help"]) or (family == "uniq" and len(command.operands) > 1):
        return family != "uniq"
    return family in tools.READERS and not any(option in options for option in writes.get(family, ()))
