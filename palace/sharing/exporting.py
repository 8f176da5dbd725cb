"""Write the standards into other tools' rule files. Palace owns one marked block in each."""

import difflib
import os
import re
from collections.abc import Callable

from palace import files, languages
from palace.errors import PalaceError, Problem, Unreadable, one_of
from palace.git import Git
from palace.project import Project
from palace.sharing import editorconfig, targets
from palace.sharing.rule_files import Reader
from palace.sharing.targets import BLOCK, TARGETS
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.rulebook import Scope
from palace.vault.note import Note
from palace.vault.properties import as_text, read_frontmatter
from palace.vault.write import keep_backup, locked


def _digest(inner: str) -> str:
    return files.fingerprint(*inner.split())


def _block(header: str, inner: str, comment: str) -> str:
    opening = (
        f"{targets.BEGIN} {_digest(header + inner)} Written by `palace export`; edit the notes, not this block. -->"
    )
    return f"{comment}{opening}\n{inner}\n{comment}{targets.END}\n"


def _is_personal(library: Library, standard: Standard) -> bool:
    return not library.config.vaults[standard.vault].sync and standard.vault not in library.config.sources


def _text(standard: Standard) -> str:
    text = targets.without_evidence(standard.content).removeprefix(f"# {standard.title}").strip("\n")
    return text.replace("<!-- palace:", "<!-- palace ")


class Export:
    """Plans on creation, and writes only when told to."""

    def __init__(
        self,
        library: Library,
        scope: Scope,
        names: list[str],
        *,
        user: bool = False,
        min_confidence: float = 0,
        keep: Callable[[Standard, str], bool] = lambda standard, file: True,
        force: bool = False,
    ) -> None:
        for name in (each for each in names or [""] if each not in TARGETS):
            raise one_of("target", name, TARGETS)
        if not user and not scope.project:
            raise PalaceError("No project is known here. Run this in one, or use --scope user.")
        self._library, self._keep, self._force, self._user = library, keep, force, user
        self._root = os.path.expanduser("~") if user or not scope.project else scope.project.root
        self.problems: list[Problem] = []  # What could not be exported.
        self.problems += [each for each in scope.problems() if not each.path]
        self.notes: list[Problem] = []
        self._own_places: tuple[str, ...] = ()  # Where the target in hand keeps its rules.
        self._seen: set[str] = set()
        self.planned: dict[str, tuple[bytes | None, bytes | None]] = {}  # A file: its bytes now, and to be.
        # User-level files serve every project, so they hold the global rules of every language.
        scope = Scope(scope.rulebook, None, languages.NAMES.values()) if user else scope
        chosen = [
            each for each in scope.standards if each.binding != "optional" and self._confidence(each) >= min_confidence
        ]
        for name in dict.fromkeys(names):
            self._plan_target(name, chosen)

    def _confidence(self, standard: Standard) -> float:
        text = files.text_or_none(self._library.rulebook.file_of(standard)) if standard.source == "learned" else None
        given = as_text(Note(standard.path, text).get("confidence")) if text else ""
        return float(given) if re.fullmatch(r"\d+(?:\.\d+)?", given) else 1

    def _report(self, into: list[Problem], file: str, message: str) -> None:
        into.append(Problem("", os.path.relpath(file, self._root), None, message))

    def _plan_target(self, name: str, standards: list[Standard]) -> None:
        target = TARGETS[name]
        file, folder = (target.user_file, target.user_folder) if self._user else (target.file, target.folder)
        if not (file or folder):
            raise PalaceError(f"{name} has no user-level rule file. Export it with --scope project.")
        if name == "windsurf" and os.path.isdir(os.path.join(self._root, ".windsurf")):
            folder = ".windsurf/rules"
        if name == "cline" and os.path.isfile(os.path.join(self._root, folder)):
            file, folder = folder, ""
        file, folder = (each and os.path.join(self._root, *each.split("/")) for each in (file, folder))
        self._own_places = tuple(os.path.realpath(each) for each in (file, folder) if each)
        standards = [each for each in standards if self._unsaid(each)]
        apart = [each for each in standards if folder and (each.paths or not file)]
        if file:
            self._plan_shared_file(name, file, [each for each in standards if each not in apart])
        if folder:
            self._plan_own_files(name, folder, apart)

    def _wanted(self, standards: list[Standard], file: str) -> list[Standard] | None:
        """None if the file holds more, from an export by hand: keeping it current must not empty it."""
        wanted = [each for each in standards if self._keep(each, file)]
        exported = BLOCK.search(files.text_or_none(file) or "")
        if exported and any(f"# {each.title}\n" in exported["inner"] for each in standards if each not in wanted):
            self._report(
                self.problems,
                file,
                "It holds rules that automatic export leaves out. Keep it current with `palace export`.",
            )
            return None
        return wanted

    def _unsaid(self, standard: Standard) -> str:
        """The standard's text; for an imported one, only what its own source does not say already."""
        origin = standard.source.removeprefix("imported from ")
        source = os.path.expanduser(origin) if origin.startswith("~") else os.path.join(self._root, origin)
        if origin == standard.source or not os.path.realpath(source).startswith(self._own_places):
            return _text(standard)
        said = {line.strip() for each in Reader(self._root).read(source) for line in each.text.split("\n")}
        return "\n".join(
            line
            for line in _text(standard).split("\n")
            if line.strip() and said.isdisjoint((line.strip(), line.strip().replace("\\", "")))
        )

    def _plan_shared_file(self, name: str, file: str, standards: list[Standard]) -> None:
        if (wanted := self._wanted(standards, file)) is None:
            return
        if name == "editorconfig":
            self._plan(file, "", _editorconfig(wanted), "# ", [])
            return
        room = (TARGETS[name].limit or 10**9) - len(BLOCK.sub("", files.text_or_none(file) or "").encode()) - 200
        sections, included = [], []
        for standard in wanted:
            title = standard.title + f" ({', '.join(standard.languages)})" * bool(self._user and standard.languages)
            text = targets.section(title, self._unsaid(standard), list(standard.paths))
            if (size := len(text.encode()) + text.count("\n") + 4) > room:
                self._report(
                    self.notes, file, f"{standard.key} did not fit in {name}'s limit of {TARGETS[name].limit:,} bytes."
                )
                continue
            room -= size
            sections.append(text)
            included.append(standard)
        self._plan(file, "", "\n\n".join(sections), "", included)

    def _plan_own_files(self, name: str, folder: str, standards: list[Standard]) -> None:
        target, wanted = TARGETS[name], set()
        for standard in standards:
            slug = re.sub(r"[\W_]+", "-", standard.title.lower()).strip("-")[:40] or "standard"
            file = os.path.join(folder, f"palace-{slug}{target.ending}")
            if file in wanted or (os.path.exists(file) and targets.BEGIN not in (files.text_or_none(file) or "")):
                file = os.path.join(folder, f"palace-{slug}-{files.fingerprint(standard.key)[:4]}{target.ending}")
            header, text = (
                targets.header(name, standard.title, list(standard.paths)),
                targets.section(standard.title, self._unsaid(standard), []),
            )
            if target.limit and len((header + text).encode()) > target.limit - 200:
                self._report(
                    self.notes,
                    file,
                    f"{standard.key} did not fit in {name}'s limit of {target.limit:,} bytes. Split it.",
                )
            elif (kept := self._wanted([standard], file)) != []:
                wanted.add(file)
                if kept:
                    self._plan(file, header, text, "", [standard])
        for entry in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
            if entry.startswith("palace-") and os.path.join(folder, entry) not in wanted:
                self._plan(os.path.join(folder, entry), "", "", "", [])

    def _plan(self, file: str, header: str, inner: str, comment: str, included: list[Standard]) -> None:
        if not self._user and not os.path.realpath(file).startswith(os.path.join(os.path.realpath(self._root), "")):
            return self._report(self.problems, file, "It is a link that leaves the project, so it was left alone.")
        try:
            old = files.read_bytes(file) if os.path.exists(file) else None
            text = files.decode(old or b"")
        except Unreadable as error:
            return self._report(self.problems, file, f"It was left alone: {error}.")
        if os.path.realpath(file) in self._seen:
            return self._report(self.notes, file, "It is the same file as another target's, which was written instead.")
        self._seen.add(os.path.realpath(file))
        found = BLOCK.search(text)
        # In a file of its own, Palace also owns the frontmatter.
        owned = (
            text[: read_frontmatter(text).body_start] if found and os.path.basename(file).startswith("palace-") else ""
        )
        damaged = text.count(targets.BEGIN) != bool(found) or text.count(targets.END) != bool(found)
        if damaged or (found and found["digest"] != _digest(owned + found["inner"]) and not self._force):
            fix = (
                "Remove the stray palace:begin or palace:end line."
                if damaged
                else "Move the edit into a note, then export with --force."
            )
            return self._report(
                self.problems, file, f"Palace's block was edited by hand, so the file was left alone. {fix}"
            )
        if not found and not inner:
            return None
        if found:
            before, after = text[len(owned) : found.start()], text[found.end() :]
        elif comment and (
            section := re.search(r"(?m)^\[", text)
        ):  # In .editorconfig the last word wins, and is the user's.
            before, after = text[: section.start()], text[section.start() :]
        else:
            before, after = text + "\n" * (bool(text) + (text[-1:] not in ("", "\n"))), ""
        new_text = header + before + (_block(header, inner, comment) if inner else "") + after
        new = files.respell(old or b"", new_text) if new_text.strip() else None
        if new != old:
            self.planned[file] = (old, new)
            personal = [each.key for each in included if _is_personal(self._library, each)]
            if personal and not self._user and is_shared(self._root, file):
                self._report(
                    self.notes,
                    file,
                    f"Personal rules enter a file that git tracks or would add: {', '.join(personal)}.",
                )
        return None

    def diff(self) -> str:
        pieces: list[str] = []
        for file, versions in self.planned.items():
            name = os.path.relpath(file, self._root)
            old, new = (files.decode(each or b"").splitlines() for each in versions)
            pieces += difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm="")
        return "".join(line + "\n" for line in pieces)

    def write(self) -> list[str]:
        for file, (old, new) in self.planned.items():
            with locked(os.path.realpath(file)):
                now = files.read_bytes(file) if os.path.exists(file) else None
                if now not in (old, new):
                    raise PalaceError(f"{file} changed meanwhile, so it was not written. Export again.")
                if now is not None:
                    keep_backup(file, now)
                if new is not None:
                    files.write_atomically(file, new)
                elif now is not None:
                    os.unlink(file)
        return [file if self._user else os.path.relpath(file, self._root).replace(os.sep, "/") for file in self.planned]


def is_shared(root: str, file: str) -> bool:
    """Whether the file is in git, or would be after `git add`."""
    git = Git(root, GIT_LITERAL_PATHSPECS="0")
    return git.maybe("rev-parse", "--git-dir") is not None and git.maybe("check-ignore", "-q", "--", file) is None


def _editorconfig(standards: list[Standard]) -> str:
    sections: dict[str, dict[str, str]] = {}
    for standard in reversed(standards):  # The strongest comes last, and wins.
        by_language = [glob.removeprefix("**/") for each in standard.languages for glob in languages.globs_of(each)]
        for rule in standard.rules:
            named, settings = editorconfig.settings_for(rule.text)
            for glob in [named] if named else standard.paths or by_language or ["*"]:
                sections.setdefault(glob, {}).update({each.partition(" ")[0]: each for each in settings})
    ordered = sorted(sections.items(), key=lambda item: item[0] != "*")
    return "\n\n".join("\n".join([f"[{glob}]", *settings.values()]) for glob, settings in ordered if settings)


def keep_current(library: Library, project: Project | None) -> list[str]:
    """Export to the targets in `auto_export`. Returns lines for the user."""
    scope, told = Scope(library.rulebook, project), []
    if not scope.enabled or any(not problem.path for problem in library.rulebook.problems):
        return []  # A missing vault is no reason to empty anyone's files.

    def stays_private(standard: Standard, file: str) -> bool:
        """A user-level file may be a link into a repository of dotfiles."""
        folder, name = os.path.split(os.path.realpath(file))
        return not _is_personal(library, standard) or not (
            os.path.isfile(file) and Git(folder).maybe("ls-files", "--", name)
        )

    for name in library.config.settings["auto_export"]:
        target = TARGETS.get(name)
        has_user_level = bool(target and (target.user_file or target.user_folder))

        def belongs(standard: Standard, file: str, has_user_level: bool = has_user_level) -> bool:
            personal = _is_personal(library, standard)
            return bool(standard.contexts or not has_user_level) and not (
                personal and project and is_shared(project.root, file)
            )

        try:
            exports = [Export(library, scope, [name], user=True, keep=stays_private)] if has_user_level else []
            exports += [Export(library, scope, [name], keep=belongs)] if project else []
            written = [file for export in exports for file in export.write()]
            told += [f"Palace updated {', '.join(written)}."] * bool(written)
            told += [f"Palace: {problem}" for export in exports for problem in export.problems]
        except PalaceError as error:
            told.append(f"Palace could not export to {name}: {error}")
    return told
