"""Read rules about branches: which are protected, and how new ones are named."""

import re

from palace.checks.subjects import Block
from palace.english.words import listed
from palace.inference import formats
from palace.inference.clauses import Clause, leftover
from palace.inference.sentences import MARK, Marked
from palace.inference.vocabulary import GRAMMAR

_TRUNKS = listed("main master develop trunk dev production staging release")
_PUSHING = listed("""
push pushe pushed pushing commit committed committing direct straight branch branche work working land change
onto protected
""")
_NAMING = re.compile(r"\bbranch(?:es)?\b")
_NAMES = re.compile(
    r"\bnam(?:e|es|ed|ing)\b|prefix|\b(?:start|begin)\w* with|\bformat|\bpattern|\bmatch"
    r"|new branch\w* (?:must|should) (?:include|contain)|\bconvention|\bfollow|\blook like|branches under"
)
_CHARACTERS = {
    "slash": "/",
    "underscore": "_",
    "space": r"\s",
    "upper ?case|capital": "[A-Z]",
    r"\bdots?\b|period": r"\.",
    "hyphen|dash": "-",
}


def read_protection(marked: Marked, clauses: list[Clause]) -> Block | None:
    for clause in clauses:
        if clause.role != "ban" or not re.search(
            rf"\b(?:push|commit|work)\w*(?: [\w ]*)? (?:to|on|onto|into) (?:the )?(?:{MARK}|\w)", clause.text
        ):
            continue
        mentions = marked.named(clause.text)
        names = [word for word in re.findall(r"\w+", clause.text) if word in _TRUNKS] + [each.text for each in mentions]
        branchy = all(name.split("/")[0] in _TRUNKS or "branch" in clause.text for name in names)
        if not names or not branchy or any(each.idiom or " " in each.text for each in mentions):
            continue
        if not leftover(clause.text, GRAMMAR, _PUSHING, _TRUNKS):
            only_push = {} if re.search(r"\b(?:commit|work)", clause.text) else {"actions": ["push"]}
            return {
                "check": "branch",
                "protect": [name + "*" * name.endswith("/") for name in names],
                **only_push,
            }
    return None


def is_about_names(text: str) -> bool:
    return bool(_NAMING.search(text) and _NAMES.search(text))


def _prefix(text: str) -> str | None:
    """The pattern for one format or prefix."""
    if " " in re.sub(r"<[^<>]*>", "", text) or not (formats.is_template(text) or text.endswith(("/", "-", "_"))):
        return None
    return formats.template_pattern(text)


def read_naming(marked: Marked, clauses: list[Clause], governed: bool) -> Block | None:
    """`governed` if a heading such as "Branch naming" says what the rule is about."""
    forbid, match = [], []
    open_ended = re.search(r"\bother (?:prefix|name)|\betc\b|so on", marked.text)
    for clause in clauses:
        text = f"{clause.text} {clause.apposition}"
        named = [each.text for each in marked.named(text) if not each.idiom]
        if limit := formats.length_limit(text):
            forbid.append(f"^.{{{limit + 1},}}")
        elif clause.role in ("ban", "contrast"):
            forbid += [pattern for topic, pattern in _CHARACTERS.items() if re.search(topic, text)]
            forbid += ["^" + pattern for each in named if (pattern := _prefix(each))]
            if re.search(rf"\b(?:name a branch|branch(?:es)? (?:named|called)) {MARK}", text):
                forbid += [f"^{re.escape(each)}$" for each in named if not _prefix(each)]
        elif clause.role in ("plain", "scope"):
            forbid += ["[A-Z_]"] if "kebab" in text else ["[A-Z]"] if re.search(r"lower[- ]?case", text) else []
            formal = [
                each.text for each in marked.named(re.split(r"\blike\b|such as", clause.text)[0]) if not each.idiom
            ]
            formal = formal or ([] if re.search(r"\blike\b|such as", text) and "look like" not in text else named)
            options = [
                each if formats.is_regex(each) else "^" + pattern
                for each in formal
                if (pattern := each if formats.is_regex(each) else _prefix(each))
            ]
            # "Feature branches start with feat/" says nothing of the other kinds, unless its siblings do.
            one_kind = (
                re.search(r"\b(?:feature|fix|bugfix|hotfix|release|bug|docs?) branch", marked.text)
                and len(options) == 1
            )
            match += [] if open_ended or (one_kind and not governed) else options
            if not options and re.search(r"\b(?:ticket|issue|jira|linear)\b", text) and not match:
                start = r"^(?:[\w-]+/)?" if re.search(r"start|begin|prefix", text) else ""
                match.append(f"(?i){start}{formats.ticket_pattern(marked).replace('#', '')}".replace("(?:?", "(?:"))
    if any("A-Z" in pattern for pattern in match):
        forbid = [pattern for pattern in forbid if "A-Z" not in pattern]  # A ticket's key is in capitals.
    check = {key: list(dict.fromkeys(value)) for key, value in (("match", match), ("forbid", forbid)) if value}
    return {"check": "branch", **check} if check else None
