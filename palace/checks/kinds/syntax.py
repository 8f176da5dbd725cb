"""`syntax`: a file's code, not its strings or comments."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Annotated

from palace import languages
from palace.checks import code_names
from palace.checks.code import Code, Role, Span, code_language, grammar_for
from palace.checks.kinds.base import Check, ContentKind, ListKey, Names, Regexes, Texts, phrases
from palace.checks.patterns import finding_at, may_hold, spans
from palace.checks.subjects import CannotCheck, File, Finding

Languages = Annotated[
    list[str], ListKey(commas=True, choices=languages.NAMES | {"tsx": "typescript", "jsx": "javascript"})
]


class SyntaxCheck(Check, total=False):
    forbid: Texts
    calls: Names
    imports: Names
    code: Regexes
    comments: Regexes
    language: Languages


@lru_cache(maxsize=4096)
def _longest_word(pattern: str) -> str:
    return max(re.findall(r"(?<![\w$])[A-Za-z_]\w*", pattern), key=len, default="")


def _matches(check: SyntaxCheck, code: Code, language: str) -> Iterator[Span]:
    def present(banned: list[str]) -> list[str]:
        return [pattern for pattern in banned if may_hold(code.text, _longest_word(pattern))]

    for pattern in present(check.get("forbid", [])):
        try:
            yield from code.matches(pattern)
        except CannotCheck:
            if "language" in check:  # With none named, a pattern need not be valid in every language.
                raise
    regexes: dict[Role, list[str]] = {
        "code": [*check.get("code", ())],
        "comment": check.get("comments", []),
        "string": [],
    }
    for name in present(check.get("calls", [])):
        regexes["code"] += code_names.calls(name, language)
    for name in present(check.get("imports", [])):
        # Go names a package by a string alone, inside the brackets of `import`.
        regexes["string" if language == "go" else "code"] += code_names.imports(name, language)
    for role, patterns in regexes.items():
        for pattern in patterns:
            yield from (span for span in spans(pattern, code.text) if code.role_at(span[0]) == role)


class SyntaxKind(ContentKind[SyntaxCheck]):
    keys = SyntaxCheck
    needs = ("forbid", "calls", "imports", "code", "comments")
    fix = "Rewrite this code so that it keeps the rule."

    def triggers(self, check: SyntaxCheck) -> list[str]:
        """A file must hold a word of each thing that is banned, where that has one."""
        banned = [*check.get("forbid", ()), *check.get("calls", ()), *check.get("imports", ())]
        words = [_longest_word(pattern) if pattern.isascii() and "*" not in pattern else "" for pattern in banned]
        if "code" in check or "comments" in check or not all(words):
            return [self.looks_at]
        return ["content that is unread", *(f"content {word}" for word in words)]

    def would_read(self, path: str) -> bool:
        return code_language(path) is not None

    def languages_of(self, check: SyntaxCheck, default: Sequence[str]) -> list[str]:
        return check.get("language") or super().languages_of(check, default)

    def find(self, check: SyntaxCheck, file: File) -> list[Finding]:
        language = code_language(file.path)
        if not language or language not in check.get("language", [language]):
            return []
        code = Code.of(file)
        found = sorted(set(_matches(check, code, language)))
        # Rust keeps a file's tests at its end, so an exception for tests reaches there too.
        if found and language == "rust" and "tests/" in check.get("except", ()) and "#[cfg(test)]" in code.text:
            found = [span for span in found if span[0] < code.text.index("#[cfg(test)]")]
        return [finding_at(code.text, *span) for span in found]

    def describe(self, check: SyntaxCheck) -> str:
        banned = {
            "code like": check.get("forbid"),
            "calling": check.get("calls"),
            "importing": check.get("imports"),
            "code matching": check.get("code"),
            "comments matching": check.get("comments"),
        }
        where = f" in {', '.join(check['language'])}" if "language" in check else ""
        return f"forbids {' and '.join(phrases(banned))}{where}"

    def verify(self, check: SyntaxCheck, default_languages: Sequence[str]) -> None:
        for pattern in check.get("forbid", ()):
            if any(pattern.count(opening) != pattern.count(closing) for opening, closing in ("()", "[]", "{}")):
                raise CannotCheck(f"the brackets in {pattern!r} do not pair up")
            for language in self.languages_of(check, default_languages):
                Code("", grammar_for(language)).matches(pattern)


KIND = SyntaxKind()
