"""Where and when a rule holds."""

from dataclasses import dataclass, field

from palace import languages
from palace.checks.subjects import Block
from palace.inference.phrase import Phrase
from palace.inference.things import as_glob
from palace.inference.wordings import root, table

_MOMENTS = ("commit", "push", "pr", "finish")


def globs_in(phrase: Phrase) -> list[str]:
    named = [glob for token in phrase.named if (glob := as_glob(token))]
    return named + (languages.TEST_FILES if phrase.has("@tests") else [])


def languages_in(phrase: Phrase) -> list[str]:
    spoken = table("names")["languages"]
    return [language for word, meant in spoken.items() if root(word) in phrase.words for language in meant.split()]


def inside(places: list[str], kinds: list[str]) -> list[str]:
    """The globs for files of some kinds in some folders."""
    if not (places and kinds):
        return places or kinds
    return [f"{place.rstrip('/*')}/**/{kind.removeprefix('**/')}" for place in places for kind in kinds]


@dataclass
class Reach:
    languages: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    exceptions: list[str] = field(default_factory=list)

    @classmethod
    def taken_from(cls, phrase: Phrase) -> "Reach":
        exceptions = globs_in(phrase.take_all("@outside"))
        if phrase.take("@in-shipped-code"):
            exceptions += languages.TEST_FILES
        places = globs_in(phrase.take_all("@place"))
        return cls(languages_in(phrase.take_all("@in-language")), places, exceptions)

    @property
    def is_tests(self) -> bool:
        return self.places == languages.TEST_FILES

    def on(self, check: Block, kinds: list[str] | None = None) -> Block:
        """The check, for these places. `kinds` are the globs of its own files."""
        limits = {"paths": inside(self.places, kinds or []), "except": [*check.get("except", ()), *self.exceptions]}
        return check | {key: list(dict.fromkeys(globs)) for key, globs in limits.items() if globs}

    def language_globs(self) -> list[str]:
        return [glob for language in self.languages for glob in languages.globs_of(language)]


@dataclass
class Timing:
    before: list[str] = field(default_factory=list)
    after_change: bool = False
    changed: Phrase = field(default_factory=Phrase)  # The words that say which changes count.

    @classmethod
    def taken_from(cls, phrase: Phrase) -> "Timing":
        deadline = phrase.take_all("@deadline")
        before = [moment for moment in _MOMENTS if deadline.has(f"@at-{moment}")]
        change = phrase.take_all("@after-change")
        return cls(before, bool(change), deadline.find("@changes-named") + change)

    def __bool__(self) -> bool:
        return bool(self.before or self.after_change)

    def keys(self, exceptions: list[str]) -> Block:
        """A gate's `before`, `when` and `except`."""
        kinds = Reach(languages_in(self.changed)).language_globs()
        globs = list(dict.fromkeys(glob for token in self.changed.named if (glob := as_glob(token))))
        places = [glob for glob in globs if not glob.startswith("*")]
        kinds += [glob for glob in globs if glob not in places]
        when = inside(places, kinds) if self.changed.has("(in|under) [the] ¶") else places + kinds
        prose = table("names")["prose"].split() if self.changed.has("(code|source)") and not when else []
        keys = {"when": when, "except": prose + exceptions, "before": [] if self.before == ["finish"] else self.before}
        return {key: values for key, values in keys.items() if values}
