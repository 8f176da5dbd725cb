"""What a kind of check answers for: its keys, triggers, findings, wording and examples."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, Required, TypedDict, TypeVar, cast

from palace import globs, languages
from palace.checks.subjects import File, Finding, Subject

if TYPE_CHECKING:
    from palace.checks.examples import Example

TrialSource = Literal["files", "commits", "commands"]
Outcome = Literal["block", "warn", "ask", "remind"]


class ListKey:
    """How a key that takes one value or several is read. `blocks.py` makes the schema from these."""

    def __init__(
        self, *, commas: bool = False, regexes: bool = False, choices: Mapping[str, str] | None = None, about: str = ""
    ) -> None:
        self.commas = commas  # Whether one text may hold several values.
        self.regexes = regexes
        self.choices = choices  # Each accepted word, and its usual spelling.
        self.about = about


Texts = Annotated[list[str], ListKey()]
Names = Annotated[list[str], ListKey(commas=True)]
Regexes = Annotated[list[str], ListKey(regexes=True)]
Examples = Annotated[list[Any], ListKey(about="Text, {path, text} for a file, or {steps} for a gate")]

_PathLimits = TypedDict("_PathLimits", {"paths": Names, "except": Names}, total=False)


class Check(_PathLimits, total=False):
    """A verified check. These are the keys that every kind has."""

    fix: str
    outcome: Outcome
    partial: bool  # It covers only a part of its rule, which is therefore left to judgement too.
    bad: Examples
    good: Examples
    check: Required[str]


Keys = TypeVar("Keys", bound=Check)
LookedAt = TypeVar("LookedAt", bound=Subject)


class Kind(Generic[Keys, LookedAt]):
    keys: type[Keys]
    needs: tuple[str, ...]  # A block has at least one of these keys.
    looks_at: str  # The trigger that each of its subjects has.
    takes_paths = False  # Whether an example may name a file.
    takes_steps = False
    tried_on: tuple[TrialSource, ...] = ("commands",)

    def expand(self, check: Keys) -> list[Check]:
        """The checks that run in its place. This happens once, when its note is compiled."""
        return [check]

    def triggers(self, check: Keys) -> list[str]:
        """Names, one of which a subject must have too. They spare unpacking and running rules that cannot fire."""
        return [self.looks_at]

    def find(self, check: Keys, subject: LookedAt) -> list[Finding]:
        """Raises `CannotCheck`."""
        raise NotImplementedError

    def looks_into(self, check: Keys, path: str) -> bool:
        """Whether it has anything to say of this file."""
        return covers(check, path)

    def describe(self, check: Keys) -> str:
        raise NotImplementedError

    def advice(self, check: Keys, finding: Finding) -> str:
        """What to do, in words, where neither the block nor the finding says."""
        raise NotImplementedError

    def fix_for(self, check: Keys, finding: Finding, rule: str) -> str:
        if fix := _written_fix(check) or finding.fix:
            return fix
        if _outcome(check) == "ask":
            return f"Ask the user first. The rule: {rule}"
        good = [example for example in _good_texts(check) if len(example) <= 200]
        passing = f" This passes: `{good[0].strip()}`" if good else ""
        return f"{self.advice(check, finding)} The rule: {rule}{passing}"

    def verify(self, check: Keys, default_languages: Sequence[str]) -> None:
        """Raise `CannotCheck` if a value is of the right type, and still cannot be used."""

    def examples(self, check: Keys, example: "Example", default_languages: Sequence[str]) -> Sequence[LookedAt]:
        """The subjects that an item of `bad` or `good` stands for."""
        raise NotImplementedError

    def switched_off(self, check: Keys) -> str:
        """Why it can never fire; empty if it can."""
        if any(covers(check, path) for glob in paths_of(check) or ["**"] for path in globs.samples(glob)):
            return ""
        return "`except` takes back every file that it covers" if "except" in check else "`paths` fits no file"

    def expected_globs(self, check: Keys) -> list[str]:
        """Those of its globs that are a mistake if they match no file of the project."""
        return paths_of(check)


class ContentKind(Kind[Keys, File]):
    """Looks at a file's text. For a change, only the findings that it adds count."""

    looks_at = "content"
    takes_paths = True
    tried_on = ("files", "commits")

    def languages_of(self, check: Keys, default: Sequence[str]) -> list[str]:
        plain = [plain for glob in paths_of(check) for plain in globs.expand_braces(glob)]
        return list(filter(None, map(languages.language_of, plain))) or list(default)

    def examples(self, check: Keys, example: "Example", default_languages: Sequence[str]) -> list[File]:
        if example.path:
            return [example.as_file()]
        tried = self.languages_of(check, default_languages) or ["python", "typescript", "go", "rust", "java"]
        return [File(languages.globs_of(language)[0], "create", example.text) for language in tried]


def _written_fix(check: Check) -> str:
    return check.get("fix", "")


def _outcome(check: Check) -> Outcome:
    return check.get("outcome", "block")


def _good_texts(check: Check) -> list[str]:
    texts = (example if isinstance(example, str) else example.get("text") for example in check.get("good", ()))
    return list(filter(None, texts))


def paths_of(check: Check) -> list[str]:
    return check.get("paths", [])


def covers(check: Check, path: str) -> bool:
    """A recipe's own paths and its caller's must both hold; the further lists are `also_within`."""
    limits: list[Any] = [check.get("paths"), *cast(list[Any], check.get("also_within", []))]
    return all(globs.matches(path, limit) for limit in limits if limit) and not globs.matches(
        path, check.get("except", ())
    )


def listed(values: Iterable[str], joiner: str = "or") -> str:
    return f" {joiner} ".join(f"`{value}`" for value in dict.fromkeys(values))


def phrases(values_by_verb: Mapping[str, list[str] | None], joiner: str = "or") -> list[str]:
    """Each verb that has values, followed by them."""
    return [f"{verb} {listed(values, joiner)}" for verb, values in values_by_verb.items() if values]
