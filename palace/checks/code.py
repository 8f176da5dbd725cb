"""Tell a file's code from its strings and comments, with ast-grep."""

import re
from bisect import bisect_right
from typing import Any, Literal

from palace.checks import rule_objects
from palace.checks.embedded import code_in
from palace.checks.rule_objects import RuleObject, Span
from palace.checks.subjects import CannotCheck, File
from palace.languages import languages_in_file

NodeRole = Literal["code", "string", "comment"]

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


GRAMMARS = list(_NODE_KINDS)
_RUST_TESTS = {
    "any": [{"kind": "mod_item"}, {"kind": "function_item"}, {"kind": "impl_item"}, {"kind": "use_declaration"}],
    "follows": {
        "kind": "attribute_item",
        "regex": r"^#\[(cfg\((all\(|any\()?test\b|(\w+::)?(\w+_)?test\b)",
        "stopBy": {"not": {"any": [{"kind": "attribute_item"}, {"kind": "line_comment"}]}},
    },
}


def grammars_of(language: str) -> list[str]:
    return {"shell": ["bash"], "typescript": ["typescript", "tsx"]}.get(language, [language])


def _tree(text: str, grammar: str) -> Any:
    if grammar not in _NODE_KINDS:  # ast-grep panics on a language that it does not know.
        raise CannotCheck(f"Palace has no parser for {grammar} patterns; use the key `code` or a text check")
    return rule_objects.parse(text, grammar)


def _cause(error: Exception) -> str:
    return re.sub(r"^\d+: ", "", str(error).partition("Stack backtrace")[0].strip().rpartition("\n")[2].strip())


class Code:
    """One file's text, parsed at most once and only when asked."""

    def __init__(self, text: str, grammar: str) -> None:
        self.text, self.grammar = text, grammar
        self._root: Any = None
        self._fitted: dict[str, list[Span]] = {}  # Many standards share a rule.
        self._edges: list[tuple[int, NodeRole]] = []

    @staticmethod
    def of(file: File) -> "Code":
        if file.code is None:
            language = next(iter(languages_in_file(file.path)), "")
            grammar = "tsx" if file.path.endswith(".tsx") else grammars_of(language)[0]
            file.code = Code(code_in(file.path, file.text or ""), grammar)
        return file.code

    def _parsed(self) -> Any:
        self._root = self._root or _tree(self.text, self.grammar)
        return self._root

    def fault_in(self, rule: RuleObject) -> str:
        """Why the rule is none in this grammar; empty if it is one."""
        try:
            rule_objects.spans_in(_tree("", self.grammar), rule)
        except CannotCheck as error:
            return str(error)
        except Exception as error:  # ast-grep raises the plain class for a value of the wrong type.
            return f"`rule` is not a {self.grammar} rule ({_cause(error)})"
        return ""

    def fitting(self, rule: RuleObject) -> list[Span]:
        """A rule that was verified for other grammars names nodes that this one lacks, and fits nothing."""
        if (key := repr(rule)) not in self._fitted:
            self._fitted[key] = self._fit(rule)
        return self._fitted[key]

    def _fit(self, rule: RuleObject) -> list[Span]:
        if self.grammar not in _NODE_KINDS or not rule_objects.may_fit(rule, self.text):
            return []
        if rule_objects.may_be_slow(rule, self.text):
            return [] if self.fault_in(rule) else rule_objects.spans_in_time(self.text, self.grammar, rule)
        try:
            return rule_objects.spans_in(self._parsed(), rule)
        except RuntimeError:
            return []

    def rust_tests(self) -> list[Span]:
        return rule_objects.spans_in(self._parsed(), _RUST_TESTS)

    def matches(self, pattern: str) -> list[Span]:
        rule: dict[str, Any] = {"pattern": pattern}
        if self.grammar in _CALL_CONTEXTS and re.fullmatch(r"[\w$.:]+\(.*\)", pattern):
            rule["pattern"] = {
                "context": _CALL_CONTEXTS[self.grammar].format(pattern),
                "selector": "call_expression",
            }
        try:
            return rule_objects.spans_in(self._parsed(), rule)
        except RuntimeError as error:
            raise CannotCheck(f"{pattern!r} is not a {self.grammar} pattern ({_cause(error)})") from error

    def _regions(self) -> list[tuple[int, int, NodeRole]]:
        if self.grammar == "sql":
            found = re.finditer(_SQL_NON_CODE, self.text)
            return [(*region.span(), "comment" if region[1] else "string") for region in found]
        comments, strings, code = (kinds.split() for kinds in _NODE_KINDS[self.grammar])
        roles: dict[str, NodeRole] = {
            **dict.fromkeys(comments, "comment"),
            **dict.fromkeys(strings, "string"),
            **dict.fromkeys(code, "code"),
        }
        nodes = self._parsed().find_all({"rule": {"any": [{"kind": kind} for kind in roles]}})
        return [(*rule_objects.span_of(node), roles[node.kind()]) for node in nodes]

    def role_at(self, offset: int) -> NodeRole:
        if not self._edges:
            self._edges = [(-1, "code")]
            enclosing: list[tuple[int, NodeRole]] = [(len(self.text) + 2, "code")]
            past_the_end: tuple[int, int, NodeRole] = (len(self.text) + 1, 0, "code")
            for start, end, role in [*self._regions(), past_the_end]:
                while enclosing[-1][0] <= start:
                    self._edges.append((enclosing.pop()[0], enclosing[-1][1]))
                self._edges.append((start, role))
                enclosing.append((end, role))
        return self._edges[bisect_right(self._edges, offset, key=lambda edge: edge[0]) - 1][1]
