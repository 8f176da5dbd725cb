"""Bring a YAML text to the wanted data, one difference at a time."""

from collections.abc import Callable
from typing import Any

import yaml

from palace import files
from palace.errors import PalaceError
from palace.yaml_edit.document import AliasNode, Document, Member, in_lines, members_by_key, own_members

_MAX_STEPS = 1000

DataChange = Callable[[dict[str, Any]], object]


class _Aliased(Exception):
    """The place to change is reached through an alias, so it stands for another place too."""


def edited_yaml(path: str, original: bytes, change: DataChange, *, is_own: bool) -> bytes:
    """The file with `change` made to its data. Raises `yaml.YAMLError` if it cannot be read.

    Where aliases are in the way, Palace writes them out in a file of its own, and refuses to in another tool's.
    """
    text = _text_of(original)
    old = yaml.safe_load(text) or {}
    new = _unshared(old)
    change(new)
    if _same(old, new):
        return original
    while (spliced := _spliced(text, new)) is None:
        written_out = Document(text).with_first_alias_written_out()
        if not is_own or written_out == text:
            raise _refusal(path, old, new)
        text = written_out
    return files.respell(original, spliced)


def _text_of(original: bytes) -> str:
    text = files.decode(original)
    return text if text.endswith("\n") or not text else text + "\n"


def _unshared(value: Any) -> Any:
    """A copy in which a change to one place leaves its aliases as they were."""
    if isinstance(value, dict):
        return {key: _unshared(inner) for key, inner in value.items()}
    return list(map(_unshared, value)) if isinstance(value, list) else value


def _same(first: Any, second: Any) -> bool:
    return [first] == [second]  # In a list, `.nan` equals itself.


def _spliced(text: str, new: dict[str, Any]) -> str | None:
    """None if the text cannot be brought to that data and keep its aliases."""
    try:
        for _ in range(_MAX_STEPS):
            old = yaml.safe_load(text)
            if _same(old or {}, new):
                return text
            document = Document(text)
            if isinstance(document.root, yaml.MappingNode):
                text = _step_in_mapping(document, document.root, old, new)
            else:
                text = document.with_root(new)
    except (_Aliased, yaml.YAMLError):
        pass  # An alias is in the way, or has lost its anchor.
    return None


def _step(document: Document, member: Member, old: Any, new: Any) -> str:
    """The text with one difference between two values of a member taken over."""
    node = member.value
    if isinstance(node, AliasNode):
        raise _Aliased
    if not (old and new and type(old) is type(new)):
        return document.with_value(member, new)
    if isinstance(node, yaml.MappingNode):
        return _step_in_mapping(document, node, old, new)
    if isinstance(node, yaml.SequenceNode):
        return _step_in_sequence(document, node, old, new)
    return document.with_value(member, new)


def _step_in_mapping(document: Document, node: yaml.MappingNode, old: dict[Any, Any], new: dict[Any, Any]) -> str:
    # Additions come first, so that a mapping is not empty on the way.
    if added := [key for key in new if key not in old]:
        return document.with_member(node, {added[0]: new[added[0]]})
    key = next(key for key in old if key not in new or not _same(old[key], new[key]))
    if not (member := members_by_key(node).get(key)):
        raise _Aliased
    return _step(document, member, old[key], new[key]) if key in new else document.without(member)


def _step_in_sequence(document: Document, node: yaml.SequenceNode, old: list[Any], new: list[Any]) -> str:
    members = own_members(node)
    if len(new) < len(old):
        leaving = next((at for at, item in enumerate(old) if item not in new), len(old) - 1)
        return document.without(members[leaving])
    for member, before, after in zip(members, old, new, strict=False):
        if not _same(before, after):
            return _step(document, member, before, after)
    return document.with_member(node, [new[len(old)]])


def _only_in(first: Any, second: Any) -> Any:
    """The part of one value that the other lacks, under the keys that lead to it."""
    if isinstance(first, dict) and isinstance(second, dict):
        differing = {key: _only_in(value, second.get(key)) for key, value in first.items() if value != second.get(key)}
        return {key: value for key, value in differing.items() if value not in ({}, [])}
    if isinstance(first, list) and isinstance(second, list):
        return [item for item in first if item not in second]
    return first


def _refusal(path: str, old: dict[str, Any], new: dict[str, Any]) -> PalaceError:
    steps = [f"Cannot change {path} and keep the rest as it is written, so nothing was changed."]
    if additions := _only_in(new, old):
        steps.append(f"Add these lines to it yourself:\n{in_lines(additions)}")
    if removals := _only_in(old, new):
        steps.append(f"Take these lines out of it yourself:\n{in_lines(removals)}")
    return PalaceError(" ".join(steps).rstrip())
