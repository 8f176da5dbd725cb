"""Walk a standard's Markdown for its statements, and the check blocks under them."""

import re
from typing import TYPE_CHECKING, NamedTuple

from palace.inference.sentences import Statement, is_directive, sentences
from palace.vault.note import Line, block_parser

if TYPE_CHECKING:
    from markdown_it.token import Token

_NOT_RULES = re.compile(
    r"(?i)\b(?:examples?|references?|resources|see also|further reading|related|sources?|evidence"
    r"|table of contents|changelog|history|background|rationale|for instance|sample)\W*$|^\W*examples?\b"
)
_MARKERS = re.compile(r"^[\s>*+#.)\d-]+")
# A callout's title, struck-out text, a checkbox, and a block id.
_NOT_SAID = re.compile(r"\A\[![\w-]+\][+-]?(?:[^\n`.]*\n| *)|~~[^~]+~~|\A\[[ xX]\] +|\s\^[\w-]+$")
_QUOTING_CALLOUTS = ("quote", "cite", "example", "question", "faq", "bug", "failure")


class Fence(NamedTuple):
    """A `palace-check` block."""

    source: str
    lines: range  # Indexes into the note's lines.
    owner: int | None  # An index into the statements.


class _OpenList(NamedTuple):
    number: int
    lead_in: str


def _source(lines: list[Line]) -> str:
    # Pasted text has no-break spaces where Markdown needs plain ones.
    return "\n".join(_MARKERS.sub(lambda found: found[0].replace("\xa0", " "), line.text) for line in lines)


def _introduces(text: str) -> bool:
    return text.rstrip("*_ ").endswith(":")


class Outline:
    """A statement with no text is a lead-in, such as "Never:", which is no rule by itself."""

    def __init__(self, lines: list[Line]) -> None:
        self.statements: list[Statement] = []
        self.fences: list[Fence] = []
        self._lines = lines
        self._tokens: list[Token] = block_parser().parse(_source(lines))
        self._headings: dict[int, str] = {}
        self._lists: list[_OpenList] = []
        self._quoting: list[bool] = []  # For each open quote or callout, whether it only quotes.
        self._lead_in = ""  # The text that a list starting here would stand under.
        self._owner: int | None = None
        for at in range(len(self._tokens)):
            self._visit(at)
        self._blank_lead_ins()

    def _visit(self, at: int) -> None:
        token = self._tokens[at]
        first, last = token.map or (0, 0)
        if token.type.endswith("list_open"):
            self._lists.append(_OpenList(at, self._lead_in))
        elif token.type.endswith("list_close"):
            self._lists.pop()
            self._lead_in = ""
        elif token.type == "blockquote_open":
            callout = re.match(r"[\s>]*\[!([\w-]+)\]", self._lines[first].text)
            self._quoting.append(not callout or callout[1].lower() in _QUOTING_CALLOUTS)
        elif token.type == "blockquote_close":
            self._quoting.pop()
        elif token.type == "fence":
            self._lead_in = ""
            if re.fullmatch(r"(?i)palace[ _-]?checks?", token.info.strip()) and not any(self._quoting):
                self.fences.append(Fence(token.content, range(first, last), self._owner))
        elif token.type == "heading_open":
            level = int(token.tag[1])
            self._headings = {depth: text for depth, text in self._headings.items() if depth < level}
            self._headings[level] = self._tokens[at + 1].content
            self._lead_in, self._owner = "", None
        elif token.type == "paragraph_open" and not any(self._quoting):
            self._paragraph(at, self._lines[first].number)

    def _paragraph(self, at: int, line: int) -> None:
        tokens = self._tokens
        text = " ".join(_NOT_SAID.sub("", tokens[at + 1].content).split())
        is_bullet = at > 0 and tokens[at - 1].type == "list_item_open"
        above_block = at + 3 < len(tokens) and tokens[at + 3].info.strip().lower() == "palace-check"
        headings = tuple(self._headings.values())
        lead_ins = tuple(open_list.lead_in for open_list in self._lists if open_list.lead_in)
        below_title = [heading for depth, heading in self._headings.items() if depth > 1]
        if text and (above_block or not any(map(_NOT_RULES.search, (*below_title, *lead_ins)))):
            said = [text] if is_bullet or above_block else filter(is_directive, sentences(text))
            siblings = self._lists[-1].number if is_bullet else -at - 1
            for sentence in said:
                self._owner = len(self.statements)
                self.statements.append(Statement(sentence, line, headings, lead_ins, siblings))
        self._lead_in = text if is_bullet or _introduces(text) or len(text) < 60 else ""

    def _blank_lead_ins(self) -> None:
        leading = {lead_in for statement in self.statements for lead_in in statement.lead_ins}
        owners = {fence.owner for fence in self.fences}
        for at, statement in enumerate(self.statements):
            if statement.text in leading and _introduces(statement.text) and at not in owners:
                self.statements[at] = statement._replace(text="")
