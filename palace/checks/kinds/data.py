"""`data`: values in a JSON, TOML or YAML file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from palace import globs
from palace.checks import data_files
from palace.checks.data_files import MISSING, Value
from palace.checks.kinds.base import Check, ContentKind, Regexes, Texts, listed, paths_of, phrases
from palace.checks.patterns import any_found
from palace.checks.subjects import CannotCheck, File, Finding

if TYPE_CHECKING:
    from palace.checks.examples import Example


class DataCheck(Check, total=False):
    key: Texts
    match: Regexes
    forbid: Regexes
    required: bool


def _texts(found: Value) -> Iterator[str]:
    """A list stands for its items, and a table for its keys."""
    values = found.value if isinstance(found.value, list | dict) else [found.value]
    return (data_files.as_text(value) for value in values if not isinstance(value, list | dict))


def _findings(check: DataCheck, text: str, found: Value) -> Iterator[Finding]:
    key = ".".join(map(str, found.keys))
    # An item keeps its evidence when another is put before it.
    stable_key = ".".join(part for part in found.keys if isinstance(part, str))
    if found.value is MISSING:
        if check.get("required"):
            yield Finding(f"there is no {key}", evidence=stable_key, fix=f"Add `{key}`.")
        return
    for value in _texts(found):
        if any_found(check.get("forbid", []), value) or ("match" in check and not any_found(check["match"], value)):
            line = data_files.line_of(text, found.keys, value)
            yield Finding(f"{key}: {value}", line, evidence=f"{stable_key}={value}")


class DataKind(ContentKind[DataCheck]):
    keys = DataCheck
    needs = ("match", "forbid", "required")

    def triggers(self, check: DataCheck) -> list[str]:
        return ["content that is data"]

    def looks_into(self, check: DataCheck, path: str) -> bool:
        return data_files.format_of(path) is not None and super().looks_into(check, path)

    def find(self, check: DataCheck, file: File) -> list[Finding]:
        text = file.text or ""
        documents = data_files.documents(text, ending) if (ending := data_files.format_of(file.path)) else []
        return [
            finding
            for document in documents
            for key in check["key"]
            for found in data_files.values_at(document, data_files.segments_of(key))
            for finding in _findings(check, text, found)
        ]

    def describe(self, check: DataCheck) -> str:
        demands = phrases({"matches": check.get("match"), "does not match": check.get("forbid")})
        if check.get("required"):
            demands.insert(0, "is present")
        return f"the value of {listed(check['key'], 'and')} {' and '.join(demands)}"

    def advice(self, check: DataCheck, finding: Finding) -> str:
        return f"Change or remove `{finding.actual[:80]}`."

    def verify(self, check: DataCheck, default_languages: Sequence[str]) -> None:
        if "key" not in check:
            raise CannotCheck("a data check needs `key`, a dotted path such as dependencies.*")
        if not (check.get("required") or "match" in check or "forbid" in check):
            raise CannotCheck("`required: false` checks nothing; to ban a key, give `forbid: '.'`")
        for key in check["key"]:
            data_files.segments_of(key)

    def examples(self, check: DataCheck, example: "Example", default_languages: Sequence[str]) -> list[File]:
        """Bare text is in the format that `paths` name, or else in the first that reads it."""
        if example.path:
            return [example.as_file()]
        named = (data_files.format_of(plain) for glob in paths_of(check) for plain in globs.expand_braces(glob))
        *earlier, last = list(filter(None, named)) or data_files.PARSERS
        for ending in earlier:
            with suppress(CannotCheck):
                data_files.documents(example.text, ending)
                return [File(f"example.{ending}", "create", example.text)]
        return [File(f"example.{last}", "create", example.text)]


KIND = DataKind()
