"""What a named thing is: a command, a path, a library or a piece of code; and the check that bans it."""

import re
from itertools import pairwise

from palace.checks.shell.commands import parse_pattern
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import Block
from palace.inference.tokens import Token, looks_like_path
from palace.inference.wordings import names, table

_NAME = r"[A-Za-z_$][\w$]*"


def is_flag(token: Token) -> bool:
    return bool(re.fullmatch(r"--?[A-Za-z][\w.=-]*", token.text))


def as_command(token: Token, surely: bool = False) -> str | None:
    """Its pattern, without placeholders. `surely` if its sentence says that it is run."""
    text = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|(?<!/)\.\.\.|…|^\$ ", "", token.text)
    words = text.split()
    if not words or not re.fullmatch(r"[\w./][\w./+-]*", words[0]) or re.search(r"[(){};&<>$`=] |[(){}$`]|\|\|", text):
        return None
    program = words[0].rpartition("/")[2]
    if words[0] in (*names("subcommands"), "env", "time") and words[0] not in names("programs"):
        return None
    everyday = set() if token.style == "quotes" and not surely else names("everyday programs")
    is_everyday = program in everyday or program in names("programs with subcommands")
    is_known = program in names("programs") or (is_everyday and (len(words) > 1 or surely))
    has_flags = any(re.match(r"--?[a-z]", word) for word in words[1:])
    is_shaped = program.islower() and (has_flags or bool(re.match(r"\./|(?:\S+/)?bin/", words[0])))
    may_be_one = program.endswith(".sh") or (token.style != "bare" and "." not in program and "/" not in words[0])
    if not (is_known or is_shaped or (surely and program.islower() and may_be_one)):
        return None
    try:
        return " ".join(words) if parse_pattern(" ".join(words)).program else None
    except Unparsable:
        return None


def as_glob(token: Token, surely: bool = False) -> str | None:
    """`surely` if its sentence says that it is a file."""
    text = token.text.removeprefix("./")
    may_be_one = surely and token.style == "ticks" and re.fullmatch(r"[\w.*-]+", text)
    if not (looks_like_path(text) or may_be_one) or not text.strip("/*."):
        return None
    if text.isupper() and text.isalpha() and token.style == "bare":
        return f"{text}{{,.md,.txt}}"
    is_ending = re.fullmatch(r"(?:\.\w+)+", text) and text.rpartition(".")[2] in names("endings") - {"env"}
    is_hidden_file = text.count(".") > 1 and text.split(".")[1] not in names("inner endings")
    return f"*{text}" if is_ending and not is_hidden_file else text


def _with_any_spacing(text: str) -> str:
    pieces = re.findall(r"\w+|\S", text)
    pattern: str = re.escape(pieces[0])
    for before, piece in pairwise(pieces):
        gap = r"\s+" if before[-1].isalnum() and piece[0].isalnum() else r"\s*"
        pattern += ("" if before == "@" else gap) + re.escape(piece)
    return (r"\b" if text[0].isalnum() else "") + pattern + (r"\b" if text[-1].isalnum() else "")


def _syntax(key: str, value: str, languages: str = "") -> Block:
    return {"check": "syntax", key: [value]} | ({"language": languages.split()} if languages else {})


def as_literal_code(token: Token) -> Block:
    return _syntax("code", _with_any_spacing(token.text))


def as_import(token: Token) -> Block | None:
    name = token.text.lower() if token.style == "bare" else token.text
    name = re.sub(r"^import |[./]\*$|\.js$", "", name)
    if not re.fullmatch(r"@?\w[\w.-]*(?:(?:/|::)[\w.-]+)*/?", name) or name.partition("/")[0] in names("folders"):
        return None
    return _syntax("imports", name.rstrip("/"), table("names")["libraries"].get(name, ""))


def as_comment(token: Token) -> Block | None:
    found = re.fullmatch(rf"(?:#|//|/\*)? ?({table('names')['comment marks']})(?: ?\*/|:)?", token.text)
    return _syntax("comments", _with_any_spacing(found[1])) if found else None


def as_code(token: Token, called: bool = False) -> Block | None:
    """`called` if its sentence says that it is a function."""
    text = re.sub(r"/\d$|;$|(?<=\w\[)(?:[A-Z]|\.\.\.)\]$|(?<=\w) ?\.\.\.>$|(?<=[:(])\.\.\.\)\]$", "", token.text)
    if comment := as_comment(token):
        return comment
    if re.fullmatch(table("names")["literal code"], text.removesuffix(":")):
        return as_literal_code(token._replace(text=text))
    if text.lower() in table("names")["libraries"] or re.fullmatch(r"import [\w.]+|io/\w+|github\.com/[\w/.-]+", text):
        return as_import(token)
    return _as_name(text, called, token.style) if token.style != "quotes" else None


def _as_name(text: str, called: bool, style: str) -> Block | None:
    found = re.fullmatch(rf"(\.?{_NAME}(?:(?:\.|::)(?:{_NAME}|\*))*!?)(\((?:\.\.\.|…)?\))?", text)
    if not found or (not found[2] and looks_like_path(text) and not text.startswith("process.")):
        return None
    name, is_call = found[1], bool(found[2]) or called
    if name.startswith("_") or re.search(
        r"(?i)(?:^|_)(?:foo|bar|my|example)|\.(?:com|org|net|co|io|dev|photos)$", name
    ):
        return None  # A made-up name illustrates a rule, and a host is no code.
    if (method := name.lstrip(".")) in table("names")["methods"] and (name != "expect" or is_call):
        return _syntax("calls", f".{method}", table("names")["methods"][method])
    if name in names("macros") and not is_call:
        name += "!"
    if (
        is_call
        or name[0] == "."
        or name in names("calls") | names("calls in backticks")
        or re.search(r"\w(?:\.|::)|!$", name)
    ):
        return _syntax("calls", name)
    # A single plain word could mean anything; a compound identifier means itself.
    is_compound = re.search(r"[a-z][A-Z]|[a-z]_[a-z]", name) and (style == "ticks" or "_" not in name)
    return _syntax("code", rf"(?<![\w$]){re.escape(name)}(?![\w$])") if is_compound else None
