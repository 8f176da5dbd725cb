"""`palace check`."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from palace import files
from palace.checks import diffs, gather
from palace.checks.subjects import Branch, Subject
from palace.cli import judging
from palace.cli.formats import VaultOption, annotation, chosen_format, opened
from palace.cli.output import Json, count, echo, show_json, tell_of_a_pause, warn
from palace.cli.sarif import advice_on, sarif
from palace.config_file import NotConfigured
from palace.decision.asking import action_in, latest_actor, note_subject, root_of
from palace.decision.deciding import decide
from palace.decision.report import Broken, Report, report_of
from palace.decision.waivers import is_on
from palace.errors import PalaceError, Problem, Unreadable
from palace.git import Git
from palace.project import current_branch, git_folder
from palace.standards.library import Library
from palace.standards.scope import Scope


def _subjects_at(name: str, scope: Scope, library: Library) -> list[Subject]:
    """A note in a vault, a file of the project, or the files in one of its folders."""
    absolute = os.path.realpath(name)
    for vault in library.vaults.values():
        path = vault.contains(absolute) and vault.resolve(os.path.relpath(absolute, vault.root).replace(os.sep, "/"))
        if path and vault.file(path) == absolute and (note := library.access().peek(f"{vault.alias}:{path}")):
            return [note_subject(note)]
    root = root_of(scope)
    if not os.path.isdir(absolute):
        return [diffs.project_file(root, absolute, None)]
    inside = [path for path in diffs.project_files(root) if files.is_within(os.path.join(root, path), absolute)]
    return [gather.from_disk(root, path, None) for path in inside if os.path.isfile(os.path.join(root, path))]


def _comment_start(text: str) -> str:
    git = Git(os.getcwd())
    chosen = git.maybe("config", "core.commentString") or git.maybe("config", "core.commentChar") or "#"
    if chosen != "auto":
        return chosen
    last_line = text.rstrip().rpartition("\n")[2]  # git's own remarks end the file.
    return (
        found[1]
        if (found := re.search(r"(?m)^(\W) -+ >8", text) or re.match(r"([#;@!$%^&|:])(?:\s|$)", last_line))
        else "#"
    )


def _message_in(path: Path) -> str:
    try:
        text = files.read_text(str(path))
    except Unreadable as error:
        raise PalaceError(f"--commit-message-file {path}: {error}.") from error
    comment = re.escape(_comment_start(text))
    above_the_cut = re.split(rf"(?m)^{comment} -+ >8 -+$", text)[0]
    return re.sub(rf"(?m)^{comment}(?:[ \t].*)?\n", "", above_the_cut + "\n")


def _staged(root: str) -> list[Subject]:
    """What a commit would hold, and the branch that it would go to."""
    subjects: list[Subject] = [*diffs.changed_files(root, None)]
    if checked_out := current_branch(root):
        subjects.append(Branch(checked_out, "commit"))
    return subjects


def _what_pre_commit_means(root: str, names: list[str]) -> list[Subject]:
    """The framework names the staged files for a commit, and others for `--all-files`, `--files` and `--from-ref`."""
    if start := os.environ.get("PRE_COMMIT_FROM_REF"):
        return [*diffs.changed_files(root, f"{start}...{os.environ.get('PRE_COMMIT_TO_REF') or 'HEAD'}")]
    if {*names} <= {*Git(root).fields("diff", "--cached", "--name-only", "-z")}:
        return _staged(root)
    return [gather.from_disk(root, name, None) for name in names if os.path.isfile(name)]


def _subjects(
    library: Library, scope: Scope, names: list[str], staged: bool, diff: str | None, commits: bool
) -> list[Subject]:
    subjects = [subject for name in names for subject in _subjects_at(name, scope, library)]
    if staged:
        subjects += _staged(root_of(scope))
    if diff is not None:
        subjects += diffs.changed_files(root_of(scope), diff)
    if diff is not None and commits:
        subjects += diffs.commits_since(root_of(scope), diff)
    return subjects


def check(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE]...", help="Files to check as they stand.")
    ] = None,
    command: Annotated[str | None, typer.Option(help="A shell line; it is not run.")] = None,
    commit_message: Annotated[str | None, typer.Option(help="A commit message.")] = None,
    commit_message_file: Annotated[Path | None, typer.Option(help="A message as git hands it to a hook.")] = None,
    branch: Annotated[str | None, typer.Option(help="A branch's name.")] = None,
    staged: Annotated[bool, typer.Option("--staged", help="What the staged changes add.")] = False,
    diff: Annotated[str | None, typer.Option(metavar="REV", help="What the changes since REV add.")] = None,
    commits: Annotated[bool, typer.Option("--commits", help="With --diff, also the commits' messages.")] = False,
    hook: Annotated[
        bool, typer.Option("--hook", help="For git hooks: quiet, passes a merge, fails only on an error.")
    ] = False,
    judge: Annotated[bool, typer.Option("--judge", help="Also have your agent judge the files' changes.")] = False,
    vault: VaultOption = None,
    style: Annotated[str, typer.Option("--format", help="text, json, github or sarif.")] = "text",
    as_json: Json = False,
) -> None:
    """Check files, a command, a message, a branch or a change. Exits 1 if a required rule is broken.

    Example: palace check --diff origin/main --format github
    """
    if not (names or staged) and {command, commit_message, commit_message_file, branch, diff} == {None}:
        raise PalaceError("Name what to check: files, --command, --commit-message, --branch, --staged or --diff.")
    if commits and diff is None:
        raise PalaceError("--commits needs a range. Add --diff REV, such as --diff origin/main.")
    if judge and not (names or staged or diff):
        raise PalaceError("--judge needs a change to judge. Add --diff REV, --staged or some files.")
    style = chosen_format(style, as_json, "sarif")
    try:
        library, scope = opened(vault)
    except NotConfigured as error:
        if hook:
            echo("Palace is not set up here, so nothing was checked. Run `palace join` or `palace init`.", error=True)
            return
        raise PalaceError(f"{error} In CI, pass --vault PATH.") from error
    if hook and os.path.exists(os.path.join(git_folder(root_of(scope)), "MERGE_HEAD")):
        return  # What a merge brings is somebody else's work.
    if hook and staged and os.environ.get("PRE_COMMIT"):
        subjects = _what_pre_commit_means(root_of(scope), names or [])
    else:
        subjects = _subjects(library, scope, names or [], staged, diff, commits)
    message = _message_in(commit_message_file) if commit_message_file else commit_message
    action = action_in(scope, os.getcwd(), subjects, command, message, branch)
    report = report_of(decide(action, scope, latest_actor(library.journal, scope, os.getcwd())))
    if judge and is_on(library.journal, scope):
        report = judging.of_a_change(library.journal, scope, subjects, report)
    if not hook:
        tell_of_a_pause(library, scope)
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
    if style in ("json", "sarif"):
        show_json(report if style == "json" else sarif(report))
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
    source = f"{broken['vault']}:{broken['standard']}, rule {broken['rule_id']}" if broken["standard"] else "Palace"
    if style == "github":
        echo(annotation(severity, file, line, f"{broken['requirement']} ({source}) {advice_on(broken)}"))
        return
    where = "".join(f"{part}:" for part in (file, line) if file and part)
    echo(f"{where} {severity}: {broken['requirement']}".lstrip(), "red" if severity == "error" else "yellow")
    advice = "judge:" if broken["judged"] else "fix:  "
    echo(f"  found: {broken['actual']}\n  {advice} {broken['fix']}\n  from:  {source}")
