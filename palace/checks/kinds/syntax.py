"""`syntax`: a file's code, not its strings or comments."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any

from palace import globs, languages
from palace.checks import code_names, rule_objects
from palace.checks.code import GRAMMARS, Code, NodeRole, grammars_of
from palace.checks.kinds.base import Check, ContentKind, ListKey, Names, Regexes, Texts, phrases
from palace.checks.patterns import finding_at, may_hold, spans
from palace.checks.rule_objects import Span, longest_word
from palace.checks.subjects import CannotCheck, File, Finding
from palace.languages import languages_in_file

Languages = Annotated[
    list[str], ListKey(commas=True, choices=languages.NAMES | {"tsx": "typescript", "jsx": "javascript"})
]


class SyntaxCheck(Check, total=False):
    forbid: Texts
    calls: Names
    imports: Names
    code: Regexes
    comments: Regexes
    rule: dict[str, Any]
    language: Languages


def _language_for(check: SyntaxCheck, path: str) -> str | None:
    """The language in which the check reads a file; None if it is about other ones."""
    return next(
        (language for language in languages_in_file(path) if language in check.get("language", [language])), None
    )


def _present(banned: list[str], code: Code) -> list[str]:
    return [pattern for pattern in banned if may_hold(code.text, longest_word(pattern))]


def _pattern_matches(check: SyntaxCheck, code: Code) -> Iterator[Span]:
    for pattern in _present(check.get("forbid", []), code):
        try:
            yield from code.matches(pattern)
        except CannotCheck:
            if "language" in check:  # With none named, a pattern need not be valid in every language.
                raise


def _regex_matches(check: SyntaxCheck, code: Code, language: str) -> Iterator[Span]:
    regexes: dict[NodeRole, list[str]] = {
        "code": [*check.get("code", ())],
        "comment": check.get("comments", []),
        "string": [],
    }
    for name in _present(check.get("calls", []), code):
        regexes["code"] += code_names.calls(name, language)
    for name in _present(check.get("imports", []), code):
        # Go names a package by a string alone, inside the brackets of `import`.
        regexes["string" if language == "go" else "code"] += code_names.imports(name, language)
    for role, patterns in regexes.items():
        for pattern in patterns:
            yield from (span for span in spans(pattern, code.text) if code.role_at(span[0]) == role)


def _rule_matches(check: SyntaxCheck, code: Code) -> Iterator[Span]:
    """A match is its first line, so that an edit inside an old function does not make that function new."""
    for start, end in code.fitting(check["rule"]) if "rule" in check else ():
        line_end = code.text.find("\n", start, end)
        yield start, end if line_end < 0 else line_end


def _verify_rule(rule: dict[str, Any], named: list[str], otherwise: list[str]) -> None:
    """It must be valid in each language that is named; with none named, in one."""
    rule_objects.verify_shape(rule)
    choices = [grammars_of(language) for language in named]
    for grammars in choices or [[grammar for language in otherwise for grammar in grammars_of(language)] or GRAMMARS]:
        if all(Code("", grammar).fault_in(rule) for grammar in grammars):
            raise CannotCheck(Code("", grammars[0]).fault_in(rule))


class SyntaxKind(ContentKind[SyntaxCheck]):
    keys = SyntaxCheck
    needs = ("forbid", "calls", "imports", "code", "comments", "rule")

    def triggers(self, check: SyntaxCheck) -> list[str]:
        """A file must hold a word of each thing that is banned, where that has one."""
        banned = [*check.get("forbid", ()), *check.get("calls", ()), *check.get("imports", ())]
        if "rule" in check:
            banned.append(pattern if isinstance(pattern := check["rule"].get("pattern"), str) else "")
        words = [longest_word(pattern) if pattern.isascii() and "*" not in pattern else "" for pattern in banned]
        if "code" in check or "comments" in check or not all(words):
            return [f"content in {language}" for language in check.get("language", ())] or [self.looks_at]
        return ["content that is unread", *(f"content {word}" for word in words)]

    def looks_into(self, check: SyntaxCheck, path: str) -> bool:
        return bool(_language_for(check, path)) and super().looks_into(check, path)

    def languages_of(self, check: SyntaxCheck, default: Sequence[str]) -> list[str]:
        return check.get("language") or super().languages_of(check, default)

    def find(self, check: SyntaxCheck, file: File) -> list[Finding]:
        if not (language := _language_for(check, file.path)):
            return []
        code = Code.of(file)
        found = sorted(
            {*_pattern_matches(check, code), *_regex_matches(check, code, language), *_rule_matches(check, code)}
        )
        # Rust keeps a file's tests inside it, so an exception for tests reaches there too.
        if found and language == "rust" and globs.matches("tests/a.rs", check.get("except", ())):
            tests = code.rust_tests()
            found = [span for span in found if not any(start <= span[0] < end for start, end in tests)]
        return [finding_at(code.text, *span) for span in found]

    def describe(self, check: SyntaxCheck) -> str:
        banned = {
            "code like": check.get("forbid"),
            "calling": check.get("calls"),
            "importing": check.get("imports"),
            "code matching": check.get("code"),
            "comments matching": check.get("comments"),
        }
        parts = phrases(banned)
        if "rule" in check:
            from palace.checks.rule_wording import in_words

            parts.append(in_words(check["rule"]))
        where = f" in {', '.join(check['language'])}" if "language" in check else ""
        return f"forbids {' and '.join(parts)}{where}"

    def advice(self, check: SyntaxCheck, finding: Finding) -> str:
        return f"Change or remove `{finding.actual[:80]}`."

    def verify(self, check: SyntaxCheck, default_languages: Sequence[str]) -> None:
        for pattern in check.get("forbid", ()):
            if any(pattern.count(opening) != pattern.count(closing) for opening, closing in ("()", "[]", "{}")):
                raise CannotCheck(f"the brackets in {pattern!r} do not pair up")
            for language in self.languages_of(check, default_languages):
                Code("", grammars_of(language)[0]).matches(pattern)
        if "rule" in check:
            _verify_rule(check["rule"], check.get("language", []), self.languages_of(check, default_languages))

    def switched_off(self, check: SyntaxCheck) -> str:
        with suppress(KeyError):
            covered = super().languages_of(check, ())
            if len(covered) >= len(check["paths"]) and {*covered}.isdisjoint(check["language"]):
                return f"`paths` names no file in {' or '.join(check['language'])}"
        return super().switched_off(check)


KIND = SyntaxKind()
