"""Tell a file's code from its strings and comments, with ast-grep."""

import re
from bisect import bisect_right
from typing import Any, Literal

from palace.checks.subjects import CannotCheck, File
from palace.languages import language_of

Role = Literal["code", "string", "comment"]
Span = tuple[int, int]

_C_COMMENTS = "line_comment block_comment"
_SCRIPT = ("comment", "string template_string regex", "template_substitution")
# grammar: the kinds of node that are (comments, strings, code inside strings)
_NODE_KINDS = {
    "python": ("comment", "string", "interpolation"),
    "typescript": _SCRIPT,
    "javascript": (_SCRIPT[0], _SCRIPT[1] + " jsx_text", _SCRIPT[2]),
    "tsx": (_SCRIPT[0], _SCRIPT[1] + " jsx_text", _SCRIPT[2]),
    "go": ("comment", "interpreted_string_literal raw_string_literal rune_literal", ""),
    "rust": (_C_COMMENTS, "string_literal raw_string_literal char_literal", ""),
    "java": (_C_COMMENTS, "string_literal character_literal", ""),
    "kotlin": ("line_comment multiline_comment", "string_literal", ""),
    "swift": ("comment multiline_comment", "line_string_literal multi_line_string_literal", ""),
    "c": ("comment", "string_literal", ""),
    "cpp": ("comment", "string_literal raw_string_literal", ""),
    "csharp": (
        "comment",
        "string_literal verbatim_string_literal interpolated_string_expression",
        "interpolation",
    ),
    "ruby": ("comment", "string heredoc_body regex", "interpolation"),
    "php": ("comment", "string encapsed_string heredoc nowdoc", ""),
    "scala": ("comment block_comment", "string interpolated_string", ""),
    "elixir": ("comment", "string sigil", "interpolation"),
    "dart": ("comment", "string_literal", ""),
    "lua": ("comment", "string", ""),
    "bash": ("comment", "string raw_string heredoc_body", "command_substitution"),
    "css": ("comment js_comment", "string_value", ""),
    "html": ("comment", "text", ""),
}
_SQL_NON_CODE = r"(?s)(--[^\n]*|/\*.*?(?:\*/|\Z))|'[^']*'"
# A bare call is not a valid file in these grammars, and parses as something else.
_CALL_CONTEXTS = {"go": "func f() {{ {} }}", "c": "void f() {{ {}; }}", "cpp": "void f() {{ {}; }}"}


_WITH_SCRIPTS = (".vue", ".svelte")


def code_language(path: str) -> str | None:
    return "typescript" if path.endswith(_WITH_SCRIPTS) else language_of(path)


def _scripts_in(markup: str) -> str:
    """The text of the script elements, on its own lines."""
    pieces = re.split(r"(<script\b[^>]{0,300}>|</script>)", markup)
    return "".join(
        piece if at and pieces[at - 1].startswith("<script") else "\n" * piece.count("\n")
        for at, piece in enumerate(pieces)
    )


def grammar_for(language: str, path: str = "") -> str:
    return "tsx" if path.endswith(".tsx") else {"shell": "bash"}.get(language, language)


def _tree(text: str, grammar: str) -> Any:
    if grammar not in _NODE_KINDS:
        raise CannotCheck(f"Palace has no parser for {grammar} patterns; use the key `code` or a text check")
    from ast_grep_py import SgRoot

    return SgRoot(text.encode("utf-8", "replace").decode(), grammar).root()


class Code:
    """One file's text, parsed at most once and only when asked."""

    def __init__(self, text: str, grammar: str) -> None:
        self.text, self.grammar = text, grammar
        self._root: Any = None
        self._edges: list[tuple[int, Role]] = []

    @staticmethod
    def of(file: File) -> "Code":
        if file.code is None:
            text = _scripts_in(file.text or "") if file.path.endswith(_WITH_SCRIPTS) else file.text or ""
            file.code = Code(text, grammar_for(code_language(file.path) or "", file.path))
        return file.code

    def _find(self, rule: dict[str, Any]) -> list[Any]:
        self._root = self._root or _tree(self.text, self.grammar)
        return list(self._root.find_all({"rule": rule}))

    def matches(self, pattern: str) -> list[Span]:
        rule: dict[str, Any] = {"pattern": pattern}
        if self.grammar in _CALL_CONTEXTS and re.fullmatch(r"[\w$.:]+\(.*\)", pattern):
            rule["pattern"] = {
                "context": _CALL_CONTEXTS[self.grammar].format(pattern),
                "selector": "call_expression",
            }
        try:
            return [(node.range().start.index, node.range().end.index) for node in self._find(rule)]
        except RuntimeError as error:
            cause = str(error).partition("Stack backtrace")[0].strip().rpartition("\n")[2].partition(": ")[2]
            raise CannotCheck(f"{pattern!r} is not a {self.grammar} pattern ({cause})") from error

    def _regions(self) -> list[tuple[int, int, Role]]:
        if self.grammar == "sql":
            found = re.finditer(_SQL_NON_CODE, self.text)
            return [(*region.span(), "comment" if region[1] else "string") for region in found]
        comments, strings, code = (kinds.split() for kinds in _NODE_KINDS[self.grammar])
        roles: dict[str, Role] = {
            **dict.fromkeys(comments, "comment"),
            **dict.fromkeys(strings, "string"),
            **dict.fromkeys(code, "code"),
        }
        nodes = self._find({"any": [{"kind": kind} for kind in roles]})
        return [(node.range().start.index, node.range().end.index, roles[node.kind()]) for node in nodes]

    def role_at(self, offset: int) -> Role:
        if not self._edges:
            self._edges = [(-1, "code")]
            enclosing: list[tuple[int, Role]] = [(len(self.text) + 2, "code")]
            past_the_end: tuple[int, int, Role] = (len(self.text) + 1, 0, "code")
            for start, end, role in [*self._regions(), past_the_end]:
                while enclosing[-1][0] <= start:
                    self._edges.append((enclosing.pop()[0], enclosing[-1][1]))
                self._edges.append((start, role))
                enclosing.append((end, role))
        return self._edges[bisect_right(self._edges, offset, key=lambda edge: edge[0]) - 1][1]
