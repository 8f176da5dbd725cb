"""Write the standards into other tools' rule files."""

import difflib
import os
import re
from collections.abc import Callable
from typing import NamedTuple

from palace import files, folders, languages
from palace.errors import PalaceError, Problem, Unreadable, one_of
from palace.git import WITH_GLOBS, Git
from palace.rule_files import targets
from palace.rule_files.exported_text import is_summed_up_for, summed_up, with_links_resolved
from palace.rule_files.marked_block import HandEdited, MarkedFile
from palace.rule_files.targets import TARGETS, Target
from palace.rule_formats.exported import BEGIN, BLOCK
from palace.rule_formats.reading import ReadOptions, RuleFileReader
from palace.standards.evidence import without_evidence
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.scope import Scope
from palace.vault.note import Note
from palace.vault.properties import as_text
from palace.vault.write import locked, replace_with_backup

_IMPORT_OF_AGENTS = "@AGENTS.md"
_CLAUDES_OWN_FILES = (["CLAUDE.md"], [".claude", "CLAUDE.md"], ["CLAUDE.local.md"])
_FRAME_BYTES = 200  # For the block's own markers.


class _Content(NamedTuple):
    inner: str = ""
    standards: tuple[Standard, ...] = ()
    header: str = ""
    comment: str = ""


def is_personal(library: Library, standard: Standard) -> bool:
    return not library.config.is_a_teams(standard.vault)


def _text(standard: Standard) -> str:
    text = without_evidence(standard.content).removeprefix(f"# {standard.title}").strip("\n")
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
        vault: str | None = None,
        personal: bool = False,
    ) -> None:
        """Personal rules enter a file that git would share only with `personal`, or if their `vault` is named."""
        if unknown := [name for name in names or [""] if name not in TARGETS]:
            raise one_of("target", unknown[0], TARGETS)
        if not user and not scope.project:
            raise PalaceError("No project is known here. Run this in one, or use --scope user.")
        self._library, self._keep, self._force, self._user = library, keep, force, user
        self._takes_personal = personal or user or bool(vault)
        self._root = os.path.expanduser("~") if user or not scope.project else scope.project.root
        self.problems = [problem for problem in scope.problems() if not problem.path]  # What could not be exported.
        self.notes: list[Problem] = []
        self._own_places: tuple[str, ...] = ()  # Where the target in hand keeps its rules.
        self._opening = ""  # What its block starts with.
        self._imported: set[str] = set()  # The lines that its file has through `@` imports.
        self._seen: set[str] = set()
        self.planned: dict[str, tuple[bytes | None, bytes | None]] = {}  # A file: its bytes now, and to be.
        # User-level files serve every project, so they hold the global rules of every language.
        scope = Scope(scope.stored, None, languages.NAMES.values()) if user else scope
        aliases = [library.config.vault(vault).alias] if vault else scope.vaults
        binding = [
            standard for standard in scope.standards if standard.binding != "optional" and standard.vault in aliases
        ]
        chosen = [standard for standard in binding if self._confidence(standard) >= min_confidence]
        for name in sorted(dict.fromkeys(names), key=lambda name: name != "agents"):  # Others may import AGENTS.md.
            self._plan_target(name, chosen)

    def _confidence(self, standard: Standard) -> float:
        text = files.text_or_none(self._library.rulebook.file_of(standard)) if standard.source == "learned" else None
        given = as_text(Note(standard.path, text).get("confidence")) if text else ""
        return float(given) if re.fullmatch(r"\d+(?:\.\d+)?", given) else 1

    def _about(self, file: str, message: str) -> Problem:
        return Problem("", os.path.relpath(file, self._root), None, message)

    def _places(self, target: Target) -> list[str]:
        """The shared file and the folder; either may be empty."""
        file, folder = (target.user_file, target.user_folder) if self._user else (target.file, target.folder)
        if (
            folder
            and target.older_folder
            and os.path.isdir(os.path.join(self._root, os.path.dirname(target.older_folder)))
        ):
            folder = target.older_folder
        if target.folder_may_be_file and os.path.isfile(os.path.join(self._root, folder)):
            file, folder = folder, ""
        if self._user:
            return [path and folders.in_home(path) for path in (file, folder)]
        return [path and os.path.join(self._root, *path.split("/")) for path in (file, folder)]

    def _plan_target(self, name: str, standards: list[Standard]) -> None:
        file, folder = self._places(TARGETS[name])
        if not (file or folder):
            raise PalaceError(f"{name} has no user-level rule file. Export it with --scope project.")
        self._own_places = tuple(os.path.realpath(path) for path in (file, folder) if path)
        self._opening = _IMPORT_OF_AGENTS if self._would_hide_agents_file(name) else ""
        self._imported = self._imported_by(file)
        standards = list(filter(self._unsaid, standards))
        apart = [standard for standard in standards if folder and (standard.paths or not file)]
        if file:
            self._plan_shared_file(name, file, [standard for standard in standards if standard not in apart])
        if folder:
            self._plan_own_files(name, folder, apart)

    def _text_to_be(self, file: str) -> str:
        return files.decode(self.planned[file][1] or b"") if file in self.planned else files.text_or_none(file) or ""

    def _would_hide_agents_file(self, name: str) -> bool:
        """Claude Code reads AGENTS.md only where there is no CLAUDE.md."""
        if name != "claude" or self._user or not self._text_to_be(os.path.join(self._root, "AGENTS.md")):
            return False
        own = (files.text_or_none(os.path.join(self._root, *path)) or "" for path in _CLAUDES_OWN_FILES)
        return not any(BLOCK.sub("", text).strip() for text in own)

    def _imported_by(self, file: str) -> set[str]:
        own = BLOCK.sub("", files.text_or_none(file) or "")
        named = re.findall(r"(?m)^@(\S+)[ \t]*$", f"{self._opening}\n{own}")
        texts = [self._text_to_be(os.path.normpath(os.path.join(os.path.dirname(file), path))) for path in named]
        if named:
            texts += [source.text for source in RuleFileReader(self._root, ReadOptions()).read(file)] if own else []
        return {line.strip() for text in texts for line in text.split("\n")}

    def _wanted(self, standards: list[Standard], file: str) -> list[Standard] | None:
        """None if the file holds more, from an export by hand: keeping it current must not empty it."""
        wanted = [standard for standard in standards if self._keep(standard, file)]
        exported = BLOCK.search(files.text_or_none(file) or "")
        if exported and any(
            f"# {standard.title}\n" in exported["inner"] for standard in standards if standard not in wanted
        ):
            message = "It holds rules that automatic export leaves out. Keep it current with `palace export`."
            self.problems.append(self._about(file, message))
            return None
        return self._without_personal(wanted, file, exported["inner"] if exported else "")

    def _without_personal(self, standards: list[Standard], file: str, exported: str) -> list[Standard]:
        """Those that the file holds already were asked for before."""
        personal = [standard for standard in standards if is_personal(self._library, standard)]
        unasked = [standard for standard in personal if f"# {standard.title}\n" not in exported]
        if self._takes_personal or not (unasked and is_shared(self._root, file)):
            return standards
        keys = ", ".join(standard.key for standard in unasked)
        self.notes.append(self._about(file, f"git would share it, so these need --personal to go there: {keys}."))
        return [standard for standard in standards if standard not in unasked]

    def _text_for(self, name: str, file: str, standard: Standard) -> str:
        if not is_summed_up_for(TARGETS[name], standard):
            text = self._unsaid(standard)
            return (
                text if standard.follows else with_links_resolved(text, standard, self._library.vault(standard.vault))
            )
        message = f"{standard.key} has about {standard.tokens:,} tokens, so only its summary and headings go there."
        self.notes.append(self._about(file, message))
        return summed_up(standard)

    def _unsaid(self, standard: Standard) -> str:
        """The standard's text, without what the target says already: in the note's own source, or through imports."""
        origin, lines = standard.source.removeprefix("imported from "), _text(standard).split("\n")
        source = folders.in_home(origin[2:]) if origin.startswith("~/") else os.path.join(self._root, origin)
        said = {"", *self._imported}
        if origin != standard.source and os.path.realpath(source).startswith(self._own_places):
            read = RuleFileReader(self._root, ReadOptions()).read(source)
            said |= {line.strip() for rule_file in read for line in rule_file.text.split("\n")}
        elif any(line.strip() not in said for line in lines) and (origin == standard.source or not self._imported):
            return _text(standard)
        return "\n".join(line for line in lines if said.isdisjoint((line.strip(), line.strip().replace("\\", ""))))

    def _too_large(self, name: str, file: str, standard: Standard, advice: str = "") -> None:
        limit = TARGETS[name].limit
        self.notes.append(
            self._about(file, f"{standard.key} did not fit in {name}'s limit of {limit:,} bytes.{advice}")
        )

    def _plan_shared_file(self, name: str, file: str, standards: list[Standard]) -> None:
        target = TARGETS[name]
        if (wanted := self._wanted(standards, file)) is None:
            return
        if target.settings:
            self._plan(file, _Content(target.settings(wanted), comment="# "))
            return
        room = target.limit - len(BLOCK.sub("", files.text_or_none(file) or "").encode()) - _FRAME_BYTES
        sections, included = [], []
        for standard in wanted:
            title = standard.title
            if self._user and standard.languages:
                title += f" ({', '.join(standard.languages)})"
            text = targets.section(title, self._text_for(name, file, standard), list(standard.paths))
            size = len(text.encode()) + text.count("\n") + 4
            if target.limit and size > room:
                self._too_large(name, file, standard)
            else:
                room -= size
                sections.append(text)
                included.append(standard)
        if self._opening and not sections and not os.path.exists(file):
            self.notes.append(self._about(file, "It is not needed: Claude Code reads AGENTS.md, which has the rules."))
        opening = [self._opening] if self._opening and sections else []
        self._plan(file, _Content("\n\n".join(opening + sections), tuple(included)))

    def _plan_own_files(self, name: str, folder: str, standards: list[Standard]) -> None:
        target, in_use = TARGETS[name], set[str]()
        for standard in standards:
            file = _own_file(folder, standard, target.ending, in_use)
            header = target.header(standard)
            text = targets.section(standard.title, self._text_for(name, file, standard), [])
            if target.limit and len((header + text).encode()) > target.limit - _FRAME_BYTES:
                self._too_large(name, file, standard, " Split it.")
            elif (wanted := self._wanted([standard], file)) is None:
                in_use.add(file)
            elif wanted:
                in_use.add(file)
                self._plan(file, _Content(text, (standard,), header))
        for entry in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
            if entry.startswith("palace-") and os.path.join(folder, entry) not in in_use:
                self._plan(os.path.join(folder, entry), _Content())

    def _plan(self, file: str, content: _Content) -> None:
        real = os.path.realpath(file)
        if not self._user and not files.is_within(real, os.path.realpath(self._root)):
            self.problems.append(self._about(file, "It is a link that leaves the project, so it was left alone."))
        elif real in self._seen:
            self.notes.append(self._about(file, "It is the same file as another target's, which was written instead."))
        else:
            self._seen.add(real)
            try:
                self._plan_block(file, content)
            except Unreadable as error:
                self.problems.append(self._about(file, f"It was left alone: {error}."))
            except HandEdited as error:
                message = f"Palace's block was edited by hand, so the file was left alone. {error}"
                self.problems.append(self._about(file, message))

    def _plan_block(self, file: str, content: _Content) -> None:
        old = files.bytes_or_none(file)
        marked = MarkedFile(files.decode(old or b""), content.comment, os.path.basename(file).startswith("palace-"))
        marked.require_untouched(self._force)
        if not marked.block and not content.inner:
            return
        text = marked.holding(content.header, content.inner)
        new = files.respell(old or b"", text) if text.strip() else None
        if new == old:
            return
        self.planned[file] = (old, new)
        personal = [standard.key for standard in content.standards if is_personal(self._library, standard)]
        if personal and not self._user and is_shared(self._root, file):
            message = f"Personal rules enter a file that git tracks or would add: {', '.join(personal)}."
            self.notes.append(self._about(file, message))

    def diff(self) -> str:
        pieces: list[str] = []
        for file, versions in self.planned.items():
            name = os.path.relpath(file, self._root)
            old, new = (files.decode(data or b"").splitlines() for data in versions)
            pieces += difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm="")
        return "".join(line + "\n" for line in pieces)

    def write(self) -> list[str]:
        for file, (old, new) in self.planned.items():
            with locked(os.path.realpath(file)):
                if files.bytes_or_none(file) != new:  # Another process may have made the same export.
                    replace_with_backup(file, old, new)
        return [file if self._user else os.path.relpath(file, self._root).replace(os.sep, "/") for file in self.planned]


def _own_file(folder: str, standard: Standard, ending: str, in_use: set[str]) -> str:
    slug = re.sub(r"[\W_]+", "-", standard.title.lower()).strip("-")[:40] or "standard"
    file = os.path.join(folder, f"palace-{slug}{ending}")
    if file in in_use or (os.path.exists(file) and BEGIN not in (files.text_or_none(file) or "")):
        return os.path.join(folder, f"palace-{slug}-{files.fingerprint(standard.key)[:4]}{ending}")
    return file


def is_shared(root: str, file: str) -> bool:
    """Whether the file is in git, or would be after `git add`."""
    git = Git(root, variables=WITH_GLOBS)
    return git.maybe("rev-parse", "--git-dir") is not None and git.maybe("check-ignore", "-q", "--", file) is None
