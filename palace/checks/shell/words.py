"""Read a shell's words: quotes, escapes, variables and substitutions."""

from palace.checks.shell.simple import UNKNOWN, Unparsable

WORD_ENDS = frozenset(" \t\r\n;&|()<>")
_SPECIAL = WORD_ENDS | frozenset("\\'\"$`")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "e": "\x1b", "\\": "\\", "'": "'", '"': '"'}
_MOST_ALTERNATIVES = 1000

# Until a word is whole, these stand for unquoted characters that will split or multiply it.
_GAP, _OPEN, _COMMA, _CLOSE, _QUOTED = "\1\2\3\4\5"
_BRACES = str.maketrans("{,}", _OPEN + _COMMA + _CLOSE)
_GAPS = str.maketrans(" \t\n", _GAP * 3)
_UNMARKED = str.maketrans(_GAP + _OPEN + _COMMA + _CLOSE, " {,}", _QUOTED)


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


def _alternatives(marked: str) -> list[str]:
    """`a{b,c}` is `ab` and `ac`."""
    done, waiting = list[str](), [marked]
    while waiting:
        head, closer, tail = waiting.pop().partition(_CLOSE)
        before, opener, inside = head.rpartition(_OPEN)
        if not closer:
            done.append(head)
        elif opener and _COMMA in inside:
            waiting += [before + choice + tail for choice in reversed(inside.split(_COMMA))]
        else:
            waiting.append(before + opener.replace(_OPEN, "{") + inside + "}" + tail)
        if len(done) + len(waiting) > _MOST_ALTERNATIVES:
            return [UNKNOWN]
    return done


class WordReader:
    def __init__(self, text: str, variables: dict[str, str]) -> None:
        self.text, self.at, self.variables = text, 0, variables

    def substitution(self) -> str:
        """Read commands up to their closing bracket, and return what they print."""
        raise NotImplementedError

    def run(self, script: str) -> str:
        """Read the text between backticks, and return what it prints."""
        raise NotImplementedError

    def expanded(self, text: str) -> str:
        """Text in which only `$`, backticks and backslashes count."""
        raise NotImplementedError

    def nest(self, levels: int) -> None:
        raise NotImplementedError

    @property
    def char(self) -> str:
        return self.text[self.at : self.at + 1]

    def peek(self, *options: str) -> str:
        if not self.text.startswith(options, self.at):
            return ""
        return next(option for option in options if self.text.startswith(option, self.at))

    def take(self, *options: str) -> str:
        found = self.peek(*options)
        self.at += len(found)
        return found

    def through(self, closer: str) -> str:
        """The text up to the closer, which is passed too."""
        start, end = self.at, self.text.find(closer, self.at)
        if end < 0:
            raise Unparsable(f"a closing {closer} is missing")
        self.at = end + len(closer)
        return self.text[start:end]

    def word(self) -> str:
        """Where the shell neither splits nor multiplies it, as in an assignment."""
        return self.marked_word().translate(_UNMARKED)

    def marked_word(self) -> str:
        parts = []
        while (char := self.char) and char not in WORD_ENDS:
            start = self.at
            self.at += 1
            if char not in _SPECIAL:
                while self.at < len(self.text) and self.text[self.at] not in _SPECIAL:
                    self.at += 1
                parts.append(self.text[start : self.at].translate(_BRACES))
            elif char == "`" or (char == "$" and not self.peek("'", '"')):
                parts.append(self.expansion(char, in_quotes=False).translate(_GAPS))
            elif char != "\\" or not self.take("\n", "\r\n"):
                parts.append(_QUOTED + self.quotation(char))
        return "".join(parts)

    @staticmethod
    def fields(marked: str) -> list[str]:
        """The arguments that a word comes to."""
        pieces = (piece for alternative in _alternatives(marked) for piece in alternative.split(_GAP))
        return [piece.translate(_UNMARKED) for piece in pieces if piece]

    @staticmethod
    def unmarked(marked: str) -> str:
        return marked.translate(_UNMARKED)

    def quotation(self, opener: str) -> str:
        if opener == "\\":
            return self.take(self.char) or "\\"
        if opener == "'":
            return self.through("'")
        if opener == "$" and self.take("'"):
            return self.ansi_quoted()
        self.at += opener == "$"
        return self.double_quoted('"')

    def double_quoted(self, closer: str) -> str:
        parts = []
        while (char := self.char) != closer:
            if not char:
                raise Unparsable('a closing " is missing')
            self.at += 1
            if char == "\\" and (escaped := self.take("$", "`", "\\", "\n", closer or "$")):
                parts.append(escaped.strip("\n"))
            else:
                parts.append(self.expansion(char, in_quotes=bool(closer)) if char in "$`" else char)
        self.at += len(closer)
        return "".join(parts)

    def ansi_quoted(self) -> str:
        parts = []
        while not self.take("'"):
            if not self.char:
                raise Unparsable("a closing ' is missing")
            parts.append(self.ansi_escape() if self.take("\\") else self.take(self.char))
        return "".join(parts)

    def ansi_escape(self) -> str:
        if self.char in _ESCAPES:
            return _ESCAPES[self.take(self.char)]
        base, longest = {"x": (16, 2), "u": (16, 4)}.get(self.take("x", "u"), (8, 3))
        digits = ""
        while len(digits) < longest and self.char and self.char.lower() in "0123456789abcdef"[:base]:
            digits += self.take(self.char)
        return chr(int(digits, base)) if digits else "\\"

    def expansion(self, opener: str, in_quotes: bool) -> str:
        if opener == "`":
            return self.run(self.backticked(in_quotes))
        if self.arithmetic():
            return UNKNOWN
        if self.take("("):
            return self.substitution()
        if self.take("{"):
            return self.parameter(in_quotes)
        start = self.at
        if not self.take(*"?@*#!$-0123456789"):
            while self.char and is_name("_" + self.char):
                self.at += 1
        name = self.text[start : self.at]
        return self.value_of(name) if name else "$"

    def value_of(self, name: str) -> str:
        return self.variables.get(name, "~" if name == "HOME" else UNKNOWN)

    def backticked(self, in_quotes: bool) -> str:
        parts = []
        while not self.take("`"):
            if not self.char:
                raise Unparsable("a closing ` is missing")
            escaped = self.take("\\`", "\\\\", "\\$", '\\"' if in_quotes else "\\$")
            parts.append(escaped[1:] or self.take(self.char))
        return "".join(parts)

    def parameter(self, in_quotes: bool) -> str:
        """`${…}`. What it holds may run commands."""
        start = self.at
        self.nest(1)
        while not self.take("}"):
            if not (char := self.take(self.char)):
                raise Unparsable("a closing } is missing")
            if char in "$`":
                self.expansion(char, in_quotes)
            elif char in '"\\' or (char == "'" and not in_quotes):
                self.quotation(char)
        self.nest(-1)
        name, _, fallback = self.text[start : self.at - 1].partition(":-")
        return self.value_of(name) or (UNKNOWN if fallback else "")

    def arithmetic(self) -> bool:
        """Pass over `((…))`, unless it is two brackets of another kind."""
        if not self.peek("(("):
            return False
        depth = 0
        for at in range(self.at + 1, len(self.text)):
            depth += (self.text[at] == "(") - (self.text[at] == ")")
            if not depth and self.text[at + 1 : at + 2] == ")":
                self.expanded(self.text[self.at + 2 : at])
                self.at = at + 2
                return True
            if not depth:
                break
        return False
