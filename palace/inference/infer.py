"""From statements to checks. What is not read with confidence gets none, and is left to judgement."""

import re
from functools import lru_cache
from typing import cast

from palace.checks import patterns
from palace.checks.kinds.base import Check
from palace.checks.shell.reader import Unparsable
from palace.checks.subjects import Block, CannotCheck
from palace.inference import branches, clauses, commits
from palace.inference.bans import Bans
from palace.inference.clauses import CONDITION, NEGATION
from palace.inference.filenames import read_filename_rule
from palace.inference.gates import read_gates
from palace.inference.notes import read_note_rule
from palace.inference.sentences import Marked
from palace.inference.statement import Statement, lent_ban, whole_text

MAX_RULE_CHARACTERS = 600

# Most rules have none of these, and need not be taken apart.
_CUE = re.compile(
    r"\bn(?:o|ot|ever|either|obody|othing)\b|n['’]?t\b|avoid|instead|rather|in place|only|always|must|should"
    r"|shall|off|out of|forbid|ban|prohib"
    r"|allow|commit|branch|file|case|module|before|after|whenever|refrain|stop|stay|keep|leave|left|frozen|immutable|reject|strip|remov|zero|line"
    r"|block|reserved|illegal|taboo|retired|exclusiv|nam|steer|review|rid of|delete|[❌🚫⛔✗✘]"
)
_QUALIFIES = re.compile(
    r"(?i)\W*(?:except\w*|unless|but|however|only (?:if|when|do)|(?:it|this|that)(?:'s| is) (?:fine|ok|okay|allowed))\b"
)
# A sentence about a ban that does not hold.
_LIFTED = re.compile(
    r"\bnot (?:forbid|ban|prohibit|disallow)|\bnever (?:forbid|ban)\b|\bused to\b"
    r"|\bif you (?:really )?(?:must|have to|do)\b[^§]*$"
)
_HEDGE = re.compile(
    r"\b(?:unless|if|when|except\w*|during|until|ideally|try|consider|prefer\w*|where|usually|optional\w*)\b"
)


def _plain(title: str) -> str:
    return " ".join(re.findall(r"[\w'-]+", Marked(title).cased.lower()))


@lru_cache(maxsize=1024)
def _context(headings: tuple[str, ...], lead_ins: tuple[str, ...]) -> str | None:
    """What the titles above a rule say of its subject and reach; None if they make it conditional."""
    said = []
    for title in (*headings, *lead_ins):
        plain, leads = _plain(title[:MAX_RULE_CHARACTERS]), title in lead_ins
        if lent_ban(title):
            continue
        if re.search(
            r"\b(?:when|if|unless|during|production|migrat\w+ from|before|after|wrong|bad|good|optional"
            r"|not apply|old|retired|obsolete|dockerfiles?)\b|^(?:in|on|inside|while) (?!tests|general)",
            plain.replace("no longer", "not"),
        ):
            return None
        if (
            leads
            and (NEGATION.search(plain) or re.search(r"\b(?:in|for|on|inside|within)\b", plain))
            and not re.search(r"commit|branch", plain)
        ):
            return None
        if re.search(r"protect", plain) or (
            (title != headings[0] if headings else True)
            and re.search(r"`|[a-z][A-Z][a-z]+(?<!Script)(?<!Hub)\b", title)
        ):
            return None  # It is about one named thing, not about everything.
        said.append("in tests" if re.search(r"\btest(?:s|ing)\b", plain) else "")
        said.append(plain if re.search(r"commit|branch|file nam", plain) else "")
    return " ".join(filter(None, said))


def _read(text: str, context: str) -> list[Block]:
    marked = Marked(re.sub(r"^(Never(?: \w+)?): ", r"\1 ", text))
    parts = clauses.split(marked.text)
    if marked.text.endswith("?") or not parts or _LIFTED.search(marked.text):
        return []
    if gates := read_gates(marked):
        return gates
    hedged = _HEDGE.search(
        " ".join(
            each.text for each in parts if each.role == "exception" or (each.sentence == 0 and each.role != "aside")
        )
    )
    nearest = context.rpartition("in tests")[2]
    found: list[Block | None] = []
    if not hedged:
        found.append(branches.read_protection(marked, parts))
        governed = branches.is_about_names(nearest) and "commit" not in marked.text
        if branches.is_about_names(marked.text) or governed:
            found.append(branches.read_naming(marked, parts, governed))
        elif commits.TOPIC.search(f"{marked.text} {nearest}"):
            found.append(commits.read_commit_rule(marked, parts))
    if any(found):
        return [check for check in found if check]
    bans = Bans(marked, parts, "in tests" * ("in tests" in context)).checks()
    if bans or CONDITION.search(marked.text):
        return bans
    named = read_filename_rule(marked, parts, "file names" * ("file nam" in context))
    return [named] if named else []


def _merged(checks: list[Block]) -> list[Block]:
    """One check for bans that differ only in what they name."""
    merged: dict[str, Block] = {}
    for check in checks:
        named = [key for key in ("forbid", "calls", "imports", "code", "comments") if key in check]
        rest = {key: value for key, value in check.items() if key not in named}
        into = merged.setdefault(repr(rest), rest)
        for key in named:
            into[key] = list(dict.fromkeys([*into.get(key, ()), *check[key]]))
    return list(merged.values())


def checks_of(statement: Statement) -> list[Block]:
    text = whole_text(statement)
    context = _context(statement.headings, statement.lead_ins)
    if (
        not statement.infers
        or len(text) > MAX_RULE_CHARACTERS
        or context is None
        or not (context or _CUE.search(text.lower()))
    ):
        return []
    required = any("requirement" in heading.lower() for heading in statement.headings)
    if required and (note := read_note_rule(text)):
        return [note]
    try:
        checks = _merged(_read(text, context))
        for pattern in (each for check in checks for each in check.get("match", ())):
            patterns.compiled(pattern)
    except (Unparsable, CannotCheck):
        return []
    return checks


def checks_for(statements: list[Statement]) -> list[list[Check]]:
    """Each statement's checks. Formats in one list are alternatives, so they become one check."""
    found = []
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        # "Unless the user asks." in the next bullet or sentence belongs to this rule.
        qualified = following and following.headings == statement.headings and _QUALIFIES.match(following.text)
        found.append(
            checks_of(
                statement._replace(text=f"{statement.text.rstrip('.')}. {following.text}")
                if following and qualified
                else statement
            )
        )
    first: dict[tuple[int, str, str], Block] = {}
    for statement, checks in zip(statements, found, strict=True):
        for check in [each for each in checks if each.get("match") and each["check"] in ("branch", "commit")]:
            anchored = all(pattern.startswith(("^", r"\A")) and "Signed" not in pattern for pattern in check["match"])
            if not anchored:
                continue
            leader = first.setdefault((statement.siblings, check["check"], str(check.get("forbid"))), check)
            leader["match"] = list(dict.fromkeys(leader["match"] + check["match"]))
            checks[checks.index(check)] = leader
    return cast(list[list[Check]], found)
