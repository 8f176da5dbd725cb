"""Read JSON with comments, and change it in place, keeping its layout."""

import json
import re
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = r"//[^\n]*|/\*[\s\S]*?\*/"


class _Node(NamedTuple):
    start: int
    end: int
    members: list[tuple[int, "_Node"]]  # Where each member starts (at its key), and its value.


def _blanked(text: str) -> str:
    return re.sub(f"({_STRING})|{_COMMENT}", lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def loads(text: str, comments: bool) -> Any:
    """With `comments`, a last comma is allowed too."""
    if comments:
        text = re.sub(rf"({_STRING})|,(?=\s*[\]}}])", lambda found: found[1] or " ", _blanked(text))
    return json.loads(text, parse_constant=_refuse) if text.strip() else {}


def _parse(text: str) -> _Node:
    tokens = re.finditer(rf"{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}]+", _blanked(text))

    def value(first: re.Match[str]) -> _Node:
        members, token = [], first
        while first[0] in ("[", "{") and (token := next(tokens))[0] not in ("]", "}"):
            members.append((token.start(), value(next(tokens) if first[0] == "{" else token)))
        return _Node(first.start(), token.end(), members)

    return value(next(tokens))


def _rendered(value: Any, indent: str | None) -> str:
    text = json.dumps(value, indent=None if indent is None else 2, ensure_ascii=False)
    return text.replace("\n", "\n" + (indent or ""))


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _one_step(text: str, node: _Node, old: Any, new: Any) -> str:
    """The text with one difference between `old` and `new` taken over."""
    if type(old) is not type(new) or not isinstance(old, dict | list) or not node.members:
        return text[: node.start] + _rendered(new, _indent_at(text, node.start)) + text[node.end :]
    keys = list(old) if isinstance(old, dict) else list(range(len(old)))
    for at, (key, (start, member)) in enumerate(zip(keys, node.members, strict=True)):
        differs = key not in new if isinstance(old, dict) else at >= len(new) or old[at] != new[at]
        if differs and (isinstance(old, dict) or len(new) < len(old)):
            return _without(text, node, at, start, member.end)
        if old[key] != new[key]:
            return _one_step(text, member, old[key], new[key])
    if isinstance(old, list):
        return _with_member(text, node, "", new[len(old)])
    key = next(key for key in new if key not in old)
    return _with_member(text, node, f"{json.dumps(key)}: ", new[key])


def _with_member(text: str, node: _Node, label: str, value: Any) -> str:
    last_start, last = node.members[-1]
    indent = _indent_at(text, last_start) if "\n" in text[node.start : last_start] else None
    gap = " " if indent is None else f"\n{indent}"
    return f"{text[: last.end]},{gap}{label}{_rendered(value, indent)}{text[last.end :]}"


def _without(text: str, node: _Node, at: int, start: int, end: int) -> str:
    """Cut a member, one comma and the space before it; comments stay, also those inside it."""
    inside_it = [found[0] for found in re.finditer(f"({_STRING})|{_COMMENT}", text[start:end]) if not found[1]]
    if inside_it:
        moved_out = "".join(f"{comment}\n{_indent_at(text, start)}" for comment in inside_it)
        return text[:start] + moved_out + _blanked(text[start:end]) + text[end:]
    blanked = _blanked(text)
    start = len(text[:start].rstrip()) if text[:start].rstrip() == text[: len(blanked[:start].rstrip())] else start
    if at:
        comma = blanked.rindex(",", 0, start)
        return text[:comma] + text[comma + 1 : start] + text[end:]
    if len(node.members) > 1:
        comma = blanked.index(",", end)
        return text[:start] + text[end:comma] + text[comma + 1 :]
    rest = text[:start] + text[end:]
    inside = rest[node.start + 1 : node.end - 1 - (end - start)]
    return rest if inside.strip() else text[: node.start + 1] + text[node.end - 1 :]


def dumps(text: str, new: Any) -> str:
    text = text if text.strip() else "{}\n"
    while (old := loads(text, comments=True)) != new:
        text = _one_step(text, _parse(text), old, new)
    return text
