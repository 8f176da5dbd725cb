"""How to know what `palace export` wrote into another tool's file."""

import re

BEGIN, END = "<!-- palace:begin", "<!-- palace:end -->"
# A block records its own fingerprint, which tells a hand edit from a rule that has changed.
BLOCK = re.compile(
    r"^(?:# )?<!-- palace:begin (?P<digest>\w+)[^\n]*-->\n(?P<inner>.*?)^(?:# )?<!-- palace:end -->\n?", re.S | re.M
)
SCOPE_LINE = "Applies to: "


def read_scope_line(text: str) -> tuple[list[str], str]:
    """The globs that an exported standard names in words, and its text without them."""
    found = re.search(rf"\A(?:# .*\n+)?({SCOPE_LINE}((?:`[^`\n]+`,? ?)+)\n*)", text)
    return (re.findall("`([^`]+)`", found[2]), text[: found.start(1)] + text[found.end(1) :]) if found else ([], text)
