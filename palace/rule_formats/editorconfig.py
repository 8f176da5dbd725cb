"""Read .editorconfig settings as rules in words."""

# setting: the rule for it, with {} for a number
RULES = {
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


def rules_in(text: str) -> list[str]:
    rules, glob = [], None
    for line in map(str.strip, text.split("\n")):
        key, _, value = (part.strip().lower() for part in line.partition("="))
        if line.startswith("[") and line.endswith("]"):
            glob = line[1:-1]
        elif glob and (rule := RULES.get(f"{key} = {'{}' if value.isdigit() else value}")):
            rules.append(rule.format(value) if glob == "*" else f"In `{glob}`: {rule.format(value)}")
    return rules
