"""Read rules about the names of files."""

import re

from palace.checks.subjects import Block
from palace.english.words import listed
from palace.inference import formats, lexicon
from palace.inference.clauses import Clause, leftover
from palace.inference.limits import Limits
from palace.inference.mentions import as_glob
from palace.inference.sentences import MARK, Marked
from palace.inference.vocabulary import GRAMMAR

_CASES = {
    "snake_case": r"(?<!upper.)(?<!screaming.)snake[_ -]?case|lower[- ]?case[ _]with[ _]underscores",
    "kebab-case": r"(?:kebab|dash)[_ -]?case|lower[- ]?case(?: words)?[ -]with[ -](?:hyphens|dashes)",
    "PascalCase": r"pascal[_ -]?case|upper ?camel ?case",
    "camelCase": r"(?<!upper)(?<!upper )camel[_ -]?case",
    "lowercase": r"lower[- ]?case(?!(?: words)?[ _-]with)",
}
_CHARACTERS = {
    r"\bspaces?\b": r"\s",
    "hyphen|dash": "-",
    "underscore": "(?<=[a-z0-9])_(?=[a-z0-9])",
    "upper ?case|capital": "[A-Z]",
}
_FILES = re.compile(
    r"\bcopies\b|\bfiles?\b|\bfile ?names?\b|\bmodules?\b|\bextension\b|\bnamed\b|\bsources\b|\bcreate\b"
)
_WORDS = listed("""
file filename name named naming module use follow always convention case written extension take end ending suffix
create created creating add adding called make catch-all generic contain space hyphen dashe dash underscore
uppercase capital letter only get give word write folder directory directorie grab-bag dumping ground form prefix
migration backup copies begin start break script variable method function
""")
_COMPONENTS = ["*.tsx", "*.jsx", "*.vue", "*.svelte"]


def _spelled(marked: Marked, text: str) -> str:
    """The text with the names of cases written out, whether or not they stood in backticks."""

    def spell(found: re.Match[str]) -> str:
        word = marked.named(found[0])[0].text.lower()
        return word if any(re.fullmatch(pattern, word) for pattern in _CASES.values()) else found[0]

    return re.sub(MARK, spell, text)


def _name_pattern(text: str, ending: bool) -> str | None:
    if re.fullmatch(r"[_-]\w+", text) and ending:
        return rf"{re.escape(text)}(?:\.|$)"
    if "/" in text or not re.fullmatch(r"[\w.*-]+", text) or "." not in text:
        return None
    if text.startswith((".", "*")) and not text.startswith(".env"):
        return re.escape(text.lstrip("*")).replace(r"\*", ".*") + "$"
    return "^" + re.escape(text).replace(r"\*", ".*") + "$"


def read_filename_rule(marked: Marked, clauses: list[Clause], context: str) -> Block | None:
    if not _FILES.search(f"{marked.text} {context}") and not re.search(
        rf"^(?:use )?{MARK},? (?:not|never|instead of) {MARK}", marked.text
    ):
        return None
    limits = Limits(marked)
    check: Block = {"case": [], "match": [], "forbid": []}
    advice_is_plain = True
    for clause in clauses:
        text = (
            re.split(r",? \blike\b|,? such as", _spelled(marked, clause.text))[0]
            if clause.role == "plain"
            else _spelled(marked, clause.text)
        )
        if clause.role == "exception":
            if not (excepted := limits.globs(text, surely=True)):
                return None
            limits.exceptions += excepted
            continue
        own = Limits(marked)
        if re.search(r"\b(?:to it|in it|there)\b", text):  # A place that the first clause named.
            if not (places := own.globs(clauses[0].text)) or clause is clauses[0]:
                return None
            own.places += places
        text = re.sub(r", with .*", "", text) if re.search(rf"named {MARK}, with", text) else text
        text = own.take_languages(own.take_places(text))
        cases = [case for case, pattern in _CASES.items() if re.search(pattern, text)]
        if cases and (kinds := own.globs(text)) and all(kind.startswith("*.") for kind in kinds):
            own.kinds += kinds
        if re.search(r"\bcomponent", text) and cases and own.places:
            text = re.sub(r"\b(?:react |vue )?components?", "", text)
            own.kinds = own.kinds or _COMPONENTS
            own.exceptions += ["use*", "*.test.*", "*.spec.*"]
        plain = not leftover(re.sub("|".join(_CASES.values()), "", text), GRAMMAR, _WORDS, listed("test"))
        named = [each.text for each in marked.named(text)]
        about_files = _FILES.search(f"{clause.text} {context}")
        found: Block = {}
        if clause.role == "plain":
            advice_is_plain = plain
            if "test" in text.split() and not named:
                own.places += lexicon.TEST_FILES
            if (
                plain
                and len(cases) == 1
                and about_files
                and (re.search(r"nam|file", f"{clause.text} {context}") or own.languages == ["python"])
            ):
                found = {"case": cases}
            elif plain and len(named) == 1 and own.places and re.search(r"\bnamed\b|\bend\b", text):
                found = {"match": _shape(named[0])}
            elif plain and len(named) == 1 and own.places and re.search(r"\b(?:begin|start)s? with", text):
                found = {"match": ["^" + re.escape(named[0])]}
                own.exceptions += ["index.*", "__init__.py", "*.md"]
        elif clause.role in ("ban", "contrast") and plain and (clause.role == "ban" or advice_is_plain):
            found = {"forbid": _banned(marked, clause, text, named, bool(check["case"]))}
        if any(found.values()) or (clause.role in ("plain", "scope") and plain and not named):
            for name in ("languages", "kinds", "places", "exceptions"):
                getattr(limits, name).extend(getattr(own, name))
        for key, values in found.items():
            check[key] += values
    if len(set(check["case"])) > 1:
        return None
    if any("$" in pattern for pattern in check["forbid"]):
        limits.languages = []  # The banned ending already says which files are meant.
    check = {key: list(dict.fromkeys(value)) for key, value in check.items() if value}
    return limits.applied({"check": "filename", **check}) if check else None


def _shape(text: str) -> list[str]:
    if formats.is_regex(text):
        return [text]
    return [f"^{formats.template_pattern(text)}$"] if formats.is_template(text) and "*" not in text else []


def _banned(marked: Marked, clause: Clause, text: str, named: list[str], has_case: bool) -> list[str]:
    if not named:
        about_names = has_case or re.search(r"\bfile ?names?\b", marked.text)
        return [pattern for topic, pattern in _CHARACTERS.items() if about_names and re.search(topic, text)]
    ending = bool(re.search(r"\bend|suffix", text))
    if not ending and not all(as_glob(each) for each in marked.named(text)):
        return []
    creates = re.search(
        r"copies|creat|\badd|\bnew\b|named|called|\bname|\bend|extension|^no §\S* (?:or §\S* )?files", text
    )
    endings = all(each.startswith((".", "*.")) and not each.startswith(".env") for each in named)
    if not creates and not (endings and (clause.role == "contrast" or re.search(r"\b(?:use|do)\b", text))):
        return []
    return [pattern for each in named if (pattern := _name_pattern(each, ending))]
