"""Split a shell line into simple commands.

Written by hand: a grammar's import would spend the hook's whole start-up budget.
"""

from collections.abc import Callable

MAX_COMMAND_CHARACTERS = 200_000
MAX_NESTING = 40

# Stands in a word for text that only running the line would give.
UNKNOWN = "\0"

_WORD_ENDS = frozenset(" \t\r\n;&|()<>")
_SPECIAL = _WORD_ENDS | frozenset("\\'\"$`")
_SEPARATORS = ("&&", "||", "|&", ";;&", ";;", ";&", ";", "|", "&", "\n")
_REDIRECTS = ("<<<", "<<-", "<<", "&>>", "&>", ">>", ">|", ">&", "<&", "<>", ">", "<")
_OPENERS = frozenset(["if", "while", "until", "for", "select", "case"])
_CLOSERS = frozenset(["fi", "done", "esac"])
_PASSED_OVER = frozenset(["then", "else", "elif", "do", "{", "}"])
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Unparsable(Exception):
    """The line is not valid shell, or passes a limit."""


class Simple:
    """One simple command, as written."""

    __slots__ = ("assigned", "conditional", "fed_by", "folder", "inputs", "outputs", "stdin", "then", "words")

    def __init__(self, folder: str, conditional: bool) -> None:
        self.words: list[str] = []
        self.assigned: list[str] = []
        self.outputs: list[str] = []  # Files that it is redirected to.
        self.inputs: list[str] = []
        self.stdin: str | None = None
        self.fed_by: Simple | None = None
        self.folder = folder  # After any `cd`, from where the line starts.
        self.conditional = conditional  # Its exit status goes to a test, a negation or a substitution.
        self.then = ""  # The operator after it.

    def input(self) -> str | None:
        """What it reads on its standard input, where that is plain from the line itself."""
        return self.stdin or (self.fed_by.printed() if self.fed_by else None)

    def printed(self) -> str | None:
        """What it prints, where that is plain from the line itself."""
        program, arguments = "".join(self.words[:1]), self.words[1:]
        if program == "cat" and arguments in ([], ["-"]):
            return self.stdin
        if program == "echo" and not "".join(arguments[:1]).startswith("-"):
            return " ".join(arguments)
        if program == "printf" and len(arguments) == 1 and "%" not in arguments[0]:
            return arguments[0].replace("\\n", "\n")
        return None


def read(line: str, folder: str = "", depth: int = 0) -> list[Simple]:
    if len(line) > MAX_COMMAND_CHARACTERS:
        raise Unparsable(f"it is longer than the limit of {MAX_COMMAND_CHARACTERS:,} characters")
    reader = _Reader(line, folder, depth)
    reader.commands(closer="")
    return reader.found


def _is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


class _Reader:
    def __init__(self, text: str, folder: str, depth: int) -> None:
        self.text, self.at, self.folder, self.depth = text, 0, folder, depth
        self.found: list[Simple] = []
        self.variables: dict[str, str] = {}
        self.heredocs: list[tuple[Simple, str, bool]] = []
        self.blocks: list[str] = []
        self.substituting = 0

    def peek(self, options: tuple[str, ...]) -> str:
        return next((option for option in options if self.text.startswith(option, self.at)), "")

    def skip_blanks(self) -> None:
        while blank := self.peek((" ", "\t", "\r", "\\\n", "\\\r\n")):
            self.at += len(blank)
        if self.peek(("#",)):
            self.at = self.find("\n", len(self.text))

    def find(self, text: str, otherwise: int | None = None) -> int:
        found = self.text.find(text, self.at)
        if found < 0 and otherwise is None:
            raise Unparsable(f"a closing {text} is missing")
        return found if found >= 0 else otherwise or 0

    def nested(self, action: Callable[[], object]) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unparsable(f"it nests deeper than the limit of {MAX_NESTING}")
        action()
        self.depth -= 1

    def commands(self, closer: str) -> None:
        folder, previous = self.folder, None
        while True:
            command = self.simple()
            operator = self.peek(_SEPARATORS)
            self.at += len(operator)
            if command.words or command.outputs or command.assigned:
                command.fed_by = previous if previous and previous.then in ("|", "|&") else None
                command.then, previous = operator, command
                self.found.append(command)
                self.follow(command)
            elif self.found and self.found[-1].then in ("", ";") and operator not in ("\n", ""):
                self.found[-1].then = operator  # It follows a group: `(a) || b`.
            elif self.found and not self.found[-1].then:
                self.found[-1].then = operator
            if operator == "\n":
                self.read_heredocs()
            if operator.startswith(";;"):
                self.skip_case_pattern()
            if not operator:
                break
        if self.text[self.at : self.at + 1] != closer:
            raise Unparsable("a closing ) is missing" if closer else "a ) has no opening (")
        self.at += 1
        self.folder = folder

    def follow(self, command: Simple) -> None:
        """Keep track of the folder and of plain variables."""
        program, *arguments = command.words or [""]
        if program in ("cd", "pushd", "popd"):
            target = next((argument for argument in arguments if not argument.startswith("-")), UNKNOWN)
            rooted = target.startswith(("/", "~")) or target[1:2] == ":" or not self.folder
            self.folder = target if rooted else f"{self.folder}/{target}"
        # An assignment before a program holds for that program alone.
        for assignment in {"export": arguments, "": command.assigned}.get(program, ()):
            name, _, value = assignment.partition("=")
            self.variables[name] = value[: MAX_COMMAND_CHARACTERS // 20]

    def simple(self) -> Simple:
        command = Simple(self.folder, bool(self.blocks or self.substituting))
        header = False  # The words of `for x in ...` and `[[ ... ]]` are no command.
        while True:
            self.skip_blanks()
            start, char = self.at, self.text[self.at : self.at + 1]
            if self.peek(("<(", ">(")):
                self.at += 2
                self.substitution()
                command.words.append(UNKNOWN)
            elif self.redirect(command):
                continue
            elif char == "(":
                self.parenthesis(command)
            elif not char or char in _WORD_ENDS:
                if header:
                    command.words.clear()
                return command
            else:
                word = self.word()
                raw = self.text[start : self.at]
                name, equals, _ = raw.partition("=")
                if command.words or header:
                    command.words.append(word)
                elif raw in _OPENERS | _CLOSERS | _PASSED_OVER | {"!", "[[", "function"}:
                    header = self.keyword(raw, command)
                elif equals and _is_name(name.removesuffix("+")):
                    command.assigned.append(word)
                else:
                    command.words.append(word)

    def keyword(self, word: str, command: Simple) -> bool:
        if word in _OPENERS:
            self.blocks.append(word)
        elif word in _CLOSERS and self.blocks:
            self.blocks.pop()
        command.conditional = command.conditional or word == "!" or bool(self.blocks)
        if word == "[[":
            while self.at < len(self.text) and not self.peek(("]]",)):
                if self.text[self.at] in _WORD_ENDS:
                    self.at += 1
                else:
                    self.word()
            self.at = self.find("]]") + 2
        elif word in ("function", "case"):
            self.skip_blanks()
            self.word()
            if word == "case":
                self.at = self.find("in") + 2
                self.skip_case_pattern()
        return word in ("for", "select")

    def skip_case_pattern(self) -> None:
        if not self.text[self.at : self.at + 200].lstrip().startswith("esac"):
            self.at = self.find(")") + 1

    def parenthesis(self, command: Simple) -> None:
        if self.peek(("((",)) and (end := self.arithmetic_end()):
            self.at = end
        elif self.text[self.at + 1 : self.at + 40].lstrip().startswith(")"):  # A function's definition.
            self.at = self.find(")") + 1
            command.words.clear()
        elif command.words not in ([], ["time"]) or self.text[self.at - 1 : self.at] == "=":
            self.at = self.find(")") + 1  # An array or an extended glob.
        else:
            self.at += 1
            self.nested(lambda: self.commands(")"))

    def arithmetic_end(self) -> int:
        depth = 0
        for at in range(self.at + 1, min(len(self.text), self.at + 500)):
            depth += (self.text[at] == "(") - (self.text[at] == ")")
            if not depth:
                return at + 2 if self.text[at + 1 : at + 2] == ")" else 0
        return 0

    def redirect(self, command: Simple) -> bool:
        start = self.at
        self.at += self.text[start : start + 1].isdigit()
        if not (operator := self.peek(_REDIRECTS)):
            self.at = start
            return False
        self.at += len(operator)
        self.skip_blanks()
        if self.peek(("<(", ">(")):
            return True
        start, target = self.at, self.word()
        if start == self.at:
            raise Unparsable(f"nothing follows {operator}")
        if operator == "<<<":
            command.stdin = target
        elif operator.startswith("<<"):
            self.heredocs.append((command, target, self.text[start : self.at] == target))
        elif operator == "<":
            command.inputs.append(target)
        elif ">" in operator and not (operator == ">&" and (target.isdigit() or target == "-")):
            command.outputs.append(target)
        return True

    def read_heredocs(self) -> None:
        pending, self.heredocs = self.heredocs, []
        for command, delimiter, expands in pending:
            lines = []
            while self.at < len(self.text):
                start, end = self.at, self.find("\n", len(self.text))
                line = self.text[start:end]
                self.at = min(end + 1, len(self.text))
                if line.strip() == delimiter:
                    break
                if self.substituting and line.startswith(delimiter + ")"):
                    self.at = start + len(delimiter)
                    break
                lines.append(line.rstrip("\r") + "\n")
            command.stdin = self.expand_heredoc("".join(lines)) if expands else "".join(lines)

    def expand_heredoc(self, body: str) -> str:
        inner = _Reader(body, self.folder, self.depth + 1)
        inner.variables = self.variables
        try:
            text = inner.quoted("")
        except Unparsable:
            return body
        # Backticks in a heredoc are nearly always Markdown, not meant to run.
        if "$(" in body:
            self.found += inner.found
        return text

    def word(self) -> str:
        parts = []
        while self.at < len(self.text) and (char := self.text[self.at]) not in _WORD_ENDS:
            start = self.at
            self.at += 1
            if char == "\\":
                parts.append(self.text[self.at : self.at + 1].strip("\n"))
                self.at = min(self.at + 1, len(self.text))
            elif char == "'":
                self.at = self.find("'") + 1
                parts.append(self.text[start + 1 : self.at - 1])
            elif char == '"':
                parts.append(self.quoted('"'))
            elif char == "$" and self.peek(("'",)):
                parts.append(self.ansi_quoted())
            elif char in "$`":
                parts.append(self.expansion(char))
            else:
                while self.at < len(self.text) and self.text[self.at] not in _SPECIAL:
                    self.at += 1
                parts.append(self.text[start : self.at])
        return "".join(parts)

    def quoted(self, closer: str) -> str:
        parts = []
        while (char := self.text[self.at : self.at + 1]) != closer:
            if not char:
                raise Unparsable('a closing " is missing')
            self.at += 1
            if char == "\\" and (escaped := self.peek(("$", "`", '"', "\\", "\n"))):
                self.at += 1
                parts.append(escaped.strip("\n"))
            else:
                parts.append(self.expansion(char) if char in "$`" else char)
        self.at += 1
        return "".join(parts)

    def ansi_quoted(self) -> str:
        parts = []
        self.at += 1
        while (char := self.text[self.at : self.at + 1]) != "'":
            if not char:
                raise Unparsable("a closing ' is missing")
            escaped = self.text[self.at + 1 : self.at + 2] if char == "\\" else ""
            parts.append(_ESCAPES.get(escaped, escaped) or char)
            self.at += 1 + len(escaped)
        self.at += 1
        return "".join(parts)

    def expansion(self, opener: str) -> str:
        start = self.at
        if opener == "`":
            self.at = self.find("`") + 1
            inner = read(self.text[start : self.at - 1], self.folder, self.depth + 1)
            for command in inner:
                command.conditional = True
            self.found += inner
            return UNKNOWN
        if self.peek(("((",)) and (end := self.arithmetic_end()):
            self.at = end
            return UNKNOWN
        if self.peek(("(",)):
            self.at += 1
            return self.substitution()
        if self.peek(("{",)):
            self.at = self.find("}") + 1
            return self.variables.get(self.text[start + 1 : self.at - 1], UNKNOWN)
        while self.at < len(self.text) and _is_name("_" + self.text[self.at]):
            self.at += 1
        if self.at == start and self.peek(tuple("?@*#!$-")):
            self.at += 1
        name = self.text[start : self.at]
        return self.variables.get(name, "~" if name == "HOME" else UNKNOWN) if name else "$"

    def substitution(self) -> str:
        first = len(self.found)
        self.substituting += 1
        self.nested(lambda: self.commands(")"))
        self.substituting -= 1
        printed = self.found[first].printed() if len(self.found) == first + 1 else None
        return printed.rstrip("\n") if printed else UNKNOWN
