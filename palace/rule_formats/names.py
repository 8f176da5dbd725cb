"""What a rule file's path tells: whether it is one, which folder it is about, and which client it is meant for."""

import re

from palace import globs

# In the order in which the tools read them: a later one wins.
PATTERNS = (
    ".editorconfig",
    ".cursorrules",
    ".windsurfrules",
    "AGENTS.md",
    "AGENTS.override.md",
    "GEMINI.md",
    "CLAUDE.md",
    "copilot-instructions.md",
    "*.instructions.md",
    "*.mdc",
    "**/.claude/rules/**/*.md",
    "**/.windsurf/rules/**/*.md",
    "**/.devin/rules/**/*.md",
    ".clinerules",
    "CLAUDE.local.md",
)
TOOL_FOLDERS = (".claude", ".cursor", ".github", ".windsurf", ".devin", ".clinerules")
_ENDINGS = (".md", ".mdc", ".txt", "rules", ".editorconfig")
_OTHERS_CODE = ("node_modules", "venv", "vendor", "target", "dist", "__pycache__")
_NOT_RULES = ("worktrees", "workflows", "skills", "hooks", "commands", "agents")  # Directly in a tool's folder.
_MEANT_FOR = {
    "claude-code": ("CLAUDE.md", "CLAUDE.local.md", "**/.claude/rules/"),
    "codex": ("AGENTS.md", "AGENTS.override.md"),
    "copilot": ("AGENTS.md", "copilot-instructions.md", "*.instructions.md"),
    "cursor": ("AGENTS.md", ".cursorrules", "*.mdc"),
    "gemini": ("GEMINI.md",),
}


def rank(path: str) -> int | None:
    """Its place among the patterns; None if it is no rule file."""
    if not path.endswith(_ENDINGS):
        return None
    if ".clinerules/" in path:
        return PATTERNS.index(".clinerules") if path.endswith((".md", ".txt")) else None
    name = path.rpartition("/")[2]
    for at, pattern in enumerate(PATTERNS):
        if globs.matches(path, [pattern]) if "/" in pattern else globs.fits_name(name, pattern):
            return at
    return None


def may_hold_rules(parent: str, name: str) -> bool:
    """Whether a folder is worth looking into, going by its name and its parent's."""
    is_hidden = name.startswith(".") and name not in TOOL_FOLDERS
    return not (is_hidden or name in _OTHERS_CODE or (parent in TOOL_FOLDERS and name in _NOT_RULES))


def is_in_a_tools_folder(path: str) -> bool:
    return not set(TOOL_FOLDERS).isdisjoint(path.split("/"))


def folder_of(origin: str) -> str:
    """The folder of the project that a file is about; empty for the whole project."""
    if origin.rpartition("/")[2] not in PATTERNS and not is_in_a_tools_folder(origin):
        return ""
    return re.split(rf"(?:^|/)(?:{'|'.join(map(re.escape, TOOL_FOLDERS))})/|/?[^/]*$", origin)[0]


def is_meant_for(client: str, origin: str) -> bool:
    """A file that no client knows by its name, such as CONTRIBUTING.md, is meant for all."""
    return rank(origin) is None or globs.matches(origin, _MEANT_FOR.get(client, ()))
