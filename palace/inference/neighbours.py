"""What the other rules of a note take from a rule's check."""

import re
from collections.abc import Iterator

from palace.checks.shell.launchers import LAUNCHERS
from palace.checks.subjects import Block
from palace.inference.phrase import Phrase
from palace.inference.readers.branches import name_pattern
from palace.inference.readers.commands import excuses
from palace.inference.statement import Statement, whole_text
from palace.inference.things import as_command
from palace.inference.tokens import Token
from palace.inference.wordings import names, root, table, words_in

_MAY_TELL_TO_RUN = re.compile(r"(?i)\b(?:run|us|install|execut)")


def _qualifies_the_last(text: str) -> bool:
    """Its first word rules out most sentences, which spares splitting every one of a long file."""
    first_word = re.search(r"[a-z]+", text.lower())
    may_do_so = first_word is not None and root(first_word[0]) in words_in("@qualifies-the-last")
    return may_do_so and Phrase.of(text).has("@qualifies-the-last")


def with_qualifications(statements: list[Statement]) -> Iterator[Statement]:
    """ "Unless the user asks." in the next bullet or sentence belongs to this rule."""
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        if following and following.headings == statement.headings and _qualifies_the_last(following.text):
            joined = f"{statement.text.rstrip('.')}. {following.text}"
            rest = statement.paragraph.replace(following.text, "").replace(statement.text, joined)
            yield statement._replace(text=joined, paragraph=rest)
        else:
            yield statement


def _advised_in(statements: list[Statement], wording: str = "^") -> list[Token]:
    """What is named by those of the statements that fit the wording, and ban nothing."""
    phrases = (Phrase.of(whole_text(statement)) for statement in statements)
    advising = [phrase for phrase in phrases if phrase.has(wording) and not phrase.has("(@negation|directly)")]
    return [token for phrase in advising for token in phrase.named]


def _extended(check: Block, key: str, more: list[str]) -> Block:
    return check | {key: list(dict.fromkeys([*check.get(key, ()), *more]))} if more else check


def _excused(banned: list[str], statement: Statement, commands: list[Token]) -> list[str]:
    """Another rule's launcher excuses a program that is only not to be run bare, and no act that is banned as such."""
    has_a_tool = any(" " not in ban and ban not in table("names")["installing"] for ban in banned)
    is_about_how = has_a_tool or Phrase.of(statement.text).has("(directly|bare|plain|raw)")
    advised = [pattern for pattern in excuses(banned, commands) if " " in pattern]
    return [pattern for pattern in advised if is_about_how or pattern not in LAUNCHERS]


def _branch_formats(siblings: list[Statement]) -> list[str]:
    """A folder in the next bullet, such as `src/`, looks like a prefix too."""
    named = (token for token in _advised_in(siblings) if token.text.rstrip("/") not in names("folders"))
    return list(filter(None, map(name_pattern, named)))


def _reconciled(
    check: Block, statement: Statement, siblings: list[Statement], commands: list[Token], openings: list[str]
) -> Block:
    if check["check"] == "command" and "forbid" in check:
        return _extended(check, "allow", _excused(check["forbid"], statement, commands))
    if check["check"] == "ran" and "&&" not in check["command"][0]:  # The note may also give it fewer flags.
        words = set(check["command"][0].split())
        return _extended(check, "command", [token.text for token in commands if set(token.text.split()) < words])
    if check["check"] == "branch" and check.get("match", [""])[0].startswith("^"):
        return _extended(check, "match", _branch_formats(siblings))
    if check["check"] == "commit" and check.get("match", [""])[0].startswith(r"\A"):
        return _extended(check, "match", openings)
    return check


def _is_for_one_kind_of_branch(check: Block, statement: Statement) -> bool:
    """A lone format "for bug fixes" says nothing of the other branches."""
    if check["check"] != "branch" or len(check.get("match", ())) != 1:
        return False
    label, colon, _ = statement.text.partition(":")
    titles = [*statement.headings[-1:], *statement.lead_ins, label if colon else ""]
    return any(Phrase.of(title).has("@title-of-one-kind-of-branch") for title in titles)


def reconciled(statements: list[Statement], found: list[list[Block]]) -> list[list[Block]]:
    """The formats of one list are alternatives, and no ban catches a command that the note tells one to run."""
    if not any(found):
        return found
    telling = [statement for statement in statements if _MAY_TELL_TO_RUN.search(statement.text)]
    commands = [token for token in _advised_in(telling, "@tells-to-run") if " " in token.text and as_command(token)]
    result = []
    for statement, checks in zip(statements, found, strict=True):
        places = [at for at, other in enumerate(statements) if other.siblings == statement.siblings] if checks else []
        formats = [check.get("match", []) for at in places for check in found[at] if check["check"] == "commit"]
        openings = [pattern for match in formats for pattern in match if pattern.startswith(r"\A")]
        siblings = [statements[at] for at in places]
        widened = [_reconciled(check, statement, siblings, commands, openings) for check in checks]
        result.append([check for check in widened if not _is_for_one_kind_of_branch(check, statement)])
    return result
