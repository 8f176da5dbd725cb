"""Rewrite a PowerShell line as the POSIX line that runs the same programs, so that one reader judges both."""

import re
import shlex
from itertools import pairwise
from typing import NamedTuple

from palace.checks.shell.cmdlets import Word, as_program, is_opaque, with_slashes
from palace.checks.shell.simple import Unparsable

_MAX_DEPTH = 20
_UNKNOWN = '"$unknown"'
_CLOSERS = {"(": ")", "{": "}"}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_QUOTES = str.maketrans("“”„‘’‚", "\"\"\"'''")  # PowerShell takes curly quotes for straight ones.
_SPACE = re.compile(r"(?:[ \t\r]+|`\r?\n|<#.*?#>|#[^\n]*)+", re.DOTALL)
_SEPARATOR = re.compile(r"&&|\|\||[;|\n]")
_REDIRECT = re.compile(r"[1-6*]?>(?:&[12]|>)?")
_VARIABLE = re.compile(r"\$(?:\{[^}]*\}|[\w:?]+)")
_SINGLE_QUOTED = re.compile(r"'((?:[^']|'')*)'")
_HERE_STRING = re.compile(r"@(['\"])[ \t]*\r?\n(.*?)\r?\n\1@", re.DOTALL)
_ASSIGNMENT = re.compile(r"(?:\[[\w.\[\]]+\] *)?(\$[\w:]+)(?: *, *\$[\w:]+)*\s*\+?=\s*|(?i:return) +")
_CALL = re.compile(r"&(?!&)|\. ")
_LIST = re.compile(r"""@\((?= *(?:(?:'[^']*'|"[^"$]*") *,? *)+\))""")
_KEYWORDS = frozenset(
    "if elseif else foreach for while do switch try catch finally function param return throw".split()
)


class Translation(NamedTuple):
    line: str
    unchecked: list[str]  # What cannot be read off the line, in words.


def _as_blocks(words: list[Word]) -> str:
    """The blocks of `if`, `try` and the like run in the same shell, so a change of folder outlasts them."""
    parts = []
    for before, word in pairwise(words):
        if not word.statements:
            parts += [f"echo {word.posix}"] if word.text is None else []
        elif (before.text or "").lower() in ("try", "finally"):
            parts.append(f"{{ {word.statements} ; }}")
        else:
            parts.append(f"if true ; then {word.statements} ; fi")
    return " ; ".join(parts) or ":"


class _PowerShellReader:
    def __init__(self, source: str) -> None:
        self.source, self.at = source.translate(_QUOTES), 0
        self.unchecked: list[str] = []
        self.constants = {"$true": "True", "$false": "False"}

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.source, self.at):
            self.at = found.end()
        return found

    def _next(self) -> str:
        return self.source[self.at : self.at + 1]

    def statements(self, closer: str = "", depth: int = 0) -> str:
        if depth > _MAX_DEPTH:
            raise Unparsable("it is nested too deeply")
        parts = []
        while True:
            if statement := self._statement(depth):
                parts.append(statement)
            if not (separator := self._take(_SEPARATOR)):
                break
            if statement:
                parts.append(";" if separator[0] == "\n" else separator[0])
        if self._next() != closer:
            raise Unparsable("its brackets do not match")
        self.at += 1
        return " ".join(parts)

    def _statement(self, depth: int) -> str:
        self._take(_SPACE)
        assignment = self._take(_ASSIGNMENT)
        is_called = bool(self._take(_CALL))
        self._take(_SPACE)
        is_value = not is_called and self._next() in ("'", '"', "$", "@", "(", "{", "-", "!")
        words, redirects = self._words(depth)
        if not words:
            return ""
        if is_opaque(words) or (is_called and words[0].text is None):
            self.unchecked.append(f"what {words[0].text or 'a computed command'} runs")
        if (words[0].text or "").lower() in _KEYWORDS:
            return _as_blocks(words)
        if is_value:
            if assignment and assignment[1] and len(words) == 1 and self._next() != "|":
                self._remember(assignment[1].lower(), words[0])
            return " ".join(["echo", *(word.posix for word in words), *redirects])
        program = as_program(words)
        if program.hides_its_files:
            self.unchecked.append(f"what {words[0].text} changes")
        return " ".join([*program.words, *redirects])

    def _remember(self, variable: str, value: Word) -> None:
        """Only a variable that is set once surely has that value."""
        settings = re.findall(rf"(?i){re.escape(variable)}(?:\s*(?:[-+]?=|,|\+\+)| +in\b)", self.source)
        if value.text is not None and len(settings) == 1:
            self.constants[variable] = value.text

    def _words(self, depth: int) -> tuple[list[Word], list[str]]:
        words, redirects = list[Word](), list[str]()
        while True:
            self._take(_SPACE)
            if self._next() in ("", ")", "}") or _SEPARATOR.match(self.source, self.at):
                return words, redirects
            if not (redirect := self._take(_REDIRECT)):
                words.append(self._word(depth))
            elif "&" not in redirect[0]:
                self._take(_SPACE)
                is_null = self.source[self.at : self.at + 5].lower() == "$null"
                target = with_slashes(self._word(depth))
                redirects += [redirect[0].lstrip("3456*"), "/dev/null" if is_null else target]

    def _word(self, depth: int) -> Word:
        if self._take(_LIST):
            items, _ = self._words(depth)
            self.at += 1
            return Word.of(",".join((item.text or "").strip(",") for item in items))
        if self.source.startswith(("(", "{", "@(", "@{"), self.at):
            self.at += self._next() == "@"
            return self._group(depth)
        if here := self._take(_HERE_STRING):
            return Word.of(here[2]) if here[1] == "'" or "$" not in here[2] else Word(None, _UNKNOWN)
        pieces = []
        while (char := self._next()) and char not in " \t\r\n;|(){}" and not self.source.startswith("&&", self.at):
            pieces.append(self._piece(char, depth))
        return Word.joined(pieces)

    def _group(self, depth: int) -> Word:
        closer = _CLOSERS[self._next()]
        self.at += 1
        statements = self.statements(closer, depth + 1).removesuffix(";") or ":"
        return Word(None, f'"$( {statements} )"', statements if closer == "}" else "")

    def _expansion(self, depth: int) -> Word | None:
        if self.source.startswith("$(", self.at):
            self.at += 1
            return self._group(depth)
        if not (variable := self._take(_VARIABLE)):
            return None
        value = self.constants.get(variable[0].lower())
        is_computed = self._next() in ("[", ".")  # An item of it, or what a method makes of it.
        return Word(None, _UNKNOWN) if value is None or is_computed else Word.of(value)

    def _piece(self, char: str, depth: int) -> Word:
        if char == "'":
            if not (quoted := self._take(_SINGLE_QUOTED)):
                raise Unparsable("it has no closing '")
            return Word.of(quoted[1].replace("''", "'"))
        if char == '"':
            return self._double_quoted(depth)
        if char in "*?":
            self.at += 1
            return Word(char, char)
        return self._expansion(depth) or self._character()

    def _character(self) -> Word:
        char = self._next()
        self.at += 1
        if char == "`":
            char = _ESCAPES.get(self._next(), self._next())
            self.at += 1
        return Word(char, char if char.isalnum() or char in "-./=:~" else shlex.quote(char))

    def _double_quoted(self, depth: int) -> Word:
        self.at += 1
        pieces = [Word.of("")]
        while self._next() != '"' or self.source.startswith('""', self.at):
            if not self._next():
                raise Unparsable('it has no closing "')
            self.at += self._next() == '"'
            pieces.append(self._expansion(depth) or self._character())
        self.at += 1
        return Word.joined(pieces)


def as_posix(line: str) -> Translation:
    reader = _PowerShellReader(line)
    return Translation(reader.statements(), reader.unchecked)
