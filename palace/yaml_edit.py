"""Change a YAML file's data, keeping its comments and layout."""

import copy
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import yaml

from palace import files

Edit = tuple[int, int, str]


def _block(value: Any, column: int) -> str:
    text = yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=1000)
    return "".join(" " * column + line for line in text.splitlines(keepends=True))


def _end(node: yaml.Node, text: str) -> int:
    while isinstance(node, yaml.CollectionNode) and node.value and not node.flow_style:
        node = node.value[-1] if isinstance(node, yaml.SequenceNode) else node.value[-1][1]
    return len(text[: node.end_mark.index].rstrip())


def _edits(node: yaml.Node, old: Any, new: Any, text: str) -> list[Edit]:
    def line_after(part: yaml.Node) -> int:
        return text.index("\n", _end(part, text)) + 1

    def lines_of(first: yaml.Node, last: yaml.Node) -> Edit:
        return text.rfind("\n", 0, first.start_mark.index) + 1, line_after(last), ""

    if old == new:
        return []
    end, column = line_after(node), node.start_mark.column
    in_block = isinstance(node, yaml.CollectionNode) and not node.flow_style and type(old) is type(new)
    if in_block and isinstance(new, dict):
        added = {key: value for key, value in new.items() if key not in old}
        edits = [(end, end, _block(added, column))] if added else []
        for key, value in node.value:
            kept = key.value in new
            edits += _edits(value, old[key.value], new[key.value], text) if kept else [lines_of(key, value)]
        return edits
    if in_block and new and len(new) >= len(old):
        edits = [(end, end, _block(new[len(old) :], column))] if len(new) > len(old) else []
        return edits + [edit for parts in zip(node.value, old, new, strict=False) for edit in _edits(*parts, text)]
    if in_block and new:
        return [lines_of(item, item) for item, value in zip(node.value, old, strict=True) if value not in new]
    gap = " " if old is None or in_block else ""
    return [(node.start_mark.index, _end(node, text), gap + json.dumps(new, ensure_ascii=False))]


def _respliced(text: str, old: Any, new: Any) -> str:
    with suppress(yaml.YAMLError, KeyError, ValueError):
        result, root = text, yaml.compose(text)
        for start, end, replacement in sorted(_edits(root, old, new, text) if root else [], key=lambda edit: -edit[0]):
            result = result[:start] + replacement + result[end:]
        if yaml.safe_load(result) == new:
            return result
    return _block(new, 0)


def edited_yaml(original: bytes, change: Callable[[dict[str, Any]], object]) -> bytes:
    """Raises `yaml.YAMLError`."""
    text = files.decode(original).rstrip("\n") + "\n"
    old = yaml.safe_load(text) or {}
    new = copy.deepcopy(old)
    change(new)
    return original if new == old else files.respell(original, _respliced(text, old, new))
