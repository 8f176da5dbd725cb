"""Other tools' rule files: where each lives, and how it says what it applies to."""

import json
from collections.abc import Callable
from typing import NamedTuple

from palace.globs import expand_braces
from palace.rule_files import editorconfig
from palace.rule_formats.exported import SCOPE_LINE
from palace.standards.model import Standard


def _flat(globs: list[str]) -> str:
    # In a list with commas, a brace's own commas would be misread.
    return ",".join(plain for glob in globs for plain in expand_braces(glob))


def _paths_header(title: str, globs: list[str]) -> list[str]:
    return [f"paths: {json.dumps(globs)}"] if globs else []


def _cursor_header(title: str, globs: list[str]) -> list[str]:
    description = json.dumps(title, ensure_ascii=False)
    return [f"description: {description}", f"globs: {_flat(globs)}".rstrip(), f"alwaysApply: {json.dumps(not globs)}"]


def _cursor_on_request(description: str) -> list[str]:
    return [f"description: {json.dumps(description, ensure_ascii=False)}", "alwaysApply: false"]


def _windsurf_on_request(description: str) -> list[str]:
    return ["trigger: model_decision", f"description: {json.dumps(description, ensure_ascii=False)}"]


def _copilot_header(title: str, globs: list[str]) -> list[str]:
    return [f"applyTo: {json.dumps(_flat(globs) or '**')}"]


def _windsurf_header(title: str, globs: list[str]) -> list[str]:
    return ["trigger: glob", f"globs: {json.dumps(globs)}"] if globs else ["trigger: always_on"]


def is_too_long_to_be_always_on(standard: Standard) -> bool:
    return standard.is_long and not (standard.required or standard.paths)


class Target(NamedTuple):
    file: str = ""  # In the project; people write in it too.
    folder: str = ""  # For one file a standard: all of them if there is no `file`, else those with globs.
    ending: str = ".md"
    user_file: str = ""  # Under the home folder.
    user_folder: str = ""
    limit: int = 0  # Bytes in one file.
    header_lines: Callable[[str, list[str]], list[str]] = _paths_header
    on_request: Callable[[str], list[str]] | None = None  # From a description, the header of a file that is loaded so.
    older_folder: str = ""  # Taken in place of `folder` where the project has its parent.
    folder_may_be_file: bool = False
    is_uploaded: bool = False  # Its reader has no other way to the text.
    settings: Callable[[list[Standard]], str] | None = None  # For a file of settings, and not of prose.

    def header(self, standard: Standard) -> str:
        """The frontmatter of one standard's own file."""
        lines = self.header_lines(standard.title, list(standard.paths))
        if self.on_request and is_too_long_to_be_always_on(standard):
            lines = self.on_request(f"{standard.title}: {standard.summary}")
        return "\n".join(["---", *lines, "---\n"]) if lines else ""


TARGETS = {
    "claude": Target(
        "CLAUDE.md", ".claude/rules", user_file=".claude/CLAUDE.md", user_folder=".claude/rules", limit=40_000
    ),
    "agents": Target("AGENTS.md", user_file=".codex/AGENTS.md", limit=32_768),
    "cursor": Target(folder=".cursor/rules", ending=".mdc", header_lines=_cursor_header, on_request=_cursor_on_request),
    "copilot": Target(
        ".github/copilot-instructions.md", ".github/instructions", ".instructions.md", header_lines=_copilot_header
    ),
    "windsurf": Target(
        folder=".devin/rules",
        older_folder=".windsurf/rules",
        limit=12_000,
        header_lines=_windsurf_header,
        on_request=_windsurf_on_request,
    ),
    "cline": Target(folder=".clinerules", user_folder="Documents/Cline/Rules", folder_may_be_file=True),
    "gemini": Target("GEMINI.md", user_file=".gemini/GEMINI.md"),
    "claude-projects": Target("palace-standards.md", is_uploaded=True),
    "editorconfig": Target(".editorconfig", settings=editorconfig.sections_for),
}


def section(title: str, text: str, globs: list[str]) -> str:
    """One standard among others in a file. A file that has no way to scope it says so in words."""
    scope = f"{SCOPE_LINE}{', '.join(f'`{glob}`' for glob in globs)}\n\n" if globs else ""
    return f"# {title}\n\n{scope}{text}".rstrip()
