"""Other tools' rule files: where each lives, and how it says what it applies to."""

import json
import re
from typing import NamedTuple

from palace.globs import expand_braces

BEGIN, END = "<!-- palace:begin", "<!-- palace:end -->"
# A block records its own fingerprint, which tells a hand edit from a rule that has changed.
BLOCK = re.compile(
    r"^(?:# )?<!-- palace:begin (?P<digest>\w+)[^\n]*-->\n(?P<inner>.*?)^(?:# )?<!-- palace:end -->\n?", re.S | re.M
)
_SCOPE_LINE = "Applies to: "


class Target(NamedTuple):
    file: str = ""  # In the project; people write in it too.
    folder: str = ""  # For one file a standard: all of them if there is no `file`, else those with globs.
    ending: str = ".md"
    user_file: str = ""  # Under the home folder.
    user_folder: str = ""
    limit: int = 0  # Bytes in one file.


TARGETS = {
    "claude": Target(
        "CLAUDE.md", ".claude/rules", user_file=".claude/CLAUDE.md", user_folder=".claude/rules", limit=40_000
    ),
    "agents": Target("AGENTS.md", user_file=".codex/AGENTS.md", limit=32_768),
    "cursor": Target(folder=".cursor/rules", ending=".mdc"),
    "copilot": Target(".github/copilot-instructions.md", ".github/instructions", ".instructions.md"),
    "windsurf": Target(folder=".devin/rules", limit=12_000),
    "cline": Target(folder=".clinerules", user_folder="Documents/Cline/Rules"),
    "gemini": Target("GEMINI.md", user_file=".gemini/GEMINI.md"),
    "claude-projects": Target("palace-standards.md"),
    "editorconfig": Target(".editorconfig"),
}


def header(target: str, title: str, globs: list[str]) -> str:
    """The frontmatter of one standard's own file."""
    # In a list with commas, a brace's own commas would be misread.
    flat = ",".join(each for glob in globs for each in expand_braces(glob))
    lines = {
        "cursor": [
            f"description: {json.dumps(title, ensure_ascii=False)}",
            f"globs: {flat}".rstrip(),
            f"alwaysApply: {json.dumps(not globs)}",
        ],
        "copilot": [f"applyTo: {json.dumps(flat or '**')}"],
        "windsurf": ["trigger: glob", f"globs: {json.dumps(globs)}"] if globs else ["trigger: always_on"],
    }.get(target, [f"paths: {json.dumps(globs)}"] if globs else [])
    return "---\n" + "\n".join(lines) + "\n---\n" if lines else ""


def section(title: str, text: str, globs: list[str]) -> str:
    """One standard among others in a file. A file that has no way to scope it says so in words."""
    scope = f"{_SCOPE_LINE}{', '.join(f'`{glob}`' for glob in globs)}\n\n" if globs else ""
    return f"# {title}\n\n{scope}{text}".rstrip()


def read_scope_line(text: str) -> tuple[list[str], str]:
    found = re.search(rf"\A(?:# .*\n+)?({_SCOPE_LINE}((?:`[^`\n]+`,? ?)+)\n*)", text)
    return (re.findall("`([^`]+)`", found[2]), text[: found.start(1)] + text[found.end(1) :]) if found else ([], text)


def without_evidence(text: str) -> str:
    """The user's quotes stay in their own vault."""

    def unquoted(section: re.Match[str]) -> str:
        rest = re.sub(r"(?m)^[ \t]*>.*\n?", "", section[0])
        return rest if re.search(r"(?m)^[^#\s]", rest) else ""

    return re.sub(r"(?ims)^(#{1,6}) Evidence[ \t]*$.*?(?=^(?!\1#)#+ |\Z)", unquoted, text).rstrip()
