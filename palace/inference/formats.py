"""Turn a format as people write it, such as `feature/{name}`, into a pattern."""

import re

from palace.checks import patterns
from palace.checks.subjects import CannotCheck
from palace.inference.phrase import Phrase

_PLACEHOLDER = re.compile(r"<[^<>]+>|\{[^{}]+\}|\[[a-z]+[ -][a-z -]+\]|\*+|\.\.\.|…|(?<![A-Z-])N{3,}")
_DESCRIBES = (
    r"(?:short-|brief-|descriptive-|your-|my-|feature-|branch-)?"
    r"(?:description|desc|name|slug|topic|summary|type|username|ticket(?:-id)?|issue(?:-number)?|x{3,})"
)
_TICKET = r"[A-Z][A-Z0-9]+-\d+(?:\.\d+)*"  # Some trackers number a subtask after a dot.


def is_regex(text: str) -> bool:
    try:
        return (text.startswith("^") or text.endswith("$")) and bool(patterns.compiled(text))
    except CannotCheck:
        return False


def _with_placeholders(text: str) -> str:
    """Words that describe a part, like `description`, stand for any text."""
    return re.sub(rf"(?i)(?<![a-z<{{\[])(?<![a-z]-){_DESCRIBES}(?=$|[/.])", "<any>", text)


def is_template(text: str) -> bool:
    return bool(_PLACEHOLDER.search(_with_placeholders(text)))


def _slot(placeholder: str) -> str:
    inner = placeholder.strip("<>{}[]")
    if re.fullmatch(r"\w+(?:[|,] ?\w+)+", inner):
        return alternatives(re.split(r"[|,] ?", inner))
    if re.search(r"(?i)ticket|issue|jira", inner):
        return r"(?:[A-Za-z][A-Za-z0-9]*-|#)?\d+"
    return r"\d[\d._]*" if re.search(r"(?i)number|timestamp|^n+$", inner) else ".+"


def template_pattern(text: str) -> str:
    """Unanchored."""
    text = _with_placeholders(text)
    literals = [
        re.sub(r"[A-Z]{2,}\\-(?:\d+|X{2,}|N{2,})", lambda _: _TICKET, re.escape(part))
        for part in _PLACEHOLDER.split(text)
    ]
    slots = [*map(_slot, _PLACEHOLDER.findall(text)), ""]
    return "".join(literal + slot for literal, slot in zip(literals, slots, strict=True))


def opening_pattern(text: str) -> str | None:
    """What a subject in this format starts with. After a ticket, the rest of an example is only an example."""
    if ticket := re.match(r"\[?[A-Z]{2,}-(?:\d+|X{2,})\]?[ :-]*", text):
        return template_pattern(ticket[0])
    is_plain = not re.search(r"optional|\[|\(", text) and not re.search(r"[a-z]{2}", _PLACEHOLDER.sub("", text))
    return template_pattern(text) if is_template(text) and is_plain else None


def alternatives(options: list[str]) -> str:
    unique = list(dict.fromkeys(options))
    return unique[0] if len(unique) == 1 else f"(?:{'|'.join(unique)})"


def whole_words(text: str) -> str:
    return (r"\b" if text[0].isalnum() else "") + re.escape(text) + (r"\b" if text[-1].isalnum() else "")


def ticket_pattern(examples: Phrase) -> str:
    """The shape of a ticket's reference, from the examples that the rule gives."""
    text = " ".join(token.text for token in examples.tokens)
    if re.search(r"[A-Z]{2,}-(?:\d|X|N|<)|(?i:jira|linear)", text):
        return _TICKET
    return r"#\d+" if re.search(r"#(?:\d|<|N)", text) else rf"(?:{_TICKET}|#?\d+)"
