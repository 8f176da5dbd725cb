"""Find and read the rule files that people already have."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from palace import files, folders, globs
from palace.errors import Problem, Unreadable
from palace.redact import is_sensitive
from palace.rule_files import editorconfig, targets
from palace.rule_files.marked_block import BLOCK
from palace.vault import markup
from palace.vault.properties import as_flag, as_list, as_text, read_frontmatter

MAX_IMPORT_DEPTH = 4

# In the order in which the tools read them: a later one wins.
_PATTERNS = (
    *(".editorconfig", ".cursorrules", ".windsurfrules", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", "CLAUDE.md"),
    *(
        "copilot-instructions.md",
        "*.instructions.md",
        "*.mdc",
        "**/.claude/rules/**/*.md",
        "**/.windsurf/rules/**/*.md",
    ),
    *("**/.devin/rules/**/*.md", ".clinerules", "CLAUDE.local.md"),
)
_USER_FILES = (".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md")
_TOOL_FOLDERS = (".claude", ".cursor", ".github", ".windsurf", ".devin", ".clinerules")
_SKIPPED = ("node_modules", "venv", "vendor", "target", "dist", "__pycache__")
_NOT_RULES = ("worktrees", "workflows", "skills", "hooks", "commands", "agents")  # Directly in a tool's folder.
_CLIENT_HOMES = (".claude", ".codex", ".gemini")
_IMPORT_LINE = re.compile(r"(?m)^[ \t]*@\S+[ \t]*$")
_EVERYTHING = ("**", "**/*", "*", "**/**")


class ReadOptions(NamedTuple):
    follow: bool = False  # Admit links and `@` imports that lead outside.
    exported: bool = False  # Read Palace's own blocks too.
    inline_rule_files: bool = True  # Fill in an `@` import that is a rule file in its own right.


class RuleFile(NamedTuple):
    file: str
    origin: str  # From the project's root, or from ~.
    title: str
    text: str
    paths: list[str]
    always: bool  # False if its tool loads it only on request.
    priority: int
    for_user: bool
    part: str = ""  # Which of several standards in the file it is.


def _rank(path: str) -> int | None:
    if ".clinerules/" in path:
        return len(_PATTERNS) - 2 if path.endswith((".md", ".txt")) else None
    name = path.rpartition("/")[2]
    ranks = (
        at
        for at, pattern in enumerate(_PATTERNS)
        if (globs.matches(path, [pattern]) if "/" in pattern else globs.fits_name(name, pattern))
    )
    return next(ranks, None)


def _within(path: str, folder: str) -> bool:
    return files.is_within(os.path.realpath(path), os.path.realpath(folder))


def _globs_in(values: dict[str, Any], origin: str) -> list[str]:
    # Claude's own rule files are scoped by `paths` alone.
    keys = ("paths",) if ".claude/" in origin else ("paths", "globs", "applyto")
    return [glob.strip("\"' ") for key in keys for glob in as_list(values.get(key))]


def _reach(values: dict[str, Any], origin: str) -> tuple[list[str], bool]:
    """The files that its frontmatter limits it to, and whether its tool loads it unasked."""
    paths, trigger = _globs_in(values, origin), as_text(values.get("trigger"))
    always_apply = as_flag(values.get("alwaysapply"), False)
    always = trigger in ("", "always_on", "glob") and bool(paths or always_apply or not origin.endswith(".mdc"))
    everywhere = always_apply or trigger == "always_on" or {*paths} & {*_EVERYTHING}
    return [] if everywhere else paths, always


def _folder_of(origin: str) -> str:
    """The folder of the project that a file lies in, above any tool's own folder."""
    return re.split(rf"(?:^|/)(?:{'|'.join(map(re.escape, _TOOL_FOLDERS))})/|/?[^/]*$", origin)[0]


def _priority(file: str, origin: str, inside: bool) -> int:
    """The user's files come first, then the parents', the project's, and those of its folders."""
    if inside:
        level = 2 + folder.count("/") if (folder := _folder_of(origin)) else 1
    else:
        level = -1 if origin.startswith("~/.") else 0
    return 20 * level + (_rank(file.replace(os.sep, "/")) or 0)


def _narrowed_to_folder(rule_file: RuleFile) -> RuleFile:
    """A nested file holds for its own folder."""
    origin, folder = rule_file.origin, _folder_of(rule_file.origin)
    is_a_tools = os.path.basename(origin) in _PATTERNS or any(f"/{name}/" in origin for name in _TOOL_FOLDERS)
    if not (folder and is_a_tools):
        return rule_file
    paths = [f"{folder}/{glob}" if "/" in glob else f"{folder}/**/{glob}" for glob in rule_file.paths]
    return rule_file._replace(title=f"{rule_file.title} ({folder})", paths=paths or [f"{folder}/**"])


class RuleFileReader:
    def __init__(self, root: str | None, options: ReadOptions, read: Callable[[str], str] = files.read_text) -> None:
        self.root, self.home = root, os.path.realpath(os.path.expanduser("~"))
        self._options, self._read = options, read
        self.problems: list[Problem] = []
        self._read_once: set[str] | None = None  # After `find`: what is read by itself, or was filled in already.

    def _is_worth_walking(self, parent: str, name: str) -> bool:
        folder = os.path.join(parent, name)
        if name in _SKIPPED or (name[0] == "." and name not in _TOOL_FOLDERS):
            return False
        if os.path.exists(os.path.join(folder, ".git")) or (
            os.path.basename(parent) in _TOOL_FOLDERS and name in _NOT_RULES
        ):
            return False
        if not os.path.islink(folder):
            return True
        holds_rules = any(f"/{tools}/" in f"{folder}/".replace(os.sep, "/") for tools in _TOOL_FOLDERS)
        leaves = self.root and files.is_within(folder, self.root) and not _within(folder, self.root)
        if holds_rules and leaves and not self._options.follow:
            message = "It was not imported: it is a link that leaves the project; pass --follow-imports to read it."
            self.problems.append(Problem("", folder, None, message))
            return False
        return holds_rules and not _within(parent, folder)

    def _walk(self, folder: str) -> Iterator[str]:
        walked = set()
        for parent, names, found in os.walk(folder, followlinks=True):
            is_new = os.path.realpath(parent) not in walked or not os.path.islink(parent)
            walked.add(os.path.realpath(parent))
            names[:] = sorted(name for name in names if is_new and self._is_worth_walking(parent, name))
            replaced = {"AGENTS.md"} if "AGENTS.override.md" in found else set()
            paths = (os.path.join(parent, name) for name in sorted(found) if name not in replaced)
            yield from (path for path in paths if _rank(self.usual_path(path)) is not None)

    def usual_path(self, file: str) -> str:
        """With forward slashes, and as if no client's home had been moved."""
        for name in _CLIENT_HOMES:
            if files.is_within(file, home := folders.client_home(name)):
                file = os.path.join(self.home, name, os.path.relpath(file, home))
        return file.replace(os.sep, "/")

    def find(self, path: str) -> list[str]:
        """The rule files at a path. For a project, also those of its parents and of the user, which apply to it."""
        if os.path.isfile(path):
            return [path]
        found = [*map(folders.in_home, _USER_FILES), *self._walk(folders.in_home(".claude/rules"))]
        found += [str(parent / "CLAUDE.md") for parent in reversed(Path(path).parents[:-1])]
        if path != self.home:
            found += self._walk(path)
        # One file under two names, as when AGENTS.md links to CLAUDE.md, is read once, under its own.
        found = list(dict.fromkeys(filter(os.path.isfile, found)))
        name_of: dict[str, str] = {}
        for file in sorted(found, key=os.path.islink):
            name_of.setdefault(os.path.realpath(file), file)
        self._read_once = set(name_of) if self._options.inline_rule_files else None
        return [file for file in found if file in name_of.values()]

    def _origin(self, file: str, inside: bool) -> str:
        if inside:
            file = os.path.relpath(file, self.root)
        elif files.is_within(file := os.path.normpath(self.usual_path(file)), self.home):
            file = f"~/{os.path.relpath(file, self.home)}"
        return file.replace(os.sep, "/")

    def read(self, file: str) -> list[RuleFile]:
        inside = bool(self.root and files.is_within(file, self.root))
        boundary = self.root if self.root and inside else os.path.dirname(file)
        try:
            if inside and not _within(file, boundary) and not self._options.follow:
                raise Unreadable("it is a link that leaves the project; pass --follow-imports to read it")
            text = self._read(file)
        except Unreadable as error:
            self.problems.append(Problem("", file, None, f"It was not imported: {error}."))
            return []
        origin, frontmatter = self._origin(file, inside), read_frontmatter(text)
        values = {key.lower(): value for key, value in frontmatter.values.items()}
        if values.get("paths") == [] and ".clinerules" in origin:
            return []  # That is how Cline switches a rule off.
        written = text[frontmatter.body_start :]
        body, blocks = self._own_text(
            written if written.strip() else as_text(values.get("description")), file, boundary
        )
        title = re.sub(r"(?:\.instructions)?\.(?:mdc?|txt)$", "", os.path.basename(file)).strip(".")
        whole = RuleFile(
            file, origin, title, body.strip("\n"), *_reach(values, origin), _priority(file, origin, inside), not inside
        )
        if inside:
            whole = _narrowed_to_folder(whole)
        exported = [standard for block in blocks for standard in _exported_standards(whole, block)]
        return [whole, *exported] if _IMPORT_LINE.sub("", body).strip() else exported

    def _own_text(self, body: str, file: str, boundary: str) -> tuple[str, list[str]]:
        """What people wrote, as rules in words; and the blocks that Palace exported, if those are wanted."""
        blocks = [found["inner"] for found in BLOCK.finditer(body)] if self._options.exported else []
        body, name = BLOCK.sub("", body), os.path.basename(file)
        if name == ".editorconfig":
            return "\n".join(f"- {rule}" for rule in editorconfig.rules_in("\n".join([body, *blocks]))), []
        if "CLAUDE" in name or "GEMINI" in name or "/.claude/" in self.usual_path(file):
            body = self._with_imports(body, file, boundary, (os.path.realpath(file),))
        return body, blocks

    def _imported(self, target: str, boundary: str, trail: tuple[str, ...], size_so_far: int) -> str:
        if not (self._options.follow or _within(target, boundary)):
            raise Unreadable("it lies outside; pass --follow-imports to read it")
        if len(trail) > MAX_IMPORT_DEPTH or size_so_far > files.MAX_FILE_BYTES // 8:
            raise Unreadable(f"imports may nest {MAX_IMPORT_DEPTH} deep, and must fit in one note")
        if is_sensitive(os.path.basename(target)):
            raise Unreadable("it may hold secrets")
        inner = self._with_imports(BLOCK.sub("", self._read(target)), target, boundary, (*trail, target))
        inner = inner[read_frontmatter(inner).body_start :].strip("\n")
        return inner if target.lower().endswith((".md", ".mdc", ".txt")) else f"````\n{inner}\n````"

    def _is_read_elsewhere(self, target: str) -> bool:
        if self._read_once is None:
            return not self._options.inline_rule_files and _rank(target.replace(os.sep, "/")) is not None
        is_known = target in self._read_once
        self._read_once.add(target)
        return is_known

    def _with_imports(self, text: str, file: str, boundary: str, trail: tuple[str, ...]) -> str:
        """Each `@path` that is alone on its line gives way to that file's text; any other is followed by it."""
        prose, pieces, position = markup.strip_comments(text.replace("%%", "__")).prose, list[str](), 0
        for found in re.finditer(r"(?<!\S)@((?:~|\.{1,2})?/?[\w./-]*\w)", prose):
            target = os.path.realpath(os.path.join(os.path.dirname(file), os.path.expanduser(found[1])))
            if not os.path.isfile(target) or target in trail or len(pieces) > 400:
                continue
            if self._is_read_elsewhere(target):
                continue
            try:
                inner = self._imported(target, boundary, trail, sum(map(len, pieces)))
            except Unreadable as error:
                line = text.count("\n", 0, found.start()) + 1
                self.problems.append(Problem("", file, line, f"{found[0]} was not read: {error}."))
                continue
            end = (text + "\n").index("\n", found.end())
            alone = text[text.rfind("\n", 0, found.start()) + 1 : end].strip() == found[0]
            pieces += [text[position : max(position, found.start() if alone else end)], f"\n\n{inner}\n"]
            position = max(position, end)
        return "".join(pieces) + text[position:]


def _exported_standards(whole: RuleFile, block: str) -> Iterator[RuleFile]:
    prose = markup.strip_comments(block.replace("%%", "__")).prose
    starts = [found.start() for found in re.finditer(r"(?m)^# ", prose)] or [0]
    for start, end in zip(starts, [*starts[1:], len(block)], strict=True):
        paths, text = targets.read_scope_line(block[start:end].strip("\n"))
        title = text.partition("\n")[0].removeprefix("# ")
        yield whole._replace(title=title, text=text, paths=paths or whole.paths, part=title)
