"""Walk a standard's Markdown for its statements, and the check blocks under them."""

import re
from collections.abc import Collection
from typing import NamedTuple

from palace import files
from palace.english.orders import gives_order, insists, is_foreign, sentences
from palace.inference.statement import Statement, lent_ban, whole_text
from palace.standards import markdown
from palace.vault.clutter import is_clutter
from palace.vault.note import Line

_NO_RULES = re.compile(r"(?i)\W*(?:evidence|table of contents|contents)\W*")
_ILLUSTRATES = re.compile(r"(?i)^\W*examples?\b|\b(?:examples?|for instance|samples?)\W*$")
# Under these titles, only what gives an order is a rule.
_DESCRIBES = re.compile(
    r"(?i)\b(?:examples?|for instance|samples?|references?|resources|see also|further reading|related|sources"
    r"|background|rationale|overview|structure|architecture|layout|stack|components|features|commands|scripts"
    r"|key \w+s)\W*$"
)
_LISTS_A_THING = re.compile(r"[*_]*(?:`[^`]+`|\[[^\]]+\]\([^)]+\)|\[\[[^\]]+\]\])[*_]*(?:$| ?[:(]| [-–—#])")
_ORDERING_HEADING = re.compile(
    r"(?i)\W*(?:(?:\w+: )?(?:never|always|do not|don['’]t|avoid|prefer)\b\W+\w|use .*`|no .*`)"
)
_DEADLINE = re.compile(r"(?i)\W*(?:\w+ ){0,2}(?:before|after) \w|\W*pre-(?:commit|push) (?:checklist|gate|checks)")
_CALLOUT = re.compile(r"\A\[!([\w-]+)\][+-]? *")
_QUOTING_CALLOUTS = ("quote", "cite", "example", "question", "faq")
_LABELLED = re.compile(r"(?i)\W*(?:note|important|warning|caution|critical)\b")
# Struck-out text, a checkbox, and a block id.
_NOT_SAID = re.compile(r"~~[^~]+~~|\A\[[ xX]\] +|\s\^[\w-]+$")
_PINNED_ID = re.compile(r"\s\^rule-([0-9a-f]{8})$")
_ONLY_A_LINK = re.compile(r"\W*(?:!?\[[^\]]*\]\([^)]*\)|https?://\S+|@\S+|<[^>]*>)\W*")
_FEWEST_WORDS = 2
_OWNER_CHARACTERS = 80
_SURROUNDING_CHARACTERS = 600
_PARAGRAPH_CHARACTERS = 3000
_OWNER_KEY = re.compile(r"(?m)^for: *(.*)\n?")


class Fence(NamedTuple):
    """A `palace-check` block."""

    source: str
    lines: range  # Indexes into the note's lines.
    owner: int | None  # An index into the statements.
    is_closed: bool  # If not, it has swallowed whatever text follows.


class Anchor(NamedTuple):
    """Where a block for a statement goes."""

    after: int  # An index into the note's lines.
    indent: str
    is_alone: bool  # Whether the block's place alone tells whose it is.


class _OpenList(NamedTuple):
    number: int
    lead_in: str


def rule_id(text: str) -> str:
    """From the rule's words alone, so that it outlives edits elsewhere and a renamed note."""
    return files.fingerprint(" ".join(re.sub(r"[*_`]", "", text.lower()).split()).rstrip("."))[:8]


def owner_line(statement: Statement) -> str:
    """The key that names a block's rule, where several stand above it."""
    return "for: '" + statement.text[:_OWNER_CHARACTERS].rstrip().replace("'", "''") + "'\n"


def _introduces(text: str) -> bool:
    return text.rstrip("*_ ").endswith(":")


def _is_a_mere_label(text: str) -> bool:
    """Such as "Never:" or "Run the tests:". "Use this format for commit messages:" is a rule itself."""
    says_when = re.search(r"(?i)\b(?:before|after|always|must)\b", text)
    is_short = len(text.split()) <= (2 if says_when else 5) and "conventional commit" not in text.lower()
    return bool(lent_ban(text)) or is_short or not gives_order(text)


def _said(content: str) -> str:
    return " ".join(_NOT_SAID.sub("", content).split())


def _could_be_a_convention(text: str) -> bool:
    return len(text.split()) >= _FEWEST_WORDS and not text.endswith("?") and not _ONLY_A_LINK.fullmatch(text)


class Outline:
    """A statement with no text is a lead-in, such as "Never:", which is no rule by itself."""

    def __init__(
        self, lines: list[Line], takes_every_sentence: bool = False, whole_paragraphs: Collection[str] = ()
    ) -> None:
        """A rule file states conventions without giving orders, so there every sentence is taken.

        A paragraph is one rule if it has a block, or if its id is among `whole_paragraphs`.
        """
        self.statements: list[Statement] = []
        self.anchors: list[Anchor] = []  # One for each statement.
        self.fences: list[Fence] = []
        self.merely_stated: set[int] = set()  # The statements that give no order. Nothing is inferred from them.
        self.surroundings: dict[int, str] = {}  # For a statement: what stands around it, and it may need.
        self._takes_every_sentence = takes_every_sentence
        self._whole_paragraphs = whole_paragraphs
        self._pinned_ids: dict[int, str] = {}
        self._lines = lines
        self._tokens = markdown.parse([line.text for line in lines])
        self._headings: dict[int, str] = {}
        self._lists: list[_OpenList] = []
        self._quotes: list[str] = []  # The type of each open callout; empty for a plain quotation.
        self._lead_in = ""  # The text that a list starting here would stand under.
        self._section_start = 0  # The first statement under the nearest heading.
        self._last_paragraph = 0  # The first statement of the latest paragraph.
        visitors = {
            "bullet_list_open": self._open_list,
            "ordered_list_open": self._open_list,
            "bullet_list_close": self._close_list,
            "ordered_list_close": self._close_list,
            "blockquote_open": self._open_quote,
            "blockquote_close": lambda at: self._quotes.pop(),
            "fence": self._fence,
            "heading_open": self._heading,
            "paragraph_open": self._paragraph,
            "table_open": self._table,
        }
        for at, token in enumerate(self._tokens):
            if token.type in visitors:
                visitors[token.type](at)
        self._blank_lead_ins()
        self.ids = [  # One for each statement; empty for a lead-in.
            self._pinned_ids.get(at) or rule_id(whole_text(statement)) if statement.text else ""
            for at, statement in enumerate(self.statements)
        ]

    def _span(self, at: int) -> range:
        return range(*(self._tokens[at].map or (0, 0)))

    def _open_list(self, at: int) -> None:
        self._lists.append(_OpenList(at, self._lead_in))

    def _close_list(self, at: int) -> None:
        self._lists.pop()
        self._lead_in = ""

    def _open_quote(self, at: int) -> None:
        callout = _CALLOUT.match(self._lines[self._span(at).start].text.lstrip(" \t>"))
        self._quotes.append(callout[1].lower() if callout else "")

    def _titles(self) -> list[str]:
        """Those below the note's own."""
        lead_ins = [open_list.lead_in for open_list in self._lists if open_list.lead_in]
        return [heading for depth, heading in self._headings.items() if depth > 1] + lead_ins

    def _is_silent(self) -> bool:
        return any(quote in _QUOTING_CALLOUTS for quote in self._quotes) or any(
            map(_NO_RULES.fullmatch, self._titles())
        )

    def _is_check(self, at: int) -> bool:
        fence = self._tokens[at] if at < len(self._tokens) else None
        return bool(fence and fence.type == "fence" and re.fullmatch(markdown.CHECK_FENCE, fence.info.strip()))

    def _add(
        self, text: str, line: int, anchor: Anchor, siblings: int, *, is_plain: bool = True, is_an_order: bool = True
    ) -> None:
        """What may be only quoted or shown is a rule, but Palace infers no check from it."""
        if not is_an_order:
            self.merely_stated.add(len(self.statements))
        quoted = "" in self._quotes and not _LABELLED.match(self._lines[line].text)
        infers = is_plain and not quoted and not any(map(_ILLUSTRATES.search, self._titles()))
        lead_ins = tuple(open_list.lead_in for open_list in self._lists if open_list.lead_in)
        self.statements.append(
            Statement(text, self._lines[line].number, tuple(self._headings.values()), lead_ins, siblings, infers=infers)
        )
        self.anchors.append(anchor)

    def _fence(self, at: int) -> None:
        content = self._tokens[at].content
        if not self._is_check(at):
            self._give_code(content, at)
            self._lead_in = ""
        elif not any(quote in _QUOTING_CALLOUTS for quote in self._quotes):
            source = _OWNER_KEY.sub("", content)
            self.fences.append(Fence(source, self._span(at), self._owner_of(content), self._is_closed(at)))

    def _is_closed(self, at: int) -> bool:
        """By a line of its own, and not by the end of a later code block."""
        fence, last_line = self._tokens[at], self._lines[self._span(at)[-1]].text.strip(" \t>")
        holds_another = any(line.lstrip().startswith(fence.markup) for line in fence.content.split("\n"))
        return last_line.startswith(fence.markup) and len(set(last_line)) == 1 and not holds_another

    def _give_code(self, code: str, at: int) -> None:
        """To the sentence that introduces it; or to a heading such as "Before you commit", which so becomes a rule."""
        if self._tokens[at - 1].type == "heading_close" and _DEADLINE.match(title := self._tokens[at - 2].content):
            span = self._span(at - 3)
            if len(self.statements) == self._section_start and not self._is_silent():
                self._add(_said(title), span.start, Anchor(span[-1], "", is_alone=True), -at - 1)
                self.statements[-1] = self.statements[-1]._replace(code=code)
        elif self._lead_in and (said := range(self._last_paragraph, len(self.statements))):
            owner = next((number for number in said if "following" in self.statements[number].text), said[-1])
            text = self.statements[owner].text
            if "following" in text or self._lead_in.endswith(text):
                self.statements[owner] = self.statements[owner]._replace(code=code)

    def _owner_of(self, block: str) -> int | None:
        above = range(len(self.statements) - 1, self._section_start - 1, -1)
        if named := _OWNER_KEY.search(block):
            opening = named[1].strip().strip("'\"").replace("''", "'")
            # A rule that was reworded since is the one most like it.
            return max(
                above, key=lambda at: _likeness(self.statements[at].text[:_OWNER_CHARACTERS], opening), default=None
            )
        return above[0] if above else None

    def _heading(self, at: int) -> None:
        level, text, span = int(self._tokens[at].tag[1]), self._tokens[at + 1].content, self._span(at)
        self._headings = {depth: title for depth, title in self._headings.items() if depth < level}
        self._lead_in, self._section_start = "", len(self.statements)
        if _ORDERING_HEADING.match(text) and not lent_ban(text) and not _introduces(text) and not self._is_silent():
            self._add(_said(text), span.start, Anchor(span[-1], "", is_alone=True), -at - 1)
        self._headings[level] = text

    def _paragraph(self, at: int) -> None:
        content, span = self._tokens[at + 1].content, self._span(at)
        anchor = Anchor(span[-1], markdown.continuation_of(self._lines[span.start].text), is_alone=False)
        self._last_paragraph = len(self.statements)
        if callout := _CALLOUT.match(content):
            title, _, content = content[callout.end() :].partition("\n")
            if _ORDERING_HEADING.match(title) or insists(title) or _said(title).endswith(".") or "`" in title:
                content = f"{title.rstrip('.')}. {content}" if content and not lent_ban(title) else f"{title} {content}"
        text = _said(content)
        is_bullet = self._tokens[at - 1].type == "list_item_open"
        siblings = self._lists[-1].number if is_bullet else -at - 1
        has_a_block = self._is_check(at + 3) and not _OWNER_KEY.search(self._tokens[at + 3].content)
        if pinned := _PINNED_ID.search(content):
            self._pinned_ids[len(self.statements)] = pinned[1]
        pieces = self._pieces(text, is_bullet, has_a_block)
        for number, (piece, is_an_order) in enumerate(pieces):
            if is_an_order or self._is_merely_stated(piece):
                before_and_after = " ".join(other for other, _ in pieces[max(number - 1, 0) : number + 2])
                self._surround(before_and_after if len(pieces) > 1 else "", self._what_follows(piece, at))
                self._add(piece, span.start, anchor._replace(is_alone=piece == text), siblings, is_an_order=is_an_order)
                self._place_in(f"{text}\n{self._what_follows(piece, at)}".strip())
        self._lead_in = text if is_bullet or _introduces(text) or len(text) < 60 else ""

    def _pieces(self, text: str, is_bullet: bool, has_a_block: bool) -> list[tuple[str, bool]]:
        """The parts of a paragraph that may each be a rule, and whether each surely is one."""
        if not text or is_clutter(text) or any(quote in _QUOTING_CALLOUTS for quote in self._quotes):
            return []
        if has_a_block:
            return [(text, True)]
        if self._is_silent():
            return []
        if is_bullet:
            return [(text, self._is_rule(text))]
        parts = sentences(text)
        if len(parts) > 1 and self._whole_paragraphs and rule_id(text) in self._whole_paragraphs:
            return [(text, True)]
        return [(sentence, gives_order(sentence)) for sentence in parts]

    def _is_merely_stated(self, text: str) -> bool:
        return self._takes_every_sentence and _could_be_a_convention(text)

    def _what_follows(self, text: str, at: int) -> str:
        """The list or the table that a sentence introduces, or a bullet's own bullets."""
        following = self._tokens[at + 3] if at + 3 < len(self._tokens) else None
        is_a_list = following is not None and following.type.endswith(("list_open", "table_open"))
        if not (is_a_list and (_introduces(text) or self._lists)):
            return ""
        return "\n".join(self._lines[line].text.strip() for line in self._span(at + 3))

    def _surround(self, *texts: str) -> None:
        """Keep these with the statement that comes next."""
        if self._takes_every_sentence:
            self.surroundings[len(self.statements)] = "\n".join(filter(None, texts))[:_SURROUNDING_CHARACTERS].strip()

    def _place_in(self, paragraph: str) -> None:
        """Give the last statement its paragraph. From one that is too long to weigh, nothing is inferred."""
        last = self.statements[-1]
        if len(paragraph) > _PARAGRAPH_CHARACTERS:
            self.statements[-1] = last._replace(infers=False)
        elif paragraph != last.text:
            self.statements[-1] = last._replace(paragraph=paragraph)

    def _is_rule(self, bullet: str) -> bool:
        """A bullet is one, unless it plainly describes or lists something."""
        titles = self._titles()[-2:]
        if insists(bullet) or is_foreign(bullet) or any(insists(title) or lent_ban(title) for title in titles):
            return True
        ordered_by_lead_in = bool(self._lists[-1].lead_in) and gives_order(self._lists[-1].lead_in)
        if _LISTS_A_THING.match(bullet):
            return ordered_by_lead_in or bool(re.search(r"(?i)\b(?:before|after|only)\b|\bgenerated\b", bullet))
        describes = any(map(_DESCRIBES.search, self._titles()[-2:])) or re.match(
            r"(?:The|This|It|These|There) ", bullet
        )
        return not describes or any(map(gives_order, sentences(bullet)))

    def _table(self, at: int) -> None:
        rows: list[tuple[int, list[str]]] = []
        for token in self._tokens[at:]:
            if token.type == "table_close":
                break
            if token.type == "tr_open":
                rows.append(((token.map or [0])[0], []))
            elif token.type == "inline":
                rows[-1][1].append(_said(token.content))
        span, (_, headers) = self._span(at), rows[0]
        anchor = Anchor(span[-1], markdown.continuation_of(self._lines[span.start].text), is_alone=False)
        ordering_header = any(insists(header) and "requir" not in header.lower() for header in headers)
        for line, cells in [] if self._is_silent() else rows[1:]:
            orders = [cell for cell in cells if insists(cell) or _ORDERING_HEADING.match(cell)]
            if whole := [cell for cell in orders if len(cell.split()) > 2 or cell.endswith(".")]:
                for cell in whole:
                    self._add(cell, line, anchor, -at - 1, is_plain=cell == cells[0])
            elif orders or ordering_header or self._is_merely_stated(" ".join(cells)):
                labelled = "; ".join(f"{header}: {cell}" for header, cell in zip(headers, cells, strict=False) if cell)
                self._add(labelled, line, anchor, -at - 1, is_plain=False, is_an_order=bool(orders or ordering_header))
        self._lead_in = ""

    def _blank_lead_ins(self) -> None:
        leading = {lead_in for statement in self.statements for lead_in in statement.lead_ins}
        owners = {fence.owner for fence in self.fences}
        for at, statement in enumerate(self.statements):
            introduces = _introduces(statement.text) and (statement.text in leading or statement.code)
            if introduces and _is_a_mere_label(statement.text) and at not in owners:
                self.statements[at] = statement._replace(text="")


def _likeness(first: str, second: str) -> float:
    from difflib import SequenceMatcher

    return SequenceMatcher(None, first.rstrip(), second).ratio()
