"""`syntax`: a file's code, not its strings or comments."""

import re
from collections.abc import Iterator
from functools import lru_cache

from palace.checks.code import Code, code_language
from palace.checks.patterns import finding_at, listed, may_hold, spans
from palace.checks.subjects import CannotCheck, Check, File, Finding

_DEFINES = r"(?<!\b(?:def|fn|func|fun|function|void|class)\s+)"
_SEPARATOR = r"\s*(?:\??\.|::|->)\s*"
_SCRIPT_IMPORT = r"\b(?:from|import|require)\s*\(?\s*['\"](?:node:)?{}(?:/[^'\"]*)?['\"]"
_IMPORTS = {
    "python": r"\b(?:(?<!\bfrom\s.*)import\s+(?:[\w.]+(?:\s+as\s+\w+)?\s*,\s*)*|from\s+){}(?![\w-])",
    "javascript": _SCRIPT_IMPORT,
    "typescript": _SCRIPT_IMPORT,
    "go": r"\bimport\s*(?:\([^)]*?)?(?:[\w.]+\s+)?\K\"(?:[^\"\n]*/)?{}(?:/[^\"\n]*)?\"",
    "rust": r"\b(?:use|extern\s+crate)\s+{}\b",
    "ruby": r"\brequire\s*\(?['\"]{}['\"/]",
    "c": r"#\s*include\s*[<\"]{}(?:\.h)?[>\"]",
    "cpp": r"#\s*include\s*[<\"]{}(?:\.h)?[>\"]",
}
_OTHER_IMPORT = r"\b(?:import|using|use)\s+(?:static\s+)?{}\b"


@lru_cache(maxsize=4096)
def _longest_word(pattern: str) -> str:
    return max(re.findall(r"(?<![\w$])[A-Za-z_]\w*", pattern), key=len, default="")


def needed_words(check: Check) -> list[str]:
    """A word that a file must hold for each thing banned; empty where there is no such word."""
    named = (each for key in ("forbid", "calls", "imports") for each in check.get(key, ()))
    words = ["" if "*" in each or not each.isascii() else _longest_word(each) for each in named]
    return words + [""] * bool(check.get("code") or check.get("comments"))


def _call(name: str, language: str) -> str:
    """`eval` is the bare function, `.unwrap` a method of anything, and `os.system` that member."""
    parts = [re.escape(part).replace(r"\*", r"\w*") for part in re.split(r"\.|::", name)]
    if not parts[0]:
        return rf"\.\s*{_SEPARATOR.join(parts[1:])}\s*(?:::<[^>]*>)?\("
    if len(parts) > 1:
        return rf"(?<![\w$]){_SEPARATOR.join(parts)}(?![\w$])"
    opening = r"(?![\w?!:=])(?!\s*=[^=])" if language == "ruby" else r"\s*[(\[{]" if name[-1] == "!" else r"!?\s*\("
    return rf"(?<![\w$.>:]){_DEFINES}{parts[0]}{opening}"


def _imports(name: str, language: str) -> list[str]:
    patterns = [_IMPORTS.get(language, _OTHER_IMPORT).replace("{}", re.escape(name))]
    package, _, member = name.rpartition(".")
    if language == "python" and package:
        patterns.append(rf"\bfrom\s+{re.escape(package)}\s+import\s+(?:\([^)]*?|.*?)\b{re.escape(member)}\b")
    return patterns


def _matches(check: Check, code: Code, language: str) -> Iterator[tuple[int, int]]:
    def present(key: str) -> list[str]:
        return [each for each in check.get(key, ()) if may_hold(code.text, _longest_word(each))]

    for pattern in present("forbid"):
        try:
            yield from code.matches(pattern)
        except CannotCheck:
            if check.get("language"):  # With none named, a pattern need not be valid in every language.
                raise
    for pattern in (each for name in present("imports") for each in _imports(name, language)):
        # Go names a package by a string alone, inside the brackets of `import`.
        wanted = "string" if language == "go" else "code"
        yield from (span for span in spans(pattern, code.text) if code.role_at(span[0]) == wanted)
    in_code = [*check.get("code", ()), *(_call(name, language) for name in present("calls"))]
    if language == "python":  # `from time import sleep` is the other way to call `time.sleep`.
        in_code += [each for name in present("calls") if "." in name[1:] for each in _imports(name, language)[1:]]
    for role, patterns in (("code", in_code), ("comment", check.get("comments", ()))):
        for pattern in patterns:
            yield from (span for span in spans(pattern, code.text) if code.role_at(span[0]) == role)


def find(check: Check, file: File) -> list[Finding]:
    language = code_language(file.path)
    if not language or language not in check.get("language", [language]):
        return []
    code = Code.of(file)
    found = sorted(set(_matches(check, code, language)))
    # Rust keeps a file's tests at its end, so an exception for tests reaches there too.
    if found and language == "rust" and "tests/" in check.get("except", ()) and "#[cfg(test)]" in code.text:
        found = [span for span in found if span[0] < code.text.index("#[cfg(test)]")]
    return [finding_at(code.text, *span) for span in found]


def describe(check: Check) -> str:
    what = {
        "forbid": "code like",
        "calls": "calling",
        "imports": "importing",
        "code": "code matching",
        "comments": "comments matching",
    }
    banned = " and ".join(f"{words} {listed(check[key])}" for key, words in what.items() if check.get(key))
    return f"forbids {banned}" + (f" in {', '.join(check['language'])}" if check.get("language") else "")
