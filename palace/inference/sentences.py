"""A rule's sentences, with each thing that they name replaced by a numbered mark such as `§2`."""

import re
from typing import NamedTuple

from palace.checks.subjects import Block
from palace.inference import lexicon

MARK = r"§\d{3}"  # A fixed width, so that a digit after a mark stays a word of the rule.
# Marks joined into a list.
RUN = rf"{MARK}(?:(?:,? (?:and|or|nor|and/or)|,| ?/) ?(?:the |a |an )?{MARK})*"

_CONTRACTIONS = (
    (r"\b(do|does|did|must|should|is|are|may)n'?t\b", r"\1 not"),
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(it|that)'s\b", r"\1 is"),
    (r"\b(they|we|you)'re\b", r"\1 are"),
    (r"\be\.g\.,?|\bi\.e\.,?|\bfor (?:example|instance),?", "like"),
    (r"\betc\.", "etc"),
    (r"^\W*[❌🚫⛔✗✘]\W*?\s*(?:(?:do not|never|avoid|no)\b:?)?", "never "),
)
_LISTED = r"(?!(?:similar|friends|others?|equivalents?|co|not|it|them|anything|etc|so)\b)[\w-]+"
_PARAPHRASES = [
    (re.compile(rf"(?:(?<![\w§])|(?=,))(?:{said})(?!\w)", re.I), plain) for said, plain in lexicon.PARAPHRASES.items()
]
_IDIOMS = re.compile(
    "|".join(rf"(?<![\w§-])(?P<i{at}>{idiom})(?![\w-])" for at, idiom in enumerate(lexicon.IDIOMS)), re.I
)


class Mention(NamedTuple):
    text: str
    style: str  # ticks, quotes, bare or idiom
    idiom: Block | None = None


def looks_like_path(text: str) -> bool:
    if not re.fullmatch(r"[\w.*/{},@~\[\]+-]+", text) or text.startswith(("@", "-", "~", "/usr", "/etc", "//")):
        return False
    name = text.rstrip("/").rpartition("/")[2]
    known = "." in name and name.rpartition(".")[2] in lexicon.EXTENSIONS
    dotfile = re.fullmatch(r"\.(?:env\S*|git\w*|\w+(?:rc|ignore|config))|\*[\w.*-]*\.[\w*]+", name)
    return bool(known or dotfile or "/" in text or text in lexicon.FOLDERS or text in lexicon.FILE_NAMES)


class Marked:
    """`text` is in lower case; the mentions keep their spelling."""

    def __init__(self, source: str) -> None:
        self.mentions: list[Mention] = []
        text = source.replace("§", " ").replace("’", "'")
        text = re.sub(r"(`+)(.+?)\1", lambda found: self._mark(found[2].strip(), "ticks"), text)
        text = re.sub(r"!?\[([^\[\]]*)\]\([^)]*\)", r"\1", text)
        text = re.sub(r"""["“]([^"”]*)["”]|(?<!\w)'([^']+)'(?!\w)""", self._mark_quote, text)
        text = re.sub(r"(?<![\w/.])(\*{1,3}|_{1,2})(?![\s./*])(.+?)(?<![\s/])\1(?![\w/*])", r"\2", text)
        for pattern, plain in _CONTRACTIONS:
            text = re.sub(pattern, plain, text, flags=re.I)
        self.cased = text
        text = re.sub(r"(?i)\b(?<=the )([\w.-]+)(?= (?:folder|directory|dir)\b)", self._mark_folder, text)
        text = self._mark_bare(text)
        for paraphrase, plain in _PARAPHRASES:
            text = paraphrase.sub(plain, text)
        text = re.sub(
            rf"({RUN})((?:, {_LISTED})*,? (?:or|nor|and) {_LISTED})(?= anywhere|[.,;]|$)", self._mark_listed, text
        )
        self.text = " ".join(_IDIOMS.sub(self._mark_idiom, text).lower().split())

    def _mark(self, text: str, style: str, idiom: Block | None = None) -> str:
        self.mentions.append(Mention(text, style, idiom))
        return f"§{len(self.mentions) - 1:03}"

    def _mark_listed(self, found: re.Match[str]) -> str:
        """In "pickle, marshal or shelve", the unknown words are things of the same sort as the known one."""
        if self.named(found[1])[-1].style != "bare":
            return found[0]
        return found[1] + re.sub(r"\b(?!(?:or|nor|and)\b)[\w-]+", lambda word: self._mark(word[0], "bare"), found[2])

    def _mark_quote(self, found: re.Match[str]) -> str:
        inner = found[1] or found[2] or ""
        return inner if re.fullmatch(MARK, inner) else self._mark(inner, "quotes")

    def _mark_folder(self, found: re.Match[str]) -> str:
        vague = found[1].lower() in (
            "root",
            "project",
            "current",
            "home",
            "working",
            "same",
            "parent",
            "output",
        )
        return found[1] if vague else self._mark(found[1].lower() + "/", "bare")

    def _mark_idiom(self, found: re.Match[str]) -> str:
        return self._mark(found[0], "idiom", list(lexicon.IDIOMS.values())[int(str(found.lastgroup)[1:])])

    def _mark_bare(self, text: str) -> str:
        """Mark programs, paths, flags and code that stand without backticks."""
        tokens = re.findall(r"\s+|[^\s(),;]*\w\(\)|[^\s(),;]+|.", text)
        result, at = [], 0
        while at < len(tokens):
            word = _trimmed(tokens[at])
            named, last = [word], at
            if word.lower() in lexicon.PROGRAMS | lexicon.EVERYDAY_PROGRAMS:
                named = [word.lower()]
                while tokens[last] == _trimmed(tokens[last]) and _continues(
                    named, "".join(tokens[last + 2 : last + 3])
                ):
                    if not tokens[last + 1].isspace():
                        break
                    last += 2
                    named.append(_trimmed(tokens[last]))
            following = " ".join(tokens[last + 2 : last + 3]).lower()
            is_program = len(named) > 1 or (named[0] in lexicon.PROGRAMS and not _is_modifier(named[0], following))
            if named == ["maven"]:
                result.append(self._mark("mvn", "bare") + tokens[at][len(word) :])
            elif is_program or _is_named_thing(word, "".join(tokens[max(at - 2, 0) : at]).lower()):
                result += [self._mark(" ".join(named), "bare"), tokens[last][len(named[-1]) :]]
            else:
                result.append(tokens[at])
            at = last + 1
        return "".join(result)

    def named(self, text: str) -> list[Mention]:
        return [self.mentions[int(mark[1:])] for mark in re.findall(MARK, text)]


def _trimmed(token: str) -> str:
    return token.rstrip(".:!?") or token


def _is_modifier(program: str, following: str) -> bool:
    """In "git hooks", `git` is no command."""
    return program == "git" and bool(re.match(r"hook|histor|branch|repo|setting|commits|tags|workflow", following))


def _continues(command: list[str], token: str) -> bool:
    word = _trimmed(token)
    if re.fullmatch(r"--?[A-Za-z][\w=-]*", word) or (command[0] == "chmod" and word.isdigit()):
        return True
    if command[0] == "redis-cli":
        return len(command) == 1 and word.isupper() and len(word) > 3
    if command[0] in lexicon.EVERYDAY_PROGRAMS and command[0] not in (
        "go",
        "make",
        "rails",
        "bundle",
        "gem",
        "pod",
    ):
        return False
    return word.lower() in lexicon.SUBCOMMANDS and len(command) < 3 and not command[-1].startswith("-")


def _is_named_thing(word: str, before: str) -> bool:
    if "§" in word or word.lower() in ("node.js", "next.js", "vue.js", "and/or"):
        return False
    if re.fullmatch(
        r"--[a-z][\w=-]+|@[\w-]+|[\w.]+\(\)|[a-z]+_[a-z_]+|\w{2,}(?:\.[A-Za-z_]\w+)+|[a-z]+(?:[A-Z][a-z]+){2,}\w*",
        word,
    ):
        return True
    slashed_words = re.fullmatch(r"[\w-]+(?:/[\w-]+)+", word) and not word.startswith(("src/", "lib/", "app/", "docs/"))
    slashed_words = slashed_words and before not in ("in ", "under ", "inside ", "touch ", "edit ", "modify ")
    known = word.lower() in lexicon.LIBRARIES or word in lexicon.FUNCTIONS - {
        "expect",
        "confirm",
        "gets",
        "die",
        "puts",
        "todo",
        "sleep",
        "fetch",
    }
    return known or word in ("TODO", "FIXME") or (looks_like_path(word) and not slashed_words and word != "/")
