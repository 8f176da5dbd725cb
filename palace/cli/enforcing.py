"""`palace enforce`: the whole set-up of a project."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from palace.agent.asking import AgentUnavailable, UsersAgent, tokens_in
from palace.audit.auditing import keep_for_the_report
from palace.authoring.writing import CheckWriting
from palace.cli import auditing, clients, judging, trusting, vaults
from palace.cli.approving import ask_for_the_yes, show_plan
from palace.cli.output import Yes, count, echo, on_terminal, progress_bar
from palace.dashboard import notes as dashboard
from palace.errors import PalaceError
from palace.journal.records import AuditReport
from palace.project import Project, find_project
from palace.rule_files.enforcing import Enforcement
from palace.standards import batches
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.transcripts.reading import Transcripts

_RULES_AT_THE_END = 5


def _target_of(path: Path | None) -> tuple[Project, str]:
    given = os.path.abspath(os.path.expanduser(path or "."))
    if not os.path.exists(given):
        raise PalaceError(f"{path} does not exist. Give a project's folder, or one of its rule files.")
    folder = os.path.realpath(given if os.path.isdir(given) else os.path.dirname(given))
    if not (project := find_project(folder)):
        raise PalaceError("This folder is in no project. Change to the project's folder first.")
    if not path:
        return project, project.root
    return project, folder if os.path.isdir(given) else os.path.join(folder, os.path.basename(given))


def _agent_to_ask(library: Library, project: Project, writing: CheckWriting, is_wanted: bool) -> UsersAgent | None:
    """Say what would be sent, and to whom. Unless it `is_wanted` already, ask."""
    questions = writing.first_questions
    if not (questions or writing.has_doubts):
        return None
    try:
        agent = UsersAgent(library.journal, library.config.settings, project.name)
    except AgentUnavailable:
        if is_wanted:
            raise
        return None
    rules = count(sum(len(question.rules) for question in questions), "rule")
    tokens = sum(tokens_in(question.text) for question in questions)
    echo(
        f"\n{agent.title} can write the checks{agent.terms}. It is sent {rules} with the text "
        "around them, the names of the project's files and scripts, and lines that a check hits. Secrets are masked."
    )
    echo(f"That is {count(len(questions), 'question')} of about {tokens:,} tokens in all, and some more for mending.")
    return agent if is_wanted or typer.confirm("Have it write them?", default=True) else None


def _have_checks_written(agent: UsersAgent, writing: CheckWriting, plan: Enforcement) -> None:
    with progress_bar(f"{agent.title} is writing the checks") as progress:
        writing.write(agent, progress)
    with progress_bar("Trying them") as progress:
        writing.find_doubts(partial(plan.try_rules, progress=progress))
    with progress_bar(f"{agent.title} is mending the checks") as progress:
        writing.mend(agent, progress)
    echo(f"{agent.title}: {agent.spent.in_words()}.")


def _may_read_conversations(project: Project) -> bool:
    if not len(Transcripts(project)):
        return False
    question = "Try the checks on this project's past conversations too? They are read here, and sent nowhere."
    return typer.confirm(f"\n{question}", default=True)


def enforce(
    path: Annotated[Path | None, typer.Argument(help="A project's folder, or one of its rule files.")] = None,
    vault: Annotated[str | None, typer.Option(metavar="ALIAS", help="Where the notes go.")] = None,
    with_agent: Annotated[
        bool | None, typer.Option("--agent/--no-agent", help="Have your own agent write the checks.")
    ] = None,
    with_audit: Annotated[
        bool | None, typer.Option("--audit/--no-audit", help="Try the checks on the project's past conversations.")
    ] = None,
    with_judge: Annotated[
        bool | None, typer.Option("--judge/--no-judge", help="Have your agent judge each turn that changes files.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Set Palace up for this project: make its AGENTS.md, CLAUDE.md and other rule files required, and checked.

    On a terminal it offers each step. --yes alone starts no agent, installs no client and reads no conversation.

    Example: palace enforce
    """
    project, target = _target_of(path)
    if not vaults.configured():
        echo(f"There was no configuration, so a starter vault is now in {vaults.create_personal_vault()}.")
    library = Library()
    plan = Enforcement(library, project, target, vault)
    may_ask = on_terminal() and not yes
    clients.offer_unconnected(project.root, may_ask)
    writing = CheckWriting(library.journal, Scope(library.rulebook, project), [note.standard for note in plan.notes])
    is_offered = with_agent or (may_ask and with_agent is None)
    agent = _agent_to_ask(library, project, writing, bool(with_agent)) if is_offered else None
    reads = with_audit or (may_ask and with_audit is None and _may_read_conversations(project))
    if agent:
        _have_checks_written(agent, writing, plan)
    with progress_bar("Trying the checks") as progress:
        plan.settle(writing.ready_checks(), progress)
    audit = auditing.audit_of(plan.scope_to_be()) if reads else None
    show_plan(plan, audit)
    _tell_of_the_unproved(writing)
    choice = ask_for_the_yes(plan, project.name, yes)
    plan.write(*choice)
    writing.note_as_answered()
    scope = Scope(library.rulebook, project)
    _tell_of_the_notes(library, scope, plan)
    confirmed = [checked.rule.id for note in plan.notes for checked in note.checked if checked.rule.unconfirmed]
    trusting.offer(library.journal, scope, confirmed, may_ask)
    if with_judge is None:
        judging.offer(library.journal, scope, may_ask)
    else:
        judging.switch(scope, with_judge)
    _end(scope, audit, choice.drop, has_unasked_rules=not agent and bool(writing.first_questions))
    if writing.failures:
        raise typer.Exit(1)


def _tell_of_the_unproved(writing: CheckWriting) -> None:
    for failure in dict.fromkeys(writing.failures):
        echo(failure, "red", error=True)
    if writing.failures:
        echo("What was proved is kept, and `palace enforce --agent` goes on from here.", "yellow", error=True)
    if unproved := writing.unproved():
        echo(f"Left out, since the agent's check is not proved: {count(unproved, 'rule')}.", "yellow")


def _tell_of_the_notes(library: Library, scope: Scope, plan: Enforcement) -> None:
    for note in plan.notes:
        echo(f"Required: {note.standard.follows}, whose checks are in {note.change.key}.")
        if waiting := batches.items_of(library.journal, note.change.key, "source"):
            echo(f"Changes to the checks of {count(len(waiting), 'rule')} wait in `palace review`.", "yellow")
    dashboard.keep_current(library)
    aliases = sorted({note.change.vault for note in plan.notes})
    for alias in aliases:
        if alias not in scope.vaults:
            echo(f"The vault {alias!r} does not bind here. Run `palace vault pin {alias}`.", "yellow")
    if any(library.config.vault(alias).sync for alias in aliases):
        echo("To give it to the team, run `palace sync`, or `palace sync --branch` for a pull request.")


def _end(scope: Scope, audit: AuditReport | None, dropped: list[str], has_unasked_rules: bool) -> None:
    rules = [rule for standard in scope.standards if standard.follows for rule in standard.rules]
    if has_unasked_rules and not all(rule.checks for rule in rules):
        echo("\nTo get the other rules checked, run `palace enforce --agent`, or say to your agent:")
        echo("    Make Palace enforce my rules.")
    if audit and audit["conversations"]:
        audit = audit | {"rules": [row for row in audit["rules"] if row["rule_id"] not in dropped]}
        keep_for_the_report(scope.root, audit)
        echo()
        auditing.show_the_broken(audit, _RULES_AT_THE_END, samples=0)
