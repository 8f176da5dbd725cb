"""Ready-made checks. Each is one data file here, which is also its test and its entry in the docs.

A file has `about` and `fix`; its `parameters`, with their defaults, which stand in any text as `$max` or `$names`;
an ast-grep rule object under each language, and any other `checks`; `paths` and `except` for all of those;
and `bad` and `good` examples, which are `tried with` other parameters where the defaults would make them long.
"""

import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, cast

import yaml

from palace import languages
from palace.checks.kinds.base import Check
from palace.checks.subjects import Block, CannotCheck

LARGEST_MAX = 2000
_FOLDER = Path(__file__).parent
_GROUPS = {"script": ["javascript", "typescript"]}
_SOURCE = [language for language in dict.fromkeys(languages.ENDINGS.values()) if language not in ("html", "sql")]
_FILE_SETS = {"$tests": languages.TEST_FILES, "$code": [glob for name in _SOURCE for glob in languages.globs_of(name)]}


def _filled(value: Any, parameters: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(inner, parameters) for key, inner in value.items()}
    if isinstance(value, list):
        return [_filled(inner, parameters) for inner in value]
    return re.sub(r"\$(max|names)\b", lambda found: parameters[found[1]], value) if isinstance(value, str) else value


def _globs(written: list[str]) -> list[str]:
    return [glob for item in written for glob in _FILE_SETS.get(item, [item])]


class Recipe:
    def __init__(self, name: str, data: dict[str, Any]) -> None:
        self.name, self.data = name, data
        self.parameters: dict[str, Any] = data.get("parameters", {})
        self._blocks: list[Block] = [
            {"check": "syntax", "language": _GROUPS.get(key, [key]), "rule": rule}
            for key, rule in data.items()
            if key in _GROUPS or key in languages.NAMES
        ]
        self._blocks += data.get("checks", [])

    @property
    def languages(self) -> list[str]:
        """Empty if it is not about particular ones."""
        if not all("language" in block for block in self._blocks):
            return []
        return list(dict.fromkeys(language for block in self._blocks for language in block["language"]))

    def in_words(self, given: dict[str, Any], key: str = "about") -> str:
        values = self.parameters | given
        return str(
            _filled(self.data[key], {"max": str(values.get("max")), "names": ", ".join(values.get("names", ()))})
        )

    def checks(self, given: dict[str, Any], only_languages: list[str], caller: Check) -> list[Check]:
        """The caller's `paths` and `except` narrow the recipe's own, and its `fix` and `outcome` win."""
        values = self.parameters | given
        in_patterns = {"max": str(values.get("max")), "names": "|".join(map(re.escape, values.get("names", ())))}
        shared = {"fix": self.in_words(given, "fix")} | {
            key: caller.get(key) for key in ("fix", "outcome") if key in caller
        }
        found = []
        for block in _filled(self._blocks, in_patterns):
            limits = [_globs(block.pop("paths", self.data.get("paths", []))), caller.get("paths", [])]
            if only_languages and "language" in block:
                block["language"] = [language for language in block["language"] if language in only_languages]
            elif only_languages and block["check"] == "text":
                limits.append([glob for language in only_languages for glob in languages.globs_of(language)])
            block["except"] = _globs(block.get("except", self.data.get("except", []))) + caller.get("except", [])
            if limits := [globs for globs in limits if globs]:
                block["paths"], *block["also_within"] = limits
            if block.get("language", True):
                found.append(cast(Check, {key: value for key, value in (block | shared).items() if value != []}))
        return found


@cache
def names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


@cache
def named(name: str) -> Recipe:
    if name not in names():
        close = " or ".join(get_close_matches(name, names()))
        hint = f"did you mean {close}? " if close else ""
        raise CannotCheck(f"there is no recipe {name!r}; {hint}`palace recipes` lists them")
    text = (_FOLDER / f"{name}.yaml").read_text(encoding="utf-8")
    return Recipe(name, yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def every() -> list[Recipe]:
    return list(map(named, names()))
