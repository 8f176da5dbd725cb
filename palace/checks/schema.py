"""Turn each kind's keys into a model, which validates a block and generates its schema."""

from functools import cache
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from palace.checks.kinds import kind_named
from palace.checks.kinds.base import Check, Examples, ListKey
from palace.globs import split_list

JUDGEMENT = "none"  # The value of `check` that leaves a rule to judgement.


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class FileExample(_Strict):
    path: str = Field(min_length=1)
    text: str = ""
    before: str | None = Field(None, description="The file's text until then; by default it is new")


class WriteStep(_Strict):
    write: str
    text: str = ""
    before: str | None = Field(None, description="The file's committed text; by default it is new")


class UsersStep(_Strict):
    users: str = Field(description="A file that the user has changed")


class ReadStep(_Strict):
    read: str


class RunStep(_Strict):
    run: str


class GateExample(_Strict):
    steps: list[WriteStep | RunStep | ReadStep | UsersStep] = Field(min_length=1)


_StrictExample = str | FileExample | GateExample


def _one_or_more(value: object) -> object:
    values = value if isinstance(value, list) else [value]
    return [item for item in values if item is not None]


def _comma_separated(value: object) -> object:
    return split_list(value) if isinstance(value, str) else _one_or_more(value)


@cache
def _hints(name: str) -> dict[str, Any]:
    return get_type_hints(Check if name == JUDGEMENT else kind_named(name).keys, include_extras=True)


def list_keys(name: str) -> dict[str, ListKey]:
    return {key: hint.__metadata__[0] for key, hint in _hints(name).items() if hasattr(hint, "__metadata__")}


def _field(hint: Any, list_key: ListKey | None) -> tuple[Any, Any]:
    """A type, and its default."""
    if list_key and hint == Examples:
        validator = BeforeValidator(
            _one_or_more, json_schema_input_type=list[str] | list[_StrictExample] | _StrictExample
        )
        return Annotated[list[_StrictExample], validator], Field([], description=list_key.about)
    if list_key:
        read = _comma_separated if list_key.commas else _one_or_more
        validator = BeforeValidator(read, json_schema_input_type=list[str] | str)
        return Annotated[list[str], validator], Field([], description=list_key.about or None)
    if hint is str:
        return str, ""
    return hint | None, Field(None, gt=0) if hint is int else None


@cache
def model_of(name: str) -> type[BaseModel]:
    lists = list_keys(name)
    fields: dict[str, Any] = {
        key: (Literal[name], ...) if key == "check" else _field(hint, lists.get(key))
        for key, hint in _hints(name).items()
    }
    return create_model(f"{name.capitalize()}Block", __base__=_Strict, **fields)
