"""Checks that leave an agent no way through: one refuses what another's rule asks for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from palace.checks import engine
from palace.checks.examples import Example
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check
from palace.checks.rule_objects import longest_word
from palace.checks.shell.commands import Command, commands_in
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import Branch, CannotCheck, Commit, File, Subject
from palace.config import Config
from palace.english.orders import sentences
from palace.standards.likeness import opposite
from palace.standards.model import Rule, Standard
from palace.standards.triggers import with_rules

if TYPE_CHECKING:
    from palace.standards.scope import Scope

# The starter vault of Palace 1.1 required this opinion: "Never skip git hooks. If a hook fails, fix the cause."
_OLD_STARTERS_RULES = ("fb3d579e",)
_AGAINST = re.compile(r"(?i)\b(?:never|not|no|avoid|without|instead of|forbid\w*|ban\w*|prohibit\w*)\b|n['’]t\b")
_QUOTED_CHARACTERS = 150
_MOST_TOLD = 3
_CONVENTIONAL_EXAMPLE = "fix: round the total"


class Deadlock(NamedTuple):
    wanting: Standard
    rule: Rule
    refusing: Standard
    refuser: Rule

    def is_settled(self, config: Config) -> bool:
        """Whether the project's rule wins."""
        return wins_over(config, self.wanting, self.refusing) or wins_over(config, self.refusing, self.wanting)

    def in_words(self, config: Config) -> str:
        wanted, refused = (rule.text[:_QUOTED_CHARACTERS] for rule in (self.rule, self.refuser))
        clash = f"“{refused}” ({self.refusing.key}) refuses what “{wanted}” ({self.wanting.key}) asks for."
        if self.is_settled(config):
            return f"{clash} Here the project's rule wins."
        return f"{clash} Both hold, so the agent may have no way through: change one, or mute it."


def wins_over(config: Config, own: Standard, general: Standard) -> bool:
    """A project's required standard wins over a general one, unless a team requires that."""
    is_the_teams_say = general.required and not general.overridable and config.is_a_teams(general.vault)
    is_nearer = config.is_a_projects(own.vault, own.contexts) and not config.is_a_projects(
        general.vault, general.contexts
    )
    return own.required and is_nearer and not is_the_teams_say


def _parts(checks: list[Check]) -> list[Check]:
    return [part for check in checks for part in kind_of(check).expand(check)]


def _wanted_by(check: Check) -> Iterator[Subject]:
    """What a check holds up as right: its `good` examples, and what it demands."""
    keys = cast(dict[str, Any], check)
    lines = keys["command"][:1] if check["check"] == "ran" else []
    if check["check"] == "command":
        lines += [" ".join([line, *keys["require"]]) for line in keys.get("when", ())]
    with suppress(CannotCheck, Unparsable):
        yield from (command for line in lines for command in commands_in(line))
        if check["check"] == "commit" and "format" in check and "good" not in check:
            yield Commit(_CONVENTIONAL_EXAMPLE)
        for written in check.get("good", ()):
            for part in _parts([check]):
                yield from kind_of(part).examples(part, Example.read(written, is_bad=False), ())


def wanted_by(rule: Rule) -> list[Subject]:
    subjects = [] if rule.unconfirmed else [subject for check in rule.checks for subject in _wanted_by(check)]
    return [subject for subject in subjects if isinstance(subject, Command | Commit | Branch | File)]


def _findings(check: Check, subject: Subject) -> list[str]:
    if subject.triggers().isdisjoint(kind_of(check).triggers(check)):
        return []
    try:
        return [finding.evidence for finding in engine.run(check, subject)]
    except CannotCheck:
        return []


def refuses_what_it_wants(rule: Rule, other: Rule, checks: list[Check]) -> bool:
    """Whether some of another rule's checks stand in a rule's way.

    An example is short, so it may lack what another check demands, or use what that bans, by mere chance. A banned
    command counts, and a banned thing that the rule names. Otherwise each must refuse the other's example.
    """
    for subject in wanted_by(rule):
        for check in _parts(checks):
            if not (found := _findings(check, subject)):
                continue
            bans_the_command = isinstance(subject, Command) and "forbid" in check
            is_named = isinstance(subject, File) and any(_names(rule, evidence) for evidence in found)
            is_mutual = any(_findings(own, wanted) for own in _parts(rule.checks) for wanted in wanted_by(other))
            if bans_the_command or is_named or is_mutual:
                return True
    return False


def _names(rule: Rule, evidence: str) -> bool:
    called = longest_word(evidence.partition("(")[0])
    return bool(called) and any(called in span for span in re.findall(r"`([^`]+)`", rule.text))


def _asks_in_words(rule: Rule, check: Check) -> bool:
    """Whether a rule that has no confirmed check tells one to use a command or a flag that the check bans."""
    banned: list[str] = cast(dict[str, Any], check).get("forbid", [])
    for sentence in sentences(rule.text):
        if not _AGAINST.search(re.sub(r"`[^`]*`", "", sentence)):
            named = {word for span in re.findall(r"`([^`]+)`", sentence) for word in span.split()}
            if any(pattern.split()[-1] in named for pattern in banned):
                return True
    return False


def stands_against(rule: Rule, other: Rule, checks: list[Check]) -> bool:
    """Whether a rule and these checks of another cannot both be kept."""
    if other.id in _OLD_STARTERS_RULES and any(_asks_in_words(rule, check) for check in _parts(checks)):
        return True
    is_checked = bool(rule.checks) and not rule.unconfirmed
    return is_checked and (refuses_what_it_wants(rule, other, checks) or opposite(rule.text, other.text))


def conflicts_of(standard: Standard, rules: list[Rule], others: list[Standard]) -> Iterator[Deadlock]:
    """The checks of other standards that refuse what these rules of a standard want."""
    binding = [other for other in others if other.binding != "optional" and _can_meet(standard, other)]
    for rule in rules:
        names = {name for subject in wanted_by(rule) for name in subject.triggers()}
        for other in (other for other in binding if not other.triggers.isdisjoint(names)):
            triggered = {refuser.id for refuser, _ in other.checks_triggered_by(names)} - {rule.id}
            for refuser in (refuser for refuser in other.rules if refuser.id in triggered and not refuser.unconfirmed):
                stopping = [check for check in refuser.checks if check.get("outcome") not in ("ask", "remind")]
                if refuses_what_it_wants(rule, refuser, stopping):
                    yield Deadlock(standard, rule, other, refuser)


def in_words_for(scope: "Scope", standard: Standard, rule: Rule) -> list[str]:
    """The clashes that a rule's new checks would have with what holds in a project, either way round."""
    only_this = with_rules(standard, [rule])
    found = list(conflicts_of(standard, [rule], scope.standards))
    for other in scope.standards:
        if other.binding != "optional" and not other.triggers.isdisjoint(only_this.triggers):
            found += conflicts_of(other, other.rules, [only_this])
    return [conflict.in_words(scope.stored.config) for conflict in each_once(found)][:_MOST_TOLD]


def each_once(conflicts: list[Deadlock]) -> list[Deadlock]:
    """Two rules that refuse each other's examples have one clash."""
    by_pair = {frozenset((conflict.rule.id, conflict.refuser.id)): conflict for conflict in reversed(conflicts)}
    return list(by_pair.values())[::-1]


def _can_meet(first: Standard, second: Standard) -> bool:
    """Two rule files of different folders do not: there the nearer one wins."""
    groups = ((first.languages, second.languages), (first.paths, second.paths))
    are_apart = any(own and other and set(own).isdisjoint(other) for own, other in groups)
    return not are_apart and not (first.follows and second.follows and first.folder != second.folder)
