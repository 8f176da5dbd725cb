"""Generate shell lines in which every stub program that is written runs exactly once."""

import shlex

STUBS = ("aa", "bb", "cc")
_TEXTS = (
    "x",
    "a b",
    "it's",
    'say "hi"',
    "a|b;c",
    "$(aa no)",
    "`bb no`",
    "#x",
    "(a)",
    "a\\b",
    "<<E",
    "}",
    "é",
    "",
    "&&",
)


class Lines:
    def __init__(self, chance):
        self.chance, self.names, self.substituting = chance, 0, 0

    def pick(self, *options):
        chosen = self.chance.choice(options)
        return chosen() if callable(chosen) else chosen

    def name(self):
        self.names += 1
        return f"N{self.names}"

    def literal(self):
        text = self.pick(*_TEXTS)
        return self.pick(
            shlex.quote(text),
            '"' + "".join(f"\\{char}" if char in '"$`\\' else char for char in text) + '"',
            "".join(char if char.isalnum() else f"\\{char}" for char in text) or "''",
            "$'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("x", "\\x78") + "'",
        )

    def substituted(self, depth):
        """bash 5.2 loses a `;` that follows a here-document in a substitution, so there one stands alone."""
        self.substituting += 1
        script = self.pick(lambda: self.script(depth - 1), lambda: self.script(depth - 1), self.heredoc)
        self.substituting -= 1
        return script.removesuffix("\n:").replace("<<A;", "<<A &&")

    def substitution(self, depth):
        script = self.substituted(depth)
        backticked = "`" + "".join(f"\\{char}" if char in "`\\$" else char for char in self.simple(0)) + "`"
        return self.pick(f"$( {script}\n)", f"$({self.simple(depth - 1)})", backticked)

    def word(self, depth):
        if depth <= 0 or self.chance.random() < 0.6:
            return self.pick(self.literal, lambda: self.literal() + self.literal(), "-f", "a#b", "{p,q}r", "{}", "k=v")
        return self.pick(
            lambda: f'"<$( {self.substituted(depth)}\n)>"',
            lambda: f"w{self.substitution(depth)}",
            lambda: f"w${{UNSET:-{self.substitution(depth)}}}",
            lambda: f'"w${{UNSET:-"$({self.simple(depth - 1)})"}}"',
            lambda: f"$(( (1 + 2) * 1$({self.plain()}) ))",
        )

    def plain(self):
        return f"{self.pick(*STUBS)} {self.name()}"

    def simple(self, depth):
        stub = self.pick(*STUBS)
        program = self.pick(stub, stub, f"'{stub}'", f"\\{stub}", f'{stub[0]}"{stub[1]}"')
        before = self.pick("", "", "", "A=1 ", "env B=2 ", "command ", "2>/dev/null ", "timeout 9 ")
        words = [self.word(depth) for _ in range(self.chance.randrange(3))]
        after = self.pick("", "", " >/dev/null", " 2>&1", " </dev/null", f" <<< {self.literal()}")
        return before + self.pick(" ", " ", "  \\\n ").join([program, self.name(), *words]) + after

    def heredoc(self):
        end = self.pick("EOF", "E", "END_1")
        decoys = f"  {end}\n{end} \naa no\n{end}x\n"
        return self.pick(
            lambda: f"{self.plain()} <<'{end}'\n{decoys}$(bb no) `cc no` it's\n{end}\n:",
            lambda: f'{self.plain()} <<\\{end} && {self.plain()}\n{decoys}"\n{end}\n:',
            lambda: f"{self.plain()} <<{end}\n{decoys}it's $({self.plain()}) `{self.plain()}` \\$(aa no)\n{end}\n:",
            lambda: f"{self.plain()} <<{end}\njoined \\\n{end}\naa no\n{end}\n:",
            lambda: f"{self.plain()} <<-{end}\n\taa no\n\t{end}\n:",
            lambda: f"{self.plain()} <<A; {self.plain()} <<'B'\nB\naa no\nA\nA\nbb no\nB\n:",
        )

    def command(self, depth):
        if depth <= 0 or self.chance.random() < 0.4:
            return self.simple(depth)
        name = self.name()

        def inner():
            return self.script(depth - 1)

        return self.pick(
            lambda: f"( {inner()} )",
            lambda: f"{{ {inner()}; }}",
            lambda: f"if {inner()}; then {inner()}; fi",
            lambda: f"if ! {self.simple(0)}; then :; else {inner()}; fi",
            lambda: f"for {name} in {self.literal()}; do {inner()}; done",
            lambda: f"for (( {name}=0; {name}<1; {name}++ )); do {inner()}; done",
            lambda: f"until {inner()}; do :; done",
            lambda: f"case in$({self.plain()}) in\n 'a)'|b) : ;;\n (*) {inner()} ;;\nesac",
            lambda: f"{{ {name}() {{ {inner()}; }}; {name}; }}",
            lambda: f"{{ function {name} {{ {inner()}; }}; {name}; }}",
            lambda: f"{name}=( a 'b)' {self.substitution(depth)} )",
            lambda: f"declare -a {name}=({self.word(depth)})",
            lambda: f"{name}={self.word(depth)}",
            lambda: f"{{ {name}='{self.plain()}  -f'; ${name} \"${name}\"; }}",
            lambda: f'[[ a < b && -n "]] $({self.plain()})" ]]',
            lambda: f"(( 1$({self.plain()}) << 2 ))",
            lambda: f"cat <({self.simple(depth - 1)}; :)",
            lambda: f"bash -c {shlex.quote(inner())}",
            lambda: f"eval {shlex.quote(inner())}",
            lambda: f"{{ false || {self.simple(depth - 1)}; }}",
            lambda: self.plain() if self.substituting else f"{{ {self.heredoc()}; }}",
        )

    def script(self, depth):
        line = self.command(depth)
        for _ in range(self.chance.randrange(3)):
            line += self.pick(" && ", "; ", " | ", "\n", " &&\n", " # aa no; it's (\n") + self.command(depth)
        return line
