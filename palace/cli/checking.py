"""`palace check` and `lint`."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from palace import files
from palace.checks import engine
from palace.cli.output import Json, count, here, say, show_json, warn
from palace.config_file import NotConfigured
from palace.enforcement.waivers import Waivers
from palace.errors import PalaceError, Problem, Unreadable, one_of
from palace.project import current_branch, git_folder
from palace.standards import gather, rewriting
from palace.standards import lint as linting
from palace.standards.library import Library
from palace.standards.model import Rule, Standard
from palace.standards.receipts import token_cost
from palace.standards.report import Validation, note_subject
from palace.standards.rulebook import Scope

VaultOption = Annotated[Path | None, typer.Option("--vault", help="Use this checked-out vault, and no config.")]
Format = Annotated[str, typer.Option("--format", help="text, json or github.")]


def _open(vault: Path | None, style: str) -> tuple[Library, Scope]:
    if style not in ("text", "json", "github"):
        raise one_of("format", style, ("text", "json", "github"))
    if vault and not vault.is_dir():
        raise PalaceError(f"--vault: {vault} is not a folder. Give the path of a checked-out vault.")
    return here(str(vault.resolve()) if vault else None)


def _annotation(level: str, file: str | None, line: int | None, message: str) -> str:
    """A GitHub workflow command. Its own separators must not come from a note."""

    def escaped(text: str, reserved: str) -> str:
        return re.sub(f"[%\r\n{reserved}]", lambda found: f"%{ord(found[0]):02X}", text)

    place = ",".join(
        f"{key}={escaped(str(value), ':,')}" for key, value in (("file", file), ("line", file and line)) if value
    )
    return f"::{level} {place}::{escaped(message, '')}"


def _add_file(validation: Validation, library: Library, name: str) -> None:
    absolute = os.path.realpath(name)
    for vault in library.vaults.values():
        path = vault.contains(absolute) and vault.resolve(os.path.relpath(absolute, vault.root).replace(os.sep, "/"))
        if path and vault.file(path) == absolute and (note := library.access().peek(f"{vault.alias}:{path}")):
            validation.subjects.append(note_subject(note))
            return
    if os.path.isdir(absolute):
        prefix = os.path.join(absolute, "")
        for path in linting.project_files(validation.root):
            if path and os.path.isfile(file := os.path.join(validation.root, path)) and file.startswith(prefix):
                validation.subjects.append(gather.from_disk(validation.root, path, None))
    else:
        validation.subjects.append(gather.project_file(validation.root, absolute, None))


def _message_in(path: Path) -> str:
    try:
        text = re.split(r"(?m)^# -+ >8 -+$", files.read_text(str(path)))[0]
    except Unreadable as error:
        raise PalaceError(f"--commit-message-file {path}: {error}.") from error
    return re.sub(r"(?m)^#(?:\s.*)?\n?(?<![^\n])", "", text + "\n")


def check(
    names: Annotated[list[str] | None, typer.Argument(metavar="[FILE]...")] = None,
    command: Annotated[str | None, typer.Option(help="A shell line; it is not run.")] = None,
    commit_message: Annotated[str | None, typer.Option(help="A commit message.")] = None,
    commit_message_file: Annotated[Path | None, typer.Option(help="A message as git hands it to a hook.")] = None,
    branch: Annotated[str | None, typer.Option(help="A branch's name.")] = None,
    staged: Annotated[bool, typer.Option("--staged", help="What the staged changes add.")] = False,
    diff: Annotated[str | None, typer.Option(metavar="REV", help="What the changes since REV add.")] = None,
    hook: Annotated[
        bool, typer.Option("--hook", help="For git hooks: quiet, passes a merge, fails only on an error.")
    ] = False,
    vault: VaultOption = None,
    style: Format = "text",
    as_json: Json = False,
) -> None:
    """Check files, a command, a message, a branch or a change. Exits 1 if a required rule is broken.

    Example: palace check --diff origin/main --format github
    """
    given = (command, commit_message, commit_message_file, branch, diff)
    if not names and not staged and all(each is None for each in given):
        raise PalaceError("Name what to check: files, --command, --commit-message, --branch, --staged or --diff.")
    try:
        library, scope = _open(vault, style)
    except NotConfigured as error:
        raise PalaceError(f"{error} In CI, pass --vault PATH.") from error
    validation = Validation(scope, os.getcwd())
    if hook and os.path.exists(os.path.join(git_folder(validation.root), "MERGE_HEAD")):
        return  # What a merge brings is somebody else's work.
    for name in names or ():
        _add_file(validation, library, name)
    if command is not None:
        validation.add_command(command)
    if commit_message is not None or commit_message_file:
        validation.add_commit_message(_message_in(commit_message_file) if commit_message_file else commit_message or "")
    if branch is not None:
        validation.add_branch(branch)
    validation.subjects += gather.from_git(validation.root, None) if staged else []
    validation.subjects += gather.from_git(validation.root, diff) if diff is not None else []
    if staged and (checked_out := current_branch(validation.root)):
        validation.add_branch(checked_out, created=False)
    # The user's own commits go through this command, so their mutes and pauses hold for it.
    waivers = Waivers(library.journal, scope) if not vault else None
    report = validation.report(silenced=waivers.silences if waivers else None)
    if not hook or report["violations"] or not report["complete"]:
        _show_report(report, "json" if as_json else style)
    errors = [each for each in report["violations"] if each["severity"] == "error"]
    if hook and errors:
        say(f"If the rule is wrong here: `palace mute {errors[0]['rule_id']}`, or `git commit --no-verify`.")
    raise typer.Exit(1 if errors or not (hook or report["compliant"]) else 0)


def _show_report(report: dict[str, Any], style: str) -> None:
    if style == "json":
        return show_json(report)
    for each in report["violations"]:
        source = f"{each['vault']}:{each['standard']}, rule {each['rule_id']}"
        if style == "github":
            say(
                _annotation(
                    each["severity"], each["file"], each["line"], f"{each['requirement']} ({source}) Fix: {each['fix']}"
                )
            )
            continue
        place = "".join(f"{part}:" for part in (each["file"], each["file"] and each["line"]) if part)
        say(
            f"{place} {each['severity']}: {each['requirement']}".lstrip(),
            "red" if each["severity"] == "error" else "yellow",
        )
        say(f"  found: {each['actual']}\n  fix:   {each['fix']}\n  from:  {source}")
    warn(Problem(**each) for each in report["problems"])
    errors = sum(each["severity"] == "error" for each in report["violations"])
    tally = f"{count(errors, 'error')}, {count(len(report['warnings']), 'warning')}"
    unfinished = "" if report["complete"] else " Some checks did not run."
    return say(f"{tally}; {count(len(report['unchecked']), 'rule')} left to judgement.{unfinished}")


def _read_as(rule: Rule) -> dict[str, Any]:
    how = "broken" if rule.fault else "judgement" if not rule.checks else "explicit" if rule.explicit else "inferred"
    reading = rule.fault or "; ".join(map(engine.describe, rule.checks))
    return {
        "rule_id": rule.id,
        "line": rule.line,
        "text": rule.text,
        "how": how,
        "reading": reading,
        "checks": rule.checks,
    }


def _show_standard(standard: Standard, suggest: bool) -> None:
    say(f"{standard.key} ({standard.binding}{'' if standard.active else ', ' + standard.status})", "cyan")
    for word in linting.topics_of(standard):
        say(f"  `{word}` is a topic, not a language, so it does not narrow where this applies.")
    for rule in map(_read_as, standard.rules):
        say(f"  {rule['line']:>4}  {rule['rule_id']}  {rule['text']}")
        verdict = {"judgement": "left to judgement", "broken": f"NOT CHECKED: {rule['reading']}"}
        say(
            " " * 18 + verdict.get(rule["how"], f"checked ({rule['how']}): {rule['reading']}"),
            "green" if rule["checks"] else None,
        )
        for each in rule["checks"] if suggest and rule["how"] == "inferred" else ():
            say(rewriting.block(each).rstrip())


def lint(
    suggest: Annotated[bool, typer.Option("--suggest", help="Print inferred checks as blocks to paste.")] = False,
    vault: VaultOption = None,
    style: Format = "text",
    as_json: Json = False,
) -> None:
    """Show how Palace reads each rule, and what is wrong with the notes. Exits 1 on a problem.

    Example: palace lint --suggest
    """
    library, scope = _open(vault, style)
    standards = sorted(library.rulebook.standards, key=lambda each: each.key)
    active = [each for each in standards if each.active and each.vault in scope.vaults]
    problems = library.rulebook.problems + linting.contradiction_problems(active)
    problems += [problem for each in standards for problem in linting.dead_links(library.access(), each)]
    # Whether a glob matches depends on the project that this runs in, so it does not fail the run.
    notices = list(linting.idle_globs(scope))
    cost = sum(token_cost(each.content) for each in (active if vault else scope.standards) if each.required)
    rules = [rule for each in standards for rule in each.rules]
    if as_json or style == "json":
        listed = [
            {
                "path": each.path,
                "vault": each.vault,
                "binding": each.binding,
                "topics": linting.topics_of(each),
                "rules": list(map(_read_as, each.rules)),
            }
            for each in standards
        ]
        show_json(
            {"standards": listed, "required_tokens": cost, "problems": [each._asdict() for each in problems + notices]}
        )
    elif style == "github":
        for problem in problems:
            file = (
                os.path.relpath(os.path.join(library.vaults[problem.vault].root, problem.path))
                if problem.vault
                else None
            )
            say(_annotation("error", file, problem.line, problem.message))
    else:
        for standard in standards:
            _show_standard(standard, suggest)
        for label, listed_problems in (("problem", problems), ("note", notices)):
            for problem in listed_problems:
                say(f"{label}: {problem}", "yellow")
        checked = sum(bool(rule.checks) for rule in rules)
        say(
            f"{checked} of {count(len(rules), 'rule')} checked. The required standards cost about {cost:,} "
            "tokens a conversation."
        )
    raise typer.Exit(1 if problems else 0)
