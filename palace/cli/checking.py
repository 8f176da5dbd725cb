"""`palace check`."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from palace import files
from palace.checks import diffs, gather
from palace.checks.subjects import Subject
from palace.cli.formats import Format, VaultOption, annotation, chosen_format, opened
from palace.cli.output import Json, count, echo, show_json, warn
from palace.config_file import NotConfigured
from palace.enforcement.waivers import Waivers
from palace.errors import PalaceError, Problem, Unreadable
from palace.project import current_branch, git_folder
from palace.standards.library import Library
from palace.standards.report import Broken, Report, Validation, note_subject


def _subjects_at(name: str, validation: Validation, library: Library) -> list[Subject]:
    """A note in a vault, a file of the project, or the files in one of its folders."""
    absolute = os.path.realpath(name)
    for vault in library.vaults.values():
        path = vault.contains(absolute) and vault.resolve(os.path.relpath(absolute, vault.root).replace(os.sep, "/"))
        if path and vault.file(path) == absolute and (note := library.access().peek(f"{vault.alias}:{path}")):
            return [note_subject(note)]
    root = validation.root
    if not os.path.isdir(absolute):
        return [diffs.project_file(root, absolute, None)]
    inside = [path for path in diffs.project_files(root) if files.is_within(os.path.join(root, path), absolute)]
    return [gather.from_disk(root, path, None) for path in inside if os.path.isfile(os.path.join(root, path))]


def _message_in(path: Path) -> str:
    try:
        text = re.split(r"(?m)^# -+ >8 -+$", files.read_text(str(path)))[0]
    except Unreadable as error:
        raise PalaceError(f"--commit-message-file {path}: {error}.") from error
    return re.sub(r"(?m)^#(?:\s.*)?\n?(?<![^\n])", "", text + "\n")


def _add_changes(validation: Validation, staged: bool, diff: str | None) -> None:
    if staged:
        validation.subjects += diffs.changed_files(validation.root, None)
        if checked_out := current_branch(validation.root):
            validation.add_branch(checked_out, created=False)
    if diff is not None:
        validation.subjects += diffs.changed_files(validation.root, diff)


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
    if not (names or staged) and {command, commit_message, commit_message_file, branch, diff} == {None}:
        raise PalaceError("Name what to check: files, --command, --commit-message, --branch, --staged or --diff.")
    style = chosen_format(style, as_json)
    try:
        library, scope = opened(vault)
    except NotConfigured as error:
        raise PalaceError(f"{error} In CI, pass --vault PATH.") from error
    validation = Validation(scope, os.getcwd())
    if hook and os.path.exists(os.path.join(git_folder(validation.root), "MERGE_HEAD")):
        return  # What a merge brings is somebody else's work.
    for name in names or ():
        validation.subjects += _subjects_at(name, validation, library)
    validation.add(command, _message_in(commit_message_file) if commit_message_file else commit_message, branch)
    _add_changes(validation, staged, diff)
    # The user's own commits go through this command, so their mutes and pauses hold for it.
    report = validation.report(silenced=None if vault else Waivers(library.journal, scope).silences)
    raise typer.Exit(_tell_git(report, style) if hook else _tell(report, style))


def _errors(report: Report) -> list[Broken]:
    return [broken for broken in report["violations"] if broken["severity"] == "error"]


def _tell_git(report: Report, style: str) -> int:
    if report["violations"] or not report["complete"]:
        _tell(report, style)
    if errors := _errors(report):
        echo(f"If the rule is wrong here: `palace mute {errors[0]['rule_id']}`, or `git commit --no-verify`.")
    return 1 if errors else 0


def _tell(report: Report, style: str) -> int:
    """Returns the exit code."""
    if style == "json":
        show_json(report)
    else:
        for broken in report["violations"]:
            _show_violation(broken, style)
        warn(Problem(**problem) for problem in report["problems"])
        tally = f"{count(len(_errors(report)), 'error')}, {count(len(report['warnings']), 'warning')}"
        unfinished = "" if report["complete"] else " Some checks did not run."
        echo(f"{tally}; {count(len(report['unchecked']), 'rule')} left to judgement.{unfinished}")
    return 0 if report["compliant"] else 1


def _show_violation(broken: Broken, style: str) -> None:
    severity, file, line = broken["severity"], broken["file"], broken["line"]
    source = f"{broken['vault']}:{broken['standard']}, rule {broken['rule_id']}"
    if style == "github":
        echo(annotation(severity, file, line, f"{broken['requirement']} ({source}) Fix: {broken['fix']}"))
        return
    where = "".join(f"{part}:" for part in (file, line) if file and part)
    echo(f"{where} {severity}: {broken['requirement']}".lstrip(), "red" if severity == "error" else "yellow")
    echo(f"  found: {broken['actual']}\n  fix:   {broken['fix']}\n  from:  {source}")
