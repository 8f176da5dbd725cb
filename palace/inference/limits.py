"""Where a rule holds: the folders, files and languages that its words name."""

import re

from palace import languages
from palace.checks.subjects import Block
from palace.inference import lexicon
from palace.inference.mentions import as_glob
from palace.inference.sentences import RUN, Marked

_FILE_KINDS = {
    "header": ["*.h", "*.hpp", "*.hh"],
    "dockerfile": ["Dockerfile*"],
    "markdown": ["*.md"],
    "yaml": ["*.yaml", "*.yml"],
    "stylesheet": ["*.css", "*.scss"],
}
_LANGUAGE = "|".join(map(re.escape, sorted([*languages.NAMES, *_FILE_KINDS], key=len, reverse=True)))
_SOURCES = r"(?: (?:source )?(?:code|files?|sources?|modules?|scripts?|projects?))"
_TESTS = r"(?:the |any |our |a )?(?:unit |e2e )?(?:tests|specs|test (?:code|files?|suites?|modules))"


class Limits:
    def __init__(self, marked: Marked) -> None:
        self._marked = marked
        self.languages: list[str] = []
        self.kinds: list[str] = []  # Globs such as `*.sql`.
        self.places: list[str] = []
        self.exceptions: list[str] = []

    def globs(self, text: str, surely: bool = False) -> list[str] | None:
        """The globs for the marks in `text`, if every one is a path."""
        found = [as_glob(mention, surely) for mention in self._marked.named(text)]
        return [glob for glob in found if glob] if found and all(found) else None

    def take_languages(self, text: str) -> str:
        def take(found: re.Match[str]) -> str:
            names = re.findall(rf"(?<![\w+#])(?:{_LANGUAGE})(?![\w+#])", found[0].replace("sheets", "sheet"))
            self.languages += [languages.NAMES[name] for name in names if name in languages.NAMES]
            self.kinds += [glob for name in names for glob in _FILE_KINDS.get(name, ())]
            return " "

        one = rf"(?:{_LANGUAGE})s?(?![\w+#-])"
        several = rf"{one}(?:(?: or | and |/|, ){one})*"
        text = re.sub(
            rf"\b(?:in|for) (?:the |our |any |all )?{several}{_SOURCES}?|(?<![\w-]){several}{_SOURCES}",
            take,
            text,
        )
        return re.sub(rf"(?<![\w-])(?!go |c |sh |shell ){several}", take, text)

    def take_places(self, text: str, *, tests: bool = True) -> str:
        def take(found: re.Match[str]) -> str:
            globs = self.globs(found["marks"]) if found["marks"] else lexicon.TEST_FILES if tests else None
            if not globs:
                return found[0]
            if found["outside"]:
                self.exceptions += globs
            else:
                self.kinds += [glob for glob in globs if re.fullmatch(r"\*[\w.]+", glob)]
                self.places += [glob for glob in globs if not re.fullmatch(r"\*[\w.]+", glob)]
            return " "

        text = re.sub(r"\bin non-test (?:code|files)", "outside tests", text)
        place = (
            rf"(?:the |any |all )?(?:files? (?:in|under) )?(?P<marks>{RUN})(?: (?:files?|folders?|director\w+"
            r"|packages?|tree))?"
        )
        return re.sub(
            rf"\b(?:(?P<outside>outside(?: of)?)|in|under|inside|within|below) (?:{place}|{_TESTS}\b)",
            take,
            text,
        )

    def paths(self, with_languages: bool = False) -> list[str]:
        kinds = self.kinds
        if with_languages and not kinds:
            kinds = [glob.removeprefix("**/") for each in self.languages for glob in languages.globs_of(each)]
        if not (kinds and self.places):
            return kinds or self.places
        folders = (place.rstrip("/*") for place in self.places if place.endswith(("/", "*")) or "." not in place)
        return [f"{'' if '/' in folder else '**/'}{folder}/**/{kind}" for folder in folders for kind in kinds]

    def applied(self, check: Block) -> Block:
        check = dict(check)
        if check["check"] == "syntax" and self.languages:
            check["language"] = list(dict.fromkeys(self.languages))
        if "paths" not in check and (paths := self.paths(with_languages=check["check"] == "filename")):
            check["paths"] = paths
        return check | ({"except": self.exceptions} if self.exceptions else {})
