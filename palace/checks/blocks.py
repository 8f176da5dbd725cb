"""Read a `palace-check` block, and prove it against its own examples."""

import re
from collections.abc import Mapping, Sequence
from typing import cast

from pydantic import ValidationError

from palace.checks import examples, patterns, schema
from palace.checks.kinds import KINDS, kind_named, kind_of
from palace.checks.kinds.base import Check
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import Block, CannotCheck
from palace.config_file import explain
from palace.errors import PalaceError, one_of


class BrokenBlock(PalaceError):
    """Every fault that was found."""

    def __init__(self, causes: list[str]) -> None:
        super().__init__(f"{'; '.join(causes)}. Mend it.")
        self.causes = causes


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
    except (CannotCheck, Unparsable) as error:
        raise BrokenBlock([str(error)]) from error
    if faults := examples.faults(check, default_languages):
        raise BrokenBlock(faults)
    return check


def _validated(name: str, block: Block) -> Check:
    model, needs = schema.model_of(name), kind_named(name).needs
    if unknown := block.keys() - model.model_fields.keys():
        raise one_of(f"key in a {name} check:", min(unknown), model.model_fields)
    try:
        values = model.model_validate(block | {"check": name}).model_dump(exclude_defaults=True)
    except ValidationError as error:
        if any(fault["loc"][0] in ("bad", "good") for fault in error.errors()):
            forms = "text in quotes, {path, text}, or {steps: [{write: PATH}, {run: COMMAND}]}"
            raise PalaceError(f"An example is not a valid string or object. Give {forms}.") from error
        raise PalaceError(f"{explain(error)}. Mend the value, or quote it.") from error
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
