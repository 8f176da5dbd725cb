"""Find and read the rule files that people already have."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from palace import files, globs
from palace.errors import Problem, Unreadable
from palace.redact import is_sensitive
from palace.sharing import editorconfig, targets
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
_EVERYTHING = ("**", "**/*", "*", "**/**")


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


def _walk(folder: str) -> Iterator[str]:
    for parent, names, found in os.walk(folder):
        names[:] = sorted(name for name in names if name not in _SKIPPED and (name[0] != "." or name in _TOOL_FOLDERS))
        replaced = {"AGENTS.md"} if "AGENTS.override.md" in found else set()
        paths = (os.path.join(parent, name) for name in sorted(found) if name not in replaced)
        yield from (path for path in paths if _rank(path.replace(os.sep, "/")) is not None)


def _within(path: str, folder: str) -> bool:
    return os.path.realpath(path).startswith(os.path.join(os.path.realpath(folder), ""))


class Reader:
    def __init__(self, root: str | None, *, follow: bool = False, exported: bool = False) -> None:
        """`follow` admits `@` imports from outside; `exported` reads Palace's own blocks too."""
        self.root, self.home = root, os.path.realpath(os.path.expanduser("~"))
        self._follow, self._exported = follow, exported
        self.problems: list[Problem] = []

    def find(self, path: str) -> list[str]:
        """The rule files at a path. For a project, also those of its parents and of the user, which apply to it."""
        if os.path.isfile(path):
            return [path]
        user = [os.path.join(self.home, *name.split("/")) for name in _USER_FILES] + list(
            _walk(os.path.join(self.home, ".claude", "rules"))
        )
        parents, folder = list[str](), path
        while (folder := os.path.dirname(folder)) != os.path.dirname(folder):
            parents.insert(0, os.path.join(folder, "CLAUDE.md"))
        found = user + parents + ([] if path == self.home else list(_walk(path)))
        # One file under two names, as when AGENTS.md links to CLAUDE.md, is read once.
        return list({os.path.realpath(each): each for each in reversed(found) if os.path.isfile(each)}.values())[::-1]

    def read(self, file: str) -> list[RuleFile]:
        inside = bool(self.root and file.startswith(os.path.join(self.root, "")))
        boundary = self.root if self.root and inside else os.path.dirname(file)
        try:
            if inside and not _within(file, boundary) and not self._follow:
                raise Unreadable("it is a link that leaves the project; pass --follow-imports to read it")
            text = files.read_text(file)
        except Unreadable as error:
            self.problems.append(Problem("", file, None, f"It was not imported: {error}."))
            return []
        at_home = file.startswith(os.path.join(self.home, ""))
        origin = (
            os.path.relpath(file, self.root) if inside else f"~/{os.path.relpath(file, self.home)}" if at_home else file
        )
        origin = origin.replace(os.sep, "/")
        values, start, _ = read_frontmatter(text)
        values, body, name = {key.lower(): value for key, value in values.items()}, text[start:], os.path.basename(file)
        blocks = [found["inner"] for found in targets.BLOCK.finditer(body)] if self._exported else []
        body = targets.BLOCK.sub("", body) if body.strip() else as_text(values.get("description"))
        if name == ".editorconfig":
            body, blocks = "\n".join(f"- {rule}" for rule in editorconfig.rules_in("\n".join([body, *blocks]))), []
        elif "CLAUDE" in name or "GEMINI" in name or ".claude/" in origin:
            body = self._with_imports(body, file, boundary, (os.path.realpath(file),))
        # Claude's own rule files are scoped by `paths` alone.
        keys = ("paths",) if ".claude/" in origin else ("paths", "globs", "applyto")
        paths = [glob.strip("\"' ") for key in keys for glob in as_list(values.get(key))]
        trigger, always_apply = as_text(values.get("trigger")), as_flag(values.get("alwaysapply"), False)
        always = trigger in ("", "always_on", "glob") and bool(not name.endswith(".mdc") or paths or always_apply)
        paths = [] if always_apply or trigger == "always_on" or {*paths} & {*_EVERYTHING} else paths
        folder = (
            re.split(rf"(?:^|/)(?:{'|'.join(map(re.escape, _TOOL_FOLDERS))})/|/?[^/]*$", origin)[0] if inside else ""
        )
        tool_file = name in _PATTERNS or any(f"/{each}/" in origin for each in _TOOL_FOLDERS)
        if folder and tool_file:  # A nested file holds for its own folder.
            paths = [f"{folder}/{glob if '/' in glob else '**/' + glob}" for glob in paths] or [f"{folder}/**"]
        priority = (
            (20 + 20 * folder.count("/") + 20 * bool(folder)) * inside
            + (_rank(file.replace(os.sep, "/")) or 0)
            - 20 * origin.startswith("~/.")
        )
        title = re.sub(r"(?:\.instructions)?\.(?:mdc?|txt)$", "", name).strip(".")
        whole = RuleFile(
            file,
            origin,
            f"{title} ({folder})" if folder and tool_file else title,
            body.strip("\n"),
            paths,
            always,
            priority,
            not inside,
        )
        return [whole] * bool(body.strip()) + [each for block in blocks for each in _exported_standards(whole, block)]

    def _with_imports(self, text: str, file: str, boundary: str, trail: tuple[str, ...]) -> str:
        prose, result, position = markup.strip_comments(text.replace("%%", "__")).prose, list[str](), 0
        for found in re.finditer(r"(?<!\S)@((?:~|\.{1,2})?/?[\w./-]*\w)", prose):
            target = os.path.realpath(os.path.join(os.path.dirname(file), os.path.expanduser(found[1])))
            if not os.path.isfile(target) or target in trail or len(result) > 400:
                continue
            try:
                if not (self._follow or _within(target, boundary)):
                    raise Unreadable("it lies outside; pass --follow-imports to read it")
                if len(trail) > MAX_IMPORT_DEPTH or sum(map(len, result)) > files.MAX_FILE_BYTES // 8:
                    raise Unreadable(f"imports may nest {MAX_IMPORT_DEPTH} deep, and must fit in one note")
                if is_sensitive(os.path.basename(target)):
                    raise Unreadable("it may hold secrets")
                inner = self._with_imports(
                    targets.BLOCK.sub("", files.read_text(target)), target, boundary, (*trail, target)
                )
            except Unreadable as error:
                self.problems.append(
                    Problem("", file, text.count("\n", 0, found.start()) + 1, f"{found[0]} was not read: {error}.")
                )
                continue
            end = text.find("\n", found.end()) % (len(text) + 1)
            alone = text[text.rfind("\n", 0, found.start()) + 1 : end].strip() == found[0]
            inner = inner[read_frontmatter(inner).body_start :].strip("\n")
            inner = inner if target.lower().endswith((".md", ".mdc", ".txt")) else f"````\n{inner}\n````"
            result += [text[position : max(position, found.start() if alone else end)], f"\n\n{inner}\n"]
            position = max(position, end)
        return "".join(result) + text[position:]


def _exported_standards(whole: RuleFile, block: str) -> Iterator[RuleFile]:
    prose = markup.strip_comments(block.replace("%%", "__")).prose
    starts = [found.start() for found in re.finditer(r"(?m)^# ", prose)] or [0]
    for start, end in zip(starts, [*starts[1:], len(block)], strict=True):
        paths, text = targets.read_scope_line(block[start:end].strip("\n"))
        title = text.partition("\n")[0].removeprefix("# ")
        yield whole._replace(title=title, text=text, paths=paths or whole.paths, part=title)
