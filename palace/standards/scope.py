"""Which standards apply in a project, and in what order."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from palace import globs
from palace.errors import Problem
from palace.languages import languages_in_file
from palace.project import Project, languages_in
from palace.standards.model import ASLEEP, INERT_STATUSES, LEVELS, Standard
from palace.standards.rulebook import Rulebook

if TYPE_CHECKING:
    from palace.standards.in_place.checkout import Checkout, Enforced

Choice = Callable[["Scope", list[Standard]], list[Standard]]  # From the standards that apply, to those to use.


class Scope:
    """The rulebook as one project sees it."""

    def __init__(
        self,
        rulebook: Rulebook,
        project: Project | None,
        languages: Iterable[str | None] = (),
        choice: Choice | None = None,
    ) -> None:
        """`languages` count as the project's, beside those of its files."""
        self.stored = rulebook  # As the vaults have it, with a rule file's note in the place of the file.
        self.project = project
        self._choice = choice
        config = rulebook.config
        entries = [entry for entry in config.projects if project and project.is_named(entry["match"])]
        project_vault = next((entry["vault"] for entry in entries if entry.get("vault")), None)
        self.vaults = config.binding_vaults(project_vault, project)
        entries = [entry for entry in entries if "given_by" not in entry or entry["given_by"] in self.vaults]
        self.lessons_vault: str = project_vault or config.default
        self.enabled = all(entry.get("enabled", True) for entry in entries)
        self.judge_setting = next((entry["judge"] for entry in entries if entry.get("judge") is not None), None)
        self.is_judged = config.settings["judge"] if self.judge_setting is None else self.judge_setting
        self.learn_setting = next((entry["learn"] for entry in entries if entry.get("learn") is not None), None)
        self.contexts = {value.lower().replace(" ", "") for entry in entries for value in entry["contexts"]}
        self._coming = set(filter(None, languages))
        self._admitted: dict[str, bool] = {}
        self._present: frozenset[str] | None = None
        self._standards: list[Standard] | None = None
        self._overriders: dict[str, list[Standard]] = {}
        self._here: tuple[Rulebook, Checkout | None] | None = None

    @property
    def rulebook(self) -> Rulebook:
        """With the rule files and the folder vaults as this checkout has them now."""
        return self._read_checkout()[0]

    @property
    def checkout(self) -> "Checkout | None":
        """None if no rule file of the project is enforced."""
        return self._read_checkout()[1]

    def _read_checkout(self) -> "tuple[Rulebook, Checkout | None]":
        if not self._here:
            rulebook = self._with_folder_vaults()
            checkout = None
            if enforced := self._enforced_by(rulebook):
                from palace.standards.in_place.checkout import checkout_of  # Only an enforced project pays for it.

                checkout = checkout_of(enforced)
            self._here = checkout.applied_to(rulebook) if checkout else rulebook, checkout
        return self._here

    def _with_folder_vaults(self) -> Rulebook:
        if not (self.project and any(entry["path"] for entry in self.stored.config.joined)):
            return self.stored
        from palace.standards.in_place.folder_vaults import moved_vaults, with_vaults_at

        places = moved_vaults(self.stored.config, self.project)
        return with_vaults_at(places, self.stored) if places else self.stored

    def _enforced_by(self, rulebook: Rulebook) -> "Enforced | None":
        notes = [note for note in rulebook.standards if note.follows and not self.is_foreign(note)]
        if not (notes and self.project):
            return None
        from palace.standards.in_place.checkout import Enforced

        config = rulebook.config
        teams = [alias for alias in config.vaults if config.is_a_teams(alias)]
        own_vault = config.default if self.lessons_vault in teams else self.lessons_vault
        return Enforced(self.project, notes, self.vaults, teams, own_vault)

    def _variant(self, project: Project | None, languages: Iterable[str], choice: Choice | None) -> "Scope":
        """Another scope. In the same checkout it shares what has been read."""
        scope = Scope(self.stored, project, languages, choice)
        if scope.root == self.root:
            scope._here = self._read_checkout()
        return scope

    @property
    def name(self) -> str:
        return self.project.name if self.project else ""

    @property
    def root(self) -> str:
        return self.project.root if self.project else ""

    def narrowed(self, choice: Choice) -> "Scope":
        """The scope with only some standards. The scopes that are made from it keep to the same choice."""
        return self._variant(self.project, self._coming, choice)

    def elsewhere(self, project: Project | None) -> "Scope":
        """The rulebook as another project sees it, or as it holds outside any."""
        if project == self.project:
            return self
        # A command in a scratch folder is still in the languages that the agent works in.
        there = self._variant(project, () if project else self.languages(), self._choice)
        is_another_folder = project and self.project and project._replace(folder=self.project.folder) == self.project
        return self if is_another_folder and there.languages() == self.languages() else there

    def about(self, paths: Iterable[str], language: str | None = None) -> "Scope":
        """The scope once these files are written: their languages then count as the project's."""
        coming = set(filter(None, [language, *(own for path in paths for own in languages_in_file(path))]))
        if not coming or coming <= self.languages():
            return self
        return self._variant(self.project, coming | self._coming, self._choice)

    def is_foreign(self, standard: Standard) -> bool:
        """Whether it belongs to another project or client."""
        if standard.vault not in self.vaults and self.stored.config.vaults[standard.vault].only_joined:
            return True
        return bool(standard.contexts) and not self.admits(standard.contexts)

    @property
    def visible(self) -> list[Standard]:
        """Every standard but those of other projects and clients, whether it applies or not."""
        return [standard for standard in self.rulebook.standards if not self.is_foreign(standard)]

    def admits(self, contexts: Sequence[str]) -> bool:
        return not contexts or any(map(self._is_here, contexts))

    def _is_here(self, context: str) -> bool:
        if context not in self._admitted:
            names_it = self.project and context.startswith("project:") and self.project.is_named(context[8:])
            self._admitted[context] = bool(names_it) or context.replace(" ", "") in self.contexts
        return self._admitted[context]

    def languages(self) -> frozenset[str]:
        if self._present is None:
            self._present = (languages_in(self.project) if self.project else frozenset()) | self._coming
        return self._present

    def _excluded(self, standard: Standard) -> str | None:
        if not self.enabled:
            return "Palace is turned off for this project"
        if standard.status == ASLEEP:
            return f"this checkout has no rules in {standard.follows}"
        if not standard.active:
            return f"its status is {standard.status}" + (f"; see {standard.successor}" if standard.successor else "")
        if standard.vault not in self.vaults:
            return f"vault {standard.vault} does not bind here (see standards_source, and `palace join`)"
        if self.is_foreign(standard):
            return f"it is for {' or '.join(standard.contexts)}, and this is {self.name or 'no project'}"
        if standard.languages and self.languages().isdisjoint(standard.languages):
            return f"the project has no {' or '.join(standard.languages)}"
        return None

    @property
    def standards(self) -> list[Standard]:
        """What applies, by level, priority, the vault's strength, the narrower scope, and path."""
        if self._standards is None:
            fitting = [standard for standard in self.rulebook.standards if not self._excluded(standard)]
            for overrider in fitting:
                for key in overrider.overrides:
                    self._overriders.setdefault(key, []).append(overrider)
            if self._overriders:
                fitting = [standard for standard in fitting if not self._replaced_by(standard)]
            strength = {alias: rank for rank, alias in enumerate(self.vaults)}

            def rank(standard: Standard) -> tuple[int, float, int]:
                return LEVELS.index(standard.binding), -standard.priority, strength[standard.vault]

            # The rulebook is already in order of narrowness and path, and sorting is stable.
            fitting.sort(key=rank)
            self._standards = self._choice(self, fitting) if self._choice else fitting
        return self._standards

    def wants(self, trigger: str) -> bool:
        """Whether a check here looks at such subjects."""
        return any(trigger in standard.triggers for standard in self.standards)

    def _replaced_by(self, standard: Standard) -> Standard | None:
        """An overrider that is limited to some files replaces the standard only in those."""
        for overrider in self._overriders.get(standard.key, ()):
            same_files = not overrider.paths or overrider.paths == standard.paths
            other_languages = overrider.languages and {*(standard.languages or ["any"])} - {*overrider.languages}
            if same_files and not (other_languages and _has_file_checks(standard)):
                return overrider
        return None

    def why_not(self, standard: Standard) -> str | None:
        if standard in self.standards:
            return None
        overrider = self._replaced_by(standard)
        return self._excluded(standard) or f"{overrider.key if overrider else 'another standard'} overrides it"

    def covers(self, standard: Standard, path: str) -> bool:
        """Whether the standard is about this file of the project."""
        overriders = self._overriders.get(standard.key, ()) if self._overriders else ()
        return _reaches(standard, path) and not any(_reaches(overrider, path) for overrider in overriders)

    def gaps(self) -> list[Problem]:
        """The problems that may hide a required rule: of a whole vault, or of a required note that cannot be read."""
        return [
            problem
            for problem in self.problems()
            if problem.vault in self.vaults
            and (not problem.path or f"{problem.vault}:{problem.path}" in self.rulebook.unreadable)
        ]

    def problems(self) -> list[Problem]:
        """Faults of vaults, and of standards that are or might be in force here."""
        faulty = {problem.path for problem in self.rulebook.problems}
        hidden = {
            standard.key
            for standard in self.rulebook.standards
            if standard.path in faulty and (self.is_foreign(standard) or standard.status in INERT_STATUSES)
        }
        return [
            problem
            for problem in self.rulebook.problems
            if f"{problem.vault}:{problem.path}" not in hidden
            and (problem.vault in self.vaults or not problem.path.lower().endswith(".md"))
        ]


def _has_file_checks(standard: Standard) -> bool:
    return any(name.startswith(("file", "content", "read")) for name in standard.triggers)


def _reaches(standard: Standard, path: str) -> bool:
    in_language = not standard.languages or not set(standard.languages).isdisjoint(languages_in_file(path))
    return in_language and (not standard.paths or globs.matches(path, standard.paths))
