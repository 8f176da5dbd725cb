"""What a mention is: a command, a piece of code, a library or a path; and the check that bans it."""

import re
from itertools import pairwise

from palace.checks.shell.commands import parse_pattern
from palace.checks.shell.reader import Unparsable
from palace.checks.subjects import Block
from palace.inference import lexicon
from palace.inference.sentences import Mention, looks_like_path

_NAME = r"[A-Za-z_$][\w$]*"
_KEYWORD_PHRASE = re.compile(
    r"using namespace \w+|async void|as any|as unknown as|except \w+|try!|as!|@\w[\w.]*|style=\{\{"
    r"|(?:Optional|Union|List|Dict)\[|#\[[\w()]+\]"
)


def is_flag(mention: Mention) -> bool:
    return bool(re.fullmatch(r"--?[A-Za-z][\w.=-]*", mention.text))


def as_command(mention: Mention, surely: bool = False) -> str | None:
    """The pattern for a mention that is a command. `surely` if its sentence says that it is run."""
    text = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|(?<!/)\.\.\.|…|^\$ ", "", mention.text)
    words = text.split()
    if (
        mention.idiom
        or not words
        or not re.fullmatch(r"[\w./][\w./+-]*", words[0])
        or re.search(r"[(){};&<>$`]|\|\|", text)
    ):
        return None
    program = words[0].rpartition("/")[2]
    known = program in lexicon.PROGRAMS or (program in lexicon.EVERYDAY_PROGRAMS and (len(words) > 1 or surely))
    shaped = program.islower() and (any(re.match(r"--?[a-z]", word) for word in words[1:]) or words[0].startswith("./"))
    script = program.endswith(".sh") or (
        mention.style == "ticks" and not looks_like_path(words[0]) and "." not in program
    )
    if not (known or shaped or (surely and program.islower() and script)):
        return None
    try:
        return " ".join(words) if parse_pattern(" ".join(words)).program else None
    except Unparsable:
        return None


def as_glob(mention: Mention, surely: bool = False) -> str | None:
    """`surely` if its sentence says that it is a file."""
    text = mention.text.removeprefix("./")
    plain = surely and mention.style == "ticks" and re.fullmatch(r"[\w.*-]+", text)
    if mention.idiom or not (looks_like_path(text) or plain) or not text.strip("/*."):
        return None
    if text in lexicon.FILE_NAMES and mention.style == "bare":
        return f"{text}{{,.md,.txt}}"
    is_ending = re.fullmatch(r"(?:\.\w+)+", text) and text.rpartition(".")[2] in lexicon.EXTENSIONS - {"env"}
    hidden_file = text.count(".") > 1 and not re.match(
        r"\.(?:d|g|test|spec|min|pb|gen|generated|stories|module)\.", text
    )
    return f"*{text}" if is_ending and not hidden_file else text


def _spaced(text: str) -> str:
    """A pattern for the text that admits any spacing."""
    tokens = re.findall(r"\w+|\S", text)
    joints = (r"\s+" if a[-1].isalnum() and b[0].isalnum() else r"\s*" * (a != "@") for a, b in pairwise(tokens))
    body = "".join(re.escape(token) + joint for token, joint in zip(tokens, [*joints, ""], strict=True))
    return (r"\b" if text[0].isalnum() else "") + body + (r"\b" if text[-1].isalnum() else "")


def _syntax(key: str, value: str, languages: list[str] | None = None) -> Block:
    return {"check": "syntax", key: [value]} | ({"language": languages} if languages else {})


def as_empty_call(mention: Mention) -> Block:
    return _syntax("code", _spaced(mention.text))


def as_import(mention: Mention) -> Block | None:
    name = mention.text.lower() if mention.style == "bare" else mention.text
    name = re.sub(r"^import |[./]\*$|\.js$", "", name)
    if mention.idiom or not re.fullmatch(r"@?\w[\w.-]*(?:(?:/|::)[\w.-]+)*/?", name):
        return None
    return _syntax("imports", name.rstrip("/"), lexicon.LIBRARIES.get(name))


def as_code(mention: Mention, called: bool = False) -> Block | None:
    """`called` if its sentence says that it is a function."""
    if mention.idiom:
        return mention.idiom if mention.idiom["check"] == "syntax" else None
    text = re.sub(r"/\d$|;$", "", mention.text)
    text = re.sub(r"(?<=\{\{) ?(?:\.\.\.)? ?\}\}$|(?<=\w\[)(?:[A-Z]|\.\.\.)\]$", "", text)
    plain = re.sub(r"^from \S+ (?=import \*)|(?<=^unsafe) ?\{.*|(?<=^require)\(.*", "", text)
    if construct := lexicon.CONSTRUCTS.get(plain) or lexicon.CONSTRUCTS.get(plain.lower() if " " in plain else ""):
        return construct
    if directive := re.fullmatch(rf"(?:#|//|/\*)? ?({lexicon.DIRECTIVES})(?: ?\*/|:)?", text):
        return _syntax("comments", _spaced(directive[1]))
    if _KEYWORD_PHRASE.fullmatch(text.removesuffix(":")) or re.fullmatch(rf"@?{_NAME} ?= ?(?:[Tt]rue|[Ff]alse)", text):
        return _syntax("code", _spaced(text))
    if text.lower() in lexicon.LIBRARIES or re.fullmatch(r"import [\w.]+|[a-z]+/[a-z]+|github\.com/[\w/.-]+", text):
        return None if text.startswith(("src/", "lib/", "app/")) else as_import(mention)
    return _as_name(text, called, mention.style) if mention.style != "quotes" else None


def _as_name(text: str, called: bool, style: str) -> Block | None:
    found = re.fullmatch(rf"(\.?{_NAME}(?:(?:\.|::)(?:{_NAME}|\*))*!?)(\((?:\.\.\.|…)?\))?", text)
    if not found or (not found[2] and looks_like_path(text) and not text.startswith("process.")):
        return None
    name, call = found[1], bool(found[2]) or called
    if name.startswith("_") or re.search(r"(?i)(?:^|_)(?:foo|bar|my|example)", name):
        return None  # A made-up name illustrates a rule.
    if name in lexicon.METHODS and (name != "expect" or call):
        return _syntax("calls", f".{name}", ["rust"] if name in ("unwrap", "expect") else None)
    if name in lexicon.MACROS and not call:
        name += "!" * (name != "println")
    if call or name in lexicon.FUNCTIONS or re.search(r"\w(?:\.|::)|!$", name) or name.lstrip(".") in lexicon.METHODS:
        return _syntax("calls", name)
    # A single plain word could mean anything; a compound identifier means itself.
    compound = re.search(r"[a-z][A-Z]|[a-z]_[a-z]", name) and (style == "ticks" or "_" not in name)
    return _syntax("code", rf"(?<![\w$]){re.escape(name)}(?![\w$])") if compound else None
