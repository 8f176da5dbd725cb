"""Split a shell line into simple commands, as bash would, and with the spellings that zsh adds.

Written by hand: a grammar's import would spend the hook's whole start-up budget.
"""

from typing import NamedTuple

from palace.checks.shell.simple import UNKNOWN, Simple, Unparsable, moved
from palace.checks.shell.words import WORD_ENDS, WordReader, is_name

MAX_COMMAND_CHARACTERS = 200_000
MAX_NESTING = 40

_SEPARATORS = ("&&", "||", "|&", ";;&", ";;", ";&", ";", "|", "&", "\n")
_REDIRECTS = ("<<<", "<<-", "<<", "&>>", "&>", ">>! ", ">! ", ">>|", ">>", ">|", ">&", "<&", "<>", ">", "<")
_GLOB_QUALIFIERS = ("N)", ".)", "D)", "/)", ".N)", "N.)", "/N)", "N/)", "DN)", "ND)", ".DN)")  # zsh's, after the `(`.
_OPENERS = frozenset(["if", "while", "until", "for", "select", "case", "{"])
_CLOSERS = frozenset(["fi", "done", "esac", "}"])
_KEYWORDS = _OPENERS | _CLOSERS | {"then", "else", "elif", "do", "!", "[[", "function", "time", "coproc"}
_DECLARING = ("export", "declare", "local", "readonly", "typeset")


class _OpenCompound(NamedTuple):
    """An open `if`, loop or function, with the state before it."""

    may_not_run: bool
    folder: str
    variables: dict[str, str]


class _Heredoc(NamedTuple):
    command: Simple
    delimiter: str
    expands: bool
    strips_tabs: bool


def read(line: str, folder: str = "", depth: int = 0) -> list[Simple]:
    if len(line) > MAX_COMMAND_CHARACTERS:
        raise Unparsable(f"it is longer than the limit of {MAX_COMMAND_CHARACTERS:,} characters")
    reader = _ShellReader(line, folder, depth, {})
    reader.commands(closer="")
    return reader.found


def _is_assignment(raw: str) -> bool:
    name, equals, _ = raw.partition("=")
    return bool(equals) and is_name(name.removesuffix("+").partition("[")[0])


class _ShellReader(WordReader):
    def __init__(self, text: str, folder: str, depth: int, variables: dict[str, str]) -> None:
        super().__init__(text, variables)
        self.folder, self.depth = folder, depth
        self.earlier_folders: list[str] = []
        self.found: list[Simple] = []
        self.heredocs: list[_Heredoc] = []
        self.blocks: list[_OpenCompound] = []
        self.defines_function = False
        self.substituting = 0

    def nest(self, levels: int) -> None:
        self.depth += levels
        if self.depth > MAX_NESTING:
            raise Unparsable(f"it nests deeper than the limit of {MAX_NESTING}")

    def skip_blanks(self, *also: str) -> None:
        while self.take(" ", "\t", "\r", "\\\n", "\\\r\n", *also) or self.skip_comment():
            pass

    def skip_comment(self) -> bool:
        if is_comment := self.char == "#":
            end = self.text.find("\n", self.at)
            self.at = len(self.text) if end < 0 else end
        return is_comment

    def commands(self, closer: str) -> None:
        """With a closer they run in a subshell, which leaves the folder and the variables as they were."""
        self.nest(1)
        outside, previous = (self.folder, dict(self.variables)), None
        while True:
            blocks_before, command, operator = len(self.blocks), self.simple(), self.take(*_SEPARATORS)
            if command.words or command.outputs or command.assigned:
                command.fed_by = previous if previous and previous.then in ("|", "|&") else None
                command.then, previous = operator, command
                self.found.append(command)
                # Each part of a pipeline is a subshell, but a block's first command has the block to act on.
                if (not command.fed_by or len(self.blocks) > blocks_before) and operator not in ("|", "|&", "&"):
                    self.follow(command)
            elif self.found and self.found[-1].then in (("",) if operator in ("\n", "") else ("", ";")):
                self.found[-1].then = operator  # It follows a group: `(a) || b`.
            if operator == "\n":
                self.read_heredocs()
            if operator in (";;", ";;&", ";&"):
                self.skip_case_pattern()
            if not operator:
                break
        if self.char != closer:
            raise Unparsable("a closing ) is missing" if closer else "a ) has no opening (")
        self.at += 1
        self.folder, self.variables = outside
        self.nest(-1)

    def follow(self, command: Simple) -> None:
        """Keep track of the folder and of plain variables."""
        program, *arguments = command.words or [""]
        if program in ("cd", "pushd", "popd"):
            self.change_folder(program, [word for word in arguments if word == "-" or not word.startswith("-")])
        elif program in ("read", "unset"):
            self.variables |= dict.fromkeys(arguments, UNKNOWN)
        elif not program or program in _DECLARING:  # An assignment before a program holds for that program alone.
            for name, _, value in (word.partition("=") for word in arguments or command.assigned if "=" in word):
                plain = name.rstrip("+").partition("[")[0]
                self.variables[plain] = value if plain == name and len(value) < 10_000 else UNKNOWN

    def change_folder(self, program: str, targets: list[str]) -> None:
        here = self.folder
        if program == "popd" or targets == ["-"]:
            self.folder = self.earlier_folders.pop() if self.earlier_folders else UNKNOWN
        else:
            self.folder = moved(here, targets[0] if targets else "~")
        if program != "popd":
            self.earlier_folders.append(here)

    def simple(self) -> Simple:
        command = Simple(self.folder, self.substituting > 0 or any(block.may_not_run for block in self.blocks))
        while True:
            self.skip_blanks()
            if self.take("<(", ">("):
                self.substitution()
                command.words.append(UNKNOWN)
            elif self.char == "(":
                self.parenthesis(command)
            elif self.redirect(command):
                continue
            elif not self.char or self.char in WORD_ENDS:
                return command
            else:
                self.add_word(command)

    def add_word(self, command: Simple) -> None:
        start, marked = self.at, self.marked_word()
        raw, program = self.text[start : self.at], "".join(command.words[:1])
        if not (command.words or command.assigned) and raw in _KEYWORDS:
            self.keyword(raw)
            command.folder = self.folder
            command.conditional |= raw == "!" or any(block.may_not_run for block in self.blocks)
        elif _is_assignment(raw) and (not command.words or program in _DECLARING):
            if raw.endswith("=") and self.take("("):
                self.skip_words(")")
                marked += UNKNOWN
            (command.words or command.assigned).append(self.unmarked(marked))
        else:
            command.words += self.fields(marked)

    def skip_words(self, closer: str) -> None:
        """Those of an array, a test or a pattern are no command, but may hold substitutions."""
        while True:
            self.skip_blanks("\n")
            if self.take(closer):
                return
            if not self.char:
                raise Unparsable(f"a closing {closer} is missing")
            if not self.take(*WORD_ENDS):
                self.word()

    def keyword(self, word: str) -> None:
        self.track_blocks(word)
        self.skip_blanks()
        if word == "[[":
            self.skip_words("]]")
        elif word == "time":
            self.take("-p ")
        elif word == "function":
            self.word()
            self.defines_function = True
        elif word == "case":
            self.word()
            self.skip_words("in")
            self.skip_case_pattern()
        elif word in ("for", "select") and not self.arithmetic():
            self.variables[self.word()] = UNKNOWN
            self.skip_blanks()
            while self.char and self.char not in WORD_ENDS:
                self.word()
                self.skip_blanks()

    def track_blocks(self, word: str) -> None:
        """What a block that may not run has changed is unknown after it."""
        if word in _OPENERS:
            self.blocks.append(_OpenCompound(word != "{" or self.defines_function, self.folder, dict(self.variables)))
            self.defines_function = False
        elif word in ("else", "elif", *_CLOSERS) and self.blocks:
            block = self.blocks.pop() if word in _CLOSERS else self.blocks[-1]
            if block.may_not_run:
                self.folder = self.folder if self.folder == block.folder else UNKNOWN
                changed = (name for name, value in self.variables.items() if block.variables.get(name) != value)
                self.variables = self.variables | dict.fromkeys(changed, UNKNOWN)

    def skip_case_pattern(self) -> None:
        self.skip_blanks()
        while self.take("\n"):
            self.read_heredocs()
            self.skip_blanks()
        if not self.peek("esac"):
            self.skip_words(")")

    def parenthesis(self, command: Simple) -> None:
        if self.arithmetic():
            return
        self.at += 1
        if not command.words:
            self.skip_blanks()
            if not self.take(")"):  # After `function f`.
                self.commands(")")
        elif self.text[self.at : self.at + 40].lstrip().startswith(")"):
            self.through(")")
            command.words.clear()
            self.defines_function = True
        elif not self.take(*_GLOB_QUALIFIERS):
            self.skip_words(")")  # An extended glob.
            command.words[-1] += UNKNOWN

    def redirect(self, command: Simple) -> bool:
        start = self.at
        while self.char.isdigit():
            self.at += 1
        if not (operator := self.take(*_REDIRECTS)):
            self.at = start
            return False
        self.skip_blanks()
        if self.take("<(", ">("):
            self.substitution()
            return True
        start, target = self.at, self.word()
        if not (raw := self.text[start : self.at]):
            raise Unparsable(f"nothing follows {operator}")
        if operator == "<<<":
            command.stdin = target
        elif operator.startswith("<<"):
            self.heredocs.append(_Heredoc(command, target, raw == target, operator == "<<-"))
        elif operator == "<":
            command.inputs.append(target)
        elif ">" in operator and not (operator == ">&" and (target.isdigit() or target == "-")):
            command.outputs.append(target)
        return True

    def read_heredocs(self) -> None:
        pending, self.heredocs = self.heredocs, []
        for heredoc in pending:
            body, count = self.heredoc_body(heredoc), len(self.found)
            heredoc.command.stdin = self.expanded(body) if heredoc.expands else body
            if heredoc.command in self.found:  # Its substitutions run before it.
                place, substituted = self.found.index(heredoc.command), self.found[count:]
                self.found[place:] = substituted + self.found[place:count]

    def heredoc_body(self, heredoc: _Heredoc) -> str:
        lines, is_continued = [], False
        while self.at < len(self.text):
            end = self.text.find("\n", self.at) + 1 or len(self.text)
            while heredoc.strips_tabs and self.take("\t"):
                pass
            if self.substituting and self.peek(heredoc.delimiter + ")"):
                self.at += len(heredoc.delimiter)
                break
            line, self.at = self.text[self.at : end].rstrip("\r\n"), end
            if line == heredoc.delimiter and not is_continued:
                break
            is_continued = heredoc.expands and (len(line) - len(line.rstrip("\\"))) % 2 == 1
            lines.append(line + "\n")
        return "".join(lines)

    def inner_reader(self, text: str) -> "_ShellReader":
        inner = _ShellReader(text, self.folder, self.depth, dict(self.variables))
        inner.substituting = 1
        inner.nest(1)
        return inner

    def expanded(self, text: str) -> str:
        inner = self.inner_reader(text)
        try:
            text = inner.double_quoted("")
        except Unparsable:
            if inner.depth > MAX_NESTING:
                raise
        self.found += inner.found  # bash gives up at a stray backtick too, and goes on with the line.
        return text

    def run(self, script: str) -> str:
        inner = self.inner_reader(script)
        inner.commands(closer="")
        self.found += inner.found
        return _printed_by(inner.found)

    def substitution(self) -> str:
        first, waiting, self.heredocs = len(self.found), self.heredocs, []
        self.substituting += 1
        self.commands(")")
        self.substituting -= 1
        self.heredocs = waiting + self.heredocs
        return _printed_by(self.found[first:])


def _printed_by(commands: list[Simple]) -> str:
    printed = commands[0].printed() if len(commands) == 1 and not commands[0].outputs else None
    return printed.rstrip("\n") if printed else UNKNOWN
