"""Read rules about commands: those that are banned, the flags that they need, and the runner to use."""

import re

from palace.checks.shell.commands import Command, commands_in
from palace.checks.shell.launchers import LAUNCHERS
from palace.checks.subjects import Block
from palace.inference.directive import Directive
from palace.inference.idioms import take_idioms
from palace.inference.things import as_code, as_command, is_flag
from palace.inference.tokens import Token
from palace.inference.wordings import names, table


def _patterns(listed: list[Token], surely: bool) -> list[str]:
    """Empty unless all are commands. In "git push, fetch or pull", the later words borrow the program."""
    patterns: list[str] = []
    for token in listed:
        borrows = patterns and " " in patterns[0] and (token.text in names("subcommands") or token.text.isupper())
        pattern = f"{patterns[0].rpartition(' ')[0]} {token.text}" if borrows else as_command(token, surely)
        if not pattern:
            return []
        patterns.append(pattern)
    return patterns


def _flag_bans(flags: list[Token], owners: list[str]) -> list[str]:
    if owners:
        owners += [wrapper for owner in owners if (wrapper := table("names")["wrapped as"].get(owner))]
        return [f"{owner} {flag.text}" for owner in owners for flag in flags]
    # Alone, a short or common flag could belong to any program.
    distinct = [flag.text for flag in flags if re.match(r"--[\w-]{4}|-D\w", flag.text)]
    return [f"* {flag}" for flag in distinct if flag not in names("common flags")]


def _banned(directive: Directive) -> list[str]:
    subject = directive.subject
    programs = {token.text.split()[0] for token in directive.advice if " " in token.text}
    has_a_twin = any(" " in token.text and token.text.split()[0] in programs for token in subject.named)
    is_run = subject.has("@running") or any(map(as_command, subject.named)) or (has_a_twin and directive.is_contrast)
    if any(map(as_command, directive.advice)) and all(
        token.text in names("everyday programs") for token in subject.named
    ):
        is_run = True
    if combined := subject.take("@flags-with-commands") or subject.take("@list"):
        flags = list(filter(is_flag, combined.named))
        others = [token for token in combined.named if token not in flags]
        is_code = any(as_code(token) and not as_command(token) for token in others)
        is_call = any(token.text in names("calls") for token in others) and not subject.has("@running")
        owners = [] if is_code or is_call else _patterns(others, is_run)
        if flags and not others:
            spoken_of = [token for clause in directive.earlier[-1:] for token in clause.phrase.named]
            owners = _patterns(spoken_of, surely=False) if len(spoken_of) == 1 else []
        if flags and (owners or not others) and not combined.has("^ @list $ "):
            return _flag_bans(flags, owners)
        if found := (owners if others else []) + _flag_bans(flags, owners if not others else []):
            return found
        subject.tokens += combined.tokens
    return []


def _advised_pattern(token: Token, banned: str) -> str | None:
    extends = is_flag(token) or (token.text in names("subcommands") and " " not in banned)
    if not extends:
        return as_command(token, surely=True)
    if token.text in banned.split():
        return None
    # A milder form of the banned flag stands in its place.
    return " ".join(
        [*(word for word in banned.split() if not (word[0] == "-" and token.text.startswith(word))), token.text]
    )


def excuses(banned: list[str], advice: list[Token]) -> list[str]:
    """The advised commands that a ban would catch, and the launchers through which it is advised to run."""
    allowed = []
    for pattern in filter(None, (_advised_pattern(token, banned[0]) for token in advice)):
        is_caught = any(command.fits(ban) for command in commands_in(pattern) for ban in banned)
        is_its_rival = all(ban.split()[0] in table("names")["installing"] for ban in banned)
        is_launcher = pattern in LAUNCHERS or (f"{pattern} run" in LAUNCHERS and not is_its_rival)
        takes_all_back = any(Command(ban.split()).fits(pattern) for ban in banned if "|" not in ban)
        if (is_caught or is_launcher) and not takes_all_back:
            allowed.append(pattern)
    return list(dict.fromkeys(allowed))


def _requirement(directive: Directive) -> list[Block]:
    """ "Always pass X to Y", and "never run Y without X", where X is a flag or a launcher."""
    said = directive.subject.take("@without" if directive.bans else "@always-with")
    flags = [token.text for token in said.named if is_flag(token)]
    launchers = [token.text for token in said.named if token.text in LAUNCHERS]
    commands = _patterns([token for token in said.named if token.text not in flags + launchers], surely=True)
    if commands and len(flags + launchers) == 1:
        demand = {"when": commands, "require": flags} if flags else {"forbid": commands, "allow": launchers}
        return [{"check": "command", **demand}]
    directive.subject.tokens += said.tokens
    return []


def _for_installing(banned: list[str]) -> list[str]:
    installs = table("names")["installing"]
    return [f"{program} {verb}".strip() for program in banned for verb in installs.get(program, "").split() or [""]]


def read(directive: Directive) -> list[Block]:
    if directive.scope.is_tests or any(place.startswith("*") for place in directive.scope.places):
        return []
    advises_a_command = any(as_command(token, surely=True) or is_flag(token) for token in directive.advice)
    if directive.is_contrast and directive.advice and not advises_a_command:
        return []  # It is set against something that is no command, so it is only not to be used for that.
    checks = _requirement(directive) + list(take_idioms(directive, "commands"))
    if directive.bans and (banned := _banned(directive)):
        purpose = directive.subject.take_all("@for-its-purpose")
        checks.append({"check": "command", "forbid": _for_installing(banned) if purpose.has("install") else banned})
    narrowed_by = directive.setting.narrowed_by
    is_for_one_thing = narrowed_by not in ("", *(token.text for token in directive.advice))
    picks_the_installer = all(token.text in table("names")["installing"] for token in directive.clause.phrase.named)
    if checks and directive.is_contrast and is_for_one_thing and not picks_the_installer:
        directive.subject.tokens.append(Token("", narrowed_by))
    for at, check in enumerate(checks):
        if (
            "forbid" in check
            and check["check"] == "command"
            and (allowed := excuses(check["forbid"], directive.advice))
        ):
            checks[at] = check | {"allow": list(dict.fromkeys([*check.get("allow", ()), *allowed]))}
    return list(map(directive.scope.on, checks))
