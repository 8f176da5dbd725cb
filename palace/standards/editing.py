"""Edit single rules and check blocks in a note's text, leaving every other line as it is."""

import re
from collections.abc import Mapping, Sequence

import yaml

from palace.errors import PalaceError
from palace.standards.outline import Outline, owner_line
from palace.vault.note import Note

_QUOTED_CHARACTERS = 80


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True  # A note's YAML may hold none.


def source_of(check: Mapping[str, object]) -> str:
    """A block's YAML. A list of plain values takes one line."""
    ordered = {"check": check["check"], **check}
    text = yaml.dump(ordered, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6, default_flow_style=None)
    if len(ordered) > 1 and text.startswith("{"):
        return yaml.dump(ordered, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6)
    return text if len(ordered) > 1 else f"check: {check['check']}\n"


def fenced(source: str, indent: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    lines = [f"{fence}palace-check", *source.removesuffix("\n").split("\n"), fence]
    return "".join(f"{indent}{line}".rstrip(" ") + "\n" for line in lines)


def block(check: Mapping[str, object], indent: str = "  ") -> str:
    """A palace-check block, to stand under a bullet."""
    return fenced(source_of(check), indent)


class EditableNote:
    """A note's own rules, by id. Those that it embeds are another note's."""

    def __init__(self, text: str) -> None:
        self.text, self._lines = text, Note("", text).lines
        self._outline = Outline(self._lines)
        self._ids = self._outline.ids

    def has(self, rule: str) -> bool:
        return rule in self._ids

    def blocks(self) -> dict[str, list[str]]:
        """The YAML of each rule's blocks, as it is written."""
        found: dict[str, dict[str, None]] = {}
        for fence in self._outline.fences:
            if fence.owner is not None:
                found.setdefault(self._ids[fence.owner], {})[fence.source] = None
        return {rule: list(sources) for rule, sources in found.items()}

    def _numbers(self, span: range) -> range:
        return range(self._lines[span.start].number, self._lines[span[-1]].number + 1)

    def _spliced(self, dropped: set[int], added: Mapping[int, str]) -> str:
        lines = enumerate(self.text.removesuffix("\n").split("\n"), 1)
        return "".join(("" if number in dropped else f"{line}\n") + added.get(number, "") for number, line in lines)

    def _block_lines(self, rules: Sequence[str]) -> set[int]:
        numbers: set[int] = set()
        for fence in self._outline.fences:
            if fence.owner is None or self._ids[fence.owner] not in rules:
                continue
            if not fence.is_closed:
                rule = self._outline.statements[fence.owner].text[:_QUOTED_CHARACTERS]
                raise PalaceError(f"The palace-check block under “{rule}” is never closed. End it with a line of ```.")
            numbers.update(self._numbers(fence.lines))
        return numbers

    def with_blocks(self, sources: Mapping[str, Sequence[str]]) -> str:
        """These rules' blocks give way to the new ones. With none, Palace infers again."""
        added: dict[int, str] = {}
        for rule, statement, anchor in zip(self._ids, self._outline.statements, self._outline.anchors, strict=True):
            for source in sources.get(rule, ()):
                owned = source if anchor.is_alone else owner_line(statement) + source
                number = self._lines[anchor.after].number
                added[number] = added.get(number, "") + fenced(owned, anchor.indent)
        return self._spliced(self._block_lines(list(sources)), added)

    def without_blocks(self) -> str:
        closed = [fence for fence in self._outline.fences if fence.owner is not None and fence.is_closed]
        return self._spliced({number for fence in closed for number in self._numbers(fence.lines)}, {})

    def without_rule(self, rule: str) -> str:
        at = self._ids.index(rule) if self.has(rule) else None
        if at is None or not self._outline.anchors[at].is_alone:
            raise PalaceError(f"Rule {rule} does not stand on lines of its own in its note. Change it in Obsidian.")
        own = range(self._outline.statements[at].line, self._lines[self._outline.anchors[at].after].number + 1)
        return self._spliced({*own, *self._block_lines([rule])}, {})
