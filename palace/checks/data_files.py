"""Read JSON, TOML and YAML, and walk a dotted path through it."""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from palace import jsonc
from palace.checks.subjects import CannotCheck
from palace.globs import fits_name

MAX_VALUES = 100_000
_SEGMENT = r'"[^"]+"|[^."\[\]]+'


class Value(NamedTuple):
    keys: tuple[str | int, ...]  # An item of a list has its index.
    value: Any


MISSING = object()


def _json(text: str) -> list[Any]:
    return [jsonc.loads(text, comments=True)]


def _toml(text: str) -> list[Any]:
    import tomllib

    return [tomllib.loads(text)]


def _yaml(text: str) -> list[Any]:
    """Scalars stay text, so that the key `on` and the version `3.10` read as they are written."""
    import yaml

    try:
        return list(yaml.load_all(text, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).replace('in "<unicode string>", ', "at ").split())) from error


PARSERS: dict[str, Callable[[str], list[Any]]] = {
    "json": _json,
    "jsonc": _json,
    "toml": _toml,
    "yaml": _yaml,
    "yml": _yaml,
}


def format_of(path: str) -> str | None:
    ending = path.rpartition(".")[2].lower()
    return ending if ending in PARSERS else None


@lru_cache(maxsize=4)
def documents(text: str, ending: str) -> list[Any]:
    try:
        return PARSERS[ending](text)
    except (ValueError, RecursionError) as error:
        raise CannotCheck(f"the file is not valid {ending.upper()} ({str(error)[:200]})") from error


def segments_of(key: str) -> list[str]:
    dotted = re.sub(r"\[(\d+|\*)\]", r".\1", key)
    if not re.fullmatch(rf"(?:{_SEGMENT})(?:\.(?:{_SEGMENT}))*", dotted):
        raise CannotCheck(f'`key` {key!r} is not a dotted path, such as jobs.*.steps.*.uses or tool."a.b"')
    return [segment.strip('"') for segment in re.findall(_SEGMENT, dotted)]


def children(parent: Value) -> Iterator[Value]:
    if isinstance(parent.value, dict):
        yield from (Value((*parent.keys, key), value) for key, value in parent.value.items())
    elif isinstance(parent.value, list):
        yield from (Value((*parent.keys, at), value) for at, value in enumerate(parent.value))


def values_at(document: Any, segments: list[str]) -> list[Value]:
    """A plain key that is absent gives `MISSING`, unless a wildcard is still to come."""
    reached = [Value((), document)]
    for at, segment in enumerate(segments):
        found = []
        for parent in reached:
            fitting = [child for child in children(parent) if fits_name(str(child.keys[-1]), segment)]
            if not fitting and "*" not in "".join(segments[at:]):
                fitting = [Value((*parent.keys, segment), MISSING)]
            found += fitting
            if len(found) > MAX_VALUES:
                raise CannotCheck(f"`key` reaches more than the limit of {MAX_VALUES:,} values")
        reached = found
    return reached


def as_text(scalar: Any) -> str:
    return json.dumps(scalar) if isinstance(scalar, bool | None) else str(scalar)


def line_of(text: str, keys: tuple[str | int, ...], shown: str) -> int:
    """The parsers keep no positions, so this follows the keys, and then the value, through the text."""
    position = 0
    for word in (*(key for key in keys if isinstance(key, str)), shown):
        position = max(text.find(word, position), position)
    return text.count("\n", 0, position) + 1
