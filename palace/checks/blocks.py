"""Read a `palace-check` block, and prove it against its own examples."""

import re
from collections.abc import Mapping, Sequence
from typing import cast

from pydantic import ValidationError

from palace.checks import patterns, schema
from palace.checks.kinds import KINDS, kind_named, kind_of
from palace.checks.kinds.base import Check
from palace.checks.shell.reader import Unparsable
from palace.checks.subjects import Block, CannotCheck
from palace.config_file import explain
from palace.errors import PalaceError, one_of


def read_block(block: Block, default_languages: Sequence[str] = ()) -> Check | None:
    """The check that a block describes; None keeps its rule for judgement. Raises `PalaceError`."""
    block = {key.lower(): value for key, value in block.items() if value is not None}
    name = str(block.get("check", "")).lower()
    if not block or name == schema.JUDGEMENT:
        return None
    if name not in KINDS:
        raise one_of("check", name, [*KINDS, schema.JUDGEMENT])
    try:
        check = _validated(name, block)
        kind_of(check).verify(check, default_languages)
        _try_examples(check, default_languages)
    except (CannotCheck, Unparsable) as error:
        raise PalaceError(f"{error}. Mend it.") from error
    return check


def _validated(name: str, block: Block) -> Check:
    model, needs = schema.model_of(name), kind_named(name).needs
    if unknown := block.keys() - model.model_fields.keys():
        raise one_of(f"key in a {name} check:", min(unknown), model.model_fields)
    try:
        values = model.model_validate(block | {"check": name}).model_dump(exclude_defaults=True)
    except ValidationError as error:
        raise PalaceError(f"{explain(error)}. Quote the value.") from error
    if values.keys().isdisjoint(needs):
        raise PalaceError(f"A {name} check needs one of: {', '.join(needs)}.")
    for key, list_key in schema.list_keys(name).items():
        if key in values and list_key.choices:
            values[key] = [_chosen(key, word, list_key.choices) for word in values[key]]
        if key in values and list_key.regexes:
            _compile_all(values[key])
    return cast(Check, values)


def _chosen(key: str, word: str, choices: Mapping[str, str]) -> str:
    """`snake`, `Snake-Case` and `snake_case` are one word."""

    def loose(text: str) -> str:
        return re.sub(r"[^a-z0-9+#]|case", "", text.lower())

    for accepted, usual in choices.items():
        if loose(accepted) == loose(word):
            return usual
    raise one_of(key, word, sorted(set(choices.values())))


def _compile_all(regexes: list[str]) -> None:
    for pattern in regexes:
        if "\b" in pattern:
            raise CannotCheck(r"in double quotes, YAML reads \b as a backspace, not as a word's edge")
        patterns.compiled(pattern)


def _try_examples(check: Check, default_languages: Sequence[str]) -> None:
    kind = kind_of(check)

    def catches(example: str) -> bool:
        return any(kind.find(check, subject) for subject in kind.examples(check, example, default_languages))

    for example in check.get("bad", ()):
        if not catches(example):
            raise CannotCheck(f"its bad example {example!r} is not caught")
    for example in check.get("good", ()):
        if catches(example):
            raise CannotCheck(f"its good example {example!r} is caught")
