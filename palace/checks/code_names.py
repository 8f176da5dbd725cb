"""Regexes for the ways in which a language calls a function or imports a module."""

import re

_NOT_DEFINED_HERE = r"(?<!\b(?:def|fn|func|fun|function|void|class)\s+)"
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


def _member_imports(name: str, language: str) -> list[str]:
    """`from time import sleep` is the other way to reach `time.sleep`."""
    package, _, member = name.rpartition(".")
    if language != "python" or not package:
        return []
    return [rf"\bfrom\s+{re.escape(package)}\s+import\s+(?:\([^)]*?|.*?)\b{re.escape(member)}\b"]


def imports(name: str, language: str) -> list[str]:
    return [_IMPORTS.get(language, _OTHER_IMPORT).replace("{}", re.escape(name)), *_member_imports(name, language)]


def calls(name: str, language: str) -> list[str]:
    """`eval` is the bare function, `.unwrap` a method of anything, and `os.system` that member."""
    parts = [re.escape(part).replace(r"\*", r"\w*") for part in re.split(r"\.|::", name)]
    if not parts[0]:
        return [rf"\.\s*{_SEPARATOR.join(parts[1:])}\s*(?:::<[^>]*>)?\("]
    if len(parts) > 1:
        return [rf"(?<![\w$]){_SEPARATOR.join(parts)}(?![\w$])", *_member_imports(name, language)]
    if language == "go" and name == "init":
        return [r"\bfunc\s+init\s*\("]  # Go calls it by itself, and no code can.
    if language == "ruby":
        opening = r"(?![\w?!:=])(?!\s*=[^=])"  # A call needs no brackets.
    elif name.endswith("!"):
        opening = r"\s*[(\[{]"
    else:
        opening = r"!?\s*\("
    return [rf"(?<![\w$.>:]){_NOT_DEFINED_HERE}{parts[0]}{opening}"]
