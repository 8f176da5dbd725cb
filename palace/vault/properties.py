"""Read a note's frontmatter as far as is safe, and change it without touching other lines."""

import json
import re
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from palace.config_file import refuse_hostile_yaml, yaml_fault
from palace.errors import NoteFault, PalaceError
from palace.globs import split_list

MAX_FRONTMATTER_CHARACTERS = 64_000

_BLOCK = re.compile(r"---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.S | re.M)
_KEY = re.compile(r"""^(["']?)([^\s#:"'\-][^:\n]{0,200}?)\1[ \t]*:(?!//)""", re.M)
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(\.\d{0,8}[1-9])?")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class _Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """Scalars as Obsidian shows them: `no`, `10:30`, `3.10` and dates stay text."""

    def construct_scalar(self, node: yaml.ScalarNode) -> Any:
        text = node.value
        if node.style:
            return text
        if number := _NUMBER.fullmatch(text):
            return float(text) if number[1] else int(text)
        return _WORDS.get(text.lower(), text)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key.value, str) or key.value in mapping:
                twice = isinstance(key.value, str)
                cause = f"`{key.value}` is given twice" if twice else "a value starts with {{; quote it"
                raise yaml.MarkedYAMLError(problem=cause, problem_mark=key.start_mark)
            mapping[key.value] = self.construct_object(value, deep=True)
        return mapping


def load_mapping(text: str) -> dict[str, Any]:
    refuse_hostile_yaml(text)
    loaded = YAMLHandler().load(text, Loader=_Loader)
    if not isinstance(loaded, dict | None):
        raise yaml.YAMLError("it is not a list of `name: value` lines")
    return loaded or {}


class FrontmatterBlock(NamedTuple):
    values: dict[str, Any]
    body_start: int
    fault: NoteFault | None = None


def read_frontmatter(text: str) -> FrontmatterBlock:
    block = _BLOCK.match(text)
    if not block:
        return FrontmatterBlock({}, 0)
    if len(block[1]) > MAX_FRONTMATTER_CHARACTERS:
        fault = f"The frontmatter is over the limit of {MAX_FRONTMATTER_CHARACTERS:,} characters. Shorten it."
        return FrontmatterBlock({}, block.end(), NoteFault(1, fault))
    try:
        return FrontmatterBlock(load_mapping(block[1]), block.end())
    except (yaml.YAMLError, ValueError) as error:
        line, cause = yaml_fault(error)
        fault = f"Invalid YAML ({cause}). The properties were read one by one; mend or quote this value."
        return FrontmatterBlock(_salvage(block[1]), block.end(), NoteFault(line + 1, fault))


def _salvage(block: str) -> dict[str, Any]:
    """Read each key alone, so that one bad value costs only itself."""
    keys = list(_KEY.finditer(block))
    values: dict[str, Any] = {}
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(block)], strict=False):
        raw = block[key.end() : end]
        try:
            values[key[2]] = load_mapping("value: " + raw.replace("\t", "  "))["value"]
        except (yaml.YAMLError, ValueError):
            first, *rest = raw.split("\n")
            items = [line.strip()[1:].strip(" \"'") for line in rest if line.strip().startswith("-")]
            flow = re.fullmatch(r"\[([^\[].*?)\]?", first.strip())
            listed = [item.strip("\"'") for item in split_list(flow[1])] if flow else items
            values[key[2]] = listed or first.strip().strip("\"'")
    return values


def as_list(value: Any) -> list[str]:
    """A list however it was typed: one value, commas, or the nesting that an unquoted link makes."""
    if isinstance(value, list):
        whole = len(value) == 1 and isinstance(value[0], list) and all(isinstance(x, str) for x in value[0])
        if whole and value[0]:
            return [f"[[{', '.join(value[0])}]]"]
        return [item for member in value for item in as_list(member)]
    if isinstance(value, dict):
        return [f"{key}:{item}" for key, member in value.items() for item in as_list(member)]
    return [] if value is None else split_list(str(value))


def as_text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ", ".join(as_list(value))


def as_flag(value: Any, default: bool) -> bool:
    word = as_text(value).lower()
    return word in ("true", "yes", "on", "1") if word else default


def _scalar(value: Any) -> str:
    if isinstance(value, str):
        plain = re.fullmatch(r"[^\W\d_][\w ./()-]*(?<! )", value) and yaml.safe_load(value) == value
        if plain or re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            return value
        return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=10**9).strip()
    if isinstance(value, bool | int | float):
        return json.dumps(value)
    raise PalaceError("A property is text, a number, true or false, or a flat list of those.")


def _entry(key: str, value: Any) -> str:
    if not isinstance(value, list):
        return f"{_scalar(key)}: {_scalar(value)}\n"
    items = "".join(f"  - {_scalar(item)}\n" for item in value)
    return f"{_scalar(key)}:\n{items}" if items else f"{_scalar(key)}: []\n"


def compose_note(values: dict[str, Any], body: str) -> str:
    entries = "".join(_entry(key, value) for key, value in values.items() if value not in (None, "", []))
    return f"---\n{entries}---\n{body.rstrip()}\n"


def set_properties(text: str, changes: dict[str, Any], name: str) -> str:
    """Set each property, or remove it for None. Every other line stays as it is."""
    before = read_frontmatter(text)
    if before.fault:
        raise PalaceError(f"{name}:{before.fault.line}: {before.fault.message} Nothing was written.")
    block = _BLOCK.match(text)
    lines = block[1] if block else ""
    expected = {key.lower(): value for key, value in before.values.items()}
    for key, value in changes.items():
        lines = _splice(lines, key, value)
        expected.pop(key.lower(), None)
        if value is not None:
            expected[key.lower()] = load_mapping(_entry("value", value))["value"]
    result = text[: block.start(1)] + lines + text[block.end(1) :] if block else f"---\n{lines}---\n{text}"
    after = read_frontmatter(result)
    if after.fault or {key.lower(): value for key, value in after.values.items()} != expected:
        raise PalaceError(f"{name}: its frontmatter cannot be changed line by line. Edit it in Obsidian.")
    return result


def _splice(lines: str, key: str, value: Any) -> str:
    root = yaml.compose(lines, Loader=yaml.BaseLoader)
    for name, old in root.value if root else []:
        if name.value.lower() == key.lower():
            last = old
            while isinstance(last, yaml.CollectionNode) and last.value and not last.flow_style:
                last = last.value[-1] if isinstance(last, yaml.SequenceNode) else last.value[-1][1]
            value_end = len(lines[: last.end_mark.index].rstrip())
            line_end = lines.index("\n", value_end) + 1
            if value is None:
                return lines[: name.start_mark.index] + lines[line_end:]
            return lines[: name.start_mark.index] + _entry(name.value, value)[:-1] + lines[value_end:]
    return lines if value is None else lines + _entry(key, value)
