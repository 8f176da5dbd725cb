"""Find the rule files to import: those of a project, of its parent folders, and of the user."""

import os
from collections.abc import Iterator
from pathlib import Path

from palace import files, folders
from palace.errors import Problem
from palace.rule_formats import names
from palace.rule_formats.reading import RuleFileReader, really_within, usual_path

_USER_FILES = (".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md")
_LEAVES = "It was not imported: it is a link that leaves the project; pass --follow-imports to read it."


def find_rule_files(reader: RuleFileReader, path: str, follows_links: bool) -> list[str]:
    """The files at a path. The reader is told of them, so that it fills none in as another's import."""
    if os.path.isfile(path):
        return [path]
    found = [*map(folders.in_home, _USER_FILES), *_walk(reader, folders.in_home(".claude/rules"), follows_links)]
    found += [str(parent / "CLAUDE.md") for parent in reversed(Path(path).parents[:-1])]
    if path != os.path.realpath(os.path.expanduser("~")):
        found += _walk(reader, path, follows_links)
    # One file under two names, as when AGENTS.md links to CLAUDE.md, is read once, under its own.
    found = list(dict.fromkeys(filter(os.path.isfile, found)))
    name_of: dict[str, str] = {}
    for file in sorted(found, key=os.path.islink):
        name_of.setdefault(os.path.realpath(file), file)
    reader.read_once = set(name_of)
    return [file for file in found if file in name_of.values()]


def _walk(reader: RuleFileReader, folder: str, follows_links: bool) -> Iterator[str]:
    walked = set()
    for parent, below, found in os.walk(folder, followlinks=True):
        is_new = os.path.realpath(parent) not in walked or not os.path.islink(parent)
        walked.add(os.path.realpath(parent))
        below[:] = sorted(name for name in below if is_new and _is_worth_walking(reader, parent, name, follows_links))
        replaced = {"AGENTS.md"} if "AGENTS.override.md" in found else set()
        paths = (os.path.join(parent, name) for name in sorted(found) if name not in replaced)
        yield from (path for path in paths if names.rank(usual_path(path)) is not None)


def _is_worth_walking(reader: RuleFileReader, parent: str, name: str, follows_links: bool) -> bool:
    folder = os.path.join(parent, name)
    if not names.may_hold_rules(os.path.basename(parent), name) or os.path.exists(os.path.join(folder, ".git")):
        return False
    if not os.path.islink(folder):
        return True
    if not names.is_in_a_tools_folder(folder.replace(os.sep, "/")):
        return False
    leaves = reader.root and files.is_within(folder, reader.root) and not really_within(folder, reader.root)
    if leaves and not follows_links:
        reader.problems.append(Problem("", folder, None, _LEAVES))
        return False
    return not really_within(parent, folder)
