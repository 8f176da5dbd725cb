"""A YAML text, with the places of its values and comments, and the smallest changes to it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

_MERGE_TAG = "tag:yaml.org,2002:merge"
_NO_WRAPPING = 2**30
_INDENT = 2


def _index(mark: Any) -> int:
    """Where a token's mark stands in the text. Only a token made by hand has no marks."""
    return int(mark.index)


class AliasNode(yaml.ScalarNode):
    """A `*name`, at the place where it is written."""

    target: yaml.Node


class _Composer(yaml.SafeLoader):
    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        node = super().compose_node(parent, index)
        if not isinstance(event, yaml.AliasEvent):
            return node
        alias = AliasNode(node.tag, event.anchor, event.start_mark, event.end_mark)  # type: ignore[arg-type]
        alias.target = node
        return alias


class _UnaliasedDumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


class _InlineDumper(_UnaliasedDumper):
    """Double quotes keep any text on one line, and leave a file that is written as JSON valid as such."""

    def choose_scalar_style(self) -> str:
        is_text = self.event is not None and getattr(self.event, "tag", "").endswith(":str")
        return '"' if is_text else ""


class Member(NamedTuple):
    """An item of a sequence, or a key of a mapping with its value."""

    owner: yaml.CollectionNode
    key: yaml.Node | None
    value: yaml.Node


def in_lines(value: Any, column: int = 0) -> str:
    text = yaml.dump(value, Dumper=_UnaliasedDumper, sort_keys=False, allow_unicode=True, width=_NO_WRAPPING)
    return "".join(" " * column + line for line in text.splitlines(keepends=True))


def inline(value: Any) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": _NO_WRAPPING}
    as_an_item: str = yaml.dump([value], Dumper=_InlineDumper, default_flow_style=True, **options)
    return as_an_item.strip()[1:-1]


def own_members(node: yaml.CollectionNode) -> list[Member]:
    if isinstance(node, yaml.MappingNode):
        return [Member(node, key, value) for key, value in node.value]
    return [Member(node, None, value) for value in node.value]


def members_by_key(node: yaml.Node) -> dict[Any, Member]:
    """The member that gives each key of a mapping its value: its own last one, or else one that `<<` brings."""
    if not isinstance(node, yaml.MappingNode):
        return {}
    merged: dict[Any, Member] = {}
    own: dict[Any, Member] = {}
    for key, value in node.value:
        if key.tag == _MERGE_TAG:
            sources = value.value if isinstance(value, yaml.SequenceNode) else [value]
            for source in reversed(sources):
                merged |= members_by_key(source)
        else:
            name = yaml.SafeLoader("").construct_document(getattr(key, "target", key))
            own[name] = Member(node, key, value)
    return merged | own


def _aliases_in(node: yaml.Node | None) -> Iterator[AliasNode]:
    if isinstance(node, AliasNode):
        yield node
    elif isinstance(node, yaml.CollectionNode):
        for member in own_members(node):
            yield from _aliases_in(member.key)
            yield from _aliases_in(member.value)


def _in_block_style(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and not node.flow_style


class Document:
    """Each method returns the text with one change made."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.root: yaml.Node | None = yaml.compose(text, _Composer)
        self._tokens = list(yaml.scan(text))

    def with_first_alias_written_out(self) -> str:
        """The same data, with a value in place of the first `*name`. With no alias, the same text."""
        if not (alias := next(_aliases_in(self.root), None)):
            return self.text
        # No alias stands before this one, so its target holds none.
        value = yaml.SafeLoader("").construct_document(alias.target)
        return self._replaced(alias.start_mark.index, alias.end_mark.index, inline(value))

    def with_root(self, value: Any) -> str:
        """For a text that holds no mapping yet."""
        if self.root is None:
            return self.text + in_lines(value)
        start, end = self.root.start_mark.index, self.root.end_mark.index
        return self._replaced(start, end, "\n" + in_lines(value))

    def with_value(self, member: Member, value: Any) -> str:
        node = member.value
        start, end = node.start_mark.index, self._end_of(node)
        fills_lines = bool(value) and isinstance(value, dict | list) and not member.owner.flow_style
        if fills_lines and member.key is not None and not _in_block_style(node):
            lines = in_lines(value, member.key.start_mark.column + _INDENT)
            line_end = self._after_line(end)
            rest_of_line = self.text[end:line_end]
            return self._replaced(len(self.text[:start].rstrip(" ")), line_end, rest_of_line + lines, keep_until=end)
        if _in_block_style(node):
            # A sequence may stand in its key's own column, where no other value may.
            follows_key = self.text[:start].rstrip().endswith(":") and not self._comments_in(
                self._start_of(member), start
            )
            if follows_key:
                return self._replaced(len(self.text[:start].rstrip()), end, f" {inline(value)}")
            return self._replaced(start, end, " " * _INDENT + inline(value))
        return self._replaced(start, end, (" " if start == end else "") + inline(value))

    def with_member(self, node: yaml.CollectionNode, addition: dict[Any, Any] | list[Any]) -> str:
        """`addition` holds the one member to append."""
        members = own_members(node)
        if not node.flow_style:
            end = self._after_line(self._end_of(node))
            first = self._start_of(members[0])
            column = first - (self.text.rfind("\n", 0, first) + 1)
            return self._replaced(end, end, in_lines(addition, column))
        written = inline(addition)[1:-1]
        if not members:
            return self._replaced(node.end_mark.index - 1, node.end_mark.index - 1, written)
        end = self._end_of(members[-1].value)
        return self._replaced(end, end, f", {written}")

    def without(self, member: Member) -> str:
        start, end = self._start_of(member), self._end_of(member.value)
        if member.owner.flow_style:
            following = next(token for token in self._tokens if _index(token.start_mark) >= end)
            if isinstance(following, yaml.FlowEntryToken):
                return self._replaced(start, _index(following.end_mark), "")
            before = self.text[:start].rstrip(" ")
            return self._replaced(len(before.removesuffix(",")), end, "")
        line_start, line_end = self.text.rfind("\n", 0, start) + 1, self._after_line(end)
        has_its_lines_alone = not (self.text[line_start:start] + self.text[end:line_end]).strip()
        if has_its_lines_alone and not self._comments_in(start, end):
            return self._replaced(line_start, line_end, "")
        return self._replaced(start, end, "")

    def _replaced(self, start: int, end: int, new: str, keep_until: int | None = None) -> str:
        """The comments in the part that goes are put above its first line."""
        line_start = self.text.rfind("\n", 0, start) + 1
        line = self.text[line_start:start]
        indent = " " * (len(line) - len(line.lstrip(" ")))
        saved = "".join(f"{indent}{comment}\n" for comment in self._comments_in(start, keep_until or end))
        return self.text[:line_start] + saved + line + new + self.text[end:]

    def _comments_in(self, start: int, end: int) -> list[str]:
        comments = []
        position = start
        for token in self._tokens:
            gap = self.text[position : min(_index(token.start_mark), end)]
            comments += re.findall(r"#.*", gap)
            if isinstance(token, yaml.ScalarToken) and start <= _index(token.start_mark) < end:
                comments += re.findall(
                    r"\A[|>].*?(#.*)", self.text[_index(token.start_mark) :]
                )  # A long text's header.
            position = max(position, _index(token.end_mark))
        return comments

    def _start_of(self, member: Member) -> int:
        """Where its key stands, or the dash before an item."""
        start: int = (member.key or member.value).start_mark.index
        if member.key is not None or member.owner.flow_style:
            return start
        dashes = (_index(token.start_mark) for token in self._tokens if isinstance(token, yaml.BlockEntryToken))
        return int(max(dash for dash in dashes if dash < start))

    def _end_of(self, node: yaml.Node) -> int:
        """Where its last character stands. PyYAML ends a block only where the next thing begins."""
        while isinstance(node, yaml.CollectionNode) and not node.flow_style:
            node = own_members(node)[-1].value
        return len(self.text[: node.end_mark.index].rstrip())

    def _after_line(self, position: int) -> int:
        return self.text.index("\n", position) + 1
