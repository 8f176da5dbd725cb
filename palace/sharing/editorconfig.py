"""Between .editorconfig settings and rules in words."""

import re

from palace.standards.likeness import stance

# setting: the rule for it, with {} for a number
_RULES = {
    "indent_style = space": "Indent with spaces.",
    "indent_style = tab": "Indent with tabs.",
    "indent_size = {}": "Indent by {} columns.",
    "max_line_length = {}": "Keep lines to at most {} characters.",
    "end_of_line = lf": "End lines with LF.",
    "end_of_line = crlf": "End lines with CRLF.",
    "charset = utf-8": "Encode files as UTF-8.",
    "insert_final_newline = true": "End every file with a newline.",
    "insert_final_newline = false": "Do not end files with a newline.",
    "trim_trailing_whitespace = true": "Trim trailing whitespace.",
    "trim_trailing_whitespace = false": "Keep trailing whitespace.",
}
_LIMITED = re.compile(r"In `([^`]+)`: (.*)")
_WORDS = {
    "tab", "spac", "indent", "lin", "length", "max", "maximum", "character", "char", "column", "most", "limit", "under",
    "wrap", "exceed", "longer", "fil", "end", "lf", "crlf", "unix", "utf", "8", "encod", "newlin", "final", "trail",
    "whitespac", "trim", "remov", "strip", "level", "width", "leav", "fewer", "less", "sav",
}  # fmt: skip


def rules_in(text: str) -> list[str]:
    rules, glob = [], None
    for line in map(str.strip, text.split("\n")):
        key, _, value = (part.strip().lower() for part in line.partition("="))
        if line.startswith("[") and line.endswith("]"):
            glob = line[1:-1]
        elif glob and (rule := _RULES.get(f"{key} = {'{}' if value.isdigit() else value}")):
            rules.append(("" if glob == "*" else f"In `{glob}`: ") + rule.format(value))
    return rules


def settings_for(rule: str) -> tuple[str | None, list[str]]:
    """The glob that the rule names, if any, and the settings that say all that it says."""
    glob, rule = (found[1], found[2]) if (found := _LIMITED.fullmatch(rule)) else (None, rule)
    number = next(iter(re.findall(r"(?<!-)\b\d{1,3}\b", rule)), "")
    if exact := [setting.format(number) for setting, words in _RULES.items() if words.format(number) == rule]:
        return glob, exact
    own = stance(rule)
    if own.topic - _WORDS - {number} or re.search(r"(?i)\b(?:unless|except|if|when)\b", rule):
        return glob, []
    styles = [style for style, word in (("tab", "tab"), ("space", "spac")) if word in own.favours]
    holds = {
        f"indent_style = {''.join(styles)}": len(styles) == 1 and "trail" not in own.topic,
        f"indent_size = {number}": number and styles == ["space"],
        f"max_line_length = {number}": number and "lin" in own.topic and not styles,
        "end_of_line = lf": "lf" in own.favours,
        "end_of_line = crlf": "crlf" in own.favours,
        "charset = utf-8": "utf" in own.favours,
        "insert_final_newline = true": "newlin" in own.favours and {"end", "final"} & own.topic,
        "trim_trailing_whitespace = true": "whitespac" in own.opposes
        or ("whitespac" in own.topic and {"trim", "remov", "strip"} & own.favours),
    }
    return glob, [setting for setting, true in holds.items() if true]
