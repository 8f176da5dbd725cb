"""Every command that a line would run, seen through wrappers, and matched against patterns."""

import posixpath
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

from palace.checks.shell import launchers, reader, stand_ins, tools
from palace.checks.shell.simple import UNKNOWN, Simple, Unparsable, moved
from palace.checks.subjects import Subject
from palace.globs import fits_name, matches

_MAX_COMMANDS = 10_000
_HARMLESS = ("--help", "-help", "--version", "--dry-run", "--abort")
_CHANGING = ("--delete", "--unset", "--unset-all", "--unset-upstream", "--set-upstream-to", "-u", "--edit")
_GNU_ON_A_MAC = ("gsed", "ggrep", "gfind", "gxargs", "gtee", "gtouch", "gmake", "genv", "gcat", "gln", "gmv")
_WINDOWS_SHELLS = ("cmd", "powershell", "pwsh")


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")
    if name in _GNU_ON_A_MAC:
        return name.removeprefix("g")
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
        self.unchecked: list[str] = []  # What cannot be read off the script that it hands to another shell.
        # Where it works, from where the line starts.
        self.folder: str = wrapper.folder if wrapper and wrapper.source is source else self.source.folder
        self._read_arguments()
        self._add_implied_options()

    def __str__(self) -> str:
        shown = (word if word and " " not in word and "\n" not in word else repr(word) for word in self.words)
        return " ".join(shown).replace(UNKNOWN, "…").replace("\\x00", "…")

    @property
    def subcommand(self) -> str:
        return "".join(self.operands[:1])

    def locate(self, path: str) -> str:
        """A path that it names, from where the line starts."""
        return moved(self.folder, path)

    def is_palace(self, subcommand: str) -> bool:
        return self.program == "palace" and self.subcommand == subcommand

    def has_option(self, *names: str) -> bool:
        return not self.options.keys().isdisjoint(names)

    @property
    def names_no_manager(self) -> bool:
        """Whether it runs a package's script in the place of any manager."""
        return self.family in ("nr", "node")

    def triggers(self) -> set[str]:
        managers = tools.OWN_SUBCOMMANDS if self.names_no_manager else ()
        return {"command", *(f"command {name}" for name in (self.program, self.family, *managers))}

    def as_read(self) -> str:
        flags = [f"{name}={values[-1]}" if values else name for name, values in self.options.items()]
        return f"the program `{self.program}` with the arguments {self.operands} and the flags {flags}".replace(
            "\\x00", "…"
        )

    def reaches(self, globs: list[str], locate: Callable[[str], str | None] = posixpath.normpath) -> bool:
        """Whether it runs in, or names, a folder or file that fits."""
        named = (".", *self.operands, *(value for values in self.options.values() for value in values))
        paths = filter(None, (locate(self.locate(name)) for name in named))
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

    def launched(self) -> list[list[str]]:
        """The commands that it runs from its own arguments."""
        if self.family in tools.SHELLS and self.operands and not self.has_option("-c", "-n"):
            return [self.words[self.words.index(self.operands[0]) :]]  # A script.
        if self.family in stand_ins.TOOLS:
            return stand_ins.equivalents(self.family, self.operands, self.options)
        return launchers.launched(self.family, self.words, self.operands)

    @property
    def stands_for(self) -> str:
        """The tool, such as `gt`, whose command this one of git's only stands for; empty if it is run as it is."""
        return self.wrapper.family if self.wrapper and self.wrapper.family in stand_ins.TOOLS else ""

    def script(self) -> str | None:
        """Shell text that it runs."""
        if self.family == "eval":
            return " ".join(self.words[1:])
        if self.family == "nix-shell" and self.has_option("--run", "--command"):
            return self.words[-1]
        if self.family.lower() in _WINDOWS_SHELLS:
            from palace.checks.shell.windows_shells import handed_over

            line, self.unchecked = handed_over(self.family.lower(), self.words[1:], self.source.input())
            return line
        if self.family not in tools.SHELLS:
            return None
        if "-c" in self.options:
            return next((operand for operand in self.operands if operand != "pipefail"), None)
        return None if self.operands else self.source.input()

    def _read_arguments(self) -> None:
        arguments = iter(self.words[1:])
        for word in arguments:
            if word == "--":
                self.options["--"] = []
                self.operands += arguments
            elif word.startswith("-") and word != "-":
                self._read_option(word, arguments)
            elif not (self.family == "cargo" and word.startswith("+")):
                usual = {} if self.operands else _spellings(tools.SUBCOMMAND_SPELLINGS, self.family)
                self.operands.append(usual.get(word, word))
                if not self.options:
                    self.leading += 1

    def _add_implied_options(self) -> None:
        implied = []
        if setting := tools.IMPLIED_BY_SETTING.get(self.family):
            option, start, flag = setting
            implied += [flag for value in self.options.get(option, ()) if value.lower().startswith(start)]
        by_variable = tools.IMPLIED_BY_VARIABLE.get(self.family, {})
        assigned = self.source.assigned + (self.wrapper.words if self.wrapper else [])
        implied += [by_variable[word] for word in assigned if word in by_variable]
        if self.family == "git" and self.subcommand == "push":
            signs = {refspec[:1] for refspec in self.operands}
            implied += [flag for sign, flag in (("+", "--force"), (":", "--delete")) if sign in signs]
        if self.family == "git" and self.subcommand == "checkout" and "." in self.operands:
            implied.append("--")
        for flag in implied:
            self.options.setdefault(flag, [])

    def _read_option(self, word: str, following: Iterator[str]) -> None:
        keys = (self.family, f"{self.family} {self.subcommand}", " ".join([self.family, *self.operands[:2]]))
        # git's own -c and -C stop at its subcommand.
        own = keys[1:] if self.family == "git" and self.operands else keys
        valued = [option for key in own for option in tools.VALUED.get(key, "").split()]
        usual = _spellings(tools.FLAG_SPELLINGS, *keys)
        for name, value in self._split_option(word, valued):
            given = [value] if value is not None else list(islice(following, name in valued))
            for flag in usual.get(name, name).split(","):
                self.options.setdefault(flag, []).extend(given)
            is_its_own = len(self.operands) < (1 if self.family == "git" else 2) or self.family == "make"
            if given and is_its_own and name in tools.FOLDER_OPTIONS.get(self.family, "").split():
                self.folder = moved(self.folder, given[0])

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

    def fits(self, pattern: str, any_manager: bool = False) -> bool:
        """Whether it runs the pattern's program with at least the pattern's subcommands, flags and arguments.

        With `any_manager`, a package's script is the same whichever manager runs it.
        """
        feeder, _, last = pattern.rpartition(" | ")
        if feeder:
            feeding = _unwrap(self.source.fed_by, 0) if self.source.fed_by else []
            return self.fits(last) and any(command.fits(feeder) for command in feeding)
        wanted = parse_pattern(pattern)
        if wanted.program == "*" and self.family not in tools.TEXT_TOOLS:
            wanted = Command([self.family, *wanted.words[1:]])
        own_script, wanted_script = self._script_call(), wanted._script_call()
        if own_script and wanted_script:
            same_runner = any_manager or self.names_no_manager or self.family == wanted.family
            is_the_act = same_runner and _same_operand(own_script[0], wanted_script[0])
            is_the_act = is_the_act and self._has_loose(own_script[1:], wanted_script[1:], wanted)
        else:
            is_the_act = wanted.program in (self.program, self.family) and self._has_operands(wanted)
        return is_the_act and all(self._has_values(name, values) for name, values in wanted.flags().items())

    def flags(self) -> dict[str, list[str]]:
        """As a pattern. `--` counts only where nothing follows it, as in `git checkout --`."""
        is_meant = self.words[-1:] == ["--"]
        return {name: values for name, values in self.options.items() if name != "--" or is_meant}

    def _script_call(self) -> list[str]:
        """The package script that it runs, and that script's operands."""
        if self.family == "node" and "--run" in self.options:
            return self.options["--run"] + self.operands
        if self.family not in tools.OWN_SUBCOMMANDS or self.subcommand in tools.OWN_SUBCOMMANDS[self.family].split():
            return []
        return self.operands[1:] if self.subcommand == "run" else self.operands

    def _has_operands(self, wanted: "Command") -> bool:
        ordered = min(wanted.leading, self._subcommand_depth())
        return (
            len(self.operands) >= ordered
            and all(map(_same_operand, self.operands, wanted.operands[:ordered]))
            and self._has_loose(self.operands[ordered:], wanted.operands[ordered:], wanted)
        )

    def _has_loose(self, own: list[str], needed: list[str], wanted: "Command") -> bool:
        loose = own + [value for name in wanted.options for value in self.options.get(name, ())]
        return all(any(_same_operand(given, operand) for given in loose) for operand in needed)

    def _subcommand_depth(self) -> int:
        if self.family in tools.NO_SUBCOMMAND:
            return 0
        return 1 if self.family == "git" else 2

    def _has_values(self, option: str, values: list[str]) -> bool:
        if option not in self.options:
            return False
        return all(any(_same_operand(own, value) for own in self.options[option] or self.operands) for value in values)

    def only_asks(self, pattern: str) -> bool:
        """Help, dry runs and forms that only read do nothing that a ban is about, unless it names them."""
        forms = [flag for flag in _HARMLESS if self.options.get(flag, ["none"]) != ["none"]]
        if "--version" in forms and self.operands:
            forms.remove("--version")  # It chooses one, as in `helm install --version 2`.
        if len(self.words) == 2 and self.words[1] in tools.ASKING_WORDS and self.family not in tools.RUNS_VERBOSELY:
            forms += self.reading_forms() or self.words[1:]
        wanted = parse_pattern(pattern)
        if wanted.operands or not pattern or self.family in tools.READING_FORMS:
            forms += self.reading_forms()
        if self.family == "git" and self.subcommand == "restore" and "--worktree" not in self.options:
            forms += self.options.keys() & {"--staged"}  # Unstaging keeps the work.
        return bool(forms) and {*wanted.options, *wanted.words}.isdisjoint(forms)

    def reading_forms(self) -> list[str]:
        """What shows it to be a form that only reads, such as `--list`."""
        depth = 0 if self.family in tools.READING_FORMS else 1
        known = tools.READING_FORMS.get(" ".join([self.family, *self.operands[:depth]]), "").split()
        rest = self.operands[depth:]
        is_bare = not rest and self.options.keys().isdisjoint(_CHANGING)
        if self.family == "git" and self.subcommand == "config" and len(rest) == 1 and "." in rest[0]:
            return [] if self.has_option(*_CHANGING) else ["--get"]
        return [form for form in known if form in self.options or form in rest[:1] or (form == "-" and is_bare)]

    def chain(self) -> list["Command"]:
        return [self, *self.wrapper.chain()] if self.wrapper else [self]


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


def _unwrap(
    simple: Simple, depth: int, wrapper: Command | None = None, words: list[str] | None = None
) -> list[Command]:
    if depth > reader.MAX_NESTING:
        raise Unparsable(f"it nests deeper than the limit of {reader.MAX_NESTING}")
    command = Command(words or simple.words, simple, wrapper)
    command.decisive = command.decisive_within = True
    found = [command]
    for inner in filter(None, command.launched()):
        found += _unwrap(simple, depth + 1, command, inner)
    if script := command.script():
        found += commands_in(script, command.folder, depth + 1, command)
    return found


def commands_in(line: str, folder: str = "", depth: int = 0, wrapper: Command | None = None) -> list[Command]:
    """Wrappers and what they wrap, in order. Raises `Unparsable`."""
    simples = reader.read(line, folder, depth)
    if len(simples) > _MAX_COMMANDS:
        raise Unparsable(f"it has more commands than the limit of {_MAX_COMMANDS:,}")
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
        elif then == "|" and then not in carries:
            continue  # Its own status is lost, but the pipeline ran only if what came before it succeeded.
        else:
            rest_proven = (then in carries and rest_proven) or (exits_on_error and then in (";", "\n"))
        if rest_proven and (before != "||" or (last_runs and plain[at] is simples[-1])):
            proven.append(plain[at])
    return proven[::-1]
