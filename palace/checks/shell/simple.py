"""One simple command, as it was written."""

# Stands in a word for text that only running the line would give.
UNKNOWN = "\0"


class Unparsable(Exception):
    """The line is not valid shell, or passes a limit."""


class Simple:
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


def moved(folder: str, target: str) -> str:
    """The folder after `cd target`."""
    is_rooted = target.startswith(("/", "~", "\\\\")) or target[1:2] == ":"
    return target if is_rooted or not folder else f"{folder}/{target}"
