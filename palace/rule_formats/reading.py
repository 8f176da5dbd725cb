"""Read a rule file as its client does: with its imports, and for the files that it is about."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from palace import files, folders, globs
from palace.errors import Problem, Unreadable
from palace.redact import is_sensitive, redact
from palace.rule_formats import editorconfig, names
from palace.rule_formats.exported import BLOCK, read_scope_line
from palace.vault import markup
from palace.vault.note import Note
from palace.vault.properties import as_flag, as_list, as_text, read_frontmatter

MAX_IMPORT_DEPTH = 4
_MAX_IMPORTS = 200
_PRIORITIES_A_LEVEL = 20
_CLIENT_HOMES = (".claude", ".codex", ".gemini")
_PROSE = (".md", ".mdc", ".txt")
_IMPORT = re.compile(r"(?<!\S)@((?:~|\.{1,2})?/?[\w./-]*\w)")
_IMPORT_LINE = re.compile(r"(?m)^[ \t]*@\S+[ \t]*$")
_EVERYTHING = ("**", "**/*", "*", "**/**")

TextSource = Callable[[str], str | None]  # A file's text, or None if there is no such file. Raises `Unreadable`.


class ReadOptions(NamedTuple):
    follow: bool = False  # Admit links and `@` imports that lead outside.
    exported: bool = False  # Read Palace's own blocks too.
    in_place: bool = False  # Each rule file is a standard of its own, so an import of one is not filled in.


class RuleFile(NamedTuple):
    file: str
    origin: str  # From the project's root, or from ~.
    title: str
    text: str
    paths: list[str]
    always: bool  # False if its tool loads it only on request.
    priority: int
    for_user: bool
    first_line: int  # The file's line at which the text begins.
    part: str = ""  # Which of several standards in the file it is.


def on_disk(file: str) -> str | None:
    return files.read_text(file) if os.path.isfile(file) else None


def as_note_text(text: str) -> str:
    """A rule file's text as a note would hold it, with secrets masked."""
    body = redact(text.rstrip(), only_sure=True)
    # In other tools' files these are plain text; here they would hide or embed something.
    if "![[" in body or ("%%" in body and Note("", "\n" + body).body != body.strip("\n")):
        return body.replace("%%", r"\%\%").replace("![[", r"!\[\[")
    return body


def usual_path(file: str) -> str:
    """With forward slashes, and as if no client's home had been moved."""
    for name in _CLIENT_HOMES:
        if files.is_within(file, home := folders.client_home(name)):
            file = os.path.join(_home(), name, os.path.relpath(file, home))
    return file.replace(os.sep, "/")


def _home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def really_within(path: str, folder: str) -> bool:
    return files.is_within(os.path.realpath(path), os.path.realpath(folder))


def _reach(properties: dict[str, Any], origin: str) -> tuple[list[str], bool]:
    """The files that its frontmatter limits it to, and whether its tool loads it unasked."""
    values = {key.lower(): value for key, value in properties.items()}
    keys = ("paths",) if ".claude/" in origin else ("paths", "globs", "applyto")  # Claude's know only `paths`.
    paths = [glob.strip("\"' ") for key in keys for glob in as_list(values.get(key))]
    trigger = as_text(values.get("trigger"))
    always_apply = as_flag(values.get("alwaysapply"), False)
    always = trigger in ("", "always_on", "glob") and bool(paths or always_apply or not origin.endswith(".mdc"))
    everywhere = always_apply or trigger == "always_on" or {*paths} & {*_EVERYTHING}
    return [] if everywhere else paths, always


def _priority(file: str, origin: str, inside: bool) -> int:
    """The user's files come first, then the parents', the project's, and those of its folders."""
    if inside:
        level = 2 + folder.count("/") if (folder := names.folder_of(origin)) else 1
    else:
        level = -1 if origin.startswith("~/.") else 0
    return _PRIORITIES_A_LEVEL * level + (names.rank(file.replace(os.sep, "/")) or 0)


def _narrowed_to_folder(rule_file: RuleFile) -> RuleFile:
    """A nested file holds for its own folder."""
    if not (folder := names.folder_of(rule_file.origin)):
        return rule_file
    paths = [globs.below(folder, glob) for glob in rule_file.paths or ["/**"]]
    return rule_file._replace(title=f"{rule_file.title} ({folder})", paths=paths)


class RuleFileReader:
    def __init__(self, root: str | None, options: ReadOptions, source: TextSource = on_disk) -> None:
        self.root = root
        self._options = options
        self._source = source
        self.problems: list[Problem] = []
        self.read_once: set[str] | None = None  # If set: what is read by itself, or was filled in already.

    def read(self, file: str) -> list[RuleFile]:
        """What people wrote in it, and then each standard that Palace exported there, if those are wanted."""
        try:
            return self.read_or_raise(file)
        except Unreadable as error:
            self.problems.append(Problem("", file, None, f"It was not imported: {error}."))
            return []

    def read_or_raise(self, file: str) -> list[RuleFile]:
        inside = bool(self.root and files.is_within(file, self.root))
        boundary = self.root if self.root and inside else os.path.dirname(file)
        if inside and not really_within(file, boundary) and not self._options.follow:
            raise self._outside("it is a link that leaves the project")
        if (text := self._source(file)) is None:
            raise Unreadable("it is not there")
        origin = self._origin(file, inside)
        frontmatter = read_frontmatter(text)
        if frontmatter.values.get("paths") == [] and ".clinerules" in origin:
            return []  # That is how Cline switches a rule off.
        written = text[frontmatter.body_start :]
        first_line = text.count("\n", 0, len(text) - len(written.lstrip("\n"))) + 1
        if not written.strip():
            written = as_text(frontmatter.values.get("description"))
        body, blocks = self._own_text(written, file, boundary)
        title = re.sub(r"(?:\.instructions)?\.(?:mdc?|txt)$", "", os.path.basename(file)).strip(".")
        paths, always = _reach(frontmatter.values, origin)
        priority = _priority(file, origin, inside)
        whole = RuleFile(file, origin, title, body.strip("\n"), paths, always, priority, not inside, first_line)
        if inside:
            whole = _narrowed_to_folder(whole)
        exported = [standard for block in blocks for standard in _exported_standards(whole, block)]
        return [whole, *exported] if _IMPORT_LINE.sub("", body).strip() else exported

    def _outside(self, cause: str) -> Unreadable:
        return Unreadable(cause if self._options.in_place else f"{cause}; pass --follow-imports to read it")

    def _origin(self, file: str, inside: bool) -> str:
        if inside:
            file = os.path.relpath(file, self.root)
        elif files.is_within(file := os.path.normpath(usual_path(file)), _home()):
            file = f"~/{os.path.relpath(file, _home())}"
        return file.replace(os.sep, "/")

    def _own_text(self, body: str, file: str, boundary: str) -> tuple[str, list[str]]:
        """What people wrote, as rules in words; and the blocks that Palace exported, if those are wanted."""
        blocks = [found["inner"] for found in BLOCK.finditer(body)] if self._options.exported else []
        body = BLOCK.sub("", body)
        if os.path.basename(file) == ".editorconfig":
            return "\n".join(f"- {rule}" for rule in editorconfig.rules_in("\n".join([body, *blocks]))), []
        return self._with_imports(body, file, boundary, (file,)), blocks

    def _with_imports(self, text: str, file: str, boundary: str, trail: tuple[str, ...]) -> str:
        """Each `@path` that is alone on its line gives way to that file's text; any other is followed by it."""
        prose = markup.strip_comments(text.replace("%%", "__")).prose if "@" in text else ""
        pieces: list[str] = []
        position = 0
        for found in _IMPORT.finditer(prose):
            target = os.path.realpath(os.path.join(os.path.dirname(file), os.path.expanduser(found[1])))
            try:
                inner = self._imported(target, boundary, trail, pieces)
            except Unreadable as error:
                line = text.count("\n", 0, found.start()) + 1
                self.problems.append(Problem("", file, line, f"{found[0]} was not read: {error}."))
                continue
            if inner is None:
                continue
            end = (text + "\n").index("\n", found.end())
            alone = text[text.rfind("\n", 0, found.start()) + 1 : end].strip() == found[0]
            pieces += [text[position : max(position, found.start() if alone else end)], f"\n\n{inner}\n"]
            position = max(position, end)
        return "".join(pieces) + text[position:]

    def _imported(self, target: str, boundary: str, trail: tuple[str, ...], so_far: list[str]) -> str | None:
        """None if the `@` word is to stay as it is."""
        is_prose = target.lower().endswith(_PROSE)
        if target in map(os.path.realpath, trail) or not (is_prose or _imports_any_file(trail[0])):
            return None
        if refusal := self._refusal_of(target, boundary, trail, so_far):
            if os.path.isfile(target):
                raise refusal
            return None
        if (text := self._source(target)) is None or self._is_read_elsewhere(target, text, trail[0]):
            return None
        inner = self._with_imports(BLOCK.sub("", text), target, boundary, (*trail, target))
        inner = inner[read_frontmatter(inner).body_start :].strip("\n")
        return inner if is_prose else f"````\n{inner}\n````"

    def _refusal_of(self, target: str, boundary: str, trail: tuple[str, ...], so_far: list[str]) -> Unreadable | None:
        if not (self._options.follow or really_within(target, boundary)):
            return self._outside("it lies outside")
        is_too_much = len(so_far) > 2 * _MAX_IMPORTS or sum(map(len, so_far)) > files.MAX_FILE_BYTES // 8
        if len(trail) > MAX_IMPORT_DEPTH or is_too_much:
            return Unreadable(f"imports may nest {MAX_IMPORT_DEPTH} deep, and must fit in one note")
        return Unreadable("it may hold secrets") if is_sensitive(os.path.basename(target)) else None

    def _is_read_elsewhere(self, target: str, text: str, importer: str) -> bool:
        if self.read_once is not None:
            is_known = target in self.read_once
            self.read_once.add(target)
            return is_known
        if not self._options.in_place:
            return False
        origin = self._origin(target, inside=True)
        paths, always = _reach(read_frontmatter(text).values, origin)
        folder = os.path.join(self.root or "", names.folder_of(origin))
        holds_as_widely = always and not paths and files.is_within(importer, folder)
        return holds_as_widely and names.rank(origin) is not None


def _imports_any_file(file: str) -> bool:
    """Claude Code and Gemini CLI take in whatever `@` names. In other clients' files, only prose is meant as rules."""
    name = os.path.basename(file)
    return "CLAUDE" in name or "GEMINI" in name or "/.claude/" in usual_path(file)


def _exported_standards(whole: RuleFile, block: str) -> Iterator[RuleFile]:
    prose = markup.strip_comments(block.replace("%%", "__")).prose
    starts = [found.start() for found in re.finditer(r"(?m)^# ", prose)] or [0]
    for start, end in zip(starts, [*starts[1:], len(block)], strict=True):
        paths, text = read_scope_line(block[start:end].strip("\n"))
        title = text.partition("\n")[0].removeprefix("# ")
        yield whole._replace(title=title, text=text, paths=paths or whole.paths, part=title)
